// From a score's channels to the turns of a creature's joints.
#include "score.h"

#include <optional>

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float neck_lag = 0.3F;       // Of the tail's lag: a neck has muscles to hold it,
    float arm_lag = 0.25F;       // and so has an arm.
    float root_turn = 0.3F;      // Of the turn at a tail's tip, what its root has.
    float elbow = 0.35F;         // The station from which on an arm's bones are its forearm.
    float rearing = 55 * degree; // The steepest part of a snake that rears,
    float forepart = 0.36F;      // and the share of it that does.
    float wing_whip = 0.7F;      // How much further than its root a wing's tip flaps.
    /// A shut wing's sweep backwards at five even stations: the Z of upper arm, forearm and hand.
    std::array<float, 5> shut{62 * degree, 42 * degree, 62 * degree, 90 * degree, 95 * degree};
} carriage;

glm::quat turned(float pitch, float yaw, float roll) {
    return glm::angleAxis(yaw, upward) * glm::angleAxis(pitch, leftward) * glm::angleAxis(roll, forward);
}

float shut_sweep(float station) {
    const float at = std::clamp(station, 0.0F, 0.999F) * (carriage.shut.size() - 1);
    const auto below = static_cast<std::size_t>(at);
    return glm::mix(carriage.shut[below], carriage.shut[below + 1], glm::fract(at));
}

glm::quat wing_turn(const Appendage& wing, float station, const Attitude& now) {
    using enum Channel;
    const bool beats = wing.role == ChainUse::wing;
    const float opened = beats ? now[spread] : 0.0F;
    const float sweep = beats ? now[fold] * glm::mix(wing.open, 1.0F, opened) * shut_sweep(station) : 0.0F;
    return glm::angleAxis(now[flap] * (1 + carriage.wing_whip * (station - 0.5F)), wing.side * wing.chord) *
           glm::angleAxis(sweep, wing.side * glm::cross(wing.chord, leftward)) *
           glm::angleAxis(now[feather] * station, leftward) * glm::slerp(unturned, wing.ready, opened);
}

/// A bone's turn against the joint from which its appendage hangs.
glm::quat bone_turn(const Appendage& part, float station, const Score& score, float time) {
    using enum Channel;
    const auto late = [&](float lag) { return score.attitude(time - lag); };
    const float grown = glm::mix(carriage.root_turn, 1.0F, station);
    switch (part.role) {
    case ChainUse::neck: {
        const Attitude now = late(carriage.neck_lag * score.lag * station);
        return turned(now[neck_pitch] * (1 + station) / 2, now[neck_yaw] * grown, 0);
    }
    case ChainUse::head: {
        const Attitude now = late(carriage.neck_lag * score.lag);
        return turned(now[head_pitch], now[head_yaw], 0);
    }
    case ChainUse::jaw: return turned(late(carriage.neck_lag * score.lag)[jaw], 0, 0);
    case ChainUse::tail: {
        const Attitude now = late(score.lag * station);
        return turned(now[tail_pitch] * grown, 0, 0) *
               glm::angleAxis(now[tail_sway] * grown, unit_or(glm::cross(part.line, leftward), upward));
    }
    case ChainUse::arm: {
        const Attitude now = late(carriage.arm_lag * score.lag * station);
        const float elbow = station > carriage.elbow ? now[elbows] : 0.0F;
        return turned(-now[arms] - part.side * now[arm_swing] - elbow, 0, 0) * part.ready;
    }
    default: return wing_turn(part, station, late(score.wing_lag * station));
    }
}

/// Each joint's turn but for the whole body's `bearing`, and for the wave.
std::vector<glm::quat> joint_turns(const Creature& creature, const Score& score, float time, const glm::quat& bearing) {
    using enum Channel;
    const Skeleton& skeleton = creature.body.skeleton;
    const Joints& trunk = creature.body.trunk().joints;
    const Attitude now = score.attitude(time);
    const glm::quat rolled = turned(0, 0, now[roll]);
    std::vector<std::optional<glm::quat>> turns(skeleton.joints.size());
    for (std::size_t i = 0; i < trunk.size(); ++i) {
        const float along = (static_cast<float>(i) + 0.5F) / static_cast<float>(trunk.size()) - 0.5F;
        turns[trunk[i]] = rolled * turned(along * now[arch], along * now[bend], along * now[twist]);
    }
    const auto turn_of = [&](Index joint) {
        while (joint != none && !turns[joint]) {
            joint = skeleton[joint].parent;
        }
        return joint == none ? rolled : turns[joint].value_or(rolled);
    };
    for (const Appendage& part : creature.appendages) {
        const bool looks = part.role == ChainUse::neck || part.role == ChainUse::head;
        const glm::quat anchor = turn_of(looks ? trunk.back() : skeleton[part.joints.front()].parent);
        for (std::size_t i = 0; i < part.joints.size(); ++i) {
            const float held = looks ? now[steady] * (part.role == ChainUse::head ? 1.0F : part.stations[i]) : 0.0F;
            turns[part.joints[i]] =
                glm::slerp(anchor, glm::inverse(bearing), held) * bone_turn(part, part.stations[i], score, time);
        }
    }
    std::vector<glm::quat> result;
    result.reserve(turns.size());
    for (Index joint = 0; joint < skeleton.size(); ++joint) {
        result.push_back(turn_of(joint));
    }
    return result;
}

