// Fewer joints for a crowd. Again and again, the joint whose loss moves a vertex least hands its weights to the one
// above it. No joint that stays changes its parent or its keys, so the clips of the whole skeleton still play.
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/names.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "platform/fail.h"
#include "scene/influences.h"
#include "scene/kept_file.h"

namespace sinew::finishing {
namespace {

/// A vertex in the bind pose, with one joint's weight on it.
struct Witness {
    glm::vec3 point{0.0F};
    float weight = 0;
    float reach = -std::numeric_limits<float>::infinity();
};

/// Of one joint's vertices, the furthest along each of the axes and the diagonals, by their weights.
class Extremes {
public:
    void add(const glm::vec3& point, const glm::vec3& joint, float weight) {
        const glm::vec3 o = weight * (point - joint);
        const std::array reaches{o.x, o.y, o.z, o.x + o.y + o.z, o.x + o.y - o.z, o.x - o.y + o.z, o.x - o.y - o.z};
        for (std::size_t i = 0; i < witnesses.size(); ++i) {
            if (const float reach = i % 2 == 0 ? reaches[i / 2] : -reaches[i / 2]; reach > witnesses[i].reach) {
                witnesses[i] = {point, weight, reach};
            }
        }
    }

    [[nodiscard]] bool empty() const { return witnesses.front().weight == 0; }

    std::array<Witness, 14> witnesses{};
};

std::vector<Extremes> extremes_of_nodes(const Scene& scene, const std::vector<Affine>& bound) {
    std::vector<Extremes> extremes(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.skin == none) {
            continue;
        }
        const Skin& skin = scene.skins[node.skin];
        std::vector<Affine> palette(skin.joints.size());
        make_palette(skin, bound, palette);
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
                for (const JointWeight& pull : vertex_weights(primitive, vertex)) {
                    const Index joint = skin.joints[pull.joint];
                    extremes[joint].add(transform_point(palette[pull.joint], primitive.positions[vertex]),
                                        translation(bound[joint]), pull.weight);
                }
            }
        }
    }
    return extremes;
}

class JointReducer {
public:
    explicit JointReducer(const Scene& scene)
        : scene_(scene), bound_(local_to_model(scene, bind_pose(scene))), extremes_(extremes_of_nodes(scene, bound_)),
          joints_(joint_nodes(scene)), above_(scene.nodes.size(), none), carried_(scene.nodes.size()),
          costs_(scene.nodes.size(), 0.0F) {
        for (Index node = 0; node < std::ssize(above_); ++node) {
            if (const Index parent = scene.nodes[node].parent; parent != none) {
                above_[node] = std::ranges::binary_search(joints_, parent) ? parent : above_[parent];
            }
            if (!extremes_[node].empty()) {
                carried_[node] = {node};
            }
        }
        Pose pose = default_pose(scene);
        add_pose(pose);
        for (std::size_t i = 0; !scene.clips.empty() && i < tuning::folding::poses; ++i) {
            const Clip& clip = scene.clips[i * scene.clips.size() / tuning::folding::poses];
            sample(scene, clip, part_way(clip, spread(i)), pose);
            add_pose(pose);
        }
    }

    /// For each node, the one that gets its weights: itself if it stays, and `none` if it goes and has none.
    std::vector<Index> reduce(std::size_t count) {
        for (const Index joint : std::vector(joints_)) {
            if (carried_[joint].empty() && above_[joint] != none) {
                fold(joint);
            }
        }
        for (const Index joint : joints_) {
            costs_[joint] = cost_of(joint);
        }
        while (joints_.size() > count) {
            const Index joint = std::ranges::min(joints_, {}, [&](Index each) { return costs_[each]; });
            if (above_[joint] == none) {
                fail(ErrorKind::failed, "{} of its joints hang from no other, so it cannot have fewer; give it a root",
                     joints_.size());
            }
            for (const Index affected : fold(joint)) {
                costs_[affected] = cost_of(affected);
            }
        }
        std::vector<Index> heirs(scene_.nodes.size(), none);
        for (const Index joint : joints_) {
            heirs[joint] = joint;
            std::ranges::for_each(carried_[joint], [&](Index folded) { heirs[folded] = joint; });
        }
        return heirs;
    }

private:
    void add_pose(const Pose& pose) {
        std::vector<Affine>& palette = palettes_.emplace_back(local_to_model(scene_, pose));
        for (const Index joint : joints_) {
            palette[joint] = palette[joint] * to_affine(undone(to_matrix(bound_[joint])));
        }
    }

