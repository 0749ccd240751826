// Throwing an `Error`, or adding a warning, with a formatted message.
#pragma once

#include <sinew/error.h>

#include <fmt/format.h>

namespace sinew {

/// The part of `fail` that is no template, which keeps each call site small.
[[noreturn]] void throw_error(ErrorKind kind, fmt::string_view format, fmt::format_args arguments);

template <typename... Arguments>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw_error(kind, format, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
void warn(Warnings& warnings, WarningKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    warnings.push_back({kind, fmt::vformat(format, fmt::make_format_args(arguments...))});
}

/// Calls `progress` where there is one, and throws `cancelled` where it says to stop.
void report(const Progress& progress, std::string_view stage, float done);

} // namespace sinew
