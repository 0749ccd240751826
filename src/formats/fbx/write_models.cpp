#include "formats/fbx/euler.h"
#include "formats/fbx/takes.h"
#include "formats/fbx/writer.h"

#include <sinew/animation.h>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew::fbx {
namespace {

std::vector<double> matrix_in_units(glm::dmat4 matrix) {
    matrix[3] *= glm::dvec4(glm::dvec3(units_a_metre), 1);
    return {glm::value_ptr(matrix), glm::value_ptr(matrix) + 16};
}

/// The joints, the nodes between them, and the bare nodes below them. Importers split a skeleton at any other node.
std::vector<bool> find_bones(const Scene& scene) {
    const std::size_t count = scene.nodes.size();
    std::vector<bool> is_bone(count);
    std::vector<std::size_t> joints_within(count);
    const std::vector<Index> joints = joint_nodes(scene);
    for (const Index joint : joints) {
        is_bone[joint] = true;
        joints_within[joint] = 1;
    }
    for (std::size_t i = count; i-- > 0;) {
        if (const Index parent = scene.nodes[i].parent; parent != none) {
            joints_within[parent] += joints_within[i];
        }
    }
    std::size_t whole_skeleton = joints.size();
    for (const Skin& skin : scene.skins) {
        whole_skeleton = std::min(whole_skeleton, skin.joints.size());
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Node& node = scene.nodes[i];
        const bool is_below_bone = node.parent != none && is_bone[node.parent];
        is_bone[i] = is_bone[i] || (joints_within[i] > 0 ? is_below_bone || joints_within[i] < whole_skeleton
                                                         : is_below_bone && node.mesh == none);
    }
    return is_bone;
}

class ModelWriter {
public:
    ModelWriter(const Scene& scene, std::span<const Id> materials, Output& output)
        : scene_(scene), materials_(materials), output_(output), nodes_(scene.nodes.size()),
          bound_(local_to_model(scene, bind_pose(scene))), shared_geometries_(scene.meshes.size()) {
        geometries_.reserve(scene.meshes.size());
        for (const Mesh& mesh : scene.meshes) {
            geometries_.emplace_back(mesh);
            if (std::ranges::any_of(mesh.primitives,
                                    [](const Primitive& p) { return p.topology != Topology::triangles; })) {
                output.left_out.insert("lines and points");
            }
        }
    }

    std::vector<WrittenNode> write() {
        const std::vector<bool> is_bone = find_bones(scene_);
        std::vector<bool> is_parent(nodes_.size());
        for (const Node& node : scene_.nodes) {
            holders_.push_back(node.parent != none && is_bone[node.parent] ? holders_[node.parent] : node.parent);
            if (node.parent != none) {
                is_parent[node.parent] = true;
            }
        }
        for (Index i = 0; i < std::ssize(nodes_); ++i) {
            write_node(i, is_bone[i], is_parent[i]);
        }
        for (Index i = 0; i < std::ssize(nodes_); ++i) {
            if (scene_.nodes[i].skin != none && has_surface(i)) {
                write_skinned_mesh(i);
            }
        }
        write_bind_pose();
        return std::move(nodes_);
    }

private:
    [[nodiscard]] bool has_surface(Index node) const {
        return scene_.nodes[node].mesh != none && !geometries_[scene_.nodes[node].mesh].empty();
    }

    [[nodiscard]] std::string name_of(Index node) const {
        return scene_.nodes[node].name.empty() ? fmt::format("node_{}", node) : scene_.nodes[node].name;
    }

    /// A bone's default rotation is its pre-rotation, as Maya's joint orient is. That keeps the angles that takes
    /// drive small, and so clear of gimbal lock.
    Id write_model(const std::string& name, std::string_view type, Id parent, const Transform& local) {
        const auto [id, model] = output_.add("Model", name, "Model", type);
        model.add("Version", 232);
        Element& settings = model.add("Properties70");
        const glm::dvec3 angles = to_euler(glm::normalize(glm::dquat(local.rotation)));
        const bool is_bone = type == "LimbNode";
        if (is_bone) {
            settings.set("PreRotation", "Vector3D", "", angles);
            settings.set_integer("RotationActive", "bool", 1);
        }
        settings.set_integer("InheritType", "enum", 1);
        settings.set_integer("DefaultAttributeIndex", "int", 0);
        settings.set(translation_property, translation_property, "A", glm::dvec3(local.translation) * units_a_metre);
        settings.set(rotation_property, rotation_property, "A", is_bone ? glm::dvec3(0.0) : angles);
        settings.set(scaling_property, scaling_property, "A", local.scale);
        model.add("Shading", 'Y');
        model.add("Culling", "CullingOff");
        output_.connect(id, parent);
        if (type != "Mesh") {
            const auto [attribute_id, attribute] = output_.add("NodeAttribute", name, "NodeAttribute", type);
            attribute.add("TypeFlags", is_bone ? "Skeleton" : "Null");
            output_.connect(attribute_id, id);
        }
        return id;
    }

