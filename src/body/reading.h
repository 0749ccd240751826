// From a scene's skeleton to a `Body`.
#pragma once

#include "body/body.h"

#include <span>

namespace sinew {

struct Reading {
    /// Every node's place in the pose to read. Without it, the most neutral of the default pose, the bind pose and the
    /// frames of `clip`.
    std::span<const Affine> model{};
    const Clip* clip = nullptr;
    /// Whether the scene's skin weights are evidence. Where they are not, joints are helpers by their names alone.
    bool weights = true;
    /// What a joint map says: roles, each with its node or `none`.
    std::vector<std::pair<std::string, Index>> roles{};
    /// Further nodes that count as bones.
    std::vector<Index> bones{};
};

/// The bind pose at the default pose's size, since a skin may be stored in other units.
[[nodiscard]] std::vector<Affine> bind_model(const Scene& scene);

/// The body has every joint of the scene, with their ancestors and ends, in their nodes' order; made-up ends come last.
/// Any skeleton gives a body, if only a trunk. A scene with no joints gives one with no chains. Throws `limit`.
[[nodiscard]] Body read_body(const Scene& scene, const Reading& reading = {});

} // namespace sinew
