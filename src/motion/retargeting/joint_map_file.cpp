// Joint map files. docs/retargeting.md gives the format, which every later release must go on reading.
#include "motion/retargeting/joint_map_file.h"

#include "platform/fail.h"
#include "platform/unknown_members.h"

#include <sinew/files.h>

namespace sinew {

JointMapFile read_joint_map(const Json& root) {
    check_stored(root, joint_map_format);
    const Json entries = root["joints"];
    if (!entries.is_array()) {
        entries.fail("must be a list");
    }
    JointMapFile file;
    for (const Json& entry : entries.items()) {
        const auto text = [&entry](const char* key) { return std::string(entry[key].text()); };
        file.map.push_back({text("role"), text("motion"), text("character")});
    }
    UnknownMembers unknown(file.warnings);
    unknown.check(root, {"format", "version", "joints"});
    unknown.check_each(entries, {"role", "motion", "character"});
    return file;
}

std::string joint_map_text(const JointMap& map) {
    std::vector<std::string> entries;
    for (const JointMatch& match : map) {
        entries.push_back(fmt::format(R"({{"role": {}, "motion": {}, "character": {}}})", json_string(match.role),
                                      json_string(match.motion), json_string(match.character)));
    }
    return stored_text(joint_map_format, "joints", entries);
}

JointMapFile load_joint_map(const std::filesystem::path& path) {
    return read_joint_map(open_stored(path, joint_map_format)->root());
}

void save_joint_map(const JointMap& map, const std::filesystem::path& path) {
    write_file(path, joint_map_text(map));
}

} // namespace sinew
