#include "body/course.h"

#include "body/tuning.h"

namespace sinew {

Signal headings(const Body& body, std::span<const Frame> frames) {
    Signal angles;
    for (const Frame& frame : frames) {
        const glm::vec3 ahead = facing(body, frame);
        const float heading = std::atan2(ahead.x, ahead.z);
        if (angles.empty()) {
            angles.push_back(heading);
        } else {
            const bool tumbles = angle_between(body_up(body, frame), upward) > body_tuning::biped::steepest_level;
            angles.push_back(angles.back() + (tumbles ? 0.0F : std::remainder(heading - angles.back(), 2 * pi)));
        }
    }
    return angles;
}

float curve_of(const Body& body, std::span<const Frame> frames, float rate) {
    const std::size_t last = frames.size() - 1;
    const std::size_t second = std::min(static_cast<std::size_t>(rate), last / 2);
    const auto way = [&](std::size_t from) {
        return horizontal(centre(body, frames[from + second]) - centre(body, frames[from]));
    };
    const glm::vec3 leaving = way(0);
    const glm::vec3 arriving = way(last - second);
    if (!(std::min(glm::length(leaving), glm::length(arriving)) >
          body_tuning::path::least_travel * stride_unit(body))) {
        return 0;
    }
    // On an arc, the two ways differ by the turn less that of one second, which is at least half of it.
    const Signal angles = headings(body, frames);
    const float turn = angles.back() - angles.front();
    const float on_arc = turn * (1 - static_cast<float>(second) / static_cast<float>(last));
    const float bend = std::atan2(arriving.x, arriving.z) - std::atan2(leaving.x, leaving.z);
    return std::abs(std::remainder(bend - on_arc, 2 * pi)) < std::abs(turn) / 3 ? turn : 0.0F;
}

Transform step_from(const glm::vec3& from, const glm::vec3& way, float turn) {
    const glm::quat rotation = glm::angleAxis(turn, upward);
    return {way + (from - rotation * from), rotation};
}

std::vector<Transform> course(const Body& body, std::span<const Frame> frames, float rate, bool turning) {
    const Signal angles =
        turning ? blurred(headings(body, frames), body_tuning::path::turn_sway * rate) : Signal(frames.size(), 0.0F);
    const glm::vec3 start = centre(body, frames.front());
    std::vector<Transform> motions;
    for (const glm::vec3& way : travel(body, frames, rate)) {
        motions.push_back(step_from(start, way, angles[motions.size()] - angles.front()));
    }
    return motions;
}

Transform reversed(const Transform& motion) {
    const glm::quat back = glm::conjugate(motion.rotation);
    return {back * -motion.translation, back};
}

void displace(Frame& frame, const Transform& motion) {
    for (Placement& placement : frame) {
        placement = {motion.rotation * placement.turn, motion.rotation * placement.position + motion.translation};
    }
}

} // namespace sinew
