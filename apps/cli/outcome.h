// What became of one input.
#pragma once

#include <sinew/quality.h>

namespace sinew::cli {

enum class Status { written, skipped, failed };

struct Outcome {
    std::filesystem::path input{};
    std::filesystem::path output{};
    std::filesystem::path preview{};
    Status status = Status::written;
    std::string error{};
    std::vector<std::string> results{};
    Warnings warnings{};
    std::optional<Quality> quality{};      ///< Where it was asked for, and there is a skeleton.
    std::vector<std::uint8_t> thumbnail{}; ///< A PNG, for --report.
};

/// As --json prints it.
[[nodiscard]] std::string json_line(const Outcome& outcome);

/// The HTML page of --report, worst first. `file` is where it will lie.
[[nodiscard]] std::string report_page(std::vector<Outcome> outcomes, const std::filesystem::path& file);

} // namespace sinew::cli
