// The tuned numbers of finishing.
#pragma once

#include "geometry/rotations.h"

#include <array>

namespace sinew::finishing::tuning {

/// Keying a node anew.
namespace keys {
inline constexpr float same_time = 1e-4F;  ///< Seconds: nearer keys are one.
inline constexpr float widest_gap = 0.05F; ///< Seconds. Between keys further apart an arc shows, so they get
inline constexpr float filling_rate = 60;  ///< so many a second between them.
inline constexpr float stray = 2e-3F;      ///< Radians, or of an offset's length: a line that strays more is halved,
inline constexpr float finest_gap = 6e-3F; ///< down to so many seconds.
inline constexpr float step_time = 1e-3F;  ///< Seconds that a straight line takes for a step.
inline constexpr float rounding = 1e-5F;   ///< Of a length: what floats lose in a few steps.
inline constexpr float alike = 1e-4F;      ///< Of a length, and radians: a change that is not worth making.
inline constexpr float even = 1e-3F; ///< Of a scale: exporters leave so much noise in one that is meant to be even.
inline constexpr float most_frames = 1 << 19; ///< Of one clip: 2.4 hours at 60 a second.
} // namespace keys

namespace rest {
inline constexpr float a_pose = 45 * degree; ///< Below the level.
inline constexpr float clear_bend =
    40 * degree;                                ///< A limb bent less may be so by its rigger's slip, and is not rolled.
inline constexpr float own_stoop = 15 * degree; ///< A trunk that leans less is built that way,
inline constexpr float own_nod = 35 * degree;   ///< and so is a head.
inline constexpr float planted = 0.06F;         ///< Leg lengths: an ankle so near the lower one's height stands too.
inline constexpr float steepest_foot = 20 * degree; ///< From straight down: a steeper foot points nowhere.
inline constexpr float slack = 0.1F * degree;       ///< A bone that is off by less is not turned,
inline constexpr float guessed_slack = 12 * degree; ///< or by this, where only its flesh shows its direction.
inline constexpr float least_flesh = 0.02F;         ///< Of its limb's: a joint with less moves no part of its own.
inline constexpr int passes = 8;                    ///< The most times that a body is posed and read again.
inline constexpr float hidden_scale = 5e-4F;        ///< A smaller scale hides what it carries.
inline constexpr float least_palm = 0.05F;          ///< Of the hand's length: knuckles that lie closer show no plane.
inline constexpr float same_axes = 0.5F * degree;   ///< A bone so near a standard skeleton's axes has them,
inline constexpr float same_arm = 20 * degree;      ///< unless its arm is further than this from that rest pose.
/// Where a vertex lies in the new bind pose is a compromise between poses. The new pose weighs 1.
inline constexpr float old_pose_weight = 1;
inline constexpr float clips_weight = 2;
inline constexpr int clip_poses = 12;
} // namespace rest

namespace place {
inline constexpr float near_floor = 0.02F;   ///< Of the height: soles so near Y = 0 stand on it.
inline constexpr float near_origin = 0.15F;  ///< Of the size: hips so near the Y axis stand above the origin.
inline constexpr float placed_leeway = 1.5F; ///< Multiplies both, for a body whose root is at the origin.
inline constexpr float far_start = 0.5F;     ///< Of the size: a clip that starts further off starts its root there.
inline constexpr float faces = 10 * degree;  ///< From +Z.
inline constexpr float steepest_lean = 45 * degree; ///< A body that leans more does not stand.
inline constexpr float along_axis = 20 * degree;    ///< One that lies so near an axis has that for its file's up.
inline constexpr float trailing =
    0.1F; ///< Of its length: a tail that goes so far beyond the feet cannot be stood over.
inline constexpr float root_height =
    0.25F;                             ///< Of the height: a top joint named as the root may be so far off the floor.
inline constexpr float still = 0.01F;  ///< Of the size, and radians: a root that moves less carries nothing.
inline constexpr float path_rate = 30; ///< Keys a second of a root's path, where the hips' keys are sparse.
} // namespace place

/// Where a humanoid's missing bones are put, in shares of the way from the hips to its top.
namespace missing {
inline constexpr float spine = 0.15F;
inline constexpr float head = 0.7F;
inline constexpr float short_bone = 0.25F;        ///< Of the way between its neighbours, for a neck or a collar bone.
inline constexpr float token_weight = 5e-3F;      ///< On one vertex. Unity's importer drops weights under 0.001.
inline constexpr glm::vec3 toes(0, -0.12F, 0.3F); ///< From the ankle, in lengths of the shin.
inline constexpr float palm = 0.35F;              ///< From the wrist to the knuckles, of the forearm.
inline constexpr float phalanx = 0.35F;           ///< Of the palm.
inline constexpr float knuckle_gap = 0.22F;       ///< Of the palm.
inline constexpr float metacarpal = 0.35F;        ///< Of the way from the wrist to its knuckle, as on the mannequin.
} // namespace missing

/// Judging which joints matter least.
namespace folding {
inline constexpr std::size_t poses = 64; ///< Spread over all the clips.
/// Any joint is taken to bend so far, since clips from another file may move what this one's leave still.
inline constexpr float least_bend = 10 * degree;
} // namespace folding

namespace atlas {
inline constexpr int side = 4096;      ///< Pixels. WebGL 2 and every engine take a texture of this size.
inline constexpr int least_side = 256; ///< A smaller atlas is made at this size and then shrunk.
inline constexpr int most_side = 8192;
inline constexpr float small_tile = 32;   ///< Pixels. Such a tile may be a palette, and is not shrunk.
inline constexpr float sharp = 0.9F;      ///< Of a texture's side: a tile with fewer pixels gets a warning.
inline constexpr float inside_out = 0.3F; ///< Of what its faces sweep from its middle: how much more they face inwards.
inline constexpr int gutter = 8;          ///< Pixels around a tile, which keep three levels of its mipmap clean.
inline constexpr int repeats = 2;         ///< A texture that repeats gets at most so many times its own side,
inline constexpr int repeated = 1024;     ///< or so many pixels.
inline constexpr float magnified = 4;     ///< Pixels for each of an unfiltered texture's, in a filtered atlas.
inline constexpr float shrinking = 0.95F; ///< Of the tiles' sides, each time that they do not fit.
inline constexpr float clear = 0.1F;      ///< An alpha so near 0 or 1 is taken for that.
inline constexpr float soft_edges = 0.3F; ///< Of what shows. With no more between, blending only softens a cut-out.
} // namespace atlas

/// Frame rates that clips are commonly keyed at, the engines' own first.
inline constexpr std::array<float, 6> usual_rates{30, 24, 25, 48, 50, 60};
inline constexpr float on_frame = 0.01F; ///< Frames: a key so near one lies on it.

/// Measuring how far the surface has moved.
namespace probe {
inline constexpr std::size_t vertices = 2048;   ///< Of a larger surface, about so many are looked at,
inline constexpr std::size_t most_moments = 24; ///< at so many moments of each clip,
inline constexpr std::size_t least_moments = 2; ///< or at fewer, down to this,
inline constexpr std::size_t budget = 400'000;  ///< to pose no more vertices than this in all.
inline constexpr std::size_t node_cost = 8;     ///< In vertices.
inline constexpr float shows = 5e-3F;           ///< Of the size: more gets a warning.
} // namespace probe

inline constexpr int usual_influences = 4;
inline constexpr int lossy_quality = 90; ///< Of a shrunken JPEG or WebP, from 1 to 100: no block shows.

} // namespace sinew::finishing::tuning
