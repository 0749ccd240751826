#include "motion/editing/footwork.h"

#include "motion/editing/analysis.h"
#include "motion/editing/tuning.h"

#include <sinew/clips.h>

namespace sinew {
namespace {

/// How each point of the feet that is on the floor moves over it in one moment.
using Slips = std::vector<glm::vec3>;

/// Of each of X and Z by itself.
glm::vec3 median_slip(Slips slips) {
    glm::vec3 median(0);
    for (int axis = 0; axis < 3 && !slips.empty(); axis += 2) {
        const auto half = slips.begin() + std::ssize(slips) / 2;
        std::ranges::nth_element(slips, half, {}, [axis](const glm::vec3& slip) { return slip[axis]; });
        median[axis] = (*half)[axis];
    }
    return median;
}

/// For each moment, the stillest point's, against a floor that moves by `ground`. So a foot that only skims the floor
/// while another stands does not count.
Slips least_slips(const std::vector<Slips>& moments, const glm::vec3& ground) {
    Slips least;
    least.reserve(moments.size());
    for (const Slips& slips : moments) {
        least.push_back(
            std::ranges::min(slips, {}, [&](const glm::vec3& slip) { return glm::distance(slip, ground); }) - ground);
    }
    return least;
}

Slips slips_between(const Body& body, std::span<const glm::vec3> from, std::span<const glm::vec3> to, float floor) {
    Slips slips;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const glm::vec3& before = from[i];
        const glm::vec3& after = to[i];
        if (std::max(before.y, after.y) < floor + editing::feet::contact * body.size &&
            std::isfinite(glm::distance(before, after))) {
            slips.push_back(horizontal(after - before));
        }
    }
    return slips;
}

/// What may touch the floor.
struct Underside {
    PreparedHull whole;
    PreparedHull soles;
};

Underside find_underside(const Character& character) {
    const Body& body = character.body();
    Hull whole;
    Hull soles;
    for (const Chain& chain : body.chains) {
        std::ranges::copy(chain_hull(joint_hulls(character), chain), std::back_inserter(whole));
        if (stands_on(body, chain)) {
            std::ranges::copy(foot_hull(body, joint_hulls(character), chain.limb), std::back_inserter(soles));
        }
    }
    whole.insert(whole.end(), soles.begin(), soles.end());
    return {PreparedHull(body, whole), PreparedHull(body, soles)};
}

} // namespace

Footwork measure_footwork(const Character& character, const Clip& clip) {
    namespace feet = editing::feet;
    const Body& body = character.body();
    const auto& [whole, soles] = character.cached(find_underside);
    const float start = start_time(clip);
    const float seconds = duration(clip) - start;
    const float steps = std::clamp(std::round(seconds * feet::rate), 1.0F, feet::most_frames);
    const float gap = seconds / steps;
    const std::vector<Frame> frames = sample_frames(character.scene(), body, clip, static_cast<std::size_t>(steps));
    Signal lowest;
    for (const Frame& frame : frames) {
        lowest.push_back(whole.lowest(frame));
    }
    Footwork found{.floor = floor_of(body, lowest)};
    found.depth = std::max(0.0F, found.floor - std::ranges::min(lowest));

    const bool dense = steps < feet::most_frames;
    const float moment = dense ? gap : 1 / feet::rate;
    FrameSampler sampler(character.scene(), clip, body);
    std::vector<Slips> moments;
    std::vector<glm::vec3> after;
    for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
        const std::vector<glm::vec3> before = dense && i > 0 ? after : soles.places(frames[i]);
        after =
            dense ? soles.places(frames[i + 1]) : soles.places(sampler(start + gap * static_cast<float>(i) + moment));
        if (Slips slips = slips_between(body, before, after, found.floor); !slips.empty()) {
            moments.push_back(std::move(slips));
        }
    }
    found.on_foot = !moments.empty();
    if (seconds < 1 / feet::rate) {
        return found;
    }
    const std::vector<glm::vec3> path = travel(body, frames, 1 / gap);
    for (std::size_t i = 1; i < path.size(); ++i) {
        found.speed += glm::distance(path[i - 1], path[i]) / seconds;
    }
    if (const glm::vec3 ground = median_slip(least_slips(moments, glm::vec3(0)));
        found.speed == 0 && glm::length(ground) > feet::treadmill * body.size * moment) {
        found.treadmill = (ground + median_slip(least_slips(moments, ground))) / moment;
        found.speed = glm::length(found.treadmill);
    }
    for (const glm::vec3& slip : least_slips(moments, found.treadmill * moment)) {
        found.slide += glm::length(slip) / moment / steps;
    }
    return found;
}

} // namespace sinew
