// From a shape to triangles, after Gibson, "Constrained elastic surface nets" (1998).
#pragma once

#include "shapes.h"

#include <sinew/scene.h>

namespace sinew::samples {

/// The closed surface of a shape that lies within a metre of (0, 0.9, 0), with normals. It is sampled every `cell`
/// metres, then simplified to about `triangles`.
[[nodiscard]] Primitive surface_of(const Shape& shape, float cell, std::size_t triangles);

} // namespace sinew::samples
