// Joint map files. docs/retargeting.md gives the format, which every later release must go on reading.
#include "platform/fail.h"
#include "platform/unknown_members.h"

#include <sinew/files.h>
#include <sinew/retarget.h>

namespace sinew {
namespace {

constexpr StoredFormat joint_map_format{.noun = "joint map", .tag = "sinew-joint-map", .version = 1};

} // namespace

JointMapFile load_joint_map(const std::filesystem::path& path) {
    const std::unique_ptr<JsonDocument> document = open_stored(path, joint_map_format);
    const Json entries = document->root()["joints"];
    if (!entries.is_array()) {
        entries.fail("must be a list");
    }
    JointMapFile file;
    for (const Json& entry : entries.items()) {
        const auto text = [&entry](const char* key) { return std::string(entry[key].text()); };
        file.map.push_back({text("role"), text("motion"), text("character")});
    }
    UnknownMembers unknown(file.warnings);
    unknown.check(document->root(), {"format", "version", "joints"});
    unknown.check_each(entries, {"role", "motion", "character"});
    return file;
}

void save_joint_map(const JointMap& map, const std::filesystem::path& path) {
    std::vector<std::string> entries;
    for (const JointMatch& match : map) {
        entries.push_back(fmt::format(R"({{"role": {}, "motion": {}, "character": {}}})", json_string(match.role),
                                      json_string(match.motion), json_string(match.character)));
    }
    write_file(path, stored_text(joint_map_format, "joints", entries));
}

} // namespace sinew
