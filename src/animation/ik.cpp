#include "geometry/rotations.h"

#include <sinew/ik.h>

namespace sinew {
namespace {

glm::quat limited(const glm::quat& turn, float limit) {
    const float angle = 2 * std::atan2(glm::length(glm::vec3(turn.x, turn.y, turn.z)), std::abs(turn.w));
    return angle > limit ? glm::slerp(unturned, turn, std::max(limit, 0.0F) / angle) : turn;
}

void turn_from(std::size_t joint, const glm::quat& turn, std::span<glm::vec3> points, std::span<glm::quat> turns) {
    for (std::size_t i = joint + 1; i < points.size(); ++i) {
        points[i] = points[joint] + turn * (points[i] - points[joint]);
        if (i <= turns.size()) {
            turns[i - 1] = glm::normalize(turn * turns[i - 1]);
        }
    }
}

} // namespace

TwoBoneTurns solve_two_bones(const TwoBoneIk& limb) {
    const glm::vec3 upper = limb.middle - limb.root;
    const glm::vec3 lower = limb.end - limb.middle;
    const glm::vec3 wanted = limb.goal - limb.root;
    const glm::vec3 axis = unit_or(limb.hinge, leftward);
    const glm::vec3 flat_upper = across(upper, axis);
    const glm::vec3 flat_lower = across(lower, axis);
    const float lever = 2 * glm::length(flat_upper) * glm::length(flat_lower);
    glm::quat bend = unturned;
    if (lever > 0) {
        // The law of cosines, in the plane of the hinge.
        const float fixed =
            glm::dot(upper, upper) + glm::dot(lower, lower) + 2 * glm::dot(upper, axis) * glm::dot(lower, axis);
        const float angle = std::acos(std::clamp((glm::dot(wanted, wanted) - fixed) / lever, -1.0F, 1.0F));
        const float now =
            std::atan2(glm::dot(glm::cross(flat_upper, flat_lower), axis), glm::dot(flat_upper, flat_lower));
        bend = glm::angleAxis(angle - now, axis);
    }
    const glm::quat aim = swing(upper + bend * lower, wanted);
    return {aim, aim * bend};
}

glm::quat solve_aim(const AimIk& aim) {
    return limited(swing(aim.forward, aim.goal - aim.joint), aim.limit);
}

// Cyclic coordinate descent (Wang and Chen 1991). Each step is capped, which spreads the bend along the chain.
float solve_chain(const ChainIk& chain, std::span<glm::vec3> points, std::span<glm::quat> turns) {
    constexpr float largest_step = 15 * degree;
    std::ranges::fill(turns, unturned);
    if (points.empty()) {
        return 0;
    }
    float length = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        length += glm::distance(points[i - 1], points[i]);
    }
    const auto miss = [&] { return glm::distance(points.back(), chain.goal); };
    for (int pass = 0; pass < chain.iterations && miss() > chain.tolerance * length; ++pass) {
        const float before = miss();
        for (std::size_t i = points.size() - 1; i-- > 0;) {
            turn_from(i, solve_aim({points[i], points.back() - points[i], chain.goal, largest_step}), points, turns);
        }
        const bool stuck = pass == 0 && before - miss() < chain.tolerance * length;
        if (stuck && points.size() > 2 && glm::distance(points[0], chain.goal) < length) {
            // A straight chain that points at its goal needs a kink before it can shorten.
            const glm::vec3 axis = perpendicular(unit_or(points.back() - points[0], upward));
            turn_from((points.size() - 1) / 2, glm::angleAxis(3 * largest_step, axis), points, turns);
        }
    }
    return miss();
}

} // namespace sinew
