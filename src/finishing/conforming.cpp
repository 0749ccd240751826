// Giving a humanoid a standard skeleton, while its surface moves as before.
#include "animation/interpolation.h"
#include "finishing/axes.h"
#include "finishing/hierarchy.h"
#include "finishing/names.h"
#include "finishing/skins.h"
#include "finishing/standard_skeleton.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// Where a person's proportions put the bones that a body lacks. They get no weights, so this need not be exact.
class Proportions {
public:
    Proportions(const Scene& scene, const StandardSkeleton& skeleton) : scene_(scene), skeleton_(skeleton) {}

    /// Its parent has a node, and so has its target.
    [[nodiscard]] glm::vec3 place_for(const StandardBone& bone) const {
        const glm::vec3 from = at(bone.parent);
        if (bone.kind != BoneKind::human) {
            return glm::mix(from, at(bone.target), bone.share);
        }
        if (bone.key == "chest" || bone.key == "upperChest") {
            const bool has_upper = skeleton_["upperChest"].node != none;
            return glm::mix(from, at(has_upper ? "upperChest" : "neck"),
                            bone.key == "chest" && !has_upper ? 1.0F / 3 : 0.5F);
        }
        const std::string side = bone.key.starts_with("left") ? "left" : "right";
        if (bone.key.ends_with("Toes")) {
            return from + glm::distance(from, at(side + "LowerLeg")) * tuning::missing::toes;
        }
        return place_on_hand(bone, side);
    }

private:
    [[nodiscard]] glm::vec3 at(std::string_view key) const {
        return Lineage(scene_, Clip(), skeleton_[key].node).at(0)[3];
    }

    [[nodiscard]] glm::vec3 place_on_hand(const StandardBone& bone, const std::string& side) const {
        namespace missing = tuning::missing;
        const glm::vec3 along = skeleton_.arm * glm::vec3(side == "left" ? 1 : -1, 1, 1);
        const glm::vec3 wrist = at(side + "Hand");
        const std::string index = side + "IndexProximal";
        const float palm = skeleton_[index].node != none ? glm::dot(at(index) - wrist, along)
                                                         : missing::palm * glm::distance(wrist, at(side + "LowerArm"));
        if (bone.key.find("Thumb") != std::string::npos) {
            return at(bone.parent) + missing::phalanx * palm * unit(along + forward);
        }
        if (!bone.key.ends_with("Proximal")) {
            return at(bone.parent) + missing::phalanx * palm * along;
        }
        float ahead = 1.5F; // In gaps between knuckles, from the middle of the hand.
        for (const char* finger : {"Index", "Middle", "Ring"}) {
            if (bone.key.find(finger) != std::string::npos) {
                break;
            }
            ahead -= 1;
        }
        return wrist + palm * (along + ahead * missing::knuckle_gap * forward);
    }

    const Scene& scene_;
    const StandardSkeleton& skeleton_;
};

void add_missing_bones(Scene& scene, StandardSkeleton& skeleton) {
    NameBook names(scene);
    // The human bones come first, and skip the links, since the others are placed between them.
    for (const bool humans : {true, false}) {
        for (StandardBone& bone : skeleton.bones) {
            if (bone.node != none || bone.kind == BoneKind::root || (bone.kind == BoneKind::human) != humans) {
                continue;
            }
            StandardBone placed = bone;
            if (humans && skeleton[bone.parent].kind == BoneKind::link) {
                placed.parent = skeleton[bone.parent].parent;
            }
            const Index parent = skeleton[placed.parent].node;
            const glm::vec4 place(Proportions(scene, skeleton).place_for(placed), 1);
            const glm::vec3 offset = undone(Lineage(scene, Clip(), parent).at(0)) * place;
            bone.node = static_cast<Index>(scene.nodes.size());
            scene.nodes.push_back(
                {.name = names.claim(bone.key), .parent = parent, .local = {offset}, .role = humans ? bone.key : ""});
        }
    }
}

