// The motions that key only the face, so that they play over any clip.
#pragma once

#include <sinew/motions.h>

namespace sinew::faces {

/// "blink" and "talk".
[[nodiscard]] std::span<const NamedMotion> face_motions();

[[nodiscard]] bool is_face_motion(std::string_view name);

/// Whether that is a face motion, for which the character has something to move.
[[nodiscard]] bool face_can(std::string_view name, const Character& character);

/// As `motion_for`. The scene holds expressions as a VRM Animation does.
[[nodiscard]] Scene face_motion(std::string_view name, const Character& character);

} // namespace sinew::faces
