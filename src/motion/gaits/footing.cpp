// Stands each frame's posture on the floor: the body at a height that its legs allow, the feet on their footholds, and
// all else above ground.
#include "body/course.h"
#include "geometry/clip_envelope.h"
#include "posture.h"

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float stretch = 0.99F;     // Of its reach, the most that a planted leg has: the last of it would snap the knee.
    float settling = 0.04F;    // Of the motion: over about this, the body sinks to where its feet can reach.
    float propping = 0.012F;   // The same, for a body that rolls over what lies under it.
    float give = 0.012F;       // Of the height: how far flesh may press into the floor.
    float settled = 0.05F;     // Of that: a body that is in no deeper is raised no further.
    float droop = 50 * degree; // Of a limp appendage, over its length,
    float leg_droop = 0.55F;   // and how far a limp leg's foot sinks, in its spans.
    float curl = 2.2F;         // Spans for a whole tuck: a sprawled leg draws in under the belly.
    float drawn_in = 0.7F;     // Of its span: a stepping leg that is shorter than this
    float resisting = 0.6F; // makes only the rest of this share of any further fold, or it would vanish in the flank.
    float neck_stretch = 0.75F; // Of the way from the chest to the head: the most that a neck gains to reach the floor.

    float lever = 0.3F;          // Flesh nearer to a joint than this share of the farthest is not lifted by turning it.
    float lifting = 60 * degree; // The most that one joint turns to get out of the floor.
} footing;

struct Foothold {
    glm::vec3 goal{0.0F};
    glm::quat turn = unturned;
    float height = 0; ///< Of the sole.
    float carried = 0;
    bool planted = false;
    LegUse use{};
};

/// One creature in one motion.
struct Act {
    const Creature& creature;
    const Score& score;
    const Footwork& footwork;
};

Foothold foothold(const Act& act, const Leg& leg, float time, const Frame& frame) {
    const auto now = [&](Channel channel) { return act.score(channel, time, leg); };
    const Step step = act.footwork.step(leg, time);
    // The foot rolls over its toes, or back over its heel.
    const bool rolls = leg.foot != none && !leg.stiff;
    const glm::quat tipped = glm::angleAxis(rolls ? step.pitch : 0.0F, leftward);
    const glm::vec3 edge = std::copysign(leg.toe, step.pitch) * forward;
    glm::vec3 standing = step.place + edge + tipped * (leg.level * (leg.end - leg.sole) - edge);
    const Placement& hip = frame[leg.joints.front()];
    const glm::vec3 down = standing - hip.position;
    const float cramped = std::max(footing.drawn_in * leg.span - glm::length(down), 0.0F);
    standing += step.dangle * footing.resisting * cramped * unit(down);
    const float trailing = std::atan2(-down.z, std::max(-down.y, leg.span / 4));
    const float slant = rolls ? step.dangle * std::max(trailing, leg.fore == 1 ? trailing : trailing / 3) : 0.0F;

    const glm::quat swung = hip.turn * glm::angleAxis(-now(Channel::foot_swing) * (1 - leg.sprawl / 2), leftward);
    const float tuck = std::clamp(now(Channel::foot_tuck), -0.5F, 0.9F);
    glm::vec3 line = leg.home + leg.end - leg.sole - act.creature.body.skeleton.at(leg.joints.front());
    line.z *= leg.sprawl;
    line.y -= footing.curl * leg.sprawl * leg.span * tuck;
    const glm::vec3 aside(leg.side * now(Channel::foot_out), now(Channel::foot_up), now(Channel::foot_forward));
    const glm::vec3 held = swung * line * (1 - tuck);
    const float droop = act.score(Channel::body_limp, time) * footing.leg_droop * leg.span * (1 - leg.sprawl);
    const glm::vec3 hanging = hip.position + unit(held - droop * upward) * glm::length(held) + hip.turn * aside;
    const float free = std::clamp(now(Channel::foot_carried), 0.0F, 1.0F);
    const glm::quat dangling = swung * glm::angleAxis(tuck + step.pitch, leftward);
    return {glm::mix(standing, hanging, free),
            glm::slerp(glm::angleAxis(slant, leftward) * tipped, dangling, free) * leg.level,
            step.place.y,
            free,
            step.planted && free == 0,
            {std::max(step.lifted, free), act.footwork.has_sweep() ? leg.glide : 0.0F}};
}

/// How far each end of the trunk must come down for its planted feet to reach. On other than four legs, both come down
/// together.
Girdles shortfall(const Act& act, float time, const Frame& frame) {
    Girdles most;
    for (const Leg& leg : act.creature.legs) {
        if (const Foothold hold = foothold(act, leg, time, frame); hold.planted) {
            glm::vec3 line = frame[leg.joints.front()].position - hold.goal;
            line.z -= hold.use.glide * (line + leg.end - act.creature.body.skeleton.at(leg.joints.front())).z;
            const float longest = footing.stretch * leg.reach + leg.slide / 4;
            const float level = std::min(glm::length(horizontal(line)), longest);
            float& end = leg.fore == 1 ? most.fore : most.hind;
            end = std::max(end, line.y - std::sqrt(longest * longest - level * level));
        }
    }
    if (act.creature.legs.size() != 4 || act.creature.wheelbase < act.creature.stature / 2) {
        most.hind = most.fore = std::max(most.hind, most.fore);
    }
    return most;
}

