// Giving a garment the morph targets of the body under it.
#pragma once

#include "dressing/dress_form.h"

namespace sinew::dressing {

/// Adds to the garment's meshes each of the form's targets that moves them, unless they have one of that name. `cloth`
/// is the garment's soup. Returns how many names were added.
std::size_t transfer_morphs(const DressForm& form, const MeshSoup& cloth, Scene& garment);

/// Keys the morph weights of `node` in each clip as the nodes before `body_end` have those of the same names.
void follow_morph_keys(Scene& character, Index node, Index body_end);

} // namespace sinew::dressing
