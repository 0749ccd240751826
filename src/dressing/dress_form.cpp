#include "dressing/dress_form.h"

#include "body/reading.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "rigging/weights/assembly.h"
#include "scene/influences.h"

#include <sinew/skinning.h>

namespace sinew::dressing {
namespace {

/// The position in the skin of the joint that carries a rigid mesh, or `none` for a prop or for scenery.
Index slot_carrying(const Scene& character, Index node, std::span<const Index> slot_of_node) {
    for (; node != none; node = character.nodes[node].parent) {
        if (read_joint_name(character.nodes[node].name).part == Part::prop) {
            return none;
        }
        if (slot_of_node[node] != none) {
            return slot_of_node[node];
        }
    }
    return none;
}

Scene bound_in(const Scene& character, const Pose& pose) {
    const std::vector<Affine> model = local_to_model(character, pose);
    Scene form{
        .nodes = character.nodes, .materials = character.materials, .skins = {{.joints = joint_nodes(character)}}};
    const std::vector<Index> slot_of_node = rigging::weights::positions_among(form.skins[0].joints, model.size());
    for (const Index joint : form.skins[0].joints) {
        form.skins[0].inverse_binds.push_back(finishing::undone(to_matrix(model[joint])));
    }
    for (Index index = 0; index < std::ssize(model); ++index) {
        Node& node = form.nodes[index];
        node.local = pose.locals[index];
        const Index carrier = node.mesh == none ? none : slot_carrying(character, index, slot_of_node);
        if (node.skin == none && carrier == none) {
            node.mesh = none;
            node.morph_weights.clear();
            continue;
        }
        Mesh& mesh = form.meshes.emplace_back(character.meshes[node.mesh]);
        if (node.skin == none) {
            finishing::transform_mesh(mesh, to_matrix(model[index]));
            for (Primitive& primitive : mesh.primitives) {
                primitive.influences.assign(primitive.positions.size(),
                                            {{static_cast<std::uint16_t>(carrier), 0, 0, 0}, {1, 0, 0, 0}});
            }
        } else {
            const Skin& skin = character.skins[node.skin];
            std::vector<Affine> palette(skin.joints.size());
            make_palette(skin, model, palette);
            finishing::transform_vertices(mesh, [&](const Primitive& primitive, std::size_t vertex) {
                return skinning_matrix(primitive, vertex, palette);
            });
            std::vector<Index> slots = skin.joints;
            std::ranges::transform(slots, slots.begin(), [&](Index joint) { return slot_of_node[joint]; });
            renumber_joints(mesh, slots);
        }
        node.mesh = static_cast<Index>(form.meshes.size() - 1);
        node.skin = 0;
    }
    return form;
}

Body body_as_posed(const Scene& form) {
    const std::vector<Affine> model = local_to_model(form, default_pose(form));
    return read_body(form, {.model = model});
}

} // namespace

DressForm::DressForm(const Scene& character, const Pose& pose)
    : scene(bound_in(character, pose)), body(body_as_posed(scene)),
      to_unit(to_matrix(Transform{.scale = glm::vec3(body.size > 0 ? 1 / body.size : 1.0F)}) *
              to_matrix(body.from_scene)),
      skin(soup_of(scene, to_unit)), tree(skin) {}

MeshSoup soup_of(const Scene& scene, const glm::mat4& to_unit) {
    MeshSoup soup;
    std::vector<glm::vec3> positions;
    for (const Node& node : scene.nodes) {
        for (std::uint32_t part = 0; node.mesh != none && part < scene.meshes[node.mesh].primitives.size(); ++part) {
            const Primitive& primitive = scene.meshes[node.mesh].primitives[part];
            const auto first = static_cast<std::uint32_t>(soup.points.size());
            positions.resize(primitive.positions.size());
            morph(primitive, node.morph_weights, {.positions = positions});
            for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
                soup.points.emplace_back(to_unit * glm::vec4(positions[vertex], 1));
                soup.sources.push_back({node.mesh, part, vertex});
            }
            const std::vector<std::uint32_t>& corners = primitive.indices;
            for (std::size_t i = 0; primitive.topology == Topology::triangles && i < corners.size(); i += 3) {
                soup.triangles.push_back({first + corners[i], first + corners[i + 1], first + corners[i + 2]});
            }
        }
    }
    return soup;
}

glm::mat4 skinning_matrix(const Primitive& primitive, std::size_t vertex, std::span<const Affine> palette) {
    glm::mat4 sum(0);
    for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
        sum += pull.weight * to_matrix(palette[pull.joint]);
    }
    return sum;
}

void renumber_joints(Mesh& mesh, std::span<const Index> slots) {
    for (Primitive& primitive : mesh.primitives) {
        for (std::vector<Influences>* set : {&primitive.influences, &primitive.extra_influences}) {
            for (Influences& four : *set) {
                for (int k = 0; k < 4; ++k) {
                    four.joints[k] = static_cast<std::uint16_t>(four.weights[k] > 0 ? slots[four.joints[k]] : 0);
                }
            }
        }
    }
}

} // namespace sinew::dressing
