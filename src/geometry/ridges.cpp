// Penalised shortest paths, peeled off longest first, after Sato and others, "TEASAR: tree-structure extraction
// algorithm for accurate and robust skeletons" (2000). The penalty here is the slope of the depth, which is the same
// for a finger as for a trunk.
#include "geometry/ridges.h"

#include <algorithm>
#include <bit>

namespace sinew {
namespace {

constexpr float flank_penalty = 40; // Crossing from one limb to the next costs more than the length of either.
constexpr std::size_t most_branches = 96;
constexpr float bluntest_branch = 2.5F; // Its length over its mean depth. A flank that only leads to the skin has 2.

struct RidgeCell {
    glm::vec3 position{0.0F};
    float depth = 0;
    float slope = 0;  ///< Of the depth: 0 on a ridge, and 1 on a flank.
    float length = 0; ///< Of the way from the source, or -1 where there is none.
    int parent = -1;
    int branch = -1; ///< The first whose flesh holds it.
};

struct GridStep {
    int offset = 0;
    float distance = 0;
    glm::vec3 direction{0.0F};
};

std::vector<GridStep> neighbours_in(const Volume& volume) {
    std::vector<GridStep> neighbours;
    for (int i = 0; i < 27; ++i) {
        const glm::ivec3 step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
        if (step != glm::ivec3(0)) {
            neighbours.push_back({volume.index(step), glm::length(glm::vec3(step)), glm::normalize(glm::vec3(step))});
        }
    }
    return neighbours;
}

RidgeCell ridge_cell(const Volume& volume, const glm::ivec3& place) {
    const float* here = &volume.depths[volume.index(place)];
    const int y = volume.size.x;
    const int z = volume.size.x * volume.size.y;
    const auto along = [here](int from, int step) { return std::max(here[from - step], here[from + step]); };
    const auto corners = [&](int from, int a, int b) { return std::max(along(from - a, b), along(from + a, b)); };
    const glm::vec3 deepest(std::max({along(0, 1), along(0, y), along(0, z)}),
                            std::max({corners(0, y, 1), corners(0, z, 1), corners(0, z, y)}),
                            std::max(corners(-z, y, 1), corners(z, y, 1)));
    const glm::vec3 slopes = (deepest - *here) / glm::sqrt(glm::vec3(1, 2, 3));
    return {.position = place, .depth = *here, .slope = std::max({0.0F, slopes.x, slopes.y, slopes.z}), .length = -1};
}

float toll(const RidgeCell& cell) {
    const float squared = cell.slope * cell.slope;
    return (1 + flank_penalty * squared * squared) / cell.depth;
}

struct Ridges {
    std::vector<RidgeCell> cells{};
    std::vector<int> cell_at{}; ///< For each cell of the volume, or -1.
};

Ridges list_cells(const Volume& volume) {
    Ridges ridges{.cell_at = std::vector(volume.depths.size(), -1)};
    for (std::size_t i = 0; i < volume.depths.size(); ++i) {
        if (volume.depths[i] > 0) {
            ridges.cell_at[i] = static_cast<int>(ridges.cells.size());
            ridges.cells.push_back(ridge_cell(volume, volume.place(static_cast<int>(i))));
        }
    }
    return ridges;
}

/// Dial's algorithm: cells wait in buckets that are narrower than the cheapest step, so their order in one is free.
class CheapestWays {
public:
    CheapestWays(const Volume& volume, Ridges& ridges)
        : volume_(&volume), ridges_(&ridges), neighbours_(neighbours_in(volume)), fares_(1, {0, -1}) {
        float least = std::numeric_limits<float>::max();
        float most = 0;
        for (const RidgeCell& cell : ridges.cells) {
            fares_.push_back({toll(cell), std::numeric_limits<float>::max()});
            least = std::min(least, fares_.back().toll);
            most = std::max(most, fares_.back().toll);
        }
        buckets_per_cost_ = 0.6F / least;
        lasts_.assign(std::bit_ceil(static_cast<std::size_t>(4 * most * buckets_per_cost_) + 2), -1);
    }

    void trace_from(int source) {
        ridges_->cells[source].length = 0;
        lower(source, 0);
        std::size_t done = 0;
        for (std::size_t bucket = 0; done < queue_.size(); bucket = (bucket + 1) & (lasts_.size() - 1)) {
            for (; lasts_[bucket] >= 0; ++done) {
                const Entry entry = queue_[lasts_[bucket]];
                lasts_[bucket] = entry.before;
                if (entry.cost == fares_[entry.cell + 1].cost) {
                    step_from(entry.cell);
                }
            }
        }
    }

private:
    struct Fare {
        float toll = 0;
        float cost = 0;
    };
    struct Entry {
        float cost = 0;
        int cell = 0;
        int before = -1; ///< In its bucket.
    };

    void lower(int cell, float cost) {
        int& last = lasts_[static_cast<std::size_t>(cost * buckets_per_cost_) & (lasts_.size() - 1)];
        queue_.push_back({cost, cell, last});
        last = static_cast<int>(queue_.size() - 1);
        fares_[cell + 1].cost = cost;
    }

