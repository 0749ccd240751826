#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "scene/finite.h"
#include "scene/keys.h"

#include <algorithm>
#include <bit>
#include <charconv>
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
            file.warn(place, WarningKind::repaired, "keys before 0 or out of order are moved later");
        }
        time = std::max(time, earliest);
        earliest = std::bit_cast<float>(std::bit_cast<std::uint32_t>(std::max(time, 1e-20F)) + 1); // The next float.
    }
}

void normalise_rotations(Track& track) {
    const std::size_t per_key = values_per_key(track);
    if (per_key == 1 && all_unit(track.values.data(), 4, track.times.size(), 7e-7F)) { // With room for rounding.
        return;
    }
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        float* value = &track.values[4 * (key * per_key + per_key / 2)];
        if (const glm::dquat rotation = read_quat(value); std::abs(glm::dot(rotation, rotation) - 1) > 1e-6) {
            write_value(value, glm::quat(glm::normalize(rotation)));
        }
    }
}

/// Splits a pointer such as "/nodes/3/scale". The path is empty for one to anything else.
std::pair<std::size_t, std::string_view> node_pointer(std::string_view pointer) {
    constexpr std::string_view start = "/nodes/";
    std::size_t node = 0;
    const char* end = pointer.data() + pointer.size();
    const auto read = std::from_chars(pointer.starts_with(start) ? pointer.data() + start.size() : end, end, node);
    return {node,
            read.ec == std::errc() && read.ptr != end && *read.ptr == '/' ? std::string_view(read.ptr + 1, end) : ""};
}

bool is_event(const Json& item) {
    const auto [name, time, part] = item.pick("name", "time", "part");
    return name.is_text() && time.is_number() && (!part || part.is_text()) && item.members().size() == (part ? 3U : 2U);
}

/// Takes the clip's events and layering from its `extras`, and returns the other members. Any that only has the name of
/// one of these, and not its form, is another program's.
std::string read_clip_extras(const Json& extras, Clip& clip) {
    std::string others;
    for (const auto& [key, value] : extras.members()) {
        const auto layering = std::ranges::find(layering_names, value.is_text() ? value.text() : "");
        const std::vector<Json> items = key == "events" && value.is_array() ? value.items() : std::vector<Json>();
        if (key == "layering" && layering != layering_names.end()) {
            clip.layering = static_cast<Layering>(layering - layering_names.begin());
        } else if (!items.empty() &&
                   std::ranges::all_of(items, [](const Json& item) { return item.is_object() && is_event(item); })) {
            for (const Json& item : items) {
                clip.events.push_back(
                    {std::string(item["name"].text()), item["time"].number(0), std::string(item["part"].text())});
            }
        } else if (value) {
            others += fmt::format("{}{}:{}", others.empty() ? "" : ",", json_string(key), value.raw());
        }
    }
    return others;
}

class ClipReader {
public:
    explicit ClipReader(Import& file)
        : file_(file), places_of_times_(file.list(List::accessors).size()),
          places_(property_names.size() * file.scene.nodes.size()) {}

    void read(const Json& spec) {
        const std::size_t number = file_.scene.clips.size();
        Clip& clip = file_.scene.clips.emplace_back(Clip{.name = std::string(spec["name"].text())});
        const std::string others = read_clip_extras(spec["extras"], clip);
        std::string rest;
        if (clip.events.empty() && clip.layering == Layering::whole) {
            rest = file_.rest_of(spec, {"name", "channels", "samplers"});
        } else {
            rest = file_.rest_of(spec, {"name", "channels", "samplers", "extras"});
            if (!others.empty()) {
                rest = fmt::format("{{\"extras\":{{{}}}{}", others, rest.empty() ? "}" : "," + rest.substr(1));
                file_.origin->parts.insert("extras");
            }
        }
        clip.kept = file_.keep(List::animations, number, std::move(rest), clip.name);
        const JsonList samplers(spec["samplers"]);
        const JsonList channels(spec["channels"]);
        clip.tracks.reserve(channels.size());
        for (std::size_t i = 0; i < channels.size(); ++i) {
            read_channel(channels[i], samplers);
        }
    }

private:
    void read_channel(const Json& channel, const JsonList& samplers) {
        const auto [sampler, target, extras] = channel.pick("sampler", "target", "extras");
        const auto [node, path_name, extensions] = target.pick("node", "path", "extensions");
        file_.buffers.pass_over(extras);
        std::string_view path = path_name.text();
        std::size_t source = node ? node.index(file_.list(List::nodes).json()) : file_.nodes.size();
        const std::string_view pointer = path == "pointer" ? extensions["KHR_animation_pointer"]["pointer"].text() : "";
        if (!pointer.empty()) {
            std::tie(source, path) = node_pointer(pointer);
        }
        const auto property = std::ranges::find(property_names, path);
        if (property != property_names.end()) {
            const Index moved = source < file_.nodes.size() ? file_.nodes[source] : none;
            add_tracks(channel, moved, static_cast<Property>(property - property_names.begin()), samplers, sampler);
        } else if (!pointer.empty()) {
            keep_channel(pointer, samplers[sampler]);
        } else {
            file_.warn(file_.root, WarningKind::left_out,
                       fmt::format("channels that animate \"{}\" are left out", path));
        }
    }

