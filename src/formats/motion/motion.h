// Key-pose files. Their text is read by `motion_from_text`, as the built-in motions' is.
#pragma once

#include "formats/model_files.h"

namespace sinew::motion {

[[nodiscard]] Scene read(ModelInput& input, const LoadOptions& options);

} // namespace sinew::motion
