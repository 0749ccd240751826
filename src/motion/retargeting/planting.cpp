// After Kovar, Schreiner and Gleicher, "Footskate Cleanup for Motion Capture Editing" (2002): place the ankles, then
// the root, then solve the legs. Here each path is one least-squares fit, so no correction starts or stops abruptly.
#include "motion/retargeting/planting.h"

#include "motion/retargeting/end_poses.h"
#include "motion/retargeting/resting.h"
#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

using Points = std::vector<glm::vec3>;

struct Leg {
    Limb limb;
    const std::vector<FootContact>* footings = nullptr;
    Joints foot;
    PreparedHull sole;
    LimbSolver solver;
    Points goals{}; ///< Of the ankle.
    std::vector<std::pair<std::size_t, glm::vec3>>
        anchors{}; ///< Where the ankle stands in frames that other clips share.
};

/// Where the ankle would be with the sole as far above the floor as the performer's. In the air, the pose decides.
Points wanted_ankles(const Body& body, const Leg& leg, const std::vector<Frame>& frames) {
    Points ankles;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const FootContact& footing = (*leg.footings)[i];
        const float clearance = footing.clearance * body.leg_length;
        const float sole = leg.sole.lowest(frames[i]);
        const float wanted =
            glm::mix(std::max(sole, tuned::plant::least_clearance * clearance), clearance, footing.grounded());
        ankles.push_back(frames[i][leg.limb.end].position + upward * (wanted - sole));
    }
    return ankles;
}

/// How a planted ankle moves into frame `i`: as the performer's does, or about its own ball, and without the creep
/// that a capture has.
glm::vec3 planted_step(const Body& body, const Leg& leg, const std::vector<Frame>& frames, std::size_t i, bool glides) {
    const FootContact& now = (*leg.footings)[i];
    const FootContact& before = (*leg.footings)[i - 1];
    const glm::vec3 ball = ankle_to_ball(body, leg.limb);
    const glm::vec3 roll = frames[i - 1][leg.limb.end].turn * ball - frames[i][leg.limb.end].turn * ball;
    const glm::vec3 by_ankle = (now.ankle - before.ankle) * body.leg_length;
    const glm::vec3 by_ball = (now.ball - before.ball) * body.leg_length + roll;
    const float held = glides ? 0.0F : now.still * tuned::plant::held.below(now.clearance);
    return (horizontal(glm::mix(by_ankle, by_ball, now.on_ball)) + upward * by_ankle.y) * (1 - held);
}

Points ankle_goals(const Body& body, const Leg& leg, const std::vector<Frame>& frames, float rate, bool glides) {
    Points goals = wanted_ankles(body, leg, frames);
    std::array<std::vector<Wish>, 3> wishes;
    for (std::size_t i = 0; i < goals.size(); ++i) {
        const FootContact& footing = (*leg.footings)[i];
        const glm::vec3 free_step = i > 0 ? goals[i] - goals[i - 1] : glm::vec3(0);
        const glm::vec3 held_step = i > 0 ? planted_step(body, leg, frames, i, glides) : glm::vec3(0);
        for (int axis = 0; axis < 3; ++axis) {
            const float hold = axis == 1 ? footing.still : footing.planted;
            const float memory =
                axis == 1 ? glm::mix(tuned::plant::lifting_memory, tuned::plant::resting_memory, hold * hold)
                          : glm::mix(tuned::plant::swinging_memory, tuned::plant::planted_memory, hold * hold);
            wishes[axis].push_back({goals[i][axis], 1, glm::mix(free_step, held_step, hold)[axis], memory * rate});
        }
    }
    for (const auto& [frame, place] : leg.anchors) {
        for (const int axis : {0, 2}) {
            wishes[axis][frame].value = place[axis];
            wishes[axis][frame].weight = tuned::end_poses::weight;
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
    std::vector<Wish> wishes;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        float sum = 0;
        float weight = tuned::plant::weight_of_staying;
        for (const Leg& leg : legs) {
            const glm::vec3 line = frames[i][leg.limb.end].position - frames[i][leg.limb.upper].position;
            const float bearing = (*leg.footings)[i].planted * tuned::plant::bearing.above(-unit(line).y);
            sum += bearing * offset(leg.goals[i] - frames[i][leg.limb.end].position, unit(line));
            weight += bearing;
        }
        wishes.push_back({sum / weight, weight, 0, tuned::plant::body_easing * rate});
    }
    const Signal moves = blurred(fit_signal(wishes), tuned::plant::body_easing * rate);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        glm::vec3 move(0);
        move[axis] = moves[i];
        shift(frames[i], move);
    }
}

