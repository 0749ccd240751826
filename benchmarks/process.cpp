#include "process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sinew::bench {
namespace {

Cost run_child(const Work& work) {
    int status = -1;
    rusage usage{};
    const double seconds = least_seconds(1, [&] {
        const pid_t child = fork();
        if (child == 0) {
            work();
            _exit(0);
        }
        require(child > 0 && wait4(child, &status, 0, &usage) == child, "a child process did not start");
    });
    return {seconds, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6, WIFEXITED(status) ? WEXITSTATUS(status) : -1};
}

} // namespace

Cost run_apart(const Work& work) {
    const Cost cost = run_child(work);
    require(cost.status == 0, "a child process failed");
    return cost;
}

Cost run_command(std::vector<std::string> words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        pointers[i] = words[i].data();
    }
    return run_child([&pointers] {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execvp(pointers[0], pointers.data());
        _exit(127);
    });
}

} // namespace sinew::bench
