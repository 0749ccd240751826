// The branches of a skeleton that come in pairs. They have the same bone lengths, which holds in any pose.
#pragma once

#include "body/skeleton.h"

#include <span>

namespace sinew {

struct Twins {
    Index fork = none;             ///< The joint on the midline from which both come.
    std::array<Joints, 2> paths{}; ///< The longest path of each. Which is the left is not known.
    float size = 0;                ///< It grows with their length, their flesh and their likeness.
};

/// The pairs below `root` that grow from no other, the largest first. A pair that fans out near the trunk, as a
/// spider's legs may, counts as its several pairs. `known` ones are taken as they are.
[[nodiscard]] std::vector<Twins> find_twins(const Skeleton& skeleton, Index root, std::span<const Twins> known);

/// The pair whose branches lead from their fork through `a` and `b`.
[[nodiscard]] Twins twins_through(const Skeleton& skeleton, Index a, Index b);

/// The first position on the paths at which the two lie apart.
[[nodiscard]] std::size_t parting(const Skeleton& skeleton, const Twins& twins);

/// From the second path to the first, and the point between them, where they part.
[[nodiscard]] glm::vec3 spread(const Skeleton& skeleton, const Twins& twins);
[[nodiscard]] glm::vec3 start(const Skeleton& skeleton, const Twins& twins);

/// The point between their tips.
[[nodiscard]] glm::vec3 finish(const Skeleton& skeleton, const Twins& twins);

} // namespace sinew
