#include "formats/fbx/skins.h"

#include "platform/fail.h"
#include "platform/limits.h"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace sinew::fbx {
namespace {

glm::dmat4 inverse_or_identity(const glm::dmat4& matrix) {
    return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : glm::dmat4(1.0);
}

/// From the file's world to the scene's.
glm::dmat4 scene_space(const Hierarchy& hierarchy) {
    return glm::scale(glm::mat4_cast(hierarchy.axes), glm::dvec3(hierarchy.metres));
}

/// `to_bone` ends in the bone's space as the file has it.
glm::mat4 inverse_bind(const Model& bone, const glm::dmat4& to_bone) {
    glm::mat4 matrix(glm::scale(glm::dmat4(1.0), glm::dvec3(bone.metres)) * to_bone);
    matrix[0].w = matrix[1].w = matrix[2].w = 0;
    matrix[3].w = 1;
    return matrix;
}

/// Each control point's weights, as a run of one array.
struct PointWeights {
    std::vector<std::size_t> starts;
    std::vector<JointWeight> weights;

    [[nodiscard]] std::span<JointWeight> of(std::size_t point) {
        return std::span(weights).subspan(starts[point], starts[point + 1] - starts[point]);
    }
};

PointWeights read_weights(const Source& source, const Binding& binding, std::span<const std::uint16_t> joints,
                          std::size_t point_count) {
    std::vector<std::pair<std::uint32_t, JointWeight>> pulls;
    pulls.reserve(3 * point_count);
    PointWeights table{std::vector<std::size_t>(point_count + 2), {}};
    std::vector<std::int32_t> points;
    std::vector<float> weights;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Record& cluster = *binding.clusters[i].record;
        read_numbers(cluster["Indexes"], points);
        read_numbers(cluster["Weights"], weights);
        if (points.size() != weights.size()) {
            throw Fault(cluster.place,
                        fmt::format("a cluster has {} vertices, but {} weights", points.size(), weights.size()));
        }
        source.budget.spend(5.0 * static_cast<double>(points.size()));
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (const auto point = static_cast<std::uint32_t>(points[k]); point < point_count && weights[k] > 0) {
                pulls.push_back({point, {joints[i], weights[k]}});
                ++table.starts[point + 2];
            }
        }
    }
    // A counting sort. Filling each run moves its start to where the next one's belongs.
    std::partial_sum(table.starts.begin(), table.starts.end(), table.starts.begin());
    table.weights.resize(pulls.size());
    for (const auto& [point, pull] : pulls) {
        table.weights[table.starts[point + 1]++] = pull;
    }
    return table;
}

template <typename Item>
std::vector<Item> at_points(const std::vector<Item>& items, std::span<const std::uint32_t> points) {
    std::vector<Item> gathered(items.empty() ? 0 : points.size());
    for (std::size_t i = 0; i < gathered.size(); ++i) {
        gathered[i] = items[points[i]];
    }
    return gathered;
}

bool is_bone(const Object& model) {
    return model.type == "LimbNode" || model.type == "Limb" || model.type == "Root";
}

/// Each model's matrix in the file's bind poses, where it has one.
std::vector<std::optional<glm::dmat4>> read_bind_poses(const Source& source, const Hierarchy& hierarchy) {
    std::vector<std::optional<glm::dmat4>> worlds(hierarchy.models.size());
    for (const Object& pose : source.objects.all()) {
        for (const Record& entry : pose.kind == Kind::pose && pose.type == "BindPose" ? *pose.record : no_record) {
            const Object* object = source.objects.find(entry["Node"].value());
            const Index model = object == nullptr ? none : hierarchy.by_object[object->index];
            if (const auto matrix = read_matrix(entry["Matrix"]); matrix && model != none && !worlds[model]) {
                worlds[model] = scene_space(hierarchy) * *matrix;
            }
        }
    }
    return worlds;
}

} // namespace

