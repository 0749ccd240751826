#include "geometry/linkage.h"

#include <glm/matrix.hpp>
#include <gtest/gtest.h>
#include <random>

namespace sinew::test {
namespace {

void pull_point(Link& link, const glm::vec3& point, const glm::vec3& goal) {
    link.shape += glm::outerProduct(glm::vec4(point, 1), glm::vec4(point, 1));
    link.pull += glm::outerProduct(glm::vec4(goal, 1), glm::vec4(point, 1));
}

TEST(Linkage, FindsAPoseThatItCanTake) {
    std::mt19937 random(1);
    const auto any = [&] {
        std::uniform_real_distribution<float> range(-0.6F, 0.6F);
        return glm::vec3{range(random), range(random), range(random)};
    };
    std::vector<Link> wanted{{.turn = turn_by(any()), .position = any()}};
    for (std::ptrdiff_t i = 1; i < 12; ++i) {
        const Link parent = wanted[(i - 1) / 2];
        const glm::vec3 offset = any();
        wanted.push_back({.parent = (i - 1) / 2,
                          .offset = offset,
                          .turn = turn_by(any()),
                          .position = parent.position + parent.turn * offset});
    }
    std::vector<Link> links;
    for (const Link& link : wanted) {
        links.push_back({link.parent, link.offset});
        for (int k = 0; k < 6; ++k) {
            const glm::vec3 point = any();
            pull_point(links.back(), point, link.position + link.turn * point);
        }
    }
    relax(links, 12);
    for (std::size_t i = 0; i < links.size(); ++i) {
        EXPECT_LT(glm::distance(links[i].position, wanted[i].position), 1e-3F) << i;
        EXPECT_GT(std::abs(glm::dot(links[i].turn, wanted[i].turn)), 0.99999F) << i;
    }
}

TEST(Linkage, StretchesTowardsAGoalThatIsOutOfReach) {
    std::vector<Link> links{{}, {0, glm::vec3(0)}, {1, upward}};
    for (const glm::vec3& point : {leftward, upward, forward, -leftward, -upward, -forward}) {
        for (int k = 0; k < 1000; ++k) {
            pull_point(links[0], point, point);
        }
        pull_point(links[1], 0.01F * point, 0.01F * point);
        pull_point(links[2], 0.1F * point, 10.0F * leftward + 0.1F * point);
    }
    relax(links, 20);
    EXPECT_LT(glm::distance(links[2].position, leftward), 0.02F);
}

} // namespace
} // namespace sinew::test
