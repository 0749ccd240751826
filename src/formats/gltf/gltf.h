// glTF 2.0 and GLB, after Khronos's specification.
#pragma once

#include "formats/model_files.h"

namespace sinew::gltf {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);

/// A ".glb" is one file. A ".gltf" has its buffer and its images beside it.
Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options);

} // namespace sinew::gltf
