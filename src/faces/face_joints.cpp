// The expressions that a face's joints can make: eyes that turn, lids that close and a jaw that drops.
#include "faces/face.h"
#include "platform/words.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <algorithm>

namespace sinew::faces {
namespace {

constexpr float open_jaw = 18 * degree;   ///< A wide "ah". A yawn goes further.
constexpr float closed_lid = 40 * degree; ///< About the eyeball's centre, from the top of the iris to the lower lid.

glm::mat4 space_above(const Scene& scene, std::span<const Affine> model, Index node) {
    const Index parent = scene.nodes[node].parent;
    return parent == none ? glm::mat4(1) : to_matrix(model[parent]);
}

bool names_upper_lid(std::string_view name) {
    const std::vector<std::string> words = words_of(name);
    const auto has = [&](std::initializer_list<std::string_view> any) {
        return std::ranges::find_first_of(words, any) != words.end();
    };
    return has({"lid", "eyelid", "upperlid", "uplid", "blink"}) &&
           !has({"lower", "low", "lo", "bottom", "bot", "btm", "b", "down", "under", "inner", "outer", "end"});
}

/// A lid swings about the eye on its side, so that it slides over the eyeball wherever its own joint lies.
void add_lids(const Scene& scene, std::span<const Affine> model, const FaceJoints& joints, Face& face) {
    std::vector<bool> is_free(scene.nodes.size(), false); // Below the head, and below no lid.
    std::array<FaceControl, 2> lids{{{.meaning = "blinkLeft"}, {.meaning = "blinkRight"}}};
    const std::vector<Index> skeleton = joint_nodes(scene);
    is_free[joints.head] = true;
    for (Index node = joints.head + 1; node < std::ssize(scene.nodes); ++node) {
        const Node& lid = scene.nodes[node];
        is_free[node] = lid.parent != none && is_free[lid.parent];
        if (!is_free[node] || !names_upper_lid(lid.name) || !std::ranges::binary_search(skeleton, node)) {
            continue;
        }
        is_free[node] = false;
        const glm::vec3 offset = translation(model[node]) - translation(model[joints.head]);
        const std::size_t side = glm::dot(offset, joints.axes * leftward) >= 0 ? 0 : 1;
        glm::vec3 pivot = lid.local.translation;
        if (const Index eye = joints.eyes[side]; eye != none) {
            const glm::vec3 centre =
                glm::inverse(space_above(scene, model, node)) * glm::vec4(translation(model[eye]), 1);
            pivot = std::isfinite(glm::length(centre)) ? centre : pivot;
        }
        lids[side].name = lids[side].name.empty() ? lid.name : lids[side].name;
        lids[side].turns.push_back(
            {node, axis_above(scene, model, node, joints.axes * leftward), closed_lid, 1, pivot});
    }
    for (FaceControl& lid : lids) {
        lid.spare = true;
        if (!lid.turns.empty()) {
            face.push_back(std::move(lid));
        }
    }
}

void add_eyes(const Scene& scene, std::span<const Affine> model, const FaceJoints& joints,
              std::span<const GazeRange, 4> gaze, Face& face) {
    const std::array<glm::vec3, 4> axes{-leftward, leftward, upward, -upward};
    for (std::size_t way = 0; way < axes.size(); ++way) {
        FaceControl look{.meaning = std::string(gaze_meanings[way])};
        for (std::size_t side = 0; side < joints.eyes.size(); ++side) {
            if (const Index eye = joints.eyes[side]; eye != none) {
                const GazeRange& range = gaze[way < 2 ? way : 2 + (way + side) % 2];
                look.name += (look.name.empty() ? "" : ", ") + scene.nodes[eye].name;
                look.turns.push_back({eye, axis_above(scene, model, eye, joints.axes * axes[way]),
                                      range.output * full_gaze / range.angle, range.angle / full_gaze,
                                      scene.nodes[eye].local.translation});
            }
        }
        if (!look.turns.empty()) {
            face.push_back(std::move(look));
        }
    }
}

} // namespace

FaceJoints joints_by_role(const Scene& scene) {
    const auto node = [&](std::string_view role) {
        const auto found = std::ranges::find(scene.nodes, role, &Node::role);
        return found == scene.nodes.end() ? none : static_cast<Index>(found - scene.nodes.begin());
    };
    return {node("head"), {node("leftEye"), node("rightEye")}, node("jaw")};
}

glm::vec3 axis_above(const Scene& scene, std::span<const Affine> model, Index node, const glm::vec3& axis) {
    const glm::mat3 above(space_above(scene, model, node));
    const glm::vec3 local = axis * above * (glm::determinant(above) < 0 ? -1.0F : 1.0F);
    return std::isnormal(glm::length(local)) ? glm::normalize(local) : axis;
}

Face joint_controls(const Scene& scene, const FaceJoints& joints, std::span<const GazeRange, 4> gaze) {
    Face face;
    if (joints.head == none) {
        return face;
    }
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    add_eyes(scene, model, joints, gaze, face);
    add_lids(scene, model, joints, face);
    if (joints.jaw != none) {
        const Node& jaw = scene.nodes[joints.jaw];
        const JointTurn drop{joints.jaw, axis_above(scene, model, joints.jaw, joints.axes * leftward), open_jaw, 1,
                             jaw.local.translation};
        face.push_back({.name = jaw.name, .meaning = "jawOpen", .turns = {drop}, .spare = true});
    }
    for (FaceControl& control : face) {
        control.vocabulary = "joints";
    }
    return face;
}

} // namespace sinew::faces
