#include "formats/fbx/meshes.h"

#include "formats/fbx/materials.h"
#include "formats/fbx/moved_skins.h"
#include "platform/fail.h"
#include "platform/parallel.h"

#include <sinew/files.h>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <bit>

namespace sinew::fbx {
namespace {

/// A geometry as some models show it. Instances share one, unless their materials or geometric transforms differ.
struct Variant {
    const Object* geometry = nullptr;
    std::vector<Index> models{};
    std::vector<const Object*> materials{};
    Binding binding{};
    glm::dmat4 placement{1.0}; ///< Is applied to the vertices.

    Surface surface{};
    std::vector<ShapeChannel> shapes{};
    Skin skin{};
};

std::vector<Variant> list_variants(const Source& source, const Hierarchy& hierarchy, Warnings& warnings) {
    using Identity = std::tuple<const Object*, std::vector<const Object*>, std::array<std::uint64_t, 16>>;
    std::map<Identity, std::size_t> unskinned;
    std::vector<Variant> variants;
    for (Index i = 0; i < std::ssize(hierarchy.models); ++i) {
        const Model& model = hierarchy.models[i];
        const std::vector<const Object*> geometries = model.object->inputs_of(Kind::geometry, "Mesh");
        if (geometries.empty()) {
            continue;
        }
        Variant variant{geometries.front(), {i}, model.object->inputs_of(Kind::material)};
        variant.binding = read_binding(hierarchy, *variant.geometry, model, warnings);
        source.budget.spend(static_cast<double>(variant.geometry->inputs.size() +
                                                variant.geometry->record->descendants +
                                                variant.binding.clusters.size() * sizeof(Cluster)));
        if (variant.binding.clusters.empty()) {
            variant.placement = glm::scale(glm::dmat4(1.0), glm::dvec3(model.metres)) * model.geometric;
            const auto bits = std::bit_cast<std::array<std::uint64_t, 16>>(variant.placement);
            const auto [entry, is_new] =
                unskinned.try_emplace({variant.geometry, variant.materials, bits}, variants.size());
            if (!is_new) {
                variants[entry->second].models.push_back(i);
                continue;
            }
        } else {
            variant.placement = variant.binding.world * model.geometric;
        }
        variants.push_back(std::move(variant));
    }
    return variants;
}

void build_variant(const Source& source, const Hierarchy& hierarchy, Variant& variant) {
    const Model& model = hierarchy.models[variant.models.front()];
    const Polygons polygons = read_polygons(source, *variant.geometry);
    const bool is_skinned = !variant.binding.clusters.empty();
    Weighting weighting;
    parallel_for(is_skinned ? 2 : 1, 1, [&](std::size_t job, std::size_t /*end*/) {
        if (job == 0) {
            variant.surface = make_surface(*variant.geometry, polygons, variant.placement, variant.materials.size());
        } else {
            weighting = read_weighting(source, hierarchy, variant.binding, polygons.coordinates.size() / 3);
        }
    });
    variant.surface.mesh.name = variant.geometry->name.empty() ? model.object->name : variant.geometry->name;
    if (variant.surface.parts.empty()) {
        return;
    }
    variant.shapes = add_shapes(source, *variant.geometry, *model.object, variant.placement, variant.surface);
    if (is_skinned) {
        variant.skin = add_influences(std::move(weighting), variant.binding, model, variant.surface);
    }
}

void assign_materials(const Object& model, MaterialReader& reader, Variant& variant) {
    const std::vector<const Object*> textures = model.inputs_of(Kind::texture);
    const auto pick = [](const std::vector<const Object*>& objects, std::int32_t slot) {
        return slot >= 0 && slot < std::ssize(objects) ? objects[slot] : nullptr;
    };
    Surface& surface = variant.surface;
    for (std::size_t i = 0; i < surface.parts.size(); ++i) {
        Primitive& primitive = surface.mesh.primitives[i];
        primitive.material = reader.material(pick(variant.materials, surface.parts[i].material_slot),
                                             pick(textures, surface.parts[i].texture_slot), surface.second_texcoords);
    }
}

std::vector<float> default_weights(const Variant& variant) {
    std::vector<float> weights(variant.surface.mesh.morph_names.size());
    float* next = weights.data();
    for (const ShapeChannel& channel : variant.shapes) {
        channel.weigh(channel.percent, next);
        next += channel.target_count();
    }
    return weights;
}

/// glTF ignores the transform and the parent of a skinned mesh's node, and asks that it have neither.
void detach_skinned_nodes(const Hierarchy& hierarchy, Scene& scene, std::span<Deformation> deformations) {
    std::vector<bool> is_followed(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.parent != none) {
            is_followed[node.parent] = true;
        }
    }
    for (const Skin& skin : scene.skins) {
        for (const Index joint : skin.joints) {
            is_followed[joint] = true;
        }
    }
    for (std::size_t i = 0; i < deformations.size(); ++i) {
        const Index index = hierarchy.models[i].node;
        if (Node& node = scene.nodes[index]; node.skin != none && !is_followed[index]) {
            node.parent = none;
            node.local = {};
            deformations[i].is_detached = true;
        }
    }
}

} // namespace

