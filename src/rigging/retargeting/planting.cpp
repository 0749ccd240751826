// After Kovar, Schreiner and Gleicher, "Footskate Cleanup for Motion Capture Editing" (2002): place the ankles, then
// the root, then solve the legs. Here each path is one least-squares fit, so no correction starts or stops abruptly.
#include "planting.h"

#include "hull.h"

namespace sinew::retargeting {
namespace {

/// Seconds over which a foot's path holds its course against the pull of the pose.
constexpr float swinging_memory = 0.06F;
constexpr float planted_memory = 1.2F;

/// Seconds over which the body eases into a correction.
constexpr float body_easing = 0.06F;

using Points = std::vector<glm::vec3>;

struct Leg {
    Limb limb;
    const std::vector<Footing>* footings = nullptr;
    Hull sole;
    Points goals; ///< Of the ankle.
};

/// How surely the foot's height is the floor's to decide.
float grounded(const Footing& footing) {
    return std::max(footing.planted, 1 - ramp(0.01F, 0.05F, footing.clearance));
}

/// Where the ankle would be with the sole as far above the floor as the performer's. In the air, the pose decides.
Points wanted_ankles(const Figure& figure, const Leg& leg, const std::vector<Frame>& frames) {
    Points ankles;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Footing& footing = (*leg.footings)[i];
        const float clearance = footing.clearance * figure.leg_length;
        const float sole = lowest_point(figure, leg.sole, frames[i]);
        const float wanted = glm::mix(std::max(sole, 0.5F * clearance), clearance, grounded(footing));
        ankles.push_back(frames[i][leg.limb.end].position + upward * (wanted - sole));
    }
    return ankles;
}

/// How a planted ankle moves into frame `i`: as the performer's does, or about its own ball, and without the creep
/// that a capture has.
glm::vec3 planted_step(const Figure& figure, const Leg& leg, const std::vector<Frame>& frames, std::size_t i,
                       bool glides) {
    const Footing& now = (*leg.footings)[i];
    const Footing& before = (*leg.footings)[i - 1];
    const glm::vec3 ball = ankle_to_ball(figure, leg.limb);
    const glm::vec3 roll = frames[i - 1][leg.limb.end].turn * ball - frames[i][leg.limb.end].turn * ball;
    const glm::vec3 by_ankle = (now.ankle - before.ankle) * figure.leg_length;
    const glm::vec3 by_ball = (now.ball - before.ball) * figure.leg_length + roll;
    const float held = glides ? 0.0F : now.still * (1 - ramp(0, 0.02F, now.clearance));
    return (horizontal(glm::mix(by_ankle, by_ball, now.on_ball)) + upward * by_ankle.y) * (1 - held);
}

Points ankle_goals(const Figure& figure, const Leg& leg, const std::vector<Frame>& frames, float rate, bool glides) {
    Points goals = wanted_ankles(figure, leg, frames);
    std::array<std::vector<Wish>, 3> wishes;
    for (std::size_t i = 0; i < goals.size(); ++i) {
        const Footing& footing = (*leg.footings)[i];
        const glm::vec3 free_step = i > 0 ? goals[i] - goals[i - 1] : glm::vec3(0);
        const glm::vec3 held_step = i > 0 ? planted_step(figure, leg, frames, i, glides) : glm::vec3(0);
        for (int axis = 0; axis < 3; ++axis) {
            const float hold = axis == 1 ? footing.still : footing.planted;
            const float memory = axis == 1 ? glm::mix(0.015F, 0.6F, hold * hold)
                                           : glm::mix(swinging_memory, planted_memory, hold * hold);
            wishes[axis].push_back({goals[i][axis], 1, glm::mix(free_step, held_step, hold)[axis], memory * rate});
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Signal fitted = fit_signal(wishes[axis]);
        for (std::size_t i = 0; i < goals.size(); ++i) {
            goals[i][axis] = fitted[i];
        }
    }
    return goals;
}

/// Moves the body by the mean of what `offset` asks for the legs that bear it, along one axis.
template <typename Offset>
void give_way(const std::vector<Leg>& legs, std::vector<Frame>& frames, float rate, int axis, Offset offset) {
    constexpr float weight_of_staying = 0.02F;
    std::vector<Wish> wishes;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        float sum = 0;
        float weight = weight_of_staying;
        for (const Leg& leg : legs) {
            const glm::vec3 line = frames[i][leg.limb.end].position - frames[i][leg.limb.upper].position;
            const float bearing = (*leg.footings)[i].planted * ramp(0.2F, 0.6F, -unit(line).y);
            sum += bearing * offset(leg.goals[i] - frames[i][leg.limb.end].position, unit(line));
            weight += bearing;
        }
        wishes.push_back({sum / weight, weight, 0, 0.5F * body_easing * rate});
    }
    const Signal moves = blurred(fit_signal(wishes), 0.5F * body_easing * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        glm::vec3 move(0);
        move[axis] = moves[i];
        shift(frames[i], move);
    }
}

/// How far the body must sink for a planted leg to reach its goal, short of locking a knee that the pose bends.
float sink_to_reach(const Leg& leg, const Frame& frame, std::size_t i) {
    const glm::vec3 hip = frame[leg.limb.upper].position;
    const glm::vec3 knee = frame[leg.limb.lower].position;
    const glm::vec3 ankle = frame[leg.limb.end].position;
    const float full = glm::distance(hip, knee) + glm::distance(knee, ankle);
    const float reach = glm::mix(glm::distance(hip, ankle), full, 0.75F);
    const glm::vec3 line = hip - leg.goals[i];
    const float room = reach * reach - glm::dot(horizontal(line), horizontal(line));
    const float sink = std::clamp(line.y - std::sqrt(std::max(room, 0.0F)), 0.0F, 0.2F * full);
    return sink * (*leg.footings)[i].planted * ramp(0.2F, 0.6F, unit(line).y);
}

void sink_within_reach(const std::vector<Leg>& legs, std::vector<Frame>& frames, float rate) {
    Signal sinks(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        for (const Leg& leg : legs) {
            sinks[i] = std::max(sinks[i], sink_to_reach(leg, frames[i], i));
        }
    }
    sinks = upper_envelope(sinks, 0.5F * body_easing * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], -upward * sinks[i]);
    }
}

