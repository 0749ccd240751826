#include "limb_solver.h"

#include <sinew/ik.h>

namespace sinew::retargeting {

LimbSolver::LimbSolver(const AlignedFigure& owner, std::size_t limb)
    : limb_(owner.figure.limb(limb)), hinge_(owner.axes[limb_.upper] * upward),
      strict_hinge_(owner.figure.anatomy.quadruped) {
    const Skeleton& skeleton = owner.figure.skeleton;
    for (const Index joint : branch(skeleton, limb_.upper)) {
        parts_[within(skeleton, joint, limb_.end) ? 2 : (within(skeleton, joint, limb_.lower) ? 1 : 0)].push_back(
            joint);
    }
}

void LimbSolver::reach(Frame& frame, const glm::vec3& goal) const {
    const glm::vec3 root = frame[limb_.upper].position;
    const glm::vec3 knee = frame[limb_.lower].position;
    const glm::vec3 end = frame[limb_.end].position;
    // A bent limb stays in its plane. Near straight, that plane is noise and the anatomy decides.
    const glm::vec3 bend = strict_hinge_ ? glm::vec3(0) : glm::cross(unit(knee - root), unit(end - knee));
    const glm::vec3 hinge = frame[limb_.upper].turn * hinge_;
    const TwoBoneTurns turns =
        solve_two_bones({root, knee, end, goal, 0.3F * hinge + bend * ramp(0, 0.2F, glm::dot(bend, hinge))});
    const glm::vec3 new_knee = root + turns.upper * (knee - root);
    for (const Index joint : parts_[0]) {
        frame[joint] = {turns.upper * frame[joint].turn, root + turns.upper * (frame[joint].position - root)};
    }
    for (const Index joint : parts_[1]) {
        frame[joint] = {turns.lower * frame[joint].turn, new_knee + turns.lower * (frame[joint].position - knee)};
    }
    for (const Index joint : parts_[2]) {
        frame[joint].position += new_knee + turns.lower * (end - knee) - end;
    }
}

} // namespace sinew::retargeting
