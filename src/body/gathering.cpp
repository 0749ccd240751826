#include "body/gathering.h"

#include "body/tuning.h"
#include "platform/fail.h"
#include "scene/face_channels.h"

#include <glm/matrix.hpp>

namespace sinew {
namespace {

namespace joining = body_tuning::joining;

/// The joints, what hangs from them but meshes, and all above them.
std::vector<bool> nodes_of_skeleton(const Scene& scene, std::span<const Index> bones, std::vector<bool>& is_joint) {
    is_joint.assign(scene.nodes.size(), scene.skins.empty());
    for (const Index node : joint_nodes(scene)) {
        is_joint[node] = true;
    }
    for (std::size_t i = 0; i < is_joint.size(); ++i) {
        const Node& node = scene.nodes[i];
        is_joint[i] = !is_face_channel(node) &&
                      (is_joint[i] || (node.parent != none && is_joint[node.parent] && node.mesh == none));
    }
    std::vector<bool> kept = is_joint;
    for (const Index node : bones) {
        kept[node] = true;
    }
    for (std::size_t i = kept.size(); i-- > 0;) {
        if (kept[i] && scene.nodes[i].parent != none) {
            kept[scene.nodes[i].parent] = true;
        }
    }
    return kept;
}

/// Makes bones of all that lead to one.
void lift_bones(Skeleton& skeleton) {
    for (Index i = skeleton.size(); i-- > 0;) {
        if (skeleton[i].use != JointUse::helper && skeleton[i].parent != none) {
            skeleton.joints[skeleton[i].parent].use = JointUse::bone;
        }
    }
    link(skeleton);
}

/// A leaf's bone is taken to have the centre of its flesh half-way along. Its area bounds its length, since a few stray
/// weights may lie anywhere.
glm::vec3 bone_by_flesh(const Joint& joint) {
    const glm::vec3 bone = 2.0F * (joint.centre - joint.position);
    return unit(bone) * std::min(glm::length(bone), joining::tip_per_root_area * std::sqrt(joint.area));
}

/// Ends each leaf that has flesh: at a weightless child that lies where the flesh ends, or else at a made-up joint.
void end_leaves(Skeleton& skeleton) {
    const Index count = skeleton.size();
    std::vector<bool> open(count);
    for (Index i = 0; i < count; ++i) {
        open[i] = skeleton[i].use == JointUse::bone && skeleton[i].children.empty() && skeleton[i].area > 0;
    }
    for (Index i = 0; i < count; ++i) {
        const Index leaf = skeleton[i].parent;
        if (leaf == none || !open[leaf] || skeleton[i].meaning.control || skeleton[i].meaning.part == Part::prop) {
            continue;
        }
        const glm::vec3 bone = bone_by_flesh(skeleton[leaf]);
        const float share = skeleton.distance(leaf, i) / glm::length(bone);
        const bool fits = angle_between(bone, skeleton.between(leaf, i)) < joining::end_angle &&
                          share > joining::shortest_end && share < joining::longest_end;
        if (fits || (skeleton[i].meaning.end && share > joining::shortest_end)) {
            skeleton.joints[i].use = JointUse::end;
            open[leaf] = false;
        }
    }
    for (Index i = 0; i < count; ++i) {
        if (open[i]) {
            const glm::vec3 end = skeleton.at(i) + bone_by_flesh(skeleton[i]);
            skeleton.joints.push_back({.parent = i, .position = end, .use = JointUse::end, .centre = end});
        }
    }
    link(skeleton);
}

/// The branches of a skeleton that hang from nothing that moves flesh.
class Islands {
public:
    explicit Islands(Skeleton& skeleton) : skeleton_(skeleton), solid_(skeleton.joints.size()) {
        Bounds box;
        for (Index i = 0; i < skeleton.size(); ++i) {
            total_ += skeleton[i].area;
            if (skeleton[i].area > 0 || skeleton[i].use == JointUse::end) {
                box.add(skeleton.at(i));
            }
        }
        size_ = longest_side(box);
        for (Index i = 0; i < skeleton.size(); ++i) {
            solid_[i] = skeleton[i].use == JointUse::bone && (skeleton[i].area > 0 ? !is_stray_top(i) : is_hub(i));
        }
    }