    /// `stored` is the width of the output's accessor, and `width` that of one value, or 0 for any.
    Track read_keys(const Json& sampler, std::size_t stored, std::size_t width) {
        const auto [input, output, kind, extras] = sampler.pick("input", "output", "interpolation", "extras");
        file_.buffers.pass_over(extras);
        const auto interpolation = std::ranges::find(interpolation_names, kind.text("LINEAR"));
        if (interpolation == interpolation_names.end()) {
            kind.fail("is not STEP, LINEAR or CUBICSPLINE");
        }
        Track track{.interpolation = static_cast<Interpolation>(interpolation - interpolation_names.begin()),
                    .times = times(input),
                    .values = file_.accessors.values<float>(output, stored)};
        if (const std::size_t wanted = track.times.size() * values_per_key(track) * width;
            width > 0 && track.values.size() != wanted) {
            sampler.fail(
                fmt::format("has {} numbers for {} keys, not {}", track.values.size(), track.times.size(), wanted));
        }
        return track;
    }

    /// Most channels share theirs.
    std::vector<float> times(const Json& input) {
        if (!input) {
            return {};
        }
        std::uint32_t& place = places_of_times_[input.index(file_.list(List::accessors).json())];
        if (place == 0) {
            make_times_rise(file_, input, times_.emplace_back(file_.accessors.values<float>(input)));
            place = static_cast<std::uint32_t>(times_.size());
        }
        file_.buffers.reserve(input, static_cast<double>(times_[place - 1].size() * sizeof(float)));
        return times_[place - 1];
    }

    void add_tracks(const Json& channel, Index node, Property property, const JsonList& samplers, const Json& sampler) {
        // An instanced node's mesh, and so its morph targets, are with its instances.
        const bool morphs = property == Property::morph_weights;
        const auto instances = morphs ? file_.instances.find(node) : file_.instances.end();
        const std::span<const Index> moved =
            instances == file_.instances.end() ? std::span<const Index>(&node, 1) : instances->second;
        if (node == none || moved.empty() || (morphs && file_.scene.nodes[moved[0]].morph_weights.empty())) {
            return;
        }
        const std::size_t vector_width = property == Property::rotation ? 4 : 3;
        const std::size_t width = morphs ? file_.scene.nodes[moved[0]].morph_weights.size() : vector_width;
        Track track = read_keys(samplers[sampler], morphs ? 1 : vector_width, width);
        track.property = property;
        if (track.times.empty()) {
            return;
        }
        if (property == Property::rotation) {
            normalise_rotations(track);
        }
        for (const Index other : moved.subspan(1)) {
            file_.buffers.reserve(channel, static_cast<double>(sizeof track + sizeof(float) * (track.times.size() +
                                                                                               track.values.size())));
            add_track(channel, other, track);
        }
        add_track(channel, moved[0], std::move(track));
    }

    void add_track(const Json& channel, Index node, Track track) {
        std::vector<Track>& tracks = file_.scene.clips.back().tracks;
        track.node = node;
        std::size_t& place = places_[property_names.size() * node + static_cast<std::size_t>(track.property)];
        if (place < tracks.size() && tracks[place].node == node && tracks[place].property == track.property) {
            file_.warn(channel, WarningKind::repaired, "of two channels for one property, the later is kept");
            tracks[place] = std::move(track);
        } else {
            place = tracks.size();
            tracks.push_back(std::move(track));
        }
    }

    void keep_channel(std::string_view pointer, const Json& sampler) {
        const Layout layout = file_.accessors.layout(sampler["output"]);
        Track keys = read_keys(sampler, layout.width, 0);
        if (!keys.times.empty() && !keys.values.empty()) {
            file_.origin->channels[static_cast<Index>(file_.scene.clips.size() - 1)].push_back(
                {std::string(pointer), std::move(keys), layout.width,
                 layout.component == Component::uint8 && !layout.normalised});
        }
    }

    Import& file_;
    std::vector<std::vector<float>> times_;
    std::vector<std::uint32_t> places_of_times_; ///< By accessor, counted from 1.
    std::vector<std::size_t> places_; ///< For each node and property, where its track was last put in a clip.
};

} // namespace

void read_clips(Import& file) {
    ClipReader reader(file);
    for (std::size_t number = 0; number < file.list(List::animations).size(); ++number) {
        reader.read(file.list(List::animations)[number]);
    }
}

} // namespace sinew::gltf
