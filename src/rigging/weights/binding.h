// Binding to a `Body` that was fitted to the mesh, so that nothing is guessed twice.
#pragma once

#include "body/body.h"
#include "perception/votes.h"

#include <sinew/bind.h>

namespace sinew::rigging::weights {

/// As `bind(scene, skeleton, options)`. `body` is complete, its joints' nodes are those of `skeleton`, and it is in
/// that scene's bind pose, from whose space `Body::from_scene` leads to its own.
///
/// `still` is empty, or has an entry for each vertex: by the nodes that have a mesh, and then by their primitives. The
/// vertices that it marks, such as a base's, take no part in the solve. They follow a joint "Base" outside the body,
/// which becomes the last node and the skin's last joint.
///
/// `votes` may be empty. Their points are in the scene's space, and keep a bone from skin that is another part's.
BindReport bind_body(Scene& scene, const Scene& skeleton, const Body& body, const std::vector<bool>& still,
                     std::span<const perception::Vote> votes, const BindOptions& options);

} // namespace sinew::rigging::weights
