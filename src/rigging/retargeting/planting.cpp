// After Kovar, Schreiner and Gleicher, "Footskate Cleanup for Motion Capture Editing" (2002): place the ankles, then
// the root, then solve the legs. Here each path is one least-squares fit, so no correction starts or stops abruptly.
#include "planting.h"

#include "hull.h"
#include "limb_solver.h"

namespace sinew::retargeting {
namespace {

/// Seconds over which a foot's path holds its course against the pull of the pose.
constexpr float swinging_memory = 0.06F;
constexpr float planted_memory = 1.2F;

/// Seconds over which the body eases into a correction.
constexpr float body_easing = 0.06F;

/// Leg lengths by which a sole may dip into the floor before the foot is turned to clear it.
constexpr float sinking_allowed = 0.006F;

using Points = std::vector<glm::vec3>;

struct Leg {
    Limb limb;
    const std::vector<Footing>* footings = nullptr;
    Joints foot;
    Hull sole;
    Points goals; ///< Of the ankle.
};

/// How surely the foot's height is the floor's to decide.
float grounded(const Footing& footing) {
    return std::max(footing.planted, 1 - ramp(0.01F, 0.05F, footing.clearance));
}

/// How surely the performer neither lies nor sits on the floor.
float raised(const Contacts& contacts, std::size_t i) {
    return ramp(0.35F, 0.6F, contacts.centres[i].y);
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

/// How surely the performer's hand is at the floor.
float hand_down(const Contacts& contacts, std::size_t arm, std::size_t i) {
    return 1 - ramp(0.25F, 0.4F, contacts.wrist_heights[arm][i]);
}

/// While no foot bears the body, it rests on its own back, head or hands, whose size is not the performer's.
void lift_body(const Figure& figure, const Hull& trunk, const std::vector<Hull>& hands, const Contacts& contacts,
               std::vector<Frame>& frames, float rate) {
    Signal lifts(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {

        float standing = 0;
        for (const std::vector<Footing>& foot : contacts.feet) {
            standing = std::max(standing, raised(contacts, i) * grounded(foot[i]));
        }
        if (standing < 1) {
            float depth = std::max(0.0F, -lowest_point(figure, trunk, frames[i]));
            for (std::size_t arm = 0; arm < hands.size(); ++arm) {
                depth = std::max(depth, raised(contacts, i) * hand_down(contacts, arm, i) *
                                            std::max(0.0F, -lowest_point(figure, hands[arm], frames[i])));
            }
            lifts[i] = (1 - standing) * depth;
        }
    }
    lifts = upper_envelope(lifts, 0.5F * body_easing * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], upward * lifts[i]);
    }
}

/// Tilts the foot less, about its ankle, until its sole is not below `floor`.
void level_foot(const Figure& figure, const Leg& leg, float floor, float strength, Frame& frame) {
    if (lowest_point(figure, leg.sole, frame) >= floor) {
        return;
    }
    const Frame tilted = frame;
    const auto level = [&](float share) {
        for (const Index joint : leg.foot) {
            const glm::quat turn = tilted[joint].turn;
            frame[joint].turn = glm::slerp(unturned, swing(turn * upward, upward), share) * turn;
            if (const Index parent = figure.skeleton[joint].parent; joint != leg.limb.end) {
                frame[joint].position =
                    frame[parent].position + frame[parent].turn * figure.skeleton.between(parent, joint);
            }
        }
    };
    // Bisection. The sole is lifted by a little for each share too, which makes the answer continuous where it is flat.
    const float credit = 0.005F * figure.leg_length;
    float share = 0.5F;
    for (int step = 2; step <= 9; ++step) {
        level(share);
        share += std::ldexp(lowest_point(figure, leg.sole, frame) + credit * share < floor ? 1.0F : -1.0F, -step);
    }
    level(share * strength * ramp(-0.8F, -0.4F, (tilted[leg.limb.end].turn * upward).y));
}

/// A foot that is long for its leg would prop the ankle far higher than the performer's is, and fold the knee.
void limit_tilt(const Figure& figure, const Leg& leg, const Contacts& contacts, float ankle_height,
                std::vector<Frame>& frames) {
    constexpr float leeway = 1.2F;
    constexpr float least_rise = 0.025F; // Leg lengths.
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const float rise = least_rise + leeway * std::max(0.0F, (*leg.footings)[i].ankle.y - contacts.ankle_height);
        level_foot(figure, leg, frames[i][leg.limb.end].position.y - ankle_height - rise * figure.leg_length,
                   raised(contacts, i), frames[i]);
    }
}

/// Bends the arm where the performer's hand comes to the floor and the character's would go through it.
void lift_hand(const AlignedFigure& character, std::size_t arm, const Hull& hand, const Contacts& contacts,
               std::vector<Frame>& frames, float rate) {
    const Figure& figure = character.figure;
    Signal lifts(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (const float low = hand_down(contacts, arm, i); low > 0) {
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
    std::vector<Hull> hands;
    for (std::size_t arm = left_arm; arm < figure.first_leg(); ++arm) {
        hands.push_back(hand_hull(figure, hulls, figure.limb(arm)));
    }
    std::vector<Leg> legs;
    for (std::size_t k = 0; k < contacts.feet.size(); ++k) {
        const Limb& limb = figure.limb(figure.first_leg() + k);
        legs.push_back(
            {limb, &contacts.feet[k], branch(figure.skeleton, limb.end), foot_hull(figure, hulls, limb), {}});
    }
    const float ankle_height =
        figure.skeleton.at(legs.back().limb.end).y - lowest_point(figure, legs.back().sole, rest_frame(figure));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i],
              (contacts.centres[i] - upward * contacts.ankle_height) * figure.leg_length + upward * ankle_height);
    }
    for (std::size_t k = 0; !figure.anatomy.quadruped && k < legs.size(); ++k) {
        limit_tilt(figure, legs[k], contacts, ankle_height, frames);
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
    lift_body(figure, trunk_hull(figure, hulls), hands, contacts, frames, rate);
    set_goals();
    // The height at which each leg is as long as the pose has it, since a knee's angle is very sensitive to that.
    give_way(legs, frames, rate, 1,
             [](const glm::vec3& miss, const glm::vec3& way) { return glm::dot(miss, way) / std::min(way.y, -0.7F); });
    sink_within_reach(legs, frames, rate);
    for (std::size_t k = 0; k < legs.size(); ++k) {
        const LimbSolver solver(character, figure.first_leg() + k);

        for (std::size_t i = 0; i < frames.size(); ++i) {
            solver.reach(frames[i], legs[k].goals[i]);
            level_foot(figure, legs[k], -sinking_allowed * figure.leg_length, raised(contacts, i), frames[i]);
        }
    }
    for (std::size_t arm = 0; arm < hands.size(); ++arm) {
        lift_hand(character, arm, hands[arm], contacts, frames, rate);
    }
}

} // namespace sinew::retargeting
