// What the viewer has to tell the user.
#pragma once

#include <sinew/plugin_host.h>

#include <chrono>
#include <mutex>

namespace sinew::viewer {

/// The warnings that are not yet `known`.
[[nodiscard]] Warnings without(Warnings warnings, const Warnings& known);

struct Notice {
    LogLevel level;
    std::string text;
    std::chrono::steady_clock::time_point posted;
};

/// The latest few notices. An error stays until it is dismissed, and the others expire. Threads may share them.
class Notices {
public:
    using Listener = std::function<void(LogLevel, std::string_view)>;

    /// `listener` hears of every notice, and may be empty.
    explicit Notices(Listener listener) : listener_(std::move(listener)) {}

    void post(LogLevel level, std::string_view text);
    void warn(const Warnings& warnings);
    void dismiss(const std::string& text);
    void dismiss_all();

    /// Drops what has expired. Returns whether the notices have changed since the last call.
    bool refresh();

    /// The oldest first.
    [[nodiscard]] std::vector<Notice> shown() const;

private:
    Listener listener_;
    mutable std::mutex mutex_;
    std::vector<Notice> notices_;
    bool changed_ = false;
};

} // namespace sinew::viewer
