#include "command_line.h"

#include "file_actions.h"
#include "finishing_choices.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::viewer {
namespace {

/// What follows a motion's name.
std::string motion_options(const RetargetOptions& options) {
    std::string text = fmt::format("{}{}{}", options.in_place ? "+in-place" : "", options.loop ? "+loop" : "",
                                   options.mirror ? "+mirror" : "");
    if (options.trim_start > 0 || options.trim_end) {
        text += fmt::format("+trim={}:{}", options.trim_start,
                            options.trim_end ? fmt::format("{}", *options.trim_end) : "");
    }
    return options.speed == 1 ? text : fmt::format("{}+speed={}", text, options.speed);
}

class CommandWriter {
public:
    explicit CommandWriter(const Session& session) : session_(session), revision_(session.document.current()) {}

    CommandLine write() {
        const bool animates = std::ranges::any_of(revision_.takes, [](const Take& take) { return !take.word.empty(); });
        const bool replaces_rig = revision_.fitting && !is_bare(*revision_.source);
        add({animates && !replaces_rig ? "animate" : (revision_.fitting ? "rig" : "convert"),
             from_model(session_.document.path())});
        gap_if(replaces_rig && animates, "the motions on the new skeleton");
        if (revision_.source && !(replaces_rig && animates)) {
            add_clips();
        }
        add_loading();
        if (revision_.fitting) {
            add_fitting();
        }
        const std::filesystem::path output = export_path(session_);
        for (const auto& [flag, value] : finishing_for(session_.settings.finishing, output)) {
            add({(value == "no" ? "--no-" : "--") + flag});
            command_.words.insert(command_.words.end(), value == "yes" || value == "no" ? 0 : 1, value);
        }
        add({"-o", from_model(output)});
        gap_if(!revision_.changed_source.empty(), revision_.changed_source);
        gap_if(!revision_.changed_rig.empty(), revision_.changed_rig);
        return command_;
    }

private:
    void add(std::initializer_list<std::string> words) { command_.words.insert(command_.words.end(), words); }

    void gap_if(bool holds, const std::string& what) {
        command_.gaps.insert(command_.gaps.end(), holds && std::ranges::count(command_.gaps, what) == 0 ? 1 : 0, what);
    }

    [[nodiscard]] std::string from_model(const std::filesystem::path& file) const {
        return to_utf8(file.parent_path() == session_.document.path().parent_path() ? file.filename() : file);
    }

    void add_loading() {
        constexpr std::array axes{"x", "y", "z", "-x", "-y", "-z"};
        const LoadOptions& options = session_.load_options;
        if (options.up) {
            add({std::string("--up=") + axes.at(static_cast<std::size_t>(*options.up))});
        }
        if (options.scale) {
            add({"--scale", fmt::format("{}", *options.scale)});
        }
    }

    void add_fitting() {
        const RigOptions& recipe = revision_.recipe;
        if (revision_.skeleton) {
            add({"--template", from_model(revision_.skeleton_file)});
        }
        if (!same_recipe(recipe, {})) {
            add({"--markers", from_model(markers_path(session_))});
            command_.needs_markers = !same_recipe(recipe, session_.saved_recipe);
        }
    }

    /// The command has the model's own clips, and then each motion's in turn.
    void add_clips() {
        std::vector<std::string> flags;
        std::vector<std::string> names;
        std::vector<std::string> motions;
        const Take* first = nullptr;
        for (const Take& take : revision_.takes) {
            if (take.word.empty()) {
                gap_if(!motion_options(take.options).empty() || take.options.arm_space != 0, "adjusting its own clips");
                gap_if(take.motion != revision_.source, "the clips that were restored");
                names.push_back(take.motion->clips[take.clip].name);
                continue;
            }
            first = first != nullptr ? first : &take;
            gap_if(take.options.arm_space != first->options.arm_space, "an arm space for each clip");
            add_motion(take, motions, flags);
            names.push_back(take.motion ? take.motion->clips[take.clip].name : take.word);
        }
        command_.words.insert(command_.words.end(), motions.begin(), motions.end());
        command_.words.insert(command_.words.end(), flags.begin(), flags.end());
        if (first != nullptr && first->options.arm_space != 0) {
            add({"--arm-space", fmt::format("{:.0f}", glm::degrees(first->options.arm_space))});
        }
        add_names(names);
    }

    /// --clip takes a clip from each motion that has it, so a file gives its clips once, with one set of options.
    void add_motion(const Take& take, std::vector<std::string>& motions, std::vector<std::string>& flags) {
        const std::string word =
            (take.motion ? from_model(to_path(take.word)) : take.word) + motion_options(take.options);
        if (!take.motion || take.motion->clips.size() == 1) {
            motions.push_back(word);
            return;
        }
        const auto unlike = [&](const Take& other) {
            return other.word == take.word && motion_options(other.options) != motion_options(take.options);
        };
        gap_if(std::ranges::any_of(revision_.takes, unlike), "different settings for the clips of one file");
        motions.insert(motions.end(), std::ranges::count(motions, word) == 0 ? 1 : 0, word);
        flags.insert(flags.end(), {"--clip", take.motion->clips[take.clip].name});
    }

    /// `names` are those that the clips have in their files.
    void add_names(const std::vector<std::string>& names) {
        const std::vector<Take>& takes = revision_.takes;
        const std::size_t own = std::ranges::count(takes, "", &Take::word);
        if (const std::size_t all = revision_.source->clips.size(); own < all) {
            gap_if(takes.empty(), "deleting every clip");
            for (std::size_t i = 0; i < takes.size(); ++i) {
                add({"--keep-clip", std::to_string(i < own ? takes[i].clip : all + i - own)});
            }
        }
        for (std::size_t i = 0; i < takes.size(); ++i) {
            if (names[i] != takes[i].name) {
                add({"--rename-clip", fmt::format("{}={}", i, takes[i].name)});
            }
        }
    }

    const Session& session_;
    const Revision& revision_;
    CommandLine command_;
};

} // namespace

CommandLine command_line(const Session& session) {
    return CommandWriter(session).write();
}

std::string to_text(const CommandLine& command) {
    std::string text = "sinew";
    for (const std::string& word : command.words) {
#ifdef _WIN32
        text +=
            word.find_first_of(" &|<>^();,%'") == std::string::npos && !word.empty() ? " " + word : " \"" + word + "\"";
#else
        std::string quoted;
        for (const char letter : word) {
            quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        }
        const bool plain = !word.empty() && word.find_first_of(" \t\n&|<>();'\"\\$`*?[]{}#~!") == std::string::npos;
        text += plain ? " " + word : " '" + quoted + "'";
#endif
    }
    return text;
}

} // namespace sinew::viewer
