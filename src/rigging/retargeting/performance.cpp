#include "performance.h"

#include "platform/fail.h"
#include "signals.h"

#include <sinew/animation.h>

namespace sinew::retargeting {
namespace {

/// Seconds on either side of a trimmed or looping clip: several steps, and longer than any filter remembers.
constexpr float context_seconds = 3;

/// Frames times joints: 1 GB, or 75 minutes of 60 joints at 120 frames a second.
constexpr double most_placements = 1U << 25U;

/// The times of the keys of the clip's densest track.
std::span<const float> key_times(const Clip& clip) {
    std::span<const float> times;
    for (const Track& track : clip.tracks) {
        times = track.times.size() > times.size() ? track.times : times;
    }
    return times;
}

float key_rate(const Clip& clip) {
    const std::span<const float> times = key_times(clip);
    Signal gaps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        gaps.push_back(times[i] - times[i - 1]);
    }
    return gaps.empty() ? 0.0F : 1 / quantile(gaps, 0.25F);
}

class Sampler {
public:
    Sampler(const Scene& scene, const Clip& clip, const Figure& figure)
        : scene_(scene), clip_(clip), figure_(figure), pose_(default_pose(scene)), model_(scene.nodes.size()) {}

    Frame operator()(float time) {
        sample(scene_, clip_, time, pose_);
        local_to_model(scene_, pose_, model_);
        Frame frame = frame_at(figure_, model_);
        for (const Placement& placement : frame) {
            if (!(glm::length(placement.position) < 1e6F * figure_.leg_length)) {
                fail(ErrorKind::failed, "the motion's joints fly out of all range at {:.2f} s", time);
            }
        }
        return frame;
    }

private:
    const Scene& scene_;
    const Clip& clip_;
    const Figure& figure_;
    Pose pose_;
    std::vector<Affine> model_;
};

/// The mean angle between the limbs' bones in two frames.
float limb_change(const Figure& figure, const Frame& a, const Frame& b) {
    float sum = 0;
    for (const Limb& limb : figure.anatomy.limbs) {
        for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
            sum += angle_between(a[to].position - a[from].position, b[to].position - b[from].position);
        }
    }
    return sum / 8;
}

/// Where the first key is a calibration pose, neutral and left with a jump, the time of the first true one. Otherwise
/// 0. That is the second key, unless a filter has smeared the jump over a few more.
float end_of_calibration(const Figure& figure, const Clip& clip, Sampler& frame_at_time) {
    constexpr float longest_smear = 0.05F; // Seconds.
    const std::span<const float> times = key_times(clip);
    if (times.size() < 3 || times[1] - times[0] > 0.11F ||
        posture_fault(figure, frame_at_time(times[0])) > most_neutral_fault) {
        return 0;
    }
    const auto change = [&](std::size_t key) {
        return limb_change(figure, frame_at_time(times[key]), frame_at_time(times[key + 1]));
    };
    std::size_t key = 1;
    while (key + 2 < times.size() && times[key + 1] - times[0] < longest_smear && change(key) > 5 * degree) {
        ++key;
    }
    return change(0) > std::max(10 * degree, 3 * change(key)) ? times[key] : 0;
}

/// +Y, unless the performer stands along another axis. One who lies or swims has no feet at that axis's zero.
glm::vec3 up_axis(const Figure& figure, const std::vector<Frame>& frames) {
    glm::vec3 sum(0);
    std::size_t upright = 0;
    for (const Frame& frame : frames) {
        sum += body_up(figure, frame);
        upright += angle_between(body_up(figure, frame), upward) < 40 * degree ? 1 : 0;
    }
    const glm::vec3 axis = snap_to_axis(sum, pi);
    if (upright * 10 > frames.size() || axis == -upward || angle_between(sum, axis) > 25 * degree) {
        return upward;
    }
    Signal feet;
    for (const Frame& frame : frames) {
        feet.push_back(std::min(glm::dot(frame[figure.limb(left_leg).end].position, axis),
                                glm::dot(frame[figure.limb(right_leg).end].position, axis)));
    }
    const bool stands_at_zero = std::abs(quantile(feet, 0.2F)) < 0.3F * figure.leg_length;
    return !figure.stands_in_scene || (stands_at_zero && !figure.skeleton.has_flesh) ? axis : upward;
}

void move_frames(std::vector<Frame>& frames, const glm::vec3& origin, const glm::quat& turn) {
    for (Frame& frame : frames) {
        for (Placement& placement : frame) {
            placement = {turn * placement.turn, turn * (placement.position - origin)};
        }
    }
}

/// Turns and moves the performance to set out from the origin along +Z.
void set_out(const Figure& figure, Performance& performance) {
    const std::span<const Frame> clip(&performance.frames[performance.first], performance.last - performance.first + 1);
    glm::vec3 facing(0);
    for (const Frame& frame : clip.first(std::min(clip.size(), static_cast<std::size_t>(performance.rate)))) {
        facing += glm::cross(line_through(figure, frame, left_leg) + line_through(figure, frame, left_arm), upward);
    }
    glm::vec3 origin = horizontal(centre(figure, clip.front()));
    const glm::vec3 travel = horizontal(centre(figure, clip.back())) - origin;
    // A clip that was authored on a character keeps its stance, though it stands side-on or a little off its mark.
    const bool authored = figure.skeleton.has_flesh && glm::distance(origin, figure.home) < figure.leg_length;
    if (authored && angle_between(facing, figure.heading * forward) < 80 * degree) {
        facing = figure.heading * forward;
        origin = figure.home;
    } else if (glm::length(travel) > figure.leg_length && angle_between(facing, travel) < 25 * degree) {
        facing = travel;
    } else {
        facing = snap_to_axis(facing, 10 * degree);
    }
    move_frames(performance.frames, origin, glm::conjugate(heading_of(facing)));
}

