// A figure that is worked out off the interface's thread, for whatever is being shown.
#pragma once

#include <future>
#include <optional>

namespace sinew::viewer {

template <typename Key, typename Result>
class Background {
public:
    /// The result for `key`, or null until `make` has given it. Where that throws, the result is an empty one.
    template <typename Make>
    const Result* get(const Key& key, const Make& make, bool wait = false) {
        collect(wait);
        if (key_ != key && !running_.valid()) {
            key_ = key;
            running_ = std::async(std::launch::async, make);
            collect(wait);
        }
        return key_ == key && !running_.valid() ? &result_ : nullptr;
    }

    /// Whether a result is on its way.
    [[nodiscard]] bool busy() const {
        return running_.valid() && running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    }

private:
    void collect(bool wait) {
        if (running_.valid() && (wait || !busy())) {
            try {
                result_ = running_.get();
            } catch (const std::exception&) {
                result_ = {};
            }
        }
    }

    Key key_{};
    Result result_{};
    std::future<Result> running_;
};

} // namespace sinew::viewer
