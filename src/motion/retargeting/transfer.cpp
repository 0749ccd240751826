#include "motion/retargeting/transfer.h"

#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

/// The joints that move the flesh of the bone from `from` to `to`, each with how far along it that flesh lies.
std::vector<std::pair<Index, float>> joints_of_bone(const Skeleton& skeleton, Index from, Index to) {
    const glm::vec3 axis = unit(skeleton.between(from, to));
    const float length = std::max(skeleton.distance(from, to), std::numeric_limits<float>::min());
    std::vector<std::pair<Index, float>> joints;
    for (const Index joint : branch(skeleton, from)) {
        const float place = glm::dot(skeleton[joint].centre - skeleton.at(from), axis) / length;
        const bool on_axis =
            glm::length(across(skeleton.between(from, joint), axis)) < tuned::transfer::on_bone * length;
        if (joint == from || (on_axis && skeleton[joint].area > 0 && !within(skeleton, joint, to))) {
            joints.emplace_back(joint, std::clamp(place, 0.0F, 1.0F));
        }
    }
    return joints;
}

float shared_twist(const glm::quat& rotation, const glm::vec3& axis) {
    const float angle = twist_angle(rotation, axis);
    return angle * (1 - ramp(tuned::transfer::twist_fades, pi, std::abs(angle)));
}

/// Many captures never move their collar bones. The character's are then better led by its arms.
bool ever_moves(const Body& body, Index joint, const Performance& performance) {
    return joint != none && std::ranges::any_of(performance.frames, [&](const Frame& frame) {
               return std::abs(glm::dot(frame[joint].turn, frame[body.skeleton[joint].parent].turn)) <
                      std::cos(tuned::axes::frozen);
           });
}

/// The joints of a chain that swing: a limb's from its root to its end.
Run swinging_run(const Body& body, const Chain& chain) {
    const Limb& limb = chain.limb;
    const Joints joints = limb.upper != none ? path(body.skeleton, limb.upper, limb.end) : Joints();
    return joints.empty() ? run_of(body.skeleton, chain.joints, chain.tip) : run_of(body.skeleton, joints, limb.end);
}

/// From its root to its end, once its body is straight.
glm::vec3 straight_chord(const AlignedBody& owner, const Chain& chain) {
    const Index root = chain.limb.upper != none ? chain.limb.upper : chain.joints[0];
    return glm::conjugate(owner.posture[root]) *
           owner.body.skeleton.between(root, chain.limb.upper != none ? chain.limb.end : chain.tip);
}

/// Where a limb's root would be if its shoulder blade or hip bone, which only some skeletons have, kept still.
glm::vec3 socket(const Body& body, const Chain& chain, const Frame& frame) {
    return frame[chain.anchor].position +
           frame[chain.anchor].turn * body.skeleton.between(chain.anchor, chain.limb.upper);
}

} // namespace

Transfer::Transfer(const AlignedBody& source, const AlignedBody& target, const Match& match,
                   const Performance& performance)
    : source_(source), target_(target), steered_(target.body.skeleton.joints.size(), false) {
    const std::vector<std::array<Run, 2>> backbone = backbone_runs(source.body, target.body);
    link_runs(backbone[0][0], {{target.body.root}, {backbone.size() > 1 ? 0.0F : 0.5F}});
    for (const auto& [from, to] : backbone) {
        link_runs(from, to);
    }
    for (std::size_t i = 0; i < target.body.chains.size(); ++i) {
        const Chain& to = target.body.chains[i];
        const Chain* from = match.partners[i] != none ? &source.body.chains[match.partners[i]] : nullptr;
        if (to.kind == ChainKind::finger) {
            link_finger(from, to);
        } else if (from == nullptr || to.kind <= ChainKind::head || to.kind == ChainKind::eye ||
                   (to.kind == ChainKind::tail && to.rank == 0)) {
            continue;
        } else if (match.bipeds && from->limb.lower != none && to.limb.lower != none) {
            add_aimed(*from, to, performance);
        } else {
            link_chain(*from, to, match.bipeds);
        }
    }
    for (const auto& [from, to] : match.pairs) {
        link(from, to);
    }
    for (const Link& each : links_) {
        steered_[each.target] = true;
    }
}

