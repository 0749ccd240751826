// The figure that performs the built-in motions: an adult of 1.75 m, posed by a few angles and its ankles' places.
#pragma once

#include "geometry/rotations.h"

#include <sinew/scene.h>

#include <functional>

namespace sinew::retargeting::mannequin {

/// Metres.
inline constexpr float thigh_length = 0.43F;
inline constexpr float shin_length = 0.42F;
inline constexpr float ankle_height = 0.08F;
inline constexpr float hip_height = thigh_length + shin_length + ankle_height;
inline constexpr float half_hip_width = 0.09F;
inline constexpr float ankle_to_heel = 0.05F;
inline constexpr float ankle_to_toe = 0.135F;

/// Angles in radians, from an arm that hangs straight with its palm to the thigh. They mean the same on either side.
struct Arm {
    float shrug = 0;
    float flexion = 0;   ///< Forward.
    float abduction = 0; ///< Out to the side.
    float rotation = 0;  ///< Outward, about the upper arm.
    float elbow = 0;
    float pronation = 0; ///< Turns the palm backward.
    float wrist = 0;     ///< Towards the thumb.
    float curl = 0;      ///< Of each joint of the fingers.
};

struct Foot {
    glm::vec3 ankle{0.0F};
    float pitch = 0;     ///< Toes up.
    float toe_pitch = 0; ///< Of the toes, also against the floor.
    float toe_out = 0;
};

/// Turns are in the scene's space. The left of each pair comes first.
struct Posture {
    glm::vec3 hips{0, hip_height, 0};
    glm::quat pelvis = unturned;
    glm::quat chest = unturned;
    glm::quat head = unturned;
    std::array<Arm, 2> arms{};
    std::array<Foot, 2> feet{};
};

/// A turn to the left, then a lean forward, then a tilt that lifts the left side.
[[nodiscard]] glm::quat turned(float yaw, float lean, float tilt);

/// The mannequin in a T-pose, with one clip through `posture` at each phase from 0 to 1.
[[nodiscard]] Scene animate(std::string_view name, float seconds, const std::function<Posture(float)>& posture);

} // namespace sinew::retargeting::mannequin
