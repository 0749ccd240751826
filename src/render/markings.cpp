#include "render/markings.h"

#include "render/stage.h"
#include "scene/geometry.h"
#include "scene/influences.h"

#include <algorithm>
#include <cmath>

namespace sinew::drawing {
namespace {

constexpr glm::vec4 bone_colour{0.1F, 0.62F, 0.9F, 1};
constexpr glm::vec4 joint_colour{0.95F, 0.93F, 0.88F, 1};
constexpr glm::vec4 picked_colour{1.0F, 0.36F, 0.02F, 1};

constexpr float widest_bone = 0.026F;   ///< Half widths, in radii of the skeleton.
constexpr float largest_joint = 0.014F; ///< Radii, in the same unit.
constexpr float smallest_joint = 0.004F;

void add_facet(Marking& marking, const std::array<glm::vec3, 3>& corners, const glm::vec4& colour) {
    const glm::vec3 normal = glm::cross(unit_or(corners[1] - corners[0], {}), unit_or(corners[2] - corners[0], {}));
    marking.positions.insert(marking.positions.end(), corners.begin(), corners.end());
    marking.normals.insert(marking.normals.end(), 3, unit_or(normal, {0, 1, 0}));
    marking.colours.insert(marking.colours.end(), 3, colour);
}

/// The bone rolls with `start`, so that a twist shows.
void add_bone(Marking& marking, const Affine& start, const glm::vec3& tip, float widest, const glm::vec4& colour) {
    const glm::vec3 head = translation(start);
    const glm::vec3 along = unit_or(tip - head, {0, 1, 0});
    const glm::mat4 axes = to_matrix(start);
    const glm::vec3 x = unit_or(axes[0], {1, 0, 0});
    const glm::vec3 reference = std::abs(glm::dot(x, along)) < 0.8F ? x : glm::vec3(axes[2]);
    const float length = glm::dot(tip - head, along);
    const glm::vec3 waist = head + along * std::min(0.2F * length, 3 * widest);
    glm::vec3 side = unit_or(glm::cross(along, reference), perpendicular(along)) * std::min(0.11F * length, widest);
    for (int quarter = 0; quarter < 4; ++quarter) {
        const glm::vec3 next = glm::cross(along, side);
        add_facet(marking, {head, waist + next, waist + side}, colour);
        add_facet(marking, {tip, waist + side, waist + next}, colour);
        side = next;
    }
}

/// An octahedron with each face cut in four, and smooth normals.
void add_ball(Marking& marking, const glm::vec3& centre, float radius, const glm::vec4& colour) {
    for (unsigned octant = 0; octant < 8; ++octant) {
        const glm::vec3 signs = 1.0F - 2.0F * glm::vec3(glm::bvec3(octant & 1U, octant & 2U, octant & 4U));
        const glm::vec3 a(signs.x, 0, 0);
        glm::vec3 b(0, signs.y, 0);
        glm::vec3 c(0, 0, signs.z);
        if (signs.x * signs.y * signs.z < 0) {
            std::swap(b, c);
        }
        for (const glm::vec3& corner : {a, a + b, c + a, b, b + c, a + b, c, c + a, b + c, a + b, b + c, c + a}) {
            marking.normals.push_back(glm::normalize(corner));
            marking.positions.push_back(centre + radius * marking.normals.back());
            marking.colours.push_back(colour);
        }
    }
}

/// Hues a golden angle apart, so that neighbouring joints differ most.
glm::vec3 colour_of_joint(std::size_t joint) {
    const auto hue = static_cast<float>(std::fmod(0.618034 * static_cast<double>(joint), 1.0));
    const glm::vec3 wave = 0.56F + 0.4F * glm::cos(6.2831853F * (hue - glm::vec3(0, 1, 2) / 3.0F));
    return wave * wave;
}

} // namespace

Bones::Bones(const Scene& scene) : joints_(joint_nodes(scene)) {
    const std::size_t count = scene.nodes.size();
    std::vector<bool> is_joint(count);
    std::vector<bool> has_child(count);
    for (const Index joint : joints_) {
        is_joint[joint] = true;
    }
    for (const Node& node : scene.nodes) {
        if (node.parent != none) {
            has_child[node.parent] = true;
        }
    }
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<Index> joint_above(count, none);
    Bounds box;
    for (std::size_t index = 0; index < count; ++index) {
        const Node& node = scene.nodes[index];
        const bool below_joint = node.parent != none && is_joint[node.parent];
        if (node.parent != none) {
            joint_above[index] = below_joint ? node.parent : joint_above[node.parent];
        }
        const bool marks_end = below_joint && node.mesh == none && !has_child[index];
        if (is_joint[index] || marks_end) {
            box.add(translation(model[index]));
            if (joint_above[index] != none) {
                bones_.push_back({joint_above[index], static_cast<Index>(index)});
            }
        }
    }
    size_ = radius_of(box);
}

Marking Bones::posed(std::span<const Affine> model, Index picked) const {
    Marking marking;
    std::vector<float> radii(model.size(), largest_joint * size_);
    for (const auto& [from, to] : bones_) {
        const glm::vec3 tip = translation(model[to]);
        const float length = glm::distance(translation(model[from]), tip);
        if (length > smallest_joint * size_) {
            add_bone(marking, model[from], tip, widest_bone * size_, from == picked ? picked_colour : bone_colour);
            radii[to] = std::clamp(0.16F * length, smallest_joint * size_, radii[to]);
        }
    }
    for (const Index joint : joints_) {
        add_ball(marking, translation(model[joint]), joint == picked ? 1.4F * largest_joint * size_ : radii[joint],
                 joint == picked ? picked_colour : joint_colour);
    }
    return marking;
}

Marking normal_lines(Deformer& deformer, float length) {
    const Scene& scene = deformer.scene();
    Marking marking;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh == none) {
            continue;
        }
        const Affine placement = deformer.placement(node);
        const glm::mat3 turn(glm::transpose(glm::inverse(glm::dmat3(to_matrix(placement)))));
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            const SkinnedMesh vertices = deformer.deformed(node, primitive, true);
            for (std::size_t i = 0; i < vertices.normals.size(); ++i) {
                const glm::vec3 root = transform_point(placement, vertices.positions[i]);
                const glm::vec3 normal = unit_or(turn * vertices.normals[i], {});
                const glm::vec3 colour = 0.5F + 0.5F * normal;
                marking.positions.insert(marking.positions.end(), {root, root + length * normal});
                marking.colours.insert(marking.colours.end(), 2, glm::vec4(colour * colour, 1));
            }
        }
    }
    return marking;
}

std::vector<glm::vec4> weight_colours(const Scene& scene, std::size_t node, const Part& part, Index joint) {
    const Primitive& primitive = *part.primitive;
    const Index skin = scene.nodes[node].skin;
    if (skin == none) {
        // A rigid part follows the nodes above it with all its weight.
        Index above = static_cast<Index>(node);
        while (above > joint) {
            above = scene.nodes[above].parent;
        }
        const glm::vec4 colour = joint == none ? glm::vec4(0.4F, 0.4F, 0.4F, 1) : glm::vec4(above == joint, 0, 0, 1);
        return std::vector<glm::vec4>(primitive.positions.size(), colour);
    }
    std::vector<glm::vec4> colours(primitive.positions.size(), glm::vec4(0, 0, 0, 1));
    for (std::size_t vertex = 0; vertex < colours.size(); ++vertex) {
        for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
            const Index puller = scene.skins[skin].joints[part.joints.empty() ? pull.joint : part.joints[pull.joint]];
            const glm::vec3 colour = joint == none ? colour_of_joint(puller) : glm::vec3(puller == joint, 0, 0);
            colours[vertex] += glm::vec4(pull.weight * colour, 0);
        }
    }
    return colours;
}

} // namespace sinew::drawing
