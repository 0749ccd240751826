// After the VRM Consortium's specification of VRMC_node_constraint 1.0.
#include "animation/interpolation.h"
#include "animation/merged_times.h"
#include "geometry/rotations.h"
#include "scene/keys.h"

#include <sinew/constraints.h>

#include <glm/matrix.hpp>

namespace sinew {
namespace {

glm::mat4 place_in_pose(const Scene& scene, const Pose& pose, Index node) {
    Affine place;
    for (; node != none; node = scene.nodes[node].parent) {
        place = to_affine(pose.locals[node]) * place;
    }
    return to_matrix(place);
}

glm::quat constrained_rotation(const Scene& scene, const Constraint& constraint, const Pose& pose) {
    const Node& node = scene.nodes[constraint.node];
    const glm::quat& rest = node.local.rotation;
    const glm::quat& source_rest = scene.nodes[constraint.source].local.rotation;
    const glm::quat& source = pose.locals[constraint.source].rotation;
    if (constraint.kind == ConstraintKind::rotation) {
        return rest * glm::conjugate(source_rest) * source;
    }
    if (constraint.kind == ConstraintKind::roll) {
        const glm::quat turn = glm::conjugate(rest) * source * glm::conjugate(source_rest) * rest;
        return rest * glm::angleAxis(twist_angle(turn, constraint.axis), constraint.axis);
    }
    const glm::vec3 target =
        glm::inverse(place_in_pose(scene, pose, node.parent)) * place_in_pose(scene, pose, constraint.source)[3];
    const glm::vec3 way = target - pose.locals[constraint.node].translation;
    return std::isnormal(glm::length(way)) ? swing(rest * constraint.axis, way) * rest : rest;
}

} // namespace

void apply_constraints(const Scene& scene, std::span<const Constraint> constraints, Pose& pose) {
    for (const Constraint& constraint : constraints) {
        pose.locals[constraint.node].rotation = slerp(scene.nodes[constraint.node].local.rotation,
                                                      constrained_rotation(scene, constraint, pose), constraint.weight);
    }
}

void bake_constraints(const Scene& scene, std::span<const Constraint> constraints, Clip& clip) {
    constexpr float rate = 30; // Keys a second, at the least.
    if (constraints.empty()) {
        return;
    }
    std::vector<const Track*> moves;
    for (const Track& track : clip.tracks) {
        if (track.property != Property::morph_weights) {
            moves.push_back(&track);
        }
    }
    const MergedTimes when = merged_times(moves, 4 * (scene.nodes.size() + constraints.size()), rate);
    Pose rest = default_pose(scene);
    Pose pose = rest;
    apply_constraints(scene, constraints, rest);
    std::vector<Track> tracks;
    tracks.reserve(constraints.size());
    for (const Constraint& constraint : constraints) {
        tracks.push_back({constraint.node, Property::rotation, when.interpolation});
    }
    std::vector<bool> turns(scene.nodes.size(), false); // A clip that only blinks must still leave the sleeves alone.
    for (const float time : when.times) {
        sample(scene, clip, time, pose);
        apply_constraints(scene, constraints, pose);
        for (Track& track : tracks) {
            add_key(track, time, pose.locals[track.node].rotation);
            turns[track.node] =
                turns[track.node] || pose.locals[track.node].rotation != rest.locals[track.node].rotation;
        }
    }
    std::erase_if(clip.tracks,
                  [&](const Track& track) { return track.property == Property::rotation && turns[track.node]; });
    for (Track& track : tracks) {
        if (turns[track.node]) {
            turns[track.node] = false;
            clip.tracks.push_back(std::move(track));
        }
    }
}

} // namespace sinew
