// When a clip plays. It runs from its first key to its last, and many exporters put the first on frame 1, not at 0.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// The time of a clip's first key, in seconds. A loop goes from `duration` back to here.
[[nodiscard]] float start_time(const Clip& clip);

/// Moves every key and event later by `seconds`, or earlier by up to the clip's `start_time`.
void shift_keys(Clip& clip, float seconds);

/// The part of `validate` that `sample` and `local_to_model` rely on: the nodes' parents and poses, and the clips.
void validate_motion(const Scene& scene);

} // namespace sinew
