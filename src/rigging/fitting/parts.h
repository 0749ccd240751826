// A shape's branches as seen from one mirror: an axis, and what sticks out to the sides, in pairs. Nothing here knows
// up or front, and no pose changes much of it.
#pragma once

#include "shape.h"

namespace sinew::rigging::fitting {

/// A branch from where it leaves the flesh around the mirror.
struct Offshoot {
    Polyline line{}; ///< In the grid. Empty for a side that shows none.
    int branch = -1; ///< -1 for the image of its twin.
    float radius = 0;
    float flatness = 1;
};

struct Pair {
    std::array<Offshoot, 2> sides{}; ///< On the mirror's positive side, and on its negative one.
    float length = 0;
    float radius = 0;
    float flatness = 1;
    float mismatch = 0;   ///< How unlike its sides are, as a cost.
    float prominence = 0; ///< Its length as a share of the shape's size, and less where it is a mere bump.
    float along = 0;      ///< The position of its roots on the axis.
    bool on_axis = false; ///< Whether it is one offshoot, into which the axis curves.

    [[nodiscard]] bool lone() const { return sides[0].line.empty() || sides[1].line.empty(); }
};

struct Parts {
    MirrorPlane mirror{};
    std::vector<Pair> pairs{}; ///< The most prominent first.
    Polyline axis{};           ///< From skin to skin, through the thickest and longest that is no pair. In the grid.
    float off_axis = 0;        ///< The share of the skin that is not around the axis.
};

[[nodiscard]] Parts find_parts(const Shape& shape, const MirrorPlane& mirror);

} // namespace sinew::rigging::fitting
