// Rest-pose alignment. Each bone gets axes that mean the same on every skeleton, whatever its pose and local axes. For
// a person's limb, X runs along the bone and Y along its hinge, and hands follow suit. For all else, X is left and Y is
// up once the body is straight and alike on both sides.
#pragma once

#include "motion/retargeting/performance.h"

namespace sinew::retargeting {

struct AlignedBody {
    Body body;
    std::vector<glm::quat> axes; ///< Each joint's, in the body's pose.
    /// Each joint's turn from the straight and even pose to the body's own. A person's limbs are not straightened.
    std::vector<glm::quat> posture;
};

/// Reads the axes from the body's pose, and corrects them by how it moves where a `performance` is given.
[[nodiscard]] AlignedBody align(Body body, const Performance* performance);

/// The joint that turns the palm. Some skeletons twist the wrist with one joint, and bend it with a second.
[[nodiscard]] Index palm_joint(const Body& body, const Limb& arm);

/// The joint from which a person's legs hang, or else the trunk's first.
[[nodiscard]] Index leg_fork(const Body& body);

} // namespace sinew::retargeting
