#include "skeleton.h"

#include "platform/fail.h"

#include <glm/matrix.hpp>

namespace sinew::retargeting {
namespace {

/// Far more than any body has. It bounds the searches among siblings, which take the square of it.
constexpr std::size_t most_joints = 4096;

/// A third of the area of the triangles around each vertex.
std::vector<float> vertex_areas(const Primitive& primitive) {
    std::vector<float> areas(primitive.positions.size(), 0.0F);
    for (std::size_t i = 0; primitive.topology == Topology::triangles && i < primitive.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return primitive.positions[primitive.indices[i + k]]; };
        const float third = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 6;
        for (std::size_t k = 0; k < 3; ++k) {
            areas[primitive.indices[i + k]] += third;
        }
    }
    return areas;
}

/// Adds each vertex, weighted by area, to the sums of the nodes that move it, in each node's own space.
void add_flesh(const Primitive& primitive, const Skin& skin, std::vector<glm::dvec4>& sums) {
    const std::vector<float> areas = vertex_areas(primitive);
    std::vector<double> area_scales;
    for (const glm::mat4& matrix : skin.inverse_binds) {
        area_scales.push_back(std::pow(std::abs(glm::determinant(glm::dmat3(glm::dmat4(matrix)))), 2.0 / 3));
    }
    for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
        const Influences& influences = primitive.influences[vertex];
        for (int k = 0; k < 4 && influences.weights[k] > 0; ++k) {
            const std::size_t joint = influences.joints[k];
            const glm::vec3 local(skin.inverse_binds[joint] * glm::vec4(primitive.positions[vertex], 1));
            sums[skin.joints[joint]] +=
                glm::dvec4(local, 1) * (area_scales[joint] * areas[vertex] * influences.weights[k]);
        }
    }
}

std::vector<bool> nodes_of_body(const Scene& scene, std::span<const Flesh> flesh, std::span<const Index> wanted) {
    std::vector<bool> is_joint(scene.nodes.size(), scene.skins.empty());
    for (const Index node : joint_nodes(scene)) {
        is_joint[node] = true;
    }
    std::vector<bool> kept(scene.nodes.size(), false);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const Node& node = scene.nodes[i];
        is_joint[i] = is_joint[i] || (node.parent != none && is_joint[node.parent] && node.mesh == none);
        if (flesh.empty()) {
            kept[i] = is_joint[i] && !read_joint_name(node.name).control;
        } else { // A head may be a rigid mesh on its joint.
            kept[i] = flesh[i].area > 0 || (is_joint[i] && read_joint_name(node.name).part == Part::head);
        }
    }
    for (const Index node : wanted) {
        kept[node] = true;
    }
    for (std::size_t i = kept.size(); i-- > 0;) {
        if (kept[i] && scene.nodes[i].parent != none) {
            kept[scene.nodes[i].parent] = true;
        }
    }
    return kept;
}

/// Derives each joint's children and reach, and the order, from the parents.
void link_joints(Skeleton& skeleton) {
    std::vector<Joint>& joints = skeleton.joints;
    skeleton.order.clear();
    for (Joint& joint : joints) {
        joint.children.clear();
        joint.reach = 0;
    }
    for (Index i = 0; i < std::ssize(joints); ++i) {
        (joints[i].parent == none ? skeleton.order : joints[joints[i].parent].children).push_back(i);
    }
    for (std::size_t i = 0; i < skeleton.order.size(); ++i) {
        const Joints& children = joints[skeleton.order[i]].children;
        skeleton.order.insert(skeleton.order.end(), children.begin(), children.end());
    }
    for (std::size_t i = joints.size(); i-- > 0;) {
        const Index joint = skeleton.order[i];
        if (const Index parent = joints[joint].parent; parent != none) {
            joints[parent].reach =
                std::max(joints[parent].reach, joints[joint].reach + skeleton.distance(parent, joint));
        }
    }
}

