// Small skinned bodies, and motions whose right result is known.
#pragma once

#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/retarget.h>

namespace sinew::test {

inline constexpr glm::vec3 x_axis(1, 0, 0);
inline constexpr glm::vec3 y_axis(0, 1, 0);
inline constexpr glm::vec3 z_axis(0, 0, 1);

struct Build {
    float leg = 0.85F;
    float half_hips = 0.1F;
    float arm_droop = 0; ///< Degrees: 0 is a T-pose.
    int spine_joints = 3;
    bool twist_joints = false;
    bool loose_feet = false; ///< Parented to the root.
    bool ornaments = false;  ///< A skirt and plaits that have weights, and an IK goal that has none.
    bool rigify = false;     ///< The limbs hang from weightless copies of the spine's joints.
    bool flesh = true;
    float belly = 0.02F; ///< Half the width of its trunk.
    float half_shoulders = 0.18F;
};

/// A body standing on height 0, with Mixamo's names and odd local axes.
[[nodiscard]] Scene biped(const Build& build = {});

/// Its limbs are named "LeftFront1" to "RightHind3".
[[nodiscard]] Scene quadruped(float leg, float back);

/// The creatures' names only number their chains, and say nothing of what they are. Each chain has `joints` joints.
/// Its legs are "a1" to "c1" on its left from the front, and "d1" to "f1" on its right; "n1" is its head.
[[nodiscard]] Scene insect(float leg, float back, int joints, int pairs = 3);
/// Its wings are "a" and "d", its legs "b" and "e", its neck "n" and its tail "t".
[[nodiscard]] Scene bird(float wing, float leg, int joints);
/// Its fins are "a" and "d", and "t" runs back from its head "n".
[[nodiscard]] Scene fish(float length, int joints, bool fins = true);
/// Its arms "a1" and "d1" and its legs "b1" and "e1" are one bone each.
[[nodiscard]] Scene blocky(float arm, float leg);

[[nodiscard]] Scene nameless(Scene scene);

/// `scene` with a clip of one second in which the joint holds a turn about an axis of the scene's.
[[nodiscard]] Scene holding(Scene scene, std::string_view joint, float degrees, const glm::vec3& axis);

[[nodiscard]] glm::quat turn_about(const glm::vec3& axis, float degrees);
[[nodiscard]] float degrees_between(const glm::vec3& a, const glm::vec3& b);
[[nodiscard]] float degrees_between(const glm::quat& a, const glm::quat& b);

/// A scene at one moment of a clip.
class Moment {
public:
    Moment(const Scene& scene, const Clip& clip, float time);

    [[nodiscard]] glm::vec3 at(std::string_view joint) const;
    [[nodiscard]] glm::vec3 bone(std::string_view from, std::string_view to) const { return at(to) - at(from); }

    /// Since the default pose, in the scene's space.
    [[nodiscard]] glm::quat turn(std::string_view joint) const;
    [[nodiscard]] float lowest() const { return bounds(scene_, pose_).min.y; }

private:
    const Scene& scene_;
    Pose pose_;
    std::vector<Affine> model_;
};

/// The largest angle between the arms' and legs' bones of the two, over the motion's first clip.
[[nodiscard]] float worst_limb_degrees(const Scene& motion, const Scene& character, const Clip& clip);

} // namespace sinew::test
