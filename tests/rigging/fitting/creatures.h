// Seeded bodies of every plan, in random proportions and poses, whose joints are known. Each stands on Y = 0 and faces
// +Z.
#pragma once

#include "figures.h"

namespace sinew::test {

/// Each arm hangs, reaches out, waves or is raised, and the legs stand, stride or crouch.
[[nodiscard]] Figure random_person(unsigned seed);

/// `plan` is one of `rig_templates()`, or "dragon".
[[nodiscard]] Figure random_creature(std::string_view plan, unsigned seed);

/// Capsules that branch from each other at random, or for an odd seed their triangles, shaken and with some missing.
[[nodiscard]] Figure random_tangle(unsigned seed);

/// By any angle about +Y.
[[nodiscard]] glm::quat random_heading(unsigned seed);

} // namespace sinew::test
