#include "motion/face/mouth_cues.h"

#include "formats/text.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <sinew/json.h>

#include <algorithm>

namespace sinew::faces {
namespace {

constexpr double latest_cue = 3600;       ///< Seconds. A float still tells hundredths apart there.
constexpr std::size_t most_cues = 100000; ///< Speech has about 8 a second.

/// Gathers cues, whatever their syntax. `Place` gives FILE:LINE, and is called only for an error.
class CueList {
public:
    template <typename Place>
    void add(std::optional<double> time, std::string_view shape, const Place& place) {
        if (!time || !(*time >= (cues.empty() ? 0 : double{cues.back().time} - 1e-3))) {
            fail(ErrorKind::bad_input, "{}: a cue needs a time in seconds, from 0 on and not before the last cue's",
                 place());
        }
        if (*time > latest_cue || cues.size() >= most_cues) {
            fail(ErrorKind::limit, "{}: a cue file may last {} s and have {} cues at most", place(), latest_cue,
                 most_cues);
        }
        if (shape.size() != 1 || std::string_view("ABCDEFGHX").find(shape[0]) == std::string_view::npos) {
            fail(ErrorKind::bad_input, "{}: {} is no mouth shape; they are A to H, and X", place(),
                 text::excerpt(shape));
        }
        if (cues.empty() || static_cast<float>(*time) > cues.back().time) {
            cues.push_back({static_cast<float>(*time)});
        }
        cues.back().shape = shape[0];
    }

    std::vector<MouthCue> cues;
};

void read_tsv_cues(std::string_view content, const std::string& file, CueList& list) {
    for (text::Reader reader(content, file); !reader.at_end();) {
        const std::string_view time = reader.word();
        if (time.starts_with("MohoSwitch")) {
            reader.refuse("Moho's DAT format has no frame rate; run Rhubarb with -f tsv, xml or json");
        }
        list.add(text::to_real(time), reader.at_line_end() ? "" : reader.word(), [&] { return reader.place(); });
    }
}

void read_xml_cues(std::string_view content, const std::string& file, CueList& list) {
    constexpr std::string_view opening = "<mouthCue ";
    const auto between = [](std::string_view text, std::string_view before, std::string_view after) {
        const std::size_t start = text.find(before);
        text = start == std::string_view::npos ? "" : text.substr(start + before.size());
        return text::trimmed(text.substr(0, text.find(after)));
    };
    for (std::size_t at = content.find(opening); at != std::string_view::npos; at = content.find(opening, at + 1)) {
        const std::string_view cue = content.substr(at, content.find('<', at + 1) - at);
        const auto place = [&] {
            return fmt::format("{}:{}", file, 1 + std::ranges::count(content.substr(0, at), '\n'));
        };
        list.add(text::to_real(between(cue, "start=\"", "\"")), between(cue, ">", "<"), place);
        list.add(text::to_real(between(cue, "end=\"", "\"")), "X", place);
    }
}

void read_json_cues(std::string_view content, const std::string& file, CueList& list) {
    const JsonDocument document(content, file);
    for (const Json& cue : document.root()["mouthCues"].items()) {
        const auto place = [&] { return cue.place(); };
        list.add(cue["start"].number(-1), cue["value"].text(), place);
        list.add(cue["end"].number(-1), "X", place);
    }
}

} // namespace

std::vector<MouthCue> read_mouth_cues(std::string_view text, const std::string& file) {
    if (text.size() > limits::stored_file_bytes) {
        fail(ErrorKind::limit, "{}: a cue file may have {} MB at most", file, limits::stored_file_bytes >> 20U);
    }
    const std::string content = text::normalised({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    const std::string_view start = text::trimmed(content);
    CueList list;
    (start.starts_with('{') ? read_json_cues : (start.starts_with('<') ? read_xml_cues : read_tsv_cues))(content, file,
                                                                                                         list);
    if (list.cues.size() < 2) {
        fail(ErrorKind::bad_input, "{}: it has no mouth cues of Rhubarb Lip Sync that last any time", file);
    }
    return std::move(list.cues);
}

} // namespace sinew::faces