/// The hips stay below an armature whose scale they could not do without.
std::vector<Index> standard_parents(const Scene& scene, const StandardSkeleton& skeleton, Warnings& warnings) {
    std::vector<Index> parents = parents_of(scene);
    for (const StandardBone& bone : skeleton.bones) {
        if (bone.kind != BoneKind::root && skeleton[bone.parent].node != none) {
            parents[bone.node] = skeleton[bone.parent].node;
        }
    }
    const Index hips = skeleton["hips"].node;
    const std::vector<bool> binds = binding_nodes(scene);
    for (const Index node : nodes_between(scene, skeleton["root"].node, hips)) {
        parents[hips] = binds[node] ? node : parents[hips];
    }
    if (skeleton["root"].node != none && parents[hips] != skeleton["root"].node) {
        warn(warnings, WarningKind::approximated,
             "the hips stay below \"{}\", which scales or hides them, so other characters' clips may not fit",
             scene.nodes[parents[hips]].name);
    }
    return parents;
}

/// For each node, whether it or one below it has a mesh or weights.
std::vector<bool> branches_with_surface(const Scene& scene) {
    std::vector<bool> has = nodes_with_surface(scene);
    for (std::size_t node = has.size(); node-- > 0;) {
        if (const Index parent = scene.nodes[node].parent; parent != none && has[node]) {
            has[parent] = true;
        }
    }
    return has;
}

/// A goal that the file brought may have stayed behind, when the rest pose moved its hand.
void seat_goals(Scene& scene, const StandardSkeleton& skeleton) {
    const std::vector<bool> has_surface = branches_with_surface(scene);
    const std::vector<Affine> before = local_to_model(scene, default_pose(scene));
    const auto place_of = [&](Index node) { return node == none ? glm::vec3(0) : translation(before[node]); };
    const float size = glm::distance(place_of(skeleton["head"].node), place_of(skeleton["leftFoot"].node));
    bool moved = false;
    for (const StandardBone& bone : skeleton.bones) {
        if (bone.kind != BoneKind::goal || has_surface[bone.node]) {
            continue;
        }
        const glm::vec3 wanted = place_of(skeleton[bone.target].node);
        if (moved || glm::distance(place_of(bone.node), wanted) > tuning::keys::alike * size) {
            Node& node = scene.nodes[bone.node];
            node.local.translation = undone(Lineage(scene, Clip(), node.parent).at(0)) * glm::vec4(wanted, 1);
            moved = true;
        }
    }
    const std::vector<Affine> after = local_to_model(scene, default_pose(scene));
    for (Skin& skin : scene.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            if (const Index joint = skin.joints[i]; after[joint].rows != before[joint].rows) {
                skin.inverse_binds[i] =
                    undone(to_matrix(after[joint])) * to_matrix(before[joint]) * skin.inverse_binds[i];
            }
        }
    }
}

const Track* rotation_track(const Clip& clip, Index node) {
    const auto track = std::ranges::find_if(
        clip.tracks, [&](const Track& each) { return each.node == node && each.property == Property::rotation; });
    return track == clip.tracks.end() ? nullptr : &*track;
}

/// On an upper arm or a thigh it undoes part of that bone's roll. Below, it takes part of the hand's or the foot's.
std::vector<Track> twist_tracks(const Scene& scene, const Clip& clip, const StandardSkeleton& skeleton,
                                const StandardBone& bone) {
    const bool is_upper = bone.parent.find("Upper") != std::string::npos;
    const Index driver = skeleton[is_upper ? bone.parent : bone.target].node;
    const Track* driving = rotation_track(clip, driver);
    if (driving == nullptr || rotation_track(clip, bone.node) != nullptr) {
        return {};
    }
    const bool stepped = driving->interpolation == Interpolation::step;
    Track track{bone.node, Property::rotation, stepped ? Interpolation::step : Interpolation::linear};
    float roll = 0;
    for (const float time : driving->times) {
        Transform local;
        sample_track(*driving, time, local);
        const glm::quat turn = glm::conjugate(scene.nodes[driver].local.rotation) * local.rotation;
        roll += std::remainder(twist_angle(turn, leftward) - roll, 2 * pi);
        const glm::quat share = glm::angleAxis(roll * (is_upper ? bone.share - 1 : bone.share), leftward);
        add_key(track, time, scene.nodes[bone.node].local.rotation * share);
    }
    return {track};
}

