// The joints of a scene as a tree, without the nodes that lie between them.
#pragma once

#include <sinew/scene.h>

namespace sinew::viewer {

struct JointTree {
    std::vector<Index> joints{};  ///< Nodes, depth first.
    std::vector<Index> parents{}; ///< For each node, the nearest joint above it, or `none`.
    std::vector<int> depths{};    ///< For each node, how many joints lie above it.

    [[nodiscard]] bool is_below(Index node, Index ancestor) const;
};

[[nodiscard]] JointTree joint_tree(const Scene& scene);

/// `name`, or else the kind of thing and its index: "Joint 4".
[[nodiscard]] std::string name_or(const std::string& name, const char* kind, std::size_t index);

} // namespace sinew::viewer
