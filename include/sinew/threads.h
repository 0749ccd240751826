// How many threads the library works on. Results are the same on any number.
#pragma once

#include <cstddef>

namespace sinew {

/// What `set_thread_count` set, or else the environment variable SINEW_THREADS, or else the number of cores.
[[nodiscard]] std::size_t thread_count();

/// The most threads that share a piece of work from now on, the caller's included: with 1, the library starts none.
/// 0 restores the default. Any thread may call it.
void set_thread_count(std::size_t count);

} // namespace sinew
