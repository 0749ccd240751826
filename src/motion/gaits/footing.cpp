// Stands each frame's posture on the floor: the body at a height that its legs allow, the feet on their footholds, and
// all else above ground.
#include "geometry/signals.h"
#include "score.h"

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float stretch = 0.99F;     // Of its reach, the most that a planted leg has: the last of it would snap the knee.
    float settling = 0.07F;    // Of the motion: over about this, the body sinks to where its feet can reach.
    float propping = 0.012F;   // The same, for a body that rolls over what lies under it.
    float give = 0.012F;       // Of the height: how far flesh may press into the floor.
    float headroom = 0.05F;    // Statures, at least, under the lowest point of a flight or a swim.
    float droop = 50 * degree; // Of a limp appendage, over its length,
    float leg_droop = 0.3F;    // and how far a limp leg's foot sinks, in its spans.
    float curl = 2.2F;         // Spans for a whole tuck: a sprawled leg draws in under the belly.

    float lever = 0.3F;          // Flesh nearer to a joint than this share of the farthest is not lifted by turning it.
    float lifting = 60 * degree; // The most that one joint turns to get out of the floor.
    float rearing = 75 * degree; // How far a reared leg swings up,
    float reared_tuck = 0.3F;    // and how far it draws in, if it is under the body.
} footing;

struct Foothold {
    glm::vec3 goal{0.0F};
    glm::quat turn = unturned;
    float height = 0; ///< Of the sole.
    float carried = 0;
    bool planted = false;
};

Foothold foothold(const Creature& creature, const Leg& leg, const Score& score, float time, const Frame& frame) {
    using enum Channel;
    const Attitude now = score.attitude(time);
    const Step step = score.step(leg, time);
    // The foot rolls over its toes, or back over its heel.
    const glm::quat tipped = glm::angleAxis(leg.foot == none || leg.stiff ? 0.0F : step.pitch, leftward);
    const glm::vec3 edge = std::copysign(leg.toe, step.pitch) * forward;
    const glm::vec3 standing = leg.home + step.offset + now[travel] * creature.stature * forward + edge +
                               tipped * (leg.level * (leg.end - leg.sole) - edge);

    const float reared = leg.fore == 1 ? now[rear] : 0.0F;
    const Placement& hip = frame[leg.joints.front()];
    const glm::quat swung =
        hip.turn * glm::angleAxis(now[trail] * (1 - leg.sprawl / 2) - reared * footing.rearing, leftward);
    const float drawn = now[tuck] + reared * footing.reared_tuck * (1 - leg.sprawl);
    glm::vec3 line = leg.home + leg.end - leg.sole - creature.body.skeleton.at(leg.joints.front());
    line.z *= leg.sprawl;
    line.y -= footing.curl * leg.sprawl * leg.span * now[tuck];
    const glm::vec3 hanging = hip.position + swung * line * (1 - drawn) + hip.turn * step.offset -
                              now[limp] * footing.leg_droop * leg.span * upward;
    const float free = std::clamp(now[carried], reared, 1.0F);
    const glm::quat dangling = swung * glm::angleAxis(drawn + step.pitch, leftward);
    return {glm::mix(standing, hanging, free), glm::slerp(tipped, dangling, free) * leg.level, step.offset.y, free,
            step.planted && free == 0};
}

/// How far the body must come down for its planted feet to reach.
float shortfall(const Creature& creature, const Score& score, float time, const Frame& frame) {
    float most = 0;
    for (const Leg& leg : creature.legs) {
        if (const Foothold hold = foothold(creature, leg, score, time, frame); hold.planted) {
            const glm::vec3 line = frame[leg.joints.front()].position - hold.goal;
            const float longest = footing.stretch * leg.reach + leg.slide / 4;
            const float level = std::min(glm::length(horizontal(line)), longest);
            most = std::max(most, line.y - std::sqrt(longest * longest - level * level));
        }
    }
    return most;
}

