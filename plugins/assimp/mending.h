// What Assimp's readers get wrong or leave out, put right in its own scene before that is checked.
#pragma once

#include <assimp/IOSystem.hpp>
#include <assimp/scene.h>

#include <string>

namespace assimp_plugin {

/// Makes each clip last until its last key. Assimp refuses a file whose header says less.
void cover_last_keys(aiScene& scene);

/// B3D counts frames from 1, and places a skinned mesh by its node before it is bound.
void mend_b3d(aiScene& scene);

/// Direct3D does not turn a mesh inside out under a frame that mirrors, and glTF does. This moves each mirror from the
/// frames into the vertices below them, which stay where they were in every pose.
void take_out_mirrors(aiScene& scene);

/// Adds the joints, weights and clips of the IQM file from which Assimp read the meshes. Throws for a damaged one.
void add_iqm_rig(aiScene& scene, const std::string& path, Assimp::IOSystem& files);

} // namespace assimp_plugin
