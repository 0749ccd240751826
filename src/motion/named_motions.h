// Looking up one of Sinew's own motions without reading them all.
#pragma once

#include <sinew/motions.h>

namespace sinew {

/// As `named_motion`, but null where there is none.
[[nodiscard]] const NamedMotion* find_named_motion(std::string_view name);

} // namespace sinew
