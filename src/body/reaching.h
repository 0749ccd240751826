// Inverse kinematics for a body's arms and legs.
#pragma once

#include "body/frames.h"

namespace sinew {

/// A limb of one bone only points at its goal. An animal's leg of three or more folds at all its joints.
class LimbSolver {
public:
    /// `hinge` is the axis, in the body's pose, about which the limb folds further. Without it, the one that it is bent
    /// about there, or a knee's or an elbow's usual one.
    LimbSolver(const Body& body, const Chain& chain);
    LimbSolver(const Body& body, const Chain& chain, const glm::vec3& hinge);

    /// Moves the limb's end to `goal`, or as near as it reaches. The hand or foot does not turn.
    void reach(Frame& frame, const glm::vec3& goal) const;

private:
    /// Each gives a turn for each bone.
    [[nodiscard]] std::vector<glm::quat> bend_hinge(const Frame& frame, const glm::vec3& goal) const;
    [[nodiscard]] std::vector<glm::quat> fold_all(const Frame& frame, const glm::vec3& goal) const;

    Joints joints_;                  ///< At which it folds, between its root and its end.
    std::vector<glm::vec3> creases_; ///< For each of them, the axis about which it is bent in the body's pose.
    glm::vec3 hinge_;
    bool strict_hinge_;
    std::vector<Joints> parts_; ///< What moves with each bone, and last with the end.
};

/// The axis about which a limb folds further, in its body's pose.
[[nodiscard]] glm::vec3 rest_hinge(const Body& body, const Chain& chain);

} // namespace sinew
