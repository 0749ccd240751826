#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace sinew {
namespace {

std::optional<glm::dmat4> inverse_if_any(const glm::dmat4& matrix) {
    const double determinant = glm::determinant(matrix);
    return std::abs(determinant) > 1e-30 ? std::optional(glm::inverse(matrix)) : std::nullopt;
}

/// Whether two transforms have the same axes, whatever their translations.
bool same_axes(const glm::dmat4& a, const glm::dmat4& b) {
    for (int axis = 0; axis < 3; ++axis) {
        if (glm::length(a[axis] - b[axis]) > 1e-3 * glm::length(a[axis])) {
            return false;
        }
    }
    return true;
}

/// Where a skin's bind space lies in the scene. Exporters often leave a turn or a change of unit out of the inverse
/// binds, which then shows as the space of the mesh's node or of the skeleton's parent. The candidate wins in which
/// the skin's first joint lies nearest to its default.
glm::dmat4 bind_space(const Scene& scene, const Skin& skin, Index skin_index, std::span<const Affine> defaults) {
    const auto top = std::ranges::min_element(skin.joints);
    const glm::dmat4 to_default =
        glm::dmat4(to_matrix(defaults[*top])) * glm::dmat4(skin.inverse_binds[top - skin.joints.begin()]);
    std::vector<Index> candidates;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].skin == skin_index) {
            candidates.push_back(node);
        }
    }
    if (const Index parent = scene.nodes[*top].parent; parent != none) {
        candidates.push_back(parent);
    }
    const auto distance = [&to_default](const glm::dmat4& space) {
        return glm::length(space[0] - to_default[0]) + glm::length(space[1] - to_default[1]) +
               glm::length(space[2] - to_default[2]);
    };
    glm::dmat4 best(1.0);
    for (const Index node : candidates) {
        const glm::dmat4 space = to_matrix(defaults[node]);
        const bool shifted_alike = same_axes(space, best) &&
                                   glm::length(space[3] - to_default[3]) < 1e-3 * glm::length(best[3] - to_default[3]);
        best = shifted_alike || distance(space) < 0.5 * distance(best) ? space : best;
    }
    return best;
}

/// A bare skeleton is often saved without inverse binds, which glTF reads as identities. They imply no pose.
bool has_bind_pose(const Scene& scene, Index skin) {
    return std::ranges::count(scene.nodes, skin, &Node::skin) > 0 ||
           std::ranges::any_of(scene.skins[skin].inverse_binds, [](const glm::mat4& m) { return m != glm::mat4(1); });
}

} // namespace

std::vector<Affine> local_to_model(const Scene& scene, const Pose& pose) {
    std::vector<Affine> model(scene.nodes.size());
    local_to_model(scene, pose, model);
    return model;
}

Pose bind_pose(const Scene& scene) {
    Pose pose = default_pose(scene);
    const std::vector<Affine> defaults = local_to_model(scene, pose);
    std::vector<std::optional<glm::dmat4>> model(scene.nodes.size());
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        const Skin& skin = scene.skins[index];
        if (!has_bind_pose(scene, index)) {
            continue;
        }
        const glm::dmat4 space = bind_space(scene, skin, index, defaults);
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const std::optional<glm::dmat4> bound = inverse_if_any(skin.inverse_binds[joint]);
            if (bound && !model[skin.joints[joint]]) {
                model[skin.joints[joint]] = space * *bound;
            }
        }
    }
    for (std::size_t node = 0; node < model.size(); ++node) {
        const Index parent = scene.nodes[node].parent;
        const glm::dmat4 above = parent == none ? glm::dmat4(1.0) : *model[parent];
        if (const std::optional<glm::dmat4> below = model[node] ? inverse_if_any(above) : std::nullopt) {
            pose.locals[node] = to_transform(glm::mat4(*below * *model[node]));
        }
        model[node] = above * glm::dmat4(to_matrix(pose.locals[node]));
    }
    return pose;
}

} // namespace sinew
