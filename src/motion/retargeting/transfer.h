// Turning the character's joints as the performer's turn, one frame at a time.
#pragma once

#include "body/reaching.h"
#include "motion/retargeting/chain_mapping.h"
#include "motion/retargeting/matching.h"

namespace sinew::retargeting {

class Transfer {
public:
    /// The bodies must outlive this.
    Transfer(const AlignedBody& source, const AlignedBody& target, const Match& match, const Performance& performance);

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

    /// A person's limb, each of whose bones points where the source's does.
    struct AimedLimb {
        Limb from{};
        Limb to{};
        std::array<std::vector<TwistShare>, 2> shares{}; ///< For the upper and the lower bone.
        bool leads_collar = false;                       ///< Whether its collar bone has none in the source to follow.
    };

    /// Species differ in how their limbs are folded at rest, so a paw copies how far the source's is from its own rest.
    struct PlacedLimb {
        const Chain* from = nullptr;
        const Chain* to = nullptr;
        glm::vec3 source_rest{0.0F}; ///< From its root to its end.
        glm::vec3 target_rest{0.0F};
        float scale = 1;
        LimbSolver solver;
    };

    /// By the joints' axes.
    void link(Index from, Index to);
    /// By their postures, with the target turned by `repose` first.
    void link_runs(const Run& from, const Run& to, const glm::quat& repose = unturned);
    void link_chain(const Chain& from, const Chain& to, bool bipeds);
    void link_finger(const Chain* from, const Chain& to);
    void add_aimed(const Chain& from, const Chain& to, const Performance& performance);
    void aim(const AimedLimb& limb, const Frame& source, Frame& frame) const;
    [[nodiscard]] glm::quat turn_above(const Frame& frame, Index joint) const;

    const AlignedBody& source_;
    const AlignedBody& target_;
    std::vector<Link> links_;
    std::vector<AimedLimb> aimed_;
    std::vector<PlacedLimb> placed_;
    std::vector<bool> steered_;
};

} // namespace sinew::retargeting
