// Giving a humanoid the bones and the hierarchy by which engines recognise one.
#include "body/frames.h"
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/names.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "scene/influences.h"

#include <sinew/animation.h>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// Adds the bones that a body lacks, without weights.
class BoneAdder {
public:
    BoneAdder(Scene& scene, const Body& body, std::vector<HumanBone>& bones)
        : scene_(scene), body_(body), bones_(bones),
          frame_(frame_at(body, local_to_model(scene, default_pose(scene)))) {}

    void add(HumanBone& bone) {
        // One that goes between two others stands beside the lower, whose keys then need no resampling.
        const auto next = std::ranges::find(bones_, bone.vrm, &HumanBone::parent);
        const Index above = bone_above(bones_, bone);
        const Index beside = bone.need == Need::expected && next->node != none ? scene_.nodes[next->node].parent : none;
        const Index parent = hangs_from(scene_, beside, above) ? beside : above;
        const glm::vec3 offset = undone(Lineage(scene_, Clip(), parent).at(0)) * glm::vec4(place_for(bone), 1);
        bone.node = static_cast<Index>(scene_.nodes.size());
        scene_.nodes.push_back({.name = NameBook(scene_).claim(bone.mixamo), .parent = parent, .local = {offset}});
        std::vector<bool> neighbours(scene_.nodes.size(), false);
        neighbours[bones_.front().node] = neighbours[parent] = true;
        join_skins(scene_, std::array{bone.node}, neighbours);
    }

private:
    [[nodiscard]] glm::vec3 place_of(Index node) const { return Lineage(scene_, Clip(), node).at(0)[3]; }

    [[nodiscard]] glm::vec3 on_back(float share) const {
        const float rise = body_.height - middle(body_, rest_frame(body_), ChainKind::leg).y;
        return middle(body_, frame_, ChainKind::leg) + frame_[body_.root].turn * upward * rise * share;
    }

    [[nodiscard]] glm::vec3 place_of_head() const {
        if (const Index head = node_of(bones_, "head"); head != none) {
            return place_of(head);
        }
        const glm::vec3 usual = on_back(tuning::missing::head);
        const Index neck = node_of(bones_, "neck");
        const bool is_below = neck != none && glm::dot(usual - place_of(neck), usual - on_back(0)) <= 0;
        return is_below ? glm::mix(place_of(neck), on_back(1), tuning::missing::short_bone) : usual;
    }

    [[nodiscard]] glm::vec3 place_for(const HumanBone& bone) const {
        namespace missing = tuning::missing;
        if (bone.vrm == "spine" || bone.vrm == "head") {
            return bone.vrm == "spine" ? on_back(missing::spine) : place_of_head();
        }
        if (bone.vrm == "neck") {
            return glm::mix(place_of_head(), place_of(bone_above(bones_, bone)), missing::short_bone);
        }
        const bool of_leg = bone.vrm.ends_with("Leg") || bone.vrm.ends_with("Foot");
        const BodySide side = bone.vrm.starts_with("left") ? BodySide::left : BodySide::right;
        const Limb& limb = body_.find(of_leg ? ChainKind::leg : ChainKind::arm, side)->limb;
        if (bone.vrm.ends_with("Shoulder")) {
            return glm::mix(middle(body_, frame_, ChainKind::arm), frame_[limb.upper].position, missing::short_bone);
        }
        const bool is_middle = bone.vrm.find("Lower") != std::string::npos;
        return glm::mix(frame_[limb.upper].position, frame_[limb.end].position, is_middle ? 0.5F : 1.0F);
    }

    Scene& scene_;
    const Body& body_;
    std::vector<HumanBone>& bones_;
    Frame frame_;
};

/// Each bone lies below the one before, with no other bone between. A leg hangs from the hips themselves.
std::vector<Index> parents_in_order(const Scene& scene, const std::vector<HumanBone>& bones) {
    std::vector<Index> parents = parents_of(scene);
    const auto nearest_bone = [&](Index node) {
        Index above = parents[node];
        while (above != none && scene.nodes[above].role.empty()) {
            above = parents[above];
        }
        return above;
    };
    const Index hips = bones.front().node;
    while (nearest_bone(hips) != none) {
        parents[hips] = parents[nearest_bone(hips)];
    }
    for (const HumanBone& bone : std::span(bones).subspan(1)) {
        const Index wanted = bone_above(bones, bone);
        if (bone.node != none && (nearest_bone(bone.node) != wanted || bone.vrm.ends_with("UpperLeg"))) {
            parents[bone.node] = wanted;
        }
    }
    return parents;
}

