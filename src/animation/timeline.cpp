#include "animation/timeline.h"

#include <cmath>
#include <iterator>

namespace sinew {
namespace {

/// By halves, so that many tracks with times of their own take no quadratic time.
std::vector<float> united_times(std::span<const Track* const> tracks) {
    if (tracks.size() < 2) {
        return tracks.empty() ? std::vector<float>() : tracks[0]->times;
    }
    const std::vector<float> first = united_times(tracks.first(tracks.size() / 2));
    const std::vector<float> second = united_times(tracks.subspan(tracks.size() / 2));
    std::vector<float> both;
    std::ranges::set_union(first, second, std::back_inserter(both));
    return both;
}

} // namespace

std::vector<float> shared_times(std::span<const Track* const> tracks) {
    std::vector<const Track*> stepped;
    std::ranges::copy_if(tracks, std::back_inserter(stepped),
                         [](const Track* track) { return track->interpolation == Interpolation::step; });
    std::vector<float> times;
    std::ranges::merge(united_times(tracks), united_times(stepped), std::back_inserter(times));
    return times;
}

Timeline::Timeline(std::vector<float> times, float slack)
    : size_(times.size()), start_(times.front()), end_(times.back()) {
    if (end_ > start_) {
        step_ = (static_cast<double>(end_) - start_) / static_cast<double>(size_ - 1);
        rate_ = 1 / step_;
        last_gap_ = static_cast<double>(size_ - 2);
    }
    bool even = time(size_ - 1) == end_;
    for (std::size_t key = 1; key < size_ && even; ++key) {
        even = std::abs(time(key) - times[key]) <= slack && time(key) > time(key - 1) && times[key] > times[key - 1];
    }
    if (!even) {
        times_ = std::move(times);
        times_.shrink_to_fit();
    }
}

float Timeline::sampling_time(std::size_t key) const {
    return key + 1 < size_ && time(key + 1) == time(key) ? std::nextafter(time(key), -1.0F) : time(key);
}

} // namespace sinew