/// What a body turns about, and what a wave leaves in place.
glm::vec3 pivot(const Creature& creature, const Frame& frame) {
    glm::vec3 sum(0);
    for (const Leg& leg : creature.legs) {
        sum += frame[leg.joints.front()].position / static_cast<float>(creature.legs.size());
    }
    if (!creature.legs.empty()) {
        return sum;
    }
    for (const Vertebra& vertebra : creature.spine) {
        sum += vertebra.share * frame[vertebra.joint].position;
    }
    return creature.spine.empty() ? frame[creature.body.pelvis()].position : sum;
}

float value_at(const Curve& curve, float time) {
    const auto next = std::ranges::upper_bound(curve.keys, time, {}, &Curve::Key::time);
    if (next == curve.keys.begin() || next == curve.keys.end()) {
        return (next == curve.keys.end() ? curve.keys.back() : *next).value;
    }
    const Curve::Key& last = *(next - 1);
    const float width = next->time - last.time;
    const float u = (time - last.time) / width;
    return glm::mix(last.value, next->value, ramp(0, 1, u)) +
           width * u * (1 - u) * (last.slope * (1 - u) - next->slope * u);
}

} // namespace

void add(Attitude& attitude, std::span<const Curve> curves, float time, float gain) {
    for (const Curve& curve : curves) {
        attitude[curve.channel] += gain * value_at(curve, time) * (curve.channel >= Channel::pitch ? degree : 1.0F);
    }
}

Frame posture(const Creature& creature, const Score& score, float time) {
    using enum Channel;
    const Body& body = creature.body;
    const Skeleton& skeleton = body.skeleton;
    const Attitude now = score.attitude(time);
    const glm::quat bearing = turned(now[pitch], now[yaw], 0);
    const std::vector<glm::quat> turns = joint_turns(creature, score, time, bearing);

    std::vector<const Vertebra*> vertebrae(turns.size());
    for (const Vertebra& vertebra : creature.spine) {
        vertebrae[vertebra.joint] = &vertebra;
    }
    const float reared = creature.legs.empty() ? now[rear] : 0.0F;
    const std::vector<bool> inside = below(skeleton, body.root);
    Frame frame = rest_frame(body);
    const glm::vec3 home = pivot(creature, frame);
    for (const Index joint : skeleton.order) {
        const Index parent = skeleton[joint].parent;
        const Vertebra* vertebra = vertebrae[joint] || parent == none ? vertebrae[joint] : vertebrae[parent];
        vertebrae[joint] = vertebra;
        if (!inside[joint]) {
            continue;
        }
        glm::quat turn = turns[joint];
        if (vertebra) {
            const float station = vertebra->station;
            const float strength = glm::mix(score.wave.nose, 1.0F, station * station);
            const float angle = now[wave] * strength * sine(score.wave.count * station - now[cycles]);

            const float climb = carriage.rearing * reared * ramp(0, 0.3F, station / carriage.forepart) *
                                (1 - ramp(0.6F, 1, station / carriage.forepart));
            turn = turned(-climb, 0, 0) * glm::angleAxis(angle, score.wave.axis) * turn *
                   glm::slerp(unturned, vertebra->straight, now[uncoil]);
        }
        frame[joint].turn = glm::normalize(bearing * turn);
    }
    follow_parents(body, std::vector<bool>(frame.size(), true), frame);
    glm::vec3 back = home - pivot(creature, frame);
    if (reared > 0 && !creature.spine.empty()) { // The rest of it stays down.
        const Index middle = creature.spine[creature.spine.size() * 2 / 3].joint;
        back.y = glm::mix(back.y, skeleton.at(middle).y - frame[middle].position.y, ramp(0, 0.2F, reared));
    }
    shift(frame, back + creature.stature * glm::vec3(now[aside], now[rise], now[ahead] + now[travel]));
    return frame;
}

} // namespace sinew::motions::creature
