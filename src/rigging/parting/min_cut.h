// The cheapest way to split a graph in two, by the maximum flow of Dinitz 1970.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sinew::rigging::parting {

/// What it costs to put two nodes on different sides.
struct Bond {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    float cost = 0;
};

/// For each node, whether it is on the first side. A node pays its leaning's size where it goes against it, and a
/// positive one is to the first side.
[[nodiscard]] std::vector<bool> min_cut(std::span<const float> leanings, std::span<const Bond> bonds);

} // namespace sinew::rigging::parting