void put_down(const Body& body, const Leg& leg, Foothold hold, Frame& frame) {
    // Only the posed flesh says where the sole is, so the goal is corrected by it.
    constexpr int rounds = 3;
    const Frame unposed = frame;
    // The feet of a body on its back have nowhere higher to go.
    const float yields = ramp(-0.6F, 0, (frame[leg.joints.front()].turn * upward).y);
    for (int round = 0; round < rounds; ++round) {
        frame = unposed;
        reach(body, leg, hold.goal, hold.use, frame);
        if (leg.foot != none) {
            turn_branch(body, leg.foot, hold.turn * glm::inverse(frame[leg.foot].turn), frame);
        }
        for (const Index toe : leg.toes) {
            turn_branch(body, toe, hold.turn * glm::inverse(frame[toe].turn), frame);
        }
        const float lowest = lowest_point(body, leg.flesh, frame);
        if (!hold.planted && lowest >= 0) {
            return;
        }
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
        float spread = 1e-6F * creature.body.size; // Flesh that is balanced about its joint has no way to fall.
        for (const glm::vec3& point : all) {
            line += point - origin;
            spread += glm::distance(point, origin);
        }
        const glm::vec3 out = unit_or(horizontal(line), forward);
        const Index next = i + 1 < count ? part.joints[i + 1] : none;
        const float sag = limp * footing.droop * glm::length(horizontal(line)) / spread / static_cast<float>(count);
        const float whole = lift_needed(all, origin, out);
        const float angle =
            std::max({-sag - lifted, whole > 0 ? std::min(2 * whole / static_cast<float>(count - i), whole) : whole,
                      lift_needed(flesh_below(creature, joint, next, frame), origin, out)});
        lifted = std::max(lifted + angle, 0.0F);
        turn_branch(creature.body, joint, glm::angleAxis(angle, glm::cross(out, upward)), frame);
    }
}

float lowest_flesh(const Act& act, float time, const Frame& frame) {
    const Creature& creature = act.creature;
    std::vector<float> lowest;
    lowest.reserve(creature.flesh.size());
    for (const Hull& hull : creature.flesh) {
        lowest.push_back(lowest_point(creature.body, hull, frame));
    }
    for (const Appendage& part : creature.appendages) {
        const float root = frame[part.joints.front()].position.y;
        const float scale = wing_scale(part, act.score, time);
        for (const Index joint : scale < 1 ? branch(creature.body.skeleton, part.joints.front()) : Joints()) {
            lowest[joint] = root + scale * (lowest[joint] - root);
        }
    }
    return std::min(lowest_point(creature.body, creature.belly, frame), std::ranges::min(lowest));
}

/// Whether some foot holds the body at its height.
bool is_held(const Act& act, float time) {
    return std::ranges::any_of(act.creature.legs,
                               [&](const Leg& leg) { return act.score(Channel::foot_carried, time, leg) <= 0; });
}

/// The posture with its feet down, raised as far as its belly and its folded legs would be in the floor. A body that
/// lies on the floor is `propped` above it.
Frame stand(const Act& act, float time, Girdles raised, float propped) {
    const Creature& creature = act.creature;
    const Body& body = creature.body;
    const float give = footing.give * body.height;
    if (const float grounded = std::min(act.score(Channel::body_grounded, time), 1.0F); grounded > 0) {
        const float drop = grounded * lowest_point(body, creature.belly, posture(creature, act.score, time, raised));
        raised = {raised.hind - drop, raised.fore - drop};
    }
    raised = {raised.hind + propped, raised.fore + propped};
    // The end that was let down is the one that the floor stops.
    const float seated = act.score(Channel::hips_down, time) - act.score(Channel::chest_down, time);
    const bool held = is_held(act, time);
    constexpr int rounds = 6;
    for (int round = 1;; ++round) {
        Frame frame = posture(creature, act.score, time, raised);
        float sunk = std::min(creature.clearance - give, 0.0F) - lowest_point(body, creature.belly, frame);
        for (const Leg& leg : creature.legs) {
            const Foothold hold = foothold(act, leg, time, frame);
            put_down(body, leg, hold, frame);
            sunk = std::max(sunk, (-give - lowest_point(body, leg.flesh, frame)) * (held ? 1.0F : 1 - hold.carried));
            for (const Index joint : leg.joints) { // Folded flat, as a frog's are, they bear it as its belly would.
                sunk = std::max(sunk, (-give - std::min(lowest_point(body, creature.flesh[joint], frame), 0.0F)) *
                                          (1 - hold.carried));
            }
        }
        if (const Appendage* tail = creature.longest(ChainUse::tail); tail != nullptr && seated > 0) {
            const Index root = tail->joints.front(); // No bend of the tail lifts this.
            sunk =
                std::max(sunk, std::min(body.skeleton[root].radius, body.skeleton.at(root).y) - frame[root].position.y);
        }
        if (sunk <= footing.settled * give || round == rounds) {
            return frame;
        }
        raised.hind += sunk * std::clamp(1 + seated, 0.0F, 1.0F);
        raised.fore += sunk * std::clamp(1 - seated, 0.0F, 1.0F);
    }
}

