#include "formats/gltf/export.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <charconv>
#include <cmath>

namespace sinew::gltf {
namespace {

/// `target` is JSON.
void add_channel(Export& file, const Track& keys, std::size_t output, std::string_view target) {
    ClipLists& clip = file.clips.back();
    const std::size_t input = file.buffer.add_times(keys.times);
    const std::size_t sampler =
        keys.interpolation == Interpolation::linear
            ? clip.samplers.add(FMT_COMPILE(R"({{"input":{},"output":{}}})"), input, output)
            : clip.samplers.add(FMT_COMPILE(R"({{"input":{},"interpolation":"{}","output":{}}})"), input,
                                interpolation_names[static_cast<std::size_t>(keys.interpolation)], output);
    clip.channels.add(FMT_COMPILE(R"({{"sampler":{},"target":{}}})"), sampler, target);
}

void write_track(Export& file, Track track) {
    if (track.interpolation == Interpolation::cubic && track.times.size() == 1) { // A spline needs two keys.
        const auto width = static_cast<std::ptrdiff_t>(value_width(track));
        track.values = std::vector(track.values.begin() + width, track.values.end() - width);
        track.interpolation = Interpolation::linear;
    }
    const std::size_t per_key = values_per_key(track);
    for (std::size_t key = 0; track.property == Property::rotation && key < track.times.size(); ++key) {
        float* value = &track.values[4 * (key * per_key + per_key / 2)];
        if (const glm::quat q = read_quat(value); std::abs(glm::dot(q, q) - 1) > 1e-6F) {
            write_value(value, glm::normalize(q));
        }
    }
    const std::size_t width = track.property == Property::morph_weights ? 1 : value_width(track);
    add_channel(file, track, file.buffer.add_floats(track.values, Use::keys, width),
                fmt::format(FMT_COMPILE(R"({{"node":{},"path":"{}"}})"), file.nodes[track.node],
                            property_names[static_cast<std::size_t>(track.property)]));
}

/// A pointer such as "/materials/3/emissiveFactor" with the number that its item has now; or nothing.
std::string mended_pointer(Export& file, const Kept& kept, const std::string& pointer) {
    for (std::size_t list = 0; list < list_names.size(); ++list) {
        const std::string start = fmt::format("/{}/", list_names[list]);
        if (pointer.starts_with(start)) {
            std::size_t old = ~std::size_t{0};
            const char* rest = std::from_chars(pointer.data() + start.size(), pointer.data() + pointer.size(), old).ptr;
            const Index now = file.carrier.number(kept, static_cast<List>(list), old);
            return now == none ? "" : fmt::format("{}{}{}", start, now, rest);
        }
    }
    return file.carrier.number(kept, List::file, 0) == none ? "" : pointer;
}

void write_pointer_channels(Export& file, const Kept& kept) {
    const Origin* origin = origin_of(kept);
    if (origin == nullptr || !origin->channels.contains(item_of(kept).number)) {
        return;
    }
    for (const PointerChannel& channel : origin->channels.at(item_of(kept).number)) {
        nlohmann::json target{{"path", "pointer"}};
        const std::string pointer = mended_pointer(file, kept, channel.pointer);
        if (pointer.empty()) {
            file.carrier.drop("KHR_animation_pointer");
            continue;
        }
        target["extensions"]["KHR_animation_pointer"]["pointer"] = pointer;
        Track keys{.interpolation = channel.keys.interpolation, .times = channel.keys.times};
        for (std::size_t key = 0; kept.scale != 1 && key < keys.times.size(); ++key) { // The clip was stretched.
            const float earliest = key == 0 ? 0.0F : std::nextafter(keys.times[key - 1], HUGE_VALF);
            keys.times[key] = std::max(keys.times[key] * kept.scale, earliest);
        }
        const std::size_t output = channel.is_bytes
                                       ? file.buffer.add_bytes(channel.keys.values, channel.width)
                                       : file.buffer.add_floats(channel.keys.values, Use::keys, channel.width);
        add_channel(file, keys, output, compact(target));
        file.clips.back().has_pointers = true;
    }
}

void write_clip_extras(Export& file, const Clip& clip, nlohmann::json& out) {
    nlohmann::json ours = nlohmann::json::object();
    for (const ClipEvent& event : clip.events) {
        // The float's own few digits, which a double would run on from.
        nlohmann::json item{{"name", event.name}, {"time", nlohmann::json::parse(fmt::format("{}", event.time))}};
        if (!event.part.empty()) {
            item["part"] = event.part;
        }
        ours["events"].push_back(std::move(item));
    }
    if (clip.layering != Layering::whole) {
        ours["layering"] = layering_names[static_cast<std::size_t>(clip.layering)];
    }
    for (const auto& member : ours.items()) {
        if (nlohmann::json& extras = out["extras"];
            extras.is_null() || (extras.is_object() && !extras.contains(member.key()))) {
            extras[member.key()] = member.value();
        } else {
            warn(file.warnings, WarningKind::left_out,
                 R"(clip "{}" keeps its own extras, which leave no place for "{}")", clip.name, member.key());
        }
    }
}

} // namespace

void write_clips(Export& file) {
    for (const Clip& clip : file.scene.clips) {
        if (file.scene.nodes.empty()) {
            warn(file.warnings, WarningKind::left_out, "clip \"{}\" is left out, as there is no node to move",
                 clip.name);
            continue;
        }
        nlohmann::json out = start_item(file, clip);
        write_clip_extras(file, clip, out);
        file.clips.emplace_back();
        for (const Track& track : clip.tracks) {
            write_track(file, track);
        }
        write_pointer_channels(file, clip.kept);
        if (file.clips.back().channels.size() == 0) { // An animation needs a channel, so one holds the default pose.
            Track still{.node = 0};
            add_key(still, 0, file.scene.nodes[0].local.translation);
            write_track(file, still);
        }
        file.root["animations"].push_back(out.is_null() ? nlohmann::json::object() : std::move(out));
    }
}

} // namespace sinew::gltf
