// The command that does what was done in the viewer.
#pragma once

#include "session.h"

namespace sinew::viewer {

struct CommandLine {
    std::vector<std::string> words{}; ///< After "sinew". Paths are from the model's folder.
    bool needs_markers = false;       ///< Whether the marker file that it names is yet to be saved.
    std::vector<std::string> gaps{};  ///< The edits that it does not repeat.
};

[[nodiscard]] CommandLine command_line(const Session& session);

/// The words with "sinew" in front, and quotes where a shell needs them.
[[nodiscard]] std::string to_text(const CommandLine& command);

} // namespace sinew::viewer