/// A character with a bigger head or belly than the performer's lies on the floor, and not in it.
void lift_lying_body(const Figure& figure, const Hull& trunk, const Contacts& contacts, std::vector<Frame>& frames,
                     float rate) {
    Signal lifts(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        float standing = 0;
        for (const std::vector<Footing>& foot : contacts.feet) {
            standing = std::max(standing, foot[i].planted * ramp(0.35F, 0.6F, contacts.centres[i].y));
        }
        if (const float lying = 1 - standing; lying > 0) {
            lifts[i] = lying * std::max(0.0F, -lowest_point(figure, trunk, frames[i]));
        }
    }
    lifts = upper_envelope(lifts, 0.5F * body_easing * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], upward * lifts[i]);
    }
}

/// A foot that is longer than the performer's digs in when it tilts about a resting ankle, so it tilts less.
void level_foot(const Figure& figure, const Leg& leg, const Joints& foot, Frame& frame) {
    const float sole = lowest_point(figure, leg.sole, frame);
    if (sole >= 0) {
        return;
    }
    const auto level = [&](Frame& result, float share) {
        for (const Index joint : foot) {
            Placement& placement = result[joint];
            placement.turn = glm::slerp(unturned, swing(placement.turn * upward, upward), share) * placement.turn;
            if (const Index parent = figure.skeleton[joint].parent; joint != foot.front()) {
                placement.position =
                    result[parent].position + result[parent].turn * figure.skeleton.between(parent, joint);
            }
        }
    };
    const float upright = ramp(0.2F, 0.6F, (frame[leg.limb.end].turn * upward).y);
    Frame flat = frame;
    level(flat, 1);
    const float gain = lowest_point(figure, leg.sole, flat) - sole;
    level(frame, upright * std::min(1.0F, -sole / std::max(gain, 0.02F * figure.leg_length)));
}

/// Bends the arm where the performer's hand comes to the floor and the character's would go through it.
void lift_hand(const AlignedFigure& character, std::size_t arm, const Hull& hand, const Signal& wrist_heights,
               std::vector<Frame>& frames, float rate) {
    const Figure& figure = character.figure;
    Signal lifts(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (const float low = 1 - ramp(0.25F, 0.4F, wrist_heights[i]); low > 0) {
            lifts[i] = low * std::clamp(-lowest_point(figure, hand, frames[i]), 0.0F, 0.3F * figure.leg_length);
        }
    }
    lifts = upper_envelope(lifts, 0.25F * body_easing * rate);
    const LimbSolver solver(character, arm);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (lifts[i] > 0) {
            solver.reach(frames[i], frames[i][figure.limb(arm).end].position + upward * lifts[i]);
        }
    }
}

} // namespace

void plant(const Scene& scene, const AlignedFigure& character, const Contacts& contacts, float rate,
           std::vector<Frame>& frames) {
    const Figure& figure = character.figure;
    const std::vector<Hull> hulls = joint_hulls(scene, figure);
    std::vector<Leg> legs;
    for (std::size_t k = 0; k < contacts.feet.size(); ++k) {
        const Limb& limb = figure.limb(figure.first_leg() + k);
        legs.push_back({limb, &contacts.feet[k], foot_hull(figure, hulls, limb), {}});
    }
    const float ankle_height =
        figure.skeleton.at(legs.back().limb.end).y - lowest_point(figure, legs.back().sole, rest_frame(figure));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i],
              (contacts.centres[i] - upward * contacts.ankle_height) * figure.leg_length + upward * ankle_height);
    }
    const auto set_goals = [&] {
        for (Leg& leg : legs) {
            leg.goals = ankle_goals(figure, leg, frames, rate, contacts.glides);
        }
    };
    set_goals();
    for (int axis = 0; axis < 3; ++axis) {
        give_way(legs, frames, rate, axis, [axis](const glm::vec3& miss, const glm::vec3&) { return miss[axis]; });
    }
    lift_lying_body(figure, trunk_hull(figure, hulls), contacts, frames, rate);
    set_goals();
    // The height at which each leg is as long as the pose has it, since a knee's angle is very sensitive to that.
    give_way(legs, frames, rate, 1,
             [](const glm::vec3& miss, const glm::vec3& way) { return glm::dot(miss, way) / std::min(way.y, -0.7F); });
    sink_within_reach(legs, frames, rate);
    for (std::size_t k = 0; k < legs.size(); ++k) {
        const LimbSolver solver(character, figure.first_leg() + k);
        const Joints foot = branch(figure.skeleton, legs[k].limb.end);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            solver.reach(frames[i], legs[k].goals[i]);
            level_foot(figure, legs[k], foot, frames[i]);
        }
    }
    for (std::size_t arm = left_arm; arm < figure.first_leg(); ++arm) {
        lift_hand(character, arm, hand_hull(figure, hulls, figure.limb(arm)), contacts.wrist_heights[arm], frames,
                  rate);
    }
}

} // namespace sinew::retargeting
