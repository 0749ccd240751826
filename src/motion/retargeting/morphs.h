// A clip's morph target keys on another character, whose shapes are found by their names.
#pragma once

#include <sinew/scene.h>

namespace sinew::retargeting {

/// Whether it leaves every node alone, as a blink does that plays over another clip.
[[nodiscard]] bool keys_only_morphs(const Clip& clip);

/// A track for each of the character's meshes that has a shape which `clip` keys, at the clip's own times. With
/// `mirror`, a left shape takes the right one's keys. Warns of the shapes that move and have no partner.
[[nodiscard]] std::vector<Track> carry_morphs(const Scene& motion, const Clip& clip, const Scene& character,
                                              bool mirror, Warnings& warnings);

} // namespace sinew::retargeting
