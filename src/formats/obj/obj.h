// Wavefront OBJ with its MTL libraries. docs/formats/obj.md gives the mapping.
#pragma once

#include <sinew/formats.h>

namespace sinew::obj {

[[nodiscard]] Scene read(const std::filesystem::path& path, const LoadOptions& options);
Warnings write(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options);

} // namespace sinew::obj
