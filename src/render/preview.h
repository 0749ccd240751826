// What a preview leaves out of a scene, because it would not show.
#pragma once

#include <sinew/scene.h>

namespace sinew::drawing {

inline constexpr int film_side = 480; ///< Pixels, unless the options say otherwise.

/// Without the detail that is under a pixel of a film, or the back faces of a solid. A software renderer shades even
/// those that are hidden.
[[nodiscard]] Scene lightened(const Scene& scene);

} // namespace sinew::drawing
