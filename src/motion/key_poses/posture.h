// The numbers that pose the mannequin, and what a key-pose file calls them. docs/reference/key-poses.md says what each
// does.
#pragma once

#include "geometry/rotations.h"

#include <string_view>

namespace sinew::motions {

// clang-format off
enum class Dial {
    hips_left, hips_up, hips_forward, hips_turn, hips_lean, hips_tilt, hips_twist,
    chest_turn, chest_lean, chest_tilt, chest_twist,
    head_turn, head_lean, head_tilt, head_twist,
    // The rest are on each side, and mean the same on either.
    shoulder_up, shoulder_forward,
    arm_forward, arm_out, arm_twist, arm_elbow,
    reach_out, reach_up, reach_forward, reach_weight,
    hand_palm, hand_bend, hand_tilt,
    fingers_curl, fingers_thumb, fingers_spread, fingers_point,
    foot_out, foot_up, foot_forward, foot_turn, foot_pitch, foot_tilt, foot_knee,
};
// clang-format on

/// A centimetre in metres, and a percentage as a share.
inline constexpr float hundredth = 0.01F;

struct DialName {
    std::string_view control;
    std::string_view value;
    float unit = degree;
    bool lateral = false; ///< Whether a mirror changes its sign.
};

/// In the order of `Dial`.
// clang-format off
inline constexpr auto dial_names = std::to_array<DialName>({
    {"hips", "left", hundredth, true}, {"hips", "up", hundredth}, {"hips", "forward", hundredth},
    {"hips", "turn", degree, true}, {"hips", "lean"}, {"hips", "tilt", degree, true}, {"hips", "twist", degree, true},
    {"chest", "turn", degree, true}, {"chest", "lean"}, {"chest", "tilt", degree, true}, {"chest", "twist", degree, true},
    {"head", "turn", degree, true}, {"head", "lean"}, {"head", "tilt", degree, true}, {"head", "twist", degree, true},
    {"shoulder", "up"}, {"shoulder", "forward"},
    {"arm", "forward"}, {"arm", "out"}, {"arm", "twist"}, {"arm", "elbow"},
    {"reach", "out", hundredth}, {"reach", "up", hundredth}, {"reach", "forward", hundredth},
    {"reach", "weight", hundredth},
    {"hand", "palm"}, {"hand", "bend"}, {"hand", "tilt"},
    {"fingers", "curl"}, {"fingers", "thumb"}, {"fingers", "spread"}, {"fingers", "point"},
    {"foot", "out", hundredth}, {"foot", "up", hundredth}, {"foot", "forward", hundredth},
    {"foot", "turn"}, {"foot", "pitch"}, {"foot", "tilt"}, {"foot", "knee"},
});
// clang-format on
static_assert(dial_names.size() == static_cast<std::size_t>(Dial::foot_knee) + 1);

/// A channel is a dial of the trunk or the left side, in the order of `Dial`, or after those one of the right side.
inline constexpr auto trunk_dials = static_cast<std::size_t>(Dial::shoulder_up);
inline constexpr std::size_t side_dials = dial_names.size() - trunk_dials;
inline constexpr std::size_t channel_count = dial_names.size() + side_dials;

[[nodiscard]] constexpr std::size_t twin_channel(std::size_t channel) {
    if (channel < trunk_dials) {
        return channel;
    }
    return channel < dial_names.size() ? channel + side_dials : channel - side_dials;
}

/// What a value is multiplied by when a mirror takes it to the twin channel.
[[nodiscard]] constexpr float mirror_sign(std::size_t channel) {
    return channel < trunk_dials && dial_names[channel].lateral ? -1.0F : 1.0F;
}

/// In metres and radians.
struct Posture {
    std::array<float, channel_count> channels{};

    /// Of the trunk or the left side.
    [[nodiscard]] float operator[](Dial dial) const { return channels[static_cast<std::size_t>(dial)]; }
    [[nodiscard]] float& operator[](Dial dial) { return channels[static_cast<std::size_t>(dial)]; }

    [[nodiscard]] Posture mirrored() const {
        Posture other;
        for (std::size_t channel = 0; channel < channel_count; ++channel) {
            other.channels[twin_channel(channel)] = mirror_sign(channel) * channels[channel];
        }
        return other;
    }
};

} // namespace sinew::motions
