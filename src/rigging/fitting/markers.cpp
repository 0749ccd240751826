// The marker file. docs/fitting.md describes it. Every version that was ever written must still open.
#include "platform/fail.h"
#include "platform/json.h"

#include <sinew/files.h>
#include <sinew/rig.h>

#include <cmath>

namespace sinew {
namespace {

constexpr StoredFormat marker_format{.noun = "marker file", .tag = "sinew-markers", .version = 1};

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
    const std::unique_ptr<JsonDocument> document = open_stored(path, marker_format);
    const Json entries = document->root()["markers"];
    if (!entries.is_array()) {
        entries.fail("must be a list");
    }
    std::vector<Marker> markers;
    for (const Json& entry : entries.items()) {
        markers.push_back(read_marker(entry));
    }
    return markers;
}

void save_markers(std::span<const Marker> markers, const std::filesystem::path& path) {
    std::vector<std::string> entries;
    for (const Marker& marker : markers) {
        const glm::vec3 at = marker.position + 0.0F; // No minus before a zero.
        if (!std::isfinite(at.x) || !std::isfinite(at.y) || !std::isfinite(at.z)) {
            fail(ErrorKind::bad_argument, "{}: the position of marker \"{}\" is not finite", to_utf8(path),
                 marker.joint);
        }
        entries.push_back(
            fmt::format(R"({{"joint": {}, "position": [{}, {}, {}]}})", json_string(marker.joint), at.x, at.y, at.z));
    }
    write_file(path, stored_text(marker_format, "markers", entries));
}

} // namespace sinew
