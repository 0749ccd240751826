// The steps from a drafted body to a skeleton.
#pragma once

#include "draft.h"

#include <sinew/rig.h>

namespace sinew::rigging::fitting {

/// A user's skeleton, read once.
struct UserTemplate {
    const Scene* scene = nullptr;
    Body body{};
    Plan plan{}; ///< With its own counts of limbs.
};

/// Throws `bad_argument` where the scene has no skeleton, and `limit`.
[[nodiscard]] UserTemplate read_template(const Scene& scene);

/// The template's joints and chains, laid along those of `draft`, which is complete.
[[nodiscard]] Draft lay_template(const UserTemplate& user, const Draft& draft);

/// For each joint of `fitted`, the template's own axes, swung along with its bone.
[[nodiscard]] std::vector<glm::quat> template_axes(const UserTemplate& user, const Body& fitted);

/// For each joint, Y along its bone, and Z ahead or the way that its limb folds.
[[nodiscard]] std::vector<glm::quat> own_axes(const Body& body);

[[nodiscard]] Index joint_named(const Body& body, std::string_view name);

/// What a marker for that joint says. `user` may be null. A chain that was drawn must not change how the others are
/// read, nor what the names of removed chains mean, so it says only which side it is on.
[[nodiscard]] Hint hint_of(std::string_view joint, const glm::vec3& position, const UserTemplate* user,
                           bool has_removals);

/// Adds the chains and joints that `markers`, in the body's space, name and a named body lacks, where it can.
void add_marked_chains(Draft& draft, std::span<const Marker> markers);

/// An animal's leg may start at a hip bone or at the thigh. Each of a named body's does as its markers say.
void match_girdles(Body& body, std::span<const Marker> markers);

/// The first of `markers` that names no joint, or null.
[[nodiscard]] const Marker* stray_marker(const Body& body, std::span<const Marker> markers);

/// Markers take their joints, and the joints that were placed by proportion move along between them.
void apply_markers(Draft& draft, std::span<const Marker> markers, float size);

/// Adds each chain's confidence, and the doubts. `chosen` is one of `readings`. Returns the share of the
/// surface that lies far from every bone.
float judge(std::span<const Labelling> readings, const Labelling& chosen, const Draft& draft, bool marked,
            RigReport& report);

} // namespace sinew::rigging::fitting
