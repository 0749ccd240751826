#include "long_call.h"

#include <thread>

namespace sinew::python {

// An interpreter that is exiting ends any other thread that asks for the GIL, by unwinding its stack. That would free
// Python objects without the GIL, so such a thread sleeps instead, as it does from Python 3.14 on.
void LongCall::take_gil() const {
    struct Trap {
        bool armed = true;
        ~Trap() {
            if (armed) {
                std::this_thread::sleep_for(std::chrono::years(100));
            }
        }
    } trap;
    PyEval_RestoreThread(thread_);
    trap.armed = false;
}

Progress LongCall::progress() {
    return [this](std::string_view stage, float done) {
        constexpr std::chrono::milliseconds pause(50); // Taking the GIL from a busy thread costs 5.
        if (interruption_ || (done < 1 && std::chrono::steady_clock::now() < next_look_)) {
            return !interruption_;
        }
        take_gil();
        if (PyErr_CheckSignals() == 0 && !callback_.is_none()) {
            Py_XDECREF(PyObject_CallFunction(callback_.ptr(), "sd", std::string(stage).c_str(), double{done}));
        }
        if (PyErr_Occurred() != nullptr) {
            interruption_ = std::make_exception_ptr(py::error_already_set());
        }
        PyEval_SaveThread();
        next_look_ = std::chrono::steady_clock::now() + pause;
        return !interruption_;
    };
}

void LongCall::run(const std::function<void()>& work) {
    std::exception_ptr failure;
    thread_ = PyEval_SaveThread();
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    take_gil();
    if (interruption_ || failure) {
        std::rethrow_exception(interruption_ ? interruption_ : failure);
    }
}

} // namespace sinew::python
