// Writing a film as frame_000.png, frame_001.png and so on.
#pragma once

#include <sinew/job.h>
#include <sinew/render.h>

namespace sinew::cli {

/// Whether the recipe's output is a .png with %d or %03d in its name, which it does not owe to its input's name.
[[nodiscard]] bool writes_numbered_frames(const Recipe& recipe);

void write_numbered_frames(Job& job, const Scene& scene, const RenderOptions& options);

} // namespace sinew::cli
