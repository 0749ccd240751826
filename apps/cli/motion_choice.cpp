#include "motion_choice.h"

#include <sinew/files.h>
#include <sinew/motions.h>

#include <fmt/format.h>

namespace sinew::cli {
namespace {

bool take_motion_option(const std::string& text, RetargetOptions& options) {
    const std::string value = text.substr(text.find('=') + 1);
    if (text == "in-place" || text == "loop" || text == "mirror") {
        (text == "in-place" ? options.in_place : (text == "loop" ? options.loop : options.mirror)) = true;
    } else if (text.starts_with("trim=")) {
        parse_trim(value, options);
    } else if (text.starts_with("speed=")) {
        options.speed = parse_number(value, 0.05F, 20.0F);
    } else {
        return false;
    }
    return true;
}

/// Everything about the motion but its scene. A file whose name happens to end like an option comes first.
Motion find_motion(const std::filesystem::path& word, const RetargetOptions& options) {
    std::error_code ignored;
    Motion motion{.path = word, .options = options};
    for (std::string name = to_utf8(word); !std::filesystem::is_regular_file(motion.path, ignored);) {
        const std::size_t plus = name.rfind('+');
        if (plus == std::string::npos || !take_motion_option(name.substr(plus + 1), motion.options)) {
            break;
        }
        motion.path = to_path(name.erase(plus));
    }
    if (motion.path.has_extension() || motion.path.has_parent_path() ||
        std::filesystem::is_regular_file(motion.path, ignored)) {
        return motion;
    }
    const std::optional<UserMotion> users = find_user_motion(to_utf8(motion.path));
    motion.built_in = !users;
    motion.path = users ? users->file : motion.path;
    motion.clips.assign(!users || users->clip != none ? 1 : 0, users ? users->clip : 0);
    return motion;
}

void load_motion(Motion& motion, Job& job) {
    if (motion.built_in) {
        motion.scene.clips = {{.name = named_motion(to_utf8(motion.path)).name}};
        return;
    }
    motion.scene = job.load(motion.path);
    if (motion.scene.clips.empty()) {
        throw Error(ErrorKind::failed, to_utf8(motion.path) + ": it has no clips, so there is no motion to play");
    }
}

/// Takes the clip from every motion that has it. It is an error only where none does.
void pick_clip(std::vector<Motion>& motions, const std::string& name) {
    std::string complaints;
    bool found = false;
    for (Motion& motion : motions) {
        try {
            const Index clip = find_clip(motion.scene, name);
            motion.clips.insert(motion.clips.end(), std::ranges::count(motion.clips, clip) == 0 ? 1 : 0, clip);
            found = true;
        } catch (const Error& error) {
            complaints += fmt::format("{}{}: {}", complaints.empty() ? "" : "; ", to_utf8(motion.path), error.what());
        }
    }
    if (!found) {
        throw Error(ErrorKind::bad_argument, complaints);
    }
}

} // namespace

void parse_trim(const std::string& text, RetargetOptions& options) {
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) {
        throw UsageError("give the start and the end in seconds, as in 0.5:2");
    }
    options.trim_start = colon == 0 ? 0.0F : parse_number(text.substr(0, colon), 0.0F, 1e9F);
    options.trim_end.reset();
    if (colon + 1 < text.size()) {
        options.trim_end = parse_number(text.substr(colon + 1), 0.0F, 1e9F);
        if (*options.trim_end <= options.trim_start) {
            throw UsageError("the end must come after the start");
        }
    }
}

std::filesystem::path motion_file(const std::filesystem::path& word) {
    const Motion motion = find_motion(word, {});
    return motion.built_in ? std::filesystem::path() : motion.path;
}

std::vector<Motion> load_motions(std::span<const std::filesystem::path> words, std::span<const std::string> clips,
                                 const RetargetOptions& options, Job& job) {
    std::vector<Motion> motions;
    for (const std::filesystem::path& word : words) {
        load_motion(motions.emplace_back(find_motion(word, options)), job);
    }
    for (const std::string& name : clips) {
        pick_clip(motions, name);
    }
    for (Motion& motion : motions) {
        const Index count = std::ssize(motion.scene.clips);
        const bool all = motion.clips.empty() && (clips.empty() || count == 1);
        for (Index i = 0; all && i < count; ++i) {
            motion.clips.push_back(i);
        }
        if (motion.clips.empty()) {
            job.warn({WarningKind::unused,
                      fmt::format("--clip picks none of the {} clips of {}", count, to_utf8(motion.path))});
        }
    }
    return motions;
}

} // namespace sinew::cli
