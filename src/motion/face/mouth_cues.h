// The cue files of Rhubarb Lip Sync, as its manual describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew::faces {

/// From its time on, the mouth has one of the shapes A to H, or rests with X.
struct MouthCue {
    float time = 0;
    char shape = 'X';
};

/// TSV, XML or JSON, whichever the text is. The times rise, and the last cue marks the end. Throws `bad_input` or
/// `limit`, with the place in `file`.
[[nodiscard]] std::vector<MouthCue> read_mouth_cues(std::string_view text, const std::string& file);

} // namespace sinew::faces
