#include "motion/editing/timing.h"

#include "animation/interpolation.h"
#include "geometry/signals.h"
#include "motion/editing/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <algorithm>

namespace sinew {

float key_rate(const Clip& clip) {
    namespace sampling = editing::sampling;
    const std::span<const float> times = key_times(clip);
    Signal gaps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        gaps.push_back(times[i] - times[i - 1]);
    }
    const float rate = gaps.empty() ? 0.0F : std::round(1 / quantile(gaps, sampling::usual_gap));
    return rate < 1 ? sampling::least_rate
                    : std::min(rate * std::ceil(sampling::least_rate / rate), sampling::most_rate);
}

std::span<const float> key_times(const Clip& clip) {
    std::span<const float> times;
    for (const Track& track : clip.tracks) {
        times = track.times.size() > times.size() ? track.times : times;
    }
    return times;
}

float Timing::time(std::size_t key) const {
    return static_cast<float>(double{duration} * static_cast<double>(key * stride) / static_cast<double>(steps));
}

float Timing::moment(std::size_t key, bool stepped) const {
    return at(static_cast<double>(key * stride)) + (stepped ? editing::sampling::same_time : 0.0F);
}

bool retimes(const RetargetOptions& options) {
    return options.trim_start != 0 || options.trim_end || options.fps || options.speed != 1;
}

Timing plan_timing(const Clip& clip, const RetargetOptions& options, std::size_t width) {
    const float length = duration(clip);
    Timing timing{.start = options.trim_start, .end = std::min(options.trim_end.value_or(length), length)};
    if (!(timing.start >= 0 && (timing.start < timing.end || (timing.start == 0 && length == 0)))) {
        fail(ErrorKind::bad_argument, "nothing is left from {} s to {} s of a clip that lasts {:.2f} s", timing.start,
             options.trim_end.value_or(length), length);
    }
    const float own = key_rate(clip);
    const double rate = options.fps.value_or(own);
    const double stride = std::max(1.0, std::round(own * options.speed / rate));
    const double keys = std::max(1.0, std::round(double{timing.end - timing.start} / options.speed * rate));
    if (keys * stride * static_cast<double>(width) > editing::sampling::most_placements) {
        fail(ErrorKind::limit, "a clip of {:.0f} s is too long to retarget at once; trim it", keys / rate);
    }
    timing.stride = static_cast<std::size_t>(stride);
    timing.steps = static_cast<std::size_t>(keys * stride);
    timing.step = options.speed / (rate * stride);
    timing.duration = length > 0 ? static_cast<float>(keys / rate) : 0.0F;
    return timing;
}

Track retimed(const Track& track, const Timing& timing) {
    const bool stepped = track.interpolation == Interpolation::step;
    Track result{track.node, track.property, stepped ? Interpolation::step : Interpolation::linear};
    std::vector<float> value(value_width(track));
    for (std::size_t key = 0; key < timing.keys(); ++key) {
        sample_track(track, timing.moment(key, stepped), value);
        if (track.property == Property::rotation) {
            add_key(result, timing.time(key), read_quat(value.data()));
        } else {
            result.times.push_back(timing.time(key));
            result.values.insert(result.values.end(), value.begin(), value.end());
        }
    }
    return result;
}

std::vector<ClipEvent> retimed(std::vector<ClipEvent> events, const Timing& timing) {
    std::erase_if(events, [&](const ClipEvent& event) { return event.time < timing.start || event.time > timing.end; });
    for (ClipEvent& event : events) {
        const double share = (event.time - timing.start) / (timing.step * static_cast<double>(timing.steps));
        event.time = timing.duration * static_cast<float>(std::min(share, 1.0));
    }
    return events;
}

} // namespace sinew