/// How far the body must sink for a planted leg to reach its goal, short of locking a knee that the pose bends.
float sink_to_reach(const Leg& leg, const Frame& frame, std::size_t i) {
    const glm::vec3 hip = frame[leg.limb.upper].position;
    const glm::vec3 knee = frame[leg.limb.lower != none ? leg.limb.lower : leg.limb.upper].position;
    const glm::vec3 ankle = frame[leg.limb.end].position;
    const float full = glm::distance(hip, knee) + glm::distance(knee, ankle);
    const float reach = glm::mix(glm::distance(hip, ankle), full, tuned::plant::straightening);
    const glm::vec3 line = hip - leg.goals[i];
    const float room = reach * reach - glm::dot(horizontal(line), horizontal(line));
    const float sink = std::clamp(line.y - std::sqrt(std::max(room, 0.0F)), 0.0F, tuned::plant::deepest_sink * full);
    return sink * (*leg.footings)[i].planted * tuned::plant::bearing.above(unit(line).y);
}

void sink_within_reach(const std::vector<Leg>& legs, std::vector<Frame>& frames, float rate) {
    Signal sinks(frames.size(), 0.0F);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        for (const Leg& leg : legs) {
            sinks[i] = std::max(sinks[i], sink_to_reach(leg, frames[i], i));
        }
    }
    raise_by(frames, upper_envelope(sinks, tuned::plant::body_easing * rate), -1);
}

/// Tilts the foot less, about its ankle, until its sole is not below `floor`.
void level_foot(const Body& body, const Leg& leg, float floor, float strength, Frame& frame) {
    if (leg.sole.lowest(frame, floor) >= floor) {
        return;
    }
    const Frame tilted = frame;
    const auto level = [&](float share) {
        for (const Index joint : leg.foot) {
            const glm::quat turn = tilted[joint].turn;
            frame[joint].turn = glm::slerp(unturned, swing(turn * upward, upward), share) * turn;
            if (const Index parent = body.skeleton[joint].parent; joint != leg.limb.end) {
                frame[joint].position =
                    frame[parent].position + frame[parent].turn * body.skeleton.between(parent, joint);
            }
        }
    };
    // Bisection. The sole is lifted by a little for each share too, which makes the answer continuous where it is flat.
    const float credit = tuned::plant::tilt_credit * body.leg_length;
    float share = 0.5F;
    for (int step = 2; step <= 9; ++step) {
        level(share);
        share += std::ldexp(leg.sole.lowest(frame, floor) + credit * share < floor ? 1.0F : -1.0F, -step);
    }
    level(share * strength * tuned::plant::sole_down.above((tilted[leg.limb.end].turn * upward).y));
}

/// A foot that is long for its leg would prop the ankle far higher than the performer's is, and fold the knee.
void limit_tilt(const Body& body, const Leg& leg, const Contacts& contacts, float ankle_height,
                std::vector<Frame>& frames) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const float rise =
            tuned::plant::least_rise +
            tuned::plant::rise_leeway * std::max(0.0F, (*leg.footings)[i].ankle.y - contacts.ankle_height);
        level_foot(body, leg, frames[i][leg.limb.end].position.y - ankle_height - rise * body.leg_length,
                   contacts.raised(i), frames[i]);
    }
}

/// A leg without a foot cannot tilt it, and one without a knee cannot shorten, so the body rides over them.
void ride_on_stiff_legs(const Body& body, std::span<const Leg> legs, std::vector<Frame>& frames, float rate) {
    Signal lifts(frames.size(), 0.0F);
    for (const Leg& leg : legs) {
        for (std::size_t i = 0; leg.limb.lower == none && i < frames.size(); ++i) {
            lifts[i] = std::max(lifts[i], -leg.sole.lowest(frames[i]) - tuned::plant::sinking * body.leg_length);
        }
    }
    raise_by(frames, upper_envelope(lifts, tuned::plant::stiff_easing * rate), 1);
}

/// What swims, crawls or hovers moves from its rest as the performer does, by its size.
void carry(const Body& performer, const Performance& performance, const Body& body, std::vector<Frame>& frames) {
    const Frame& start = performer.stands_in_scene ? rest_frame(performer) : performance.frames[performance.first];
    const glm::vec3 from = upward * centre(performer, start).y;
    const glm::vec3 to = upward * centre(body, rest_frame(body)).y;
    const float scale = performer.size > 0 ? body.size / performer.size : 0.0F;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], to + (centre(performer, performance.frames[i]) - from) * scale);
    }
}

