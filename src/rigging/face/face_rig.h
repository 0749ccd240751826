// Joints for a face that was modelled to move. They are added once the body is bound, and take their weights from the
// head alone, so the rest of the rig is the same with them as without.
#pragma once

#include "body/body.h"

namespace sinew::rigging::face {

/// Gives `character`, which is bound to `body` and faces +Z, the joints LeftEye and RightEye for eyeballs that are
/// pieces of their own. An upright body gets a Jaw if its lips are apart and no morph target opens them. Joints named
/// in `unwanted` are left out.
void add_face_joints(Scene& character, const Body& body, std::span<const std::string> unwanted);

} // namespace sinew::rigging::face
