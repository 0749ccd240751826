#include "posing.h"

namespace sinew::viewer {

std::vector<glm::vec3> test_bends(const Scene& scene, std::span<const JointChain> chains) {
    constexpr float backbone_share = 0.35F; // It has many short bones, and would fold up at the full angle.
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<glm::vec3> bends(scene.nodes.size(), glm::vec3(0.0F));
    for (const JointChain& chain : chains) {
        const std::vector<Index>& joints = chain.joints;
        for (std::size_t i = chain.kind == ChainKind::trunk ? 1 : 0; i < joints.size(); ++i) {
            const Index before = i > 0 ? joints[i - 1] : chain.anchor;
            const glm::vec3 place = translation(model[joints[i]]);
            const glm::vec3 bone =
                i + 1 < joints.size() ? translation(model[joints[i + 1]]) - place : place - translation(model[before]);
            const bool points_ahead = std::abs(bone.z) >= 0.8F * glm::length(bone);
            const glm::vec3 axis = points_ahead ? glm::vec3(1, 0, 0) : glm::cross(bone, glm::vec3(0, 0, 1));
            const glm::vec3 local = axis * glm::mat3(to_matrix(model[joints[i]]));
            // Neighbours bend opposite ways, as a hip and a knee do, so that no limb curls into the body.
            const float share = (i % 2 == 0 ? 1.0F : -1.0F) * (chain.side == BodySide::middle ? backbone_share : 1.0F);
            if (const float length = glm::length(local); length > 0 && std::isfinite(length)) {
                bends[joints[i]] = share * local / length;
            }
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
    for (const auto& [node, shift] : posing.shifts) {
        pose.locals[node].translation += shift;
    }
    for (const auto& [node, angles] : posing.turns) {
        pose.locals[node].rotation *= glm::quat(angles);
    }
    for (const auto& [target, weight] : posing.morphs) {
        pose.morph_weights[target.first][target.second] = weight;
    }
}

} // namespace sinew::viewer
