#include "numbered_frames.h"

#include "letter_case.h"

#include <sinew/files.h>

#include <fmt/format.h>

namespace sinew::cli {
namespace {

struct NumberSlot {
    std::size_t start = 0;
    std::size_t length = 0;
    int digits = 1;
};

/// The last %d or %0Nd that does not begin a word, as it does in "100%done".
std::optional<NumberSlot> number_slot(const std::string& name) {
    std::optional<NumberSlot> found;
    const std::string text = folded(name) + std::string(4, ' ');
    for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
        const bool padded = text[at + 1] == '0' && text[at + 2] >= '1' && text[at + 2] <= '9';
        const std::size_t end = at + (padded ? 4 : 2);
        if (text[end - 1] == 'd' && (text[end] < 'a' || text[end] > 'z')) {
            found = {at, end - at, padded ? text[at + 2] - '0' : 1};
        }
    }
    return found;
}

std::filesystem::path frame_file(const std::filesystem::path& pattern, int frame) {
    std::string name = to_utf8(pattern.filename());
    const NumberSlot slot = number_slot(name).value_or(NumberSlot());
    return pattern.parent_path() /
           to_path(name.replace(slot.start, slot.length, fmt::format("{:0{}}", frame, slot.digits)));
}

} // namespace

bool writes_numbered_frames(const Recipe& recipe) {
    const std::string name = to_utf8(recipe.output.filename());
    const std::string stem = to_utf8(recipe.input.stem());
    const std::optional<NumberSlot> slot = number_slot(name);
    return extension_of(recipe.output) == ".png" && slot && !(name.starts_with(stem) && slot->start < stem.size());
}

void write_numbered_frames(Job& job, const Scene& scene, const RenderOptions& options) {
    int total = 0;
    job.warn(render_frames(scene, options, [&](const Picture& picture, int frame, int count) {
        for (; total < count; ++total) {
            job.will_write_frame(frame_file(job.recipe.output, total));
        }
        write_file(frame_file(job.recipe.output, frame), encode_png(picture));
    }));
    job.print(fmt::format("{} frames, from {}", total, to_utf8(frame_file(job.recipe.output, 0))));
    if (std::error_code absent; std::filesystem::exists(frame_file(job.recipe.output, total), absent)) {
        job.warn({WarningKind::unused, fmt::format("{} and any after it are left from an earlier film",
                                                   to_utf8(frame_file(job.recipe.output, total)))});
    }
}

} // namespace sinew::cli