Binding read_binding(const Hierarchy& hierarchy, const Object& geometry, const Model& model, Warnings& warnings) {
    std::vector<const Object*> deformers = geometry.inputs_of(Kind::deformer, "Skin");
    if (deformers.empty()) {
        deformers = model.object->inputs_of(Kind::deformer, "Skin"); // As in version 6100.
    }
    if (deformers.empty()) {
        return {};
    }
    Binding binding{.deformer = deformers.front(), .world = model.world};
    if (deformers.size() > 1) {
        warn(warnings, WarningKind::left_out, "mesh \"{}\": left out all but the first of its {} skins",
             model.object->name, deformers.size());
    }
    if (const std::string_view type = (*binding.deformer->record)["SkinningType"].value().text();
        type == "DualQuaternion" || type == "Blend") {
        warn(warnings, WarningKind::approximated,
             "mesh \"{}\": its skin asks for dual quaternions, which a scene does not record", model.object->name);
    }
    bool is_placed = false;
    for (const Object* cluster : binding.deformer->inputs_of(Kind::deformer, "Cluster")) {
        const auto held = std::ranges::find_if(cluster->inputs, [](const Link& input) {
            return input.object->kind == Kind::model && input.property.empty();
        });
        const Index bone = held == cluster->inputs.end() ? none : hierarchy.by_object[held->object->index];
        if (bone == none) {
            continue;
        }
        // Unlike the matrix of that name in Autodesk's library, the file's Transform is already relative to the bone.
        const std::optional<glm::dmat4> link = read_matrix((*cluster->record)["TransformLink"]);
        const glm::dmat4 bone_world = link ? scene_space(hierarchy) * *link : hierarchy.models[bone].world;
        const glm::dmat4 to_bone =
            read_matrix((*cluster->record)["Transform"]).value_or(inverse_or_identity(bone_world) * model.world);
        binding.clusters.push_back({cluster->record, bone, to_bone});
        if (link && !std::exchange(is_placed, true)) {
            binding.world = bone_world * to_bone;
        }
    }
    if (!std::isnormal(glm::determinant(binding.world))) {
        binding.world = scene_space(hierarchy);
    }
    return binding;
}

Weighting read_weighting(const Source& source, const Hierarchy& hierarchy, const Binding& binding,
                         std::size_t point_count) {
    if (binding.clusters.size() >= limits::joints) {
        throw Fault(binding.deformer->record->place,
                    fmt::format("a skin has more than the limit of {} joints", limits::joints - 1), ErrorKind::limit);
    }
    Weighting weighting{{.name = std::string(binding.deformer->name)}};
    Skin& skin = weighting.skin;
    const glm::dmat4 from_scene = inverse_or_identity(binding.world);
    std::map<Index, std::uint16_t> joint_of;
    std::vector<std::uint16_t> joints;
    for (const Cluster& cluster : binding.clusters) {
        const auto [entry, is_new] = joint_of.emplace(cluster.bone, static_cast<std::uint16_t>(skin.joints.size()));
        if (is_new) {
            const Model& bone = hierarchy.models[cluster.bone];
            skin.joints.push_back(bone.node);
            skin.inverse_binds.push_back(inverse_bind(bone, cluster.to_bone * from_scene));
        }
        joints.push_back(entry->second);
    }

    PointWeights table = read_weights(source, binding, joints, point_count);
    weighting.points.influences.resize(point_count);
    for (std::size_t point = 0; point < point_count; ++point) {
        if (!table.of(point).empty()) {
            weighting.largest_loss =
                std::max(weighting.largest_loss, set_influences(weighting.points, point, table.of(point)));
        }
    }
    return weighting;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is changed through the bindings.
Skin add_influences(Weighting weighting, const Binding& binding, const Model& model, Surface& surface) {
    auto& [skin, points, largest_loss] = weighting;
    const auto own_joint = static_cast<std::uint16_t>(std::ranges::find(skin.joints, model.node) - skin.joints.begin());
    bool has_loose_points = false;
    for (const Part& part : surface.parts) {
        for (const std::uint32_t point : part.points) {
            if (points.influences[point].weights[0] == 0) {
                points.influences[point] = {{own_joint}, {1, 0, 0, 0}};
                has_loose_points = true;
            }
        }
    }
    if (has_loose_points && own_joint == skin.joints.size()) {
        skin.joints.push_back(model.node);
        skin.inverse_binds.push_back(inverse_bind(model, inverse_or_identity(binding.world)));
    }
    for (std::size_t i = 0; i < surface.parts.size(); ++i) {
        surface.mesh.primitives[i].influences = at_points(points.influences, surface.parts[i].points);
        std::vector<Influences> extra = at_points(points.extra_influences, surface.parts[i].points);
        if (std::ranges::any_of(extra, [](const Influences& four) { return four.weights[0] > 0; })) {
            surface.mesh.primitives[i].extra_influences = std::move(extra);
        }
    }
    if (largest_loss >= 0.0005F) {
        warn(surface.warnings, WarningKind::approximated,
             "mesh \"{}\": kept the eight strongest influences; a vertex lost up to {:.1f}% of its weight",
             model.object->name, 100 * largest_loss);
    }
    return std::move(skin);
}

Skin bare_skeleton(const Source& source, const Hierarchy& hierarchy) {
    std::vector<std::optional<glm::dmat4>> bound = read_bind_poses(source, hierarchy);
    Skin skin;
    for (std::size_t i = 0; i < bound.size(); ++i) {
        const Model& model = hierarchy.models[i];
        if (!bound[i] && model.parent != none && bound[model.parent]) {
            bound[i] = *bound[model.parent] * inverse_or_identity(hierarchy.models[model.parent].world) * model.world;
        }
        if (is_bone(*model.object)) {
            skin.joints.push_back(model.node);
            skin.inverse_binds.push_back(inverse_bind(model, inverse_or_identity(bound[i].value_or(model.world))));
        }
    }
    return skin;
}

} // namespace sinew::fbx
