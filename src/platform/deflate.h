// zlib streams and checksums, through libdeflate where the build has it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace sinew {

/// False unless `stored` is sound and fills `out` exactly. Each is under 4 GiB.
[[nodiscard]] bool inflate_exactly(std::span<const char> stored, std::span<char> out);

/// A stream that favours speed over size; empty unless it is smaller than `bytes`, which are under 4 GiB.
[[nodiscard]] std::string deflate_quickly(std::span<const char> bytes);

/// The CRC-32 of zip and PNG. `so_far` is that of the bytes before.
[[nodiscard]] std::uint32_t checksum_of(std::span<const char> bytes, std::uint32_t so_far = 0);

} // namespace sinew
