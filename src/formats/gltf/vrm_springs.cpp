// The spring bones that a VRM file declares: `secondaryAnimation` in 0.x, and VRMC_springBone in 1.0.
#include "formats/gltf/origin.h"
#include "geometry/directions.h"
#include <sinew/json.h>

#include <sinew/springs.h>

namespace sinew {
namespace gltf {
namespace {

/// VRM's numbers are for one step, of no stated length. Avatars are tuned at this rate.
constexpr float vrm_steps_a_second = 60;
constexpr float vrm_last_bone = 0.07F;               ///< Metres: what 0.x adds to a node with no child.
constexpr std::size_t most_spring_pairs = 1U << 20U; ///< Of a joint and a collider.

class SpringReader {
public:
    explicit SpringReader(const Scene& scene)
        : scene_(scene), model_(local_to_model(scene, default_pose(scene))), scale_(scene.kept.scale) {
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            const Kept& kept = scene.nodes[node].kept;
            if (kept.file == scene.kept.file && item_of(kept).list == List::nodes) {
                nodes_.emplace(item_of(kept).number, node);
            }
        }
    }

    Springs read_1(const Json& extension) {
        std::vector<std::vector<SpringCollider>> colliders;
        for (const Json& collider : extension["colliders"].items()) {
            const Json capsule = collider["shape"]["capsule"];
            const Json shape = capsule ? capsule : collider["shape"]["sphere"];
            colliders.emplace_back();
            if (const Index node = node_of(collider["node"]); node != none && shape) {
                colliders.back().push_back({node, triple(shape["offset"]) * scale_,
                                            triple(shape[capsule ? "tail" : "offset"]) * scale_,
                                            shape["radius"].number(0) * scale_});
            }
        }
        for (const Json& group : extension["colliderGroups"].items()) {
            groups_.push_back(gather(group["colliders"], colliders));
        }
        for (const Json& spring : extension["springs"].items()) {
            const std::vector<Json> joints = spring["joints"].items();
            for (std::size_t i = 0; i + 1 < joints.size(); ++i) { // The last only marks the tip.
                const Index node = node_of(joints[i]["node"]);
                const Index next = node_of(joints[i + 1]["node"]);
                if (node != none && next != none) {
                    const glm::vec4 tip =
                        glm::inverse(to_matrix(model_[node])) * glm::vec4(translation(model_[next]), 1);
                    add(node, tip, spring, joints[i], joints[i]["stiffness"],
                        triple(joints[i]["gravityDir"], {0, -1, 0}));
                }
            }
        }
        return std::move(springs_);
    }

    /// Every node below a group's bones swings, towards its first child.
    Springs read_0(const Json& animation) {
        for (const Json& group : animation["colliderGroups"].items()) {
            groups_.emplace_back();
            const Index node = node_of(group["node"]);
            for (const Json& sphere : node == none ? std::vector<Json>() : group["colliders"].items()) {
                const glm::vec3 centre = unity_vector(sphere["offset"], {0, 0, 0}) * scale_;
                groups_.back().push_back({node, centre, centre, sphere["radius"].number(0) * scale_});
            }
        }
        const std::vector<Json> groups = animation["boneGroups"].items();
        std::vector<Index> group_of(scene_.nodes.size(), none);
        std::vector<Index> first_child(scene_.nodes.size(), none);
        for (Index group = 0; group < std::ssize(groups); ++group) {
            for (const Json& bone : groups[group]["bones"].items()) {
                if (const Index node = node_of(bone); node != none) {
                    group_of[node] = group;
                }
            }
        }
        for (Index node = 0; node < std::ssize(scene_.nodes); ++node) {
            if (const Index parent = scene_.nodes[node].parent; parent != none) {
                group_of[node] = group_of[node] == none ? group_of[parent] : group_of[node];
                first_child[parent] = first_child[parent] == none ? node : first_child[parent];
            }
        }
        for (Index node = 0; node < std::ssize(scene_.nodes); ++node) {
            if (group_of[node] != none) {
                const Transform& local = scene_.nodes[node].local;
                const glm::vec3 onward = glm::conjugate(local.rotation) * unit_or(local.translation, {0, 1, 0});
                const Json& group = groups[group_of[node]];
                add(node,
                    first_child[node] == none ? onward * vrm_last_bone * scale_
                                              : scene_.nodes[first_child[node]].local.translation,
                    group, group, group["stiffiness"], unity_vector(group["gravityDir"], {0, -1, 0})); // So spelled.
            }
        }
        return std::move(springs_);
    }

private:
    static glm::vec3 triple(const Json& numbers, glm::vec3 fallback = glm::vec3(0)) {
        numbers.numbers({&fallback.x, 3});
        return fallback;
    }