/// Draws the joints of the neck apart, by `share` of what takes the muzzle to the floor.
void stretch_neck(const Creature& creature, float share, Frame& frame) {
    const Appendage* head = creature.longest(ChainUse::head);
    const Appendage* neck = creature.longest(ChainUse::neck);
    if (share <= 0 || head == nullptr || neck == nullptr) {
        return;
    }
    const Skeleton& skeleton = creature.body.skeleton;
    float gap = footing.neck_stretch * glm::length(skeleton.between(creature.body.chest(), head->joints.front()));
    for (const glm::vec3& point : flesh_below(creature, head->joints.front(), none, frame)) {
        gap = std::min(gap, std::max(point.y, 0.0F));
    }
    Joints joints = neck->joints;
    joints.push_back(head->joints.front());
    for (const Index joint : joints) {
        for (const Index moved : branch(skeleton, joint)) {
            frame[moved].position += share * gap / static_cast<float>(joints.size()) * (forward / 3.0F - upward);
        }
    }
}

/// Bends each appendage by its `swings`, and then out of the floor.
void settle(const Act& act, float time, std::span<const glm::vec3> swings, Frame& frame) {
    const Creature& creature = act.creature;
    const float limp = std::clamp(act.score(Channel::body_limp, time), 0.0F, 1.0F);
    stretch_neck(creature, std::min(act.score(Channel::neck_stretch, time), 1.0F), frame);
    for (std::size_t index = 0; index < creature.appendages.size(); ++index) {
        const Appendage& part = creature.appendages[index];
        for (std::size_t i = 0; i < part.joints.size() && swings[index] != glm::vec3(0); ++i) {
            turn_branch(creature.body, part.joints[i], turn_by(swings[index] / static_cast<float>(part.joints.size())),
                        frame);
        }
        if (part.role != ChainUse::jaw && part.role != ChainUse::ear && part.role != ChainUse::loose) {
            // To a wing that is scaled down about its root, the floor is that much further off.
            const glm::vec3 room =
                frame[part.joints.front()].position.y * (1 / wing_scale(part, act.score, time) - 1) * upward;
            shift(frame, room);
            drape(creature, part, limp, frame);
            shift(frame, -room);
        }
    }
}

} // namespace

std::vector<Frame> perform(const Creature& creature, const Score& score, const Footwork& footwork, int steps) {
    const Act act{creature, score, footwork};
    const auto time = [steps](int i) { return static_cast<float>(i) / static_cast<float>(steps); };
    Signal hind;
    Signal fore;
    for (int i = 0; i <= steps; ++i) {
        const Girdles drops =
            shortfall(act, time(i), posture(creature, score, time(i), {footwork.raised(), footwork.raised()}));
        hind.push_back(drops.hind);
        fore.push_back(drops.fore);
    }
    hind = clip_envelope(hind, footing.settling, score.loops);
    fore = clip_envelope(fore, footing.settling, score.loops);
    std::vector<Frame> frames(steps + 1);
    // What is still in the floor, such as the shoulder that it lies on, props up a body that its feet do not hold.
    const auto lay = [&](const Signal& propped) {
        for (int i = 0; i <= steps; ++i) {
            frames[i] = stand(act, time(i), {footwork.raised() - hind[i], footwork.raised() - fore[i]}, propped[i]);
        }
        const std::vector<std::vector<glm::vec3>> swings = tail_swing(creature, score, footwork, frames);
        Signal needed;
        for (int i = 0; i <= steps; ++i) {
            settle(act, time(i), swings[i], frames[i]);
            const float sunk = -footing.give * creature.body.height - lowest_flesh(act, time(i), frames[i]);
            needed.push_back(is_held(act, time(i)) ? 0.0F : std::max(sunk, 0.0F));
        }
        return clip_envelope(needed, footing.propping, score.loops);
    };
    Signal lifts = lay(Signal(steps + 1, 0.0F));
    if (std::ranges::max(lifts) > 0) { // From that height, its head and its limbs have further to fall.
        lifts = lay(lifts);
    }
    if (score.loops) { // To the last bit, whatever the rounding.
        frames.back() = frames.front();
        lifts.back() = lifts.front();
    }
    for (int i = 0; i <= steps; ++i) {
        shift(frames[i], lifts[i] * upward);
        displace(frames[i], footwork.path(time(i)));
    }
    return frames;
}

} // namespace sinew::motions::creature
