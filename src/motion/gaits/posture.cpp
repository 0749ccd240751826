// From a score's channels to the turns of a creature's joints.
#include "posture.h"

#include <optional>

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float root_turn = 0.3F;        // Of the turn at a tail's tip, what its root has.
    float elbow = 0.35F;           // The station from which on an arm's bones are its forearm.
    float slack_arm = 30 * degree; // How far from the flank a limp arm lies.
    float rearing = 55 * degree;   // The steepest part of a snake that rears,
    float forepart = 0.36F;        // and the share of it that does.
    float low_neck = 50 * degree;  // How far below the level a lowered neck points,
    float low_head = 65 * degree;  // and a lowered head.
    float steepest = 0.9F;         // The sine of the most that its two ends pitch the trunk.
    /// Each is at five even stations. A folding wing's sweep backwards: the Z of upper arm, forearm and hand.
    std::array<float, 5> fold{20 * degree, -10 * degree, 30 * degree, 80 * degree, 95 * degree};
    /// That of a shut one, whose root must first clear the flank.
    std::array<float, 5> shut{55 * degree, 80 * degree, 90 * degree, 94 * degree, 96 * degree};
    /// That of a shut one whose wrist stands out as a peak, with the fingers falling back from it.
    std::array<float, 5> peak{22 * degree, 28 * degree, 88 * degree, 122 * degree, 126 * degree};
    /// A hanging tail's share of its sag.
    std::array<float, 5> hang{0.3F, 0.85F, 1.15F, 1.2F, 1.15F};
    /// A streaming tail's share of being drawn out. Its root stays with the rump.
    std::array<float, 5> stream{0.3F, 0.9F, 1, 1, 1};
} carriage;

glm::quat turned(float pitch, float yaw, float roll) {
    return glm::angleAxis(yaw, upward) * glm::angleAxis(pitch, leftward) * glm::angleAxis(roll, forward);
}

float along(const std::array<float, 5>& profile, float station) {
    const float at = std::clamp(station, 0.0F, 0.999F) * static_cast<float>(profile.size() - 1);
    const auto below = static_cast<std::size_t>(at);
    return glm::mix(profile[below], profile[below + 1], glm::fract(at));
}

/// The score at one moment, as one bone of an appendage reads it.
struct Reading {
    const Score& score;
    float time = 0;
    float side = 1;
    float station = 1;

    float operator[](Channel channel) const { return score(channel, time, side, station); }
    [[nodiscard]] float share(Channel channel) const { return std::clamp((*this)[channel], 0.0F, 1.0F); }
};

/// Up about `chord`, then back in the blade's own plane, then about its span.
glm::quat blade_turn(float side, const glm::vec3& chord, float flap, float sweep, float feather) {
    return glm::angleAxis(flap, side * chord) * glm::angleAxis(sweep, side * glm::cross(chord, leftward)) *
           glm::angleAxis(feather, leftward);
}

glm::quat wing_turn(const Appendage& wing, std::size_t bone, const Reading& now) {
    const float station = now.station;
    const float spread = now.share(Channel::wing_spread);
    const float sweep = now[Channel::wing_sweep] +
                        now[Channel::wing_fold] * glm::mix(wing.open, 1.0F, spread) * along(carriage.fold, station);
    const glm::quat beating =
        blade_turn(wing.side, wing.stroke, now[Channel::wing_flap] + now[Channel::wing_tip] * (2 * station - 1), sweep,
                   now[Channel::wing_feather] * station - wing.keel * now.share(Channel::body_limp)) *
        glm::slerp(unturned, wing.ready[bone], spread);
    // Shut, each bone is first laid straight out, whatever its bend in the body's pose.
    const float back =
        glm::mix(along(carriage.shut, station), along(carriage.peak, station), now.share(Channel::wing_peak));
    const glm::quat shut = glm::angleAxis(now[Channel::wing_cock], leftward) *
                           blade_turn(wing.side, wing.chord, -now[Channel::wing_roof], back, 0) *
                           swing(wing.bones[bone], wing.side * leftward);
    return glm::slerp(beating, shut, wing.open * now.share(Channel::wing_shut));
}

