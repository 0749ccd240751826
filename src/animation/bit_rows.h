// Writing the rows of bits that `PackedKeys` holds.
#pragma once

#include "animation/clip_layouts.h"

namespace sinew {

/// Three numbers for each curve.
using CurveRow = std::vector<glm::vec3>;

enum class Lift { from_least, by_half };

/// Adds the same to all of a component's whole numbers, so that none is negative: minus the least of them, or half of
/// their width's range. Returns the widths, unless one would be too wide.
[[nodiscard]] std::optional<std::vector<PackedKeys::Widths>> lift(std::span<CurveRow> rows, std::size_t curves,
                                                                  Lift how);

/// Appends lifted rows to `bytes`, and returns the bytes in one.
std::uint32_t append_rows(std::span<const CurveRow> rows, std::span<const PackedKeys::Widths> widths,
                          std::vector<std::uint8_t>& bytes);

} // namespace sinew
