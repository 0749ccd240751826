// A clip between two copies of one skeleton, which needs no retargeting.
#pragma once

#include <sinew/scene.h>

#include <optional>

namespace sinew::retargeting {

/// The clip with all its keys on the character's nodes, or nothing where the two skeletons differ.
[[nodiscard]] std::optional<Clip> copy_clip(const Scene& motion, const Clip& clip, const Scene& character,
                                            Warnings& warnings);

} // namespace sinew::retargeting
