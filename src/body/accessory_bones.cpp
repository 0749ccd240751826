// What hangs from the trunk, the head and the limbs: a jaw, eyes, ears, hair, cloth, a face, twist joints and IK goals.
#include "body/labelling.h"
#include "body/orientation.h"
#include "body/tuning.h"

namespace sinew {
namespace {

/// A branch that leaves a chain.
struct Offshoot {
    Joints path;
    ChainKind host;
    BodySide side;
};

std::optional<ChainKind> kind_of_offshoot(const Body& body, const Offshoot& shoot) {
    namespace kinds = body_tuning::kinds;
    const Skeleton& skeleton = body.skeleton;
    const Joint& first = skeleton[shoot.path[0]];
    const std::optional<ChainKind> named =
        first.meaning.part == Part::jaw ? ChainKind::jaw : named_kind(skeleton, shoot.path);
    const bool on_axis = shoot.host <= ChainKind::head || shoot.host == ChainKind::tail;
    if (named == ChainKind::jaw) {
        const bool lower = first.meaning.part == Part::jaw && shoot.side == BodySide::middle;
        return on_axis && lower && body.find(ChainKind::jaw) == nullptr ? named : std::nullopt;
    }
    if (named == ChainKind::loose || (on_axis && named && *named >= ChainKind::ear)) {
        const bool one_sided = *named != ChainKind::leg && *named != ChainKind::arm;
        return named == ChainKind::tail ? ChainKind::loose
                                        : (one_sided || shoot.side != BodySide::middle ? named : std::nullopt);
    }
    if (named || first.meaning.twist || !(on_axis || shoot.host == ChainKind::loose)) {
        return std::nullopt;
    }
    const bool rises = skeleton.between(shoot.path[0], shoot.path.back()).y > 0;
    if (shoot.host == ChainKind::head && shoot.side != BodySide::middle && rises &&
        shoot.path.size() <= kinds::ear_joints + 1 && first.reach > kinds::least_limb * body.size) {
        return ChainKind::ear;
    }
    const bool swings =
        shoot.path.size() > 2 && skeleton.distance(shoot.path[0], shoot.path.back()) > kinds::least_loose * body.size;
    return swings ? std::optional(ChainKind::loose) : std::nullopt;
}

/// A head or a tail may be turned, so what hangs from it is measured from there. What hangs from a limb has its side.
BodySide side_of(const Body& body, const Joints& path, ChainKind host) {
    const Skeleton& skeleton = body.skeleton;
    const Index middle = host == ChainKind::leg || host == ChainKind::arm ? body.root : skeleton[path[0]].parent;
    const float offset = skeleton.between(middle, path[std::min<std::size_t>(path.size() - 1, 1)]).x;
    const bool aside =
        skeleton[path[0]].meaning.side != BodySide::middle || std::abs(offset) > body_tuning::kinds::aside * body.size;
    return aside ? (offset > 0 ? BodySide::left : BodySide::right) : BodySide::middle;
}

void mark_face(Body& body, const std::vector<bool>& chained) {
    Skeleton& skeleton = body.skeleton;
    const Chain* head = body.find(ChainKind::head);
    const Joints parts = head != nullptr ? branch(skeleton, head->joints[0]) : Joints();
    const auto is_free = [&](Index joint) { return !chained[joint] && skeleton[joint].use == JointUse::bone; };
    const bool many =
        static_cast<std::size_t>(std::ranges::count_if(parts, is_free)) >= body_tuning::kinds::face_joints;
    for (const Index joint : parts) {
        const JointName& name = skeleton[joint].meaning;
        if (is_free(joint) &&
            (name.part == Part::face || (many && name.part != Part::head && name.part < Part::tail))) {
            skeleton.joints[joint].use = JointUse::face;
        }
    }
}

/// Of the joints on one side of the head that are named as an eye, it is the one with the most flesh, or the first.
void find_eyes(Body& body, const std::vector<bool>& chained) {
    const Skeleton& skeleton = body.skeleton;
    const Index head = body.find(ChainKind::head) != nullptr ? body.find(ChainKind::head)->joints[0] : none;
    for (const BodySide side : {BodySide::left, BodySide::right}) {
        Index eye = none;
        for (const Index joint : skeleton.order) {
            const Joint& each = skeleton[joint];
            if (head != none && each.meaning.eye && each.meaning.side == side && !chained[joint] &&
                within(skeleton, joint, head) && (eye == none || each.area > skeleton[eye].area)) {
                eye = joint;
            }
        }
        if (eye != none) {
            body.chains.push_back({ChainKind::eye, side, skeleton[eye].parent, {eye}, eye});
        }
    }
}

/// The joints between a person's shoulder, elbow and wrist, and those that lie along these bones.
void mark_twists(Skeleton& skeleton, const Limb& limb) {
    for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
        const glm::vec3 bone = skeleton.between(from, to);
        for (const Index joint : branch(skeleton, from)) {
            const float off = glm::length(across(skeleton.between(from, joint), unit(bone))) / glm::length(bone);
            if (joint != from && !within(skeleton, joint, to) && skeleton[joint].use == JointUse::bone &&
                skeleton[joint].meaning.part < Part::wing && off < body_tuning::kinds::twist_offset) {
                skeleton.joints[joint].use = JointUse::twist;
            }
        }
    }
}

/// An engine reads from an IK goal where the hand or the foot is meant to be, so the goal goes with it.
void hang_goals(Body& body) {
    Skeleton& skeleton = body.skeleton;
    bool moved = false;
    for (Index goal = 0; goal < skeleton.size(); ++goal) {
        if (skeleton[goal].use != JointUse::helper || !skeleton[goal].meaning.goal) {
            continue;
        }
        for (const Chain& chain : body.chains) {
            if (chain.limb.end != none &&
                skeleton.distance(goal, chain.limb.end) < body_tuning::joining::goal_gap * body.size) {
                moved = set_parent(skeleton, goal, chain.limb.end) || moved;
            }
        }
    }
    if (moved) {
        link(skeleton);
    }
}

} // namespace

