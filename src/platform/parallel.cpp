#include "platform/parallel.h"

#include "platform/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>

namespace sinew {
namespace {

/// A loop inside a parallel loop runs on its own thread alone, as the cores are taken.
thread_local bool inside_parallel_loop = false;

std::atomic<std::size_t> chosen_thread_count = 0;

} // namespace

std::size_t thread_count() {
    constexpr std::size_t most = 256;
    if (const std::size_t chosen = chosen_thread_count; chosen > 0) {
        return std::min(chosen, most);
    }
    const char* setting = std::getenv("SINEW_THREADS");
    const long wanted = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    static const std::size_t cores = std::thread::hardware_concurrency();
    return std::clamp<std::size_t>(wanted > 0 ? static_cast<std::size_t>(wanted) : cores, 1, most);
}

void set_thread_count(std::size_t count) {
    chosen_thread_count = count;
}

void share_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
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
    run_with_helpers(threads - 1, std::ref(take_ranges));
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace sinew
