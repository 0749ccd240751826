// From a finished fit to nodes, a skin and a report.
#pragma once

#include "fit.h"
#include "search.h"

namespace sinew::fitting {

/// A pinned joint takes its place in `markers` exactly.
[[nodiscard]] FittedSkeleton make_skeleton(const Fit& fit, std::span<const Marker> markers);

} // namespace sinew::fitting
