#include "body/thumbs.h"

#include "body/reaching.h"
#include "body/tuning.h"

namespace sinew {

// A forearm turns the thumb no more than a quarter turn from the way that the elbow folds. Fingers curl towards the
// palm, which on a left hand settles the thumb's side. And the thumb ends short of its neighbour, and far from it.
float thumb_evidence(std::span<const Digit> digits, const glm::vec3& usual) {
    namespace fingers = body_tuning::fingers;
    glm::vec3 along(0);
    glm::vec3 onward(0);
    float length = 1e-20F;
    for (const Digit& digit : digits) {
        along += digit.knuckle;
        onward += unit(digit.tip - digit.knuckle);
        length = std::max(length, glm::length(digit.tip));
    }
    along = unit_or(along, leftward);
    const glm::vec3 side = unit(across(digits.front().tip - digits.back().tip, along));
    const float curl = glm::dot(glm::cross(unit(onward), along), side);
    const auto apart = [&](const Digit& end, const Digit& next) {
        return (glm::distance(end.tip, next.tip) + glm::length(next.tip) - glm::length(end.tip)) / length;
    };
    const float shape = apart(digits[0], digits[1]) - apart(digits.back(), digits[digits.size() - 2]);
    return glm::dot(side, unit(across(usual, along))) + std::clamp(curl / fingers::clear_curl, -1.0F, 1.0F) +
           std::clamp(shape / fingers::clear_thumb, -1.0F, 1.0F);
}

void mend_finger_ranks(Body& body) {
    const Skeleton& skeleton = body.skeleton;
    for (const Chain* arm : body.all(ChainKind::arm)) {
        const Limb& limb = arm->limb;
        if (limb.lower == none || !body.upright) {
            continue;
        }
        const glm::vec3 as_left(arm->side == BodySide::right ? -1 : 1, 1, 1);
        std::vector<const Chain*> hand = body.all(ChainKind::finger);
        std::erase_if(hand, [&](const Chain* finger) { return !within(skeleton, finger->anchor, limb.end); });
        std::vector<Digit> digits;
        std::vector<int> ranks;
        for (const Chain* finger : hand) {
            digits.push_back({as_left * skeleton.between(limb.end, finger->joints[0]),
                              as_left * skeleton.between(limb.end, finger->tip)});
            ranks.push_back(finger->rank);
        }
        const glm::vec3 fold = glm::cross(rest_hinge(body, *arm), skeleton.between(limb.lower, limb.end));
        if (digits.size() > 2 && thumb_evidence(digits, as_left * fold) < -body_tuning::fingers::against_names) {
            for (std::size_t i = 0; i < hand.size(); ++i) {
                body.chains[hand[i] - body.chains.data()].rank = ranks[ranks.size() - 1 - i];
            }
        }
    }
}

} // namespace sinew