/// A bone's turn against the joint from which its appendage hangs.
glm::quat bone_turn(const Appendage& part, std::size_t bone, const Score& score, float time) {
    const bool whole = part.role == ChainUse::head || part.role == ChainUse::jaw;
    const Reading now{score, time, part.side, whole ? 1.0F : part.stations[bone]};
    const float grown = glm::mix(carriage.root_turn, 1.0F, now.station);
    const glm::vec3 sideways = unit_or(glm::cross(part.line, leftward), upward);
    switch (part.role) {
    case ChainUse::neck:
        return turned((now[Channel::neck_lean] + now[Channel::neck_lowered] * (part.elevation() + carriage.low_neck)) *
                          (0.7F + 0.6F * now.station),
                      now[Channel::neck_turn] * grown, now[Channel::neck_tilt] * grown);
    case ChainUse::head:
        return turned(now[Channel::head_lean] + now[Channel::head_lowered] * (part.elevation() + carriage.low_head),
                      now[Channel::head_turn], now[Channel::head_tilt]);
    case ChainUse::jaw: return turned(now[Channel::jaw_open] - now.share(Channel::jaw_shut) * part.gape, 0, 0);
    case ChainUse::tail: {
        const float stream = now.share(Channel::tail_stream);
        const float sag = (1 - stream) * now[Channel::tail_hang] * part.sag * along(carriage.hang, now.station);
        return turned(now[Channel::tail_up] * grown - sag, 0, 0) *
               glm::slerp(unturned, swing(part.bones[bone], -forward), stream * along(carriage.stream, now.station)) *
               glm::angleAxis(now[Channel::tail_sway] * grown, sideways);
    }
    case ChainUse::loose:
        return turn_by(grown * (now[Channel::loose_up] * unit_or(glm::cross(part.line, upward), -leftward) +
                                now[Channel::loose_sway] * sideways));
    case ChainUse::ear: return turned(-now[Channel::ear_back], 0, 0);
    case ChainUse::arm: {
        const float elbow = now.station > carriage.elbow ? now[Channel::arm_elbow] : 0.0F;
        const glm::quat held =
            turned(-now[Channel::arm_forward] - elbow, 0, part.side * now[Channel::arm_out]) * part.ready[bone];
        // A limp one bends only sideways, so that it lies flat beside a fallen body.
        const glm::vec3 line = held * part.bones[bone];
        const glm::vec3 slack =
            turned(0, 0, part.side * (carriage.slack_arm + now[Channel::arm_out] + elbow)) * -upward;
        return glm::slerp(unturned, swing(line, slack), now.share(Channel::body_limp)) * held;
    }
    case ChainUse::fin:
        return blade_turn(part.side, part.chord, now[Channel::fin_flap] * (0.65F + 0.7F * now.station),
                          now[Channel::fin_sweep], now[Channel::fin_feather] * now.station);
    default: return wing_turn(part, bone, now);
    }
}

/// How far a bone keeps its bearing, whatever the trunk does.
float steadiness(const Appendage& part, float station, const Reading& now) {
    switch (part.role) {
    case ChainUse::head: return now.share(Channel::head_steady);
    case ChainUse::neck: return now.share(Channel::head_steady) * (1 + station) / 2;
    case ChainUse::tail: return now.share(Channel::tail_steady);
    default: return 0;
    }
}

