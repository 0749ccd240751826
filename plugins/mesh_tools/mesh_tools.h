// The actions of the mesh tools plugin.
#pragma once

#include <sinew/plugin.h>

#include <cstddef>
#include <vector>

namespace mesh_tools {

struct SmoothSettings {
    int32_t passes = 2;
    float strength = 0.5F; ///< How far a pass moves a vertex's weights towards its neighbours'.
};

void smooth_weights(const SinewHost& host, SinewJob* job, const SmoothSettings& settings);

/// One of a mesh's primitives of triangles. Their vertices are numbered through, so that seams can be closed.
struct Patch {
    SinewIndex index = 0; ///< In the mesh.
    std::size_t first_vertex = 0;
    SinewPrimitive primitive{sizeof primitive};
};

[[nodiscard]] std::vector<Patch> read_patches(const SinewHost& host, SinewJob* job, SinewIndex mesh);

} // namespace mesh_tools
