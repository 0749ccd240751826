// The rest of the body, found from its limbs.
#include "anatomy.h"

namespace sinew::retargeting {
namespace {

glm::vec3 middle_of(const Skeleton& skeleton, const Anatomy& anatomy, std::size_t left_limb) {
    return (skeleton.at(anatomy.limbs[left_limb].upper) + skeleton.at(anatomy.limbs[left_limb + 1].upper)) / 2.0F;
}

/// The joints below `root` that belong to no limb, parents first.
Joints trunk_joints(const Skeleton& skeleton, const Anatomy& anatomy, Index root) {
    Joints joints = branch(skeleton, root);
    std::erase_if(joints, [&](Index joint) {
        return std::ranges::any_of(anatomy.limbs, [&](const Limb& limb) {
            return within(skeleton, joint, limb.upper) || within(skeleton, joint, limb.girdle);
        });
    });
    return joints;
}

/// The head is the largest piece of flesh beyond the shoulders, or the last such piece of a long neck. A biped's neck
/// is slim, so there the head starts at the first large piece above it: some rigs weight a joint at the crown.
Index head_by_flesh(const Skeleton& skeleton, const Joints& beyond, Index arm_fork, bool quadruped) {
    const auto area = [&](Index joint) { return skeleton[joint].area; };
    Index head = std::ranges::max(beyond, {}, area);
    while (quadruped && skeleton[head].children.size() == 1 && area(skeleton[head].children[0]) > 0.4F * area(head)) {
        head = skeleton[head].children[0];
    }
    const Index below = skeleton[head].parent;
    const bool above_neck = path(skeleton, arm_fork, below).size() > 2;
    const bool is_leaf = main_chain(skeleton, head).size() <= 2;
    return !quadruped && above_neck && is_leaf && area(below) > 0.4F * area(head) ? below : head;
}

/// The head is where the neck first branches, into eyes or a jaw, or else its last bone.
Index head_by_bones(const Skeleton& skeleton, Index chest, Index top) {
    const Joints neck = path(skeleton, common_ancestor(skeleton, chest, top), top);
    for (std::size_t i = 2; i < neck.size(); ++i) {
        if (skeleton[neck[i]].children.size() > 1) {
            return neck[i];
        }
    }
    return neck.size() > 3 || (neck.size() == 3 && is_end(skeleton[top])) ? skeleton[top].parent : top;
}

Index find_head(const Skeleton& skeleton, const Anatomy& anatomy, const Joints& trunk, Index arm_fork) {
    const glm::vec3 shoulders = middle_of(skeleton, anatomy, left_arm);
    const glm::vec3 onward = anatomy.quadruped ? forward + 0.5F * upward : upward;
    const auto extent = [&](Index joint) { return glm::dot(skeleton[joint].centre - shoulders, onward); };
    Joints beyond;
    for (const Index joint : trunk) {
        if (within(skeleton, arm_fork, joint)) {
            continue;
        }
        if (skeleton[joint].name.part == Part::head) {
            return joint;
        }
        if (extent(joint) > 0 && (!skeleton.has_flesh || skeleton[joint].area > 0)) {
            beyond.push_back(joint);
        }
    }
    if (beyond.empty()) {
        return none;
    }
    return skeleton.has_flesh ? head_by_flesh(skeleton, beyond, arm_fork, anatomy.quadruped)
                              : head_by_bones(skeleton, arm_fork, std::ranges::max(beyond, {}, extent));
}

/// Cuts the chain from the hips to the head into spine and neck, where the arms branch off.
void split_back(const Skeleton& skeleton, Anatomy& anatomy, Index fork, Index arm_fork) {
    const Joints back = path(skeleton, fork, anatomy.head != none ? anatomy.head : arm_fork);
    const std::size_t count = back.size() - (anatomy.head != none && !back.empty() ? 1 : 0);
    const float shoulders = middle_of(skeleton, anatomy, left_arm).y;
    const float margin = 0.05F * (shoulders - middle_of(skeleton, anatomy, left_leg).y);
    const bool arms_on_back = arm_fork != fork && std::ranges::count(back, arm_fork) > 0;
    std::size_t chest = 0;
    for (std::size_t i = 1; i < count; ++i) {
        const Joint& joint = skeleton[back[i]];
        const bool carries_arms = within(skeleton, arm_fork, back[i]);
        // 3ds Max hangs the collar bones from the neck.
        const bool is_neck =
            joint.name.part == Part::neck || (!anatomy.quadruped && joint.position.y > shoulders + margin &&
                                              (i > 1 || !carries_arms) && (i + 1 == count || !carries_arms));
        if (is_neck || (!carries_arms && (arms_on_back || anatomy.quadruped))) {
            break;
        }
        chest = i;
    }
    anatomy.spine = chest > 0 ? back[1] : none;
    anatomy.chest = chest > 0 ? back[chest] : none;
    anatomy.neck = chest + 1 < count ? back[chest + 1] : none;
}

/// The longest chain that leaves the trunk and ends behind the hips, on the midline.
Index find_tail(const Skeleton& skeleton, const Anatomy& anatomy, const Joints& trunk) {
    const glm::vec3 hips = middle_of(skeleton, anatomy, left_leg);
    const float back_length = glm::distance(hips, middle_of(skeleton, anatomy, left_arm));
    Index tail = none;
    float longest = 0.1F * back_length;
    for (const Index joint : trunk) {
        if (skeleton[joint].name.part == Part::tail) {
            return joint;
        }
        const bool carries_limb =
            std::ranges::any_of(anatomy.limbs, [&](const Limb& limb) { return within(skeleton, limb.upper, joint); });
        if (anatomy.quadruped && !carries_limb && skeleton[joint].reach > longest) {
            const glm::vec3 end = skeleton.at(main_chain(skeleton, joint).back()) - hips;
            if (end.z < -0.1F * back_length && std::abs(end.x) < -0.5F * end.z) {
                tail = joint;
                longest = skeleton[joint].reach;
            }
        }
    }
    return tail;
}

Index find_toe(const Skeleton& skeleton, Index foot) {
    for (const Index joint : main_chain(skeleton, foot)) {
        if (!is_end(skeleton[joint]) && skeleton.distance(foot, joint) > 0.3F * skeleton[foot].reach) {
            return joint;
        }
    }
    return none;
}

/// The unbranched chains that end the hand's branches, without those that are one bare point.
std::vector<Joints> digit_chains(const Skeleton& skeleton, Index hand) {
    std::vector<Joints> chains;
    for (const Index leaf : branch(skeleton, hand)) {
        if (leaf == hand || !skeleton[leaf].children.empty()) {
            continue;
        }
        Index top = leaf;
        while (skeleton[top].parent != hand && skeleton[skeleton[top].parent].children.size() == 1) {
            top = skeleton[top].parent;
        }
        if (skeleton[top].reach > 0 && !skeleton[top].name.end) {
            chains.push_back(path(skeleton, top, leaf));
        }
    }
    return chains;
}

/// The thumb starts nearest to the wrist, lies furthest forward, and points away from the rest.
std::size_t pick_thumb(const Skeleton& skeleton, const Limb& arm, const std::vector<Joints>& chains) {
    glm::vec3 along(0);
    for (std::size_t i = 0; i < chains.size(); ++i) {
        if (skeleton[chains[i][0]].name.part == Part::thumb) {
            return i;
        }
        along += skeleton.between(arm.end, chains[i].back());
    }
    const auto thumbness = [&](const Joints& chain) {
        const glm::vec3 middle = skeleton.between(arm.end, chain[1]) + skeleton.between(arm.end, chain.back());
        return glm::dot(middle, 0.7F * across(forward, unit(along)) - unit(along));
    };
    const auto best = std::ranges::max_element(chains, {}, thumbness);
    const glm::vec3 others = along - skeleton.between(arm.end, best->back());
    const bool apart = angle_between(skeleton.between(best->front(), best->back()), others) > 20 * degree;
    return chains.size() >= 5 || (chains.size() >= 2 && apart) ? best - chains.begin() : chains.size();
}

Finger make_finger(const Skeleton& skeleton, const Joints& chain) {
    Finger finger;
    for (std::size_t i = 0; i < std::min(finger.joints.size(), chain.size()); ++i) {
        finger.joints[i] = is_end(skeleton[chain[i]]) ? none : chain[i];
    }
    return finger;
}

} // namespace

std::vector<Role> roles(Anatomy& anatomy) {
    std::vector<Role> all{{"Hips", &anatomy.hips}, {"Spine", &anatomy.spine}, {"Chest", &anatomy.chest},
                          {"Neck", &anatomy.neck}, {"Head", &anatomy.head},   {"Tail", &anatomy.tail}};
    for (const std::size_t i : {0, 1}) {
        const auto add = [&](const std::string& name, Index& joint) {
            all.push_back({(i == 0 ? "Left" : "Right") + name, &joint});
        };
        Limb& arm = anatomy.limbs[left_arm + i];
        Limb& leg = anatomy.limbs[left_leg + i];
        add("Shoulder", arm.girdle);
        add("Arm", arm.upper);
        add("ForeArm", arm.lower);
        add("Hand", arm.end);
        add("UpLeg", leg.upper);
        add("Leg", leg.lower);
        add("Foot", leg.end);
        add("ToeBase", leg.toe);
        const std::array<std::string, 5> fingers{"HandThumb", "HandIndex", "HandMiddle", "HandRing", "HandPinky"};
        for (std::size_t k = 0; k < 3 * fingers.size(); ++k) {
            add(fingers[k / 3] + "123"[k % 3], anatomy.hands[i][k / 3].joints[k % 3]);
        }
    }
    return all;
}

void find_trunk(const Skeleton& skeleton, Anatomy& anatomy) {
    Limbs& limbs = anatomy.limbs;
    const Index arm_fork = common_ancestor(skeleton, limbs[left_arm].upper, limbs[right_arm].upper);
    const Index leg_fork = common_ancestor(skeleton, limbs[left_leg].upper, limbs[right_leg].upper);
    const Index fork = common_ancestor(skeleton, leg_fork, arm_fork);
    if (fork == none) {
        return;
    }
    anatomy.hips = fork;
    while (skeleton[anatomy.hips].parent != none && skeleton[skeleton[anatomy.hips].parent].area > 0) {
        anatomy.hips = skeleton[anatomy.hips].parent;
    }
    for (const std::size_t i : {0, 1}) {
        const Joints collar = path(skeleton, arm_fork, limbs[left_arm + i].upper);
        limbs[left_arm + i].girdle = collar.size() > 2 ? collar[1] : none;
        limbs[left_leg + i].toe = anatomy.quadruped ? none : find_toe(skeleton, limbs[left_leg + i].end);
    }
    const Joints trunk = trunk_joints(skeleton, anatomy, fork);
    anatomy.head = find_head(skeleton, anatomy, trunk, arm_fork);
    anatomy.tail = find_tail(skeleton, anatomy, trunk);
    split_back(skeleton, anatomy, fork, arm_fork);
}

Hand find_fingers(const Skeleton& skeleton, const Limb& arm) {
    Hand hand;
    std::vector<Joints> chains = digit_chains(skeleton, arm.end);
    if (chains.empty() || (chains.size() == 1 && chains[0].size() == 2)) { // One more bone is the hand's own.
        return hand;
    }
    glm::vec3 thumb_side = skeleton.at(arm.end) + forward * skeleton[arm.end].reach;
    if (const std::size_t thumb = pick_thumb(skeleton, arm, chains); thumb < chains.size()) {
        hand[0] = make_finger(skeleton, chains[thumb]);
        thumb_side = skeleton.at(chains[thumb][1]);
        chains.erase(chains.begin() + thumb);
    }
    // A joint that holds a prop makes a shorter chain than the fingers do.
    std::ranges::stable_sort(chains, std::greater(), &Joints::size);
    std::erase_if(chains, [most = chains.empty() ? 0 : chains[0].size()](const Joints& chain) {
        return chain.size() == 2 && most > 3;
    });
    chains.resize(std::min<std::size_t>(chains.size(), 4));
    glm::vec3 along(0);
    for (Joints& chain : chains) {
        if (chain.size() > 2 && skeleton.distance(arm.end, chain[0]) < 0.58F * skeleton.distance(arm.end, chain[1])) {
            chain.erase(chain.begin()); // A bone of the palm.
        }
        along += skeleton.between(arm.end, chain[0]);
    }
    const glm::vec3 sideways = across(thumb_side - skeleton.at(arm.end), unit(along));
    std::ranges::stable_sort(chains, std::greater(),
                             [&](const Joints& chain) { return glm::dot(skeleton.at(chain[0]), sideways); });
    for (std::size_t i = 0; i < chains.size(); ++i) {
        const std::size_t slot = chains.size() == 1 ? 2 : (chains.size() == 2 ? 1 + 2 * i : 1 + i);
        hand[slot] = make_finger(skeleton, chains[i]);
    }
    return hand;
}

} // namespace sinew::retargeting
