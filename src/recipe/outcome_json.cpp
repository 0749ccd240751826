#include <sinew/files.h>
#include <sinew/make.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace sinew {
namespace {

/// With five digits, which is more than any measure deserves.
nlohmann::json short_number(float number) {
    return std::isfinite(number) ? nlohmann::json::parse(fmt::format("{:#.4e}", number)) : nlohmann::json();
}

nlohmann::json quality_json(const Quality& quality) {
    nlohmann::json out;
    out["confidence"] = short_number(quality.confidence);
    out["stretch"] = short_number(quality.stretch);
    out["stray_joints"] = short_number(quality.stray_joints);
    out["clips"] = nlohmann::json::array();
    for (const ClipQuality& clip : quality.clips) {
        nlohmann::json& entry = out["clips"].emplace_back();
        entry["name"] = clip.name;
        entry["confidence"] = short_number(clip.confidence);
        entry["stretch"] = short_number(clip.stretch);
        entry["foot_slide"] = short_number(clip.foot_slide);
        entry["floor_penetration"] = short_number(clip.floor_penetration);
        entry["body_penetration"] = short_number(clip.body_penetration);
        entry["speed"] = short_number(clip.speed);
        entry["loops"] = clip.loops;
        entry["events"] = nlohmann::json::array();
        for (const ClipEvent& event : clip.events) {
            entry["events"].push_back({{"name", event.name}, {"time", short_number(event.time)}, {"part", event.part}});
        }
    }
    return out;
}

} // namespace

std::string to_json(const Outcome& outcome) {
    nlohmann::json line;
    line["input"] = to_utf8(outcome.input);
    line["output"] = to_utf8(outcome.output);
    line["status"] = std::array{"written", "skipped", "failed"}[static_cast<std::size_t>(outcome.status)];
    line["results"] = outcome.results;
    line["warnings"] = nlohmann::json::array();
    line["warning_kinds"] = nlohmann::json::array();
    for (const Warning& warning : outcome.warnings) {
        line["warnings"].push_back(to_string(warning));
        line["warning_kinds"].push_back(to_string(warning.kind));
    }
    line["quality"] = outcome.quality ? quality_json(*outcome.quality) : nlohmann::json();
    if (outcome.status == Status::failed) {
        line["error"] = outcome.error ? outcome.error->what() : "";
    } else if (!outcome.preview.empty()) {
        line["preview"] = to_utf8(outcome.preview);
    }
    return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace sinew
