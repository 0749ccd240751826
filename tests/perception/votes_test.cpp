#include "perception/votes.h"

#include <gtest/gtest.h>

namespace sinew::perception {
namespace {

Vote vote_at(float x, float spread, Region region) {
    Vote vote{.point = {x, 0, 0}};
    vote.marks.fill(vote.point);
    vote.spreads.fill(spread);
    vote.regions.shares[static_cast<std::size_t>(region)] = 1;
    return vote;
}

TEST(Votes, TheSureOutweighTheUnsureAndAnOutlierHardlyCounts) {
    std::vector<Vote> votes(8, vote_at(1, 0.1F, Region::arm));
    votes.push_back(vote_at(2, 2, Region::arm));
    votes.push_back(vote_at(9, 0.1F, Region::leg));
    const Tally tally = count_votes(votes, std::vector(votes.size(), 0.5F));
    EXPECT_NEAR(tally.marks[2].x, 1, 0.02F);
    EXPECT_FLOAT_EQ(tally.weight, 5);
    EXPECT_FLOAT_EQ(tally.regions[Region::leg], 0.1F);
}

TEST(Votes, APointTakesTheRegionsOfTheNearest) {
    const std::vector votes{vote_at(0, 1, Region::head), vote_at(1, 1, Region::tail)};
    const std::vector<glm::vec3> points{{0.1F, 0, 0}, {0.5F, 3, 0}, {0.9F, 0, 0}};
    const std::vector<Regions> regions = regions_at(votes, points, 0.05F);
    EXPECT_GT(regions[0][Region::head], 0.99F);
    EXPECT_NEAR(regions[1][Region::head], 0.5F, 0.01F);
    EXPECT_EQ(regions[2].likeliest(), Region::tail);
}

} // namespace
} // namespace sinew::perception
