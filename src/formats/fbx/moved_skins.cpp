#include "formats/fbx/moved_skins.h"

#include "platform/fail.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew::fbx {
namespace {

/// Exporters that bake every node leave rounding in the curves of those that stand still.
bool curve_moves(const Curve& curve) {
    constexpr float rounding = 1e-3F; // Units, degrees, or a factor.
    return std::ranges::any_of(curve.keys,
                               [&](const Key& key) { return std::abs(key.value - curve.keys[0].value) > rounding; });
}

bool take_moves(const Source& source, const Take& take, const Model& model) {
    source.budget.spend(1);
    return std::ranges::any_of(take.find(*model.object), [&](const Channel& channel) {
        source.budget.spend(static_cast<double>(channel.curves[0].keys.size()));
        return term_of(channel.property) != term_count && std::ranges::any_of(channel.curves, curve_moves);
    });
}

/// Whether a take moves `model`, or a model above it that is not above `bone` too.
bool moves_apart(const Source& source, const Hierarchy& hierarchy, std::span<const Take> takes, Index model,
                 Index bone) {
    while (model != none && model != bone) { // Parents come first, so the later of the two is no ancestor of the other.
        source.budget.spend(1);
        if (bone > model) {
            bone = hierarchy.models[bone].parent;
            continue;
        }
        const Model& own = hierarchy.models[model];
        if (std::ranges::any_of(takes, [&](const Take& take) { return take_moves(source, take, own); })) {
            return true;
        }
        model = own.parent;
    }
    return false;
}

/// Whether the model is neither where it was bound, nor has gone along with any of its bones.
bool has_strayed(const Hierarchy& hierarchy, const Model& model, const Binding& binding, const Mesh& mesh) {
    if (model.parent == none && model.terms == Model().terms) {
        return false; // Exporters leave a skinned mesh so where its place means nothing.
    }
    Bounds box;
    for (const Primitive& primitive : mesh.primitives) {
        for (const glm::vec3& position : primitive.positions) {
            box.add(position);
        }
    }
    constexpr double noticeable = 0.01; // Of the mesh's diagonal.
    const glm::dmat4 unbind = glm::inverse(binding.world);
    const auto agrees = [&](const glm::dmat4& world) {
        return std::ranges::all_of(std::array{box.min, box.max}, [&](const glm::vec3& corner) {
            const glm::dvec4 point = unbind * glm::dvec4(corner, 1);
            return glm::distance(world * point, model.world * point) <= noticeable * glm::length(box.size());
        });
    };
    return !agrees(binding.world) && std::ranges::none_of(binding.clusters, [&](const Cluster& cluster) {
        return agrees(hierarchy.models[cluster.bone].world * cluster.to_bone);
    });
}

} // namespace

void warn_of_moved_skin(const Source& source, const Hierarchy& hierarchy, std::span<const Take> takes, Index model,
                        const Binding& binding, const Mesh& mesh, Warnings& warnings) {
    const Model& own = hierarchy.models[model];
    const bool is_animated = moves_apart(source, hierarchy, takes, model, binding.clusters.front().bone);
    if (is_animated || has_strayed(hierarchy, own, binding, mesh)) {
        warn(warnings, WarningKind::approximated,
             "mesh \"{}\": its own node {}, but only its bones place a skinned mesh; move the skeleton instead",
             own.object->name, is_animated ? "is animated" : "has moved since it was bound");
    }
}

} // namespace sinew::fbx
