// Fewer triangles for a skinned mesh.
#pragma once

#include "finishing/seams.h"

#include <sinew/plugin.h>

namespace sinew::finishing {

/// One of a mesh's primitives of triangles. Their vertices are numbered through, so that seams can be closed.
struct Patch {
    SinewIndex index = 0; ///< In the mesh.
    std::size_t first_vertex = 0;
    SinewPrimitive primitive{sizeof primitive};
    std::vector<const float*> morph_positions{}; ///< Null for a target that has none.
};

[[nodiscard]] Soup soup_of(const std::vector<Patch>& patches);

/// Each patch's remaining triangles, by its own vertices. The patches, of which some has a vertex, are simplified as
/// one surface, so no crack opens between them. A vertex that is `pinned` stays. `max_error` is a share of their size.
[[nodiscard]] std::vector<std::vector<unsigned>>
collapse(const std::vector<Patch>& patches, const std::vector<bool>& pinned, float ratio, float max_error);

} // namespace sinew::finishing
