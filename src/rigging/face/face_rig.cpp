#include "rigging/face/face_rig.h"

#include "faces/face.h"
#include "rigging/face/head_surface.h"
#include "scene/influences.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew::rigging::face {
namespace {

constexpr std::size_t most_rig_joints = 128; ///< What `rig` promises.
constexpr float least_of_head = 0.2F;        ///< A vertex with less of the head's weight is no part of the face.

/// Cuts the head's surface out of the character, and gives joints the weights that are found on it.
class FaceRigger {
public:
    FaceRigger(Scene& character, Index head) : scene_(character), head_(head) {
        Skin& skin = scene_.skins[0];
        head_slot_ = static_cast<std::uint16_t>(std::ranges::find(skin.joints, head) - skin.joints.begin());
        head_place_ = to_matrix(local_to_model(scene_, bind_pose(scene_))[head]);
        for (Mesh& mesh : scene_.meshes) {
            for (Primitive& primitive : mesh.primitives) {
                add_primitive(primitive);
            }
        }
        join_pieces();
    }

    HeadSurface surface;

    void add_joint(const std::string& name, const FacePart& part) {
        Skin& skin = scene_.skins[0];
        const auto slot = static_cast<std::uint16_t>(skin.joints.size());
        for (Node& node : scene_.nodes) { // Engines find joints by name.
            node.name += node.name == name ? "_mesh" : "";
        }
        const Transform local{glm::inverse(glm::mat3(head_place_)) * (part.position * size_)};
        skin.joints.push_back(static_cast<Index>(scene_.nodes.size()));
        skin.inverse_binds.push_back(to_matrix(Transform{-local.translation}) * skin.inverse_binds[head_slot_]);
        scene_.nodes.push_back({.name = name, .parent = head_, .local = local});
        std::vector<JointWeight> weights;
        for (std::size_t i = 0; i < vertices_.size(); ++i) {
            const float share = part.shares[point_of_[i]];
            if (share < least_share) {
                continue;
            }
            const auto& [primitive, vertex] = vertices_[i];
            const VertexWeights old = vertex_weights(*primitive, vertex);
            weights.assign(old.begin(), old.end());
            float taken = 0;
            for (JointWeight& each : weights) {
                const float part_taken = each.joint == head_slot_ || part.is_rigid ? share * each.weight : 0.0F;
                each.weight -= part_taken;
                taken += part_taken;
            }
            weights.push_back({slot, taken});
            set_influences(*primitive, vertex, weights, primitive->extra_influences.empty() ? 4 : 8);
        }
    }

private:
    static constexpr float least_share = 0.01F;

    void add_primitive(Primitive& primitive) {
        const glm::mat4 placement = glm::mat4(glm::mat3(head_place_)) * scene_.skins[0].inverse_binds[head_slot_];
        std::vector<std::uint32_t> places(primitive.influences.size(), no_index);
        for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
            for (const JointWeight& each : vertex_weights(primitive, vertex)) {
                if (each.joint == head_slot_ && each.weight >= least_of_head) {
                    places[vertex] = static_cast<std::uint32_t>(vertices_.size());
                    vertices_.emplace_back(&primitive, vertex);
                    surface.soup.points.emplace_back(placement * glm::vec4(primitive.positions[vertex], 1));
                }
            }
        }
        const std::vector<std::uint32_t>& indices = primitive.indices;
        for (std::size_t i = 0; primitive.topology == Topology::triangles && !places.empty() && i < indices.size();
             i += 3) {
            const Triangle triangle{places[indices[i]], places[indices[i + 1]], places[indices[i + 2]]};
            surface.soup.triangles.insert(surface.soup.triangles.end(), std::ranges::max(triangle) != no_index ? 1 : 0,
                                          triangle);
        }
    }

    /// Only vertices in the very same place are joined, since lips may lie closer than any tolerance.
    void join_pieces() {
        Bounds whole;
        DisjointSets copies(surface.soup.points.size());
        const std::vector<std::uint32_t> firsts = first_copies(surface.soup.points);
        for (std::uint32_t vertex = 0; vertex < firsts.size(); ++vertex) {
            copies.join(firsts[vertex], vertex);
            whole.add(surface.soup.points[vertex]);
        }
        size_ = glm::length(whole.size());
        Merged merged = merge_vertices(surface.soup, copies.labels());
        point_of_ = std::move(merged.vertex_of);
        surface.soup = std::isnormal(size_) ? std::move(merged.soup) : Soup();
        surface.pieces = connected_pieces(surface.soup);
        surface.boxes.resize(surface.pieces.count);
        surface.triangles_of.resize(surface.pieces.count);
        for (std::size_t point = 0; point < surface.soup.points.size(); ++point) {
            surface.box.add(surface.soup.points[point] /= size_);
            surface.boxes[surface.pieces.of[point]].add(surface.soup.points[point]);
        }
        for (std::uint32_t triangle = 0; triangle < surface.soup.triangles.size(); ++triangle) {
            surface.triangles_of[surface.pieces.of[surface.soup.triangles[triangle][0]]].push_back(triangle);
        }
    }

    Scene& scene_;
    Index head_;
    std::uint16_t head_slot_ = 0; ///< Its place in the skin.
    glm::mat4 head_place_{1};
    float size_ = 1; ///< Metres in one of the surface's units.
    std::vector<std::pair<Primitive*, std::size_t>> vertices_;
    std::vector<std::uint32_t> point_of_; ///< For each of those.
};

} // namespace

void add_face_joints(Scene& character, const Body& body, std::span<const std::string> unwanted) {
    const Chain* chain = body.find(ChainKind::head);
    const Index head = chain == nullptr ? none : find_node(character, body.skeleton[chain->joints.back()].name);
    const std::vector<Index>& joints = character.skins[0].joints;
    if (std::ranges::count(joints, head) == 0) {
        return;
    }
    FaceRigger rigger(character, head);
    rigger.surface.upright = body.upright;
    const auto is_wanted = [&](std::string_view name) { return std::ranges::count(unwanted, name) == 0; };
    const bool needs_jaw = body.upright && body.find(ChainKind::jaw) == nullptr && is_wanted("Jaw") &&
                           faces::controls_for(faces::find_face(character, {}), "aa").empty();
    const std::vector<FacePart> eyes = find_eyeballs(rigger.surface);
    if (!eyes.empty() && joints.size() + eyes.size() <= most_rig_joints && is_wanted("LeftEye") &&
        is_wanted("RightEye")) {
        rigger.add_joint("LeftEye", eyes[0]);
        rigger.add_joint("RightEye", eyes[1]);
    }
    if (const std::optional<FacePart> jaw = needs_jaw ? find_lower_jaw(rigger.surface) : std::nullopt;
        jaw && joints.size() < most_rig_joints) {
        rigger.add_joint("Jaw", *jaw);
    }
}

} // namespace sinew::rigging::face
