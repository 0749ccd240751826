#include "transfer.h"

namespace sinew::retargeting {
namespace {

Index chest_of(const Figure& figure) {
    return figure.anatomy.chest != none ? figure.anatomy.chest : figure.pelvis;
}

/// The joints that move the flesh of the bone from `from` to `to`, each with how far along it that flesh lies.
std::vector<std::pair<Index, float>> joints_of_bone(const Skeleton& skeleton, Index from, Index to) {
    const glm::vec3 axis = unit(skeleton.between(from, to));
    const float length = skeleton.distance(from, to);
    std::vector<std::pair<Index, float>> joints;
    for (const Index joint : branch(skeleton, from)) {
        const float place = glm::dot(skeleton[joint].centre - skeleton.at(from), axis) / length;
        const bool on_axis = glm::length(across(skeleton.between(from, joint), axis)) < 0.1F * length;
        if (joint == from || (on_axis && skeleton[joint].area > 0 && !within(skeleton, joint, to))) {
            joints.emplace_back(joint, std::clamp(place, 0.0F, 1.0F));
        }
    }
    return joints;
}

/// A twist fades to nothing as it nears half a turn, where its sign flips.
float shared_twist(const glm::quat& rotation, const glm::vec3& axis) {
    const float angle = twist_angle(rotation, axis);
    return angle * (1 - ramp(140 * degree, pi, std::abs(angle)));
}

/// The source's finger for one of the target's: the same, or the nearest that can curl. A thumb has no stand-in.
const Finger* finger_to_follow(const Hand& hand, std::size_t wanted) {
    const Finger* found = nullptr;
    for (std::size_t away = 0; away < (wanted == 0 ? 1 : 4) && found == nullptr; ++away) {
        for (const std::size_t i : {wanted + away, wanted - away}) {
            if (i < hand.size() && (i == 0) == (wanted == 0) && hand[i].joints[0] != none &&
                hand[i].joints[1] != none) {
                found = &hand[i];
            }
        }
    }
    return found;
}

} // namespace

Transfer::Transfer(const AlignedFigure& source, const AlignedFigure& target,
                   std::span<const std::pair<Index, Index>> pairs)
    : source_(source), target_(target), steered_(target.figure.skeleton.joints.size(), false) {
    link_back();
    for (std::size_t i = left_arm; i <= right_leg; ++i) {
        link(source.figure.limb(i).girdle, target.figure.limb(i).girdle);
        if (target.figure.anatomy.quadruped) {
            link_quadruped_limb(i);
        } else {
            link_biped_limb(i);
        }
    }
    for (const auto& [from, to] : pairs) {
        link(from, to);
    }
    for (const Link& each : links_) {
        steered_[each.target] = true;
    }
    for (std::size_t i = left_arm; i < target.figure.first_leg(); ++i) {
        if (const Index girdle = target.figure.limb(i).girdle; girdle != none && !steered_[girdle]) {
            follows_arm_[i] = true;
            steered_[girdle] = true;
        }
    }
}

void Transfer::link(Index from, Index to) {
    if (from != none && to != none) {
        link_chains({{from}, {0}}, {{to}, {0}}, true);
    }
}

void Transfer::link_chains(const Chain& from, const Chain& to, bool aligned) {
    for (std::size_t i = 0; i < to.joints.size() && !from.joints.empty(); ++i) {
        std::size_t after = 0;
        while (after + 1 < from.joints.size() && from.places[after] <= to.places[i]) {
            ++after;
        }
        const std::size_t before = after == 0 ? 0 : after - 1;
        const float gap = from.places[after] - from.places[before];
        const auto offset = [&](Index joint) {
            return aligned ? source_.axes[joint] * glm::conjugate(target_.axes[to.joints[i]]) : unturned;
        };
        links_.push_back({to.joints[i],
                          {from.joints[before], from.joints[after]},
                          {offset(from.joints[before]), offset(from.joints[after])},
                          gap > 0 ? std::clamp((to.places[i] - from.places[before]) / gap, 0.0F, 1.0F) : 1.0F});
    }
}

void Transfer::link_back() {
    const Figure& from = source_.figure;
    const Figure& to = target_.figure;
    Chain from_spine = spine_of(from);
    Chain to_spine = spine_of(to);
    from_spine.start_at(from.pelvis);
    if (!to_spine.joints.empty()) {
        to_spine.places.back() = 1;
    }
    const bool rigid_animal = to_spine.joints.empty() && to.anatomy.quadruped;
    if (rigid_animal) {
        link_chains(from_spine, {{to.anatomy.hips}, {0.5F}}, true);
    } else {
        link(from.pelvis, to.anatomy.hips);
    }
    link_chains(from_spine, to_spine, true);

    Chain from_neck = chain_between(from.skeleton, from.anatomy.neck, from.anatomy.head);
    const Chain to_neck = chain_between(to.skeleton, to.anatomy.neck, to.anatomy.head);
    from_neck.start_at(chest_of(from));
    link_chains(from_neck, to_neck, true);

    if (from.anatomy.tail != none && to.anatomy.tail != none) {
        const Chain from_tail = tail_of(from);
        const Chain to_tail = tail_of(to);
        link_chains(from_tail, to_tail, true);
    }
}

void Transfer::link_hand(std::size_t side) {
    constexpr float relaxed_curl = 15 * degree; // Of each joint of a finger that the motion does not have.
    const Index palm = palm_joint(source_.figure, source_.figure.limb(side));
    link(palm, target_.figure.limb(side).end);
    const Hand& hand = target_.figure.anatomy.hands[side];
    for (std::size_t i = 0; i < hand.size(); ++i) {
        const Finger* leader = finger_to_follow(source_.figure.anatomy.hands[side], i);
        for (std::size_t k = 0; k < hand[i].joints.size(); ++k) {
            const Index joint = hand[i].joints[k];
            if (leader != nullptr) {
                link(leader->joints[k], joint);
            } else if (i > 0 && joint != none) {
                const float curl = relaxed_curl * static_cast<float>(k + 1) * (side == left_arm ? 1.0F : -1.0F);
                const glm::quat offset =
                    source_.axes[palm] * glm::angleAxis(curl, forward) * glm::conjugate(target_.axes[joint]);
                links_.push_back({joint, {palm, palm}, {offset, offset}});
            }
        }
    }
}

void Transfer::link_biped_limb(std::size_t i) {
    const Skeleton& skeleton = target_.figure.skeleton;
    const Limb& from = source_.figure.limb(i);
    const Limb& to = target_.figure.limb(i);
    if (i < left_leg) {
        link_hand(i);
    } else {
        link(from.end, to.end);
        link(from.toe, to.toe);
        for (const Index other :
             to.toe != none && skeleton[to.toe].parent == to.end ? skeleton[to.end].children : Joints()) {
            if (other != to.toe && skeleton.between(to.end, other).z > 0.6F * skeleton.between(to.end, to.toe).z) {
                link(from.toe, other);
            }
        }
    }
    // The twist grows from the shoulder to the elbow, and again from the elbow to the wrist. A forearm with one joint
    // takes half, so that neither end is wrung.
    const auto upper = joints_of_bone(skeleton, to.upper, to.lower);
    const auto lower = joints_of_bone(skeleton, to.lower, to.end);
    const float last = std::ranges::max(upper, {}, &std::pair<Index, float>::second).second;
    for (const auto& [joint, place] : upper) {
        twist_shares_[i][0].push_back({joint, place < last ? 0.4F + 0.6F * place / last : 1.0F});
        steered_[joint] = true;
    }
    for (const auto& [joint, place] : lower) {
        twist_shares_[i][1].push_back({joint, lower.size() > 1 ? place : 0.5F});
        steered_[joint] = true;
    }
}

void Transfer::link_quadruped_limb(std::size_t i) {
    const Limb& from = source_.figure.limb(i);
    const Limb& to = target_.figure.limb(i);
    const Chain from_leg = chain_between(source_.figure.skeleton, from.upper, from.end);
    const Chain to_leg = chain_between(target_.figure.skeleton, to.upper, to.end);
    link_chains(from_leg, to_leg, false);
    paws_.emplace_back(target_, i);
}

glm::quat Transfer::turn_above(const Frame& frame, Index joint) const {
    do {
        joint = target_.figure.skeleton[joint].parent;
    } while (joint != none && !steered_[joint]);
    return joint == none ? unturned : frame[joint].turn;
}

void Transfer::aim_limb(std::size_t i, const Frame& source, Frame& frame) const {
    const Limb& from = source_.figure.limb(i);
    const Limb& to = target_.figure.limb(i);
    const glm::vec3 upper_way = source[from.lower].position - source[from.upper].position;
    const glm::vec3 lower_way = source[from.end].position - source[from.lower].position;
    glm::quat axes = source[from.upper].turn * source_.axes[from.upper];
    axes = swing(axes * leftward, upper_way) * axes;
    const glm::quat upper = axes * glm::conjugate(target_.axes[to.upper]);
    const glm::quat lower = swing(upper_way, lower_way) * axes * glm::conjugate(target_.axes[to.lower]);

    const glm::vec3 upper_axis = target_.axes[to.upper] * leftward;
    if (follows_arm_[i]) {
        constexpr float collar_share = 0.1F; // Of the arm's swing: the shoulder sinks as the arm hangs.
        const glm::quat chest = turn_above(frame, to.girdle);
        frame[to.girdle].turn = glm::slerp(unturned, swing(chest * upper_axis, upper_way), collar_share) * chest;
    }
    const float upper_twist = shared_twist(glm::conjugate(turn_above(frame, to.upper)) * upper, upper_axis);
    for (const auto& [joint, share] : twist_shares_[i][0]) {
        frame[joint].turn = upper * glm::angleAxis((share - 1) * upper_twist, upper_axis);
    }
    const glm::vec3 lower_axis = target_.axes[to.lower] * leftward;
    const float lower_twist = shared_twist(glm::conjugate(lower) * frame[to.end].turn, lower_axis);
    for (const auto& [joint, share] : twist_shares_[i][1]) {
        frame[joint].turn = lower * glm::angleAxis(share * lower_twist, lower_axis);
    }
}

/// Species differ in how their legs are folded at rest, so a paw copies how far the source's is from its own rest.
void Transfer::place_paw(std::size_t i, const Frame& source, Frame& frame) const {
    const Figure& from = source_.figure;
    const Figure& to = target_.figure;
    const glm::quat body = glm::slerp(source[from.pelvis].turn, source[chest_of(from)].turn, 0.5F);
    const glm::vec3 moved = source[from.limb(i).end].position - source[from.limb(i).upper].position -
                            body * from.skeleton.between(from.limb(i).upper, from.limb(i).end);
    const glm::vec3 rest = body * to.skeleton.between(to.limb(i).upper, to.limb(i).end);
    paws_[i].reach(frame, frame[to.limb(i).upper].position + rest + moved * (to.leg_length / from.leg_length));
}

Frame Transfer::operator()(const Frame& source) const {
    const Skeleton& skeleton = target_.figure.skeleton;
    Frame frame(skeleton.joints.size());
    for (const Link& each : links_) {
        frame[each.target].turn =
            glm::normalize(glm::slerp(source[each.sources[0]].turn * each.offsets[0],
                                      source[each.sources[1]].turn * each.offsets[1], each.blend));
    }
    for (std::size_t i = left_arm; paws_.empty() && i <= right_leg; ++i) {
        aim_limb(i, source, frame);
    }
    for (const Index joint : skeleton.order) {
        if (const Index parent = skeleton[joint].parent; parent != none) {
            frame[joint] = {steered_[joint] ? frame[joint].turn : frame[parent].turn,
                            frame[parent].position + frame[parent].turn * skeleton.between(parent, joint)};
        }
    }
    for (std::size_t i = 0; i < paws_.size(); ++i) {
        place_paw(i, source, frame);
    }
    shift(frame, -centre(target_.figure, frame));
    return frame;
}

} // namespace sinew::retargeting
