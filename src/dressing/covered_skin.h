// Removing the skin that a garment hides, so that it cannot poke through.
#pragma once

#include "dressing/dress_form.h"

namespace sinew::dressing {

/// For each node of the form, and each of its primitives, a mark for each vertex. Empty for a node that has none.
using VertexMarks = std::vector<std::vector<std::vector<bool>>>;

/// Marks the form's vertices that opaque cloth covers closely from all sides. Cloth that swings covers nothing, and
/// that is cloth with a joint past those of the form's skin. Returns how many triangles have only such vertices.
std::size_t mark_covered(const DressForm& form, const MeshSoup& cloth, const Scene& garment, VertexMarks& marks);

/// Removes the triangles whose corners are all marked. A mesh keeps its last triangle.
void remove_covered(Scene& character, const VertexMarks& marks);

} // namespace sinew::dressing
