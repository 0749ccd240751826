// Clips for a game's own blending, and the moments in them that it reacts to. docs/layers.md shows each.
#pragma once

#include <sinew/character.h>

namespace sinew {

/// Adds to one of the character's clips the kinds of event that it lacks: a "footfall" whenever a foot is put down,
/// and a "blow" for each thrust of a clip that is named as an attack, such as "punch" or "Bite_01".
void add_events(const Character& character, Clip& clip);

/// "upper-body", "lower-body", "head", "arms", "left-arm", "right-arm", "legs", "tail" and "wings". Wherever a `part`
/// is asked for, it is one of these or the name of a joint, with all below it. Several are joined with commas. Any
/// other throws `bad_argument`, as does one that the body lacks.
[[nodiscard]] std::vector<std::string> body_parts();

/// Keeps only the keys and the events of that part, so that an engine can play the clip over another.
void limit_to_part(const Character& character, std::string_view part, Clip& clip);

/// Makes the clip start in the default pose, and differ from it as it did from its own first pose. Joints that do not
/// move lose their keys.
void make_additive(const Scene& scene, Clip& clip);

/// One clip in which `part` does what it does in `layer`, and the rest what it does in `base`. An additive `layer` is
/// added to `base` there. With an empty `part`, that is the upper body, or for an additive the whole body.
///
/// A `base` that loops is repeated to last as long as `layer`, which is stretched to fit if it loops too. Any other
/// `layer` fades in and out.
[[nodiscard]] Clip lay_over(const Character& character, const Clip& layer, const Clip& base,
                            std::string_view part = {});

} // namespace sinew
