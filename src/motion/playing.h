// Plays key poses on a character: a humanoid's by way of the mannequin, and a creature's on the body itself.
#pragma once

#include "motion/gaits/gaits.h"

namespace sinew::motions {

[[nodiscard]] bool has_skeleton(const Character& character);

/// Throws `failed`, naming the motion, where there is none.
void require_skeleton(const Character& character, std::string_view name);

/// Of a character that has a skeleton. It is found once.
[[nodiscard]] const Creature& creature_of(const Character& character);

/// The mannequin or the stand-in, with one clip called `name`. Warnings start with `file`.
[[nodiscard]] Scene show(const KeyPoses& poses, std::string_view name, std::string_view file);

/// The character with a creature's motion as its only clip. Throws `unsupported`, naming what the body lacks.
[[nodiscard]] Scene gait_scene(const KeyPoses& gait, std::string_view name, const Character& character, bool springs,
                               const MotionSettings& settings);

[[nodiscard]] Retargeted play(const KeyPoses& poses, std::string_view name, std::string_view file,
                              const Character& character, const RetargetOptions& options,
                              const MotionSettings& settings);

} // namespace sinew::motions