    /// Their first joints, the one with most flesh first.
    [[nodiscard]] Joints roots() const {
        std::vector<std::pair<float, Index>> found;
        std::vector<bool> covered(solid_.size(), false);
        for (const Index joint : skeleton_.order) {
            const Index parent = skeleton_[joint].parent;
            covered[joint] = parent != none && (covered[parent] || solid_[parent]);
            if (solid_[joint] && !covered[joint]) {
                found.emplace_back(-area_below(skeleton_, joint), joint);
            }
        }
        std::ranges::sort(found);
        Joints joints;
        for (const auto& [area, joint] : found) {
            joints.push_back(joint);
        }
        return joints;
    }

    /// The joint of another island of which the nearest of `root`'s ancestors is a copy, or `none`.
    [[nodiscard]] Index original_above(Index root) const {
        for (Index above = skeleton_[root].parent; above != none; above = skeleton_[above].parent) {
            if (const Index original = original_of(above); original != none && !within(skeleton_, original, root)) {
                return original;
            }
        }
        return none;
    }

    /// The end of another island's leaf at which `root` starts, or `none`.
    [[nodiscard]] Index end_beside(Index root) const {
        Index nearest = none;
        float least = joining::loose_gap;
        for (Index end = 0; end < skeleton_.size(); ++end) {
            const Index bone = skeleton_[end].parent;
            if (skeleton_[end].use != JointUse::end || skeleton_[bone].parent == skeleton_[root].parent) {
                continue;
            }
            const glm::vec3 farthest = farthest_end(end, root);
            const float length = glm::distance(skeleton_.at(bone), farthest);
            const float gap = std::min(skeleton_.distance(end, root), glm::distance(farthest, skeleton_.at(root)));
            if (gap < least * length && skeleton_[root].reach < joining::loose_reach * length &&
                !within(skeleton_, bone, root) && skeleton_[root].meaning.part != Part::leg) {
                nearest = end;
                least = gap / length;
            }
        }
        return nearest;
    }

private:
    /// A shin with no edge loop of its own has flesh only at the knee. To meet a foot, it may go on as the bone above.
    [[nodiscard]] glm::vec3 farthest_end(Index end, Index root) const {
        const Index bone = skeleton_[end].parent;
        const Joint& leaf = skeleton_[bone];
        const bool is_shin = leaf.parent != none && (leaf.meaning.part == Part::leg || leaf.meaning.part == Part::shin);
        if (!is_shin || skeleton_[root].meaning.part != Part::foot ||
            skeleton_.distance(bone, end) > joining::bare_shin * skeleton_.distance(leaf.parent, bone)) {
            return skeleton_.at(end);
        }
        return leaf.position + skeleton_.between(leaf.parent, bone);
    }

    [[nodiscard]] Index original_of(Index copy) const {
        Index best = none;
        for (Index i = 0; i < skeleton_.size(); ++i) {
            if (skeleton_[i].area > 0 && skeleton_.distance(i, copy) < joining::same_place * size_ &&
                !within(skeleton_, i, copy) && (best == none || skeleton_[i].reach > skeleton_[best].reach)) {
                best = i;
            }
        }
        return best;
    }

    /// A weightless joint inside the body, from which its largest part and some other start.
    [[nodiscard]] bool is_hub(Index joint) const {
        const Joints& children = skeleton_[joint].children;
        const auto close = [&](Index child) {
            while (skeleton_[child].area == 0 && skeleton_[child].children.size() == 1) {
                child = skeleton_[child].children[0];
            }
            const float reach = joining::hub_reach * size_;
            return skeleton_[child].area > 0 && skeleton_.distance(joint, child) < reach &&
                   glm::distance(skeleton_.at(joint), skeleton_[child].centre) < 2 * reach;
        };
        const auto flesh = [&](Index child) { return area_below(skeleton_, child); };
        if (std::ranges::count_if(children, close) < 2) {
            return false;
        }
        const Index largest = std::ranges::max(children, {}, flesh);
        return close(largest) && !is_outside(joint, largest) && original_of(joint) == none;
    }

