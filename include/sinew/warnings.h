// What kind of thing a warning says. The kind ends its line in brackets, as a compiler's does, so it stays with the
// text wherever that is copied: `hero.mtl:3: texture "skin.png" not found [missing-file]`.
#pragma once

#include <sinew/error.h>

namespace sinew {

enum class WarningKind {
    other,        ///< The line names no kind, as a plugin's may not.
    missing_file, ///< A file that the input names could not be read.
    repaired,     ///< The input breaks a rule, and was mended.
    left_out,     ///< Something in the input is not in the result.
    approximated, ///< The result holds it, but not exactly.
    guessed,      ///< The input does not say, so the likeliest reading was taken.
    unused,       ///< An option had no effect.
    unsure,       ///< A doubt about a rig or a motion, which may be wrong.
};

/// Such as "missing-file".
[[nodiscard]] std::string_view to_string(WarningKind kind);

/// A line for `Warnings`.
[[nodiscard]] std::string warning(WarningKind kind, std::string text);

/// The two parts of such a line.
[[nodiscard]] WarningKind warning_kind(std::string_view line);
[[nodiscard]] std::string_view warning_text(std::string_view line);

} // namespace sinew
