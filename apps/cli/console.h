// What the command says. Results go to standard output, and all else to standard error. Threads may share it.
#pragma once

#include <sinew/error.h>

#include <string>
#include <string_view>

namespace sinew::cli {

/// `text` with its control characters spelled out, so that a name from a file cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// Each of these writes one line, through `printable`.
void print(std::string_view line);
void note(std::string_view line);
void warn(std::string_view line);
void print_error(std::string_view line);

/// Writes the program's own text, such as its help, to standard output as it is.
void print_text(const std::string& text);

/// Throws `io` where anything that was printed did not reach standard output.
void require_printed();

/// Shows a bar on standard error where that is a terminal. The next line of output, or `done` of 1, removes it.
void show_progress(std::string_view stage, float done);

} // namespace sinew::cli
