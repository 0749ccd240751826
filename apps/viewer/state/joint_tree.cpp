#include "joint_tree.h"

namespace sinew::viewer {

bool JointTree::is_below(Index node, Index ancestor) const {
    do {
        node = parents[node];
    } while (node != none && node != ancestor);
    return node != none;
}

JointTree joint_tree(const Scene& scene) {
    const std::size_t count = scene.nodes.size();
    JointTree tree{.parents = std::vector<Index>(count, none), .depths = std::vector<int>(count, 0)};
    std::vector<bool> is_joint(count, false);
    for (const Index joint : joint_nodes(scene)) {
        is_joint[joint] = true;
    }
    for (std::size_t node = 0; node < count; ++node) {
        if (const Index parent = scene.nodes[node].parent; parent != none) {
            tree.parents[node] = is_joint[parent] ? parent : tree.parents[parent];
            tree.depths[node] = tree.depths[parent] + (is_joint[parent] ? 1 : 0);
        }
    }

    // Children are listed last first, so that they come off the stack in the scene's order.
    std::vector<std::vector<Index>> children(count);
    std::vector<Index> stack;
    for (auto node = static_cast<Index>(count) - 1; node >= 0; --node) {
        if (is_joint[node]) {
            (tree.parents[node] == none ? stack : children[tree.parents[node]]).push_back(node);
        }
    }
    while (!stack.empty()) {
        const Index joint = stack.back();
        stack.pop_back();
        tree.joints.push_back(joint);
        stack.insert(stack.end(), children[joint].begin(), children[joint].end());
    }
    return tree;
}

std::string name_or(const std::string& name, const char* kind, std::size_t index) {
    return name.empty() ? std::string(kind) + " " + std::to_string(index) : name;
}

} // namespace sinew::viewer
