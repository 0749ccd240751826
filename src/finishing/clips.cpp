// Picking, naming and timing clips.
#include "animation/interpolation.h"
#include "finishing/hierarchy.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/origin.h"
#include "motion/editing/analysis.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/keys.h"

#include <set>

namespace sinew {
namespace finishing {
namespace {

/// The name without the ending by which Godot's importer loops a clip, which it reads in any letter case and before a
/// number. Nothing where it has none.
std::optional<std::string> without_loop_mark(const std::string& name) {
    const std::string stem = lower_case(name.substr(0, name.find_last_not_of("0123456789 ._") + 1));
    for (const std::string word : {"loop_mode", "loop", "cycle"}) {
        if (stem.ends_with("-" + word) || stem.ends_with("_" + word)) {
            return name.substr(0, stem.size() - word.size() - 1) + name.substr(stem.size());
        }
    }
    return std::nullopt;
}

float frame_time(std::size_t frame, float fps) {
    return static_cast<float>(static_cast<double>(frame) / fps);
}

bool is_on_frames(const Track& track, std::size_t frames, float fps) {
    bool is = track.interpolation != Interpolation::cubic && track.times.size() == frames + 1;
    for (std::size_t frame = 0; is && frame <= frames; ++frame) {
        is = track.times[frame] == frame_time(frame, fps);
    }
    return is;
}

/// A step goes to the nearest frame.
Track on_frames(const Track& track, float seconds, std::size_t frames, float fps) {
    const bool stepped = track.interpolation == Interpolation::step;
    Track out{track.node, track.property, stepped ? Interpolation::step : Interpolation::linear};
    std::vector<float> value(value_width(track));
    for (std::size_t frame = 0; frame <= (track.times.size() > 1 || track.times[0] > 0 ? frames : 0); ++frame) {
        const float time = frame_time(frame, fps);
        const float early = stepped ? moment(seconds, 1, 2 * frames) - tuning::keys::same_time : 0.0F;
        sample_track(track, moment(seconds, frame, frames) + early, value);
        if (track.property == Property::rotation) {
            add_key(out, time, read_quat(value.data()));
        } else {
            out.times.push_back(time);
            out.values.insert(out.values.end(), value.begin(), value.end());
        }
    }
    return out;
}

} // namespace

bool has_kept_channels(const Clip& clip) {
    const gltf::Origin* origin = gltf::origin_of(clip.kept);
    return origin != nullptr && (origin->further || origin->channels.contains(gltf::item_of(clip.kept).number));
}

void mark_loops(Scene& scene, const Body& body, std::span<const std::string> known) {
    std::set<std::string> marked; // Under the names that Godot gives them.
    for (const Clip& clip : scene.clips) {
        if (const std::optional<std::string> name = without_loop_mark(clip.name)) {
            marked.insert(*name);
        }
    }
    for (Clip& clip : scene.clips) {
        if (!without_loop_mark(clip.name) && !marked.contains(clip.name) &&
            (std::ranges::count(known, clip.name) > 0 || (!body.chains.empty() && is_loop(scene, body, clip)))) {
            marked.insert(clip.name);
            clip.name += "-loop";
        }
    }
}

float keyed_rate(const Scene& scene) {
    for (const float rate : tuning::usual_rates) {
        const auto fits = [rate](const Track& track) {
            return std::ranges::all_of(track.times, [rate](float time) {
                return std::abs(std::remainder(time * rate, 1.0F)) < tuning::on_frame;
            });
        };
        if (std::ranges::all_of(scene.clips,
                                [&](const Clip& clip) { return std::ranges::all_of(clip.tracks, fits); })) {
            return rate;
        }
    }
    return tuning::usual_rates.front();
}

void set_frame_rate(Scene& scene, float fps) {
    for (Clip& clip : scene.clips) {
        if (const float start = start_time(clip); start > 0 && !has_kept_channels(clip)) {
            shift_keys(clip, -start); // An engine plays from 0, and would halt until the first key.
        }
        const float seconds = duration(clip);
        const std::size_t frames = frame_count(seconds, fps);
        for (Track& track : clip.tracks) {
            if (seconds != frame_time(frames, fps) || !is_on_frames(track, frames, fps)) {
                track = on_frames(track, seconds, frames, fps);
            }
        }
        if (seconds > 0) { // Events, and the channels that only glTF has, keep in step.
            clip.kept.scale *= duration(clip) / seconds;
            for (ClipEvent& event : clip.events) {
                event.time *= duration(clip) / seconds;
            }
        }
    }
}

} // namespace finishing

void keep_clips(Scene& scene, std::span<const std::string> clips) {
    std::vector<Index> picked;
    for (const std::string& name : clips) {
        if (const Index clip = find_clip(scene, name); std::ranges::count(picked, clip) == 0) {
            picked.push_back(clip);
        }
    }
    std::vector<Clip> kept;
    kept.reserve(picked.size());
    for (const Index clip : picked) {
        kept.push_back(std::move(scene.clips[clip]));
    }
    scene.clips = std::move(kept);
}

void rename_clip(Scene& scene, std::string_view clip, const std::string& name) {
    Clip& found = scene.clips[find_clip(scene, clip)];
    if (name.empty() || (name != found.name && std::ranges::count(scene.clips, name, &Clip::name) > 0)) {
        fail(ErrorKind::bad_argument, R"(clip "{}" cannot be named "{}", which is {})", found.name, name,
             name.empty() ? "empty" : "another clip's name");
    }
    found.name = name;
}

} // namespace sinew
