// Playback: from a clip to a pose, to model space, to a palette. Once its buffers exist, no step allocates.
#pragma once

#include <sinew/scene.h>

#include <span>
#include <vector>

namespace sinew {

/// The state of every node of one scene, in the scene's order.
struct Pose {
    std::vector<Transform> locals{};
    std::vector<std::vector<float>> morph_weights{};
};

/// The nodes' own transforms and morph weights.
[[nodiscard]] Pose default_pose(const Scene& scene);

/// The pose that the inverse bind matrices imply, in which each skinned mesh has its stored shape. It keeps the turn
/// and the unit that the mesh's node or the skeleton's parent gives it, so the palette need not be the identity. A
/// node that is no joint keeps its default transform.
[[nodiscard]] Pose bind_pose(const Scene& scene);

/// Sets `pose` to `clip` at `time`, which clamps. What has no keys takes its default.
void sample(const Scene& scene, const Clip& clip, float time, Pose& pose);

/// `time`, which may be negative, wrapped into a clip of that duration.
[[nodiscard]] float looped(float time, float duration);

/// Moves `pose` towards `target` by `amount`, from 0 to 1. `mask` is empty, or scales the amount for each node.
void blend(Pose& pose, const Pose& target, float amount, std::span<const float> mask = {});

/// Adds to `pose` the way that `layer` differs from `reference`, times `amount`. `mask` is as in `blend`.
void blend_additive(Pose& pose, const Pose& layer, const Pose& reference, float amount,
                    std::span<const float> mask = {});

/// A mask that is 1 for `root` and all below it, and 0 elsewhere.
[[nodiscard]] std::vector<float> branch_mask(const Scene& scene, Index root);

/// Each node's transform in the scene's space, followed by `placement`. `model` holds one entry a node.
void local_to_model(const Scene& scene, const Pose& pose, std::span<Affine> model, const Affine& placement = {});
[[nodiscard]] std::vector<Affine> local_to_model(const Scene& scene, const Pose& pose);

/// Each joint's transform from the bind pose to `model`. `palette` holds one entry a joint of `skin`.
void make_palette(const Skin& skin, std::span<const Affine> model, std::span<Affine> palette);

/// A scene that holds the surface in `pose`: a root node and a mesh for each mesh instance, with vertices in the
/// scene's space, and no skin, morph target or clip.
[[nodiscard]] Scene posed(const Scene& scene, const Pose& pose);

/// The box around the vertices in `pose`, or around the skeleton where there is no mesh.
[[nodiscard]] Bounds bounds(const Scene& scene, const Pose& pose);

/// How far a clip may move when keys are dropped. Each bound holds for one node, against its parent.
struct KeyTolerance {
    float translation = 1e-5F; ///< Metres.
    float rotation = 1e-4F;    ///< Radians.
    float scale = 1e-5F;
    float morph_weight = 1e-4F;
};

/// Drops the keys that interpolation restores within `tolerance`, and the tracks that only hold a node's default.
/// The clip keeps its duration.
void reduce_keys(const Scene& scene, Clip& clip, const KeyTolerance& tolerance = {});

} // namespace sinew
