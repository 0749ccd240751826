// Wavefront OBJ with its MTL libraries. docs/formats/obj.md gives the mapping.
#pragma once

#include "formats/model_files.h"

namespace sinew::obj {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);
Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& options);

} // namespace sinew::obj
