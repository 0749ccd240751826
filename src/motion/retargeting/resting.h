// What rests on the floor besides the feet: hands, knees, and the back of a body that lies down.
#pragma once

#include "body/hull.h"
#include "body/reaching.h"
#include "motion/retargeting/contacts.h"
#include "motion/retargeting/matching.h"

namespace sinew::retargeting {

class Resting {
public:
    /// `body` and `contacts` must outlive this.
    Resting(const Body& body, const std::vector<Hull>& hulls, const Match& match, const Contacts& contacts, float rate);

    /// While no foot bears the body, it rests on its own trunk, knees or hands, whose size is not the performer's. The
    /// neck bends to let it.
    void settle_body(std::vector<Frame>& frames) const;

    /// Lowers the body where an arm is too short to reach the floor that the performer leans on. It is for the legs to
    /// bend afterwards.
    void sink_to_hands(std::vector<Frame>& frames) const;

    /// Bends or stretches each arm to lay its hand on the floor where the performer's comes to it, and to hold it
    /// there. Elsewhere, unless `literal`, it lifts an arm that would drag through the floor, as a long one or one with
    /// a weapon does.
    void settle_hands(std::vector<Frame>& frames, bool literal) const;

private:
    struct Hand {
        Limb limb;
        const std::vector<HandContact>* contacts = nullptr;
        PreparedHull hull;
        LimbSolver solver;
        PreparedHull forearm; ///< With the hand, and all that it holds.
        float arm_length = 0;
    };

    [[nodiscard]] float standing(std::size_t i) const;
    [[nodiscard]] std::vector<glm::vec3> held_wrists(const Hand& hand, const std::vector<Frame>& frames) const;
    [[nodiscard]] float room_below(const Frame& frame) const;
    void bend_neck(std::vector<Frame>& frames) const;

    const Body& body_;
    const Contacts& contacts_;
    float rate_;
    std::vector<Hand> hands_;
    PreparedHull trunk_;
    PreparedHull knees_;
    PreparedHull head_;
    Joints neck_; ///< With the head.
};

/// Moves each frame up by its height, times `sign`.
void raise_by(std::vector<Frame>& frames, const Signal& heights, float sign);

} // namespace sinew::retargeting
