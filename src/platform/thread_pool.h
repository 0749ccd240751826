// The threads that all parallel loops share. They start when first needed, and sleep between loops.
#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// Calls `task` on this thread, and on up to `helpers` others that come free before that call returns. Returns once
/// every call has. `task` may not throw. Several threads may call this at once.
void run_with_helpers(std::size_t helpers, const std::function<void()>& task);

} // namespace sinew
