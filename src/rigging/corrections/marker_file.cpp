// The marker file. docs/fitting.md describes it. Every version that was ever written must still open.
#include "rigging/corrections/marker_file.h"

#include "platform/fail.h"
#include "platform/unknown_members.h"

#include <sinew/files.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// In the order of their enumerations.
constexpr std::array<std::string_view, 4> use_words{"body", "prop", "base", "speck"};
constexpr std::array<std::string_view, 5> change_words{"fix", "keep-off", "add", "remove", "smooth"};

template <typename Choice>
Choice read_word(const Json& value, std::span<const std::string_view> words) {
    const auto found = std::ranges::find(words, value.text());
    if (found == words.end()) {
        value.fail(fmt::format("must be one of {}", fmt::join(words, ", ")));
    }
    return static_cast<Choice>(found - words.begin());
}

glm::vec3 read_place(const Json& value) {
    if (!value) {
        value.fail("must be three numbers");
    }
    std::array<float, 3> xyz{};
    value.numbers(xyz);
    return {xyz[0], xyz[1], xyz[2]};
}

std::optional<glm::vec3> read_direction(const Json& value) {
    if (value && !std::isnormal(glm::length(read_place(value)))) {
        value.fail("must be a direction");
    }
    return value ? std::optional(read_place(value)) : std::nullopt;
}

Marker read_marker(const Json& entry) {
    if (entry["joint"].text().empty() || !entry["position"]) {
        entry.fail(R"(a marker needs a "joint" and a "position")");
    }
    return {std::string(entry["joint"].text()), read_place(entry["position"])};
}

WeightCorrection read_weight_correction(const Json& entry) {
    WeightCorrection correction{.change = read_word<WeightChange>(entry["change"], change_words),
                                .joint = std::string(entry["joint"].text()),
                                .radius = entry["radius"].number(0),
                                .strength = entry["strength"].number(1)};
    for (const Json& place : entry["places"].items()) {
        correction.places.push_back(read_place(place));
    }
    if (correction.places.empty() || (correction.joint.empty() && correction.change != WeightChange::smooth)) {
        entry.fail(R"(a change of weights needs "places" and a "joint")");
    }
    if (correction.change >= WeightChange::add &&
        !(correction.radius > 0 && correction.strength >= 0 && correction.strength <= 1)) {
        entry.fail(R"(a stroke needs a "radius" above 0, and a "strength" from 0 to 1)");
    }
    return correction;
}

void read_version_two(const Json& root, RigOptions& options) {
    options.template_name = root["template"].text();
    if (root["height"]) {
        options.height = root["height"].number(0);
    }
    Corrections& corrections = options.corrections;
    corrections.up = read_direction(root["up"]);
    corrections.front = read_direction(root["front"]);
    corrections.accept = root["accept"].boolean(false);
    for (const Json& entry : root["pieces"].items()) {
        corrections.pieces.push_back({read_place(entry["place"]), read_word<PieceUse>(entry["use"], use_words)});
    }
    for (const Json& entry : root["removed_chains"].items()) {
        corrections.removed_chains.emplace_back(entry.text());
    }
    for (const Json& entry : root["weights"].items()) {
        corrections.weights.push_back(read_weight_correction(entry));
    }
}

void name_unknown_members(const Json& root, Warnings& warnings) {
    UnknownMembers unknown(warnings);
    unknown.check_each(root["markers"], {"joint", "position"});
    if (root["version"].count() == 1) {
        unknown.check(root, {"format", "version", "markers"});
        return;
    }
    unknown.check(root, {"format", "version", "markers", "template", "height", "up", "front", "accept", "pieces",
                         "removed_chains", "weights"});
    unknown.check_each(root["pieces"], {"use", "place"});
    unknown.check_each(root["weights"], {"change", "joint", "radius", "strength", "places"});
}

/// The members of one file.
class MarkerText {
public:
    explicit MarkerText(const std::filesystem::path& path) : file_(to_utf8(path)) {}

    [[nodiscard]] std::string number(float value, std::string_view what) const {
        if (!std::isfinite(value)) {
            fail(ErrorKind::bad_argument, "{}: {} is not finite", file_, what);
        }
        return fmt::format("{}", value + 0.0F); // No minus before a zero.
    }

