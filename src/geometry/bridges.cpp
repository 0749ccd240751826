// Prim's spanning tree over the cells: the joined solid grows outwards until it meets the next piece.
#include "geometry/volume.h"

#include <algorithm>
#include <cstdint>

namespace sinew {
namespace {

constexpr std::uint8_t unseen = 255;

using Waiting = std::pair<int, int>; ///< A height and a cell.

struct Growth {
    std::array<int, 6> steps{};
    std::vector<std::uint8_t> gaps{};            ///< For each cell, the steps through the air from the joined solid.
    std::vector<std::vector<Waiting>> waiting{}; ///< By gap. Those in the air are heaps.
    std::size_t loose = 0;                       ///< Solid cells that are not yet joined.
};

/// Fills the air on the way back from `cell` to the joined solid.
void build_bridge(Volume& volume, const Growth& growth, int cell) {
    constexpr float bridge_depth = 0.5F;
    while (growth.gaps[cell] > 0) {
        volume.depths[cell] = bridge_depth;
        cell += *std::min_element(growth.steps.begin(), growth.steps.end(),
                                  [&](int a, int b) { return growth.gaps[cell + a] < growth.gaps[cell + b]; });
    }
}

void grow_from(Volume& volume, Growth& growth, int cell) {
    const std::size_t next_gap = growth.gaps[cell] + 1U;
    const glm::ivec3 here = volume.place(cell);
    for (int i = 0; i < 6; ++i) {
        const int next = cell + growth.steps[i];
        if (growth.gaps[next] <= next_gap && growth.gaps[next] != unseen) {
            continue;
        }
        glm::ivec3 place = here;
        place[i / 2] += i % 2 == 0 ? 1 : -1;
        const bool on_border = place[i / 2] == 0 || place[i / 2] == volume.size[i / 2] - 1;
        if (volume.depths[next] > 0 && growth.gaps[next] == unseen) {
            build_bridge(volume, growth, cell);
            growth.gaps[next] = 0;
            growth.waiting[0].emplace_back(place.y, next);
            --growth.loose;
        } else if (!on_border && next_gap < growth.waiting.size()) {
            growth.gaps[next] = static_cast<std::uint8_t>(next_gap);
            growth.waiting[next_gap].emplace_back(place.y, next);
            std::push_heap(growth.waiting[next_gap].begin(), growth.waiting[next_gap].end());
        }
    }
}

} // namespace

void bridge_gaps(Volume& volume, int widest) {
    constexpr std::size_t crumbs = 20; // Cells that are not worth the search.
    const int plane = volume.size.x * volume.size.y;
    Growth growth{.steps = {1, -1, volume.size.x, -volume.size.x, plane, -plane},
                  .gaps = std::vector(volume.depths.size(), unseen),
                  .waiting = std::vector<std::vector<Waiting>>(widest + 1)};
    growth.loose = std::count_if(volume.depths.begin(), volume.depths.end(), [](float depth) { return depth > 0; });
    if (growth.loose == 0) {
        return;
    }
    const auto deepest = std::max_element(volume.depths.begin(), volume.depths.end()) - volume.depths.begin();
    growth.gaps[deepest] = 0;
    growth.waiting[0].emplace_back(0, static_cast<int>(deepest));
    while (growth.loose > crumbs) {
        const auto nearest = std::find_if(growth.waiting.begin(), growth.waiting.end(),
                                          [](const auto& cells) { return !cells.empty(); });
        if (nearest == growth.waiting.end()) {
            break;
        }
        if (nearest != growth.waiting.begin()) {
            std::pop_heap(nearest->begin(), nearest->end());
        }
        const int cell = nearest->back().second;
        nearest->pop_back();
        grow_from(volume, growth, cell);
    }
}

} // namespace sinew