    /// The furthest that one of the vertices that it moves by now would be from its true place.
    [[nodiscard]] float cost_of(Index joint) const {
        if (above_[joint] == none) {
            return std::numeric_limits<float>::infinity();
        }
        if (above_[above_[joint]] == none && extremes_[above_[joint]].empty()) {
            return std::numeric_limits<float>::max(); // A root with weights could no longer carry the travel.
        }
        float cost = 0;
        for (const Index own : carried_[joint]) {
            for (const Witness& witness : extremes_[own].witnesses) {
                float gap = tuning::folding::least_bend * glm::distance(witness.point, translation(bound_[joint]));
                for (const std::vector<Affine>& palette : palettes_) {
                    gap = std::max(gap, glm::distance(transform_point(palette[own], witness.point),
                                                      transform_point(palette[above_[joint]], witness.point)));
                }
                cost = std::max(cost, witness.weight * gap);
            }
        }
        return std::min(cost, std::numeric_limits<float>::max());
    }

    /// Returns the joints whose cost that changes.
    std::vector<Index> fold(Index joint) {
        const Index heir = above_[joint];
        std::erase(joints_, joint);
        carried_[heir].insert(carried_[heir].end(), carried_[joint].begin(), carried_[joint].end());
        std::vector<Index> affected{heir};
        for (const Index other : joints_) {
            if (above_[other] == joint) {
                above_[other] = heir;
                affected.push_back(other);
            }
        }
        return affected;
    }

    const Scene& scene_;
    std::vector<Affine> bound_;
    std::vector<Extremes> extremes_;
    std::vector<Index> joints_;                 ///< Those that are left.
    std::vector<Index> above_;                  ///< For each of them, the nearest other one above it.
    std::vector<std::vector<Index>> carried_;   ///< The joints whose weights it has.
    std::vector<float> costs_;                  ///< Of folding it, in metres.
    std::vector<std::vector<Affine>> palettes_; ///< For each pose, from the bind pose to that one.
};

/// Makes the heirs of a skin's joints its only ones.
void hand_weights_on(Scene& scene, const std::vector<Index>& heirs) {
    const std::vector<Affine> bound = local_to_model(scene, bind_pose(scene));
    const std::vector<Index> skins = skins_of_meshes(scene);
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        Skin& skin = scene.skins[index];
        std::vector<std::uint16_t> places(skin.joints.size(), 0);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const Index heir = heirs[skin.joints[i]] == none ? skin.joints[i] : heirs[skin.joints[i]];
            places[i] = static_cast<std::uint16_t>(std::ranges::find(skin.joints, heir) - skin.joints.begin());
            if (places[i] == skin.joints.size()) {
                const glm::mat4 space = to_matrix(bound[skin.joints[i]]) * skin.inverse_binds[i];
                skin.joints.push_back(heir);
                skin.inverse_binds.push_back(undone(to_matrix(bound[heir])) * space);
            }
        }
        for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
            for (std::size_t part = 0; skins[mesh] == index && part < scene.meshes[mesh].primitives.size(); ++part) {
                Primitive& primitive = scene.meshes[mesh].primitives[part];
                for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
                    VertexWeights weights = vertex_weights(primitive, vertex);
                    if (std::ranges::any_of(weights,
                                            [&](const JointWeight& w) { return places[w.joint] != w.joint; })) {
                        std::ranges::for_each(weights, [&](JointWeight& w) { w.joint = places[w.joint]; });
                        set_influences(primitive, vertex, weights);
                    }
                }
            }
        }
    }
}

/// A folded joint stays as a plain node where it carries another, or a socket, or is one that engines look for.
std::vector<bool> needless_nodes(const Scene& scene, const std::vector<bool>& folded) {
    std::vector<bool> needed = gltf::referenced_nodes(scene);
    for (const HumanBone& bone : stated_bones(scene)) {
        if (bone.node != none && bone.need != Need::optional) {
            needed[bone.node] = true;
        }
    }
    const std::vector<Index> joints = joint_nodes(scene);
    std::vector<bool> needless(folded.size(), false);
    for (auto i = static_cast<Index>(folded.size()); i-- > 0;) {
        const Node& node = scene.nodes[i];
        const JointName meaning = read_joint_name(node.name);
        const bool is_spare = folded[i] ? meaning.part != Part::prop || meaning.goal
                                        : node.parent != none && folded[node.parent] && is_named_as_end(scene, node);
        needless[i] = is_spare && !needed[i] && node.mesh == none && kept_text(node.kept).empty() &&
                      !std::ranges::binary_search(joints, i);
        if (!needless[i] && node.parent != none) {
            needed[node.parent] = true;
        }
    }
    return needless;
}

} // namespace

void keep_joints(Workpiece& work, int count) {
    Scene& scene = work.scene;
    if (scene.skins.empty() || scene.meshes.empty()) {
        warn(work.warnings, WarningKind::unused, "it has no skinned mesh, so there are no joints to fold");
        return;
    }
    const std::vector<Index> joints = joint_nodes(scene);
    if (std::ssize(joints) <= count) {
        return;
    }
    const std::vector<Index> heirs = JointReducer(scene).reduce(count);
    std::vector<bool> folded(heirs.size(), false);
    for (const Index joint : joints) {
        folded[joint] = heirs[joint] != joint;
    }
    hand_weights_on(scene, heirs);
    leave_skins(scene, folded);
    work.arrange(needless_nodes(scene, folded));
}

} // namespace sinew::finishing
