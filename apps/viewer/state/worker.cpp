#include "worker.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace sinew::viewer {

struct Worker::Job {
    std::mutex mutex; // Guards the status.
    Status status;
    std::atomic<bool> cancelled = false;
    std::atomic<bool> ended = false;
    std::function<void()> result;
    std::exception_ptr failure;
    std::thread thread;

    void run(const Work& work) {
        try {
            result = work([this](std::string_view stage, float done) {
                const std::lock_guard lock(mutex);
                status.stage = stage;
                status.done = done;
                return !cancelled;
            });
        } catch (...) {
            failure = std::current_exception();
        }
        ended = true;
    }
};

Worker::Worker() = default;

Worker::~Worker() {
    if (busy()) {
        cancel();
        job_->thread.join();
    }
}

void Worker::start(std::string title, Work work, bool cancellable) {
    auto job = std::make_unique<Job>();
    job->status = {.title = std::move(title), .cancellable = cancellable};
    job->thread = std::thread(&Job::run, job.get(), std::move(work));
    job_ = std::move(job);
}

Worker::Status Worker::status() const {
    const std::lock_guard lock(job_->mutex);
    Status status = job_->status;
    if (job_->cancelled) {
        status.stage = "cancelling";
    }
    return status;
}

void Worker::cancel() {
    if (busy() && status().cancellable) {
        job_->cancelled = true;
    }
}

bool Worker::finish() {
    if (!busy() || !job_->ended) {
        return false;
    }
    const std::unique_ptr<Job> job = std::move(job_);
    job->thread.join();
    if (job->cancelled) {
        throw Error(ErrorKind::cancelled, "Cancelled");
    }
    if (job->failure) {
        std::rethrow_exception(job->failure);
    }
    job->result();
    return true;
}

} // namespace sinew::viewer
