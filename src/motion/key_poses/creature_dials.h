// The numbers that pose a creature of any build, the traits by which builds differ, and what a key-pose file calls
// them. docs/reference/creature-motions.md says what each does.
#pragma once

#include "motion/key_poses/posture.h"

#include <array>

namespace sinew::motions::creature {

// clang-format off
enum class Channel {
    body_left, body_up, body_forward, body_turn, body_lean, body_tilt, body_grounded, body_limp, body_aloft,
    hips_up, hips_down, chest_up, chest_down,
    path_forward, path_turn,
    spine_arch, spine_bend, spine_twist, spine_straight, spine_raised,
    wave_angle, wave_beats, wave_shift, wave_count, wave_nose, wave_vertical, wave_grip,
    neck_lean, neck_turn, neck_tilt, neck_lowered, neck_stretch,
    head_lean, head_turn, head_tilt, head_lowered, head_steady,
    jaw_open, jaw_shut,
    tail_up, tail_sway, tail_hang, tail_steady, tail_stream,
    loose_up, loose_sway,
    stride_count, stride_duty, stride_sweep, stride_ripple,
    timing_longer,
    // The rest are on each side, and mean the same on either.
    wing_flap, wing_tip, wing_feather, wing_sweep, wing_fold, wing_spread, wing_shut, wing_roof, wing_cock, wing_peak,
    fin_flap, fin_feather, fin_sweep,
    arm_forward, arm_out, arm_elbow,
    ear_back,
    // These are of all feet. The hind, middle and fore ones each have the same again.
    foot_out, foot_up, foot_forward, foot_pitch, foot_carried, foot_tuck, foot_swing,
    foot_lands, foot_lift, foot_trail, foot_reach, foot_curl,
};

/// In the order of `Channel`.
inline constexpr auto channel_names = std::to_array<DialName>({
    {"body", "left", hundredth, true}, {"body", "up", hundredth}, {"body", "forward", hundredth},
    {"body", "turn", degree, true}, {"body", "lean"}, {"body", "tilt", degree, true},
    {"body", "grounded", hundredth}, {"body", "limp", hundredth}, {"body", "aloft", hundredth},
    {"hips", "up", hundredth}, {"hips", "down", hundredth}, {"chest", "up", hundredth}, {"chest", "down", hundredth},
    {"path", "forward", hundredth}, {"path", "turn", degree, true},
    {"spine", "arch"}, {"spine", "bend", degree, true}, {"spine", "twist", degree, true},
    {"spine", "straight", hundredth}, {"spine", "raised", hundredth},
    {"wave", "angle"}, {"wave", "beats", 1}, {"wave", "shift", hundredth}, {"wave", "count", 1},
    {"wave", "nose", hundredth}, {"wave", "vertical", hundredth}, {"wave", "grip", hundredth},
    {"neck", "lean"}, {"neck", "turn", degree, true}, {"neck", "tilt", degree, true},
    {"neck", "lowered", hundredth}, {"neck", "stretch", hundredth},
    {"head", "lean"}, {"head", "turn", degree, true}, {"head", "tilt", degree, true},
    {"head", "lowered", hundredth}, {"head", "steady", hundredth},
    {"jaw", "open"}, {"jaw", "shut", hundredth},
    {"tail", "up"}, {"tail", "sway", degree, true}, {"tail", "hang", hundredth}, {"tail", "steady", hundredth},
    {"tail", "stream", hundredth},
    {"loose", "up"}, {"loose", "sway", degree, true},
    {"stride", "count", 1}, {"stride", "duty", hundredth}, {"stride", "sweep", hundredth},
    {"stride", "ripple", hundredth},
    {"timing", "longer", hundredth},
    {"wing", "flap"}, {"wing", "tip"}, {"wing", "feather"}, {"wing", "sweep"}, {"wing", "fold", hundredth},
    {"wing", "spread", hundredth}, {"wing", "shut", hundredth}, {"wing", "roof"}, {"wing", "cock"},
    {"wing", "peak", hundredth},
    {"fin", "flap"}, {"fin", "feather"}, {"fin", "sweep"},
    {"arm", "forward"}, {"arm", "out"}, {"arm", "elbow"},
    {"ear", "back"},
    {"feet", "out", hundredth}, {"feet", "up", hundredth}, {"feet", "forward", hundredth}, {"feet", "pitch"},
    {"feet", "carried", hundredth}, {"feet", "tuck", hundredth}, {"feet", "swing"},
    {"feet", "lands", hundredth}, {"feet", "lift", hundredth}, {"feet", "trail", hundredth},
    {"feet", "reach", hundredth}, {"feet", "curl"},
});
// clang-format on
static_assert(channel_names.size() == static_cast<std::size_t>(Channel::foot_curl) + 1);

/// A body on two legs has only hind feet.
enum class Feet { all, hind, middle, fore };

inline constexpr auto first_foot_dial = static_cast<std::size_t>(Channel::foot_out);
inline constexpr std::size_t foot_dials = channel_names.size() - first_foot_dial;

/// `channel_names`, and then those of the feet again for each other kind of `Feet`.
inline constexpr auto all_dial_names = [] {
    constexpr std::array<std::string_view, 3> controls{"hindfoot", "midfoot", "forefoot"};
    std::array<DialName, channel_names.size() + controls.size() * foot_dials> names{};
    std::ranges::copy(channel_names, names.begin());
    for (std::size_t i = channel_names.size(); i < names.size(); ++i) {
        names[i] = names[i - foot_dials];
        names[i].control = controls[(i - channel_names.size()) / foot_dials];
    }
    return names;
}();

/// What a body is like, each from 0 to 1.
// clang-format off
enum class Trait {
    legs, two_legs, four_legs, six_legs, eight_legs, many_legs, wings, fins, tail, jaw, arms, stinger,
    upright, floats, hovers, snake, swims, insect,
    leggy, sprawled, waddles, springy, heavy, stout, hoofed, long_neck, long_tail, long_wings,
    long_body, outstretched, flat, flukes, slender, coiled,
};
// clang-format on

struct TraitName {
    std::string_view word;
    std::string_view needed; ///< What a body that lacks it would need.
};

/// In the order of `Trait`.
// clang-format off
inline constexpr auto trait_names = std::to_array<TraitName>({
    {"legs", "legs"}, {"two_legs", "two legs"}, {"four_legs", "four legs"}, {"six_legs", "six legs"},
    {"eight_legs", "eight legs"}, {"many_legs", "six legs or more"}, {"wings", "wings"}, {"fins", "fins"},
    {"tail", "a tail"}, {"jaw", "a jaw"}, {"arms", "long arms"}, {"stinger", "a sting"},
    {"upright", "an upright trunk"}, {"floats", "fins and no legs"}, {"hovers", "wings and no legs"},
    {"snake", "a long body and no legs"}, {"swims", "fins or a tail"}, {"insect", "an insect's limbs"},
    {"leggy", "long legs"}, {"sprawled", "sprawled legs"}, {"waddles", "two short legs"},
    {"springy", "folded hind legs"}, {"heavy", "thick legs"}, {"stout", "a thick trunk"}, {"hoofed", "hooves"},
    {"long_neck", "a long neck"}, {"long_tail", "a long tail"}, {"long_wings", "long wings"},
    {"long_body", "a long body"}, {"outstretched", "a level neck"}, {"flat", "a wide, low body"},
    {"flukes", "a level tail fin"}, {"slender", "a thin body"}, {"coiled", "a coiled body"},
});
// clang-format on
static_assert(trait_names.size() == static_cast<std::size_t>(Trait::coiled) + 1);

/// The length of which a file's lengths are percentages, and by which it is timed.
enum class Measure { legs, wings, length };

} // namespace sinew::motions::creature
