#include "animation/clip_layouts.h"
#include "animation/interpolation.h"

namespace sinew {
namespace {

template <typename... Items>
std::size_t heap_bytes(const std::vector<Items>&... arrays) {
    return ((arrays.capacity() * sizeof(Items)) + ...);
}

std::size_t heap_bytes(const ExactKeys& keys) {
    std::size_t bytes = heap_bytes(keys.still, keys.blocks);
    for (const ExactKeys::Block& block : keys.blocks) {
        bytes += block.timeline.heap_bytes() + heap_bytes(block.turns, block.vectors, block.rows);
    }
    return bytes;
}

std::size_t heap_bytes(const PackedKeys& keys) {
    return keys.timeline.heap_bytes() + heap_bytes(keys.bytes);
}

std::shared_ptr<const PreparedClip::Layout> make_layout(const Scene& scene, const Clip& clip,
                                                        std::optional<PackedKeys> packed) {
    PreparedClip::Layout layout{.duration = duration(clip), .node_count = scene.nodes.size()};
    if (packed) {
        layout.keys = std::move(*packed);
    } else {
        layout.keys = exact_keys(scene, clip);
    }
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (!scene.nodes[node].morph_weights.empty()) {
            layout.morph_defaults.emplace_back(node, scene.nodes[node].morph_weights);
        }
    }
    for (const Track& track : clip.tracks) {
        if (!is_plain(track)) {
            layout.other_tracks.push_back(track);
        }
    }
    return std::make_shared<const PreparedClip::Layout>(std::move(layout));
}

} // namespace

PreparedClip::PreparedClip(const Scene& scene, const Clip& clip) : layout_(make_layout(scene, clip, std::nullopt)) {}

PreparedClip::PreparedClip(const Scene& scene, const Clip& clip, const SkinTolerance& tolerance)
    : layout_(make_layout(scene, clip, packed_keys(scene, clip, tolerance))) {}

float PreparedClip::duration() const {
    return layout_->duration;
}

std::size_t PreparedClip::bytes() const {
    std::size_t bytes = sizeof(Layout) + heap_bytes(layout_->morph_defaults, layout_->other_tracks) +
                        std::visit([](const auto& keys) { return heap_bytes(keys); }, layout_->keys);
    for (const auto& [node, weights] : layout_->morph_defaults) {
        bytes += heap_bytes(weights);
    }
    for (const Track& track : layout_->other_tracks) {
        bytes += heap_bytes(track.times, track.values);
    }
    return bytes;
}

void sample(const PreparedClip& clip, float time, Pose& pose) {
    const PreparedClip::Layout& layout = *clip.layout_;
    if (pose.locals.size() != layout.node_count || pose.morph_weights.size() != layout.node_count) {
        pose.locals.resize(layout.node_count);
        pose.morph_weights.resize(layout.node_count);
    }
    std::visit([&](const auto& keys) { sample_keys(keys, time, pose.locals); }, layout.keys);
    for (const auto& [node, weights] : layout.morph_defaults) {
        pose.morph_weights[node] = weights;
    }
    for (const Track& track : layout.other_tracks) {
        sample_track(track, time, pose);
    }
}

} // namespace sinew
