// How a shape stands, and what the network says about it when it stands so.
#pragma once

#include "perception/network.h"
#include "solid.h"

#include <sinew/anatomy.h>

#include <optional>

namespace sinew::rigging::fitting {

using perception::BodyKind;
using perception::Landmarks;
using perception::Region;
using perception::Regions;
using perception::Tally;
using perception::Vote;

/// What a marker says about the reading.
struct Hint {
    glm::vec3 position{0.0F}; ///< In the grid.
    BodySide side = BodySide::middle;
    std::optional<ChainKind> kind{};
    int pairs = 0; ///< The fewest of that kind that a body has if it has a joint of the marker's name.
};

/// Costs, here and in the labelling, are in nats: 1 makes a reading e times less likely.
struct Evidence {
    Stance stance{};
    std::vector<Vote> votes{}; ///< In the stance's space.
    float vote_share = 1;      ///< Each patch of skin has votes that add up to 1 with this weight.
    std::array<float, perception::kind_count> kinds{};
    float up_lead = unbounded;    ///< What the best stance with another up costs more,
    float front_lead = unbounded; ///< and the best with another front.

    [[nodiscard]] float chance_of(BodyKind kind) const { return kinds[static_cast<std::size_t>(kind)]; }

    /// The mean chance of each patch's likeliest region. It is low for a shape unlike any that the network learned
    /// from.
    [[nodiscard]] float clarity() const;

    /// Counts the votes with the weight that `say(vote)` gives each. A tally's weight is then a number of patches.
    template <typename Say>
    [[nodiscard]] Tally count(const Say& say) const {
        std::vector<float> weights;
        weights.reserve(votes.size());
        for (const Vote& vote : votes) {
            weights.push_back(vote_share * say(vote));
        }
        return count_votes(votes, weights);
    }

    /// How much each vote has to say about the flesh around a line. They sum to 1.
    [[nodiscard]] std::vector<float> around(const Polyline& line) const;
};

/// Chooses among `stances`, which is not empty.
[[nodiscard]] Evidence gather_evidence(std::span<const Stance> stances, std::span<const Hint> hints);

} // namespace sinew::rigging::fitting
