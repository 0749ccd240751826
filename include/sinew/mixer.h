// Any number of prepared clips played over one another, from keys to model space in one call.
#pragma once

#include <sinew/prepared.h>

namespace sinew {

struct ClipLayer {
    const PreparedClip* clip = nullptr; ///< Null is the default pose.
    float time = 0.0F;                  ///< Seconds. It clamps.
    float weight = 1.0F;                ///< How much it covers the layers before it. It clamps to between 0 and 1.
    std::span<const float> mask{};      ///< Empty, or from 0 to 1 for each node: a factor of `weight`.
    const Pose* reference = nullptr;    ///< With this, the layer adds the way that it differs from that pose.
};

/// Holds a scene's hierarchy and the buffers of one frame, so one mixer serves any number of that scene's characters
/// in turn. Give each thread its own.
class Mixer {
public:
    explicit Mixer(const Scene& scene);

    /// Starts from the default pose, applies each layer as `blend` or `blend_additive` would, and ends with
    /// `local_to_model`. Layers that cannot be seen are not sampled. It allocates nothing, and throws `bad_argument`
    /// where a layer or `model` does not fit the scene.
    void mix(std::span<const ClipLayer> layers, std::span<Affine> model, const Affine& placement = {});

    /// The local transforms and morph weights of the last `mix`.
    [[nodiscard]] const Pose& pose() const { return pose_; }

private:
    void check(const ClipLayer& layer, std::size_t position) const;
    void sample_layer(const ClipLayer& layer, Pose& pose) const;

    std::vector<std::array<Index, 2>> links_; ///< Each node and its parent, level by level.
    std::vector<Index> morphed_;
    Pose default_;
    Pose pose_;
    Pose layer_;
};

} // namespace sinew
