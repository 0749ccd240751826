// Turning the character's joints as the performer's turn, one frame at a time.
#pragma once

#include "chain.h"
#include "limb_solver.h"

namespace sinew::retargeting {

class Transfer {
public:
    /// `pairs` holds further joints, the source's first, that turn alike. The figures must outlive this.
    Transfer(const AlignedFigure& source, const AlignedFigure& target, std::span<const std::pair<Index, Index>> pairs);

    /// The target in the source's pose, with its centre at the origin.
    [[nodiscard]] Frame operator()(const Frame& source) const;

    /// Whether each of the target's joints has a turn of its own. The others just follow their parents.
    [[nodiscard]] const std::vector<bool>& steered() const { return steered_; }

private:
    /// The target's joint takes a blend of the turns of two of the source's.
    struct Link {
        Index target = none;
        std::array<Index, 2> sources{};
        std::array<glm::quat, 2> offsets{}; ///< From the target's pose to each source's.
        float blend = 0;
    };

    /// One of the joints of a bone, and the share of the bone's twist that it takes.
    struct TwistShare {
        Index joint = none;
        float share = 0;
    };

    void link(Index from, Index to);
    void link_chains(const Chain& from, const Chain& to, bool aligned);
    void link_back();
    void link_hand(std::size_t side);
    void link_biped_limb(std::size_t i);
    void link_quadruped_limb(std::size_t i);
    void aim_limb(std::size_t i, const Frame& source, Frame& frame) const;
    void place_paw(std::size_t i, const Frame& source, Frame& frame) const;
    [[nodiscard]] glm::quat turn_above(const Frame& frame, Index joint) const;

    const AlignedFigure& source_;
    const AlignedFigure& target_;
    std::vector<Link> links_;
    std::array<std::array<std::vector<TwistShare>, 2>, 4> twist_shares_; ///< For each limb's upper and lower bone.
    std::array<bool, 4> follows_arm_{}; ///< For each limb, whether its collar bone has none in the source to follow.
    std::vector<LimbSolver> paws_;
    std::vector<bool> steered_;
};

} // namespace sinew::retargeting
