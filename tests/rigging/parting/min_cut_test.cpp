#include "rigging/parting/min_cut.h"

#include <gtest/gtest.h>

#include <random>

namespace sinew::test {
namespace {

TEST(MinCut, IsAsCheapAsTheBestOfAllSplits) {
    constexpr std::uint32_t nodes = 8;
    for (std::uint32_t seed = 0; seed < 50; ++seed) {
        std::mt19937 random(seed);
        std::vector<float> leanings(nodes);
        std::vector<rigging::parting::Bond> bonds(14);
        for (float& leaning : leanings) {
            leaning = static_cast<float>(random() % 21) - 10;
        }
        for (rigging::parting::Bond& bond : bonds) {
            bond = {static_cast<std::uint32_t>(random() % nodes), static_cast<std::uint32_t>(random() % nodes),
                    static_cast<float>(random() % 6)};
        }
        const auto cost = [&](const auto& is_first) {
            float sum = 0;
            for (std::uint32_t node = 0; node < nodes; ++node) {
                sum += is_first(node) == (leanings[node] > 0) ? 0 : std::abs(leanings[node]);
            }
            for (const rigging::parting::Bond& bond : bonds) {
                sum += is_first(bond.a) == is_first(bond.b) ? 0 : bond.cost;
            }
            return sum;
        };
        float least = 1000;
        for (std::uint32_t split = 0; split < 1U << nodes; ++split) {
            least = std::min(least, cost([split](std::uint32_t node) { return (split >> node & 1U) != 0; }));
        }
        const std::vector<bool> found = rigging::parting::min_cut(leanings, bonds);
        EXPECT_EQ(cost([&](std::uint32_t node) { return found[node]; }), least) << "seed " << seed;
    }
}

} // namespace
} // namespace sinew::test
