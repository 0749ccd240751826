// Chains of joints, measured along their length so that one can follow another with more or fewer joints.
#pragma once

#include "figure.h"

namespace sinew::retargeting {

struct Chain {
    Joints joints;
    std::vector<float> places; ///< Where each joint's turn counts, from 0 to 1.

    void start_at(Index joint) {
        joints.insert(joints.begin(), joint);
        places.insert(places.begin(), 0.0F);
    }
};

/// From `first`, which may be `none`, down to `last`, whose own turn counts at the very end.
[[nodiscard]] Chain chain_between(const Skeleton& skeleton, Index first, Index last);

/// Measured from the hips to the shoulders.
[[nodiscard]] Chain spine_of(const Figure& figure);

/// The figure must have one.
[[nodiscard]] Chain tail_of(const Figure& figure);

} // namespace sinew::retargeting
