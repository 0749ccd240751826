// Chains of joints for the parts of a garment that hang free: a skirt or a coat's tails, and a cape.
#pragma once

#include "dressing/dress_form.h"

namespace sinew::dressing {

/// Adds nodes for the chains to `character`, and hands the hanging cloth's weights over to them. `garment` is bound to
/// the form's skin, and its influences go on to be positions in `joints`, to which the new joints are added. `cloth` is
/// its soup. No more than `spare` joints are made. Returns the number of chains.
std::size_t add_cloth_chains(const DressForm& form, const MeshSoup& cloth, std::size_t spare, Scene& garment,
                             std::vector<Index>& joints, Scene& character, Warnings& warnings);

} // namespace sinew::dressing
