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
        pose.morph_weights[node] = scene.nodes[node].morph_weights;
    }
}

} // namespace

glm::quat slerp(const glm::quat& from, const glm::quat& to, float amount) {
    return Arc(from, to).at(amount);
}

void sample_track(const Track& track, float time, std::span<float> out) {
    const std::vector<float>& times = track.times;
    const std::size_t width = out.size();
    const auto later = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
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
        write_value(out.data(), slerp(read_quat(key), read_quat(key + width), u));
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
    for (const Track& track : clip.tracks) {
        sample_track(track, time, pose);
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
