// The files that a program must delete if it is interrupted. `OutputFile::discard_all` does that.
#pragma once

#include <cstdint>
#include <filesystem>

namespace sinew {

/// `path` must stay where and as it is until it is removed again.
void add_unfinished(const std::filesystem::path& path);
void remove_unfinished(const std::filesystem::path& path);

/// An interruption waits for the end of this object, so that it never finds a step half done. Keep it short.
class Uninterrupted {
public:
    Uninterrupted();
    ~Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
};

#ifdef _WIN32
/// Lets an interruption first end this child, since Windows deletes no file that it holds open.
void end_on_interruption(void* process);
#endif

} // namespace sinew
