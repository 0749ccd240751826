// A scene is a file's default one. The others are set aside when it is read, where no step changes them, and are put
// back when it is written.
#pragma once

#include "formats/gltf/export.h"

namespace sinew::gltf {

/// A copy of `scene` that ends with the nodes, meshes, skins and tracks that were set aside; or nothing, without any.
[[nodiscard]] std::optional<Scene> with_further_scenes(const Scene& scene, Warnings& warnings);

/// Whether a node of such a copy is one of those.
[[nodiscard]] bool is_aside(const Scene& scene, const Node& node);

/// Adds the other scenes to a document that has its nodes and its default scene. `top` is the number of a node that was
/// put above all the default scene's roots, or `none`.
void write_further_scenes(Export& file, Index top);

} // namespace sinew::gltf
