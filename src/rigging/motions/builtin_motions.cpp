// Sinew's own motions. The gaits follow the usual joint angles of an adult's stride: in swing the leg follows those
// curves, and in stance the foot rolls from heel to toe without slipping while IK places the knee.
#include "mannequin.h"
#include "platform/fail.h"

#include <sinew/retarget.h>

namespace sinew {
namespace retargeting::mannequin {
namespace {

/// Pairs of a percentage of the cycle, rising from 0, and an angle in degrees.
using Curve = std::vector<glm::vec2>;

/// In radians. The curve repeats, is smooth, and never overshoots its knots.
float angle_at(const Curve& curve, float phase) {
    const float percent = 100 * (phase - std::floor(phase));
    const std::size_t count = curve.size();
    const auto knot = [&](std::size_t i) { // Counted from one cycle earlier.
        const std::size_t cycle = i / count;
        return curve[i % count] + glm::vec2(100 * static_cast<float>(cycle) - 100, 0);
    };
    const auto slope = [&](std::size_t i) {
        const glm::vec2 before = knot(i) - knot(i - 1);
        const glm::vec2 after = knot(i + 1) - knot(i);
        return before.y * after.y > 0 ? 2 / (before.x / before.y + after.x / after.y) : 0.0F;
    };
    std::size_t i = count;
    while (knot(i + 1).x < percent) {
        ++i;
    }
    const glm::vec2 span = knot(i + 1) - knot(i);
    const float t = (percent - knot(i).x) / span.x;
    return (knot(i).y + span.y * ramp(0, 1, t) + span.x * t * (1 - t) * (slope(i) * (1 - t) - slope(i + 1) * t)) *
           degree;
}

/// A swing about a mean, which peaks at a phase. Angles are in degrees, and lengths in metres.
struct Swing {
    float mean = 0;
    float amplitude = 0;
    float peak = 0;
    float per_cycle = 1;

