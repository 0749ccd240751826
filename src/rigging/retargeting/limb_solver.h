// Two-bone IK on a figure.
#pragma once

#include "alignment.h"

namespace sinew::retargeting {

class LimbSolver {
public:
    LimbSolver(const AlignedFigure& owner, std::size_t limb);

    /// Moves the limb's end to `goal`, or as near as it reaches. The hand or foot does not turn.
    void reach(Frame& frame, const glm::vec3& goal) const;

private:
    Limb limb_;
    glm::vec3 hinge_;
    bool strict_hinge_;
    std::array<Joints, 3> parts_; ///< What moves with the upper bone, with the lower, and with the end.
};

} // namespace sinew::retargeting
