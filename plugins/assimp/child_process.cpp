#include "child_process.h"

#include <array>
#include <memory>
#include <stdexcept>

#ifdef _WIN32
#include <windows.h>
#else
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace assimp_plugin {
namespace {

constexpr int patience_ms = 100;
using Block = std::array<char, 1U << 16U>;

} // namespace

#ifdef _WIN32

std::vector<char> output_of(const std::string& program, const std::string& argument,
                            const std::function<bool()>& keep_waiting) {
    const std::string line = '"' + program + ".exe\" \"" + argument + '"'; // No path on Windows holds a quote.
    std::wstring wide(line.size() + 1, L'\0');
    MultiByteToWideChar(CP_UTF8, 0, line.c_str(), -1, wide.data(), static_cast<int>(wide.size()));

    using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    STARTUPINFOW start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE pipe = nullptr;
    PROCESS_INFORMATION child{};
    const bool started = CreatePipe(&pipe, &start.hStdOutput, &inherited, 16 * sizeof(Block)) &&
                         CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr,
                                        nullptr, &start, &child);
    const std::array<Handle, 3> handles{
        {{pipe, CloseHandle}, {start.hStdOutput, CloseHandle}, {child.hThread, CloseHandle}}};
    if (!started) {
        throw std::runtime_error("cannot start " + program);
    }
    const auto end_child = [](HANDLE process) {
        TerminateProcess(process, 1);
        CloseHandle(process);
    };
    const std::unique_ptr<void, decltype(end_child)> process(child.hProcess, end_child);

    std::vector<char> output;
    Block block;
    for (bool ended = false; keep_waiting();) {
        DWORD count = 0;
        if (PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) && count > 0 &&
            ReadFile(pipe, block.data(), sizeof block, &count, nullptr)) {
            output.insert(output.end(), block.data(), block.data() + count);
        } else if (ended) {
            break;
        } else {
            ended = WaitForSingleObject(child.hProcess, output.empty() ? patience_ms : 1) != WAIT_TIMEOUT;
        }
    }
    return output;
}

#else

std::vector<char> output_of(const std::string& program, const std::string& argument,
                            const std::function<bool()>& keep_waiting) {
    struct Child {
        std::array<int, 2> pipe{-1, -1};
        pid_t id = 0;

        ~Child() {
            close(pipe[0]);
            if (id > 0 && kill(id, SIGKILL) == 0) {
                waitpid(id, nullptr, 0);
            }
        }
    } child;
    if (pipe2(child.pipe.data(), O_CLOEXEC) != 0) {
        throw std::runtime_error("cannot start " + program);
    }
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, child.pipe[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const std::array<const char*, 3> words{program.c_str(), argument.c_str(), nullptr};
    const int error =
        posix_spawn(&child.id, words[0], &streams, nullptr, const_cast<char* const*>(words.data()), environ);
    posix_spawn_file_actions_destroy(&streams);
    close(child.pipe[1]);
    if (error != 0) {
        child.id = 0;
        throw std::runtime_error("cannot start " + program);
    }

    std::vector<char> output;
    Block block;
    while (keep_waiting()) {
        if (pollfd wanted{child.pipe[0], POLLIN, 0}; poll(&wanted, 1, patience_ms) > 0) {
            const ssize_t count = read(child.pipe[0], block.data(), block.size());
            if (count > 0) {
                output.insert(output.end(), block.data(), block.data() + count);
            } else if (count == 0 || errno != EINTR) {
                break;
            }
        }
    }
    return output;
}

#endif

} // namespace assimp_plugin
