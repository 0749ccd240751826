#include "posing.h"

namespace sinew::viewer {

std::vector<glm::vec3> test_bends(const Scene& scene, const JointTree& tree) {
    constexpr float trunk_share = 0.35F; // A spine has many short bones, and would fold up at the full angle.
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<glm::vec3> bones(scene.nodes.size(), glm::vec3(0.0F));
    Bounds extent;
    for (const Index joint : tree.joints) {
        extent.add(translation(model[joint]));
        if (const Index parent = tree.parents[joint]; parent != none) {
            bones[parent] += translation(model[joint]) - translation(model[parent]);
        }
    }

    std::vector<glm::vec3> bends(scene.nodes.size(), glm::vec3(0.0F));
    for (const Index joint : tree.joints) {
        const Index parent = tree.parents[joint];
        if (parent == none) {
            continue;
        }
        const glm::vec3 place = translation(model[joint]);
        const glm::vec3 bone = bones[joint] != glm::vec3(0.0F) ? bones[joint] : place - translation(model[parent]);
        const bool points_ahead = std::abs(bone.z) >= 0.8F * glm::length(bone);
        const glm::vec3 axis = points_ahead ? glm::vec3(1, 0, 0) : glm::cross(bone, glm::vec3(0, 0, 1));
        const glm::vec3 local = axis * glm::mat3(to_matrix(model[joint]));
        const bool in_trunk = std::abs(place.x - extent.centre().x) < 0.02F * extent.size().x;
        // Neighbours bend opposite ways, as a hip and a knee do, so that no limb curls into the body.
        const float share = (tree.depths[joint] % 2 == 1 ? 1.0F : -1.0F) * (in_trunk ? trunk_share : 1.0F);
        if (const float length = glm::length(local); length > 0 && std::isfinite(length)) {
            bends[joint] = share * local / length;
        }
    }
    return bends;
}

void apply_posing(const Posing& posing, std::span<const glm::vec3> bends, Pose& pose) {
    for (std::size_t node = 0; posing.test_pose && node < bends.size(); ++node) {
        if (const float share = glm::length(bends[node]); share > 0) {
            pose.locals[node].rotation *= glm::angleAxis(share * posing.test_angle, bends[node] / share);
        }
    }
    for (const auto& [node, angles] : posing.turns) {
        pose.locals[node].rotation *= glm::quat(angles);
    }
    for (const auto& [target, weight] : posing.morphs) {
        pose.morph_weights[target.first][target.second] = weight;
    }
}

} // namespace sinew::viewer
