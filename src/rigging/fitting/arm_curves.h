// The lines that may be an arm, from the shoulder to the tip, in the terms of a left one.
#pragma once

#include "body.h"
#include "template.h"

namespace sinew::fitting {

/// The length that the template's arm has on a body whose shoulder is at that height.
[[nodiscard]] float expected_length(const Template& shape, const Limb& arm, float shoulder_height);

/// The arm that `branch` would be, without a prop in its hand. Empty where it is too short to be one.
[[nodiscard]] Curve arm_along(const Template& shape, const Limb& arm, const Body& body, const Curve& branch);

/// The ridge of a hand that rests on the thigh runs into the leg's, so an arm that is too short goes on straight.
[[nodiscard]] Curve with_whole_hand(const Template& shape, const Limb& arm, const Body& body, Curve curve);

/// An arm that hangs just within the body's outline, from which nothing parts it. Empty where the outline has no
/// shoulder, or is no such arm's.
[[nodiscard]] Curve arm_in_outline(const Template& shape, const Limb& arm, const Body& body);

} // namespace sinew::fitting
