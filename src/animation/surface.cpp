// A scene's surface in one pose.
#include "animation/skin_scalar.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew {
namespace {

/// Moves the vertices of one mesh instance into the scene's space.
class Deformer {
public:
    Deformer(const Scene& scene, const Pose& pose, std::span<const Affine> model, std::size_t node)
        : weights_(pose.morph_weights[node]), placement_(model[node]) {
        if (const Index index = scene.nodes[node].skin; index != none) {
            palette_.resize(scene.skins[index].joints.size());
            make_palette(scene.skins[index], model, palette_);
        }
    }

    /// Whether the instance is mirrored, which in glTF reverses what is a front face.
    [[nodiscard]] bool mirrors() const { return palette_.empty() && glm::determinant(to_matrix(placement_)) < 0; }

    void deform(const Primitive& primitive, const SkinnedVertices& out) {
        SkinnedMesh mesh = skinned_mesh(primitive);
        if (std::ranges::any_of(weights_, [](float weight) { return weight != 0; })) {
            positions_.resize(out.positions.size());
            normals_.resize(out.normals.size());
            tangents_.resize(out.tangents.size());
            morph(primitive, weights_, {positions_, normals_, tangents_});
            mesh = {positions_, normals_, tangents_, mesh.influences, mesh.extra_influences};
        }
        if (!palette_.empty()) {
            skin(mesh, palette_, out);
            return;
        }
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            transform_vertex(mesh, vertex, placement_, out);
        }
    }

private:
    std::span<const float> weights_;
    Affine placement_;
    std::vector<Affine> palette_;
    std::vector<glm::vec3> positions_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec4> tangents_;
};

Primitive deformed(const Primitive& source, Deformer& deformer) {
    Primitive out{.topology = source.topology,
                  .material = source.material,
                  .indices = source.indices,
                  .positions = source.positions,
                  .normals = source.normals,
                  .tangents = source.tangents,
                  .colours = source.colours,
                  .texcoords = source.texcoords,
                  .attributes = source.attributes,
                  .kept = source.kept};
    deformer.deform(source, {out.positions, out.normals, out.tangents});
    if (out.topology == Topology::triangles && deformer.mirrors()) {
        for (std::size_t i = 0; i < out.indices.size(); i += 3) {
            std::swap(out.indices[i + 1], out.indices[i + 2]);
        }
    }
    return out;
}

} // namespace

Scene posed(const Scene& scene, const Pose& pose) {
    const std::vector<Affine> model = local_to_model(scene, pose);
    Scene out{.materials = scene.materials,
              .images = scene.images,
              .copyright = scene.copyright,
              .name = scene.name,
              .sources = scene.sources,
              .kept = scene.kept};
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) {
            continue;
        }
        Deformer deformer(scene, pose, model, index);
        out.nodes.push_back({.name = node.name, .mesh = static_cast<Index>(out.meshes.size()), .kept = node.kept});
        out.meshes.push_back({.name = scene.meshes[node.mesh].name, .kept = scene.meshes[node.mesh].kept});
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            out.meshes.back().primitives.push_back(deformed(primitive, deformer));
        }
    }
    return out;
}

Bounds bounds(const Scene& scene, const Pose& pose) {
    const std::vector<Affine> model = local_to_model(scene, pose);
    Bounds box;
    std::vector<glm::vec3> positions;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh == none) {
            continue;
        }
        Deformer deformer(scene, pose, model, node);
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            positions.resize(primitive.positions.size());
            deformer.deform(primitive, {.positions = positions});
            for (const glm::vec3& position : positions) {
                box.add(position);
            }
        }
    }
    if (box.empty()) {
        // Joints and their ends only: a motion file may also hold the markers of cameras, far from its skeleton.
        const std::vector<Index> joints = joint_nodes(scene);
        for (Index node = 0; node < std::ssize(model); ++node) {
            if (std::ranges::binary_search(joints, node) ||
                std::ranges::binary_search(joints, scene.nodes[node].parent)) {
                box.add(translation(model[node]));
            }
        }
    }
    return box;
}

} // namespace sinew
