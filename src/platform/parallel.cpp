#include "platform/parallel.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace sinew {
namespace {

/// A loop inside a parallel loop runs on its own thread alone, as the cores are taken.
thread_local bool inside_parallel_loop = false;

} // namespace

std::size_t thread_count() {
    constexpr long most = 256;
    const char* setting = std::getenv("SINEW_THREADS");
    const long wanted = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    static const long cores = std::thread::hardware_concurrency();
    return static_cast<std::size_t>(std::clamp(wanted > 0 ? wanted : cores, 1L, most));
}

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    grain = std::max<std::size_t>(grain, 1);
    const std::size_t ranges = (count + grain - 1) / grain;
    const std::size_t threads = inside_parallel_loop || ranges < 2 ? 1 : std::min(thread_count(), ranges);
    if (threads == 1) {
        for (std::size_t begin = 0; begin < count; begin += grain) {
            work(begin, std::min(count, begin + grain));
        }
        return;
    }

    std::atomic<std::size_t> next = 0;
    std::mutex failure_lock;
    std::size_t failed_range = ranges;
    std::exception_ptr failure;
    const auto take_ranges = [&] {
        inside_parallel_loop = true;
        for (std::size_t range = next++; range < ranges; range = next++) {
            try {
                work(range * grain, std::min(count, (range + 1) * grain));
            } catch (...) {
                next = ranges;
                const std::scoped_lock lock(failure_lock);
                if (range < failed_range) {
                    failed_range = range;
                    failure = std::current_exception();
                }
            }
        }
        inside_parallel_loop = false;
    };

    std::vector<std::thread> workers;
    workers.reserve(threads - 1);
    for (std::size_t i = 1; i < threads; ++i) {
        try {
            workers.emplace_back(take_ranges);
        } catch (const std::system_error&) {
            break; // The threads that did start share the work.
        }
    }
    take_ranges();
    for (std::thread& worker : workers) {
        worker.join();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace sinew
