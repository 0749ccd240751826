// Biovision Hierarchy: a skeleton and one motion. docs/formats/bvh-ply-stl.md gives the mapping.
#pragma once

#include "formats/model_files.h"

namespace sinew::bvh {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);
Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options);

} // namespace sinew::bvh
