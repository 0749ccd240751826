// What a scene holds that the plugin interface has no words for.
#pragma once

#include "plugins/job.h"

namespace sinew::plugins {

/// Gives `next`, which a plugin has set in place of `old`, what was kept of that, and its further attributes. Those
/// are left out, with a warning, unless each vertex can be traced to an old one. `next` has the morph targets.
void carry_unseen(SinewJob& job, const Primitive& old, Primitive& next);

/// An image's bytes as a plugin is promised them. They last as long as the job, or until an image is removed.
[[nodiscard]] const std::vector<std::uint8_t>& png_or_jpeg(SinewJob& job, const Image& image);

} // namespace sinew::plugins
