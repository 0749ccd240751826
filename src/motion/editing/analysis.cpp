#include "motion/editing/analysis.h"

#include "motion/editing/tuning.h"
#include "motion/named_motions.h"

#include <sinew/clips.h>

namespace sinew {
namespace {

/// How far each joint is in `to` from where `lap` takes it in `from`, as the body in `to` sees it.
class PoseChange {
public:
    PoseChange(const Body& body, const Frame& from, const Frame& to, const Transform& lap) {
        const glm::quat back = glm::conjugate(heading_of(facing(body, to)));
        for (const Index joint : branch(body.skeleton, body.root)) {
            offsets_.push_back(back * (to[joint].position - lap.rotation * from[joint].position - lap.translation));
        }
    }

    [[nodiscard]] float dot(const PoseChange& other) const {
        float sum = 0;
        for (std::size_t i = 0; i < offsets_.size(); ++i) {
            sum += glm::dot(offsets_[i], other.offsets_[i]);
        }
        return sum;
    }

    [[nodiscard]] float length() const { return std::sqrt(dot(*this)); }

    [[nodiscard]] float largest() const {
        float most = 0;
        for (const glm::vec3& offset : offsets_) {
            const float distance = glm::length(offset);
            most = std::isnan(distance) ? std::numeric_limits<float>::infinity() : std::max(most, distance);
        }
        return most;
    }

private:
    std::vector<glm::vec3> offsets_;
};

} // namespace

Frame FrameSampler::operator()(float time) {
    sample(scene_, clip_, time, pose_);
    local_to_model(scene_, pose_, model_);
    return frame_at(body_, model_);
}

std::vector<Frame> sample_frames(const Scene& scene, const Body& body, const Clip& clip, std::size_t steps) {
    FrameSampler sampler(scene, clip, body);
    const float start = start_time(clip);
    const double seconds = duration(clip) - start;
    std::vector<Frame> frames;
    for (std::size_t i = 0; i <= steps; ++i) {
        frames.push_back(
            sampler(start + static_cast<float>(seconds * static_cast<double>(i) / static_cast<double>(steps))));
    }
    return frames;
}

Transform lap_between(const Body& body, const Frame& first, const Frame& last, float least_turn) {
    const float turn =
        twist_angle(heading_of(facing(body, last)) * glm::conjugate(heading_of(facing(body, first))), upward);
    const glm::vec3 start = centre(body, first);
    return step_from(start, horizontal(centre(body, last) - start), std::abs(turn) > least_turn ? turn : 0.0F);
}

bool ends_as_it_starts(const Body& body, const Frame& first, const Frame& last, const Transform& lap) {
    return PoseChange(body, first, last, lap).largest() < editing::looping::closed * stride_unit(body);
}

bool is_loop(const Scene& scene, const Body& body, const Clip& clip) {
    namespace loop = editing::looping;
    const float start = start_time(clip);
    const float end = duration(clip) - start;
    if (end < 2 * loop::frame) {
        return false;
    }
    FrameSampler sampler(scene, clip, body);
    const auto change = [&](float from, float to) {
        const Frame before = sampler(start + from);
        const Frame after = sampler(start + to);
        return PoseChange(body, before, after, lap_between(body, before, after, 0));
    };
    const PoseChange leaving = change(0, loop::frame);
    const PoseChange arriving = change(end - loop::frame, end);
    const float step = std::max(leaving.largest(), arriving.largest());
    if (!(change(0, end).largest() < std::max(loop::nearly_closed * body.size, loop::last_step * step))) {
        return false;
    }
    if (const NamedMotion* motion = find_named_motion(clip.name)) {
        return motion->loops;
    }
    float speed = 0;
    for (int i = 0; i < loop::moments; ++i) {
        const float time = (end - loop::frame) * (static_cast<float>(i) + 0.5F) / loop::moments;
        speed += change(time, time + loop::frame).length() / loop::moments;
    }
    constexpr std::array<std::string_view, 14> cycles{"idle", "walk", "run",   "jog",    "sprint", "trot", "gallop",
                                                      "fly",  "swim", "crawl", "strafe", "sneak",  "loop", "cycl"};
    return is_named_as(clip, cycles) || (std::min(leaving.length(), arriving.length()) > loop::flowing * speed &&
                                         leaving.dot(arriving) > loop::onward * leaving.length() * arriving.length());
}

bool is_named_as(const Clip& clip, std::span<const std::string_view> stems) {
    return std::ranges::any_of(words_of(clip.name), [&](const std::string& word) {
        return std::ranges::any_of(stems, [&](std::string_view stem) { return word.starts_with(stem); });
    });
}

float lowest_level(Signal lowest) {
    std::erase_if(lowest, [](float height) { return !std::isfinite(height); });
    return quantile(std::move(lowest), editing::feet::low_quantile);
}

float floor_of(const Body& body, const Signal& lowest) {
    const float level = lowest_level(lowest);
    if (!body.stands_in_scene) {
        return level;
    }
    const float stage = body.stage.translation.y;
    return std::abs(level) < std::min(std::abs(level - stage), editing::feet::at_zero * body.size) ? 0 : stage;
}

} // namespace sinew
