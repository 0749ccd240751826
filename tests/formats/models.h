// Small models from text, and measures of what was read.
#pragma once

#include "support/scratch.h"

#include <sinew/formats.h>

namespace sinew::test {

/// A rectangle of 3 by 2 that faces +Z, less its face.
inline const std::string panel_points = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\n";
inline const std::string panel_texcoords = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

/// Loads `content` from a file of that name.
[[nodiscard]] Scene load_text(std::string_view name, std::string_view content, const LoadOptions& options = {});
[[nodiscard]] std::string refusal(std::string_view name, std::string_view content);

/// The scene's one primitive.
[[nodiscard]] Primitive only_primitive(const Scene& scene);

/// The summed area of the triangles that face +Z, or -1 if any faces away.
[[nodiscard]] float front_area(const Scene& scene);

[[nodiscard]] testing::AssertionResult is_near(const glm::vec3& found, const glm::vec3& wanted,
                                               float tolerance = 1e-4F);

/// Loads each truncation of `content`. Each must load, or fail with one line that names the file. Returns how many
/// failed.
[[nodiscard]] std::size_t refused_truncations(std::string_view name, std::string_view content);

[[nodiscard]] std::string as_utf16(std::string_view ascii);
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

/// A PNG file of one row.
[[nodiscard]] std::string png_row(const std::vector<std::uint8_t>& rgba);

} // namespace sinew::test
