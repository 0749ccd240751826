#include "motion/face/face_keys.h"

#include "faces/curves.h"
#include "formats/gltf/vrm_face.h"
#include "motion/face/body_face.h"
#include "motion/face/morphs.h"
#include "platform/fail.h"
#include "scene/face_channels.h"
#include "scene/keys.h"

#include <sinew/animation.h>

#include <fmt/ranges.h>

namespace sinew::faces {
namespace {

bool is_face_joint(const Node& node) {
    const Part part = read_joint_name(node.role.empty() ? node.name : node.role).part;
    return part == Part::face || part == Part::jaw;
}

const Track* turning_track(const Scene& scene, const Clip& clip, Index node) {
    constexpr float least_cosine = 0.999999F; // Of half the angle, which is then a sixth of a degree.
    for (const Track& track : clip.tracks) {
        const std::size_t per_key = values_per_key(track);
        for (std::size_t key = 0;
             track.node == node && track.property == Property::rotation && key < track.times.size(); ++key) {
            const glm::quat value = read_quat(&track.values[4 * (key * per_key + per_key / 2)]);
            if (std::abs(glm::dot(value, scene.nodes[node].local.rotation)) < least_cosine) {
                return &track;
            }
        }
    }
    return nullptr;
}

/// Its columns are the head's left, up and forward, in the space of the node's parent.
glm::mat3 head_axes_above(const Scene& scene, const FaceJoints& joints, Index node) {
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    return {axis_above(scene, model, node, joints.axes * leftward),
            axis_above(scene, model, node, joints.axes * upward),
            axis_above(scene, model, node, joints.axes * forward)};
}

/// Turns each eye and the jaw against the head as its like does. Returns the source's nodes that have a like.
std::vector<Index> copy_turns(const FaceSource& source, const FaceJoints& from, const Character& character,
                              const Clip& played, std::vector<Track>& tracks) {
    const Scene& scene = character.scene();
    const FaceJoints to = face_joints(scene, character.body());
    const std::size_t left = source.mirror ? 1 : 0;
    std::vector<Index> copied;
    for (const auto& [theirs, own] :
         {std::pair{from.eyes[left], to.eyes[0]}, {from.eyes[1 - left], to.eyes[1]}, {from.jaw, to.jaw}}) {
        if (theirs == none || own == none) {
            continue;
        }
        copied.push_back(theirs);
        const Track* keys = turning_track(source.scene, source.clip, theirs);
        if (keys == nullptr || turning_track(scene, played, own) != nullptr) {
            continue;
        }
        const glm::mat3 before = head_axes_above(source.scene, from, theirs);
        const glm::mat3 after = head_axes_above(scene, to, own);
        const glm::vec3 signs = source.mirror ? glm::vec3(1, -1, -1) : glm::vec3(1);
        Track& track = tracks.emplace_back(*keys);
        track.node = own;
        for (std::size_t i = 0; i < track.values.size(); i += 4) { // This is linear, so it holds for tangents too.
            const glm::quat turn =
                read_quat(&track.values[i]) * glm::conjugate(source.scene.nodes[theirs].local.rotation);
            const glm::vec3 axis = after * (signs * (glm::vec3(turn.x, turn.y, turn.z) * before));
            write_value(&track.values[i], glm::quat(turn.w, axis) * scene.nodes[own].local.rotation);
        }
    }
    return copied;
}

void warn_of_lacking(const Clip& clip, std::vector<std::string> names, Warnings& warnings) {
    constexpr std::size_t most_named = 6;
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    if (!names.empty()) {
        warn(warnings, WarningKind::left_out, "clip \"{}\" has face keys for \"{}\"{}, which the character lacks",
             clip.name, fmt::join(std::span(names).first(std::min(names.size(), most_named)), "\", \""),
             names.size() > most_named ? fmt::format(" and {} more", names.size() - most_named) : "");
    }
}

} // namespace

bool keys_no_joint(const Scene& scene, const Track& track) {
    return track.property == Property::morph_weights || is_face_channel(scene.nodes[track.node]);
}

bool keys_only_face(const Scene& scene, const Clip& clip) {
    return std::ranges::all_of(clip.tracks, [&](const Track& track) {
        return keys_no_joint(scene, track) ||
               (track.property != Property::scale && is_face_joint(scene.nodes[track.node]));
    });
}

std::vector<Track> carry_face(const FaceSource& source, const Character& character, const Clip& played,
                              Warnings& warnings) {
    auto [tracks, unfollowed] = carry_morphs(source.scene, source.clip, character.scene(), source.mirror);
    const auto keys = [&](bool (*is_wanted)(const Node&)) {
        return std::ranges::any_of(source.clip.tracks,
                                   [&](const Track& track) { return is_wanted(source.scene.nodes[track.node]); });
    };
    const bool has_joints = source.body != nullptr && keys(is_face_joint);
    if (unfollowed.empty() && !has_joints && !keys(is_face_channel)) {
        return std::move(tracks);
    }
    const FaceJoints joints = has_joints ? face_joints(source.scene, *source.body) : FaceJoints();
    const std::vector<Index> copied = copy_turns(source, joints, character, played, tracks);
    Face face = gltf::read_face(source.scene, joints);
    std::erase_if(face, [&](const FaceControl& control) {
        return !control.turns.empty() && std::ranges::count(copied, control.turns[0].node) > 0;
    });
    const std::vector<FaceCurve> curves = read_curves(source.scene, face, source.clip, unfollowed);
    warn_of_lacking(source.clip, key_curves(character.scene(), face_of(character), curves, source.mirror, tracks),
                    warnings);
    return std::move(tracks);
}

} // namespace sinew::faces
