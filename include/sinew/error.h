// How Sinew fails, warns and reports progress.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

enum class ErrorKind {
    io,           ///< A file could not be opened, read or written.
    bad_input,    ///< A file or a scene breaks the rules of its format.
    unsupported,  ///< The input is sound, but this build cannot handle it.
    limit,        ///< The input is past one of the limits in docs/limits.md.
    bad_argument, ///< The caller asked for something that does not exist or makes no sense.
    failed,       ///< The job has no good result, such as a skeleton for a teapot.
    device,       ///< The graphics device is missing or was lost.
    cancelled,    ///< A `Progress` callback returned false.
};

/// What every Sinew function throws. `what()` is one UTF-8 line: the file, the place and the cause.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

private:
    ErrorKind kind_;
};

/// One UTF-8 line for each thing that a job left out or had to guess.
using Warnings = std::vector<std::string>;

/// Told how far a job is, from 0 to 1, on the thread that started it. Return false to cancel. May be empty.
using Progress = std::function<bool(std::string_view stage, float done)>;

} // namespace sinew
