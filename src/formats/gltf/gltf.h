// glTF 2.0 and GLB, after Khronos's specification, and VRM, which is GLB with extensions. docs/formats/gltf.md says
// what is read, and how the rest is kept.
#pragma once

#include "formats/model_files.h"

namespace sinew::gltf {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);

/// A ".gltf" has its buffer and its images beside it. Any other is one file. The images must be of `ImageTypes::gltf`.
Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options);

/// Whether a file of that name keeps the link to a texture that could not be read. An avatar must be whole.
[[nodiscard]] bool keeps_links(const std::filesystem::path& path);

/// What the scene's file held that no other format does, such as "KHR_materials_sheen, cameras"; or nothing.
[[nodiscard]] std::string kept_parts(const Scene& scene);

} // namespace sinew::gltf
