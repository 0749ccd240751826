// The curves through a motion's keys. They are cubic, with the slopes of Fritsch and Butland's monotone interpolation
// (1984), so a value that is the same in two keys stays put between them, as a planted foot must.
#include "motion/key_poses/key_poses.h"

namespace sinew::motions {
namespace {

/// A motion that does not loop catches up with its lag over its last frames, this many for each frame of lag.
constexpr float catching_up = 4;

using Knot = Curve::Knot;

/// How far a channel moves on with each loop. Only a humanoid's feet are placed on the floor; all else goes with the
/// body.
float drift_of(const KeyPoses& motion, std::size_t channel) {
    if (motion.for_creatures) {
        return 0;
    }
    const std::size_t left = std::min(channel, twin_channel(channel));
    if (static_cast<Dial>(left) == Dial::foot_out) {
        return left == channel ? motion.travel.x : -motion.travel.x;
    }
    return static_cast<Dial>(left) == Dial::foot_forward ? motion.travel.z : 0;
}

std::vector<Knot> knots_of(const KeyPoses& motion, const Layer& layer, std::size_t channel) {
    const Dials& dials = motion.dials();
    const auto length = static_cast<float>(motion.frames);
    const float drift = drift_of(motion, channel);
    std::map<float, Key> keys = layer.keys[channel];
    if (motion.symmetric) {
        for (const auto& [frame, key] : layer.keys[dials.twin(channel)]) {
            const float half = frame < length / 2 ? 0.5F : -0.5F;
            keys.emplace(frame + half * length, Key{dials.sign(channel) * key.value + half * drift, key.easing});
        }
    }
    if (keys.empty() || (motion.for_creatures && !motion.loops)) {
        keys.emplace(0.0F, Key{motion.unkeyed[channel]});
    }
    std::vector<Knot> knots;
    const int further_loops = motion.loops ? 2 : 0; // Enough to give both ends of the loop their slopes.
    for (int loop = -further_loops; loop <= further_loops; ++loop) {
        const auto times = static_cast<float>(loop);
        for (const auto& [frame, key] : keys) {
            constexpr float same_frame = 0.004F; // Rounding can leave a key and its mirror image this far apart.
            if (knots.empty() || frame + times * length > knots.back().frame + same_frame) {
                knots.push_back({frame + times * length, {key.value + times * drift, key.easing}});
            }
        }
    }
    for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
        const float before = knots[i].frame - knots[i - 1].frame;
        const float after = knots[i + 1].frame - knots[i].frame;
        const float arriving = (knots[i].key.value - knots[i - 1].key.value) / before;
        const float leaving = (knots[i + 1].key.value - knots[i].key.value) / after;
        if (arriving * leaving > 0 && knots[i].key.easing != Easing::ease) {
            knots[i].slope = 3 * (before + after) / ((2 * after + before) / arriving + (after + 2 * before) / leaving);
        }
    }
    return knots;
}

float value_at(const std::vector<Knot>& knots, float frame) {
    const auto to = std::ranges::upper_bound(knots, frame, {}, &Knot::frame);
    if (to == knots.begin() || to == knots.end()) {
        return (to == knots.end() ? knots.back() : knots.front()).key.value;
    }
    const Knot& from = *std::prev(to);
    const float span = to->frame - from.frame;
    const float rise = to->key.value - from.key.value;
    const bool bursts = from.key.easing == Easing::burst || from.key.easing == Easing::sharp;
    const bool hits = to->key.easing == Easing::hit || to->key.easing == Easing::sharp;
    // A free end makes the piece a parabola, as a thrown body's path is. Two make it straight.
    const auto free_slope = [rise](float other) { return (2 * rise - other) * rise > 0 ? 2 * rise - other : 0; };
    float start = from.slope * span;
    float end = to->slope * span;
    if (bursts && hits) {
        start = end = rise;
    } else if (bursts) {
        start = free_slope(end);
    } else if (hits) {
        end = free_slope(start);
    }
    const float t = (frame - from.frame) / span;
    return from.key.value + rise * ramp(0, 1, t) + t * (1 - t) * (start * (1 - t) - end * t);
}

} // namespace

Curve::Curve(const KeyPoses& motion, const Layer& layer, std::size_t channel)
    : knots_(knots_of(motion, layer, channel)), length_(static_cast<float>(motion.frames)), lag_(motion.lag[channel]),
      drift_(drift_of(motion, channel)), loops_(motion.loops) {}

float Curve::at(float frame, float lag_share) const {
    const float lag = lag_share * lag_;
    float loops = 0;
    if (loops_) {
        loops = std::floor((frame - lag) / length_);
        frame -= lag + loops * length_;
    } else if (lag != 0) { // It starts and ends on its keys, whether it trails or leads.
        frame -= lag * ramp(0, catching_up * std::abs(lag), lag > 0 ? length_ - frame : frame);
    }
    return value_at(knots_, frame) + loops * drift_;
}

std::vector<Posture> inbetween(const KeyPoses& motion, int steps) {
    const auto length = static_cast<float>(motion.frames);
    std::vector<Posture> postures(steps + 1);
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const Curve curve(motion, motion.layers.front(), channel);
        for (int step = 0; step <= steps; ++step) {
            postures[step].channels[channel] = curve.at(length * static_cast<float>(step) / static_cast<float>(steps));
        }
    }
    apply_manner(motion, postures);
    for (int step = 0; step <= steps; ++step) {
        const glm::vec3 gone =
            motion.manner.stride * motion.travel * static_cast<float>(step) / static_cast<float>(steps);
        Posture& posture = postures[step];
        posture[Dial::hips_left] += gone.x;
        posture[Dial::hips_forward] += gone.z;
        for (const float sign : {1.0F, -1.0F}) {
            posture[Dial::reach_out] += sign * gone.x;
            posture[Dial::reach_forward] += gone.z;
            posture = posture.mirrored();
        }
        if (motion.mirrored) {
            posture = posture.mirrored();
        }
    }
    return postures;
}

} // namespace sinew::motions
