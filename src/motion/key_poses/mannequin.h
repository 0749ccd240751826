// The figure that performs key poses: an adult of 1.75 m.
#pragma once

#include "motion/key_poses/key_poses.h"

#include <sinew/scene.h>

namespace sinew::motions {

/// The mannequin in a T-pose, with `motion` as its one clip. A planted foot or a placed hand that it cannot reach is
/// among the scene's warnings, which start with `file`.
[[nodiscard]] Scene perform(const KeyPoses& motion, std::string_view name, std::string_view file);

/// Whether the scene is one that `perform` made. Unlike a capture's, its floor and its heading are as they were keyed.
[[nodiscard]] bool is_mannequin(const Scene& scene);

} // namespace sinew::motions
