// Merging vertices: to close seams, and to make a coarse proxy of a dense mesh. Both take a soup that lies around the
// origin, and whose box has a diagonal of about 1.
#pragma once

#include "geometry/soup.h"

namespace sinew {

/// Closes seams and cracks. Parts that are whole, and only touch, stay apart.
[[nodiscard]] Merged weld(const Soup& soup);

/// The soup itself where it has no more than `vertices`, and otherwise an even, coarser one with about that many.
[[nodiscard]] Merged make_proxy(const Soup& soup, std::size_t vertices);

} // namespace sinew
