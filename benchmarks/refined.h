// A model with more triangles and the same shape.
#pragma once

#include <sinew/scene.h>

namespace sinew::bench {

/// The scene's bare surface, with at least that many triangles.
[[nodiscard]] Scene refined(const Scene& scene, std::size_t triangles);

} // namespace sinew::bench
