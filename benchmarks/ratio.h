// Timing Sinew against a baseline in the same run, as one row of a Markdown table.
#pragma once

#include <functional>
#include <string_view>

namespace sinew::bench {

using Work = std::function<void()>;

/// The least time, in seconds, of `rounds` runs.
[[nodiscard]] double least_seconds(int rounds, const Work& work);

/// Runs the two in turns, so that both meet the same load, and prints the ratio of their least times.
void compare(std::string_view work, std::string_view baseline_name, int rounds, const Work& baseline, const Work& ours);

/// Prints a row of figures that the caller has worded.
void print_row(std::string_view work, std::string_view baseline, std::string_view ours, std::string_view result);

/// Ends the program with a message unless the two sides gave the same result.
void require(bool holds, std::string_view what);

} // namespace sinew::bench
