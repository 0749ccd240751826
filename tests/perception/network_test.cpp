#include "perception/network.h"

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <memory>

namespace sinew::perception {
namespace {

/// The input of `probe` in training/network.py.
std::unique_ptr<Input> made_up_input() {
    auto input = std::make_unique<Input>();
    input->size = 1;
    for (int patch = 0; patch < patch_count; ++patch) {
        for (int feature = 0; feature < feature_count; ++feature) {
            input->features[patch][feature] = static_cast<float>(std::sin(0.37 * patch * (feature + 1)));
        }
        for (int head = 0; head < attention_heads; ++head) {
            for (int other = 0; other < patch_count; ++other) {
                input->biases[head][patch * patch_count + other] =
                    -0.02F * static_cast<float>(head * std::abs(patch - other));
            }
        }
    }
    return input;
}

TEST(Network, AnswersAsItDidInPyTorch) {
    const Answer answer = ask_network(*std::make_unique<Patches>(), *made_up_input(), glm::mat3(1));
    std::vector<float> ours(answer.kinds.begin(), answer.kinds.end());
    ours.insert(ours.end(), answer.stances.begin(), answer.stances.end());
    for (int patch = 0; patch < patch_count; patch += 50) {
        const Vote& vote = answer.votes[patch];
        ours.insert(ours.end(), vote.regions.shares.begin(), vote.regions.shares.end());
        for (const glm::vec3& mark : vote.marks) {
            ours.insert(ours.end(), {mark.x, mark.y, mark.z});
        }
        ours.insert(ours.end(), vote.spreads.begin(), vote.spreads.end());
    }
    std::ifstream file(TRAINER_ANSWER);
    const std::vector<float> theirs{std::istream_iterator<float>(file), {}};
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
        EXPECT_NEAR(ours[i], theirs[i], 1e-3F) << i;
    }
}

} // namespace
} // namespace sinew::perception
