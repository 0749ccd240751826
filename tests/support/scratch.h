// Files for tests: a folder that cleans up after itself, the shared corpus, and the built command.
#pragma once

#include <sinew/scene.h>

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sinew {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name.
inline void PrintTo(const Warning& warning, std::ostream* out) {
    *out << to_string(warning);
}

} // namespace sinew

namespace sinew::test {

/// Each file in and below a folder, by its path from there.
using FolderContent = std::map<std::string, std::string>;

/// A new, empty folder, removed with all that is in it.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const;

    /// Writes a file, and the folders that lead to it.
    std::filesystem::path write(std::string_view name, std::string_view content) const;
    [[nodiscard]] std::string read(std::string_view name) const;
    [[nodiscard]] FolderContent content() const;

private:
    std::filesystem::path folder_;
};

/// The message of the `Error` that `work` throws, or "no error".
[[nodiscard]] std::string error_of(const std::function<void()>& work);

[[nodiscard]] testing::AssertionResult contains(std::string_view text, std::string_view part);

/// Whether any of the warnings contains `part`.
[[nodiscard]] testing::AssertionResult contains(const Warnings& warnings, std::string_view part);

/// A path in ../shared, which only the project's maintainers have.
[[nodiscard]] std::filesystem::path shared(std::string_view name = "");

#define SKIP_WITHOUT_SHARED()                                                                                          \
    if (!std::filesystem::exists(sinew::test::shared("corpus"))) {                                                     \
        GTEST_SKIP() << "../shared is absent, so its corpus cannot be read";                                           \
    }

struct CommandResult {
    int status = 0;
    std::string output;
    std::string errors;
};

/// Runs the built command through the system's shell. The test program needs `add_dependencies(NAME sinew)`.
[[nodiscard]] CommandResult run_sinew(const std::vector<std::filesystem::path>& arguments);

/// The mannequin, playing one of the humanoid motions.
[[nodiscard]] Scene builtin_motion(std::string_view name);

} // namespace sinew::test
