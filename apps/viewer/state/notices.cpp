#include "notices.h"

#include <sinew/error.h>

#include <utility>

namespace sinew::viewer {

Warnings without(Warnings warnings, const Warnings& known) {
    std::erase_if(warnings, [&](const Warning& warning) { return std::ranges::count(known, warning) > 0; });
    return warnings;
}

void Notices::post(LogLevel level, std::string_view text) {
    constexpr std::size_t most_shown = 4;
    if (listener_) {
        listener_(level, text);
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
    notices_.push_back({level, std::string(text), std::chrono::steady_clock::now()});
    if (notices_.size() > most_shown) {
        notices_.erase(notices_.begin());
    }
    changed_ = true;
}

void Notices::warn(const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        post(LogLevel::warning, warning.text);
    }
}

void Notices::dismiss(const std::string& text) {
    const std::lock_guard lock(mutex_);
    changed_ |= std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; }) > 0;
}

void Notices::dismiss_all() {
    const std::lock_guard lock(mutex_);
    notices_.clear();
    changed_ = true;
}

bool Notices::refresh() {
    const auto expired = [now = std::chrono::steady_clock::now()](const Notice& notice) {
        const std::chrono::seconds life(notice.level == LogLevel::info ? 4 : 12);
        return notice.level != LogLevel::error && now - notice.posted > life;
    };
    const std::lock_guard lock(mutex_);
    changed_ |= std::erase_if(notices_, expired) > 0;
    return std::exchange(changed_, false);
}

std::vector<Notice> Notices::shown() const {
    const std::lock_guard lock(mutex_);
    return notices_;
}

} // namespace sinew::viewer
