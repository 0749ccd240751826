// Dropping keys by recursive splitting at the worst one (Douglas and Peucker 1973).
#include "animation/interpolation.h"
#include "animation/skin_gauge.h"
#include "scene/keys.h"

#include <sinew/clips.h>

#include <sinew/prepared.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace sinew {
namespace {

/// Compares a track's values.
class KeyErrors {
public:
    KeyErrors(const Track& track, float tolerance) : track_(track), width_(value_width(track)), tolerance_(tolerance) {}

    [[nodiscard]] float tolerance() const { return tolerance_; }

    [[nodiscard]] const float* value(std::size_t key) const {
        return &track_.values[(key * values_per_key(track_) + values_per_key(track_) / 2) * width_];
    }

    /// The way from one value to another.
    struct Way {
        const float* from;
        const float* to;
        Arc arc;
    };

    [[nodiscard]] Way way(const float* from, const float* to) const {
        const glm::quat identity = Transform().rotation;
        return {from, to,
                track_.property == Property::rotation ? Arc(read_quat(from), read_quat(to)) : Arc(identity, identity)};
    }

    /// How far `wanted` is from the value that lies `amount` along the way.
    [[nodiscard]] float error(const float* wanted, const Way& way, float amount) const {
        const auto& [from, to, arc] = way;
        if (track_.property == Property::rotation) {
            const glm::quat found = arc.at(amount);
            const glm::quat other = read_quat(wanted);
            return 2 * glm::length(glm::dot(found, other) < 0 ? found + other : found - other);
        }
        float squared = 0;
        for (std::size_t i = 0; i < width_; ++i) {
            const float difference = from[i] + (to[i] - from[i]) * amount - wanted[i];
            squared += difference * difference;
        }
        return std::sqrt(squared);
    }

