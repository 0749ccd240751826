// From triangles and a body to weights, with no scene involved.
#pragma once

#include "perception/votes.h"
#include "rigging/weights/field.h"
#include "rigging/weights/objects.h"

namespace sinew::rigging::weights {

/// All in any one space.
struct Task {
    Objects objects{};
    Body body{};
    std::vector<bool> deforms{}; ///< For each joint, whether it may have weights.
    std::vector<bool> adopted{}; ///< See `make_bones`.
    bool fitted = false; ///< The body was fitted to the mesh, so no joint is meant to take a piece away from it.
    std::vector<perception::Vote> votes{}; ///< May be empty.
};

struct Solution {
    Field field;                          ///< Of the welded vertices.
    std::vector<std::uint32_t> vertex_of; ///< For each vertex of the soup, its entry in `field`.
    BindReport report;                    ///< With the body's joints for nodes, and no idle ones yet.
};

/// Throws `failed` where the mesh and the body do not belong together.
[[nodiscard]] Solution solve(Task task, const BindOptions& options);

/// As above, from the weights of a skinned surface.
[[nodiscard]] Solution transfer(Task task, Soup skinned, const Field& skinned_field, const BindOptions& options);

} // namespace sinew::rigging::weights