/// A leaf's bone is taken to have the centre of its flesh half-way along. Its area bounds its length, since a few stray
/// weights may lie anywhere.
void add_tips(Skeleton& skeleton) {
    for (Index i = 0, count = std::ssize(skeleton.joints); i < count; ++i) {
        if (skeleton[i].children.empty() && skeleton[i].area > 0) {
            const glm::vec3 bone = 2.0F * (skeleton[i].centre - skeleton.at(i));
            const glm::vec3 end =
                skeleton.at(i) + unit(bone) * std::min(glm::length(bone), 2 * std::sqrt(skeleton[i].area));
            skeleton.joints.push_back({.parent = i, .position = end, .centre = end});
        }
    }
}

} // namespace

std::vector<Flesh> measure_flesh(const Scene& scene) {
    std::vector<glm::dvec4> sums;
    for (const Node& node : scene.nodes) {
        if (node.mesh != none && node.skin != none) {
            sums.resize(scene.nodes.size(), glm::dvec4(0));
            for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
                add_flesh(primitive, scene.skins[node.skin], sums);
            }
        }
    }
    std::vector<Flesh> flesh(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w > 0 && std::isfinite(sums[i].w)) {
            flesh[i] = {static_cast<float>(sums[i].w), glm::vec3(sums[i] / sums[i].w)};
        }
    }
    return flesh;
}

Skeleton make_skeleton(const Scene& scene, std::span<const Affine> model, std::span<const Flesh> flesh,
                       std::span<const Index> wanted) {
    const std::vector<bool> kept = nodes_of_body(scene, flesh, wanted);
    if (const std::size_t count = std::count(kept.begin(), kept.end(), true); count > most_joints) {
        fail(ErrorKind::limit, "a skeleton has {} joints, and at most {} can be retargeted", count, most_joints);
    }
    Skeleton skeleton{.joint_of_node = std::vector<Index>(kept.size(), none), .has_flesh = !flesh.empty()};
    for (Index node = 0; node < std::ssize(kept); ++node) {
        if (!kept[node]) {
            continue;
        }
        const Index parent = scene.nodes[node].parent;
        const Flesh own = flesh.empty() ? Flesh{} : flesh[node];
        const float stretch = std::cbrt(std::abs(glm::determinant(glm::mat3(to_matrix(model[node])))));
        skeleton.joint_of_node[node] = std::ssize(skeleton.joints);
        skeleton.joints.push_back({.node = node,
                                   .parent = parent == none ? none : skeleton.joint_of_node[parent],
                                   .name = read_joint_name(scene.nodes[node].name),
                                   .rest = to_matrix(model[node]),
                                   .position = translation(model[node]),
                                   .area = own.area * stretch * stretch,
                                   .centre = transform_point(model[node], own.centre)});
    }
    link_joints(skeleton);
    add_tips(skeleton);
    link_joints(skeleton);
    return skeleton;
}

void hang(Skeleton& skeleton, Index joint, Index parent) {
    if (joint != none && parent != none && !within(skeleton, joint, parent) && !within(skeleton, parent, joint)) {
        skeleton.joints[joint].parent = parent;
        link_joints(skeleton);
    }
}

void transform(Skeleton& skeleton, const glm::mat4& matrix) {
    for (Joint& joint : skeleton.joints) {
        joint.rest = matrix * joint.rest;
        joint.position = matrix * glm::vec4(joint.position, 1);
        joint.centre = matrix * glm::vec4(joint.centre, 1);
    }
    link_joints(skeleton);
}

bool within(const Skeleton& skeleton, Index joint, Index root) {
    while (joint != none && joint != root) {
        joint = skeleton[joint].parent;
    }
    return joint != none;
}

Index common_ancestor(const Skeleton& skeleton, Index a, Index b) {
    while (a != none && !within(skeleton, b, a)) {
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

Joints main_chain(const Skeleton& skeleton, Index root) {
    Joints chain{root};
    while (!skeleton[chain.back()].children.empty()) {
        const auto length = [&](Index child) { return skeleton.distance(chain.back(), child) + skeleton[child].reach; };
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

bool is_end(const Joint& joint) {
    return joint.node == none || (joint.name.end && joint.children.empty());
}

} // namespace sinew::retargeting
