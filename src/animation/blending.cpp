#include "animation/interpolation.h"
#include "platform/fail.h"

#include <sinew/animation.h>

#include <algorithm>

namespace sinew {
namespace {

void require_same_scene(const Pose& pose, const Pose& other, std::span<const float> mask) {
    const auto weight_count = [](const std::vector<float>& weights) { return weights.size(); };
    if (other.locals.size() != pose.locals.size() || pose.morph_weights.size() != pose.locals.size() ||
        !std::ranges::equal(pose.morph_weights, other.morph_weights, {}, weight_count, weight_count) ||
        (!mask.empty() && mask.size() != pose.locals.size())) {
        fail(ErrorKind::bad_argument, "poses and masks that are blended must belong to one scene");
    }
}

} // namespace

void blend(Pose& pose, const Pose& target, float amount, std::span<const float> mask) {
    require_same_scene(pose, target, mask);
    for (std::size_t node = 0; node < pose.locals.size(); ++node) {
        const float share = mask.empty() ? amount : amount * mask[node];
        if (share == 0) {
            continue;
        }
        Transform& local = pose.locals[node];
        const Transform& other = target.locals[node];
        local = {glm::mix(local.translation, other.translation, share), slerp(local.rotation, other.rotation, share),
                 glm::mix(local.scale, other.scale, share)};
        std::vector<float>& weights = pose.morph_weights[node];
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = glm::mix(weights[i], target.morph_weights[node][i], share);
        }
    }
}

void blend_additive(Pose& pose, const Pose& layer, const Pose& reference, float amount, std::span<const float> mask) {
    require_same_scene(pose, layer, mask);
    require_same_scene(pose, reference, mask);
    for (std::size_t node = 0; node < pose.locals.size(); ++node) {
        const float share = mask.empty() ? amount : amount * mask[node];
        if (share == 0) {
            continue;
        }
        Transform& local = pose.locals[node];
        const Transform& from = reference.locals[node];
        const Transform& to = layer.locals[node];
        local.translation += (to.translation - from.translation) * share;
        const glm::quat turn = slerp(Transform{}.rotation, glm::conjugate(from.rotation) * to.rotation, share);
        local.rotation = glm::normalize(local.rotation * turn);
        for (int axis = 0; axis < 3; ++axis) {
            local.scale[axis] *= from.scale[axis] == 0 ? 1 : glm::mix(1.0F, to.scale[axis] / from.scale[axis], share);
        }
        std::vector<float>& weights = pose.morph_weights[node];
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] += (layer.morph_weights[node][i] - reference.morph_weights[node][i]) * share;
        }
    }
}

std::vector<float> branch_mask(const Scene& scene, Index root) {
    if (root < 0 || root >= std::ssize(scene.nodes)) {
        fail(ErrorKind::bad_argument, "the scene has no node {}", root);
    }
    std::vector<float> mask(scene.nodes.size());
    mask[root] = 1;
    for (std::size_t node = root + 1; node < mask.size(); ++node) {
        const Index parent = scene.nodes[node].parent;
        mask[node] = parent == none ? 0 : mask[parent];
    }
    return mask;
}

} // namespace sinew
