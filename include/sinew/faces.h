// What a character's face can do, and lip sync. docs/faces.md shows both.
#pragma once

#include <sinew/character.h>

#include <filesystem>

namespace sinew {

struct Expression {
    /// As VRM 1.0 spells it, or else as ARKit or Oculus does, such as "blinkLeft", "mouthSmileLeft" or "PP". Empty for
    /// an expression that a VRM has made up.
    std::string meaning{};
    std::string name{};       ///< Of the morph target, the joint or the VRM's expression that makes it.
    std::string vocabulary{}; ///< Whose name that is, such as "ARKit" or "VRoid"; or "joints".
};

/// Those that a VRM declares, the morph targets that have one of the usual names, and those of eyes, lids and a jaw.
[[nodiscard]] std::vector<Expression> expressions(const Character& character);

/// The motion "talk" to a cue file of Rhubarb Lip Sync, in TSV, XML or JSON. It is ready for `retarget`, as that of
/// `motion_for` is. `file` is not opened. Throws `bad_input` or `limit` at FILE:LINE, and `unsupported` where the
/// character has no mouth that moves.
[[nodiscard]] Scene talk_to_cues(std::string_view text, const std::filesystem::path& file, const Character& character);

} // namespace sinew
