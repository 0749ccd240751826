// Skinned meshes that other programs place differently.
#pragma once

#include "formats/fbx/skins.h"

namespace sinew::fbx {

/// In a scene, as in Autodesk's own viewer, its bones alone place a skinned mesh. Maya and Blender apply the mesh's
/// node as well. Warns where that differs: the node is animated apart from the bones, or has moved since it was bound.
/// `mesh` is in the scene's space.
void warn_of_moved_skin(const Source& source, const Hierarchy& hierarchy, std::span<const Take> takes, Index model,
                        const Binding& binding, const Mesh& mesh, Warnings& warnings);

} // namespace sinew::fbx
