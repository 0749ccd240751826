// Playing one skeleton's motion on another. docs/retargeting.md says how joints are matched, and what carries over.
#pragma once

#include <sinew/character.h>

#include <filesystem>
#include <optional>
#include <span>

namespace sinew {

/// One part of the body in both skeletons. A joint is given by its name, as "#7" by its node's index, or as "-" where
/// that skeleton lacks the part. An empty one is left to the automatic match.
struct JointMatch {
    /// Such as "Hips" or "LeftForeArm". Without a role, the character's joint just turns as the motion's does.
    std::string role{};
    std::string motion{};
    std::string character{};

    bool operator==(const JointMatch&) const = default;
};

using JointMap = std::vector<JointMatch>;

struct RetargetOptions {
    Index clip = 0; ///< Of the motion's clips.
    /// Takes out the travel over the floor, and keeps the sway about it.
    bool in_place = false;
    /// Makes the last pose equal the first, but for the travel and the turn of a path that curves.
    bool loop = false;
    /// The part of the clip to keep, in seconds from its first key. An end past the clip's own is clamped.
    float trim_start = 0.0F;
    std::optional<float> trim_end{};
    /// Keys a second, from 1 to 240. Without it, the motion's own rate, or a multiple that reaches 30; at most 120.
    std::optional<float> fps{};
    /// Overrides the automatic match in the roles that it lists.
    JointMap map{};
    Progress progress{};
    /// Swaps left and right.
    bool mirror = false;
    /// How many times as fast the clip plays, from 0.05 to 20.
    float speed = 1.0F;
    /// Keeps each limb pointing as the source's does. Otherwise limbs stay out of the body, and touch what the source's
    /// do.
    bool literal = false;
    /// Radians by which arms are held further from the body, from -pi/4 to pi/4.
    float arm_space = 0.0F;
    /// Swings the tails, ears, hair and cloth that the motion does not move.
    bool springs = true;
    /// Limits the clip to one of the `body_parts` of directing.h.
    std::string part{};
    /// Lays the clip over the character's clip of this name, or else over that one of Sinew's own motions.
    std::string over{};
    /// Writes how the clip differs from its first pose, or with `over` adds that.
    bool additive = false;
    /// Timed in the new clip. They replace any others of their names.
    std::vector<ClipEvent> events{};
};

/// A clip, with what had to be guessed or left out in making it.
struct Retargeted : Clip {
    Warnings warnings{};
};

struct RetargetedClips {
    std::vector<Clip> clips{};
    Warnings warnings{};
};

/// A clip for `character` in which each of its chains does what its partner in `motion`'s skeleton does, whatever the
/// two rest poses, axes and units. The clip keeps its name, and lasts a whole number of frames. Between two copies of
/// one skeleton it is copied as it is, and between two rigs of one shape the skin is followed. Such a clip keeps its
/// times unless an option edits it, and any other starts at 0. Morph target keys carry over by name, and scale keys by
/// part. It keeps its events, and gets those of `add_events`. Throws `failed`, naming what is missing, where the motion
/// does not fit the character, and `bad_argument` for a clip, a trim or a mapped joint that does not exist.
[[nodiscard]] Retargeted retarget(const Scene& motion, const Character& character, const RetargetOptions& options = {});

/// As `retarget`, for each of `clips` instead of `options.clip`. The two bodies are read only once.
[[nodiscard]] RetargetedClips retarget_clips(const Scene& motion, std::span<const Index> clips,
                                             const Character& character, const RetargetOptions& options = {});

/// As `retarget_clips`, for a model's own clips once it has a new skeleton, as `rig` moves them. A clip that does not
/// fit gets a warning and keeps only its morph target keys, so it may have no track.
[[nodiscard]] RetargetedClips move_clips(const Scene& before, std::span<const Index> clips, const Character& rigged,
                                         const RetargetOptions& options = {});

/// Whether it has a mesh and must be rigged before it can play a motion. A character with a skin is not bare, nor is
/// one of rigid parts whose clips move its limbs.
[[nodiscard]] bool is_bare(const Character& character);

/// The match that `retarget` uses, given `overrides` as its map. Throws as `retarget` does.
[[nodiscard]] JointMap match_joints(const Scene& motion, const Character& character, const JointMap& overrides = {});

struct JointMapFile {
    JointMap map{};
    Warnings warnings{}; ///< One for each unknown member.
};

/// Joint maps as versioned JSON. A file that one release writes opens in every later one.
[[nodiscard]] JointMapFile load_joint_map(const std::filesystem::path& path);
void save_joint_map(const JointMap& map, const std::filesystem::path& path);

} // namespace sinew
