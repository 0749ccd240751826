// Penalised shortest paths, peeled off longest first, after Sato and others, "TEASAR: tree-structure extraction
// algorithm for accurate and robust skeletons" (2000). The penalty here is the slope of the depth, which is the same
// for a finger as for a trunk.
#include "ridges.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace sinew::fitting {
namespace {

constexpr float flank_penalty = 40; // Crossing from one limb to the next costs more than the length of either.
constexpr std::size_t most_branches = 32;

struct Neighbour {
    int offset = 0;
    float distance = 0;
};

std::vector<Neighbour> neighbours_in(const Volume& volume) {
    std::vector<Neighbour> neighbours;
    for (int i = 0; i < 27; ++i) {
        const glm::ivec3 step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        if (step != glm::ivec3(0)) {
            neighbours.push_back({volume.index(step), glm::length(glm::vec3(step))});
        }
    }
    return neighbours;
}

RidgeCell ridge_cell(const Volume& volume, const std::vector<Neighbour>& neighbours, int index) {
    RidgeCell cell{.position = volume.place(index), .depth = volume.depths[index], .length = -1};
    for (const Neighbour& neighbour : neighbours) {
        cell.slope = std::max(cell.slope, (volume.depths[index + neighbour.offset] - cell.depth) / neighbour.distance);
    }
    return cell;
}

float toll(const RidgeCell& cell) {
    const float squared = cell.slope * cell.slope;
    return (1 + flank_penalty * squared * squared) / cell.depth;
}

void cover_ball(const Volume& volume, const glm::vec3& centre, float radius, std::vector<bool>& covered) {
    const glm::ivec3 low = glm::max(glm::ivec3(centre - radius), 0);
    const glm::ivec3 high = glm::min(glm::ivec3(centre + radius), volume.size - 1);
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec3 offset = glm::vec3(x, y, z) - centre;
                if (glm::dot(offset, offset) <= radius * radius) {
                    covered[volume.index({x, y, z})] = true;
                }
            }
        }
    }
}

} // namespace

std::vector<RidgeCell> trace_ridges(const Volume& volume, const std::function<bool(const RidgeCell&)>& is_source) {
    const std::vector<Neighbour> neighbours = neighbours_in(volume);
    std::vector<RidgeCell> cells;
    std::vector<int> cell_at(volume.depths.size(), -1);
    using Entry = std::pair<float, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::vector<float> costs;
    std::vector<float> tolls;
    for (std::size_t i = 0; i < volume.depths.size(); ++i) {
        if (volume.depths[i] > 0) {
            cell_at[i] = static_cast<int>(cells.size());
            RidgeCell& cell = cells.emplace_back(ridge_cell(volume, neighbours, static_cast<int>(i)));
            tolls.push_back(toll(cell));
            costs.push_back(std::numeric_limits<float>::max());
            if (is_source(cell)) {
                cell.length = costs.back() = 0;
                queue.emplace(0.0F, cell_at[i]);
            }
        }
    }
    while (!queue.empty()) {
        const auto [cost, from] = queue.top();
        queue.pop();
        if (cost > costs[from]) {
            continue;
        }
        const int index = volume.index(glm::ivec3(cells[from].position));
        for (const Neighbour& neighbour : neighbours) {
            const int to = cell_at[index + neighbour.offset];
            if (to < 0) {
                continue;
            }
            if (const float total = cost + neighbour.distance * (tolls[from] + tolls[to]); total < costs[to]) {
                costs[to] = total;
                cells[to].parent = from;
                cells[to].length = cells[from].length + neighbour.distance;
                queue.emplace(total, to);
            }
        }
    }
    return cells;
}

Curve way_to(const std::vector<RidgeCell>& cells, int cell) {
    Curve way;
    for (int i = cell; i >= 0; i = cells[i].parent) {
        way.push_back(cells[i].position);
    }
    std::reverse(way.begin(), way.end());
    smooth(way, 3);
    return evenly_spaced(way);
}

std::vector<Curve> branches(const Volume& volume, const std::vector<RidgeCell>& cells, float least_length) {
    std::vector<std::pair<float, int>> tips;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].length >= least_length) {
            tips.emplace_back(-cells[i].length, static_cast<int>(i));
        }
    }
    std::sort(tips.begin(), tips.end());
    std::vector<Curve> found;
    std::vector<bool> covered(volume.depths.size(), false);
    const auto is_covered = [&](int i) { return covered[volume.index(glm::ivec3(cells[i].position))]; };
    for (const auto& [order, tip] : tips) {
        int fork = tip;
        while (cells[fork].parent >= 0 && !is_covered(fork)) {
            fork = cells[fork].parent;
        }
        const float trunk = cells[fork].parent < 0 ? cells[fork].depth : 0;
        if (cells[tip].length - cells[fork].length < least_length + trunk) {
            continue;
        }
        for (int i = tip; i != fork; i = cells[i].parent) {
            cover_ball(volume, cells[i].position, cells[i].depth + 1, covered);
        }
        found.push_back(way_to(cells, tip));
        if (found.size() == most_branches) {
            break;
        }
    }
    return found;
}

Curve centred(const Volume& volume, const Curve& curve) {
    constexpr float tangent_span = 4; // Cells to either side.
    Curve result = curve;
    for (int pass = 0; pass < 2; ++pass) {
        const Curve before = result;
        for (std::size_t i = 1; i < before.size(); ++i) {
            const auto at = static_cast<float>(i);
            result[i] = volume.section(before[i], chord(before, at - tangent_span, at + tangent_span)).centre;
        }
        smooth(result, 4);
    }
    return evenly_spaced(result);
}

} // namespace sinew::fitting