    [[nodiscard]] std::string place(const glm::vec3& at, std::string_view what = "a place") const {
        return fmt::format("[{}, {}, {}]", number(at.x, what), number(at.y, what), number(at.z, what));
    }

    void add(std::string_view key, const std::string& value) { members_ += fmt::format(",\n  \"{}\": {}", key, value); }

    template <typename Items, typename Write>
    void add_list(std::string_view key, const Items& items, const Write& write) {
        std::string text;
        for (const auto& item : items) {
            text += (text.empty() ? "[\n    " : ",\n    ") + write(item);
        }
        if (!text.empty()) {
            add(key, text + "\n  ]");
        }
    }

    [[nodiscard]] const std::string& members() const { return members_; }

private:
    std::string file_;
    std::string members_;
};

std::string stroke_text(const MarkerText& text, const WeightCorrection& correction) {
    std::vector<std::string> places;
    for (const glm::vec3& place : correction.places) {
        places.push_back(text.place(place));
    }
    const std::string brush =
        correction.change < WeightChange::add
            ? ""
            : fmt::format(R"("radius": {}, "strength": {}, )", text.number(correction.radius, "a radius"),
                          text.number(correction.strength, "a strength"));
    return fmt::format(R"({{"change": "{}", "joint": {}, {}"places": [{}]}})",
                       change_words.at(static_cast<std::size_t>(correction.change)), json_string(correction.joint),
                       brush, fmt::join(places, ", "));
}

void write_version_two(const RigOptions& options, MarkerText& text) {
    const Corrections& corrections = options.corrections;
    if (!options.template_name.empty()) {
        text.add("template", json_string(options.template_name));
    }
    if (options.height) {
        text.add("height", text.number(*options.height, "the height"));
    }
    for (const auto& [key, way] : {std::pair("up", corrections.up), std::pair("front", corrections.front)}) {
        if (way) {
            text.add(key, text.place(*way, "a direction"));
        }
    }
    if (corrections.accept) {
        text.add("accept", "true");
    }
    text.add_list("pieces", corrections.pieces, [&](const PieceCorrection& piece) {
        return fmt::format(R"({{"use": "{}", "place": {}}})", use_words.at(static_cast<std::size_t>(piece.use)),
                           text.place(piece.place));
    });
    text.add_list("removed_chains", corrections.removed_chains, json_string);
    text.add_list("weights", corrections.weights,
                  [&](const WeightCorrection& correction) { return stroke_text(text, correction); });
}

} // namespace

MarkerFile read_marker_file(const Json& root) {
    check_stored(root, marker_format);
    if (!root["markers"].is_array()) {
        root["markers"].fail("must be a list");
    }
    MarkerFile options;
    for (const Json& entry : root["markers"].items()) {
        options.markers.push_back(read_marker(entry));
    }
    if (root["version"].count() >= 2) { // Version 1 ignores all other members.
        read_version_two(root, options);
    }
    name_unknown_members(root, options.warnings);
    return options;
}

std::string marker_file_text(const RigOptions& options, const std::filesystem::path& path) {
    MarkerText text(path);
    std::vector<std::string> entries;
    for (const Marker& marker : options.markers) {
        entries.push_back(
            fmt::format(R"({{"joint": {}, "position": {}}})", json_string(marker.joint),
                        text.place(marker.position, fmt::format("the position of marker \"{}\"", marker.joint))));
    }
    write_version_two(options, text);
    StoredFormat format = marker_format;
    format.version = text.members().empty() ? 1 : 2;
    return stored_text(format, "markers", entries, text.members());
}

MarkerFile load_marker_file(const std::filesystem::path& path) {
    return read_marker_file(open_stored(path, marker_format)->root());
}

void save_marker_file(const RigOptions& options, const std::filesystem::path& path) {
    write_file(path, marker_file_text(options, path));
}

std::vector<Marker> load_markers(const std::filesystem::path& path) {
    return load_marker_file(path).markers;
}

} // namespace sinew
