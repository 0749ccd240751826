// Moving the joints of a skeleton that came with its file.
#include "platform/fail.h"
#include "recipe/steps.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

#include <cmath>

namespace sinew::recipe {
namespace {

void shift_translations(Track& track, const glm::vec3& shift) {
    const std::size_t per_key = track.interpolation == Interpolation::cubic ? 3 : 1;
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        for (int axis = 0; axis < 3; ++axis) {
            track.values[3 * (key * per_key + per_key / 2) + axis] += shift[axis];
        }
    }
}

Index marked_node(const Scene& scene, const std::string& joint) {
    Index found = find_node(scene, joint);
    for (Index node = 0; found == none && node < std::ssize(scene.nodes); ++node) {
        found = joint == fmt::format("#{}", node) ? node : none;
    }
    if (found == none) {
        fail(ErrorKind::bad_argument, "marker \"{}\" names no joint of the skeleton", joint);
    }
    return found;
}

} // namespace

void move_joints(Scene& scene, std::span<const Marker> markers) {
    if (markers.empty()) {
        return;
    }
    const std::vector<Affine> model = local_to_model(scene, bind_pose(scene));
    const auto into = [&](Index node, const glm::vec3& step) {
        const glm::vec3 local = node == none ? step : glm::inverse(glm::mat3(to_matrix(model[node]))) * step;
        return std::isfinite(glm::length(local)) ? local : glm::vec3(0.0F);
    };
    std::vector<glm::vec3> steps(model.size(), glm::vec3(0.0F));
    for (const Marker& marker : markers) {
        const Index node = marked_node(scene, marker.joint);
        steps[node] = marker.position - translation(model[node]);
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
                shift_translations(track, shifts[track.node]);
            }
        }
    }
}

} // namespace sinew::recipe
