// A character held still in one pose, to fit garments on.
#pragma once

#include "body/body.h"
#include "geometry/triangle_tree.h"

#include <sinew/animation.h>

namespace sinew::dressing {

/// The triangles of a scene's meshes as one soup, in the unit space of a form.
struct MeshSoup : Soup {
    struct Source {
        Index mesh = none;
        std::uint32_t primitive = 0;
        std::uint32_t vertex = 0;
    };

    std::vector<Source> sources; ///< For each point.
};

/// Its scene has the character's nodes, and one skin of all its joints that is bound in the pose. Each skinned mesh,
/// and each rigid part of the body, has a copy in the scene's space. Props have none.
struct DressForm {
    DressForm(const Scene& character, const Pose& pose);
    DressForm(const DressForm&) = delete;
    DressForm& operator=(const DressForm&) = delete;
    ~DressForm() = default;

    Scene scene;
    Body body;
    glm::mat4 to_unit; ///< From the scene's space to the body's, in which its size is then 1.
    MeshSoup skin;     ///< With the default morph weights.
    TriangleTree tree;
};

/// Each of the scene's meshes must have one node, and be in the scene's space.
[[nodiscard]] MeshSoup soup_of(const Scene& scene, const glm::mat4& to_unit);

/// The matrix by which a palette moves one vertex.
[[nodiscard]] glm::mat4 skinning_matrix(const Primitive& primitive, std::size_t vertex,
                                        std::span<const Affine> palette);

/// Replaces each joint of the mesh's influences by its entry of `slots`.
void renumber_joints(Mesh& mesh, std::span<const Index> slots);

} // namespace sinew::dressing