std::vector<Track> goal_tracks(const Scene& scene, const Clip& clip, const StandardSkeleton& skeleton,
                               const StandardBone& bone) {
    const Index target = skeleton[bone.target].node;
    const Index top = lowest_above_both(scene, bone.node, target);
    const Lineage path(scene, clip, target, top);
    const Lineage own(scene, clip, bone.node, top);
    const auto strays = [&](const Track* track) {
        return std::ranges::any_of(track->times, [&](float time) {
            const glm::vec3 wanted = path.at(time)[3];
            return glm::distance(glm::vec3(own.at(time)[3]), wanted) >
                   tuning::keys::stray * glm::length(wanted) + 10 * tuning::keys::rounding;
        });
    };
    const std::vector<const Track*> tracks = path.tracks();
    const auto densest = std::ranges::max_element(tracks, {}, [](const Track* track) { return track->times.size(); });
    const bool rides_along = skeleton[bone.parent].target == bone.target;
    const bool is_keyed = std::ranges::count(clip.tracks, bone.node, &Track::node) > 0;
    if (tracks.empty() || ((rides_along || is_keyed) && !strays(*densest))) {
        return {};
    }
    return tracks_under(bone.node, path, Lineage(scene, clip, scene.nodes[bone.node].parent, top));
}

} // namespace

void conform(Workpiece& work, StandardSkeleton skeleton) {
    Scene& scene = work.scene;
    skeleton.bones.front().node = work.root;
    add_missing_bones(scene, skeleton);
    rehang(scene, standard_parents(scene, skeleton, work.warnings));
    const std::vector<Index> places = work.arrange();
    std::map<Index, glm::quat> axes;
    std::vector<Index> nodes;
    NewNames names;
    for (StandardBone& bone : skeleton.bones) {
        if (bone.node == none) {
            continue;
        }
        bone.node = places[bone.node];
        axes[bone.node] = bone.axes;
        nodes.push_back(bone.node);
        if (bone.kind != BoneKind::human && bone.kind != BoneKind::root) {
            names[bone.node] = bone.key;
        }
    }
    const Index hips = skeleton["hips"].node;
    std::vector<bool> neighbours(scene.nodes.size(), false);
    neighbours[hips] = true;
    join_skins(scene, nodes, neighbours);
    give_names(scene, names);
    if (set_axes(scene, axes, hips) && !gltf::vrm_extension(scene).empty()) {
        warn(work.warnings, WarningKind::approximated,
             "the colliders and constraints of its VRM extension do not follow the bones' new axes");
    }
    seat_goals(scene, skeleton);
}

void key_driven_bones(Scene& scene, const StandardSkeleton& skeleton) {
    const std::vector<bool> has_surface = branches_with_surface(scene);
    for (const StandardBone& bone : skeleton.bones) {
        const bool is_driven = bone.kind == BoneKind::twist || (bone.kind == BoneKind::goal && bone.target != "root");
        if (!is_driven || bone.node == none || has_surface[bone.node]) {
            continue;
        }
        for (Clip& clip : scene.clips) {
            if (bone.kind == BoneKind::goal && clip.layering != Layering::whole) {
                continue; // Where its hands go depends on the clip below it.
            }
            replace_tracks(scene, clip, bone.node,
                           bone.kind == BoneKind::twist ? twist_tracks(scene, clip, skeleton, bone)
                                                        : goal_tracks(scene, clip, skeleton, bone));
        }
    }
}

} // namespace sinew::finishing
