// Rest-pose alignment. Each bone gets axes that mean the same on every skeleton, whatever its pose and local axes: for
// a limb, X runs along the bone and Y along its hinge, and hands follow suit; for the trunk and the feet, X is left and
// Y is up.
#pragma once

#include "performance.h"

namespace sinew::retargeting {

/// Each joint's axes, in its figure's pose.
using Axes = std::vector<glm::quat>;

struct AlignedFigure {
    Figure figure;
    Axes axes;
};

/// Reads the axes from the figure's pose, and corrects them by how it moves where a `performance` is given.
[[nodiscard]] Axes align(const Figure& figure, const Performance* performance);

/// Many captures never move their collar bones. The character's are then better led by its arms.
void forget_frozen_collar_bones(Figure& figure, const Performance& performance);

/// The joint that turns the palm. Some skeletons twist the wrist with one joint, and bend it with a second.
[[nodiscard]] Index palm_joint(const Figure& figure, const Limb& arm);

/// From the ankle to the ball of the foot, in the figure's pose.
[[nodiscard]] glm::vec3 ankle_to_ball(const Figure& figure, const Limb& leg);

} // namespace sinew::retargeting