    void write_node(Index index, bool is_bone, bool is_parent) {
        const Node& node = scene_.nodes[index];
        if (node.skin != none && !is_bone && !is_parent) {
            return;
        }
        const bool is_rigid = node.skin == none && has_surface(index);
        const std::string_view type = is_bone ? "LimbNode" : (is_rigid ? "Mesh" : "Null");
        WrittenNode& written = nodes_[index];
        written.model =
            write_model(name_of(index), type, node.parent == none ? 0 : nodes_[node.parent].model, node.local);
        written.orientation = is_bone ? glm::normalize(glm::dquat(node.local.rotation)) : written.orientation;
        bind_pose_.emplace_back(written.model, to_matrix(bound_[index]));
        if (is_rigid) {
            write_mesh(index,
                       is_bone ? write_model(name_of(index) + "_mesh", "Mesh", written.model, {}) : written.model);
        }
    }

    /// Returns the geometry. Deformers belong to a geometry, so only a mesh without any is shared among its nodes.
    Id write_mesh(Index index, Id model) {
        const Node& node = scene_.nodes[index];
        const GeometryWriter& writer = geometries_[node.mesh];
        Id own = 0;
        Id& geometry = node.skin == none && node.morph_weights.empty() ? shared_geometries_[node.mesh] : own;
        geometry = geometry != 0 ? geometry : writer.write(output_);
        output_.connect(geometry, model);
        for (const Index material : writer.materials()) {
            if (material != none || writer.materials().size() > 1) {
                output_.connect(material == none ? materials_.back() : materials_[material], model);
            }
        }
        if (!node.morph_weights.empty()) {
            nodes_[index].shapes = writer.write_shapes(geometry, node.morph_weights, output_);
        }
        return geometry;
    }

    /// A skinned mesh is a root that stands where the mesh was bound.
    void write_skinned_mesh(Index index) {
        const Node& node = scene_.nodes[index];
        const Skin& skin = scene_.skins[node.skin];
        const Transform placement = to_transform(to_matrix(bound_[skin.joints[0]]) * skin.inverse_binds[0]);
        const glm::dmat4 world = to_matrix(placement);
        const Id model = write_model(name_of(index) + (nodes_[index].model == 0 ? "" : "_mesh"), "Mesh", 0, placement);
        bind_pose_.emplace_back(model, world);

        const auto [id, deformer] = output_.add("Deformer", skin.name, "Deformer", "Skin");
        deformer.add("Version", 101);
        deformer.add("Link_DeformAcuracy", 50.0);
        output_.connect(id, write_mesh(index, model));
        const std::vector<GeometryWriter::Pulls> pulls = geometries_[node.mesh].pulls_by_joint(skin.joints.size());
        for (std::size_t joint = 0; joint < pulls.size(); ++joint) {
            const Index bone = skin.joints[joint];
            const auto [cluster_id, cluster] = output_.add("Deformer", name_of(bone), "SubDeformer", "Cluster");
            cluster.add("Version", 100);
            cluster.add("UserData", "", "");
            if (!pulls[joint].points.empty()) {
                cluster.add("Indexes", pulls[joint].points);
                cluster.add("Weights", pulls[joint].weights);
            }
            const glm::dmat4 to_bone = skin.inverse_binds[joint];
            cluster.add("Transform", matrix_in_units(to_bone));
            cluster.add("TransformLink", matrix_in_units(bone_when_bound(bone, world, to_bone)));
            // Blender needs this wherever the node that holds the skeleton has a parent of its own.
            const Index holder = holders_[bone];
            cluster.add("TransformAssociateModel",
                        matrix_in_units(to_matrix(holder == none ? Affine() : bound_[holder])));
            output_.connect(cluster_id, id);
            output_.connect(nodes_[bone].model, cluster_id);
        }
    }

    [[nodiscard]] glm::dmat4 bone_when_bound(Index bone, const glm::dmat4& mesh_world,
                                             const glm::dmat4& to_bone) const {
        return std::isnormal(glm::determinant(to_bone)) ? mesh_world * glm::inverse(to_bone)
                                                        : glm::dmat4(to_matrix(bound_[bone]));
    }

    void write_bind_pose() {
        if (scene_.skins.empty()) {
            return;
        }
        Element& pose = output_.add("Pose", "BindPose", "Pose", "BindPose").element;
        pose.add("Type", "BindPose");
        pose.add("Version", 100);
        pose.add("NbPoseNodes", static_cast<std::int32_t>(bind_pose_.size()));
        for (const auto& [model, world] : bind_pose_) {
            Element& entry = pose.add("PoseNode");
            entry.add("Node", model);
            entry.add("Matrix", matrix_in_units(world));
        }
    }

    const Scene& scene_;
    std::span<const Id> materials_;
    Output& output_;
    std::vector<WrittenNode> nodes_;
    std::vector<Affine> bound_;  ///< Each node in the bind pose.
    std::vector<Index> holders_; ///< For each node, the nearest one above it that is no bone.
    std::vector<GeometryWriter> geometries_;
    std::vector<Id> shared_geometries_;
    std::vector<std::pair<Id, glm::dmat4>> bind_pose_;
};

} // namespace

std::vector<WrittenNode> write_models(const Scene& scene, std::span<const Id> materials, Output& output) {
    return ModelWriter(scene, materials, output).write();
}

} // namespace sinew::fbx