/// A smooth signal that is nowhere below `signal`. A loop's last value is its first.
Signal envelope(const Signal& signal, float width, bool loops) {
    const int last = static_cast<int>(signal.size()) - 1;
    Signal padded;
    for (int i = -last; i <= 2 * last; ++i) {
        padded.push_back(signal[loops ? (i + last) % last : std::clamp(i, 0, last)]);
    }
    padded = upper_envelope(padded, width * static_cast<float>(last));
    return {padded.begin() + last, padded.end() - last};
}

void put_down(const Body& body, const Leg& leg, Foothold hold, bool afloat, Frame& frame) {
    // Only the posed flesh says where the sole is, so the goal is corrected by it.
    constexpr int rounds = 3;
    const Frame unposed = frame;
    // The feet of a body on its back have nowhere higher to go.
    const float yields = ramp(-0.6F, 0, (frame[leg.joints.front()].turn * upward).y);
    for (int round = 0; round < (afloat ? 1 : rounds); ++round) {
        frame = unposed;
        reach(body, leg, hold.goal, frame);
        if (leg.foot != none) {
            turn_branch(body, leg.foot, hold.turn * glm::inverse(frame[leg.foot].turn), frame);
        }
        for (const Index toe : leg.toes) {
            turn_branch(body, toe, hold.turn * glm::inverse(frame[toe].turn), frame);
        }
        const float lowest = lowest_point(body, leg.flesh, frame);
        hold.goal.y += hold.planted ? hold.height - lowest : yields * std::max(-lowest, 0.0F);
    }
}

/// The flesh at and below `joint`, without that at and below `except`.
std::vector<glm::vec3> flesh_below(const Creature& creature, Index joint, Index except, const Frame& frame) {
    std::vector<glm::vec3> points;
    const Skeleton& skeleton = creature.body.skeleton;
    const std::vector<bool> left_out = except == none ? std::vector<bool>() : below(skeleton, except);
    for (const Index owner : branch(skeleton, joint)) {
        if (except == none || !left_out[owner]) {
            for (const HullPoint& point : creature.flesh[owner]) {
                points.push_back(place(creature.body, point, frame));
            }
        }
    }
    return points;
}

/// How far `points` must turn up about `origin`, from the level direction `out`, to clear the floor. Negative where
/// they have room to sink.
float lift_needed(std::span<const glm::vec3> points, const glm::vec3& origin, const glm::vec3& out) {
    float farthest = 0;
    for (const glm::vec3& point : points) {
        farthest = std::max(farthest, glm::distance(point, origin));
    }
    float needed = -pi;
    for (const glm::vec3& point : points) {
        const glm::vec2 arm(glm::dot(point - origin, out), point.y - origin.y);
        if (const float radius = glm::length(arm); arm.x > 0 && radius > std::abs(origin.y)) {
            const float angle = std::asin(-origin.y / radius) - std::atan2(arm.y, arm.x);
            needed = std::max(needed, angle > 0 ? angle * ramp(0, footing.lever * farthest, arm.x) : angle);
        }
    }
    return std::min(needed, footing.lifting);
}

/// Lets a chain droop, and bends it in an arc wherever the floor is in its way.
void drape(const Creature& creature, const Appendage& part, float limp, Frame& frame) {
    const std::size_t count = part.joints.size();
    float lifted = 0; // Further bones come back down by as much.
    for (std::size_t i = 0; i < count; ++i) {
        const Index joint = part.joints[i];
        const glm::vec3 origin = frame[joint].position;
        const std::vector<glm::vec3> all = flesh_below(creature, joint, none, frame);
        if (limp <= 0 && lifted == 0 && std::ranges::none_of(all, [](const glm::vec3& point) { return point.y < 0; })) {
            return;
        }
        glm::vec3 line(0);
        for (const glm::vec3& point : all) {
            line += point - origin;
        }
        const glm::vec3 out = unit_or(horizontal(line), forward);
        const Index next = i + 1 < count ? part.joints[i + 1] : none;
        const float sag = limp * footing.droop * glm::length(horizontal(unit(line))) / static_cast<float>(count);
        const float whole = lift_needed(all, origin, out);
        const float angle =
            std::max({-sag - lifted, whole > 0 ? std::min(2 * whole / static_cast<float>(count - i), whole) : whole,
                      lift_needed(flesh_below(creature, joint, next, frame), origin, out)});
        lifted = std::max(lifted + angle, 0.0F);
        turn_branch(creature.body, joint, glm::angleAxis(angle, glm::cross(out, upward)), frame);
    }
}

