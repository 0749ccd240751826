// A humanoid's motion with a longer stride, more energy, a wider stance or bent knees. Each moves a foot by a map that
// does not change while the foot is still, so a planted foot stays planted.
#include "geometry/clip_envelope.h"
#include "motion/key_poses/key_poses.h"

namespace sinew::motions {
namespace {

/// The mannequin's measures, in metres, as far as they say what a leg can reach.
constexpr struct {
    float leg = 0.85F;
    float hip_out = 0.09F;
    float ball_ahead = 0.135F; // Of the ankle.
    float half_stance = 0.14F; // What a stance of 2 adds on each side.
    float planted = 0.03F;     // A foot above this may fall short of its place.
    float seated = 0.35F;      // Hips that are this low already crouch no further.
    float settling = 0.06F;    // Of the motion: over about this, the hips sink to where the feet can reach.
} figure;

constexpr float tightest_elbow = 150 * degree;

std::size_t channel_of(Dial dial, bool right) {
    const auto left = static_cast<std::size_t>(dial);
    return right ? twin_channel(left) : left;
}

float progress(std::size_t step, std::span<const Posture> postures) {
    return static_cast<float>(step) / static_cast<float>(postures.size() - 1);
}

/// Scales a channel, less the one that it rides on, about its mean in a loop and else about the line between its ends.
void amplify(std::span<Posture> postures, bool loops, std::size_t channel, float gain, const Signal& carrier = {}) {
    Signal own;
    float mean = 0;
    for (std::size_t i = 0; i < postures.size(); ++i) {
        own.push_back(postures[i].channels[channel] - (carrier.empty() ? 0.0F : carrier[i]));
        mean += i > 0 ? own.back() / static_cast<float>(postures.size() - 1) : 0.0F;
    }
    for (std::size_t i = 0; i < postures.size(); ++i) {
        const float middle = loops ? mean : glm::mix(own.front(), own.back(), progress(i, postures));
        postures[i].channels[channel] += (gain - 1) * (own[i] - middle);
    }
}

void energise(std::span<Posture> postures, bool loops, float energy) {
    constexpr std::size_t angles = 4; // From `turn` on, in the hips, the chest and the head alike.
    for (std::size_t angle = 0; angle < angles; ++angle) {
        const std::size_t hips = channel_of(Dial::hips_turn, false) + angle;
        Signal carrier;
        for (const Posture& posture : postures) {
            carrier.push_back(loops ? 0.0F : posture.channels[hips]);
        }
        amplify(postures, loops, channel_of(Dial::chest_turn, false) + angle, energy, carrier);
        amplify(postures, loops, channel_of(Dial::head_turn, false) + angle, energy, carrier);
        amplify(postures, loops, hips, loops ? energy : 1.0F);
    }
    amplify(postures, loops, channel_of(Dial::hips_up, false), loops ? energy : 1.0F);
    for (const bool right : {false, true}) {
        for (const Dial dial : {Dial::shoulder_up, Dial::shoulder_forward, Dial::arm_forward, Dial::arm_out,
                                Dial::arm_elbow, Dial::hand_bend, Dial::hand_tilt}) {
            amplify(postures, loops, channel_of(dial, right), energy);
        }
        for (Posture& posture : postures) {
            float& elbow = posture.channels[channel_of(Dial::arm_elbow, right)];
            elbow = std::clamp(elbow, 0.0F, tightest_elbow);
        }
    }
}

/// Scales the path of a foot about its mean place under the body, along the axes on which the loop travels.
void lengthen_steps(const KeyPoses& motion, bool right, std::span<Posture> postures) {
    for (const auto& [dial, drift] : {std::pair{Dial::foot_out, right ? -motion.travel.x : motion.travel.x},
                                      {Dial::foot_forward, motion.travel.z}}) {
        const std::size_t channel = channel_of(dial, right);
        float mean = 0;
        for (std::size_t i = 1; i < postures.size(); ++i) {
            mean += (postures[i].channels[channel] - drift * progress(i, postures)) /
                    static_cast<float>(postures.size() - 1);
        }
        for (Posture& posture : postures) {
            posture.channels[channel] +=
                drift == 0 ? 0.0F : (motion.manner.stride - 1) * (posture.channels[channel] - mean);
        }
    }
}

/// Sets a foot further out. Where the body turns, so does the way out, as the foot goes along its path.
void widen(float stance, bool right, std::span<Posture> postures) {
    const std::size_t out = channel_of(Dial::foot_out, right);
    const std::size_t ahead = channel_of(Dial::foot_forward, right);
    Signal gone{0.0F};
    for (std::size_t i = 1; i < postures.size(); ++i) {
        gone.push_back(gone.back() + std::hypot(postures[i].channels[out] - postures[i - 1].channels[out],
                                                postures[i].channels[ahead] - postures[i - 1].channels[ahead]));
    }
    const float turn = postures.back()[Dial::hips_turn] - postures.front()[Dial::hips_turn];
    for (std::size_t i = 0; i < postures.size(); ++i) {
        const float heading = gone.back() > 0 ? (right ? -turn : turn) * gone[i] / gone.back() : 0.0F;
        postures[i].channels[out] += (stance - 1) * figure.half_stance * std::cos(heading);
        postures[i].channels[ahead] -= (stance - 1) * figure.half_stance * std::sin(heading);
    }
}

/// From the left hip to the ankle, roughly.
glm::vec3 leg_line(const Posture& posture, const glm::vec3& gone) {
    return {posture[Dial::foot_out] - figure.hip_out - posture[Dial::hips_left] - gone.x,
            posture[Dial::foot_up] - figure.leg - posture[Dial::hips_up],
            posture[Dial::foot_forward] - figure.ball_ahead - posture[Dial::hips_forward] - gone.z};
}

/// How far the hips must sink for the left leg to be no longer than it was keyed, or than it can be.
float sinking(const Posture& keyed, const Posture& played, const glm::vec3& gone, float stride) {
    const float longest = std::max(glm::length(leg_line(keyed, gone)), 0.97F * figure.leg);
    const glm::vec3 line = leg_line(played, stride * gone);
    const float level = std::min(glm::length(horizontal(line)), longest);
    return played[Dial::foot_up] > figure.planted ? 0.0F : -line.y - std::sqrt(longest * longest - level * level);
}

} // namespace

void apply_manner(const KeyPoses& motion, std::span<Posture> postures) {
    const Manner& manner = motion.manner;
    if (manner.stride == 1 && manner.energy == 1 && manner.stance == 1 && manner.crouch == 0) {
        return;
    }
    const std::vector<Posture> keyed(postures.begin(), postures.end());
    energise(postures, motion.loops, manner.energy);
    for (const bool right : {false, true}) {
        lengthen_steps(motion, right, postures);
        widen(manner.stance, right, postures);
    }
    Signal drops;
    for (std::size_t i = 0; i < postures.size(); ++i) {
        const glm::vec3 gone = motion.travel * progress(i, postures);
        const float crouch = manner.crouch * figure.leg * (1 - ramp(0, figure.seated, -keyed[i][Dial::hips_up]));
        drops.push_back(std::max(
            {crouch, sinking(keyed[i], postures[i], gone, manner.stride),
             sinking(keyed[i].mirrored(), postures[i].mirrored(), gone * glm::vec3(-1, 1, 1), manner.stride)}));
    }
    drops = clip_envelope(drops, figure.settling, motion.loops);
    for (std::size_t i = 0; i < postures.size(); ++i) {
        postures[i][Dial::hips_up] -= drops[i];
    }
}

} // namespace sinew::motions
