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

enum class WarningKind {
    other,        ///< None of the kinds below, such as a plugin's own warning.
    missing_file, ///< A file that the input names could not be read.
    repaired,     ///< The input breaks a rule, and was mended.
    left_out,     ///< Something in the input is not in the result.
    approximated, ///< The result holds it, but not exactly.
    guessed,      ///< The input does not say, so the likeliest reading was taken.
    unused,       ///< An option had no effect.
    unsure,       ///< A doubt about a rig or a motion, which may be wrong.
};

/// Something that a job left out or had to guess. A function's warnings are part of what it returns.
struct Warning {
    WarningKind kind = WarningKind::other;
    std::string text{}; ///< One UTF-8 line.

    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

/// Such as "missing-file".
[[nodiscard]] std::string_view to_string(WarningKind kind);

/// As the command prints it: `hero.mtl:3: texture "skin.png" not found [missing-file]`.
[[nodiscard]] std::string to_string(const Warning& warning);

/// Adds `more` to `warnings`. A `subject`, such as a file's name, leads each text.
void append(Warnings& warnings, const Warnings& more, std::string_view subject = {});

/// Told how far a job is, from 0 to 1, on the thread that started it. Return false to cancel. May be empty.
using Progress = std::function<bool(std::string_view stage, float done)>;

} // namespace sinew
