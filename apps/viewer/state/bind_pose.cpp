#include "bind_pose.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew::viewer {
namespace {

void shift_keys(Track& track, const glm::vec3& shift) {
    const std::size_t per_key = track.interpolation == Interpolation::cubic ? 3 : 1;
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        for (int axis = 0; axis < 3; ++axis) {
            track.values[3 * (key * per_key + per_key / 2) + axis] += shift[axis];
        }
    }
}

} // namespace

void move_in_bind_pose(Scene& scene, const std::map<Index, glm::vec3>& places) {
    const std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    const auto into = [&](Index node, const glm::vec3& step) {
        const glm::vec3 local = node == none ? step : glm::inverse(glm::mat3(to_matrix(model[node]))) * step;
        return std::isfinite(glm::length(local)) ? local : glm::vec3(0.0F);
    };
    std::vector<glm::vec3> steps(model.size(), glm::vec3(0.0F));
    for (const auto& [node, place] : places) {
        steps[node] = place - translation(model[node]);
    }
    std::vector<glm::vec3> shifts;
    for (Node& node : scene.nodes) {
        const glm::vec3 inherited = node.parent == none ? glm::vec3(0.0F) : steps[node.parent];
        shifts.push_back(into(node.parent, steps[shifts.size()] - inherited));
        node.local.translation += shifts.back();
    }
    for (Skin& skin : scene.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            skin.inverse_binds[i][3] -= glm::vec4(into(skin.joints[i], steps[skin.joints[i]]), 0);
        }
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            if (track.property == Property::translation) {
                shift_keys(track, shifts[track.node]);
            }
        }
    }
}

} // namespace sinew::viewer
