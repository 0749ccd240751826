// Running work in a process of its own, to learn what it costs.
#pragma once

#include "ratio.h"

#include <string>
#include <vector>

namespace sinew::bench {

struct Cost {
    double seconds = 0;
    double megabytes = 0; ///< At the peak, and never less than this process holds, so keep this one small.
    int status = 0;       ///< The exit status, or -1 after a signal.
};

/// Ends the program unless `work` returns.
Cost run_apart(const Work& work);

/// Runs a program that is found on the PATH. What it prints is dropped.
Cost run_command(std::vector<std::string> words);

} // namespace sinew::bench
