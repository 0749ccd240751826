// Factorising a sparse, symmetric, positive definite matrix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace sinew::rigging::weights {

/// An entry on or below the diagonal. Repeats add up.
struct MatrixEntry {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    double value = 0;
};

/// L D Lᵀ of the matrix with its rows reordered. L has a unit diagonal, which is not stored.
struct Cholesky {
    std::vector<std::uint32_t> place;  ///< Where each row of the matrix went.
    std::vector<std::uint32_t> starts; ///< Column c of L is the entries from `starts[c]` up to `starts[c + 1]`.
    std::vector<std::uint32_t> rows;
    std::vector<double> values;
    std::vector<double> diagonal;
};

/// Nothing where the matrix is singular, or so tangled that the work would take minutes.
[[nodiscard]] std::optional<Cholesky> factorise(std::size_t size, std::span<const MatrixEntry> entries);

} // namespace sinew::rigging::weights
