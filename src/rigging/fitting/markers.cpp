// The marker file. docs/fitting.md describes it. Every version that was ever written must still open.
#include "formats/json.h"
#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/unicode.h"

#include <sinew/files.h>
#include <sinew/rig.h>

#include <cmath>

namespace sinew {
namespace {

constexpr std::string_view marker_format = "sinew-markers";
constexpr std::size_t marker_version = 1;

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : valid_utf8(text)) {
        if (c == '"' || c == '\\') {
            quoted += {'\\', c};
        } else if (static_cast<unsigned char>(c) < ' ') {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            quoted += c;
        }
    }
    return quoted + '"';
}

Marker read_marker(const Json& entry) {
    Marker marker{.joint = std::string(entry["joint"].text())};
    if (marker.joint.empty() || !entry["position"]) {
        entry.fail(R"(a marker needs a "joint" and a "position")");
    }
    std::array<float, 3> xyz{};
    entry["position"].numbers(xyz);
    marker.position = {xyz[0], xyz[1], xyz[2]};
    return marker;
}

} // namespace

std::vector<Marker> load_markers(const std::filesystem::path& path) {
    const std::string name = to_utf8(path);
    const JsonDocument document(decode_text(read_file(path)), name);
    const Json root = document.root();
    if (!root.is_object() || root["format"].text() != marker_format) {
        fail(ErrorKind::bad_input, R"({}: not a marker file, which has "format": "{}" )", name, marker_format);
    }
    if (const std::size_t version = root["version"].count(); version > marker_version) {
        fail(ErrorKind::unsupported,
             "{}: the marker file has version {}, and this release reads up to {}; update Sinew", name, version,
             marker_version);
    }
    if (!root["markers"].is_array()) {
        root["markers"].fail("must be a list");
    }
    std::vector<Marker> markers;
    for (const Json& entry : root["markers"].items()) {
        markers.push_back(read_marker(entry));
    }
    return markers;
}

void save_markers(std::span<const Marker> markers, const std::filesystem::path& path) {
    std::string text =
        fmt::format("{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"markers\": [", marker_format, marker_version);
    for (const Marker& marker : markers) {
        const glm::vec3 at = marker.position + 0.0F; // No minus before a zero.
        if (!std::isfinite(at.x) || !std::isfinite(at.y) || !std::isfinite(at.z)) {
            fail(ErrorKind::bad_argument, "{}: the position of marker \"{}\" is not finite", to_utf8(path),
                 marker.joint);
        }
        text += fmt::format(R"({}    {{"joint": {}, "position": [{}, {}, {}]}})",
                            &marker == markers.data() ? "\n" : ",\n", json_string(marker.joint), at.x, at.y, at.z);
    }
    write_file(path, text + "\n  ]\n}\n");
}

} // namespace sinew
