// STL, ASCII and binary. docs/formats/bvh-ply-stl.md gives the mapping.
#pragma once

#include "formats/model_files.h"

namespace sinew::stl {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);
Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options);

} // namespace sinew::stl
