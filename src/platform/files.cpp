#include "platform/replacing.h"
#include "platform/unfinished.h"

#include <sinew/files.h>
#include <sinew/output_set.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace sinew {
namespace {

namespace fs = std::filesystem;

std::string errno_text() {
    return std::generic_category().message(errno);
}

#ifdef _WIN32

/// Windows deletes an open file only if it was opened to allow that, which `_wfopen` does not do.
std::FILE* create_new(const fs::path& path) {
    HANDLE handle = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_DELETE, nullptr, CREATE_NEW,
                                FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        errno = GetLastError() == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return nullptr;
    }
    return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), 0), "wb");
}

bool is_write_protected(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
}

#else

std::FILE* create_new(const fs::path& path) {
    return std::fopen(path.c_str(), "wbxe");
}

/// Root has access to every file, so the permissions count too.
bool is_write_protected(const fs::path& path) {
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    std::error_code ignored;
    return (fs::status(path, ignored).permissions() & writable) == fs::perms::none ||
           (::access(path.c_str(), W_OK) != 0 && errno == EACCES);
}

#endif

} // namespace

OutputFile::OutputFile(fs::path target) : target_(std::move(target)) {
    std::error_code error;
    const fs::file_type type = fs::status(target_, error).type();
    if (!error && type != fs::file_type::regular) {
        fail(type == fs::file_type::directory ? "it is a folder" : "it is a device or a pipe");
    }
    if (!error && is_write_protected(target_)) { // Renaming over it would succeed.
        fail("it is write-protected");
    }
    if (!error && fs::is_symlink(target_, error)) {
        target_ = real_path(target_);
    }
    temporary_ = temporary_beside(target_);
    const Uninterrupted step;
    add_unfinished(temporary_);
    file_ = create_new(temporary_);
    if (file_ == nullptr) {
        const std::string cause = errno == ENOENT ? "its folder does not exist" : errno_text();
        remove_unfinished(temporary_);
        fail(cause);
    }
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) {
        std::fclose(file_);
    }
    if (std::error_code ignored; !temporary_.empty()) {
        fs::remove(temporary_, ignored);
        remove_unfinished(temporary_);
    }
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
    if (file_ == nullptr) {
        fail("it is already closed");
    }
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        fail(errno_text());
    }
}

void OutputFile::write(std::string_view text) {
    write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void OutputFile::close() {
    if (file_ != nullptr && std::fclose(std::exchange(file_, nullptr)) != 0) {
        fail(errno_text());
    }
}

void OutputFile::commit() {
    close();
    if (!OutputSet::hold(temporary_, target_)) {
        replace_files(std::array{Replacement{temporary_, target_}});
    }
    remove_unfinished(temporary_);
    temporary_.clear();
}

void OutputFile::fail(const std::string& cause) const {
    fail_to_write(target_, cause);
}

void write_file(const fs::path& target, std::span<const std::uint8_t> bytes) {
    OutputFile file(target);
    file.write(bytes);
    file.commit();
}

void write_file(const fs::path& target, std::string_view text) {
    write_file(target, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

} // namespace sinew
