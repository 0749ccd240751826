// A humanoid's motion as keys on the mannequin's dials: reading its text, and the postures between the keys.
#pragma once

#include "motion/key_poses/posture.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace sinew::motions {

inline constexpr float frames_a_second = 30;

/// How a value passes through a key.
enum class Easing {
    smooth, ///< Without a jolt, and without overshooting the keys on either side.
    ease,   ///< It comes to rest there.
    hit,    ///< It speeds up all the way into the key.
    burst,  ///< It leaves at its highest speed.
    sharp,  ///< Both.
};

struct Key {
    float value = 0;
    Easing easing = Easing::smooth;
};

struct KeyPoses {
    std::string about{};
    int frames = 0;
    bool loops = false;
    bool symmetric = false; ///< Each key is also there half a loop later, on the other side.
    bool mirrored = false;
    glm::vec3 travel{0.0F};                                 ///< Of one loop.
    std::array<std::map<float, Key>, channel_count> keys{}; ///< By frame.
    Posture unkeyed{};
    std::array<float, channel_count> lag{}; ///< In frames.
};

struct KeyPoseText {
    std::string_view name;
    std::string_view text;
};

/// The files of set/, but for the poses that they share.
[[nodiscard]] std::span<const KeyPoseText> key_pose_set();

/// Throws `bad_input` or `limit` at FILE:LINE.
[[nodiscard]] KeyPoses read_key_poses(std::string_view text, std::string_view file);

/// `steps + 1` postures, from the first frame to the last.
[[nodiscard]] std::vector<Posture> inbetween(const KeyPoses& motion, int steps);

} // namespace sinew::motions