    /// 0.x keeps Unity's left-handed axes, in which the avatar faces +Z as it does in the scene.
    static glm::vec3 unity_vector(const Json& xyz, const glm::vec3& fallback) {
        return xyz ? glm::vec3(-xyz["x"].number(0), xyz["y"].number(0), xyz["z"].number(0)) : fallback;
    }

    /// Exporters write -1 for nothing.
    static bool refers(const Json& number) { return number && number.number(-1) >= 0; }

    [[nodiscard]] Index node_of(const Json& number) const {
        const auto found = refers(number) ? nodes_.find(number.count()) : nodes_.end();
        return found == nodes_.end() ? none : found->second;
    }

    std::vector<SpringCollider> gather(const Json& numbers, const std::vector<std::vector<SpringCollider>>& lists) {
        std::vector<SpringCollider> all;
        for (const Json& number : numbers.items()) {
            ++pairs_;
            if (refers(number) && number.count() < lists.size()) {
                pairs_ += lists[number.count()].size();
                all.insert(all.end(), lists[number.count()].begin(), lists[number.count()].end());
            }
            if (pairs_ > most_spring_pairs) {
                numbers.fail("the springs have over a million pairs of a joint and a collider", ErrorKind::limit);
            }
        }
        return all;
    }

    void add(Index node, const glm::vec3& tip, const Json& spring, const Json& settings, const Json& stiffness,
             const glm::vec3& gravity_direction) {
        const float kept_speed = std::clamp(1 - settings["dragForce"].number(0.5F), 1e-6F, 1.0F);
        springs_.joints.push_back(
            {.node = node,
             .tip = tip,
             .stiffness = stiffness.number(1) * vrm_steps_a_second * scale_,
             .gravity = gravity_direction * settings["gravityPower"].number(0) * vrm_steps_a_second * scale_,
             .drag = -std::log(kept_speed) * vrm_steps_a_second,
             .radius = settings["hitRadius"].number(0) * scale_,
             .centre = node_of(spring["center"]),
             .colliders = gather(spring["colliderGroups"], groups_)});
    }

    const Scene& scene_;
    std::vector<Affine> model_;
    float scale_;
    std::map<std::size_t, Index> nodes_; ///< By their numbers in the file.
    std::vector<std::vector<SpringCollider>> groups_;
    std::size_t pairs_ = 0;
    Springs springs_;
};

} // namespace
} // namespace gltf

Springs vrm_springs(const Scene& scene) {
    const gltf::Origin* origin = gltf::origin_of(scene.kept);
    if (origin == nullptr || kept_text(scene.kept).find("\"VRM") == std::string_view::npos) {
        return {};
    }
    const JsonDocument document(kept_text(scene.kept), "the VRM's spring bones");
    const Json extensions = document.root()["extensions"];
    if (const Json extension = extensions["VRMC_springBone"]) {
        return gltf::SpringReader(scene).read_1(extension);
    }
    return gltf::SpringReader(scene).read_0(extensions["VRM"]["secondaryAnimation"]);
}

} // namespace sinew
