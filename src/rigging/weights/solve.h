// From triangles and a skeleton to weights, with no scene involved.
#pragma once

#include "rigging/weights/field.h"

#include <sinew/bind.h>

namespace sinew::weights {

struct Solution {
    Field field;                          ///< Of the welded vertices.
    std::vector<std::uint32_t> vertex_of; ///< For each vertex of the soup, its entry in `field`.
    BindReport report;                    ///< With joints as the skeleton's nodes, and no idle ones yet.
};

/// `soup` and `skeleton` are in any one space. Throws `failed` where they do not belong together.
[[nodiscard]] Solution solve(Soup soup, Skeleton skeleton, const BindOptions& options);

/// As above, from the weights of a body.
[[nodiscard]] Solution transfer(Soup soup, Skeleton skeleton, Soup body, const Field& body_field,
                                const BindOptions& options);

} // namespace sinew::weights
