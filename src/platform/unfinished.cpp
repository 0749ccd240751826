#include "platform/unfinished.h"

#include <sinew/files.h>
#include <sinew/output_set.h>

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <csignal>
#include <unistd.h>
#endif

namespace sinew {
namespace {

using NativeName = const std::filesystem::path::value_type*;
using SteadyClock = std::chrono::steady_clock;

/// A list that only grows, which a signal handler can read without a lock.
struct UnfinishedNames {
    std::array<std::atomic<NativeName>, 256> slots{};
    std::atomic<UnfinishedNames*> next{};
};

UnfinishedNames unfinished_names;
std::mutex unfinished_lock; ///< Among those who change the list.

std::atomic<int> uninterrupted_threads = 0;
std::atomic<SteadyClock::rep> held_up_until = 0; ///< No `Uninterrupted` starts before then.
thread_local int uninterrupted_depth = 0;

SteadyClock::rep ticks_from_now(std::chrono::seconds delay = {}) {
    return (SteadyClock::now() + delay).time_since_epoch().count();
}

void pause_briefly() {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

/// Puts `to` in the first slot that holds `from`. The list grows where that is an empty one.
void replace_unfinished(NativeName from, NativeName to) {
    const Uninterrupted step;
    const std::scoped_lock lock(unfinished_lock);
    for (UnfinishedNames* names = &unfinished_names; names != nullptr; names = names->next) {
        for (std::atomic<NativeName>& slot : names->slots) {
            if (slot == from) {
                slot = to;
                return;
            }
        }
        if (from == nullptr && names->next == nullptr) {
            names->next = new UnfinishedNames;
        }
    }
}

#ifdef _WIN32

std::atomic<HANDLE> child_processes = nullptr;

void block_signals() {} // Ctrl-C comes on a thread of its own.
void unblock_signals() {}

void end_children() {
    if (HANDLE job = child_processes; job != nullptr && TerminateJobObject(job, 1) != 0) {
        Sleep(200); // They close their files a moment later.
    }
}

bool delete_now(NativeName name) {
    return DeleteFileW(name) != 0 || RemoveDirectoryW(name) != 0;
}

#else

thread_local sigset_t blocked_before;

void block_signals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &blocked_before);
}

void unblock_signals() {
    pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
}

void end_children() {} // An open file can be deleted, and a child ends with its input.

bool delete_now(NativeName name) {
    return ::unlink(name) == 0 || ::rmdir(name) == 0;
}

#endif

/// Returns whether it deleted any.
bool delete_unfinished() {
    bool deleted = false;
    for (const UnfinishedNames* names = &unfinished_names; names != nullptr; names = names->next) {
        for (const std::atomic<NativeName>& slot : names->slots) {
            const NativeName name = slot;
            deleted = (name != nullptr && delete_now(name)) || deleted;
        }
    }
    return deleted;
}

} // namespace

void add_unfinished(const std::filesystem::path& path) {
    replace_unfinished(nullptr, path.c_str());
}

void remove_unfinished(const std::filesystem::path& path) {
    replace_unfinished(path.c_str(), nullptr);
}

UnfinishedPath::UnfinishedPath(std::filesystem::path path) : path_(std::move(path)) {
    add_unfinished(path_);
}

UnfinishedPath::~UnfinishedPath() {
    remove_unfinished(path_);
}

Uninterrupted::Uninterrupted() {
    if (uninterrupted_depth++ > 0) {
        return;
    }
    block_signals();
    for (++uninterrupted_threads; ticks_from_now() < held_up_until; ++uninterrupted_threads) {
        --uninterrupted_threads;
        pause_briefly();
    }
}

Uninterrupted::~Uninterrupted() {
    if (--uninterrupted_depth == 0) {
        --uninterrupted_threads;
        unblock_signals();
    }
}

#ifdef _WIN32
void end_on_interruption(void* process) {
    static HANDLE job = child_processes = CreateJobObjectW(nullptr, nullptr);
    AssignProcessToJobObject(job, process);
}
#endif

void OutputFile::discard_all() noexcept {
    // The wait has an end, since a step may need a lock that the interrupted thread holds.
    const SteadyClock::rep patience = ticks_from_now(std::chrono::seconds(10));
    held_up_until = std::numeric_limits<SteadyClock::rep>::max();
    while (uninterrupted_threads > 0 && ticks_from_now() < patience) {
        pause_briefly();
    }
    end_children();
    constexpr int deepest_folder = 32;
    for (int pass = 0; pass < deepest_folder && delete_unfinished(); ++pass) { // A folder goes once it is empty.
    }
    held_up_until = ticks_from_now(std::chrono::seconds(1)); // By then the program has ended.
}

} // namespace sinew