/// A vertex that can take one more joint.
struct Host {
    Primitive* primitive = nullptr;
    std::size_t vertex = 0;
    std::uint16_t joint = 0;
    float distance = std::numeric_limits<float>::infinity();
};

Host nearest_host(Scene& scene, const std::vector<Index>& skins, Index node, std::size_t influences) {
    Host best;
    for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
        if (skins[mesh] == none) {
            continue;
        }
        const Skin& skin = scene.skins[skins[mesh]];
        const auto joint = static_cast<std::size_t>(std::ranges::find(skin.joints, node) - skin.joints.begin());
        if (joint == skin.joints.size()) {
            continue;
        }
        for (Primitive& primitive : scene.meshes[mesh].primitives) {
            for (const std::uint32_t vertex : primitive.indices) {
                const float distance =
                    glm::length(glm::vec3(skin.inverse_binds[joint] * glm::vec4(primitive.positions[vertex], 1)));
                if (distance < best.distance && vertex_weights(primitive, vertex).count < influences) {
                    best = {&primitive, vertex, static_cast<std::uint16_t>(joint), distance};
                }
            }
        }
    }
    return best;
}

} // namespace

void complete_humanoid(Workpiece& work) {
    Scene& scene = work.scene;
    std::vector<HumanBone> bones = human_bones(scene, work.body());
    BoneAdder adder(scene, work.body(), bones);
    std::vector<std::string> added;
    for (HumanBone& bone : bones) {
        if (bone.node == none && bone.need != Need::optional) {
            adder.add(bone);
            added.push_back(bone.vrm);
        }
        if (bone.node != none) {
            scene.nodes[bone.node].role = bone.vrm;
        }
    }
    if (!added.empty()) {
        warn(work.warnings, WarningKind::guessed, "engines look for bones that it lacked, so these were added: {}",
             fmt::join(added, ", "));
    }
    if (const std::vector<Index> parents = parents_in_order(scene, bones);
        !added.empty() || parents != parents_of(scene)) {
        rehang(scene, parents);
        work.arrange();
    }
}

void gather_under_hips(Workpiece& work) {
    Scene& scene = work.scene;
    const auto hips = static_cast<Index>(std::ranges::find(scene.nodes, "hips", &Node::role) - scene.nodes.begin());
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    std::vector<bool> weighted(scene.nodes.size(), false);
    for (const Skin& skin : scene.skins) {
        if (std::ranges::count(skin.joints, hips) > 0) {
            std::ranges::for_each(skin.joints, [&](Index joint) { weighted[joint] = has_surface[joint]; });
        }
    }
    std::vector<Index> parents = parents_of(scene);
    for (Index node = scene.nodes[hips].parent; node != none; node = scene.nodes[node].parent) {
        parents[hips] = weighted[node] ? parents[node] : parents[hips];
    }
    std::vector<bool> carried(parents.size(), false);
    for (Index node = 0; node < std::ssize(parents); ++node) {
        const bool under = scene.nodes[node].parent != none && carried[scene.nodes[node].parent];
        parents[node] = node != hips && weighted[node] && !under ? hips : parents[node];
        carried[node] = node == hips || weighted[node] || under;
    }
    if (parents != parents_of(scene)) {
        rehang(scene, parents);
        work.arrange();
    }
}

void weigh_bare_bones(Scene& scene, int influences) {
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    const std::vector<Index> skins = skins_of_meshes(scene);
    for (const HumanBone& bone : stated_bones(scene)) {
        if (bone.need != Need::required || bone.node == none || has_surface[bone.node]) {
            continue;
        }
        if (const Host host = nearest_host(scene, skins, bone.node, influences); host.primitive != nullptr) {
            VertexWeights weights = vertex_weights(*host.primitive, host.vertex);
            weights.slots[weights.count++] = {host.joint, tuning::missing::token_weight};
            set_influences(*host.primitive, host.vertex, weights);
        }
    }
}

} // namespace sinew::finishing
