#include "animation/merged_times.h"

#include "platform/fail.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

void put_in_order(std::vector<float>& times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

void add_times_of(const Track& track, bool all_step, std::vector<float>& times) {
    constexpr int pieces = 8; // Of a curve between two keys.
    times.insert(times.end(), track.times.begin(), track.times.end());
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        for (int i = 1; i < pieces && track.interpolation == Interpolation::cubic; ++i) {
            times.push_back(glm::mix(track.times[key - 1], track.times[key], static_cast<float>(i) / pieces));
        }
        if (!all_step && track.interpolation == Interpolation::step) {
            times.push_back(std::nextafter(track.times[key], 0.0F));
        }
    }
}

} // namespace

MergedTimes merged_times(std::span<const Track* const> tracks, std::size_t width, float rate) {
    constexpr double most_numbers = 1U << 28U;
    const bool all_step =
        std::ranges::all_of(tracks, [](const Track* track) { return track->interpolation == Interpolation::step; });
    std::vector<float> times;
    const Track* last = nullptr;
    for (const Track* track : tracks) {
        if (last == nullptr || last->interpolation != track->interpolation || last->times != track->times) {
            add_times_of(*track, all_step, times);
        }
        last = track;
    }
    put_in_order(times);
    const std::size_t keys = times.size();
    const double between = all_step || keys == 0 ? 0.0 : double{times.back() - times.front()} * rate;
    if ((static_cast<double>(keys) + between) * static_cast<double>(std::max<std::size_t>(width, 4)) > most_numbers) {
        fail(ErrorKind::limit, "a clip of {:g} s and {} keys is too long to be keyed again", times.back(), keys);
    }
    for (std::size_t key = 1; between > 0 && key < keys; ++key) {
        const long steps = std::lround((times[key] - times[key - 1]) * rate);
        for (long i = 1; i < steps; ++i) {
            times.push_back(glm::mix(times[key - 1], times[key], static_cast<float>(i) / static_cast<float>(steps)));
        }
    }
    put_in_order(times);
    return {std::move(times), all_step ? Interpolation::step : Interpolation::linear};
}

} // namespace sinew
