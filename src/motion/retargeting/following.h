// A pose between two bodies of one shape. Riggers disagree on joints but not on where the skin goes, so the character's
// joints turn to bring its skin nearest to the performer's.
#pragma once

#include "geometry/linkage.h"
#include "motion/retargeting/same_shape.h"

namespace sinew::retargeting {

class Follower {
public:
    /// `target` must outlive this.
    Follower(const Body& source, const Body& target, Likeness likeness);

    /// The character on its stage. Each frame is solved by itself.
    [[nodiscard]] Frame operator()(const Frame& source) const;

    /// Whether each of the target's joints has a turn of its own. The others just follow their parents.
    [[nodiscard]] const std::vector<bool>& steered() const { return steered_; }

    /// For each of the target's joints that turns, the joint of the source's body that moves most of its skin.
    [[nodiscard]] Joints partners(const Body& source) const;

    /// The source's joints whose skin goes where the character's cannot, those with most skin first.
    [[nodiscard]] Joints unfollowed(std::span<const Frame> source, std::span<const Frame> target) const;

private:
    /// The skin that one joint of each body moves. Its sums are as in `Link`, with goals that the source has yet to
    /// move.
    struct Patch {
        Index link = none;
        Index source = none;
        glm::mat4 shape{0.0F};
        glm::mat4 pull{0.0F};
        float reach = 0; ///< The sum of the goals' squared lengths.

        /// The mean squared distance from the goals.
        [[nodiscard]] float miss(const Placement& theirs, const Link& ours) const;
    };

    void gather_patches(const Joints& link_of);

    /// Where a point of the character lies from one of the source's joints, in the character's units.
    [[nodiscard]] glm::vec3 from_joint(const glm::vec3& point, Index joint) const;

    /// The source's joints in the character's units, with their turns since the pose of the likeness.
    [[nodiscard]] Frame placed(const Frame& source) const;

    const Body& target_;
    Likeness likeness_;
    std::vector<bool> steered_;
    std::vector<Link> links_; ///< In the character's size, as the patches are.
    Joints joints_;           ///< For each link.
    Joints leaders_;          ///< For each link, the source's joint that moves most of its skin.
    std::vector<Patch> patches_;
};

} // namespace sinew::retargeting
