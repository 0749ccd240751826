#include "ratio.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <limits>

namespace sinew::bench {
namespace {

std::string time_text(double seconds) {
    if (seconds >= 1) {
        return fmt::format("{:.2f} s", seconds);
    }
    return seconds >= 1e-3 ? fmt::format("{:.1f} ms", seconds * 1e3) : fmt::format("{:.0f} µs", seconds * 1e6);
}

} // namespace

double least_seconds(int rounds, const Work& work) {
    double least = std::numeric_limits<double>::infinity();
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
}

void compare(std::string_view work, std::string_view baseline_name, int rounds, const Work& baseline,
             const Work& ours) {
    double theirs = std::numeric_limits<double>::infinity();
    double mine = theirs;
    for (int round = 0; round < rounds; ++round) {
        theirs = std::min(theirs, least_seconds(1, baseline));
        mine = std::min(mine, least_seconds(1, ours));
    }
    print_row(work, fmt::format("{}, {}", baseline_name, time_text(theirs)), time_text(mine),
              fmt::format("{:.1f}x", theirs / mine));
}

void print_row(std::string_view work, std::string_view baseline, std::string_view ours, std::string_view result) {
    fmt::print("| {} | {} | {} | {} |\n", work, baseline, ours, result);
    std::fflush(stdout);
}

void require(bool holds, std::string_view what) {
    if (!holds) {
        fmt::print(stderr, "benchmark failed: {}\n", what);
        std::exit(1);
    }
}

} // namespace sinew::bench
