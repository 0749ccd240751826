#include "platform/thread_pool.h"

#ifdef _WIN32

#include <windows.h>

namespace sinew {

// The system's pool, since a DLL that joins threads of its own while it is unloaded waits for ever.
void run_with_helpers(std::size_t helpers, const std::function<void()>& task) {
    const PTP_WORK_CALLBACK call = [](PTP_CALLBACK_INSTANCE, void* context, PTP_WORK) {
        (*static_cast<const std::function<void()>*>(context))();
    };
    PTP_WORK work = CreateThreadpoolWork(call, const_cast<std::function<void()>*>(&task), nullptr);
    for (std::size_t i = 0; work != nullptr && i < helpers; ++i) {
        SubmitThreadpoolWork(work);
    }
    task();
    if (work != nullptr) {
        WaitForThreadpoolWorkCallbacks(work, TRUE); // Those that have not started are cancelled.
        CloseThreadpoolWork(work);
    }
}

} // namespace sinew

#else

#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <pthread.h>

namespace sinew {
namespace {

class ThreadPool {
public:
    void run(std::size_t helpers, const std::function<void()>& task) {
        Offer offer{task, helpers};
        std::unique_lock lock(lock_);
        grow_to(helpers);
        offers_.push_back(&offer);
        lock.unlock();
        for (std::size_t i = 0; i < helpers; ++i) {
            offered_.notify_one();
        }
        task();
        lock.lock();
        std::erase(offers_, &offer);
        finished_.wait(lock, [&offer] { return offer.running == 0; });
    }

    /// Ends the threads. Later tasks run on their callers alone.
    void stop() {
        std::unique_lock lock(lock_);
        stopped_ = true;
        std::vector<std::thread> threads = std::move(threads_);
        offers_.shrink_to_fit();
        lock.unlock();
        offered_.notify_all();
        for (std::thread& thread : threads) {
            thread.get_id() == std::this_thread::get_id() ? thread.detach() : thread.join(); // A task may call exit.
        }
    }

private:
    struct Offer {
        const std::function<void()>& task;
        std::size_t places = 0; ///< For further helpers.
        std::size_t running = 0;
    };

    void grow_to(std::size_t count) {
        try {
            while (!stopped_ && threads_.size() < count) {
                threads_.emplace_back([this] { serve(); });
            }
        } catch (const std::system_error&) {
            return; // The threads that did start share the work.
        }
    }

    void serve() {
        std::unique_lock lock(lock_);
        while (true) {
            offered_.wait(lock, [this] { return stopped_ || !offers_.empty(); });
            if (stopped_) {
                return;
            }
            Offer& offer = *offers_.front();
            ++offer.running;
            if (--offer.places == 0) {
                offers_.erase(offers_.begin());
            }
            lock.unlock();
            offer.task();
            lock.lock();
            if (--offer.running == 0) {
                finished_.notify_all();
            }
        }
    }

    std::mutex lock_;
    std::condition_variable offered_;
    std::condition_variable finished_;
    std::vector<Offer*> offers_;
    std::vector<std::thread> threads_;
    bool stopped_ = false;
};

/// The pool is never destroyed, since the destructor of another static may still run a loop.
alignas(ThreadPool) std::byte pool_storage[sizeof(ThreadPool)]; // NOLINT(*-avoid-c-arrays)

ThreadPool* start_pool() {
    return std::construct_at(reinterpret_cast<ThreadPool*>(pool_storage));
}

ThreadPool& shared_pool() {
    static ThreadPool* const pool = [] {
        // A child has none of the threads, and one of them may hold the lock, so it starts afresh.
        pthread_atfork(nullptr, nullptr, [] { start_pool(); });
        return start_pool();
    }();
    // At exit, and when a shared library that holds this code is unloaded.
    static const std::unique_ptr<ThreadPool, void (*)(ThreadPool*)> stopper(pool, [](ThreadPool* p) { p->stop(); });
    return *pool;
}

} // namespace

void run_with_helpers(std::size_t helpers, const std::function<void()>& task) {
    if (helpers == 0) {
        task();
    } else {
        shared_pool().run(helpers, task);
    }
}

} // namespace sinew

#endif
