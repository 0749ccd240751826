// The actions of the mesh tools plugin.
#pragma once

#include "finishing/collapse.h"

namespace mesh_tools {

struct SimplifySettings {
    float ratio = 0.5F;      ///< The share of the triangles to keep.
    float max_error = 0.02F; ///< How far the surface may move, as a share of its mesh's size.
};

struct SmoothSettings {
    int32_t passes = 2;
    float strength = 0.5F; ///< How far a pass moves a vertex's weights towards its neighbours'.
};

void simplify(const SinewHost& host, SinewJob* job, const SimplifySettings& settings);
void smooth_weights(const SinewHost& host, SinewJob* job, const SmoothSettings& settings);

using sinew::finishing::Patch;

[[nodiscard]] std::vector<Patch> read_patches(const SinewHost& host, SinewJob* job, SinewIndex mesh);

} // namespace mesh_tools
