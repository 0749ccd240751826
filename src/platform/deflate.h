// zlib streams, through libdeflate where the build has it.
#pragma once

#include <span>

namespace sinew {

/// False unless `stored` is sound and fills `out` exactly. Each is under 4 GiB.
[[nodiscard]] bool inflate_exactly(std::span<const char> stored, std::span<char> out);

} // namespace sinew
