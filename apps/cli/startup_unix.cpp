#include "startup.h"

#include <sinew/files.h>

#include <csignal>

#include <fcntl.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace sinew::cli {
namespace {

extern "C" void stop_without_litter(int signal) {
    OutputFile::discard_all();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

std::vector<std::string> prepare_process(int count, char** words) {
#ifdef __GLIBC__ // Freed memory is used again, and not handed to the system to be cleared anew, which halves the page
                 // faults.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
    std::signal(SIGXFSZ, SIG_IGN); // A write past the file size limit then fails like one to a full disk.
    std::signal(SIGINT, stop_without_litter);
    std::signal(SIGTERM, stop_without_litter);
    for (const int signal : {SIGHUP, SIGPIPE}) {
        if (std::signal(signal, stop_without_litter) == SIG_IGN) { // As under nohup.
            std::signal(signal, SIG_IGN);
        }
    }
    // An output would otherwise take a closed stream's number, and get the report written into it.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) == -1) {
            ::open("/dev/null", O_RDONLY);
        }
    }
    return {words + 1, words + count};
}

} // namespace sinew::cli
