// Which side of a hand its thumb is on.
#pragma once

#include "body/body.h"

#include <span>

namespace sinew {

/// A thumb or a finger, from the wrist.
struct Digit {
    glm::vec3 knuckle{0.0F};
    glm::vec3 tip{0.0F};
};

/// Positive where the first of a left hand's `digits` is on the thumb's side, and negative where the last is. From 1 on
/// it is clear. There are at least two, in their order across the hand. `usual` is the way that the elbow folds.
[[nodiscard]] float thumb_evidence(std::span<const Digit> digits, const glm::vec3& usual);

/// Reverses the ranks of a hand's fingers where their names clearly have the thumb on the wrong side.
void mend_finger_ranks(Body& body);

} // namespace sinew
