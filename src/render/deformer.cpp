#include "render/deformer.h"

#include "platform/fail.h"

#include <algorithm>

namespace sinew::drawing {

bool has_surface(const Scene& scene) {
    return std::any_of(scene.nodes.begin(), scene.nodes.end(), [&scene](const Node& node) {
        if (node.mesh == none) {
            return false;
        }
        const std::vector<Primitive>& primitives = scene.meshes[node.mesh].primitives;
        return std::any_of(primitives.begin(), primitives.end(), [](const Primitive& p) { return !p.indices.empty(); });
    });
}

Deformer::Deformer(const Scene& scene)
    : scene_(&scene), model_(scene.nodes.size()), palettes_(scene.skins.size()), dual_palettes_(scene.skins.size()) {}

void Deformer::set_pose(const Pose& pose, bool dual_quaternions) {
    if (pose.locals.size() != scene_->nodes.size()) {
        fail(ErrorKind::bad_argument, "the pose has {} nodes, but the scene has {}", pose.locals.size(),
             scene_->nodes.size());
    }
    pose_ = &pose;
    local_to_model(*scene_, pose, model_);
    for (std::size_t skin = 0; skin < palettes_.size(); ++skin) {
        palettes_[skin].resize(scene_->skins[skin].joints.size());
        make_palette(scene_->skins[skin], model_, palettes_[skin]);
        dual_palettes_[skin].resize(dual_quaternions ? palettes_[skin].size() : 0);
        for (std::size_t joint = 0; joint < dual_palettes_[skin].size(); ++joint) {
            dual_palettes_[skin][joint] = to_dual_quaternion(palettes_[skin][joint]);
        }
    }
}

std::span<const float> Deformer::morph_weights(std::size_t node) const {
    if (node >= pose_->morph_weights.size()) {
        return {};
    }
    const std::vector<float>& weights = pose_->morph_weights[node];
    const bool acts = weights.size() == scene_->meshes[scene_->nodes[node].mesh].morph_names.size() &&
                      std::any_of(weights.begin(), weights.end(), [](float weight) { return weight != 0; });
    return acts ? weights : std::span<const float>();
}

SkinnedVertices Deformer::Vertices::replace(SkinnedMesh& source) {
    positions.resize(source.positions.size());
    normals.resize(source.normals.size());
    tangents.resize(source.tangents.size());
    source.positions = positions;
    source.normals = normals;
    source.tangents = tangents;
    return {positions, normals, tangents};
}

SkinnedMesh Deformer::morphed(std::size_t node, const Primitive& primitive, bool directions) {
    SkinnedMesh mesh = skinned_mesh(primitive);
    if (!directions) {
        mesh.normals = {};
        mesh.tangents = {};
    }
    if (const std::span<const float> weights = morph_weights(node); !weights.empty()) {
        morph(primitive, weights, morphed_.replace(mesh));
    }
    return mesh;
}

SkinnedMesh Deformer::deformed(std::size_t node, const Primitive& primitive, bool directions) {
    const SkinnedMesh source = morphed(node, primitive, directions);
    const Index index = scene_->nodes[node].skin;
    SkinnedMesh result = source;
    if (index != none && dual_palettes_[index].empty()) {
        skin(source, palette(index), skinned_.replace(result));
    } else if (index != none) {
        skin(source, dual_palette(index), skinned_.replace(result));
    }
    return result;
}

Affine Deformer::placement(std::size_t node) const {
    return scene_->nodes[node].skin == none ? model_[node] : Affine{};
}

void Deformer::for_each_run(const std::function<void(std::span<const glm::vec3>, const Affine&)>& visit) {
    const bool surface = has_surface(*scene_);
    const glm::vec3 origin(0.0F);
    const std::vector<Index> joints = surface ? std::vector<Index>() : joint_nodes(*scene_);
    const auto is_joint = [&joints](Index node) { return std::ranges::binary_search(joints, node); };
    for (std::size_t node = 0; node < model_.size(); ++node) {
        if (is_joint(static_cast<Index>(node)) || is_joint(scene_->nodes[node].parent)) {
            visit({&origin, 1}, model_[node]);
        } else if (const Index mesh = scene_->nodes[node].mesh; mesh != none) {
            for (const Primitive& primitive : scene_->meshes[mesh].primitives) {
                visit(deformed(node, primitive, false).positions, placement(node));
            }
        }
    }
}

Bounds Deformer::bounds() {
    Bounds box;
    for_each_run([&box](std::span<const glm::vec3> points, const Affine& to_scene) {
        for (const glm::vec3& point : points) {
            box.add(transform_point(to_scene, point));
        }
    });
    return box;
}

} // namespace sinew::drawing