    /// Whether the track stays at `level` throughout.
    [[nodiscard]] bool holds(const float* level) const {
        const Way still = way(level, level);
        for (std::size_t key = 0; key < track_.times.size(); ++key) {
            const auto flat = [this](const float* tangent) {
                return std::all_of(tangent, tangent + width_, [](float slope) { return slope == 0; });
            };
            const bool curved = track_.interpolation == Interpolation::cubic &&
                                !(flat(value(key) - width_) && flat(value(key) + width_));
            if (curved || error(value(key), still, 0) > tolerance_) {
                return false;
            }
        }
        return true;
    }

private:
    const Track& track_;
    std::size_t width_;
    float tolerance_;
};

std::vector<bool> needed_step_keys(const Track& track, const KeyErrors& errors) {
    std::vector<bool> needed(track.times.size(), true);
    for (std::size_t key = 1, held = 0; key < needed.size(); ++key) {
        needed[key] =
            errors.error(errors.value(key), errors.way(errors.value(held), errors.value(held)), 0) > errors.tolerance();
        held = needed[key] ? key : held;
    }
    return needed;
}

std::vector<bool> needed_linear_keys(const Track& track, const KeyErrors& errors) {
    // Past this many keys a range is halved instead, which bounds the time on noise.
    constexpr std::size_t longest_search = 256;
    const std::vector<float>& times = track.times;
    std::vector<bool> needed(times.size(), false);
    std::vector<std::pair<std::size_t, std::size_t>> ranges{{0, times.size() - 1}};
    while (!ranges.empty()) {
        const auto [first, last] = ranges.back();
        ranges.pop_back();
        needed[first] = needed[last] = true;
        if (last - first < 2) {
            continue;
        }
        const KeyErrors::Way way = errors.way(errors.value(first), errors.value(last));
        float worst = errors.tolerance();
        std::size_t split = first;
        for (std::size_t key = first + 1; key < last; ++key) {
            const float amount = (times[key] - times[first]) / (times[last] - times[first]);
            const float error = errors.error(errors.value(key), way, amount);
            if (error > worst && last - first > longest_search) {
                split = (first + last) / 2;
                break;
            }
            split = error > worst ? key : split;
            worst = std::max(worst, error);
        }
        if (split != first) {
            ranges.insert(ranges.end(), {{first, split}, {split, last}});
        }
    }
    return needed;
}

Track with_keys(const Track& track, const KeyErrors& errors, const std::vector<bool>& needed) {
    const bool stepped = track.interpolation == Interpolation::step;
    Track out{track.node, track.property, stepped ? Interpolation::step : Interpolation::linear};
    const std::size_t width = value_width(track);
    out.times.reserve(static_cast<std::size_t>(std::count(needed.begin(), needed.end(), true)));
    out.values.reserve(out.times.capacity() * width);
    for (std::size_t key = 0; key < needed.size(); ++key) {
        if (needed[key]) {
            out.times.push_back(track.times[key]);
            out.values.insert(out.values.end(), errors.value(key), errors.value(key) + width);
        }
    }
    return out;
}

Track reduced(const Track& track, const KeyErrors& errors) {
    if (errors.holds(errors.value(0))) {
        return with_keys(track, errors, {true});
    }
    switch (track.interpolation) {
    case Interpolation::step: return with_keys(track, errors, needed_step_keys(track, errors));
    case Interpolation::linear: return with_keys(track, errors, needed_linear_keys(track, errors));
    case Interpolation::cubic: break;
    }
    return track;
}

/// Adds a key that repeats the last one.
void hold_until(Track& track, float time) {
    const auto width = static_cast<std::ptrdiff_t>(value_width(track));
    const bool cubic = track.interpolation == Interpolation::cubic;
    const auto last = track.values.end() - (cubic ? 2 : 1) * width;
    const std::vector<float> value(last, last + width);
    const std::size_t tangent = cubic ? value.size() : 0;
    std::fill_n(last + width, tangent, 0.0F);
    track.times.push_back(time);
    track.values.insert(track.values.end(), tangent, 0.0F);
    track.values.insert(track.values.end(), value.begin(), value.end());
    track.values.insert(track.values.end(), tangent, 0.0F);
}

/// Adds a key before the first one, with its value.
void hold_from(Track& track, float time) {
    const auto width = static_cast<std::ptrdiff_t>(value_width(track));
    const std::ptrdiff_t tangent = track.interpolation == Interpolation::cubic ? width : 0;
    std::vector<float> key(width + 2 * tangent, 0.0F);
    std::copy_n(track.values.begin() + tangent, width, key.begin() + tangent);
    std::fill_n(track.values.begin(), tangent, 0.0F);
    track.times.insert(track.times.begin(), time);
    track.values.insert(track.values.begin(), key.begin(), key.end());
}

std::vector<float> default_value(const Node& node, Property property) {
    if (property == Property::morph_weights) {
        return node.morph_weights;
    }
    std::vector<float> value(property == Property::rotation ? 4 : 3);
    if (property == Property::rotation) {
        write_value(value.data(), node.local.rotation);
    } else {
        write_value(value.data(), property == Property::scale ? node.local.scale : node.local.translation);
    }
    return value;
}

std::vector<Track> reduced_tracks(const Scene& scene, const Clip& clip,
                                  const std::function<float(const Track&)>& tolerance_of) {
    if (clip.tracks.empty()) {
        return {};
    }
    Clip kept;
    for (const Track& track : clip.tracks) {
        const KeyErrors errors(track, tolerance_of(track));
        if (!errors.holds(default_value(scene.nodes[track.node], track.property).data())) {
            kept.tracks.push_back(reduced(track, errors));
        }
    }
    if (const Track& first = clip.tracks.front(); kept.tracks.empty()) {
        kept.tracks.push_back(reduced(first, KeyErrors(first, tolerance_of(first))));
    }
    if (const float end = duration(clip); duration(kept) < end) {
        hold_until(kept.tracks.front(), end);
    }
    if (const float start = start_time(clip); start_time(kept) > start) {
        hold_from(kept.tracks.front(), start);
    }
    return std::move(kept.tracks);
}

bool stays_within(const Scene& scene, const Clip& source, const Clip& clip, const SkinGauge& gauge) {
    Pose pose;
    std::vector<Affine> wanted(scene.nodes.size());
    std::vector<Affine> found(scene.nodes.size());
    return std::ranges::all_of(gauge.times(), [&](float time) {
        sample(scene, source, time, pose);
        local_to_model(scene, pose, wanted);
        sample(scene, clip, time, pose);
        local_to_model(scene, pose, found);
        return gauge.accepts(wanted, found);
    });
}

} // namespace

void reduce_keys(const Scene& scene, Clip& clip, const KeyTolerance& tolerance) {
    const std::array by_property{tolerance.translation, tolerance.rotation, tolerance.scale, tolerance.morph_weight};
    clip.tracks = reduced_tracks(
        scene, clip, [&](const Track& track) { return by_property[static_cast<std::size_t>(track.property)]; });
}

void reduce_keys_within(const Scene& scene, Clip& clip, const SkinTolerance& tolerance) {
    // Each track may move the skin by a share of the error. The errors along a limb seldom all point one way, so the
    // share starts far above what would be safe, and shrinks until their measured sum is small enough.
    constexpr float first_share = 0.7F;
    constexpr float shrinking = 0.7F;
    constexpr int most_tries = 20;
    const SkinGauge gauge(scene, clip, tolerance);
    float allowed = first_share * tolerance.error;
    for (int tries = 0; tries < most_tries && allowed > 0; ++tries, allowed *= shrinking) {
        Clip fewer{.tracks = reduced_tracks(scene, clip, [&](const Track& track) {
                       return track.property == Property::morph_weights
                                  ? KeyTolerance().morph_weight
                                  : allowed / gauge.lever(track.node, track.property);
                   })};
        if (stays_within(scene, clip, fewer, gauge)) {
            clip.tracks = std::move(fewer.tracks);
            return;
        }
    }
}

} // namespace sinew
