// A small transformer that says what each patch of a surface is. training/README.md tells how it learned that.
#pragma once

#include "perception/patches.h"
#include "perception/votes.h"

namespace sinew::perception {

enum class BodyKind : std::uint8_t { humanoid, quadruped, bird, theropod, arthropod, fish, snake, thing };
inline constexpr std::size_t kind_count = 8;
inline constexpr std::size_t stance_count = 28;

struct Answer {
    /// In the cloud's space. They are best where the frame has the body standing on +Y and facing +Z.
    std::vector<Vote> votes{};
    std::array<float, kind_count> kinds{};     ///< The probability of each.
    std::array<float, stance_count> stances{}; ///< Its logarithm, for each way to stand that the network knows.
    glm::mat3 to_frame{1.0F};

    /// The logarithm of the probability that the body has about this up and front, in the cloud's space.
    [[nodiscard]] float likelihood(const glm::vec3& up, const glm::vec3& front) const;
};

/// `input` describes `patches` in a frame that turns the cloud, and may mirror it. It runs on the calling thread alone.
[[nodiscard]] Answer ask_network(const Patches& patches, const Input& input, const glm::mat3& to_frame);

/// Cuts a cloud into patches, describes them, and asks.
[[nodiscard]] Answer ask_network(std::span<const glm::vec3> cloud, const glm::mat3& to_frame);

} // namespace sinew::perception
