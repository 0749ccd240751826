// One long job at a time, off the interface's thread.
#pragma once

#include <sinew/error.h>

#include <memory>

namespace sinew::viewer {

class Worker {
public:
    /// Runs on the worker's thread, and returns what is then to be done on the interface's.
    using Work = std::function<std::function<void()>(const Progress&)>;

    struct Status {
        std::string title;
        std::string stage{};
        float done = 0;
        bool cancellable = true;
    };

    Worker();
    /// Cancels the job, and waits for it.
    ~Worker();

    [[nodiscard]] bool busy() const { return job_ != nullptr; }

    /// The worker must not be busy.
    void start(std::string title, Work work, bool cancellable = true);

    /// Of the job that keeps the worker busy.
    [[nodiscard]] Status status() const;

    /// The job's result is then dropped, even where the job does not notice.
    void cancel();

    /// Where the job has ended, applies its result or throws its exception. Returns whether it had ended.
    bool finish();

private:
    struct Job;
    std::unique_ptr<Job> job_;
};

} // namespace sinew::viewer
