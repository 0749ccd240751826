// The sockets of a body that has been read already.
#pragma once

#include "dressing/figure.h"

#include <sinew/dressing.h>

namespace sinew::dressing {

[[nodiscard]] std::vector<Socket> sockets_of(const Scene& scene, const Figure& figure);

/// The socket's node, which is added where the scene lacks it.
Index socket_node(Scene& scene, const Socket& socket);

} // namespace sinew::dressing