void Transfer::link(Index from, Index to) {
    if (from != none && to != none) {
        const glm::quat offset = source_.axes[from] * glm::conjugate(target_.axes[to]);
        links_.push_back({to, {from, from}, {offset, offset}});
    }
}

void Transfer::link_runs(const Run& from, const Run& to, const glm::quat& repose) {
    for (std::size_t i = 0; i < to.joints.size() && !from.joints.empty(); ++i) {
        std::size_t after = 0;
        while (after + 1 < from.joints.size() && from.places[after] <= to.places[i]) {
            ++after;
        }
        const std::size_t before = after == 0 ? 0 : after - 1;
        const float gap = from.places[after] - from.places[before];
        const auto offset = [&](Index joint) {
            return source_.posture[joint] * repose * glm::conjugate(target_.posture[to.joints[i]]);
        };
        const float blend = gap > 0 ? std::clamp((to.places[i] - from.places[before]) / gap, 0.0F, 1.0F) : 1.0F;
        const bool is_pelvis = to.places[i] == 0;
        const Index first = from.joints[is_pelvis ? 0 : before];
        links_.push_back({to.joints[i],
                          {first, from.joints[after]},
                          {offset(first), offset(from.joints[after])},
                          is_pelvis ? 0.0F : blend});
    }
}

void Transfer::link_chain(const Chain& from, const Chain& to, bool bipeds) {
    const glm::vec3 source_rest = straight_chord(source_, from);
    const glm::vec3 target_rest = straight_chord(target_, to);
    const bool spreads =
        to.kind == ChainKind::arm || to.kind == ChainKind::wing || (to.kind == ChainKind::fin && bipeds);
    const tuned::Band& band = bipeds ? tuned::transfer::other_arm_pose : tuned::transfer::other_pose;
    const float share = spreads ? band.above(angle_between(source_rest, target_rest)) : 0.0F;
    const glm::quat repose = glm::slerp(unturned, swing(target_rest, source_rest), share);
    if (from.limb.girdle != none && to.limb.girdle != none) {
        link_runs({{from.limb.girdle}, {0}}, {{to.limb.girdle}, {0}});
    }
    link_runs(swinging_run(source_.body, from), swinging_run(target_.body, to), repose);
    if (from.limb.upper != none && to.limb.upper != none && glm::length(source_rest) > 0) {
        const bool legs = to.kind == ChainKind::leg;
        const float scale = legs ? stride_unit(target_.body) / stride_unit(source_.body)
                                 : glm::length(target_rest) / glm::length(source_rest);
        placed_.push_back({&from, &to, source_rest, repose * target_rest, scale, LimbSolver(target_.body, to)});
    }
}

void Transfer::link_finger(const Chain* from, const Chain& to) {
    const auto hand = std::ranges::find_if(
        aimed_, [&](const AimedLimb& limb) { return within(target_.body.skeleton, to.anchor, limb.to.end); });
    for (std::size_t k = 0; hand != aimed_.end() && k < std::min<std::size_t>(to.joints.size(), 3); ++k) {
        if (from != nullptr) {
            link(k < from->joints.size() ? from->joints[k] : none, to.joints[k]);
        } else if (to.rank > 0) {
            const Index palm = palm_joint(source_.body, hand->from);
            const float curl =
                tuned::transfer::relaxed_curl * static_cast<float>(k + 1) * (to.side == BodySide::left ? 1.0F : -1.0F);
            const glm::quat offset =
                source_.axes[palm] * glm::angleAxis(curl, forward) * glm::conjugate(target_.axes[to.joints[k]]);
            links_.push_back({to.joints[k], {palm, palm}, {offset, offset}});
        }
    }
}

