// The swing of a body's tails, ears and loose chains.
#pragma once

#include "body/body.h"

namespace sinew {

/// Bakes springs into `clip`, for each such chain of `body` in which it turns no joint. They collide with the body's
/// flesh and its floor. A clip that ends in its first pose, but for its travel, still does. The cost is linear in the
/// clip's length, and nothing for a body with no such chain.
void bake_springs(const Scene& scene, const Body& body, Clip& clip);

} // namespace sinew
