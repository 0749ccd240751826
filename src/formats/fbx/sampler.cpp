#include "formats/fbx/sampler.h"

#include "scene/keys.h"

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Keys that are no more frames apart than this are baked. What Euler angles do between them, such as a whole turn at
/// a wrap from 180 to -180 degrees, is no part of the motion.
constexpr double baked_spacing = 1.05;

/// In frames: no gap this short is split again.
constexpr double finest_spacing = 0.26;

/// Where a gap is tested. The shares are uneven, so that neither an S-curve nor whole turns can pass all three.
constexpr std::array<float, 3> probe_shares{0.5F, 0.21F, 0.77F};

/// A jump comes this many seconds early, so that a frame's time still falls after it when rounded.
double jump_lead(double seconds) {
    return std::max(2e-5, 4e-7 * seconds);
}

} // namespace

KeyBaker::KeyBaker(const Source& source, const Take& take, const KeyTolerance& tolerance)
    : source_(source), take_(take), tolerance_(tolerance), frame_(source.ticks_a_second / source.frames_a_second) {}

void KeyBaker::study_curve(const Curve& curve) {
    if (!curve.keys.empty()) {
        const auto before = std::ssize(times_);
        curve.add_key_times(take_.start, take_.stop, source_.budget, times_);
        if (std::equal(times_.begin(), times_.begin() + before, times_.begin() + before, times_.end())) {
            times_.resize(before); // As the three curves of a baked property are.
        }
        bends_ = bends_ || curve.bends;
        jumps_ = jumps_ || curve.jumps;
        slides_ = slides_ || curve.slides;
    }
}

void KeyBaker::study_inputs() {
    times_.clear();
    bends_ = !signal_->is_proportional;
    jumps_ = slides_ = false;
    for (const Channels channels : signal_->inputs) {
        for (const Channel& channel : channels) {
            for (const Curve& curve : channel.curves) {
                study_curve(curve);
            }
            if (channel.layer > 0) {
                study_curve(take_.layers[channel.layer].weight);
                bends_ = true;
            }
        }
    }
    if ((jumps_ || slides_) && take_.stop > take_.start) {
        times_.push_back(take_.stop);
    }
    if (!std::ranges::is_sorted(times_)) {
        std::ranges::sort(times_);
    }
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
}

void KeyBaker::evaluate(double time, Sample& sample) const {
    sample.time = time;
    sample.value.resize(signal_->width);
    signal_->evaluate(time, sample.value.data());
}

bool KeyBaker::strays(const Sample& from, const Sample& to, float share, const Sample& wanted) const {
    if (signal_->property == Property::rotation) {
        const glm::quat found = glm::slerp(read_quat(from.value.data()), read_quat(to.value.data()), share);
        const glm::quat other = read_quat(wanted.value.data());
        return 2 * glm::length(glm::dot(found, other) < 0 ? found + other : found - other) > tolerance_.rotation;
    }
    const float tolerance = signal_->property == Property::translation ? tolerance_.translation
                            : signal_->property == Property::scale     ? tolerance_.scale
                                                                       : tolerance_.morph_weight;
    constexpr float rounding = 1e-6F;
    for (std::size_t i = 0; i < signal_->width; ++i) {
        const float found = from.value[i] + (to.value[i] - from.value[i]) * share;
        if (std::abs(found - wanted.value[i]) > tolerance + rounding * std::abs(found)) {
            return true;
        }
    }
    return false;
}

void KeyBaker::refine(const Sample& from, const Sample& to) {
    const double gap = to.time - from.time;
    const auto strays_at = [&](float share) {
        evaluate(from.time + gap * share, probe_);
        return strays(from, to, share, probe_);
    };
    if (gap <= finest_spacing * frame_ || std::ranges::none_of(probe_shares, strays_at)) {
        return;
    }
    source_.budget.spend(static_cast<double>(probe_shares.size() * (signal_->width + 1)));
    // Whole frames come first, since those are the poses that the author saw.
    double time = from.time + gap / 2;
    if (gap > 1.5 * frame_) {
        time = take_.start + std::round((time - take_.start) / frame_) * frame_;
    }
    if (time <= from.time || time >= to.time) {
        return; // The take lies so far from 0 that its times no longer tell frames apart.
    }
    Sample middle;
    evaluate(time, middle);
    refine(from, middle);
    add_key(time, middle);
    refine(middle, to);
}

void KeyBaker::add_key(double time, const Sample& sample) {
    const auto seconds = static_cast<float>((time - take_.start) / source_.ticks_a_second);
    if (!track_.times.empty() && (seconds <= track_.times.back() || time > take_.stop)) {
        return;
    }
    if (signal_->property == Property::rotation) {
        sinew::add_key(track_, seconds, read_quat(sample.value.data()));
    } else {
        track_.times.push_back(seconds);
        track_.values.insert(track_.values.end(), sample.value.begin(), sample.value.end());
    }
}

/// On entry `next_` is the value just before `time`, and on return the value just after.
void KeyBaker::add_jumping_key(double time) {
    const double lead = jump_lead((time - take_.start) / source_.ticks_a_second) * source_.ticks_a_second;
    evaluate(time, probe_);
    if (time > take_.start && strays(next_, next_, 0, probe_)) {
        add_key(time - 2 * lead, next_);
        add_key(time - lead, probe_);
    }
    add_key(time, probe_);
    evaluate(time + 1, next_);
    if (strays(next_, next_, 0, probe_)) {
        add_key(time + lead, probe_);
        add_key(time + 2 * lead, next_);
    }
}

Track KeyBaker::sample(const Signal& signal) {
    signal_ = &signal;
    study_inputs();
    source_.budget.spend(static_cast<double>((times_.size() + 1) * (signal.width + 1) * signal.inputs.size()));
    track_ = {signal.node, signal.property, jumps_ && !slides_ ? Interpolation::step : Interpolation::linear};
    track_.times.reserve(times_.size() + 1);
    track_.values.reserve((times_.size() + 1) * signal.width);

    const auto add_next = [this](double time) { jumps_ ? add_jumping_key(time) : add_key(time, next_); };
    evaluate(take_.start, next_);
    add_next(take_.start);
    for (const double time : times_) {
        std::swap(previous_, next_);
        evaluate(jumps_ ? time - 1 : time, next_);
        if (bends_ && slides_ && time - previous_.time > baked_spacing * frame_) {
            refine(previous_, next_);
        }
        add_next(time);
    }
    return std::move(track_);
}

} // namespace sinew::fbx
