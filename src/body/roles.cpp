// The parts of a body as a joint map names them.
#include "body/gathering.h"
#include "body/labelling.h"

namespace sinew {
namespace {

/// The roles of one chain. Those of a limb are its girdle, upper, lower, end and toe; the others count from the anchor.
struct RoleSet {
    ChainKind kind;
    BodySide side;
    int rank;
    std::vector<std::string> names;
};

std::vector<RoleSet> role_sets(const Body& body) {
    std::vector<RoleSet> sets{{ChainKind::trunk, BodySide::middle, 0, {"Hips", "Spine", "Chest"}},
                              {ChainKind::neck, BodySide::middle, 0, {"Neck"}},
                              {ChainKind::head, BodySide::middle, 0, {"Head"}},
                              {ChainKind::tail, BodySide::middle, 0, {"Tail"}},
                              {ChainKind::jaw, BodySide::middle, 0, {"Jaw"}}};
    for (const auto& [side, word] : {std::pair{BodySide::left, std::string("Left")}, {BodySide::right, "Right"}}) {
        int hind = 0;
        while (body.find(ChainKind::leg, side, hind + 1) != nullptr) {
            ++hind;
        }
        const bool front_legs = hind > 0 && body.find(ChainKind::arm, side) == nullptr;
        sets.push_back({front_legs ? ChainKind::leg : ChainKind::arm,
                        side,
                        0,
                        {word + "Shoulder", word + "Arm", word + "ForeArm", word + "Hand", ""}});
        sets.push_back(
            {ChainKind::leg, side, hind, {"", word + "UpLeg", word + "Leg", word + "Foot", word + "ToeBase"}});
        int rank = 0;
        for (const char* digit : {"HandThumb", "HandIndex", "HandMiddle", "HandRing", "HandPinky"}) {
            sets.push_back(
                {ChainKind::finger, side, rank++, {word + digit + "1", word + digit + "2", word + digit + "3"}});
        }
        sets.push_back({ChainKind::wing, side, 0, {word + "Wing"}});
        sets.push_back({ChainKind::fin, side, 0, {word + "Fin"}});
    }
    return sets;
}

Joints joints_in_roles(const Body& body, const RoleSet& set) {
    const Chain* chain = body.find(set.kind, set.side, set.rank);
    Joints joints;
    if (chain != nullptr && set.kind == ChainKind::trunk) {
        const Chain* leg = body.find(ChainKind::leg, BodySide::left);
        const Index fork =
            leg != nullptr && body.upright ? common_ancestor(body.skeleton, leg->anchor, body.chest()) : body.root;
        const Joints spine = path(body.skeleton, fork, body.chest());
        joints = {body.root, spine.size() > 1 ? spine[1] : none, spine.size() > 1 ? spine.back() : none};
    } else if (chain != nullptr && chain->limb.upper != none) {
        joints = {chain->limb.girdle, chain->limb.upper, chain->limb.lower, chain->limb.end, chain->limb.toe};
    } else if (chain != nullptr) {
        joints = chain->joints;
    }
    joints.resize(set.names.size(), none);
    return joints;
}

/// The chain through a role set's joints, each of which is hung from the one before. It has no joints if they are none.
Chain chain_through(Body& body, const RoleSet& set, const Joints& in_roles) {
    Skeleton& skeleton = body.skeleton;
    Joints stops = in_roles;
    std::erase(stops, none);
    const bool is_limb = set.kind == ChainKind::arm || set.kind == ChainKind::leg;
    if (stops.empty() || (is_limb && in_roles[1] == none)) {
        return {.kind = set.kind, .side = set.side};
    }
    for (std::size_t i = 1; i < stops.size(); ++i) {
        hang(skeleton, stops[i], stops[i - 1]);
    }
    Joints joints = path(skeleton, stops.front(), stops.back());
    joints = joints.empty() ? Joints{stops.front()} : joints;
    if (set.kind > ChainKind::head && !(set.kind == ChainKind::arm && in_roles[3] != none)) {
        const Joints onward = main_path(skeleton, joints.back());
        joints.insert(joints.end(), onward.begin() + 1, onward.end());
    }
    Chain chain = chain_along(skeleton, set.kind, set.side, joints);
    chain.rank = set.rank;
    if (is_limb) {
        chain.limb = {in_roles[0], in_roles[1], in_roles[2], in_roles[3], in_roles[4]};
    }
    return chain;
}

/// Puts `chain` in the place of the one that had its roles, and takes its joints from any other.
void replace_chain(Body& body, const RoleSet& set, Chain chain) {
    if (set.kind == ChainKind::trunk && chain.joints.empty()) {
        return;
    }
    const auto taken = [&](Index joint) { return std::ranges::count(chain.joints, joint) > 0; };
    for (Chain& other : body.chains) {
        const auto cut = std::ranges::find_if(other.joints, taken);
        if (other.kind == set.kind && other.side == set.side && other.rank == set.rank) {
            other.joints.clear();
        } else if (cut != other.joints.end() && (other.kind != ChainKind::trunk || cut != other.joints.begin())) {
            other.tip = *cut;
            // A limb cannot lose a joint, but for an arm that was taken to run on into a finger.
            const bool is_finger =
                other.kind == ChainKind::arm && cut > std::ranges::find(other.joints, other.limb.end);
            other.joints.erase(other.limb.upper != none && !is_finger ? other.joints.begin() : cut, other.joints.end());
        }
    }
    body.root = set.kind == ChainKind::trunk ? chain.joints[0] : body.root;
    chain.anchor = set.kind == ChainKind::trunk ? none : chain.anchor;
    body.chains.insert(set.kind == ChainKind::trunk ? body.chains.begin() : body.chains.end(), std::move(chain));
    std::erase_if(body.chains, [](const Chain& each) { return each.joints.empty(); });
}

/// Hangs every chain from the body, and lets the neck run up to the head.
void join_chains(Body& body) {
    Skeleton& skeleton = body.skeleton;
    const Chain* head = body.find(ChainKind::head);
    for (Chain& chain : std::span(body.chains).subspan(1)) {
        const bool behind = chain.kind == ChainKind::leg || chain.kind == ChainKind::tail;
        if (!within(skeleton, chain.joints[0], body.root)) {
            hang(skeleton, chain.joints[0], behind ? body.pelvis() : body.chest());
        }
        chain.anchor = skeleton[chain.joints[0]].parent != none ? skeleton[chain.joints[0]].parent : body.root;
        if (chain.kind == ChainKind::neck && head != nullptr && within(skeleton, head->anchor, chain.joints[0])) {
            chain.joints = path(skeleton, chain.joints[0], head->anchor);
            chain.tip = head->joints[0];
        }
    }
}

} // namespace

std::vector<Role> roles(const Body& body) {
    std::vector<Role> all;
    for (const RoleSet& set : role_sets(body)) {
        const Joints joints = joints_in_roles(body, set);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (!set.names[i].empty()) {
                all.push_back({set.names[i], joints[i]});
            }
        }
    }
    return all;
}

bool assign_roles(Body& body, std::span<const Role> wanted) {
    std::vector<std::pair<RoleSet, Joints>> changes;
    for (const RoleSet& set : wanted.empty() ? std::vector<RoleSet>() : role_sets(body)) {
        const Joints found = joints_in_roles(body, set);
        Joints joints = found;
        for (const Role& role : wanted) {
            if (const auto name = std::ranges::find(set.names, role.name); name != set.names.end()) {
                joints[name - set.names.begin()] = role.joint;
            }
        }
        if (joints != found) {
            changes.emplace_back(set, joints);
        }
    }
    for (const auto& [set, joints] : changes) {
        replace_chain(body, set, chain_through(body, set, joints));
    }
    if (!changes.empty()) {
        join_chains(body);
        complete(body);
    }
    return !changes.empty();
}

} // namespace sinew
