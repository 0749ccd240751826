// Which joints of an arm or a leg are its shoulder, elbow and wrist, or its hip, knee and ankle, and its fingers.
#pragma once

#include "body/body.h"

namespace sinew {

/// The arm or leg of one side whose three joints are named as such; without an `upper` where there is none.
[[nodiscard]] Limb limb_by_name(const Skeleton& skeleton, ChainKind kind, BodySide side);

/// By a person's proportions. `path` runs to the limb's tip, and `twin` is the same on the other side.
[[nodiscard]] Limb limb_by_proportion(const Skeleton& skeleton, const Joints& path, const Joints& twin, ChainKind kind);

/// By height above its tip, for a leg under a level body whose +Y is up.
[[nodiscard]] Limb limb_by_height(const Skeleton& skeleton, const Joints& path);

/// The first position on the path from which three or more branches fan out, as fingers do; else its size.
[[nodiscard]] std::size_t fan_position(const Skeleton& skeleton, const Joints& path);

[[nodiscard]] Index find_toe(const Skeleton& skeleton, Index foot);

/// The paths from the knuckles to the tips of a hand's fingers, from the thumb to the little finger. Some may be empty.
[[nodiscard]] std::array<Joints, 5> find_fingers(const Skeleton& skeleton, Index hand);

} // namespace sinew