void place_legs(const Body& body, std::vector<Leg>& legs, const Resting& resting, const Contacts& contacts,
                std::vector<Frame>& frames, float rate) {
    const auto set_goals = [&] {
        for (Leg& leg : legs) {
            leg.goals = ankle_goals(body, leg, frames, rate, contacts.glides);
        }
    };
    set_goals();
    for (int axis = 0; axis < 3; ++axis) {
        give_way(legs, frames, rate, axis, [axis](const glm::vec3& miss, const glm::vec3&) { return miss[axis]; });
    }
    resting.settle_body(frames);
    set_goals();
    // The height at which each leg is as long as the pose has it, since a knee's angle is very sensitive to that.
    give_way(legs, frames, rate, 1, [](const glm::vec3& miss, const glm::vec3& way) {
        return glm::dot(miss, way) / std::min(way.y, -tuned::plant::steepest_stretch);
    });
    sink_within_reach(legs, frames, rate);
    resting.sink_to_hands(frames);
    for (const Leg& leg : legs) {
        for (std::size_t i = 0; i < frames.size(); ++i) {
            leg.solver.reach(frames[i], leg.goals[i]);
            level_foot(body, leg, -tuned::plant::sinking * body.leg_length, contacts.raised(i), frames[i]);
        }
    }
    ride_on_stiff_legs(body, legs, frames, rate);
}

} // namespace

void plant(const AlignedBody& performer, const Performance& performance, const AlignedBody& character,
           const std::vector<Hull>& hulls, const Match& match, bool literal, std::vector<Frame>& frames) {
    const Body& body = character.body;
    const auto both_stand = [&](std::size_t i) {
        return match.partners[i] != none && stands_on(body, body.chains[i]) &&
               stands_on(performer.body, performer.body.chains[match.partners[i]]);
    };
    std::size_t first = 0;
    while (first < body.chains.size() && !both_stand(first)) {
        ++first;
    }
    if (first == body.chains.size()) {
        carry(performer.body, performance, body, frames);
        return;
    }
    const Contacts contacts = find_contacts(performer, performance);
    std::vector<Leg> legs;

    for (std::size_t i = 0; i < body.chains.size(); ++i) {
        const Chain& chain = body.chains[i];
        const Limb& limb = chain.limb;
        if (both_stand(i)) {
            legs.push_back({limb, &contacts.feet[match.partners[i]], branch(body.skeleton, limb.end),
                            PreparedHull(body, foot_hull(body, hulls, limb)), LimbSolver(body, chain)});
        }
    }
    // People are measured from their ankles, since a capture has no standing pose. Animals are from where they stand.
    const Frame rest = rest_frame(body);
    const Leg& lowest =
        *std::ranges::min_element(legs, {}, [&](const Leg& leg) { return body.skeleton.at(leg.limb.end).y; });
    const float ankle_height = body.skeleton.at(lowest.limb.end).y - lowest.sole.lowest(rest);
    const float theirs = match.bipeds
                             ? contacts.ankle_height
                             : centre(performer.body, rest_frame(performer.body)).y / performer.body.leg_length;
    const float ours = match.bipeds ? ankle_height : centre(body, rest).y;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        shift(frames[i], (contacts.centres[i] - upward * theirs) * body.leg_length + upward * ours);
    }
    for (std::size_t k = 0; match.bipeds && k < legs.size(); ++k) {
        limit_tilt(body, legs[k], contacts, ankle_height, frames);
    }
    for (const std::size_t end : shared_ends(performer.body, performance)) {
        for (Leg& leg : legs) {
            leg.anchors.emplace_back(end, frames[end][leg.limb.end].position);
        }
    }
    const Resting resting(body, hulls, match, contacts, performance.rate);
    place_legs(body, legs, resting, contacts, frames, performance.rate);
    resting.settle_hands(frames, literal);
}

void lift_feet(const Body& body, const std::vector<Hull>& hulls, float rate, std::vector<Frame>& frames) {
    std::vector<std::pair<const Chain*, Signal>> legs;
    Signal deepest(frames.size(), 0.0F);
    for (const Chain* leg : body.all(ChainKind::leg)) {
        if (stands_on(body, *leg)) {
            const PreparedHull sole(body, foot_hull(body, hulls, leg->limb));
            Signal& depths = legs.emplace_back(leg, Signal()).second;
            for (std::size_t i = 0; i < frames.size(); ++i) {
                deepest[i] = std::max(deepest[i], depths.emplace_back(-sole.lowest(frames[i])));
            }
        }
    }
    const float raised = std::ranges::min(deepest);
    raise_by(frames, Signal(frames.size(), raised), 1);
    for (auto& [leg, depths] : legs) {
        for (float& depth : depths) {
            depth = std::clamp(depth - raised, 0.0F, tuned::plant::deepest_sink * body.leg_length);
        }
        const Signal lifts = upper_envelope(depths, tuned::plant::body_easing * rate);
        const LimbSolver solver(body, *leg);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (lifts[i] > 0) {
                solver.reach(frames[i], frames[i][leg->limb.end].position + upward * lifts[i]);
            }
        }
    }
}

} // namespace sinew::retargeting
