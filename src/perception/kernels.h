// The inner loops of the patches and of the network, in SIMD. The patches lie side by side in the lanes.
#pragma once

#include "perception/patches.h"

#include <cstdint>
#include <vector>

namespace sinew::perception {

/// A number for each patch.
struct alignas(32) Row : std::array<float, patch_count> {};

/// A matrix by rows, or with other strides its transpose.
struct Factors {
    const float* first = nullptr;
    std::size_t row_stride = 0;
    std::size_t column_stride = 1;
};

/// Adds `factors` times `values` to `sums`, and raises what is below `least` to it.
void add_product(std::span<Row> sums, const Factors& factors, std::span<const Row> values, float least);

/// Each patch's numbers become probabilities.
void softmax(std::span<Row> logits);

/// Floyd's algorithm, on the lengths of the direct ways between the patches.
void shorten_walks(std::span<float> walks);

/// Eight points, each with its two nearest patches and their squared distances.
struct alignas(32) PointBlock {
    static constexpr std::size_t size = 8;
    std::array<std::array<float, size>, 3> places{};
    std::array<float, size> least{};
    std::array<float, size> next_least{};
    std::array<float, size> nearest{};
    std::array<float, size> second{};
};

/// Tells the points of one more patch. Returns the first of those that now lie furthest from any.
[[nodiscard]] std::size_t add_patch(std::span<PointBlock> blocks, int patch, const glm::vec3& place);

} // namespace sinew::perception
