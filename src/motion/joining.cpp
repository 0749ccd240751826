#include "motion/joining.h"

#include "motion/editing/editor.h"
#include "scene/keys.h"

#include <utility>

namespace sinew::motions {
namespace {

constexpr float joining_seconds = 0.3F; ///< Over which a clip goes from the shared pose to its own course.
constexpr float same_dial = 0.004F;     ///< Metres or radians. A pose that repeats a gait's frame is rounded.

/// Those whose first frames are built-in poses.
constexpr std::array<std::string_view, 2> joined_gaits{"walk", "run"};

/// At one end, as it is keyed.
Posture keyed_posture(const KeyPoses& motion, ClipEnd end) {
    const float frame = end == ClipEnd::first ? 0.0F : static_cast<float>(motion.frames);
    Posture posture;
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        posture.channels[channel] = Curve(motion, motion.layers.front(), channel).at(frame);
    }
    return posture;
}

/// Whether `posture` is `first`, moved `ahead` by so many metres.
bool repeats(Posture posture, const Posture& first, float ahead) {
    posture[Dial::hips_forward] -= ahead;
    posture[Dial::foot_forward] -= ahead;
    posture.channels[twin_channel(static_cast<std::size_t>(Dial::foot_forward))] -= ahead;
    return std::ranges::equal(posture.channels, first.channels,
                              [](float a, float b) { return std::abs(a - b) < same_dial; });
}

struct JoinedGait {
    KeyPoses poses;
    Posture first;
};

std::vector<JoinedGait> read_joined_gaits() {
    std::vector<JoinedGait> gaits;
    for (const auto& [name, text] : key_pose_set()) {
        if (std::ranges::count(joined_gaits, name) > 0) {
            const KeyPoses poses = read_key_poses(text, name);
            gaits.push_back({poses, keyed_posture(poses, ClipEnd::first)});
        }
    }
    return gaits;
}

void ease_track(const Transform& wanted, ClipEnd end, Track& track) {
    const Track own = std::exchange(track, {track.node, track.property, track.interpolation});
    const std::size_t at = end == ClipEnd::first ? 0 : own.times.size() - 1;
    const float seconds = std::min(joining_seconds, own.times.back());
    for (std::size_t key = 0; key < own.times.size(); ++key) {
        const float share = 1 - ramp(0, seconds, std::abs(own.times[key] - own.times[at]));
        if (own.property == Property::rotation) {
            const glm::quat gap = glm::conjugate(read_quat(&own.values[4 * at])) * wanted.rotation;
            add_key(track, own.times[key],
                    glm::normalize(read_quat(&own.values[4 * key]) * glm::slerp(unturned, gap, share)));
        } else {
            const glm::vec3 gap = wanted.translation - read_vec3(&own.values[3 * at]);
            add_key(track, own.times[key], read_vec3(&own.values[3 * key]) + share * gap);
        }
    }
}

} // namespace

std::optional<KeyPoses> gait_at(const KeyPoses& motion, ClipEnd end) {
    if (motion.loops) {
        return std::nullopt;
    }
    static const std::vector<JoinedGait> gaits = read_joined_gaits();
    const Posture posture = keyed_posture(motion, end);
    for (const JoinedGait& gait : gaits) {
        const float gone = posture[Dial::hips_forward] - gait.first[Dial::hips_forward];
        if (repeats(posture, gait.first, end == ClipEnd::last ? gone : 0.0F)) {
            KeyPoses poses = gait.poses;
            poses.mirrored = motion.mirrored;
            poses.manner = motion.manner;
            return poses;
        }
    }
    return std::nullopt;
}

void join_end(const Character& character, const Clip& gait, ClipEnd end, bool in_place, Clip& clip) {
    const Scene& scene = character.scene();
    const Body& body = character.body();
    FrameSampler sampler(scene, gait, body);
    const Frame shared = sampler(0);
    Pose wanted = sampler.pose();
    if (end == ClipEnd::last && !in_place) {
        const glm::vec3 way =
            horizontal(centre(body, FrameSampler(scene, clip, body)(duration(clip))) - centre(body, shared));
        displace(scene, carriers(scene, clip, 0, duration(clip), way), {way}, wanted);
    }
    for (Track& track : clip.tracks) {
        if (track.times.size() > 1 &&
            (track.property == Property::rotation || track.property == Property::translation)) {
            ease_track(wanted.locals[track.node], end, track);
        }
    }
}

} // namespace sinew::motions
