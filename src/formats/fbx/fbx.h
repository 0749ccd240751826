// Autodesk FBX. Reading goes from bytes to records (document.h), to connected objects (objects.h), to a scene.
#pragma once

#include "formats/model_files.h"

namespace sinew::fbx {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);

/// Binary, version 7400, with its textures embedded.
Warnings write(const Scene& scene, const ModelOutput& file, const SaveOptions& options);

} // namespace sinew::fbx
