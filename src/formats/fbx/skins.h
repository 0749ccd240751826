// Skin deformers. A skinned mesh is stored where it stood when it was bound, upright and in metres.
#pragma once

#include "formats/fbx/geometry.h"
#include "formats/fbx/models.h"

namespace sinew::fbx {

/// One bone's hold on a mesh.
struct Cluster {
    const Record* record = nullptr;
    Index bone = none;       ///< A model.
    glm::dmat4 to_bone{1.0}; ///< From the space of the mesh's model.
};

struct Binding {
    const Object* deformer = nullptr;
    std::vector<Cluster> clusters{}; ///< Empty for a mesh without a skin.
    glm::dmat4 world{1.0};           ///< From the space of the mesh's model, as it was bound, to the scene's.
};

[[nodiscard]] Binding read_binding(const Hierarchy& hierarchy, const Object& geometry, const Model& model,
                                   Warnings& warnings);

/// A skin, and its hold on each control point.
struct Weighting {
    Skin skin{};
    Primitive points{};     ///< Only influences. Those of a point that no bone holds are all 0.
    float largest_loss = 0; ///< The share of its weight that a point with more than eight bones gave up.
};

[[nodiscard]] Weighting read_weighting(const Source& source, const Hierarchy& hierarchy, const Binding& binding,
                                       std::size_t point_count);

/// Gives the surface its influences. A vertex that no bone holds follows `model`, which then is a joint too.
[[nodiscard]] Skin add_influences(Weighting weighting, const Binding& binding, const Model& model, Surface& surface);

/// For a file without a mesh: its bones, in its bind pose where it has one. Without bones, it has no joints.
[[nodiscard]] Skin bare_skeleton(const Source& source, const Hierarchy& hierarchy);

} // namespace sinew::fbx
