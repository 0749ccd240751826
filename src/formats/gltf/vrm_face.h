// A VRM's expressions and gaze, after expressions.md and lookAt.md of VRMC_vrm, and 0.x's blendShapeMaster.
#pragma once

#include "faces/face.h"

namespace sinew::gltf {

/// What the scene's file declares, if it is a VRM, and what the names of its shapes and its `joints` add to that.
[[nodiscard]] faces::Face read_face(const Scene& scene, const faces::FaceJoints& joints);

} // namespace sinew::gltf