float lowest_flesh(const Creature& creature, const Frame& frame) {
    float lowest = lowest_point(creature.body, creature.belly, frame);
    for (const Hull& hull : creature.flesh) {
        lowest = std::min(lowest, lowest_point(creature.body, hull, frame));
    }
    return lowest;
}

void stand(const Creature& creature, const Score& score, float time, Frame& frame) {
    const Body& body = creature.body;
    const Attitude now = score.attitude(time);
    const float give = footing.give * body.height;
    if (!score.afloat) {
        const float belly = lowest_point(body, creature.belly, frame);
        const float least = std::min(creature.clearance - give, 0.0F);
        shift(frame, std::max(least - belly, -now[Channel::grounded] * belly) * upward);
    }
    const auto put_all_down = [&](Frame posed) {
        for (const Leg& leg : creature.legs) {
            put_down(body, leg, foothold(creature, leg, score, time, posed), score.afloat, posed);
        }
        return posed;
    };
    const Frame first = put_all_down(frame);
    if (score.afloat) {
        frame = first;
        return;
    }
    // Legs that are folded flat, as a frog's are, bear the body as its belly would.
    float sunk = 0;
    for (const Leg& leg : creature.legs) {
        for (const Index joint : leg.joints) {
            sunk = std::max(sunk, -give - lowest_point(body, creature.flesh[joint], first));
        }
    }
    shift(frame, sunk * std::max(1 - now[Channel::carried], 0.0F) * upward);
    frame = sunk > 0 ? put_all_down(frame) : first;
    for (const Appendage& part : creature.appendages) {
        if (part.role != ChainUse::jaw) {
            drape(creature, part, now[Channel::limp], frame);
        }
    }
}

} // namespace

std::vector<Frame> perform(const Creature& creature, const Score& score, int steps) {
    const auto time = [steps](int i) { return static_cast<float>(i) / static_cast<float>(steps); };
    std::vector<Frame> frames;
    Signal drops;
    for (int i = 0; i <= steps; ++i) {
        frames.push_back(posture(creature, score, time(i)));
        drops.push_back(shortfall(creature, score, time(i), frames.back()));
    }
    drops = envelope(drops, footing.settling, score.loops);
    // What still is in the floor, such as the shoulder that it lies on, props up a body that its feet do not hold.
    const float floor = score.afloat ? footing.headroom * creature.stature : -footing.give * creature.body.height;
    Signal lifts;
    for (int i = 0; i <= steps; ++i) {
        shift(frames[i], -drops[i] * upward);
        stand(creature, score, time(i), frames[i]);
        const bool held = !creature.legs.empty() && score.attitude(time(i))[Channel::carried] <= 0;
        lifts.push_back(held ? 0.0F : std::max(floor - lowest_flesh(creature, frames[i]), 0.0F));
    }
    lifts =
        score.afloat ? Signal(lifts.size(), std::ranges::max(lifts)) : envelope(lifts, footing.propping, score.loops);
    for (int i = 0; i <= steps; ++i) {
        shift(frames[i], lifts[i] * upward);
    }
    if (score.loops) { // To the last bit, whatever the rounding.
        frames.back() = frames.front();
        const float travel = score.attitude(1)[Channel::travel] - score.attitude(0)[Channel::travel];
        shift(frames.back(), travel * creature.stature * forward);
    }
    return frames;
}

} // namespace sinew::motions::creature
