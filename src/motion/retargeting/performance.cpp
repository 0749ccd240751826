#include "motion/retargeting/performance.h"

#include "body/course.h"
#include "motion/key_poses/mannequin.h"
#include "motion/retargeting/capture_faults.h"
#include "motion/retargeting/tuning.h"
#include "platform/fail.h"

namespace sinew::retargeting {
namespace {

/// +Y, unless the performer stands along another axis. One who lies or swims has no feet at that axis's zero.
glm::vec3 up_axis(const Body& body, const std::vector<Frame>& frames) {
    namespace outset = tuned::outset;
    glm::vec3 sum(0);
    float upright = 0;
    for (const Frame& frame : frames) {
        sum += body_up(body, frame);
        upright += angle_between(body_up(body, frame), upward) < outset::upright ? 1.0F : 0.0F;
    }
    const glm::vec3 axis = snap_to_axis(sum, pi);
    if (upright > outset::upright_share * static_cast<float>(frames.size()) || axis == -upward ||
        angle_between(sum, axis) > outset::other_axis) {
        return upward;
    }
    const std::vector<const Chain*> legs = body.all(ChainKind::leg);
    Signal feet;
    for (const Frame& frame : frames) {
        feet.push_back(std::numeric_limits<float>::max());
        for (const Chain* leg : legs) {
            feet.back() = std::min(feet.back(), glm::dot(frame[leg->limb.end].position, axis));
        }
    }
    const bool rests_on_y = body.neutral && angle_between(body.from_scene.rotation * upward, upward) < degree;
    const bool stands_at_zero =
        std::abs(quantile(feet, outset::feet_quantile)) < outset::feet_at_zero * body.leg_length;
    return !rests_on_y || (stands_at_zero && !body.skeleton.has_flesh) ? axis : upward;
}

void move_frames(std::vector<Frame>& frames, const glm::vec3& origin, const glm::quat& turn) {
    for (Frame& frame : frames) {
        for (Placement& placement : frame) {
            placement = {turn * placement.turn, turn * (placement.position - origin)};
        }
    }
}

/// The mean of the first second, which takes out a stride's sway, less its share of a turn that lasts. Where the body
/// turns at once, the first frame's.
glm::vec3 first_facing(const Body& body, std::span<const Frame> clip, float rate) {
    const auto frames_in = [&](float seconds) {
        return std::clamp<std::size_t>(static_cast<std::size_t>(seconds * rate), 1, clip.size());
    };
    const Signal angles = headings(body, clip.first(frames_in(tuned::outset::lasting)));
    const std::span<const float> second = std::span(angles).first(frames_in(1));
    float mean = 0;
    for (const float angle : second) {
        if (std::abs(angle - angles[0]) > tuned::outset::sway) {
            return facing(body, clip.front());
        }
        mean += (angle - angles[0]) / static_cast<float>(second.size());
    }
    const auto up_to = [](float value, float most) {
        return std::clamp(value, std::min(most, 0.0F), std::max(most, 0.0F));
    };
    const float turn = up_to(second.back() - angles[0], angles.back() - angles[0]);
    return glm::angleAxis(angles[0] + up_to(mean - turn / 2, mean), upward) * forward;
}

/// Turns and moves the performance to set out from the origin along +Z.
void set_out(const Body& body, Performance& performance) {
    namespace outset = tuned::outset;
    const std::span<const Frame> clip = performance.kept(performance.frames);
    glm::vec3 ahead = first_facing(body, clip, performance.rate);
    const glm::vec3 origin = horizontal(centre(body, clip.front()));
    const glm::vec3 way = horizontal(centre(body, clip.back())) - origin;
    // A clip that was authored on a character keeps its stance, though it stands side-on or a little off its mark.
    if (body.stands_in_scene && glm::length(origin) < stride_unit(body) &&
        angle_between(ahead, forward) <
            (body.skeleton.has_flesh || performance.keyed ? outset::stance : outset::snap)) {
        return;
    }
    const bool straight =
        performance.loops ? !performance.curves : std::abs(curve_of(body, clip, performance.rate)) < outset::straight;
    const bool goes_ahead =
        straight && glm::length(way) > stride_unit(body) && angle_between(ahead, way) < outset::along_travel;
    ahead = goes_ahead ? way : snap_to_axis(ahead, outset::snap);
    move_frames(performance.frames, origin, glm::conjugate(heading_of(ahead)));
}

/// The up of a capture is not known yet.
bool is_cycle(const Body& body, const Frame& first, const Frame& last) {
    const glm::vec3 up = body.stands_in_scene ? upward : snap_to_axis(body_up(body, first), pi);
    return ends_as_it_starts(body, first, last, {across(centre(body, last) - centre(body, first), up)});
}

/// Spreads the gap between a cycle's ends as the editor will, so that feet are planted for the loop that it becomes.
/// Returns the move from its first frame to its last.
Transform spread_gap(const Body& body, std::span<Frame> frames, float rate, bool curves) {
    Frame first = frames.front();
    const Frame last = frames.back();
    Transform lap = lap_between(body, first, last, curves ? 0 : 2 * pi);
    if (!curves && glm::length(lap.translation) < tuned::sampling::least_lap * stride_unit(body)) {
        lap = {};
    }
    displace(first, lap);
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const float share = closed_share(static_cast<float>(i) / rate, static_cast<float>(frames.size() - 1) / rate);
        for (std::size_t joint = 0; share > 0 && joint < first.size(); ++joint) {
            Placement& placement = frames[i][joint];
            const glm::quat gap = glm::conjugate(last[joint].turn) * first[joint].turn;
            placement.turn = glm::normalize(placement.turn * glm::slerp(unturned, gap, share));
            placement.position += share * (first[joint].position - last[joint].position);
        }
    }
    return lap;
}

/// Keeps the clip's own frames, and surrounds them with more turns of the loop.
void repeat_loop(const Body& body, Performance& performance) {
    const std::span<const Frame> own = performance.kept(performance.frames);
    std::vector<Frame> cycle(own.begin(), own.end());
    const Transform lap = spread_gap(body, cycle, performance.rate, performance.curves);
    const std::ptrdiff_t period = std::ssize(cycle) - 1;
    const auto context = static_cast<std::ptrdiff_t>(tuned::sampling::context * performance.rate);
    performance.frames.clear();
    for (std::ptrdiff_t i = -context; i <= period + context; ++i) {
        const std::ptrdiff_t phase = (i % period + period) % period;
        const std::ptrdiff_t turns = (i - phase) / period;
        performance.frames.push_back(cycle[phase]);
        for (std::ptrdiff_t turn = 0; turn < std::abs(turns); ++turn) {
            displace(performance.frames.back(), turns < 0 ? reversed(lap) : lap);
        }
    }
    performance.first = context;
    performance.last = context + period;
}

} // namespace

