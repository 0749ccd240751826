// glTF 2.0 and GLB, after Khronos's specification.
#pragma once

#include <sinew/formats.h>

namespace sinew::gltf {

[[nodiscard]] Scene read(const std::filesystem::path& path, const LoadOptions& options);

/// A ".glb" is one file. A ".gltf" has its buffer and its images beside it.
Warnings write(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options);

} // namespace sinew::gltf
