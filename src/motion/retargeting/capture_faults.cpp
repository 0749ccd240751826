#include "motion/retargeting/capture_faults.h"

#include "body/tuning.h"
#include "motion/retargeting/tuning.h"
#include "platform/fail.h"

namespace sinew::retargeting {
namespace {

/// The joints' mean distance between two frames, in leg lengths.
float leap(const Body& body, const Joints& joints, const Frame& a, const Frame& b) {
    float sum = 0;
    for (const Index joint : joints) {
        sum += glm::distance(a[joint].position, b[joint].position);
    }
    const float mean = sum / static_cast<float>(joints.size()) / stride_unit(body);
    return std::isfinite(mean) ? mean : std::numeric_limits<float>::max();
}

/// The mean angle between the limbs' bones in two frames.
float limb_change(const Body& body, const Frame& a, const Frame& b) {
    glm::vec2 sum(0);
    for (const Chain& chain : body.chains) {
        if (const Limb& limb = chain.limb; limb.lower != none) {
            for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
                sum +=
                    glm::vec2(angle_between(a[to].position - a[from].position, b[to].position - b[from].position), 1);
            }
        }
    }
    return sum.y > 0 ? sum.x / sum.y : 0.0F;
}

/// Takes out the keys at those times, so that interpolation bridges them. A last or a first key repeats its neighbour.
void drop_keys(Track& track, std::span<const float> bad) {
    const std::size_t width = track.values.size() / track.times.size();
    Track kept{track.node, track.property, track.interpolation};
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const bool is_bad = std::ranges::binary_search(bad, track.times[key]);
        if (!is_bad || (key + 1 == track.times.size() && !kept.times.empty())) {
            const std::span<const float> value = is_bad
                                                     ? std::span<const float>(kept.values).last(width)
                                                     : std::span<const float>(track.values).subspan(key * width, width);
            const std::vector<float> copy(value.begin(), value.end());
            kept.times.push_back(track.times[key]);
            kept.values.insert(kept.values.end(), copy.begin(), copy.end());
        }
    }
    if (!kept.times.empty()) {
        track = std::move(kept);
    }
}

} // namespace

std::optional<Clip> bridge_bad_rows(const Scene& scene, const Clip& clip, const Body& body, const Timing& timing,
                                    Warnings& warnings) {
    namespace spikes = tuned::spikes;
    const std::span<const float> all = key_times(clip);
    const std::span<const float> times(std::ranges::lower_bound(all, timing.start - tuned::sampling::context),
                                       std::ranges::upper_bound(all, timing.end + tuned::sampling::context));
    const Joints joints = branch(body.skeleton, body.root);
    FrameSampler frame_at_time(scene, clip, body);
    const auto between = [&](std::size_t a, std::size_t b) {
        return leap(body, joints, frame_at_time(times[a]), frame_at_time(times[b]));
    };
    std::vector<float> bad;
    Frame before = times.size() > 2 ? frame_at_time(times[0]) : Frame();
    for (std::size_t row = 1; row < times.size() && times.size() > 2; ++row) {
        Frame now = frame_at_time(times[row]);
        const float away = leap(body, joints, before, now);
        before = std::move(now);
        if (away < std::max(spikes::least_leap, spikes::least_speed * (times[row] - times[row - 1]))) {
            continue;
        }
        std::size_t next = row + 1;
        while (next < times.size() && next <= row + spikes::longest &&
               between(row - 1, next) > spikes::returns * away) {
            ++next;
        }
        if (next <= row + spikes::longest &&
            (next < times.size() || (row > 1 && between(row - 2, row - 1) < spikes::returns * away))) {
            bad.insert(bad.end(), times.begin() + row, times.begin() + next);
            row = std::min(next, times.size() - 1);
            before = frame_at_time(times[row]);
        } else if (row == 1 && between(1, 2) < spikes::returns * away && end_of_calibration(scene, clip, body) == 0) {
            bad.push_back(times[0]);
        }
    }
    if (bad.empty()) {
        return std::nullopt;
    }
    warn(warnings, WarningKind::repaired, "clip \"{}\" leaps away and back in {} {}, first at {:.3f} s; bridged",
         clip.name, bad.size(), bad.size() == 1 ? "frame" : "frames", bad[0]);
    Clip mended = clip;
    for (Track& track : mended.tracks) {
        drop_keys(track, bad);
    }
    return mended;
}

float end_of_calibration(const Scene& scene, const Clip& clip, const Body& body) {
    namespace calibration = tuned::calibration;
    const std::span<const float> times = key_times(clip);
    FrameSampler frame_at_time(scene, clip, body);
    if (times.size() < calibration::fewest_keys || times[1] - times[0] > calibration::longest_gap || !is_biped(body) ||
        posture_fault(body, frame_at_time(times[0])) > body_tuning::posture::neutral) {
        return 0;
    }
    const auto change = [&](std::size_t key) {
        return limb_change(body, frame_at_time(times[key]), frame_at_time(times[key + 1]));
    };
    std::size_t key = 1;
    while (key + 2 < times.size() && times[key + 1] - times[0] < calibration::smear &&
           change(key) > calibration::smeared) {
        ++key;
    }
    return change(0) > std::max(calibration::least_jump, calibration::jump_ratio * change(key)) ? times[key] : 0;
}

} // namespace sinew::retargeting
