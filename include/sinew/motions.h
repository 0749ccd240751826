// Motions that have a name: Sinew's own, and the user's. docs/motions.md and docs/gaits.md list them.
#pragma once

#include <sinew/formats.h>
#include <sinew/retarget.h>

namespace sinew {

struct NamedMotion {
    std::string name{};
    std::string about{}; ///< One line.
    std::string suits{}; ///< The bodies that can do it, such as "humanoid" or "any body".
    bool loops = false;
    std::string text{}; ///< A humanoid's key poses, as a `.motion` file holds them. Empty where there are none.
};

/// How a motion from key poses is played. Feet stay planted at any of these. One that is out of its range, or a speed
/// that the motion cannot have, throws `bad_argument`.
struct MotionSettings {
    /// Metres a second, from 0.01 to 100, for a loop that travels. Stride and cadence change together.
    std::optional<float> ground_speed{};
    float energy = 1; ///< From 0.25 to 2: how many times as far the trunk, the head, arms, wings and a tail swing.
    float stance = 1; ///< From 0.5 to 2.5: about how many times as far apart the feet are.
    float crouch = 0; ///< From 0 to 0.4: the share of its legs' length by which the body is lowered.

    bool operator==(const MotionSettings&) const = default;
};

/// Sinew's own motions.
[[nodiscard]] std::span<const NamedMotion> named_motions();

/// The one of that name. Throws `bad_argument`, listing the names, where there is none.
[[nodiscard]] const NamedMotion& named_motion(std::string_view name);

/// A scene with one clip, ready for `retarget` to play on the rigged `character`. A humanoid gets key poses on Sinew's
/// mannequin, and any other body a motion made for its own skeleton. Throws as `named_motion` does, `failed` where
/// there is no skeleton, and `unsupported`, naming what is missing, where the motion does not suit the body. `springs`
/// is as in `RetargetOptions`.
[[nodiscard]] Scene motion_for(std::string_view name, const Character& character, bool springs = true);

/// The clip that `retarget` makes of `motion_for`. It is quicker, as a motion that is made for the body itself needs no
/// retargeting. Throws as both do.
[[nodiscard]] Retargeted make_motion(std::string_view name, const Character& character,
                                     const RetargetOptions& options = {}, const MotionSettings& settings = {});

/// The same for the text of a `.motion` file, a humanoid's or a creature's. The clip is named after `file`, which is
/// not opened. Throws as `motion_from_text` does, too.
[[nodiscard]] Retargeted make_motion_from_text(std::string_view text, const std::filesystem::path& file,
                                               const Character& character, const RetargetOptions& options = {},
                                               const MotionSettings& settings = {});

/// The `.motion` file of that name from which creatures get a motion. Throws `bad_argument`, listing the names.
[[nodiscard]] std::string_view creature_motion_text(std::string_view name);

/// The names of those of Sinew's own motions that the character can do.
[[nodiscard]] std::vector<std::string> motions_that_suit(const Character& character);

/// The mannequin, or a beast for a creature's motion, with one clip through the key poses in `text`. It is named after
/// `file`, which is not opened. Throws `bad_input` or `limit` at FILE:LINE. `load` reads a `.motion` file with this.
[[nodiscard]] Scene motion_from_text(std::string_view text, const std::filesystem::path& file);

/// The folders on SINEW_MOTION_PATH, then `sinew/motions` in the user's data folder.
[[nodiscard]] std::vector<std::filesystem::path> motion_folders();

/// The files in those folders whose format can hold a motion, by folder and then by name. None is opened.
[[nodiscard]] std::vector<std::filesystem::path> motion_files();

struct UserMotion {
    std::filesystem::path file{};
    Index clip = none; ///< `none` for all that the file has.
};

/// The first of `motion_files` with that name before its extension. Failing that, and unless Sinew has a motion of the
/// name, the first clip of that name in one of them; this reads the files, and passes over those that it cannot.
[[nodiscard]] std::optional<UserMotion> find_user_motion(std::string_view name);

} // namespace sinew
