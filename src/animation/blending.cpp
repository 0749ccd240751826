#include "animation/interpolation.h"
#include "animation/pose_kernels.h"
#include "platform/fail.h"

#include <sinew/animation.h>

#include <algorithm>

namespace sinew {
namespace {

/// Returns whether the poses have any morph weights.
bool require_same_scene(const Pose& pose, const Pose& other, std::span<const float> mask) {
    const std::size_t count = pose.locals.size();
    const bool same = other.locals.size() == count && pose.morph_weights.size() == count &&
                      other.morph_weights.size() == count && (mask.empty() || mask.size() == count);
    std::size_t differences = 0;
    std::size_t weights = 0;
    for (std::size_t node = 0; same && node < count; ++node) {
        differences |= pose.morph_weights[node].size() ^ other.morph_weights[node].size();
        weights |= pose.morph_weights[node].size();
    }
    if (!same || differences != 0) {
        fail(ErrorKind::bad_argument, "poses and masks that are blended must belong to one scene");
    }
    return weights != 0;
}

/// The kernel cannot go past either pose.
bool stays_between(float amount, std::span<const float> mask) {
    const auto between = [](float share) { return share >= 0 && share <= 1; };
    return between(amount) && std::ranges::all_of(mask, between);
}

void extrapolate_locals(Pose& pose, const Pose& target, float amount, std::span<const float> mask) {
    for (std::size_t node = 0; node < pose.locals.size(); ++node) {
        if (const float share = mask.empty() ? amount : amount * mask[node]; share != 0) {
            Transform& local = pose.locals[node];
            const Transform& other = target.locals[node];
            local = {glm::mix(local.translation, other.translation, share),
                     slerp(local.rotation, other.rotation, share), glm::mix(local.scale, other.scale, share)};
        }
    }
}

void extrapolate_additive(Pose& pose, const Pose& layer, const Pose& reference, float amount,
                          std::span<const float> mask) {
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
    }
}

} // namespace

void blend_weights(std::vector<float>& weights, const std::vector<float>& target, float share) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] = glm::mix(weights[i], target[i], share);
    }
}

void blend(Pose& pose, const Pose& target, float amount, std::span<const float> mask) {
    const bool morphed = require_same_scene(pose, target, mask);
    if (stays_between(amount, mask)) {
        blend_locals(pose.locals, {target.locals.data(), amount, mask});
    } else {
        extrapolate_locals(pose, target, amount, mask);
    }
    for (std::size_t node = 0; morphed && node < pose.locals.size(); ++node) {
        blend_weights(pose.morph_weights[node], target.morph_weights[node],
                      mask.empty() ? amount : amount * mask[node]);
    }
}

void blend_additive(Pose& pose, const Pose& layer, const Pose& reference, float amount, std::span<const float> mask) {
    const bool morphed = require_same_scene(pose, layer, mask);
    require_same_scene(pose, reference, mask);
    if (stays_between(amount, mask)) {
        blend_locals(pose.locals, {layer.locals.data(), amount, mask, reference.locals.data()});
    } else {
        extrapolate_additive(pose, layer, reference, amount, mask);
    }
    for (std::size_t node = 0; morphed && node < pose.locals.size(); ++node) {
        const float share = mask.empty() ? amount : amount * mask[node];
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
