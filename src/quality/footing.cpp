#include "quality/footing.h"

#include "quality/tuning.h"

#include <sinew/animation.h>

namespace sinew::quality {
namespace {

/// Of each of X and Z by itself.
glm::vec3 median_slip(std::vector<glm::vec3> slips) {
    glm::vec3 middle(0);
    for (int axis = 0; axis < 3 && !slips.empty(); axis += 2) {
        const auto half = slips.begin() + std::ssize(slips) / 2;
        std::ranges::nth_element(slips, half, {}, [axis](const glm::vec3& slip) { return slip[axis]; });
        middle[axis] = (*half)[axis];
    }
    return middle;
}

} // namespace

Frame frame_of(const Scene& scene, const Body& body, const Clip& clip, float time) {
    Pose pose;
    sample(scene, clip, time, pose);
    return frame_at(body, local_to_model(scene, pose));
}

Footing::Footing(const Scene& scene, const Body& body) : scene_(&scene), body_(&body) {
    const std::vector<Hull> hulls = joint_hulls(scene, body);
    for (const Chain& chain : body.chains) {
        const Hull flesh = chain_hull(hulls, chain);
        whole_.insert(whole_.end(), flesh.begin(), flesh.end());
        if (stands_on(body, chain)) {
            std::ranges::copy(foot_hull(body, hulls, chain.limb), std::back_inserter(feet_));
        }
    }
    whole_.insert(whole_.end(), feet_.begin(), feet_.end());
}

float Footing::floor_of(std::vector<float> lowest) const {
    std::erase_if(lowest, [](float height) { return !std::isfinite(height); });
    std::ranges::sort(lowest);
    const float usual = lowest.empty() ? 0 : lowest[lowest.size() / 4];
    if (!body_->stands_in_scene) {
        return usual;
    }
    const float stage = body_->stage.translation.y;
    return std::abs(usual) < std::min(std::abs(usual - stage), tuning::feet::own_floor * body_->size) ? 0 : stage;
}

std::optional<glm::vec3> Footing::least_slip(const Frame& from, const Frame& to, float floor,
                                             const glm::vec3& ground) const {
    std::optional<glm::vec3> least;
    for (const HullPoint& point : feet_) {
        const glm::vec3 before = place(*body_, point, from);
        const glm::vec3 after = place(*body_, point, to);
        const glm::vec3 slip = horizontal(after - before) - ground;
        if (std::max(before.y, after.y) < floor + tuning::feet::contact * body_->size &&
            glm::length(slip) < (least ? glm::length(*least) : std::numeric_limits<float>::infinity())) {
            least = slip;
        }
    }
    return least;
}

bool Footing::measure(const Clip& clip, ClipQuality& quality) const {
    namespace feet = tuning::feet;
    const float seconds = duration(clip);
    const float steps = std::clamp(std::round(seconds * feet::rate), 1.0F, feet::most_frames);
    const float gap = seconds / steps;
    std::vector<Frame> frames;
    std::vector<float> lowest;
    for (int step = 0; step <= static_cast<int>(steps); ++step) {
        frames.push_back(frame_of(*scene_, *body_, clip, gap * static_cast<float>(step)));
        lowest.push_back(lowest_point(*body_, whole_, frames.back()));
    }
    const float floor = floor_of(lowest);
    quality.floor_penetration = std::max(0.0F, floor - std::ranges::min(lowest));
    if (seconds < 1 / feet::rate) {
        return least_slip(frames[0], frames[0], floor, glm::vec3(0)).has_value();
    }
    const std::vector<glm::vec3> path = travel(*body_, frames, 1 / gap);
    for (std::size_t i = 1; i < path.size(); ++i) {
        quality.speed += glm::distance(path[i - 1], path[i]) / seconds;
    }
    const float moment = steps < feet::most_frames ? gap : 1 / feet::rate;
    const auto slips_over = [&](const glm::vec3& ground) {
        std::vector<glm::vec3> slips;
        for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
            const float later = gap * static_cast<float>(i) + moment;
            if (const auto slip = least_slip(frames[i], frame_of(*scene_, *body_, clip, later), floor, ground)) {
                slips.push_back(*slip);
            }
        }
        return slips;
    };
    std::vector<glm::vec3> slips = slips_over(glm::vec3(0));
    // In a gait in place, the ground moves under the body.
    if (const glm::vec3 ground = median_slip(slips);
        quality.speed == 0 && glm::length(ground) > feet::treadmill * body_->size * moment) {
        const glm::vec3 nearer = ground + median_slip(slips_over(ground));
        quality.speed = glm::length(nearer) / moment;
        slips = slips_over(nearer);
    }
    for (const glm::vec3& slip : slips) {
        quality.foot_slide += glm::length(slip) / moment / steps;
    }
    return !slips.empty();
}

} // namespace sinew::quality
