// A clip's face on another character: its morph targets, a VRM Animation's expressions and gaze, eyes, lids and jaw.
#pragma once

#include "body/body.h"

#include <sinew/character.h>

namespace sinew::faces {

/// Whether the track keys morph targets, or the expression or the gaze of a VRM Animation.
[[nodiscard]] bool keys_no_joint(const Scene& scene, const Track& track);

/// Whether it leaves the body alone, as a blink does that plays over another clip.
[[nodiscard]] bool keys_only_face(const Scene& scene, const Clip& clip);

struct FaceSource {
    const Scene& scene;
    const Clip& clip;
    const Body* body = nullptr; ///< Without it, the clip's joints are not looked at.
    bool mirror = false;
};

/// The tracks with which the character's face does what the source's does, at the source's own times. Shapes follow
/// those of the same name, eyes and jaw their like, and all else what means the same. A jaw that `played` turns already
/// is left to it. Warns of what has no partner.
[[nodiscard]] std::vector<Track> carry_face(const FaceSource& source, const Character& character, const Clip& played,
                                            Warnings& warnings);

} // namespace sinew::faces