void Transfer::add_aimed(const Chain& from, const Chain& to, const Performance& performance) {
    namespace transfer = tuned::transfer;
    const Skeleton& skeleton = target_.body.skeleton;
    AimedLimb& limb = aimed_.emplace_back(AimedLimb{from.limb, to.limb});
    const auto& [girdle, upper_joint, lower_joint, end, toe] = to.limb;
    if (to.kind == ChainKind::arm) {
        link(palm_joint(source_.body, from.limb), end);
        limb.leads_collar = girdle != none && !ever_moves(source_.body, from.limb.girdle, performance);
        link(limb.leads_collar ? none : from.limb.girdle, girdle);
        steered_[limb.leads_collar ? girdle : upper_joint] = true;
    } else {
        link(from.limb.end, end);
        link(from.limb.toe, toe);
        for (const Index other : toe != none && skeleton[toe].parent == end ? skeleton[end].children : Joints()) {
            if (other != toe && skeleton.between(end, other).z > transfer::beside_toe * skeleton.between(end, toe).z) {
                link(from.limb.toe, other);
            }
        }
    }
    // The twist grows from the shoulder to the elbow, and again from the elbow to the wrist.
    const auto upper = joints_of_bone(skeleton, upper_joint, lower_joint);
    const auto lower = joints_of_bone(skeleton, lower_joint, end);
    const float last = std::ranges::max(upper, {}, &std::pair<Index, float>::second).second;
    for (const auto& [joint, place] : upper) {
        limb.shares[0].push_back({joint, place < last ? glm::mix(transfer::shoulder_twist, 1.0F, place / last) : 1.0F});
        steered_[joint] = true;
    }
    for (const auto& [joint, place] : lower) {
        limb.shares[1].push_back({joint, lower.size() > 1 ? place : transfer::lone_forearm});
        steered_[joint] = true;
    }
}

glm::quat Transfer::turn_above(const Frame& frame, Index joint) const {
    do {
        joint = target_.body.skeleton[joint].parent;
    } while (joint != none && !steered_[joint]);
    return joint == none ? unturned : frame[joint].turn;
}

void Transfer::aim(const AimedLimb& limb, const Frame& source, Frame& frame) const {
    const Limb& from = limb.from;
    const Limb& to = limb.to;
    const glm::vec3 upper_way = source[from.lower].position - source[from.upper].position;
    const glm::vec3 lower_way = source[from.end].position - source[from.lower].position;
    glm::quat axes = source[from.upper].turn * source_.axes[from.upper];
    axes = swing(axes * leftward, upper_way) * axes;
    const glm::quat upper = axes * glm::conjugate(target_.axes[to.upper]);
    const glm::quat lower = swing(upper_way, lower_way) * axes * glm::conjugate(target_.axes[to.lower]);

    const glm::vec3 upper_axis = target_.axes[to.upper] * leftward;
    if (limb.leads_collar) {
        const glm::quat chest = turn_above(frame, to.girdle);
        frame[to.girdle].turn =
            glm::slerp(unturned, swing(chest * upper_axis, upper_way), tuned::transfer::collar_share) * chest;
    }
    const float upper_twist = shared_twist(glm::conjugate(turn_above(frame, to.upper)) * upper, upper_axis);
    for (const auto& [joint, share] : limb.shares[0]) {
        frame[joint].turn = upper * glm::angleAxis((share - 1) * upper_twist, upper_axis);
    }
    const glm::vec3 lower_axis = target_.axes[to.lower] * leftward;
    const float lower_twist = shared_twist(glm::conjugate(lower) * frame[to.end].turn, lower_axis);
    for (const auto& [joint, share] : limb.shares[1]) {
        frame[joint].turn = lower * glm::angleAxis(share * lower_twist, lower_axis);
    }
}

Frame Transfer::operator()(const Frame& source) const {
    Frame frame(steered_.size());
    for (const Link& each : links_) {
        frame[each.target].turn =
            glm::normalize(glm::slerp(source[each.sources[0]].turn * each.offsets[0],
                                      source[each.sources[1]].turn * each.offsets[1], each.blend));
    }
    for (const AimedLimb& limb : aimed_) {
        aim(limb, source, frame);
    }
    follow_parents(target_.body, steered_, frame);
    const auto straight = [&](Index joint) { return source[joint].turn * source_.posture[joint]; };
    const glm::quat trunk = glm::slerp(straight(source_.body.pelvis()), straight(source_.body.chest()), 0.5F);
    for (const PlacedLimb& limb : placed_) {
        const glm::vec3 moved =
            source[limb.from->limb.end].position - socket(source_.body, *limb.from, source) - trunk * limb.source_rest;
        limb.solver.reach(frame, socket(target_.body, *limb.to, frame) + trunk * limb.target_rest + moved * limb.scale);
    }
    shift(frame, -centre(target_.body, frame));
    return frame;
}

} // namespace sinew::retargeting
