// Which way up a skeleton stands and which way it faces, from its twins.
#pragma once

#include "body/twins.h"

#include <optional>

namespace sinew {

/// The kind that a pair's names suggest. Those of a face or a breast suggest the trunk, which no pair
/// is.
[[nodiscard]] std::optional<ChainKind> named_kind(const Skeleton& skeleton, const Joints& path);

/// The kind that the network sees in the skin of a pair whose names suggest none.
[[nodiscard]] std::optional<ChainKind> seen_kind(const Skeleton& skeleton, const Joints& path);

struct Orientation {
    glm::quat turn = unturned; ///< Stands the skeleton upright, facing +Z.
    Index legs = none;         ///< Among the twins, where it is built like a person.
    Index arms = none;
};

/// `named` is empty, or holds those of `twins` that are named as a person's legs and arms.
[[nodiscard]] Orientation find_orientation(const Skeleton& skeleton, Index root, std::span<const Twins> twins,
                                           std::span<const Twins> named);

} // namespace sinew
