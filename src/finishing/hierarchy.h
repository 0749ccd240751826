// Changing which node hangs from which, while every node stays where each clip has it.
#pragma once

#include <sinew/animation.h>
#include <sinew/clips.h>

#include <cmath>
#include <numbers>

namespace sinew::finishing {

/// A node and those above it, as one clip moves them. The scene and the clip must outlive it.
class Lineage {
public:
    /// Up to, and without, `top`. The lineage of `none` is the scene's own space.
    Lineage(const Scene& scene, const Clip& clip, Index node, Index top = none);

    /// From the node's space to `top`'s.
    [[nodiscard]] glm::mat4 at(float time) const;
    [[nodiscard]] std::vector<const Track*> tracks() const;
    /// Those of `tracks` that do not hold one value throughout.
    [[nodiscard]] std::vector<const Track*> moving_tracks() const;

private:
    struct Link {
        Transform local;
        std::vector<const Track*> tracks;
    };

    std::vector<Link> links_; ///< From the node upwards.
};

/// `seconds` times `rate`, at least 1. Throws `limit`.
[[nodiscard]] std::size_t frame_count(float seconds, float rate);

/// The time of step `step` of `steps`, through so many seconds.
[[nodiscard]] inline float moment(float seconds, std::size_t step, std::size_t steps) {
    return static_cast<float>(double{seconds} * static_cast<double>(step) / static_cast<double>(steps));
}

/// The time that lies `share` of the way from a clip's first key to its last.
[[nodiscard]] inline float part_way(const Clip& clip, float share) {
    return glm::mix(start_time(clip), duration(clip), share);
}

/// The `i`th of a row of shares from 0 to 1, any number of which are evenly spread.
[[nodiscard]] inline float spread(std::size_t i) {
    return std::fmod(static_cast<float>(i + 1) * std::numbers::phi_v<float>, 1.0F);
}

/// Every key's time, and enough between them for straight lines to follow the tracks' product. Throws `limit`.
[[nodiscard]] std::vector<float> times_to_key(const std::vector<const Track*>& tracks);

/// The tracks that take `node` along `path` while its parent goes along `parent`. Throws `limit`.
[[nodiscard]] std::vector<Track> tracks_under(Index node, const Lineage& path, const Lineage& parent);

/// Puts `tracks`, without their needless keys, in the place of those that move `node`.
void replace_tracks(const Scene& scene, Clip& clip, Index node, std::vector<Track> tracks);

/// A clip whose longest track went with its node gets one that holds a scale from `start` until `seconds`.
void restore_duration(const Scene& scene, Clip& clip, float start, float seconds);

/// Gives each node its entry of `parents`. Call `arrange` before anything that needs parents to come first.
void rehang(Scene& scene, std::span<const Index> parents);

/// Sorts the nodes, parents first, and removes the `dropped` ones, which have no weights and only such children.
/// Returns each node's new place, or `none`.
std::vector<Index> arrange(Scene& scene, std::vector<bool> dropped = {});

/// Makes a track of a node whose parent's space is changed by `change`, which scales evenly, say what it did before.
void carry(Track& track, const Transform& change);

/// For each node, whether it passes on to those below it more than a place, a turn and a size: an uneven or mirrored
/// scale, a keyed one, or whether they are shown. They cannot be taken from under it.
[[nodiscard]] std::vector<bool> binding_nodes(const Scene& scene);

/// Whether those below the node inherit something that an extension says of it, such as KHR_node_visibility.
[[nodiscard]] bool hands_down_state(const Node& node);

[[nodiscard]] std::vector<Index> parents_of(const Scene& scene);

/// Whether `node` is `top` or lies below it.
[[nodiscard]] bool hangs_from(const Scene& scene, Index node, Index top);

[[nodiscard]] Index lowest_above_both(const Scene& scene, Index a, Index b);

/// From the top down, without either. Empty unless `bottom` lies below `top`.
[[nodiscard]] std::vector<Index> nodes_between(const Scene& scene, Index top, Index bottom);

/// `pose` with a scale of 1 on each node above that one.
[[nodiscard]] Pose without_scales_above(const Scene& scene, Pose pose, Index node);

/// Whether they differ by no more than would show on a body of that size.
[[nodiscard]] bool same_matrix(const glm::mat4& a, const glm::mat4& b, float size);

} // namespace sinew::finishing
