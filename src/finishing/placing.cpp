// A character's size, place and heading.
#include "finishing/rebinding.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "rigging/body/reading.h"
#include "rigging/fitting/pieces.h"
#include "scene/keys.h"

namespace sinew::finishing {
namespace {

/// Moves the scene and its bind pose: by `turn` about the origin, and then by `offset`.
void move_scene(Scene& scene, const glm::quat& turn, const glm::vec3& offset) {
    settle_skins(scene);
    rotate(scene, turn);
    for (Node& node : scene.nodes) {
        node.local.translation += node.parent == none ? offset : glm::vec3(0);
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            const bool moves = track.property == Property::translation && scene.nodes[track.node].parent == none;
            const std::size_t per_key = values_per_key(track);
            for (std::size_t key = 0; moves && key < track.times.size(); ++key) {
                float* value = &track.values[3 * (key * per_key + per_key / 2)];
                write_value(value, read_vec3(value) + offset);
            }
        }
    }
    move_bind_pose(scene, to_matrix(Transform{offset, turn}));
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
    return scene.skins.empty() ? bounds(scene, default_pose(scene)) : rigging::fitting::creature_bounds(scene);
}

/// What stands the default pose upright, facing +Z.
glm::quat turn_to_front(const rigging::Body& body) {
    const bool lies = body.skeleton.has_flesh && !body.stands_in_scene && body.stage.rotation == unturned;
    return lies ? body.from_scene.rotation : glm::conjugate(body.stage.rotation);
}

} // namespace

bool stands_on_origin(const rigging::Body& body) {
    const glm::vec3 place = body.stage.translation;
    const glm::vec3 hips = place + body.stage.rotation * body.skeleton.at(body.root);
    return std::abs(place.y) <= tuning::place::near_floor * body.height &&
           std::min(glm::length(horizontal(place)), glm::length(horizontal(hips))) <=
               tuning::place::near_origin * body.size;
}

bool faces_front(const rigging::Body& body) {
    return std::abs(turn_to_front(body).w) > std::cos(tuning::place::faces / 2);
}

void face_front(Scene& scene) {
    const rigging::Body body = rigging::read_body(scene);
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "it has no skeleton to tell its front by; rig it first");
    }
    if (!faces_front(body)) {
        move_scene(scene, turn_to_front(body), glm::vec3(0));
    }
}

void set_height(Scene& scene, float height) {
    const float now = measured(scene).size().y;
    if (!std::isnormal(height / now)) {
        fail(ErrorKind::failed, "it is flat or empty, so it cannot be scaled to a height");
    }
    if (std::abs(height / now - 1) > tuning::keys::same_matrix) {
        rescale(scene, height / now);
    }
}

void centre_on_origin(Scene& scene) {
    const Pose pose = default_pose(scene);
    const Bounds box = measured(scene);
    if (box.empty()) {
        fail(ErrorKind::failed, "it is empty, so it cannot be centred");
    }
    const bool is_prop = scene.skins.empty() && !scene.meshes.empty();
    const rigging::Body body = is_prop ? rigging::Body() : rigging::read_body(scene);
    const glm::vec3 middle =
        body.chains.empty() ? box.centre() : translation(local_to_model(scene, pose)[body.skeleton[body.root].node]);
    move_scene(scene, unturned, -glm::vec3(middle.x, box.min.y, middle.z));
    gather_bind_pose(scene, glm::length(box.size()));
}

} // namespace sinew::finishing
