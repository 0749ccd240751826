// What a joint's name says about it, in the common naming families.
#pragma once

#include "platform/words.h"

#include <sinew/anatomy.h>

namespace sinew {

/// `shoulder`, `hip` and `leg` mean different bones in different families; the skeleton's shape settles them.
enum class Part {
    unknown,
    spine,
    neck,
    head,
    jaw,
    ear,
    face,
    tail,
    shoulder,
    upper_arm,
    forearm,
    hand,
    thumb,
    finger,
    hip,
    leg,
    thigh,
    shin,
    foot,
    toe,
    wing,
    fin,
    loose,
    prop,
    base,
};

struct JointName {
    BodySide side = BodySide::middle; ///< Also where the name gives none.
    Part part = Part::unknown;
    bool control = false; ///< An IK goal or another of an animator's handles.
    bool goal = false;    ///< Of those, an IK goal.
    bool girdle = false;  ///< A collar bone, a shoulder blade or a hip bone.
    bool twist = false;   ///< Spreads a bone's roll, or corrects its shape.
    bool end = false;     ///< Only marks where a bone ends.
    bool eye = false;     ///< An eyeball, and nothing around it.
};

/// Whether one of a name's `words_of` names something held or carried, or its socket, in a joint's name or an object's.
[[nodiscard]] bool names_prop(const std::string& word);

[[nodiscard]] JointName read_joint_name(std::string_view name);

} // namespace sinew
