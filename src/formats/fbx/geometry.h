// FBX's polygons, with attributes in any mapping, made into indexed triangles.
#pragma once

#include "formats/fbx/layers.h"

#include <sinew/scene.h>

namespace sinew::fbx {

/// Where one primitive of a surface came from.
struct Part {
    std::int32_t material_slot = 0;      ///< Among the materials of the mesh's model.
    std::int32_t texture_slot = -1;      ///< Among its textures. Only version 6100 ties those to polygons.
    std::vector<std::uint32_t> points{}; ///< For each vertex, its control point.
};

struct Surface {
    Mesh mesh{};               ///< Has no primitives where the geometry has no faces.
    std::vector<Part> parts{}; ///< One a primitive.
    std::size_t point_count = 0;
    std::string_view second_texcoords{}; ///< The name of that set.
    Warnings warnings{};
};

/// The geometry moved by `placement`, with one primitive for each of `material_count` slots that is in use.
[[nodiscard]] Surface make_surface(const Object& geometry, const Polygons& polygons, const glm::dmat4& placement,
                                   std::size_t material_count);

} // namespace sinew::fbx
