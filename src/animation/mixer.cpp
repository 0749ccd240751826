#include "animation/clip_layouts.h"
#include "animation/pose_kernels.h"
#include "platform/fail.h"

#include <sinew/mixer.h>

#include <algorithm>

namespace sinew {

Mixer::Mixer(const Scene& scene) : default_(default_pose(scene)), pose_(default_), layer_(default_) {
    std::vector<int> depths;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        depths.push_back(parent == none ? 0 : depths[parent] + 1);
        links_.push_back({node, parent});
        if (!scene.nodes[node].morph_weights.empty()) {
            morphed_.push_back(node);
        }
    }
    std::ranges::stable_sort(links_, {}, [&depths](const std::array<Index, 2>& link) { return depths[link[0]]; });
}

void Mixer::check(const ClipLayer& layer, std::size_t position) const {
    bool fits = layer.mask.empty() || layer.mask.size() == links_.size();
    if (layer.clip != nullptr) {
        const PreparedClip::Layout& layout = *layer.clip->layout_;
        fits = fits && layout.node_count == links_.size() &&
               std::ranges::equal(layout.morph_defaults, morphed_, [this](const auto& weights, Index node) {
                   return weights.first == node && weights.second.size() == default_.morph_weights[node].size();
               });
    }
    if (!fits) {
        fail(ErrorKind::bad_argument, "the clip or the mask of layer {} is not of the mixer's scene, of {} nodes",
             position, links_.size());
    }
}

void Mixer::sample_layer(const ClipLayer& layer, Pose& pose) const {
    if (layer.clip == nullptr) {
        pose = default_;
    } else {
        sample(*layer.clip, layer.time, pose);
    }
}

void Mixer::mix(std::span<const ClipLayer> layers, std::span<Affine> model, const Affine& placement) {
    if (model.size() != links_.size()) {
        fail(ErrorKind::bad_argument, "a scene of {} nodes needs a buffer of as many", links_.size());
    }
    std::size_t covered = 0; // The layers up to the last one that hides all before it.
    for (std::size_t i = 0; i < layers.size(); ++i) {
        check(layers[i], i);
        covered = layers[i].weight >= 1 && layers[i].mask.empty() && layers[i].reference == nullptr ? i + 1 : covered;
    }
    sample_layer(covered > 0 ? layers[covered - 1] : ClipLayer(), pose_);
    for (const ClipLayer& layer : layers.subspan(covered)) {
        if (!(layer.weight > 0)) {
            continue;
        }
        const float weight = std::min(layer.weight, 1.0F);
        sample_layer(layer, layer_);
        if (layer.reference != nullptr) {
            blend_additive(pose_, layer_, *layer.reference, weight, layer.mask);
            continue;
        }
        blend_locals(pose_.locals, {layer_.locals.data(), weight, layer.mask});
        for (const Index node : morphed_) {
            blend_weights(pose_.morph_weights[node], layer_.morph_weights[node],
                          layer.mask.empty() ? weight : weight * layer.mask[node]);
        }
    }
    links_to_model(links_, pose_.locals.data(), placement, model.data());
}

} // namespace sinew
