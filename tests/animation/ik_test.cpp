#include <sinew/ik.h>

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

TEST(TwoBones, ReachTheGoalOrStretchTowardsIt) {
    const glm::vec3 upper(0, -3, 0);
    const glm::vec3 lower(0, -4, 0);
    const auto solve = [&](const glm::vec3& goal) {
        return solve_two_bones({{}, upper, upper + lower, goal, {1, 0, 0}});
    };
    const auto bent = solve({0, -5, 0});
    EXPECT_LT(glm::distance(bent.upper * upper, glm::vec3(0, -1.8F, 2.4F)), 1e-4F); // A 3-4-5 triangle, knee forward.
    EXPECT_LT(glm::distance(bent.upper * upper + bent.lower * lower, glm::vec3(0, -5, 0)), 1e-4F);
    const auto stretched = solve({20, 0, 0});
    EXPECT_LT(glm::distance(stretched.upper * upper + stretched.lower * lower, glm::vec3(7, 0, 0)), 1e-4F);
    EXPECT_TRUE(std::isfinite(solve({}).lower.w));
}

TEST(Aim, PointsAtTheGoalWithinItsLimit) {
    const glm::vec3 ahead(0, 0, 1);
    EXPECT_LT(glm::distance(solve_aim({{1, 1, 0}, ahead, {4, 1, 0}}) * ahead, glm::vec3(1, 0, 0)), 1e-5F);
    const glm::vec3 held = solve_aim({{1, 1, 0}, ahead, {4, 1, 0}, glm::radians(30.0F)}) * ahead;
    EXPECT_LT(glm::distance(held, glm::vec3(0.5F, 0, 0.8660254F)), 1e-5F);
}

TEST(ChainIk, ReachesTheGoalAndKeepsItsBones) {
    for (const auto& [goal, left] : {std::pair{glm::vec3(2, 1, 1), 0.0F}, {{0, 2.5F, 0}, 0.0F}, {{9, 0, 0}, 5.0F}}) {
        std::array<glm::vec3, 5> points{{{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {0, 3, 0}, {0, 4, 0}}};
        std::array<glm::quat, 4> turns{};
        EXPECT_NEAR(solve_chain({goal}, points, turns), left, 0.02F);
        EXPECT_NEAR(glm::distance(points.back(), goal), left, 0.02F);
        EXPECT_EQ(points[0], glm::vec3(0));
        for (std::size_t i = 0; i < turns.size(); ++i) {
            EXPECT_LT(glm::distance(points[i] + turns[i] * glm::vec3(0, 1, 0), points[i + 1]), 1e-3F);
        }
    }
}

} // namespace
} // namespace sinew::test
