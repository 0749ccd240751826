// From the words that name motions on the command line to their clips.
#pragma once

#include "job.h"

#include <sinew/retarget.h>

namespace sinew::cli {

struct Motion {
    std::filesystem::path path{}; ///< Or the name of a built-in motion.
    bool built_in = false;        ///< Its scene is then made for each character.
    Scene scene{};
    std::vector<Index> clips{};
    RetargetOptions options{};
};

/// Reads "A:B". Throws `UsageError`.
void parse_trim(const std::string& text, RetargetOptions& options);

/// The file that a motion's word stands for, or nothing for a built-in motion.
[[nodiscard]] std::filesystem::path motion_file(const std::filesystem::path& word);

/// Each word is a file, one of the user's motions or a built-in one, in that order, and may end in options of its own
/// such as "+loop". `clips` picks among the clips of every motion that has more than one.
[[nodiscard]] std::vector<Motion> load_motions(std::span<const std::filesystem::path> words,
                                               std::span<const std::string> clips, const RetargetOptions& options,
                                               Job& job);

} // namespace sinew::cli
