// The page of --report.
#pragma once

#include <sinew/make.h>

namespace sinew::cli {

/// The HTML, worst first. `file` is where it will lie.
[[nodiscard]] std::string report_page(std::vector<Outcome> outcomes, const std::filesystem::path& file);

/// Draws the outcome's picture for that page.
void add_thumbnail(const Scene& scene, Outcome& outcome);

} // namespace sinew::cli
