// Writing a VRM file with what a scene has no place for.
#pragma once

#include "formats/model_files.h"

#include <sinew/springs.h>

namespace sinew::gltf {

struct Avatar {
    Springs springs{};                    ///< For a new avatar. A scene that was read from VRM keeps its own.
    std::span<const LicenceTerm> terms{}; ///< Members of VRM 1.0's `meta`.
};

/// As `write`.
Warnings write_avatar(const Scene& scene, const ModelOutput& output, const SaveOptions& options, const Avatar& avatar);

} // namespace sinew::gltf
