// Joint map files. docs/retargeting.md gives the format, which every later release must go on reading.
#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/limits.h"

#include <sinew/files.h>
#include <sinew/retarget.h>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace sinew {
namespace {

constexpr std::string_view joint_map_format = "sinew-joint-map";
constexpr int joint_map_version = 1;
constexpr std::uint64_t most_joint_map_bytes = 16U << 20U;

nlohmann::json parse_joint_map(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    if (InputFile(path).size() > most_joint_map_bytes) {
        fail(ErrorKind::limit, "{}: a joint map may have at most {} bytes", name, most_joint_map_bytes);
    }
    const std::vector<std::uint8_t> bytes = read_file(path);
    const auto limit_depth = [&name](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        if (static_cast<std::size_t>(depth) > limits::nesting) {
            fail(ErrorKind::limit, "{}: nested more than {} deep", name, limits::nesting);
        }
        return true;
    };
    try {
        return nlohmann::json::parse(bytes, limit_depth);
    } catch (const nlohmann::json::parse_error& error) {
        const std::size_t read = std::min(bytes.size(), error.byte - std::min<std::size_t>(error.byte, 1));
        fail(ErrorKind::bad_input, "{}:{}: not valid JSON", name,
             1 + std::count(bytes.begin(), bytes.begin() + read, '\n'));
    } catch (const nlohmann::json::exception&) {
        fail(ErrorKind::bad_input, "{}: a number is out of range", name);
    }
}

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace

JointMap load_joint_map(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    nlohmann::json file = parse_joint_map(path);
    if (!file.is_object() || file["format"] != joint_map_format) {
        fail(ErrorKind::bad_input, "{}: not a joint map: it lacks \"format\": \"{}\"", name, joint_map_format);
    }
    if (!file["version"].is_number_unsigned() || file["version"] == 0 || !file["joints"].is_array()) {
        fail(ErrorKind::bad_input, "{}: a joint map needs a \"version\" from 1 on, and a list of \"joints\"", name);
    }
    if (const auto version = file["version"].get<std::uint64_t>(); version > joint_map_version) {
        fail(ErrorKind::unsupported, "{}: joint map version {} needs a later Sinew; this one reads up to {}", name,
             version, joint_map_version);
    }
    JointMap map;
    for (const nlohmann::json& entry : file["joints"]) {
        const auto text = [&](const char* key) {
            if (!entry.is_object() || (entry.contains(key) && !entry[key].is_string())) {
                fail(ErrorKind::bad_input, "{}: entry {} of \"joints\" must be an object whose \"{}\" is text", name,
                     map.size() + 1, key);
            }
            return entry.value(key, std::string());
        };
        map.push_back({text("role"), text("motion"), text("character")});
    }
    return map;
}

void save_joint_map(const JointMap& map, const std::filesystem::path& path) {
    std::string text = fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"joints\": [", joint_map_format,
                                   joint_map_version);
    for (const JointMatch& match : map) {
        text +=
            fmt::format("{}\n    {{\"role\": {}, \"motion\": {}, \"character\": {}}}", &match == map.data() ? "" : ",",
                        json_string(match.role), json_string(match.motion), json_string(match.character));
    }
    write_file(path, text + "\n  ]\n}\n");
}

} // namespace sinew
