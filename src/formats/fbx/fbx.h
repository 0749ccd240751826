// Autodesk FBX. Reading goes from bytes to records (document.h), to connected objects (objects.h), to a scene.
#pragma once

#include <sinew/formats.h>

namespace sinew::fbx {

[[nodiscard]] Scene read(const std::filesystem::path& path, const LoadOptions& options);

/// Binary, version 7400, with its textures embedded.
Warnings write(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options);

} // namespace sinew::fbx
