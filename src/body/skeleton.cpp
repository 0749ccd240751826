#include "body/skeleton.h"

namespace sinew {

void link(Skeleton& skeleton) {
    std::vector<Joint>& joints = skeleton.joints;
    skeleton.order.clear();
    for (Joint& joint : joints) {
        joint.children.clear();
        joint.reach = 0;
    }
    for (Index i = 0; i < skeleton.size(); ++i) {
        (joints[i].parent == none ? skeleton.order : joints[joints[i].parent].children).push_back(i);
    }
    for (std::size_t i = 0; i < skeleton.order.size(); ++i) {
        Joints& children = joints[skeleton.order[i]].children;
        skeleton.order.insert(skeleton.order.end(), children.begin(), children.end());
        std::erase_if(children, [&](Index child) { return joints[child].use == JointUse::helper; });
    }
    for (std::size_t i = skeleton.order.size(); i-- > 0;) {
        const Index joint = skeleton.order[i];
        if (const Index parent = joints[joint].parent; parent != none && joints[joint].use != JointUse::helper) {
            joints[parent].reach =
                std::max(joints[parent].reach, joints[joint].reach + skeleton.distance(parent, joint));
        }
    }
}

bool set_parent(Skeleton& skeleton, Index joint, Index parent) {
    if (joint == none || parent == none || within(skeleton, joint, parent) || within(skeleton, parent, joint)) {
        return false;
    }
    skeleton.joints[joint].parent = parent;
    return true;
}

void hang(Skeleton& skeleton, Index joint, Index parent) {
    if (set_parent(skeleton, joint, parent)) {
        link(skeleton);
    }
}

void transform(Skeleton& skeleton, const Transform& change) {
    const glm::mat4 matrix = to_matrix(change);
    const float scale = std::abs(change.scale.x);
    for (Joint& joint : skeleton.joints) {
        joint.axes = glm::mat3(matrix) * joint.axes;
        joint.position = matrix * glm::vec4(joint.position, 1);
        joint.centre = matrix * glm::vec4(joint.centre, 1);
        joint.area *= scale * scale;
        joint.radius *= scale;
        joint.reach *= scale;
    }
}

bool within(const Skeleton& skeleton, Index joint, Index root) {
    while (joint != none && joint != root) {
        joint = skeleton[joint].parent;
    }
    return joint != none;
}

Index common_ancestor(const Skeleton& skeleton, Index a, Index b) {
    std::vector<bool> leads_to_b(skeleton.joints.size(), false);
    for (; b != none; b = skeleton[b].parent) {
        leads_to_b[b] = true;
    }
    while (a != none && !leads_to_b[a]) {
        a = skeleton[a].parent;
    }
    return a;
}

Joints path(const Skeleton& skeleton, Index top, Index bottom) {
    if (!within(skeleton, bottom, top)) {
        return {};
    }
    Joints joints{bottom};
    while (joints.back() != top) {
        joints.push_back(skeleton[joints.back()].parent);
    }
    return {joints.rbegin(), joints.rend()};
}

Joints main_path(const Skeleton& skeleton, Index root) {
    Joints chain{root};
    while (!skeleton[chain.back()].children.empty()) {
        const auto length = [&](Index child) {
            const bool held = skeleton[child].meaning.part == Part::prop && skeleton[child].use == JointUse::bone;
            return held ? 0.0F : skeleton.distance(chain.back(), child) + skeleton[child].reach;
        };
        chain.push_back(std::ranges::max(skeleton[chain.back()].children, {}, length));
    }
    return chain;
}

Joints branch(const Skeleton& skeleton, Index root) {
    Joints joints{root};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Joints& children = skeleton[joints[i]].children;
        joints.insert(joints.end(), children.begin(), children.end());
    }
    return joints;
}

float area_below(const Skeleton& skeleton, Index root) {
    float area = 0;
    for (const Index joint : branch(skeleton, root)) {
        area += skeleton[joint].area;
    }
    return area;
}

std::vector<bool> below(const Skeleton& skeleton, Index root) {
    std::vector<bool> marks(skeleton.joints.size(), false);
    for (const Index joint : skeleton.order) {
        marks[joint] = joint == root || (skeleton[joint].parent != none && marks[skeleton[joint].parent]);
    }
    return marks;
}

Bounds bounds(const Skeleton& skeleton, Index root) {
    Bounds box;
    for (const Index joint : branch(skeleton, root)) {
        box.add(skeleton.at(joint));
    }
    return box;
}

} // namespace sinew
