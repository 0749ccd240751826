// Judging a character before it is written.
#pragma once

#include "job.h"

namespace sinew::cli {

/// Does what `Job::checks` asks for. Under --strict it throws where the job has voiced a doubt.
void review(Job& job, const Scene& scene);

/// Warns of what looks wrong in the rig, and in the clips from `first_clip` on, unless `review` is going to.
void voice_doubts(Job& job, const Scene& scene, Index first_clip = 0);

} // namespace sinew::cli