bool ends_as_it_starts(const Figure& figure, const Frame& first, const Frame& last) {
    constexpr float tolerance = 0.01F; // Leg lengths.
    const glm::vec3 travel = horizontal(centre(figure, last) - centre(figure, first));
    return std::ranges::all_of(branch(figure.skeleton, figure.anatomy.hips), [&](Index joint) {
        return glm::distance(first[joint].position + travel, last[joint].position) < tolerance * figure.leg_length;
    });
}

/// Keeps the clip's own frames, and surrounds them with more turns of the loop.
void repeat_loop(const Figure& figure, Performance& performance) {
    std::vector<Frame> cycle(performance.frames.begin() + performance.first,
                             performance.frames.begin() + performance.last + 1);
    const glm::vec3 travel = close_loop(figure, cycle, performance.rate);
    const std::ptrdiff_t period = std::ssize(cycle) - 1;
    const auto context = static_cast<std::ptrdiff_t>(context_seconds * performance.rate);
    performance.frames.clear();
    for (std::ptrdiff_t i = -context; i <= period + context; ++i) {
        const std::ptrdiff_t phase = (i % period + period) % period;
        const std::ptrdiff_t turns = (i - phase) / period;
        performance.frames.push_back(cycle[phase]);
        shift(performance.frames.back(), travel * static_cast<float>(turns));
    }
    performance.first = context;
    performance.last = context + period;
}

} // namespace

Performance perform(const Scene& scene, const Clip& clip, const Figure& figure, const RetargetOptions& options) {
    const float length = duration(clip);
    const float start = options.trim_start;
    const float end = std::min(options.trim_end.value_or(length), length);
    if (!(start >= 0 && (start < end || (start == 0 && length == 0)))) {
        fail(ErrorKind::bad_argument, "nothing is left from {} s to {} s of a clip that lasts {:.2f} s", start,
             options.trim_end.value_or(length), length);
    }
    const float rate = std::clamp(std::max(key_rate(clip), options.fps.value_or(0)), 30.0F, 120.0F);
    const double steps = std::max(1.0, std::round(double{end - start} * rate));
    if (steps * static_cast<double>(std::max(figure.skeleton.joints.size(), scene.nodes.size() / 8)) >
        most_placements) {
        fail(ErrorKind::limit, "a clip of {:.0f} s is too long to retarget at once; trim it", end - start);
    }
    const double step = (end - start) / steps;
    const auto context = [&](float seconds) {
        return step * rate > 0.5 ? static_cast<std::size_t>(std::min(seconds, context_seconds) / step) : 0;
    };
    Performance performance{.first = context(start), .duration = end - start};
    performance.last = performance.first + static_cast<std::size_t>(steps);
    performance.rate = step * rate > 0.5 ? static_cast<float>(1 / step) : rate;
    Sampler frame_at_time(scene, clip, figure);
    const float earliest = end_of_calibration(figure, clip, frame_at_time);
    for (std::size_t i = 0, count = performance.last + 1 + context(length - end); i < count; ++i) {
        const double time = start + step * (static_cast<double>(i) - static_cast<double>(performance.first));
        performance.frames.push_back(frame_at_time(std::max(earliest, static_cast<float>(time))));
    }
    move_frames(performance.frames, glm::vec3(0), swing(up_axis(figure, performance.frames), upward));
    set_out(figure, performance);
    performance.loops = options.loop || ends_as_it_starts(figure, performance.frames[performance.first],
                                                          performance.frames[performance.last]);
    if (performance.loops) {
        repeat_loop(figure, performance);
    }
    return performance;
}

glm::vec3 close_loop(const Figure& figure, std::span<Frame> frames, float rate) {
    constexpr float easing_seconds = 1;
    constexpr float least_travel = 0.2F; // Leg lengths. Less is drift, which would add up as the loop repeats.
    const Frame first = frames.front();
    const Frame last = frames.back();
    glm::vec3 travel = horizontal(centre(figure, last) - centre(figure, first));
    travel *= glm::length(travel) < least_travel * figure.leg_length ? 0.0F : 1.0F;
    const auto final_index = static_cast<float>(frames.size() - 1);
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const float share =
            ramp(std::max(0.0F, final_index - easing_seconds * rate), final_index, static_cast<float>(i));
        for (std::size_t joint = 0; share > 0 && joint < first.size(); ++joint) {
            Placement& placement = frames[i][joint];
            const glm::quat gap = glm::conjugate(last[joint].turn) * first[joint].turn;
            placement.turn = glm::normalize(placement.turn * glm::slerp(unturned, gap, share));
            placement.position += share * (first[joint].position + travel - last[joint].position);
        }
    }
    return travel;
}

void keep_in_place(const Figure& figure, std::span<Frame> frames, float rate) {
    constexpr float sway_seconds = 0.5F; // A blur this wide leaves 2% of the sway of a walk in the path.
    Signal x;
    Signal z;
    for (const Frame& frame : frames) {
        x.push_back(centre(figure, frame).x);
        z.push_back(centre(figure, frame).z);
    }
    const glm::vec3 start(x[0], 0, z[0]);
    x = blurred(x, sway_seconds * rate);
    z = blurred(z, sway_seconds * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], start - glm::vec3(x[i], 0, z[i]));
    }
}

} // namespace sinew::retargeting