void label_the_rest(Body& body) {
    Skeleton& skeleton = body.skeleton;
    std::vector<bool> chained(skeleton.joints.size(), false);
    std::vector<ChainKind> hosts(skeleton.joints.size(), ChainKind::trunk);
    std::vector<bool> leads_on(skeleton.joints.size(), false);
    const auto take = [&](const Chain& chain) {
        chained.resize(skeleton.joints.size());
        for (const Index joint : chain.joints) {
            chained[joint] = true;
            hosts[joint] = chain.kind;
        }
        for (Index joint = chain.anchor; joint != none; joint = skeleton[joint].parent) {
            leads_on[joint] = true;
        }
    };
    std::ranges::for_each(body.chains, take);
    for (const Index joint : branch(skeleton, body.root)) {
        if (chained[joint] || skeleton[joint].use != JointUse::bone || joint == body.root) {
            continue;
        }
        hosts[joint] = hosts[skeleton[joint].parent];
        const Joints joints = main_path(skeleton, joint);
        const Offshoot shoot{joints, hosts[joint], side_of(body, joints, hosts[joint])};
        if (const std::optional<ChainKind> kind = leads_on[joint] ? std::nullopt : kind_of_offshoot(body, shoot)) {
            body.chains.push_back(
                chain_along(skeleton, *kind, shoot.side, kind == ChainKind::jaw ? Joints{joint} : joints));
            take(body.chains.back());
        } else if (skeleton[joint].meaning.twist) {
            skeleton.joints[joint].use = JointUse::twist;
        }
    }
    mark_face(body, chained);
    find_eyes(body, chained);
    for (const Chain& chain : body.chains) {
        if (body.upright && chain.limb.lower != none) {
            mark_twists(skeleton, chain.limb);
        }
    }
    hang_goals(body);
}

} // namespace sinew
