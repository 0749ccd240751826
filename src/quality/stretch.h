// How much a surface's triangles have grown since it was at rest.
#pragma once

#include "geometry/soup.h"

namespace sinew::quality {

class StretchGauge {
public:
    static constexpr std::size_t lanes = 8;

    /// So many triangles. A spare one has no size.
    struct Block {
        std::array<std::array<std::int32_t, lanes>, 3> corners{}; ///< Where each one's X is, among the points' floats.
        std::array<std::array<float, lanes>, 3> per_length{};     ///< 1 over the edge from each corner, at rest.
    };

    StretchGauge() = default;

    /// `least_edge` is added to the length of each edge, or a sliver's would count.
    StretchGauge(const Soup& rest, float least_edge);

    /// The mean growth of each triangle's most stretched edge, with the soup's points at `posed`. Triangles count by
    /// their posed area, so a tear weighs much.
    [[nodiscard]] float operator()(std::span<const glm::vec3> posed) const;

private:
    std::vector<Block> blocks_;
    float least_edge_ = 0;
};

} // namespace sinew::quality