/// Each joint's turn but for the whole body's `bearing`, and for the wave.
std::vector<glm::quat> joint_turns(const Creature& creature, const Reading& now, const glm::quat& bearing) {
    const Skeleton& skeleton = creature.body.skeleton;
    const Joints& trunk = creature.body.trunk().joints;
    const glm::quat rolled = turned(0, 0, now[Channel::body_tilt]);
    const glm::vec3 curve(now[Channel::spine_arch], now[Channel::spine_bend], now[Channel::spine_twist]);
    std::vector<std::optional<glm::quat>> turns(skeleton.joints.size());
    for (std::size_t i = 0; i < trunk.size(); ++i) {
        const float place =
            trunk.size() > 1 ? static_cast<float>(i) / static_cast<float>(trunk.size() - 1) - 0.5F : 0.0F;
        turns[trunk[i]] = rolled * turned(place * curve.x, place * curve.y, place * curve.z);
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
            const float held = steadiness(part, part.stations[i], now);
            const glm::quat own = bone_turn(part, i, now.score, now.time);
            turns[part.joints[i]] = glm::slerp(anchor, glm::inverse(bearing), held) *
                                    (part.agility < 1 ? glm::slerp(unturned, own, part.agility) : own);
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

/// Shortens each shut wing, as feathers that slide over each other do.
void overlap_wings(const Creature& creature, const Score& score, float time, Frame& frame) {
    for (const Appendage& wing : creature.appendages) {
        for (std::size_t i = 1; wing.overlap > 0 && i < wing.joints.size(); ++i) {
            const float shut = wing.open * Reading{score, time, wing.side, wing.stations[i]}.share(Channel::wing_shut);
            const glm::vec3 slid = shut * wing.overlap * (frame[wing.joints[i - 1]].turn * wing.bones[i - 1]);
            for (const Index joint : branch(creature.body.skeleton, wing.joints[i])) {
                frame[joint].position -= slid;
            }
        }
    }
}

} // namespace

float wing_scale(const Appendage& wing, const Score& score, float time) {
    return 1 - wing.shrinkage * wing.open * Reading{score, time, wing.side, 0.5F}.share(Channel::wing_shut);
}

Frame posture(const Creature& creature, const Score& score, float time, Girdles raised) {
    const Body& body = creature.body;
    const Skeleton& skeleton = body.skeleton;
    const Reading now{score, time};
    const float clearance = std::max(creature.clearance, 0.0F);
    const float hind = raised.hind + now[Channel::hips_up] - now[Channel::hips_down] * clearance;
    const float fore =
        creature.wheelbase > 0 ? raised.fore + now[Channel::chest_up] - now[Channel::chest_down] * clearance : hind;
    // A spider's hips are all in one place, and its feet are what it pitches over.
    const float lever = std::max(creature.wheelbase, creature.stature / 2);
    const float slope = std::asin(std::clamp((hind - fore) / lever, -carriage.steepest, carriage.steepest));
    const glm::quat bearing = turned(now[Channel::body_lean] + slope, now[Channel::body_turn], 0);
    const std::vector<glm::quat> turns = joint_turns(creature, now, bearing);

    std::vector<const Vertebra*> vertebrae(turns.size());
    for (const Vertebra& vertebra : creature.spine) {
        vertebrae[vertebra.joint] = &vertebra;
    }
    const float reared = creature.legs.empty() ? now[Channel::spine_raised] : 0.0F;
    const float straight = now.share(Channel::spine_straight);
    const float waves = wave_count(creature, score);
    const float wave = now[Channel::wave_angle];
    const float nose = score(Channel::wave_nose, 0);
    const float cycles = score(Channel::wave_beats, 0) * time + now[Channel::wave_shift];
    const glm::vec3 axis = score(Channel::wave_vertical, 0) > 0.5F ? leftward : (creature.erect ? forward : upward);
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
            const float angle =
                wave * glm::mix(nose, 1.0F, station * station) * std::sin(2 * pi * (waves * station - cycles));
            const float climb = carriage.rearing * reared * ramp(0, 0.3F, station / carriage.forepart) *
                                (1 - ramp(0.6F, 1, station / carriage.forepart));
            turn = turned(-climb, 0, 0) * glm::angleAxis(angle, axis) * turn *
                   glm::slerp(unturned, vertebra->straight, straight);
        }
        frame[joint].turn = glm::normalize(bearing * turn);
    }
    follow_parents(body, std::vector<bool>(frame.size(), true), frame);
    overlap_wings(creature, score, time, frame);
    glm::vec3 back = home - pivot(creature, frame);
    if (reared > 0 && !creature.spine.empty()) { // The rest of it stays down.
        const Index middle = creature.spine[creature.spine.size() * 2 / 3].joint;
        back.y = glm::mix(back.y, skeleton.at(middle).y - frame[middle].position.y, ramp(0, 0.2F, reared));
    }
    const float up = now[Channel::body_up] + now[Channel::body_aloft] * creature.altitude + (hind + fore) / 2;
    shift(frame, back + glm::vec3(now[Channel::body_left], up, now[Channel::body_forward]));
    return frame;
}

} // namespace sinew::motions::creature
