// What the network says about the patches of a surface, and how their votes are counted.
#pragma once

#include <sinew/transform.h>

#include <cstdint>
#include <span>
#include <vector>

namespace sinew::perception {

/// What a patch may be. A fin is a `wing`, a neck or a horn is `head`, and a feeler or an elephant's trunk is `hair`.
enum class Region : std::uint8_t { trunk, head, arm, leg, tail, wing, ear, hair, cape, prop, base };
inline constexpr std::size_t region_count = 11;

/// The probability of each region.
struct Regions {
    std::array<float, region_count> shares{};

    [[nodiscard]] float operator[](Region region) const { return shares[static_cast<std::size_t>(region)]; }
    /// Of the head with all that grows on it.
    [[nodiscard]] float on_head() const { return (*this)[Region::head] + (*this)[Region::ear] + (*this)[Region::hair]; }
    /// Of what comes in pairs.
    [[nodiscard]] float on_limb() const { return (*this)[Region::arm] + (*this)[Region::leg] + (*this)[Region::wing]; }
    [[nodiscard]] Region likeliest() const;

    void add(const Regions& other, float weight);
    /// Makes them sum to 1, unless all are 0.
    void normalise();
};

/// Four points along a chain, from its root to its tip. A person's arm has the shoulder, the elbow, the wrist and the
/// finger tips, and a leg the hip, the knee, the ankle and the toes. A head has the neck's base and middle, the skull's
/// joint, and the crown or the nose. A trunk runs from the pelvis to the neck.
using Landmarks = std::array<glm::vec3, 4>;

/// One patch's say.
struct Vote {
    glm::vec3 point{0.0F};
    Regions regions{};
    Landmarks marks{};              ///< Of the chain that it belongs to,
    std::array<float, 4> spreads{}; ///< and the error that the network expects in each.
};

struct Tally {
    Landmarks marks{};
    Regions regions{};
    float weight = 0; ///< The sum of the votes'.
};

/// The landmarks on which most agree. `weights` has an entry for each vote.
[[nodiscard]] Tally count_votes(std::span<const Vote> votes, std::span<const float> weights);

/// How much each vote has to say about a point. Those within about `blur` count alike. They sum to 1.
[[nodiscard]] std::vector<float> nearness(std::span<const Vote> votes, const glm::vec3& point, float blur);

/// The regions around each point, by `nearness`. The points in one cube of side `blur` share an answer.
[[nodiscard]] std::vector<Regions> regions_at(std::span<const Vote> votes, std::span<const glm::vec3> points,
                                              float blur);

} // namespace sinew::perception
