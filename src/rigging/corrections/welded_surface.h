// The surface on which corrections find their places.
#pragma once

#include "geometry/soup.h"
#include "rigging/weights/placement.h"

namespace sinew::rigging::corrections {

struct Welded : Merged {
    weights::UnitSpace space; ///< Which its points are in.
    Labels pieces;
};

[[nodiscard]] Welded weld_bind_pose(const Scene& scene);

} // namespace sinew::rigging::corrections
