// What a VRM file holds that a scene has no place for.
#pragma once

#include "formats/model_files.h"

#include <sinew/springs.h>

namespace sinew::gltf {

struct Avatar {
    Springs springs{};                    ///< For a new avatar. A scene that was read from VRM keeps its own.
    std::span<const LicenceTerm> terms{}; ///< Members of VRM 1.0's `meta`.
    std::optional<bool> is_0x{};          ///< Without it, a new avatar is 1.0 and any other stays as it is.
};

/// The extension that the scene can be written with, or nothing: it had none, or has lost a bone that VRM requires.
[[nodiscard]] std::string_view vrm_extension(const Scene& scene);

/// For each node, whether an extension of the scene's file needs it, as a spring does its joints and their ends.
[[nodiscard]] std::vector<bool> referenced_nodes(const Scene& scene);

/// As `write`.
Warnings write_avatar(const Scene& scene, const ModelOutput& output, const SaveOptions& options, const Avatar& avatar);

} // namespace sinew::gltf