    /// Whether `joint` lies beyond all flesh, and well off its `child` that way. So does a root on the floor, however
    /// near it is to the belly of a long, low animal.
    [[nodiscard]] bool is_outside(Index joint, Index child) const {
        Bounds flesh;
        for (const Joint& other : skeleton_.joints) {
            if (other.area > 0) {
                flesh.add(other.centre);
            }
        }
        const glm::vec3 place = skeleton_.at(joint);
        const glm::vec3 beyond = glm::abs(glm::sign(place - glm::clamp(place, flesh.min, flesh.max)));
        return glm::length(beyond * skeleton_.between(child, joint)) > joining::hub_reach / 3 * size_;
    }

    /// A root on the floor, or the like, that a few stray weights have reached.
    [[nodiscard]] bool is_stray_top(Index joint) const {
        const Joint& top = skeleton_[joint];
        if (top.area > joining::stray_area * total_ || top.meaning.part != Part::unknown ||
            (top.parent != none && solid_[top.parent])) {
            return false;
        }
        const Joints onward = main_path(skeleton_, joint);
        const auto next =
            std::ranges::find_if(onward.begin() + 1, onward.end(), [&](Index i) { return skeleton_[i].area > 0; });
        const glm::vec3 body = next != onward.end() && top.reach > size_ / 2 ? skeleton_.at(*next) : top.centre;
        return glm::distance(top.position, body) > joining::hub_reach * size_;
    }

