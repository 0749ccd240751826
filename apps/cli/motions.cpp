#include "commands.h"
#include "console.h"

#include <sinew/anatomy.h>
#include <sinew/files.h>
#include <sinew/motions.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace sinew::cli {
namespace {

struct MotionsCall {
    std::string show;
    bool creature = false;
    bool json = false;
};

/// One name that `animate` takes.
struct MotionRow {
    std::string name;
    std::string suits;
    std::string about;
    std::string file{};
    std::optional<bool> loops{};
};

/// The build of the skeleton that performs a file's clips.
std::string performer_of(const Scene& scene) {
    const std::vector<JointChain> chains = anatomy(scene);
    const auto count = [&chains](ChainKind kind) { return std::ranges::count(chains, kind, &JointChain::kind); };
    const auto legs = count(ChainKind::leg);
    if (legs == 2 && count(ChainKind::arm) == 2) {
        return "humanoid";
    }
    return legs == 0 ? "no legs" : fmt::format("{} legs", legs);
}

/// In the order in which `find_user_motion` and `animate` look for a name, without the names that an earlier row has.
std::vector<MotionRow> motion_rows(Warnings& warnings) {
    std::vector<MotionRow> files;
    std::vector<MotionRow> clips;
    for (const std::filesystem::path& path : motion_files()) {
        const std::string file = to_utf8(path);
        try {
            const Scene scene = load(path);
            if (scene.clips.empty()) {
                warnings.push_back({WarningKind::left_out, file + ": it has no clips"});
                continue;
            }
            const std::string suits = performer_of(scene);
            const auto seconds = [](const Clip& clip) { return fmt::format("{:.2f} s", duration(clip)); };
            const bool many = scene.clips.size() > 1;
            files.push_back({to_utf8(path.stem()), suits,
                             many ? fmt::format("All {} clips", scene.clips.size()) : seconds(scene.clips[0]), file});
            for (const Clip& clip : scene.clips) {
                if (many && !clip.name.empty()) {
                    clips.push_back({clip.name, suits, seconds(clip), file});
                }
            }
        } catch (const Error& error) {
            warnings.push_back({WarningKind::left_out, error.what()});
        }
    }
    std::vector<MotionRow> own;
    for (const NamedMotion& motion : named_motions()) {
        own.push_back({motion.name, motion.suits, motion.about, "", motion.loops});
    }
    std::vector<MotionRow> rows;
    for (const std::vector<MotionRow>* group : {&files, &own, &clips}) {
        for (const MotionRow& row : *group) {
            if (std::ranges::count(rows, row.name, &MotionRow::name) == 0) {
                rows.push_back(row);
            }
        }
    }
    return rows;
}

std::string motions_json(const std::vector<MotionRow>& rows, const Warnings& warnings) {
    nlohmann::json out{{"motions", nlohmann::json::array()}, {"folders", nlohmann::json::array()}};
    out["warnings"] = nlohmann::json::array();
    for (const Warning& warning : warnings) {
        out["warnings"].push_back(to_string(warning));
    }
    for (const MotionRow& row : rows) {
        nlohmann::json& item = out["motions"].emplace_back();
        item["name"] = row.name;
        item["suits"] = row.suits;
        item["about"] = row.about;
        item["file"] = row.file.empty() ? nlohmann::json() : nlohmann::json(row.file);
        item["loops"] = row.loops ? nlohmann::json(*row.loops) : nlohmann::json();
    }
    for (const std::filesystem::path& folder : motion_folders()) {
        out["folders"].push_back(to_utf8(folder));
    }
    return out.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

void list_motions(bool json) {
    Warnings warnings;
    const std::vector<MotionRow> rows = motion_rows(warnings);
    for (const Warning& line : warnings) {
        warn(to_string(line));
    }
    if (json) {
        print(motions_json(rows, warnings));
        return;
    }
    std::size_t name_width = 0;
    std::size_t suits_width = 0;
    for (const MotionRow& row : rows) {
        name_width = std::max(name_width, row.name.size());
        suits_width = std::max(suits_width, row.suits.size());
    }
    for (const MotionRow& row : rows) {
        print(fmt::format("{:{}}  {:{}}  {:4}  {}{}", row.name, name_width, row.suits, suits_width,
                          row.loops ? (*row.loops ? "loop" : "once") : "", row.about,
                          row.file.empty() ? "" : " of " + row.file));
    }
    for (const std::filesystem::path& folder : motion_folders()) {
        print("searched " + to_utf8(folder));
    }
}

void show_key_poses(const std::string& name, bool creature) {
    std::string_view text = creature ? "" : std::string_view(named_motion(name).text);
    if (text.empty()) {
        text = creature_motion_text(name);
    }
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        print(text.substr(0, end));
    }
}

} // namespace

void add_motions(Arguments& program) {
    const auto call = std::make_shared<MotionsCall>();
    Arguments arguments = program.subcommand("motions", "Lists the motions that animate takes by name");
    arguments.add({"--show", "NAME", "Prints a built-in motion's key poses, to edit as a .motion file"}, call->show);
    arguments.flag("--creature", "With --show, prints the key poses that creatures get", call->creature);
    arguments.flag("--json", "Prints the list as one line of JSON", call->json);
    arguments.footer("Example: sinew motions --show walk > limp.motion");
    arguments.on_run([call] {
        if (call->json && !call->show.empty()) {
            throw UsageError("--show prints key poses as text, so it cannot go with --json");
        }
        call->show.empty() ? list_motions(call->json) : show_key_poses(call->show, call->creature);
    });
}

} // namespace sinew::cli
