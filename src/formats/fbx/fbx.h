// Autodesk FBX. Reading goes from bytes to records (document.h), to connected objects (objects.h), to a scene.
#pragma once

#include <sinew/formats.h>

namespace sinew::fbx {

[[nodiscard]] Scene read(const std::filesystem::path& path, const LoadOptions& options);

} // namespace sinew::fbx
