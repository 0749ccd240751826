// Inflating a zlib stream whose size is known.
#pragma once

#include <span>

namespace sinew::fbx {

/// False unless `stored` is sound and fills `out` exactly. Each is under 4 GiB.
[[nodiscard]] bool inflate_exactly(std::span<const char> stored, std::span<char> out);

} // namespace sinew::fbx
