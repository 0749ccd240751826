// Stanford PLY, ASCII and binary. docs/formats/bvh-ply-stl.md gives the mapping.
#pragma once

#include <sinew/formats.h>

namespace sinew::ply {

[[nodiscard]] Scene read(const std::filesystem::path& path, const LoadOptions& options);
Warnings write(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options);

} // namespace sinew::ply
