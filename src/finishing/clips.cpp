// Picking, naming and timing clips.
#include "animation/interpolation.h"
#include "body/frames.h"
#include "finishing/hierarchy.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/origin.h"
#include "platform/fail.h"
#include "platform/unicode.h"
#include "scene/keys.h"

#include <sinew/motions.h>

#include <set>

namespace sinew {
namespace finishing {
namespace {

/// The joints' places at one moment, in shares of the size, without the travel and the turn over the floor.
class LocalPose {
public:
    LocalPose(const Scene& scene, const Body& body, const Clip& clip, float time) {
        Pose pose;
        sample(scene, clip, time, pose);
        const Frame frame = frame_at(body, local_to_model(scene, pose));
        const glm::quat back = glm::conjugate(heading_of(facing(body, frame)));
        for (const Index joint : branch(body.skeleton, body.root)) {
            points_.push_back(back * (frame[joint].position - horizontal(frame[body.root].position)) / body.size);
        }
    }

    LocalPose operator-(const LocalPose& other) const {
        LocalPose difference = *this;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            difference.points_[i] -= other.points_[i];
        }
        return difference;
    }

    [[nodiscard]] float dot(const LocalPose& other) const {
        float sum = 0;
        for (std::size_t i = 0; i < points_.size(); ++i) {
            sum += glm::dot(points_[i], other.points_[i]);
        }
        return sum;
    }

    [[nodiscard]] float length() const { return std::sqrt(dot(*this)); }

    [[nodiscard]] float largest() const {
        float most = 0;
        for (const glm::vec3& point : points_) {
            most = std::max(most, glm::length(point));
        }
        return most;
    }

private:
    std::vector<glm::vec3> points_;
};

bool named_as_cycle(const std::string& name) {
    constexpr std::array<std::string_view, 14> stems{"idle", "walk", "run",   "jog",    "sprint", "trot", "gallop",
                                                     "fly",  "swim", "crawl", "strafe", "sneak",  "loop", "cycl"};
    return std::ranges::any_of(words_of(name), [&](const std::string& word) {
        return std::ranges::any_of(stems, [&](std::string_view stem) { return word.starts_with(stem); });
    });
}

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

bool is_loop(const Scene& scene, const Body& body, const Clip& clip) {
    namespace loop = tuning::loop;
    const float start = start_time(clip);
    const float end = duration(clip) - start;
    if (end < 2 * loop::frame) {
        return false;
    }
    const auto at = [&](float time) { return LocalPose(scene, body, clip, start + time); };
    const LocalPose leaving = at(loop::frame) - at(0);
    const LocalPose arriving = at(end) - at(end - loop::frame);
    const float step = std::max(leaving.largest(), arriving.largest());
    if (!((at(end) - at(0)).largest() <= std::max(loop::closed, loop::last_step * step))) {
        return false;
    }
    const std::span<const NamedMotion> own = named_motions();
    if (const auto motion = std::ranges::find(own, clip.name, &NamedMotion::name); motion != own.end()) {
        return motion->loops;
    }
    float speed = 0;
    for (std::size_t i = 0; i < loop::moments; ++i) {
        const float time = moment(end - loop::frame, 2 * i + 1, 2 * loop::moments);
        speed += (at(time + loop::frame) - at(time)).length() / loop::moments;
    }
    return named_as_cycle(clip.name) || (std::min(leaving.length(), arriving.length()) > loop::flowing * speed &&
                                         leaving.dot(arriving) > loop::onward * leaving.length() * arriving.length());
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
        if (seconds > 0) { // The channels that only glTF has keep in step.
            clip.kept.scale *= duration(clip) / seconds;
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