    void step_from(int from) {
        std::vector<RidgeCell>& cells = ridges_->cells;
        const int* around = &ridges_->cell_at[volume_->index(glm::ivec3(cells[from].position))];
        const Fare own = fares_[from + 1];
        const auto cost_by = [&](const GridStep& step) {
            return own.cost + step.distance * (own.toll + fares_[around[step.offset] + 1].toll);
        };
        unsigned better = 0; // Found without branches, which could not be foreseen.
        for (const GridStep& step : neighbours_) {
            better = 2 * better + (cost_by(step) <= fares_[around[step.offset] + 1].cost ? 1 : 0);
        }
        for (; better != 0; better &= better - 1) {
            const GridStep& step = neighbours_[neighbours_.size() - 1 - std::countr_zero(better)];
            const int to = around[step.offset];
            if (const float cost = cost_by(step); cost < fares_[to + 1].cost) {
                lower(to, cost);
            } else if (std::pair(own.cost, from) > std::pair(fares_[cells[to].parent + 1].cost, cells[to].parent)) {
                continue;
            }
            cells[to].parent = from;
            cells[to].length = cells[from].length + step.distance;
        }
    }

    const Volume* volume_;
    Ridges* ridges_;
    std::vector<GridStep> neighbours_;
    std::vector<Fare> fares_; ///< For the outside, which no way is cheap enough to enter, and then each cell.
    float buckets_per_cost_ = 0;
    std::vector<int> lasts_; ///< A ring of buckets, each with its last entry.
    std::vector<Entry> queue_;
};

void cover_ball(const Volume& volume, const RidgeCell& centre, int branch, Ridges& ridges) {
    const float radius = centre.depth + 1;
    const glm::ivec3 low = glm::max(glm::ivec3(centre.position - radius), 0);
    const glm::ivec3 high = glm::min(glm::ivec3(centre.position + radius), volume.size - 1);
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec3 offset = glm::vec3(x, y, z) - centre.position;
                const int cell =
                    glm::dot(offset, offset) <= radius * radius ? ridges.cell_at[volume.index({x, y, z})] : -1;
                if (cell >= 0 && ridges.cells[cell].branch < 0) {
                    ridges.cells[cell].branch = branch;
                }
            }
        }
    }
}

/// Whether a point on the skin is the end of something about `length` long, rather than a spot on a flank.
bool sticks_out(const Volume& volume, const std::vector<GridStep>& neighbours, const glm::vec3& tip, float length) {
    constexpr int most_solid = 7; // Of 26 directions. A flat skin has 9 to 17.
    int solid = 0;
    for (const GridStep& step : neighbours) {
        solid += volume.inside(tip + step.direction * (0.8F * length)) ? 1 : 0;
    }
    return solid < most_solid;
}

Polyline way_to(const std::vector<RidgeCell>& cells, int cell) {
    Polyline way;
    for (int i = cell; i >= 0; i = cells[i].parent) {
        way.push_back(cells[i].position);
    }
    std::reverse(way.begin(), way.end());
    relax(way, 3);
    return evenly_spaced(way);
}

} // namespace

std::vector<RidgeBranch> ridge_branches(const Volume& volume, const glm::vec3& source, float least_length) {
    if (!volume.inside(source)) {
        return {};
    }
    const int start = volume.index(glm::ivec3(source + 0.5F));
    Ridges ridges = list_cells(volume);
    CheapestWays(volume, ridges).trace_from(ridges.cell_at[start]);
    const std::vector<RidgeCell>& cells = ridges.cells;
    std::vector<std::pair<float, int>> tips;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].length >= least_length && cells[i].depth < 1.5F) {
            tips.emplace_back(-cells[i].length, static_cast<int>(i));
        }
    }
    std::sort(tips.begin(), tips.end());
    const std::vector<GridStep> neighbours = neighbours_in(volume);
    std::vector<RidgeBranch> found{{.line = {glm::round(source)}}};
    cover_ball(volume, cells[ridges.cell_at[start]], 0, ridges);
    for (const auto& [order, tip] : tips) {
        int fork = tip;
        float depths = 0;
        float count = 0;
        for (; cells[fork].branch < 0; fork = cells[fork].parent) {
            depths += cells[fork].depth;
            count += 1;
        }
        const float own = cells[tip].length - cells[fork].length;
        if (own < least_length || own * count < bluntest_branch * depths || found.size() == most_branches ||
            !sticks_out(volume, neighbours, cells[tip].position,
                        glm::distance(cells[tip].position, cells[fork].position))) {
            continue;
        }
        RidgeBranch branch{.line = way_to(cells, tip), .parent = cells[fork].branch};
        branch.fork = nearest_position(branch.line, cells[fork].position);
        for (int i = tip; i != fork; i = cells[i].parent) {
            cover_ball(volume, cells[i], static_cast<int>(found.size()), ridges);
        }
        found.push_back(std::move(branch));
    }
    return found;
}

Polyline centred(const Volume& volume, const Polyline& line) {
    constexpr float tangent_span = 4; // Cells to either side.
    Polyline result = line;
    for (int pass = 0; pass < 2; ++pass) {
        const Polyline before = result;
        for (std::size_t i = 1; i < before.size(); ++i) {
            const auto at = static_cast<float>(i);
            result[i] = volume.section(before[i], chord(before, at - tangent_span, at + tangent_span)).centre;
        }
        relax(result, 4);
    }
    return evenly_spaced(result);
}

} // namespace sinew
