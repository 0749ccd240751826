#include "platform/input_file.h"

#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/memory.h"

#include <sinew/files.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace sinew {
namespace {

#ifdef _WIN32

HANDLE as_handle(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

std::string last_system_error() {
    return std::system_category().message(static_cast<int>(GetLastError()));
}

std::intptr_t open_handle(const std::filesystem::path& path) {
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return reinterpret_cast<std::intptr_t>(
        CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
}

void close_handle(std::intptr_t handle) {
    CloseHandle(as_handle(handle));
}

std::int64_t size_of_file(std::intptr_t handle) {
    LARGE_INTEGER size{};
    return GetFileSizeEx(as_handle(handle), &size) != 0 ? size.QuadPart : -1;
}

std::int64_t read_some(std::intptr_t handle, std::uint64_t offset, std::span<char> buffer) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    DWORD count = 0;
    if (ReadFile(as_handle(handle), buffer.data(), static_cast<DWORD>(buffer.size()), &count, &place) == 0) {
        return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
    }
    return count;
}

#else

std::string last_system_error() {
    return std::generic_category().message(errno);
}

std::intptr_t open_handle(const std::filesystem::path& path) {
    return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

void close_handle(std::intptr_t handle) {
    ::close(static_cast<int>(handle));
}

std::int64_t size_of_file(std::intptr_t handle) {
    struct stat data {};
    return ::fstat(static_cast<int>(handle), &data) == 0 ? data.st_size : -1;
}

std::int64_t read_some(std::intptr_t handle, std::uint64_t offset, std::span<char> buffer) {
    std::int64_t count = 0;
    do {
        count = ::pread(static_cast<int>(handle), buffer.data(), buffer.size(), static_cast<off_t>(offset));
    } while (count < 0 && errno == EINTR);
    return count;
}

#endif

} // namespace

InputFile::InputFile(const std::filesystem::path& path) : name_(to_utf8(path)) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_type type = fs::status(path, error).type();
    if (type == fs::file_type::not_found) {
        fail(ErrorKind::io, "{}: no such file", name_);
    }
    if (!error && type != fs::file_type::regular) {
        fail(ErrorKind::io, "{}: is {}, not a file", name_,
             type == fs::file_type::directory ? "a folder" : "a device or a pipe");
    }
    if (error) {
        fail(ErrorKind::io, "{}: cannot open: {}", name_, error.message());
    }
    handle_ = open_handle(path);
    if (handle_ == -1) {
        fail(ErrorKind::io, "{}: cannot open: {}", name_, last_system_error());
    }
    const std::int64_t size = size_of_file(handle_);
    if (size < 0) {
        const std::string cause = last_system_error();
        close_handle(handle_);
        fail(ErrorKind::io, "{}: cannot open: {}", name_, cause);
    }
    size_ = static_cast<std::uint64_t>(size);
}

InputFile::~InputFile() {
    close_handle(handle_);
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> buffer) const {
    constexpr std::size_t most_at_once = 1U << 30U;
    std::size_t done = 0;
    while (done < buffer.size()) {
        const std::size_t wanted = std::min(most_at_once, buffer.size() - done);
        const std::int64_t count = read_some(handle_, offset + done, buffer.subspan(done, wanted));
        if (count < 0) {
            fail(ErrorKind::io, "{}: cannot read: {}", name_, last_system_error());
        }
        if (count == 0) {
            break;
        }
        done += static_cast<std::size_t>(count);
    }
    return done;
}

std::vector<std::uint8_t> InputFile::read_all() const {
    if (size_ > limits::whole_file_bytes) {
        fail(ErrorKind::limit, "{}: is larger than the limit of {} GB", name_, limits::whole_file_bytes >> 30U);
    }
    std::vector<std::uint8_t> bytes = large_vector<std::uint8_t>(size_);
    bytes.resize(read(0, {reinterpret_cast<char*>(bytes.data()), bytes.size()}));
    return bytes;
}

std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
    return InputFile(path).read_all();
}

} // namespace sinew
