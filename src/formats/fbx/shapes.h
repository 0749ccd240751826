// Blend shapes. Each shape of a channel, in-betweens too, becomes a morph target.
#pragma once

#include "formats/fbx/geometry.h"

namespace sinew::fbx {

/// One slider, in percent, that drives a run of morph targets.
struct ShapeChannel {
    std::array<const Object*, 2> owners{}; ///< The objects that may hold its property.
    std::string_view property{};
    double percent = 0;
    std::vector<double> stops{}; ///< Rising: where each shape is at its full weight, and 0 for the base shape.
    std::size_t base = 0;        ///< The base shape's position among them.

    [[nodiscard]] std::size_t target_count() const { return stops.size() - 1; }

    /// Fills one weight a target. Past the outermost stops, the last blend goes on.
    void weigh(double at_percent, float* weights) const;
};

/// Gives the surface the morph targets of `geometry` as `model` shows it, and returns their channels in order.
[[nodiscard]] std::vector<ShapeChannel> add_shapes(const Source& source, const Object& geometry, const Object& model,
                                                   const glm::dmat4& placement, Surface& surface);

} // namespace sinew::fbx
