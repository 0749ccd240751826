// The face of a body.
#pragma once

#include "body/body.h"
#include "faces/face.h"

#include <sinew/character.h>

namespace sinew::faces {

[[nodiscard]] FaceJoints face_joints(const Scene& scene, const Body& body);

[[nodiscard]] const Face& face_of(const Character& character);

} // namespace sinew::faces
