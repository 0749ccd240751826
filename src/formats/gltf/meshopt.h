// Buffer views under EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include <sinew/json.h>

namespace sinew::gltf {

/// The content of a view, whose extension is `spec`.
[[nodiscard]] std::vector<std::uint8_t> decode_meshopt(const Json& spec, std::span<const std::uint8_t> packed);

} // namespace sinew::gltf
