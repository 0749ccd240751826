#include "geometry/rotations.h"
#include "quality/winding.h"

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

constexpr int discs_of_ball = 1000;

/// A disc of a unit ball, on a Fibonacci lattice.
quality::Disc disc_of_ball(int number, const glm::vec3& centre) {
    const float y = 1 - (2 * static_cast<float>(number) + 1) / discs_of_ball;
    const float angle = 2.3999632F * static_cast<float>(number);
    const glm::vec3 out = std::sqrt(1 - y * y) * glm::vec3(std::cos(angle), 0, std::sin(angle)) + upward * y;
    return {centre + out, out * (4 * pi / discs_of_ball)};
}

TEST(WindingTree, CountsTheBallsAroundAPointAfterTheyHaveMoved) {
    std::vector<glm::vec3> centres;
    std::vector<Index> groups;
    for (int i = 0; i < 2 * discs_of_ball; ++i) {
        groups.push_back(i % 2);
        centres.push_back(disc_of_ball(i / 2, leftward * static_cast<float>(5 * groups.back())).centre);
    }
    quality::WindingTree tree(centres, groups, 4.0F / discs_of_ball);
    std::vector<quality::Disc> overlapping;
    for (const std::uint32_t disc : tree.order()) {
        overlapping.push_back(disc_of_ball(static_cast<int>(disc / 2), leftward * static_cast<float>(groups[disc])));
    }
    tree.fit(overlapping);
    const std::array points{-0.5F * leftward, 0.5F * leftward, 1.5F * leftward, 3.0F * leftward};
    for (const auto& [without, counts] :
         {std::pair(none, glm::vec4(1, 2, 1, 0)), std::pair(0, glm::vec4(0, 1, 1, 0))}) {
        for (int i = 0; i < 4; ++i) {
            EXPECT_NEAR(tree.windings(points, without)[i], counts[i], 0.1F) << i;
            EXPECT_NEAR(tree.windings({&points[i], 1}, without)[0], counts[i], 0.1F) << i;
        }
    }
}

} // namespace
} // namespace sinew::test
