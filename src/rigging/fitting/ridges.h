// The lines along the middle of a volume's limbs.
#pragma once

#include "curve.h"
#include "volume.h"

#include <functional>

namespace sinew::fitting {

struct RidgeCell {
    glm::vec3 position{0.0F};
    float depth = 0;
    float slope = 0;  ///< The steepest rise in depth: about 0 in the middle of a limb, and 1 on its flank.
    int parent = -1;  ///< The next cell on the way to a source.
    float length = 0; ///< Of that way. Negative where there is none.
};

/// For every cell inside, the way to a source that keeps best to the middle. It follows an arm to the shoulder even
/// where the hand touches the hip.
[[nodiscard]] std::vector<RidgeCell> trace_ridges(const Volume& volume,
                                                  const std::function<bool(const RidgeCell&)>& is_source);

/// The way from a source to `cell`, smoothed and evenly spaced.
[[nodiscard]] Curve way_to(const std::vector<RidgeCell>& cells, int cell);

/// The ways to the extremities, longest first. Each has a part of at least `least_length` that is its own.
[[nodiscard]] std::vector<Curve> branches(const Volume& volume, const std::vector<RidgeCell>& cells,
                                          float least_length);

/// `curve`, moved to the centres of the volume's sections.
[[nodiscard]] Curve centred(const Volume& volume, const Curve& curve);

} // namespace sinew::fitting
