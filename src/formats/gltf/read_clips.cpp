#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace sinew::gltf {
namespace {

/// Exporters repeat a time to make a jump, and start a hair before zero. Such keys move by the least possible step.
void make_times_rise(Import& file, const Json& place, std::vector<float>& times) {
    float earliest = 0;
    for (float& time : times) {
        if (!std::isfinite(time)) {
            place.fail("holds a time that is not finite");
        }
        if (time < earliest - 1e-3F) {
            file.warn(place, "keys before 0 or out of order are moved later");
        }
        time = std::max(time, earliest);
        earliest = std::nextafter(std::max(time, 1e-20F), std::numeric_limits<float>::infinity());
    }
}

void normalise_rotations(Track& track) {
    const std::size_t per_key = values_per_key(track);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        float* value = &track.values[4 * (key * per_key + per_key / 2)];
        if (const glm::dquat rotation = read_quat(value); std::abs(glm::dot(rotation, rotation) - 1) > 1e-6) {
            write_value(value, glm::quat(glm::normalize(rotation)));
        }
    }
}

/// The track has no keys where there is nothing for the channel to move.
Track read_track(Import& file, const Json& channel, const Json& samplers) {
    const Json target = channel["target"];
    const auto* property = std::ranges::find(property_names, target["path"].text());
    if (property == property_names.end()) {
        file.warn(target, fmt::format("channels that animate \"{}\" are left out", target["path"].text()));
        return {};
    }
    Track track{.node = target["node"] ? file.nodes[target["node"].index(file.root["nodes"])] : none,
                .property = static_cast<Property>(property - property_names.begin())};
    const bool morphs = track.property == Property::morph_weights;
    if (track.node == none || (morphs && file.scene.nodes[track.node].morph_weights.empty())) {
        return {};
    }

    const Json sampler = samplers.at(channel["sampler"].index(samplers));
    const auto* interpolation = std::ranges::find(interpolation_names, sampler["interpolation"].text("LINEAR"));
    if (interpolation == interpolation_names.end()) {
        sampler["interpolation"].fail("is not STEP, LINEAR or CUBICSPLINE");
    }
    track.interpolation = static_cast<Interpolation>(interpolation - interpolation_names.begin());
    const std::size_t vector_width = track.property == Property::rotation ? 4 : 3;
    track.times = file.accessors.values<float>(sampler["input"]);
    track.values = file.accessors.values<float>(sampler["output"], morphs ? 1 : vector_width);
    const std::size_t width = morphs ? file.scene.nodes[track.node].morph_weights.size() : vector_width;
    if (const std::size_t wanted = track.times.size() * values_per_key(track) * width; track.values.size() != wanted) {
        sampler.fail(
            fmt::format("has {} numbers for {} keys, not {}", track.values.size(), track.times.size(), wanted));
    }
    make_times_rise(file, sampler["input"], track.times);
    if (track.property == Property::rotation) {
        normalise_rotations(track);
    }
    return track;
}

} // namespace

void read_clips(Import& file) {
    for (const Json& spec : file.root["animations"].items()) {
        Clip clip{.name = std::string(spec["name"].text())};
        std::map<std::pair<Index, Property>, std::size_t> places;
        for (const Json& channel : spec["channels"].items()) {
            Track track = read_track(file, channel, spec["samplers"]);
            if (track.times.empty()) {
                continue;
            }
            const auto [place, is_new] = places.try_emplace({track.node, track.property}, clip.tracks.size());
            if (is_new) {
                clip.tracks.push_back(std::move(track));
            } else {
                file.warn(channel, "of two channels for one property, the later is kept");
                clip.tracks[place->second] = std::move(track);
            }
        }
        file.scene.clips.push_back(std::move(clip));
    }
}

} // namespace sinew::gltf
