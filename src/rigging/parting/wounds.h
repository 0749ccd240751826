// Cutting along seams, and closing both sides.
#pragma once

#include "rigging/parting/seams.h"

namespace sinew::rigging::parting {

/// The limb gets new points along the fused seams. Near them, each side keeps only its own joints.
void cut_and_close(const Seams& seams, const LimbAxis& limb, WeldedSkin& skin);

} // namespace sinew::rigging::parting
