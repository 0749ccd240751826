// Sharing a loop among the processor's cores.
#pragma once

#include <sinew/threads.h>

#include <functional>

namespace sinew {

/// The part of `parallel_for` that is no template.
void share_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(begin, end)` for consecutive ranges of `grain` items that together cover `count`. The ranges are the
/// same on any number of threads, and are started in order. The caller's thread takes part. Where several calls
/// throw, the earliest range's exception is rethrown. Once the threads have started, it allocates nothing.
template <typename Work>
void parallel_for(std::size_t count, std::size_t grain, Work&& work) {
    share_ranges(count, grain, std::ref(work));
}

} // namespace sinew