Performance perform(const Scene& scene, const Clip& clip, const Body& body, Timing timing, bool loop, bool keep_place) {
    FrameSampler sampler(scene, clip, body);
    const float earliest = end_of_calibration(scene, clip, body);
    const auto frame_at_time = [&](float time) {
        Frame frame = sampler(std::max(earliest, time));
        for (const Index joint : body.skeleton.order) {
            if (body.chain_of[joint] != none &&
                !(glm::length(frame[joint].position) < tuned::sampling::out_of_range * stride_unit(body))) {
                fail(ErrorKind::failed, "the motion's joints fly out of all range at {:.2f} s", time);
            }
        }
        return frame;
    };
    Performance performance{.rate = static_cast<float>(1 / timing.step)};
    performance.loops = loop || is_cycle(body, frame_at_time(timing.start), frame_at_time(timing.end));
    const auto context = [&, step = timing.step](float seconds) {
        return performance.loops ? 0 : static_cast<std::size_t>(std::min(seconds, tuned::sampling::context) / step);
    };
    if (performance.loops) {
        timing.stretch_to_end();
    }
    performance.first = context(timing.start);
    performance.last = performance.first + timing.steps;
    for (std::size_t i = 0, count = performance.last + 1 + context(duration(clip) - timing.end); i < count; ++i) {
        performance.frames.push_back(
            frame_at_time(timing.at(static_cast<double>(i) - static_cast<double>(performance.first))));
    }
    performance.keyed = body.stands_in_scene && motions::is_mannequin(scene);
    const bool on_stage = performance.keyed || (body.stands_in_scene && body.skeleton.has_flesh);
    const glm::vec3 up = on_stage ? upward : up_axis(body, performance.frames);
    if (body.stands_in_scene && up == upward) {
        move_frames(performance.frames, body.stage.translation, glm::conjugate(body.stage.rotation));
    } else {
        move_frames(performance.frames, glm::vec3(0), swing(up, upward));
    }
    performance.curves = loop && std::abs(curve_of(body, performance.frames, performance.rate)) > least_curve;
    if (!keep_place) {
        set_out(body, performance);
    }
    if (performance.loops) {
        repeat_loop(body, performance);
    }
    return performance;
}

void mirror(Body& body, Performance& performance) {
    for (Joint& joint : body.skeleton.joints) {
        joint.position.x = -joint.position.x;
        joint.centre.x = -joint.centre.x;
    }
    for (Chain& chain : body.chains) {
        if (chain.side != BodySide::middle) {
            chain.side = chain.side == BodySide::left ? BodySide::right : BodySide::left;
        }
    }
    std::ranges::for_each(performance.frames, flip);
}

} // namespace sinew::retargeting
