// A solid as a tree of lines, which run along the ridges of its depth.
#pragma once

#include "geometry/polyline.h"
#include "geometry/volume.h"

namespace sinew {

struct RidgeBranch {
    Polyline line{}; ///< The whole way from the source to its tip.
    int parent = -1; ///< The earlier branch whose flesh it leaves,
    float fork = 0;  ///< and the position on `line` at which it does.
};

/// The source alone, and then each branch that sticks out of the earlier ones by `least_length`, longest first. There
/// are none where the source lies outside.
[[nodiscard]] std::vector<RidgeBranch> ridge_branches(const Volume& volume, const glm::vec3& source,
                                                      float least_length);

/// The line moved to the middles of its cross sections.
[[nodiscard]] Polyline centred(const Volume& volume, const Polyline& line);

} // namespace sinew
