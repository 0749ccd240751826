// Joints in a row, measured along their length so that one row can follow another with more or fewer joints.
#pragma once

#include "motion/retargeting/alignment.h"

namespace sinew::retargeting {

struct Run {
    Joints joints{};
    std::vector<float> places{}; ///< Where each joint's turn counts, rising from 0 to 1.
};

/// Each joint counts at the middle of its bone, and the last bone ends at `tip`, which may be the last joint itself.
[[nodiscard]] Run run_of(const Skeleton& skeleton, const Joints& joints, Index tip);

/// The trunk, the neck with the head, and the tail of two bodies, as runs that follow each other: the source's first.
/// Where one has no legs, nothing says where these parts meet, and the backbone is one run from end to end.
[[nodiscard]] std::vector<std::array<Run, 2>> backbone_runs(const Body& source, const Body& target);

} // namespace sinew::retargeting
