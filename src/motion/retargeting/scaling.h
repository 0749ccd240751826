// Scale keys between two bodies. They are taken out of the motion before it is retargeted, so that limbs and feet are
// solved at their own size, and each part of the character is then stretched as its partner was.
#pragma once

#include "motion/editing/editor.h"
#include "motion/retargeting/matching.h"

namespace sinew::retargeting {

/// `clip` without the keys that scale the body, or nothing where it has none. Its soles keep their height.
[[nodiscard]] std::optional<Clip> without_scale(const Scene& scene, const Clip& clip, const Body& body,
                                                const Timing& timing);

/// For each of the target's joints, the source's that is the same part of the body, or `none`.
[[nodiscard]] Joints same_parts(const Body& source, const Body& target, const Match& match);

struct ScaledMotion {
    const Scene& scene;
    const Body& body;
    const Clip& clip;
    const Clip& plain; ///< From `without_scale`.
    bool mirror = false;
};

/// Adds scale keys to `clip`, which is the plain motion on `character`. `partners` is as from `same_parts`.
void carry_scale(const ScaledMotion& motion, const Timing& timing, bool loop, const Joints& partners,
                 const Scene& character, const Body& body, Clip& clip, Warnings& warnings);

} // namespace sinew::retargeting
