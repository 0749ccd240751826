#include "commands.h"
#include "console.h"

#include <sinew/files.h>

#include <csignal>
#include <cstdlib>

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#endif

namespace sinew::cli {
namespace {

void add_commands(Arguments& program) {
    add_info(program);

    add_convert(program);

    add_render(program);

    add_view(program);

    add_bind(program);

    add_rig(program);

    add_animate(program);

    add_motions(program);

    add_plugins(program);
    program.footer("\"sinew COMMAND --help\" lists a command's options.");
}

extern "C" void stop_without_litter(int signal) {
    OutputFile::discard_all();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

#ifdef _WIN32

std::vector<std::string> prepare_process(int /*count*/, char** /*words*/) {
    SetConsoleOutputCP(CP_UTF8);
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) {
        words.push_back(to_utf8(wide[i]));
    }
    LocalFree(wide);
    return words;
}

#else

std::vector<std::string> prepare_process(int count, char** words) {
    std::signal(SIGXFSZ, SIG_IGN); // A write past the file size limit then fails like one to a full disk.
    if (std::signal(SIGHUP, stop_without_litter) == SIG_IGN) { // As under nohup.
        std::signal(SIGHUP, SIG_IGN);
    }
    return {words + 1, words + count};
}

#endif

int run(const std::vector<std::string>& words) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, stop_without_litter);
    }
    try {
        run_command_line(words, add_commands);
        show_progress("", 1);
        return 0;
    } catch (const UsageError& error) {
        print_error(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return 1;
}

} // namespace
} // namespace sinew::cli

int main(int count, char** words) {
    return sinew::cli::run(sinew::cli::prepare_process(count, words));
}
