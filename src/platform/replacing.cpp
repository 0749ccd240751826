#include "platform/replacing.h"

#include "platform/fail.h"
#include "platform/unfinished.h"

#include <sinew/files.h>

#include <random>
#include <vector>

#ifdef _WIN32
#include <windows.h>
#endif

namespace sinew {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

std::error_code move_over(const fs::path& from, const fs::path& to) {
    const bool moved = MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
    return {moved ? 0 : static_cast<int>(GetLastError()), std::system_category()};
}

std::error_code keep_as(const fs::path& file, const fs::path& backup) {
    return move_over(file, backup);
}

void copy_permissions(const fs::path& /*from*/, const fs::path& /*to*/) {}

#else

std::error_code move_over(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    return error;
}

/// With a link, where the disk has those, the file's name is never vacant.
std::error_code keep_as(const fs::path& file, const fs::path& backup) {
    std::error_code error;
    fs::create_hard_link(file, backup, error);
    return error ? move_over(file, backup) : error;
}

void copy_permissions(const fs::path& from, const fs::path& to) {
    std::error_code error;
    if (const fs::file_status old = fs::status(from, error); !error) {
        fs::permissions(to, old.permissions(), error);
    }
}

#endif

/// What it takes to undo one replacement.
struct Undoing {
    fs::path target;
    fs::path backup{}; ///< Empty where there was no old file.
    bool is_replaced = false;
};

std::error_code replace_file(const Replacement& file, bool keeps_old, Undoing& undoing) {
    copy_permissions(file.target, file.temporary);
    if (std::error_code absent; keeps_old && fs::is_regular_file(file.target, absent)) {
        const fs::path backup = temporary_beside(file.target);
        if (const std::error_code error = keep_as(file.target, backup)) {
            return error;
        }
        undoing.backup = backup;
    }
    const std::error_code error = move_over(file.temporary, file.target);
    undoing.is_replaced = !error;
    return error;
}

void undo(const Undoing& undoing) {
    std::error_code ignored;
    if (undoing.backup.empty()) {
        if (undoing.is_replaced) {
            fs::remove(undoing.target, ignored);
        }
    } else if (!move_over(undoing.backup, undoing.target)) {
        fs::remove(undoing.backup, ignored); // Renaming a link over its twin leaves both.
    }
}

} // namespace

fs::path temporary_beside(const fs::path& target) {
    std::random_device dice;
    return target.parent_path() / fmt::format(".sinew-{:08x}{:08x}.tmp", dice(), dice());
}

void replace_files(std::span<const Replacement> files) {
    const Uninterrupted step;
    std::vector<Undoing> done;
    for (const Replacement& file : files) {
        // Nothing can fail after the last.
        if (const std::error_code error =
                replace_file(file, &file != &files.back(), done.emplace_back(Undoing{file.target}))) {
            for (; !done.empty(); done.pop_back()) {
                undo(done.back());
            }
            fail_to_write(file.target, error.message());
        }
    }
    for (const Undoing& undoing : done) {
        if (std::error_code ignored; !undoing.backup.empty()) {
            fs::remove(undoing.backup, ignored);
        }
    }
}

void hide_file([[maybe_unused]] const fs::path& file) {
#ifdef _WIN32
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_HIDDEN);
#endif
}

void fail_to_write(const fs::path& target, std::string_view cause) {
    fail(ErrorKind::io, "{}: cannot write: {}", to_utf8(target), cause);
}

} // namespace sinew
