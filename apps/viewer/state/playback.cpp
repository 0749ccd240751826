#include "playback.h"

#include <sinew/clips.h>

#include <algorithm>
#include <array>

namespace sinew::viewer {
namespace {

constexpr float fade_seconds = 0.3F;

/// The coarsest grid on which all the keys lie. Where keys have been dropped, it is finer than their shortest gap.
float key_rate(const Clip& clip) {
    constexpr float least_rate = 10; // Keys that are further apart are poses, not frames.
    constexpr float most_rate = 241;
    constexpr float slack = 0.05F; // Frames.
    std::vector<float> times;
    for (const Track& track : clip.tracks) {
        times.insert(times.end(), track.times.begin(), track.times.end());
    }
    std::ranges::sort(times);
    const float length = times.empty() ? 0 : times.back() - times.front();
    const auto same_frame = [](float a, float b) { return b - a < 0.5F / most_rate; };
    times.erase(std::unique(times.begin(), times.end(), same_frame), times.end());
    const auto fits = [&](float rate) {
        return std::ranges::all_of(
            times, [&](float time) { return std::abs(std::remainder((time - times[0]) * rate, 1.0F)) < slack; });
    };
    float gap = length;
    for (std::size_t i = 1; i < times.size(); ++i) {
        gap = std::min(gap, times[i] - times[i - 1]);
    }
    const int most_parts = gap * least_rate < 1.01F ? static_cast<int>(gap * most_rate) : 0;
    for (int count = 1; count <= most_parts; ++count) {
        const auto parts = static_cast<float>(count);
        for (const float rate : {std::round(parts / gap), std::round(parts * length / gap) / length}) {
            if (fits(rate)) {
                return rate;
            }
        }
    }
    constexpr std::array usual{30.0F, 24.0F, 25.0F, 60.0F, 50.0F};
    const auto* const found = std::ranges::find_if(usual, fits);
    return found == usual.end() ? usual[0] : *found;
}

} // namespace

void Playback::cut_to(const Scene& scene, Index clip) {
    clip_ = clip;
    time_ = 0;
    fade_ = 0;
    start_ = clip == none ? 0 : start_time(scene.clips[clip]);
    length_ = clip == none ? 0 : duration(scene.clips[clip]) - start_;
    frame_rate_ = clip == none ? 30 : key_rate(scene.clips[clip]);
}

void Playback::fade_to(const Scene& scene, Index clip) {
    Pose shown;
    sample_into(scene, shown);
    outgoing_ = std::move(shown);
    cut_to(scene, clip);
    fade_ = 1;
    playing = clip != none;
}

void Playback::toggle() {
    playing = !playing;
    if (playing && time_ >= length_) {
        time_ = 0;
    }
}

void Playback::seek(float time) {
    time_ = std::clamp(time, 0.0F, length_);
    fade_ = 0;
}

void Playback::step(int frames) {
    playing = false;
    float frame = std::round(time_ * frame_rate_) + static_cast<float>(frames);
    if (loop) {
        frame = looped(frame, std::round(length_ * frame_rate_) + 1);
    }
    seek(frame / frame_rate_);
}

void Playback::advance(float seconds) {
    fade_ = std::max(fade_ - seconds / fade_seconds, 0.0F);
    if (!playing || length_ <= 0) {
        return;
    }
    time_ += speed * seconds;
    if (loop) {
        time_ = looped(time_, length_);
    } else if (time_ >= length_) {
        time_ = length_;
        playing = false;
    }
}

void Playback::sample_into(const Scene& scene, Pose& pose) {
    const Clip still;
    sample(scene, clip_ == none ? still : scene.clips[clip_], start_ + time_, pose);
    if (fade_ > 0) {
        blend(pose, outgoing_, glm::smoothstep(0.0F, 1.0F, fade_));
    }
}

} // namespace sinew::viewer
