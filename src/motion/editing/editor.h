// The one editor of clips. Whether it was copied, retargeted or made for the body, a clip is trimmed, looped and held
// in place here.
#pragma once

#include "motion/editing/analysis.h"
#include "motion/editing/timing.h"

namespace sinew {

/// Throws `bad_argument` for a number out of range.
void check_ranges(const RetargetOptions& options);

/// Whether the options change a clip's timing or its travel.
[[nodiscard]] bool edits(const RetargetOptions& options);

/// Trims, paces, loops and holds in place a clip of the character's own that starts at 0, as far as the options ask.
void edit_clip(const Character& character, const RetargetOptions& options, Clip& clip);

/// The last two, for a clip whose moving tracks have the keys of `timing`.
void loop_and_hold(const Character& character, const Timing& timing, bool loop, bool in_place, Clip& clip);

/// How much of a loop's gap has been closed at `time`.
[[nodiscard]] float closed_share(float time, float duration);

/// Eases the end of a step or linear track into its first value, over `easing` seconds.
void close_track(Track& track, float easing);
void close_track(Track& track);

/// The topmost nodes whose keys take them along `way` between two times.
[[nodiscard]] std::vector<Index> carriers(const Scene& scene, const Clip& clip, float from, float to,
                                          const glm::vec3& way);

/// Moves these nodes, and so the body that they carry, in the scene's space.
void displace(const Scene& scene, std::span<const Index> nodes, const Transform& motion, Pose& pose);

/// Appends a key with what the pose has for the track's node and property.
void add_key(Track& track, float time, const Pose& pose);

/// Puts each of `tracks` in the place of the clip's own for that node and property, or else last.
void set_tracks(Clip& clip, std::vector<Track> tracks);

} // namespace sinew
