#include "animation/interpolation.h"
#include "scene/keys.h"

#include <sinew/animation.h>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// A Hermite spline from the key at `from` to the one after it. Each is an in-tangent, a value and an out-tangent.
void sample_spline(const float* from, float span, float u, std::span<float> out) {
    const std::size_t width = out.size();
    const float arrival = u * u * (3 - 2 * u);
    const float leaving = span * u * (u - 1) * (u - 1);
    const float entering = span * u * u * (u - 1);
    for (std::size_t i = 0; i < width; ++i) {
        out[i] = (1 - arrival) * from[width + i] + leaving * from[2 * width + i] + entering * from[3 * width + i] +
                 arrival * from[4 * width + i];
    }
}

void reset_to_default(const Scene& scene, Pose& pose) {
    pose.locals.resize(scene.nodes.size());
    pose.morph_weights.resize(scene.nodes.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        pose.locals[node] = scene.nodes[node].local;
        if (!scene.nodes[node].morph_weights.empty() || !pose.morph_weights[node].empty()) {
            pose.morph_weights[node] = scene.nodes[node].morph_weights;
        }
    }
}

/// The first key after `time`. Most tracks of a clip share their times, so the last one's answer is a good `guess`.
std::size_t key_after(const std::vector<float>& times, float time, std::size_t guess = 0) {
    if (guess > 0 && guess < times.size() && times[guess - 1] <= time && time < times[guess]) {
        return guess;
    }
    return static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
}

/// sin(t a) / sin(a), as a series in x = cos(a) - 1 (Eberly, "A Fast and Accurate Algorithm for Computing SLERP",
/// 2011).
float arc_share(float t, float x) {
    const float tt = t * t;
    const float tail = 1 + (tt - 9) * (x * (1 / 21.0F)) * (1 + (tt - 16) * (x * (1 / 36.0F)));
    return t * (1 + (tt - 1) * (x * (1 / 3.0F)) * (1 + (tt - 4) * (x * 0.1F) * tail));
}

/// `slerp` by an amount from 0 to 1. Most keys are near enough for the series to be as exact as a float.
glm::quat between_keys(const glm::quat& from, const glm::quat& to, float amount) {
    constexpr float least_cosine = 0.9F;
    const float cosine = glm::dot(from, to);
    if (cosine < least_cosine) {
        return slerp(from, to, amount);
    }
    return glm::normalize(from * arc_share(1 - amount, cosine - 1) + to * arc_share(amount, cosine - 1));
}

/// For a track of a transform that is no spline. `later` is the first key after `time`.
void sample_plain(const Track& track, std::size_t later, float time, Transform& local) {
    const bool held = later == 0 || later == track.times.size() || track.interpolation == Interpolation::step;
    const std::size_t key = std::max<std::size_t>(later, 1) - 1;
    const float u = held ? 0 : (time - track.times[key]) / (track.times[later] - track.times[key]);
    if (track.property == Property::rotation) {
        const float* from = &track.values[4 * key];
        local.rotation = held ? read_quat(from) : between_keys(read_quat(from), read_quat(from + 4), u);
    } else {
        const float* from = &track.values[3 * key];
        (track.property == Property::scale ? local.scale : local.translation) =
            held ? read_vec3(from) : read_vec3(from) + (read_vec3(from + 3) - read_vec3(from)) * u;
    }
}

} // namespace

glm::quat slerp(const glm::quat& from, const glm::quat& to, float amount) {
    return Arc(from, to).at(amount);
}

void sample_track(const Track& track, float time, std::span<float> out) {
    const std::vector<float>& times = track.times;
    const std::size_t width = out.size();
    const std::size_t later = key_after(times, time);
    const float* key = &track.values[(std::max<std::size_t>(later, 1) - 1) * values_per_key(track) * width];
    if (later == 0 || later == times.size() || track.interpolation == Interpolation::step) {
        std::copy_n(key + values_per_key(track) / 2 * width, width, out.begin());
        return;
    }
    const float span = times[later] - times[later - 1];
    const float u = (time - times[later - 1]) / span;
    if (track.interpolation == Interpolation::cubic) {
        sample_spline(key, span, u, out);
        if (track.property == Property::rotation) {
            write_value(out.data(), glm::normalize(read_quat(out.data())));
        }
    } else if (track.property == Property::rotation) {
        write_value(out.data(), between_keys(read_quat(key), read_quat(key + width), u));
    } else {
        for (std::size_t i = 0; i < width; ++i) {
            out[i] = key[i] + (key[width + i] - key[i]) * u;
        }
    }
}

void sample_track(const Track& track, float time, Transform& local) {
    std::array<float, 4> value{};
    if (track.property == Property::rotation) {
        sample_track(track, time, value);
        local.rotation = read_quat(value.data());
    } else {
        sample_track(track, time, std::span(value).first(3));
        (track.property == Property::scale ? local.scale : local.translation) = read_vec3(value.data());
    }
}

void sample_track(const Track& track, float time, Pose& pose) {
    if (track.property == Property::morph_weights) {
        sample_track(track, time, pose.morph_weights[track.node]);
    } else {
        sample_track(track, time, pose.locals[track.node]);
    }
}

Pose default_pose(const Scene& scene) {
    Pose pose;
    reset_to_default(scene, pose);
    return pose;
}

void sample(const Scene& scene, const Clip& clip, float time, Pose& pose) {
    reset_to_default(scene, pose);
    std::size_t guess = 0;
    for (const Track& track : clip.tracks) {
        if (track.interpolation == Interpolation::cubic || track.property == Property::morph_weights) {
            sample_track(track, time, pose);
            continue;
        }
        const bool few = track.times.size() <= 2;
        const std::size_t later = key_after(track.times, time, few ? 1 : guess);
        guess = few ? guess : later;
        sample_plain(track, later, time, pose.locals[track.node]);
    }
}

float looped(float time, float duration) {
    if (!(duration > 0)) {
        return 0;
    }
    const float wrapped = std::fmod(time, duration);
    return wrapped < 0 ? wrapped + duration : wrapped;
}

} // namespace sinew
