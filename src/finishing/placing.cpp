// A character's size, place and heading.
#include "body/dress.h"
#include "body/frames.h"
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/rebinding.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "rigging/fitting/pieces.h"
#include "scene/face_channels.h"

namespace sinew::finishing {
namespace {

/// Moves the scene and its bind pose: by `turn` about the origin, and then by `offset`.
void move_scene(Workpiece& work, const glm::quat& turn, const glm::vec3& offset) {
    Scene& scene = work.scene;
    settle_skins(scene);
    rotate(scene, turn);
    for (Node& node : scene.nodes) {
        node.local.translation += node.parent == none && !is_face_channel(node) ? offset : glm::vec3(0);
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.property == Property::translation && scene.nodes[track.node].parent == none &&
                !is_face_channel(scene.nodes[track.node])) {
                carry(track, {offset});
            }
        }
    }
    move_bind_pose(scene, to_matrix(Transform{offset, turn}));
    work.placed({offset, turn});
}

/// A character that was slid aside after it was bound takes its bind pose along.
void gather_bind_pose(Scene& scene, float size) {
    const std::vector<Affine> now = local_to_model(scene, default_pose(scene));
    const std::vector<Affine> bound = local_to_model(scene, bind_pose(scene));
    Bounds offsets;
    for (const Skin& skin : scene.skins) {
        for (const Index joint : skin.joints) {
            offsets.add(translation(now[joint]) - translation(bound[joint]));
        }
    }
    if (!offsets.empty() && glm::length(offsets.size()) < tuning::place::still * size) {
        move_bind_pose(scene, to_matrix(Transform{offsets.centre()}));
    }
}

/// A character is measured by its body alone, and anything else whole.
Bounds measured(const Scene& scene) {
    if (scene.skins.empty()) {
        return bounds(scene, default_pose(scene));
    }
    std::optional<Scene> bare;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh != none && scene.nodes[node].skin == none && hangs_from_socket(scene, node)) {
            (bare ? *bare : bare.emplace(scene)).nodes[node].mesh = none;
        }
    }
    return rigging::fitting::creature_bounds(bare ? *bare : scene);
}

/// What stands up a body whose file has another axis for up. A default pose that only leans, or that lies while the
/// clips stand, is a pose and no convention: turning it would tip every clip over.
glm::quat turn_upright(const Scene& scene, const Body& body) {
    Pose pose = default_pose(scene);
    const auto up_now = [&] {
        return snap_to_axis(body_up(body, frame_at(body, local_to_model(scene, pose))), tuning::place::along_axis);
    };
    const glm::vec3 up = up_now();
    const bool is_axis = std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}) == 1;
    if (!body.skeleton.has_flesh || !is_axis || up == upward || trails_its_legs(body)) {
        return unturned;
    }
    const auto stands = [&](const Clip& clip) {
        sample(scene, clip, 0, pose);
        return angle_between(up_now(), upward) < tuning::place::steepest_lean;
    };
    return 2 * std::ranges::count_if(scene.clips, stands) > std::ssize(scene.clips) ? unturned : swing(up, upward);
}

} // namespace

bool stands_on_origin(const Body& body, float leeway) {
    const glm::vec3 place = body.stage.translation;
    const glm::vec3 hips = place + body.stage.rotation * body.skeleton.at(body.root);
    float height = std::abs(place.y);
    for (const Chain* leg : body.all(ChainKind::leg)) { // In a rest pose, a tail may hang below the feet.
        const float foot = place.y + body.skeleton.at(leg->tip).y;
        height = is_biped(body) ? std::min(height, std::abs(foot)) : height;
    }
    return height <= leeway * tuning::place::near_floor * body.height &&
           std::min(glm::length(horizontal(place)), glm::length(horizontal(hips))) <=
               leeway * tuning::place::near_origin * body.size;
}

void face_front(Workpiece& work) {
    if (work.body().chains.empty()) {
        fail(ErrorKind::failed, "it has no skeleton to tell its front by; rig it first");
    }
    if (const glm::quat turn = turn_upright(work.scene, work.body()); turn != unturned) {
        warn(work.warnings, WarningKind::guessed, "it did not stand on its feet, so it was turned upright");
        move_scene(work, turn, glm::vec3(0));
    }
    if (const glm::quat heading = work.body().stage.rotation;
        std::abs(heading.w) < std::cos(tuning::place::faces / 2)) {
        move_scene(work, glm::conjugate(heading), glm::vec3(0));
    }
}

void set_height(Workpiece& work, float height) {
    const float factor = height / measured(work.scene).size().y;
    if (!std::isnormal(factor)) {
        fail(ErrorKind::failed, "it is flat or empty, so it cannot be scaled to a height");
    }
    if (std::abs(factor - 1) > tuning::keys::rounding) {
        rescale(work.scene, factor);
        work.placed({.scale = glm::vec3(factor)});
    }
}

void centre_on_origin(Workpiece& work) {
    Scene& scene = work.scene;
    const Bounds box = measured(scene);
    if (box.empty()) {
        fail(ErrorKind::failed, "it is empty, so it cannot be centred");
    }
    glm::vec3 middle = box.centre();
    if (const bool is_prop = scene.skins.empty() && !scene.meshes.empty(); !is_prop && !work.body().chains.empty()) {
        middle = Lineage(scene, Clip(), work.body().skeleton[work.body().root].node).at(0)[3];
    }
    const glm::vec3 offset(-middle.x, -box.min.y, -middle.z);
    if (glm::length(offset) > tuning::keys::alike * glm::length(box.size())) {
        move_scene(work, unturned, offset);
        gather_bind_pose(scene, glm::length(box.size()));
    }
}

} // namespace sinew::finishing
