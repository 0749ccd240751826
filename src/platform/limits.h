// The limits that hold for every format. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sinew::limits {

inline constexpr std::uint64_t whole_file_bytes = 4ULL << 30U; ///< Of a file that is read into memory at once.
inline constexpr std::uint64_t stored_file_bytes = 16U << 20U; ///< Of a marker file or a joint map.
inline constexpr std::size_t nesting = 256;                    ///< Of a file's syntax: brackets, braces, records.
inline constexpr std::size_t json_items = 1U << 22U;           ///< In one array or object.
inline constexpr std::size_t nodes = 1U << 20U;
inline constexpr std::size_t joints = 1U << 16U;   ///< In one skin, since an influence holds 16 bits.
inline constexpr std::size_t vertices = 1U << 28U; ///< In one primitive.
inline constexpr int picture_side = 16384;
inline constexpr std::size_t picture_pixels = 1U << 27U; ///< 512 MB when decoded.

inline constexpr std::size_t cast_members = 10'000; ///< Of one recipe file.
inline constexpr std::size_t recipe_items = 1'000;  ///< The motions, the props or the garments of one character.

} // namespace sinew::limits
