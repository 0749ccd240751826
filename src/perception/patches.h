// What the network is shown of a surface: a fixed number of patches that cover its outside evenly. The trainer calls
// this same code, so a change here needs new weights.
#pragma once

#include <sinew/transform.h>

#include <array>
#include <span>

namespace sinew::perception {

inline constexpr int cloud_size = 12000; ///< The points that a surface is sampled with.
inline constexpr int patch_count = 224;
inline constexpr int feature_count = 46;
inline constexpr int attention_heads = 4;

/// Lengths are in the units of the cloud.
struct Patch {
    glm::vec3 point{0.0F};  ///< One of the cloud's,
    int index = 0;          ///< and which.
    glm::vec3 offset{0.0F}; ///< From there to the mean of the patch.
    glm::mat3 spread{0.0F}; ///< The covariance of its points.
    glm::vec3 open{0.0F};   ///< The mean of the directions from which it is seen. It stands in for a normal.
    float exposure = 0;     ///< The share of all directions that those are.
    float thickness = 0;    ///< Of the body there, in the direction where that is least.
};

struct Patches {
    std::array<Patch, patch_count> patches{};
    std::array<float, static_cast<std::size_t>(patch_count) * patch_count> walks{}; ///< Distances along the surface.
    float spacing = 0; ///< No point that can be seen is further from a patch's.
};

/// `cloud` lies evenly on the surface, hidden parts too, in no order, and has a size. Another order gives other
/// patches.
void cut_patches(std::span<const glm::vec3> cloud, Patches& out);

/// The network's input, with the patches seen in one frame.
struct Input {
    std::array<std::array<float, feature_count>, patch_count> features{};
    /// For each head, what is added to the attention between two patches.
    std::array<std::array<float, static_cast<std::size_t>(patch_count) * patch_count>, attention_heads> biases{};
    float size = 0; ///< The longest side of the box in that frame, which is the network's unit of length.
};

/// `to_frame` may mirror and stretch as well as turn.
void describe_patches(const Patches& patches, const glm::mat3& to_frame, Input& out);

} // namespace sinew::perception
