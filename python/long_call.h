// Working without the GIL, and still hearing Ctrl-C.
#pragma once

#include "values.h"

#include <chrono>
#include <exception>

namespace sinew::python {

class LongCall {
public:
    /// `callback` is None, or takes a stage and a share. What it raises ends the call.
    explicit LongCall(py::object callback = py::none()) : callback_(std::move(callback)) {}

    /// For the options of the work.
    [[nodiscard]] Progress progress();

    /// `work` may touch no Python object.
    void run(const std::function<void()>& work);

private:
    void take_gil() const;

    py::object callback_;
    PyThreadState* thread_ = nullptr;
    std::chrono::steady_clock::time_point next_look_{};
    std::exception_ptr interruption_;
};

} // namespace sinew::python
