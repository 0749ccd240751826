// What a joint's name says about it, in the common naming families.
#pragma once

#include <string_view>

namespace sinew::retargeting {

enum class Side { unknown, left, right };

/// `shoulder`, `hip` and `leg` mean different bones in different families; the skeleton's shape settles them.
enum class Part { unknown, shoulder, upper_arm, forearm, hand, thumb, hip, leg, thigh, shin, foot, neck, head, tail };

struct JointName {
    Side side = Side::unknown;
    Part part = Part::unknown;
    bool control = false; ///< An IK goal or another of an animator's handles.
    bool end = false;     ///< Only marks where a bone ends.
};

[[nodiscard]] JointName read_joint_name(std::string_view name);

} // namespace sinew::retargeting
