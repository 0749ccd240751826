// The key times that several tracks share.
#pragma once

#include <sinew/scene.h>

#include <algorithm>

namespace sinew {

/// Every time at which one of the tracks has a key, in order. A time stands twice where a step track jumps. A key
/// added on a line or an arc changes neither, so the tracks can be resampled at these with nothing lost.
[[nodiscard]] std::vector<float> shared_times(std::span<const Track* const> tracks);

/// A time between a key and the next.
struct Moment {
    std::size_t from = 0;
    std::size_t to = 0; ///< `from` again, on a key and beyond the ends.
    float amount = 0;
};

class Timeline {
public:
    Timeline() = default;

    /// `times` has at least one entry. Where none is further than `slack` seconds from an even spacing, they are moved
    /// onto it, and take no memory.
    Timeline(std::vector<float> times, float slack);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t heap_bytes() const { return times_.capacity() * sizeof(float); }

    [[nodiscard]] float time(std::size_t key) const {
        return times_.empty() ? static_cast<float>(start_ + step_ * static_cast<std::int32_t>(key)) : times_[key];
    }

    /// When to sample a track for that key's value: just before a jump, for the first of its two keys.
    [[nodiscard]] float sampling_time(std::size_t key) const;

    /// How far `key` is on the way from `first` to `last`, in time.
    [[nodiscard]] float share(std::size_t first, std::size_t key, std::size_t last) const {
        if (times_.empty()) {
            return static_cast<float>(static_cast<std::int32_t>(key - first)) /
                   static_cast<float>(static_cast<std::int32_t>(last - first));
        }
        return key == first || key == last ? static_cast<float>(key == last)
                                           : (time(key) - time(first)) / (time(last) - time(first));
    }

    /// `when` clamps. The first guess is that the keys are evenly spaced, as most are.
    [[nodiscard]] Moment find(float when) const {
        const std::size_t last = size_ - 1;
        if (!(when >= start_)) {
            return {};
        }
        if (when >= end_) {
            return {last, last};
        }
        auto from = static_cast<std::size_t>(
            static_cast<std::int32_t>(std::min(last_gap_, (static_cast<double>(when) - start_) * rate_)));
        float before = time(from);
        float after = time(from + 1);
        if (when < before || when >= after) {
            from = 0;
            for (std::size_t left = last; left > 1; left -= left / 2) { // Without a branch that could be missed.
                from += time(from + left / 2) <= when ? left / 2 : 0;
            }
            before = time(from);
            after = time(from + 1);
        }
        return {from, from + 1, (when - before) / (after - before)};
    }

private:
    std::vector<float> times_;
    std::size_t size_ = 1;
    float start_ = 0;
    float end_ = 0;
    double step_ = 0;
    double rate_ = 0;
    double last_gap_ = 0;
};

} // namespace sinew
