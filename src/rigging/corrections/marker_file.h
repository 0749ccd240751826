// A marker file's content, which a recipe may also hold.
#pragma once

#include <sinew/json.h>
#include <sinew/rig.h>

namespace sinew {

inline constexpr StoredFormat marker_format{.noun = "marker file", .tag = "sinew-markers", .version = 2};

[[nodiscard]] MarkerFile read_marker_file(const Json& root);

/// `path` leads messages.
[[nodiscard]] std::string marker_file_text(const RigOptions& options, const std::filesystem::path& path);

} // namespace sinew