    const Skeleton& skeleton_;
    std::vector<bool> solid_;
    float total_ = 0;
    float size_ = 0;
};

/// Without flesh, the body starts at the first joint that forks or is named as a part of it.
Index root_by_bones(const Skeleton& skeleton) {
    Index root = none;
    for (const Index joint : skeleton.order) {
        if (skeleton[joint].parent == none && skeleton[joint].use != JointUse::helper &&
            (root == none || skeleton[joint].reach > skeleton[root].reach)) {
            root = joint;
        }
    }
    Index top = root;
    while (top != none && skeleton[top].meaning.part == Part::unknown && skeleton[top].reach > 0) {
        const auto goes_on = [&](Index child) { return skeleton[child].reach > joining::stub * skeleton[top].reach; };
        if (std::ranges::count_if(skeleton[top].children, goes_on) != 1) {
            break;
        }
        top = *std::ranges::find_if(skeleton[top].children, goes_on);
    }
    return top != none && skeleton[top].reach > joining::least_body * skeleton[root].reach ? top : root;
}

/// The first joints of the branches that neither hang from `root` nor lead to it.
Joints branches_beside(const Skeleton& skeleton, Index root) {
    Joints tops;
    for (const Index joint : skeleton.order) {
        const Index parent = skeleton[joint].parent;
        if (skeleton[joint].use == JointUse::bone && !within(skeleton, root, joint) && parent != root &&
            (parent == none || within(skeleton, root, parent))) {
            tops.push_back(joint);
        }
    }
    return tops;
}

void hang_from_nearest(Skeleton& skeleton, Index root, std::span<const Index> strays) {
    Joints body = branch(skeleton, root);
    std::erase_if(body, [&](Index joint) { return joint != root && skeleton[joint].use == JointUse::end; });
    for (const Index stray : strays) {
        const Joint& joint = skeleton[stray];
        const bool bare_point = joint.reach == 0 && joint.meaning.part == Part::unknown; // It must not lengthen a limb.
        const auto gap = [&](Index part) { return skeleton.distance(part, stray); };
        Index holder = bare_point ? root : std::ranges::min(body, {}, gap);
        for (Index above = holder; joint.meaning.part == Part::prop && above != none; above = skeleton[above].parent) {
            holder = skeleton[above].meaning.part == Part::hand ? above : holder; // And not one of its fingers.
        }
        set_parent(skeleton, stray, holder);
    }
    link(skeleton);
}

/// Makes helpers of the weightless joints from which the flesh has been taken.
void drop_bare_branches(Skeleton& skeleton, Index root) {
    const std::vector<bool> inside = below(skeleton, root);
    for (Index i = 0; i < skeleton.size(); ++i) {
        if (!inside[i] && !within(skeleton, root, i)) {
            skeleton.joints[i].use = JointUse::helper;
        }
    }
    link(skeleton);
}

} // namespace

Skeleton gather_skeleton(const Scene& scene, std::span<const Affine> model, std::span<const NodeFlesh> flesh,
                         std::span<const Index> bones) {
    std::vector<bool> is_joint;
    const std::vector<bool> kept = nodes_of_skeleton(scene, bones, is_joint);
    if (const std::size_t count = std::count(kept.begin(), kept.end(), true); count > body_tuning::most_joints) {
        fail(ErrorKind::limit, "a skeleton has {} joints, and at most {} can be read", count, body_tuning::most_joints);
    }
    Skeleton skeleton{.joint_of_node = std::vector<Index>(kept.size(), none), .has_flesh = !flesh.empty()};
    for (Index node = 0; node < std::ssize(kept); ++node) {
        if (!kept[node]) {
            continue;
        }
        const Index parent = scene.nodes[node].parent;
        const std::string& role = scene.nodes[node].role;
        const JointName meaning = read_joint_name(role.empty() ? scene.nodes[node].name : role);
        const NodeFlesh own = flesh.empty() || meaning.part == Part::base ? NodeFlesh{} : flesh[node];
        const glm::mat3 axes(to_matrix(model[node]));
        const float stretch = std::cbrt(std::abs(glm::determinant(axes)));
        const bool is_bone = flesh.empty()
                                 ? is_joint[node] && !meaning.control && meaning.part != Part::base
                                 : own.area > 0 || (is_joint[node] && meaning.part == Part::head && !meaning.end);
        skeleton.joint_of_node[node] = skeleton.size();
        skeleton.joints.push_back({.name = scene.nodes[node].name,
                                   .node = node,
                                   .parent = parent == none ? none : skeleton.joint_of_node[parent],
                                   .position = translation(model[node]),
                                   .use = is_bone ? JointUse::bone : JointUse::helper,
                                   .meaning = meaning,
                                   .axes = axes,
                                   .area = own.area * stretch * stretch,
                                   .centre = transform_point(model[node], own.centre)});
    }
    for (const Index node : bones) {
        skeleton.joints[skeleton.joint_of_node[node]].use = JointUse::bone;
    }
    lift_bones(skeleton);
    for (Joint& joint : skeleton.joints) {
        if (flesh.empty() && joint.use == JointUse::bone && joint.meaning.end && joint.children.empty() &&
            joint.parent != none) {
            joint.use = JointUse::end;
        }
    }
    end_leaves(skeleton);
    return skeleton;
}

Index join_islands(Skeleton& skeleton) {
    const Islands islands(skeleton);
    Joints roots = skeleton.has_flesh ? islands.roots() : Joints();
    if (roots.empty()) {
        const Index root = root_by_bones(skeleton);
        if (root != none) {
            hang_from_nearest(skeleton, root, branches_beside(skeleton, root));
        }
        return root;
    }
    for (const Index root : Joints(roots.rbegin(), roots.rend())) {
        if (const Index original = islands.original_above(root); original != none) {
            hang(skeleton, root, original);
        } else if (const Index end = islands.end_beside(root); end != none) {
            skeleton.joints[end].use = JointUse::helper; // The bone now ends at the joint that hangs from it.
            hang(skeleton, root, skeleton[end].parent);
        }
    }
    roots = islands.roots();
    hang_from_nearest(skeleton, roots[0], std::span(roots).subspan(1));
    drop_bare_branches(skeleton, roots[0]);
    return roots[0];
}

Index end_of(Skeleton& skeleton, Index joint) {
    for (const Index child : skeleton[joint].children) {
        if (skeleton[child].use == JointUse::end) {
            return child;
        }
    }
    const glm::vec3 end = skeleton.at(joint) + bone_by_flesh(skeleton[joint]);
    skeleton.joints.push_back({.parent = joint, .position = end, .use = JointUse::end, .centre = end});
    skeleton.joints[joint].children.push_back(skeleton.size() - 1);
    skeleton.order.push_back(skeleton.size() - 1);
    return skeleton.size() - 1;
}

} // namespace sinew
