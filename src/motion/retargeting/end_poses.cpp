#include "motion/retargeting/end_poses.h"

#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

bool is_in_mid_stride(const Body& performer, const Performance& performance, std::size_t frame) {
    const glm::vec3 step =
        centre(performer, performance.frames[frame + 1]) - centre(performer, performance.frames[frame]);
    return glm::length(horizontal(step)) * performance.rate > tuned::end_poses::travelling * stride_unit(performer);
}

Frame held_still(const Performance& performance, std::size_t frame, const FitFrames& fit) {
    const auto last = static_cast<std::size_t>(std::ceil(tuned::end_poses::held * performance.rate));
    return fit({.frames = std::vector(last + 1, performance.frames[frame]),
                .last = last,
                .rate = performance.rate,
                .keyed = performance.keyed})
        .back();
}

/// Adds to `frame` a share of the change from `found` to `wanted`.
void add_change(const Frame& found, const Frame& wanted, float share, Frame& frame) {
    for (std::size_t joint = 0; joint < frame.size(); ++joint) {
        const glm::quat change = glm::conjugate(found[joint].turn) * wanted[joint].turn;
        frame[joint].turn = glm::normalize(frame[joint].turn * glm::slerp(unturned, change, share));
        frame[joint].position += share * (wanted[joint].position - found[joint].position);
    }
}

} // namespace

std::vector<std::size_t> shared_ends(const Body& performer, const Performance& performance) {
    if (!performance.keyed || performance.first == performance.last ||
        (performance.loops && is_in_mid_stride(performer, performance, performance.first) &&
         is_in_mid_stride(performer, performance, performance.last - 1))) {
        return {};
    }
    return {performance.first, performance.last};
}

void pin_end_poses(const Body& performer, const Performance& performance, const FitFrames& fit,
                   std::vector<Frame>& frames) {
    const std::size_t steps = performance.last - performance.first;
    const float easing = std::min(tuned::end_poses::easing * performance.rate, static_cast<float>(steps));
    for (const std::size_t end : shared_ends(performer, performance)) {
        const Frame found = frames[end];
        const Frame wanted = held_still(performance, end, fit);
        for (std::size_t i = 0; static_cast<float>(i) < easing; ++i) {
            add_change(found, wanted, 1 - ramp(0, easing, static_cast<float>(i)),
                       frames[end == performance.first ? end + i : end - i]);
        }
    }
}

} // namespace sinew::retargeting
