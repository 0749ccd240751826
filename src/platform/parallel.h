// Sharing a loop among the processor's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// The number of cores, or the value of the environment variable SINEW_THREADS.
[[nodiscard]] std::size_t thread_count();

/// Calls `work(begin, end)` for consecutive ranges of `grain` items that together cover `count`. The ranges are the
/// same on any number of threads, and are started in order. The caller's thread takes part. Where several calls
/// throw, the earliest range's exception is rethrown.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace sinew
