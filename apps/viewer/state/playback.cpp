#include "playback.h"

#include <sinew/clips.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

constexpr float fade_seconds = 0.3F;

float key_rate(const Clip& clip) {
    float rate = 0;
    for (const Track& track : clip.tracks) {
        if (track.times.size() > 2) {
            const auto intervals = static_cast<float>(track.times.size() - 1);
            rate = std::max(rate, intervals / (track.times.back() - track.times.front()));
        }
    }
    return rate < 23 ? 30 : std::min(std::round(rate), 240.0F);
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
