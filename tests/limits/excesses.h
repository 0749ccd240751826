// Files that are past a limit, for the test that they are refused and the benchmark of how soon.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace sinew::test {

struct Excess {
    std::string file_name;
    std::string refusal; ///< Part of the error.
    std::function<void(const std::filesystem::path&)> write;
};

[[nodiscard]] std::vector<Excess> excesses();

/// A shell's line on which `sinew` reads `file` with at most 1 GB of address space.
[[nodiscard]] std::string capped_reading(const std::filesystem::path& sinew, const std::filesystem::path& file);

} // namespace sinew::test
