// KHR_draco_mesh_compression, where the build has Draco.
#pragma once

#include "formats/gltf/accessors.h"

namespace sinew::gltf {

[[nodiscard]] bool has_draco();

/// Hands a compressed primitive's attributes to `accessors`, and returns its triangles' indices. Needs `has_draco()`.
[[nodiscard]] std::vector<std::uint32_t> decode_draco(const Json& primitive, Buffers& buffers, Accessors& accessors);

} // namespace sinew::gltf
