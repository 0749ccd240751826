// Putting each model's geometry, with its materials, skin and shapes, on its node.
#pragma once

#include "formats/fbx/models.h"
#include "formats/fbx/shapes.h"
#include "formats/model_files.h"

#include <filesystem>

namespace sinew::fbx {

/// What clips need to know of a model's mesh.
struct Deformation {
    std::vector<ShapeChannel> shapes{};
    bool is_detached = false; ///< Its skin alone places it, so its node has no transform left to animate.
};

/// Returns one entry a model.
[[nodiscard]] std::vector<Deformation> add_meshes(const Source& source, const Hierarchy& hierarchy,
                                                  std::span<const Take> takes, SideFiles& files, Scene& scene);

} // namespace sinew::fbx