std::vector<Deformation> add_meshes(const Source& source, const Hierarchy& hierarchy, std::span<const Take> takes,
                                    SideFiles& files, Scene& scene) {
    Warnings warnings;
    std::vector<Variant> variants = list_variants(source, hierarchy, warnings);
    parallel_for(variants.size(), 1,
                 [&](std::size_t i, std::size_t /*end*/) { build_variant(source, hierarchy, variants[i]); });

    std::vector<Deformation> deformations(hierarchy.models.size());
    MaterialReader materials(source, files, scene);
    std::map<const Object*, std::string_view> first_instances; // By skin deformer.
    for (Variant& variant : variants) {
        warnings.insert(warnings.end(), variant.surface.warnings.begin(), variant.surface.warnings.end());
        if (variant.surface.parts.empty()) {
            continue;
        }
        assign_materials(*hierarchy.models[variant.models.front()].object, materials, variant);
        const bool is_skinned = !variant.skin.joints.empty();
        if (is_skinned) {
            const std::string_view name = hierarchy.models[variant.models.front()].object->name;
            if (const auto [first, is_first] = first_instances.try_emplace(variant.binding.deformer, name); is_first) {
                warn_of_moved_skin(source, hierarchy, takes, variant.models.front(), variant.binding,
                                   variant.surface.mesh, warnings);
            } else {
                warn(warnings, WarningKind::approximated,
                     "mesh \"{}\": is an instance of the skinned mesh \"{}\", and is drawn in its place; give it a "
                     "skeleton of its own",
                     name, first->second);
            }
        }
        for (const Index model : variant.models) {
            source.budget.spend(static_cast<double>(variant.shapes.size() * sizeof(ShapeChannel)));
            Node& node = scene.nodes[hierarchy.models[model].node];
            node.mesh = static_cast<Index>(scene.meshes.size());
            node.skin = is_skinned ? static_cast<Index>(scene.skins.size()) : none;
            node.morph_weights = default_weights(variant);
            deformations[model].shapes = variant.shapes;
        }
        scene.meshes.push_back(std::move(variant.surface.mesh));
        if (is_skinned) {
            scene.skins.push_back(std::move(variant.skin));
        }
    }
    append(scene.warnings, warnings, to_utf8(files.model()));
    detach_skinned_nodes(hierarchy, scene, deformations);
    if (Skin skeleton = scene.meshes.empty() ? bare_skeleton(source, hierarchy) : Skin(); !skeleton.joints.empty()) {
        scene.skins.push_back(std::move(skeleton));
    }
    return deformations;
}

} // namespace sinew::fbx
