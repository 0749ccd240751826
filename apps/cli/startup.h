// What the command asks of the operating system before it starts.
#pragma once

#include <string>
#include <vector>

namespace sinew::cli {

/// Readies the console, and sees that an interruption leaves no half-written file. Returns the arguments as UTF-8,
/// without the program's name. On Windows, whose shells leave that to the program, wildcards are expanded.
[[nodiscard]] std::vector<std::string> prepare_process(int count, char** words);

} // namespace sinew::cli
