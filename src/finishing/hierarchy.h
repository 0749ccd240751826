// Changing which node hangs from which, while every node stays where each clip has it.
#pragma once

#include <sinew/scene.h>

namespace sinew::finishing {

/// A node and those above it, as one clip moves them. The scene and the clip must outlive it.
class Lineage {
public:
    /// Up to, and without, `top`. The lineage of `none` is the scene's own space.
    Lineage(const Scene& scene, const Clip& clip, Index node, Index top = none);

    /// From the node's space to `top`'s.
    [[nodiscard]] glm::mat4 at(float time) const;
    [[nodiscard]] std::vector<const Track*> tracks() const;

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

/// The tracks that take `node` along `path` while its parent goes along `parent`. Throws `limit`.
[[nodiscard]] std::vector<Track> tracks_under(Index node, const Lineage& path, const Lineage& parent);

/// Puts `tracks`, without their needless keys, in the place of those that move `node`.
void replace_tracks(const Scene& scene, Clip& clip, Index node, std::vector<Track> tracks);

/// Gives each node its entry of `parents`. Call `arrange` before anything that needs parents to come first.
void rehang(Scene& scene, std::span<const Index> parents);

/// Sorts the nodes, parents first, and removes the `dropped` ones, which have no weights and only such children.
void arrange(Scene& scene, std::vector<bool> dropped = {});

[[nodiscard]] std::vector<Index> parents_of(const Scene& scene);

/// Whether `node` is `top` or lies below it.
[[nodiscard]] bool hangs_from(const Scene& scene, Index node, Index top);

[[nodiscard]] bool same_matrix(const glm::mat4& a, const glm::mat4& b);

/// `wanted`, or that with a number where a node has the name already, in any letter case.
[[nodiscard]] std::string unused_name(const Scene& scene, const std::string& wanted);

} // namespace sinew::finishing
