// Plain colours, and crisp borders between them on one closed surface.
#pragma once

#include "shapes.h"

#include <sinew/scene.h>

namespace sinew::samples {

[[nodiscard]] Material paint(const char* name, std::uint32_t srgb, float roughness, float metallic = 0);

/// Takes the part of `surface` that lies within `region` out of it, cutting triangles at the border.
[[nodiscard]] Primitive cut_out(Primitive& surface, const Shape& region);

} // namespace sinew::samples
