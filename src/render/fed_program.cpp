#include "render/fed_program.h"

#include "platform/unfinished.h"

#include <sinew/files.h>

#include <array>
#include <utility>

#ifdef _WIN32
#include <windows.h>
#else
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace sinew::drawing {

#ifdef _WIN32

namespace {

HANDLE as_handle(std::intptr_t number) {
    return reinterpret_cast<HANDLE>(number);
}

/// Left to itself, Windows would first look in the current folder.
std::wstring find_on_path(const std::string& name) {
    constexpr DWORD longest = 32768;
    std::wstring folders(longest, L'\0');
    std::wstring found(longest, L'\0');
    if (GetEnvironmentVariableW(L"PATH", folders.data(), longest) == 0) {
        return {};
    }
    found.resize(SearchPathW(folders.c_str(), to_path(name).c_str(), L".exe", longest, found.data(), nullptr));
    return found;
}

} // namespace

FedProgram::FedProgram(const std::vector<std::string>& words, const std::filesystem::path& log) {
    const std::wstring program = find_on_path(words.front());
    std::wstring line;
    for (const std::string& word : words) {
        line += L'"' + to_path(word).native() + L"\" ";
    }
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    STARTUPINFOW start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    HANDLE input = nullptr;
    if (program.empty() || CreatePipe(&start.hStdInput, &input, nullptr, 1U << 20U) == 0) {
        return;
    }
    input_ = reinterpret_cast<std::intptr_t>(input);
    SetHandleInformation(start.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    start.hStdOutput = start.hStdError = CreateFileW(log.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                                     &inherited, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (PROCESS_INFORMATION child{}; CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                                                    CREATE_NO_WINDOW, nullptr, nullptr, &start, &child) != 0) {
        CloseHandle(child.hThread);
        end_on_interruption(child.hProcess);
        process_ = reinterpret_cast<std::intptr_t>(child.hProcess);
    }
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
}

FedProgram::~FedProgram() {
    if (started()) {
        TerminateProcess(as_handle(process_), 1);
    }
    static_cast<void>(wait());
}

void FedProgram::close_input() {
    if (input_ != -1) {
        CloseHandle(as_handle(std::exchange(input_, -1)));
    }
}

bool FedProgram::feed(std::span<const std::uint8_t> bytes) const {
    DWORD count = 0;
    return WriteFile(as_handle(input_), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr) != 0 &&
           count == bytes.size();
}

bool FedProgram::wait() {
    close_input();
    DWORD status = 1;
    if (started()) {
        WaitForSingleObject(as_handle(process_), INFINITE);
        GetExitCodeProcess(as_handle(process_), &status);
        CloseHandle(as_handle(std::exchange(process_, 0)));
    }
    return status == 0;
}

#else

FedProgram::FedProgram(const std::vector<std::string>& words, const std::filesystem::path& log) {
    std::vector<char*> arguments(words.size() + 1, nullptr);
    for (std::size_t i = 0; i < words.size(); ++i) {
        arguments[i] = const_cast<char*>(words[i].c_str());
    }
    // Unlike a pipe, a socket can be written without a signal once its reader is gone.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    input_ = ends[0];
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
    posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    if (pid_t child = 0; posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ) == 0) {
        process_ = child;
    }
    posix_spawn_file_actions_destroy(&streams);
    close(ends[1]);
}

FedProgram::~FedProgram() {
    if (started()) {
        kill(static_cast<pid_t>(process_), SIGKILL);
    }
    static_cast<void>(wait());
}

void FedProgram::close_input() {
    if (input_ != -1) {
        close(static_cast<int>(std::exchange(input_, -1)));
    }
}

bool FedProgram::feed(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = send(static_cast<int>(input_), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes = bytes.subspan(count < 0 ? 0 : count);
    }
    return true;
}

bool FedProgram::wait() {
    close_input();
    int status = 1;
    while (started() && waitpid(static_cast<pid_t>(process_), &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status == 0;
}

#endif

} // namespace sinew::drawing
