// Finding the nearest point within a small radius, among points that are added one by one.
#pragma once

#include "geometry/adjacency.h"

#include <sinew/transform.h>

#include <bit>

namespace sinew {

class PointGrid {
public:
    /// Starts empty. `points` must outlive the grid.
    PointGrid(std::span<const glm::vec3> points, float largest_radius)
        : points_(points), cell_(2.02F * largest_radius), firsts_(std::bit_ceil(points.size() + 1), no_index),
          nexts_(points.size()) {}

    void add(std::uint32_t point) {
        std::uint32_t& first = firsts_[bucket(cell_of(points_[point]))];
        nexts_[point] = first;
        first = point;
    }

    /// The nearest point within `radius` for which `accept` holds, or `no_index`.
    template <typename Accept>
    [[nodiscard]] std::uint32_t nearest(const glm::vec3& place, float radius, const Accept& accept) const {
        const Cell home = cell_of(place);
        const glm::dvec3 share = glm::dvec3(place) / double{cell_} - glm::dvec3(home);
        const Cell toward(glm::step(0.5, share) * 2.0 - 1.0);
        const glm::vec3 gaps(glm::max(glm::min(share, 1.0 - share) - 1e-3, 0.0) * double{cell_});
        std::uint32_t best = no_index;
        float least = radius * radius;
        for (int corner = 0; corner < 8; ++corner) {
            const Cell step(corner & 1, (corner >> 1) & 1, corner >> 2);
            if (glm::dot(gaps * gaps, glm::vec3(step)) > least) {
                continue;
            }
            std::uint32_t point = firsts_[bucket(home + step * toward)];
            for (int seen = 0; point != no_index && seen < most_in_cell; point = nexts_[point], ++seen) {
                const glm::vec3 offset = points_[point] - place;
                if (glm::dot(offset, offset) <= least && accept(point)) {
                    least = glm::dot(offset, offset);
                    best = point;
                }
            }
        }
        return best;
    }

private:
    using Cell = glm::vec<3, std::int64_t>;

    static constexpr int most_in_cell = 512; ///< Keeps a heap of points in one place from taking quadratic time.

    [[nodiscard]] Cell cell_of(const glm::vec3& place) const {
        return Cell(glm::floor(glm::dvec3(place) / double{cell_}));
    }

    [[nodiscard]] std::size_t bucket(const Cell& cell) const {
        const glm::vec<3, std::uint64_t> bits(cell);
        const std::uint64_t mixed =
            bits.x * 0x9E3779B97F4A7C15U + bits.y * 0xC2B2AE3D27D4EB4FU + bits.z * 0x165667B19E3779F9U;
        return (mixed >> 32U) & (firsts_.size() - 1);
    }

    std::span<const glm::vec3> points_;
    float cell_;
    std::vector<std::uint32_t> firsts_;
    std::vector<std::uint32_t> nexts_;
};

} // namespace sinew
