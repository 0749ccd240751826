// Which bone each vertex belongs to.
#pragma once

#include "rigging/weights/heat.h"

namespace sinew::rigging::weights {

struct Claim {
    float cost = 0; ///< About the distance.
    std::uint32_t segment = 0;
};

/// For each vertex, the nearest joint and those that tie with it, each by its best segment.
struct Claims {
    static constexpr std::size_t most_tied = 4;

    std::vector<std::array<Claim, most_tied>> of; ///< An unused entry has no cost.
    std::vector<float> nearest;                   ///< The distance to any bone, in a straight line.
    /// For each segment of a loose chain, the piece that it runs in or along. Else `no_index`.
    std::vector<std::uint32_t> cloths;
    /// For each segment, whether it is a loose chain's that lies beside its piece, and so need not be seen from it.
    std::vector<bool> sheets;
    /// The edges that heat must not cross, as from a hand to the hip that it is fused to; see `diffuse`.
    std::vector<std::array<std::uint32_t, 2>> cuts;
};

[[nodiscard]] Claims find_claims(const BindInputs& character);

} // namespace sinew::rigging::weights