    [[nodiscard]] float at(float phase) const {
        return mean + amplitude * std::cos(2 * pi * per_cycle * (phase - peak));
    }
    [[nodiscard]] float angle(float phase) const { return at(phase) * degree; }
};

/// One stride, from the left heel's strike to its next. Whatever has a side is given for the left.
struct Gait {
    float seconds;
    float stride;     ///< Metres.
    float stance;     ///< The share of the stride for which a foot is down.
    float foothold;   ///< Metres from the hips at the strike, forward to the ankle of the flat foot.
    float half_track; ///< Metres from the line of travel to each ankle.
    Curve foot, thigh, knee;
    Swing height, sway;
    Swing pelvis_yaw, pelvis_lean, pelvis_tilt;
    Swing chest_yaw, chest_lean, chest_tilt;
    Swing arm, elbow;
    float abduction, arm_rotation, curl; ///< Degrees.
};

Gait walking() {
    return {.seconds = 1.1F,
            .stride = 1.34F,
            .stance = 0.6F,
            .foothold = 0.3F,
            .half_track = 0.07F,
            .foot = {{0, 18},
                     {6, 6},
                     {12, 0},
                     {31, 0},
                     {40, -4},
                     {50, -19},
                     {56, -39},
                     {61, -58},
                     {66, -66},
                     {75, -47},
                     {85, -10},
                     {96, 19}},
            .thigh = {{0, 23}, {12, 19}, {30, 0}, {52, -14}, {60, -11}, {72, 12}, {87, 28}},
            .knee = {{0, 9}, {14, 18}, {40, 7}, {50, 16}, {60, 34}, {73, 65}, {85, 43}, {97, 9}},
            .height = {0.906F, 0.0155F, 0.27F, 2},
            .sway = {0, 0.018F, 0.29F},
            .pelvis_yaw = {0, -4, 0},
            .pelvis_lean = {1, 0.7F, 0.4F, 2},
            .pelvis_tilt = {0, 2, 0.15F},
            .chest_yaw = {0, 4, 0.98F},
            .chest_lean = {2.5F, 0.7F, 0.08F, 2},
            .chest_tilt = {0, -1, 0.2F},
            .arm = {-4, 16, 0.51F},
            .elbow = {25, 10, 0.57F},
            .abduction = 11,
            .arm_rotation = -6,
            .curl = 20};
}

Gait running() {
    return {
        .seconds = 0.7F,
        .stride = 2.2F,
        .stance = 0.3F,
        .foothold = 0.205F,
        .half_track = 0.055F,
        .foot = {{0, 8}, {5, 0}, {14, 0}, {22, -15}, {30, -50}, {41, -84}, {55, -104}, {68, -80}, {82, -24}, {94, 9}},
        .thigh = {{0, 24}, {14, 14}, {30, -12}, {41, -17}, {55, -2}, {68, 25}, {84, 41}},
        .knee = {{0, 22}, {14, 41}, {30, 26}, {41, 47}, {55, 84}, {66, 97}, {80, 70}, {97, 24}},
        .height = {0.891F, 0.031F, 0.39F, 2},
        .sway = {0, 0.01F, 0.17F},
        .pelvis_yaw = {0, -5, 0.85F},
        .pelvis_lean = {6, 1.5F, 0.35F, 2},
        .pelvis_tilt = {0, 3, 0.15F},
        .chest_yaw = {0, 11, 0.86F},
        .chest_lean = {9, 1.5F, 0.17F, 2},
        .chest_tilt = {0, -1.5F, 0.15F},
        .arm = {-10, 30, 0.36F},
        .elbow = {88, 12, 0.4F},
        .abduction = 16,
        .arm_rotation = -14,
        .curl = 58};
}

/// The left ankle, forward of the hips and above the floor, as the foot rolls over its heel and then its ball.
glm::vec2 ankle_in_stance(const Gait& gait, float phase) {
    const float pitch = angle_at(gait.foot, phase);
    const float pivot = pitch > 0 ? -ankle_to_heel : ankle_to_toe;
    return {gait.foothold - gait.stride * phase + pivot * (1 - std::cos(pitch)) - ankle_height * std::sin(pitch),
            ankle_height * std::cos(pitch) - pivot * std::sin(pitch)};
}

glm::vec2 ankle_by_angles(const Gait& gait, float phase) {
    const glm::vec2 hip(-half_hip_width * gait.pelvis_yaw.angle(phase),
                        gait.height.at(phase) + half_hip_width * gait.pelvis_tilt.angle(phase));
    const float thigh = angle_at(gait.thigh, phase);
    const float shin = thigh - angle_at(gait.knee, phase);
    return hip + thigh_length * glm::vec2(std::sin(thigh), -std::cos(thigh)) +
           shin_length * glm::vec2(std::sin(shin), -std::cos(shin));
}

/// The curves, corrected to leave the stance and meet the next with the same place and speed.
glm::vec2 ankle_in_swing(const Gait& gait, float phase) {
    const auto gap = [&](float at) { return ankle_in_stance(gait, at) - ankle_by_angles(gait, at); };
    const auto drift = [&](float at, float since) {
        constexpr float nudge = 0.002F;
        constexpr float fading = 0.07F; // Of the stride.
        const float left = std::max(0.0F, 1 - std::abs(since) / fading);
        return (gap(at + nudge) - gap(at - nudge)) / (2 * nudge) * since * left * left;
    };
    return ankle_by_angles(gait, phase) + glm::mix(gap(gait.stance), gap(0), ramp(gait.stance, 1, phase)) +
           drift(gait.stance, phase - gait.stance) + drift(0, phase - 1);
}

Posture striding(const Gait& gait, float phase) {
    Posture posture{
        .hips = {gait.sway.at(phase), gait.height.at(phase), gait.stride * phase},
        .pelvis = turned(gait.pelvis_yaw.angle(phase), gait.pelvis_lean.angle(phase), gait.pelvis_tilt.angle(phase)),
        .chest = turned(gait.chest_yaw.angle(phase), gait.chest_lean.angle(phase), gait.chest_tilt.angle(phase)),
        .head = turned(0.2F * gait.chest_yaw.angle(phase), 0.4F * gait.chest_lean.angle(phase - 0.05F), 0)};
    for (const std::size_t side : {0, 1}) {
        const float own = glm::fract(phase + 0.5F * static_cast<float>(side));
        const glm::vec2 ankle = own < gait.stance ? ankle_in_stance(gait, own) : ankle_in_swing(gait, own);
        const float pitch = angle_at(gait.foot, own);
        const float passing = std::sin(pi * ramp(gait.stance, 1, own)); // The swinging foot gives the other room.
        posture.feet[side] = {.ankle = {(gait.half_track + 0.02F * passing) * (side == 0 ? 1.0F : -1.0F), ankle.y,
                                        posture.hips.z + ankle.x},
                              .pitch = pitch,
                              .toe_pitch = pitch > 0 ? pitch : pitch * ramp(gait.stance, gait.stance + 0.14F, own),
                              .toe_out = 4 * degree};
        posture.arms[side] = {.shrug = -3 * degree,
                              .flexion = gait.arm.angle(own),
                              .abduction = gait.abduction * degree,
                              .rotation = gait.arm_rotation * degree,
                              .elbow = gait.elbow.angle(own),
                              .pronation = 10 * degree,
                              .wrist = 0.2F * (gait.arm.angle(own - 0.15F) - gait.arm.mean * degree),
                              .curl = gait.curl * degree};
    }
    return posture;
}

/// Two breaths, while the weight drifts from one foot to the other and back.
Posture standing(float phase) {
    const float weight = std::sin(2 * pi * phase);
    const float breath = -std::cos(4 * pi * phase);
    Posture posture{.hips = {0.018F * weight, hip_height - 0.007F, 0.025F + 0.004F * std::cos(2 * pi * phase)},
                    .pelvis = turned(1.5F * degree * weight, 0, 1.4F * degree * weight),
                    .chest = turned(Swing{0, 1.5F, 0.4F}.angle(phase), (0.5F - breath) * degree, -degree * weight),
                    .head = turned(Swing{0, 4, 0.35F}.angle(phase), Swing{1, 0.8F, 0.1F, 2}.angle(phase), 0)};
    for (const std::size_t side : {0, 1}) {
        const float sign = side == 0 ? 1.0F : -1.0F;
        posture.feet[side] = {.ankle = {0.115F * sign, ankle_height, 0}, .toe_out = 8 * degree};
        posture.arms[side] = {.shrug = (breath - 4) * degree,
                              .flexion = Swing{-4, 1.2F * sign, 0.05F}.angle(phase),
                              .abduction = (11 + 0.5F * breath + sign * weight) * degree,
                              .rotation = -8 * degree,
                              .elbow = (17 + 1.5F * breath) * degree,
                              .pronation = 12 * degree,
                              .curl = 19 * degree};
    }
    return posture;
}

/// From standing, the right hand rises, waves three times and sinks again. The elbow leads on the way up.
Posture waving(float phase) {
    Posture posture = standing(phase);
    const float bent = ramp(0.02F, 0.19F, phase) - ramp(0.79F, 0.99F, phase);
    const float raised = ramp(0.04F, 0.24F, phase) - ramp(0.74F, 0.95F, phase);
    const float strength = ramp(0.16F, 0.28F, phase) - ramp(0.68F, 0.8F, phase);
    const auto wag = [&](float lag) { return strength * std::sin(2 * pi * 6 * (phase - lag)); };
    Arm& arm = posture.arms[1];
    arm = {.shrug = glm::mix(arm.shrug, 7 * degree, raised),
           .flexion = glm::mix(arm.flexion, 24 * degree, raised),
           .abduction = glm::mix(arm.abduction, (66 + 3 * wag(-0.01F)) * degree, raised),
           .rotation = glm::mix(arm.rotation, 64 * degree, raised),
           .elbow = glm::mix(arm.elbow, (95 + 18 * wag(0)) * degree, bent),
           .pronation = glm::mix(arm.pronation, -4 * degree, raised),
           .wrist = 14 * degree * wag(0.025F),
           .curl = glm::mix(arm.curl, 4 * degree, bent)};
    posture.chest = turned(-4 * degree * raised, 0, -(3 * raised + 0.4F * wag(0.04F)) * degree) * posture.chest;
    posture.head = glm::slerp(posture.head, turned(0, -2 * degree, -5 * degree), raised);
    return posture;
}

} // namespace
} // namespace retargeting::mannequin

std::span<const std::string_view> builtin_motion_names() {
    static constexpr std::array<std::string_view, 4> names{"idle", "walk", "run", "wave"};
    return names;
}

Scene builtin_motion(std::string_view name) {
    using namespace retargeting::mannequin;
    if (name == "walk" || name == "run") {
        const Gait gait = name == "walk" ? walking() : running();
        return animate(name, gait.seconds, [&gait](float phase) { return striding(gait, phase); });
    }
    if (name == "idle") {
        return animate(name, 6, standing);
    }
    if (name == "wave") {
        return animate(name, 3.5F, waving);
    }
    fail(ErrorKind::bad_argument, "no built-in motion \"{}\": there are idle, walk, run and wave", name);
}

} // namespace sinew
