#include "formats/fbx/clips.h"

#include "formats/fbx/sampler.h"
#include "platform/fail.h"
#include "platform/parallel.h"
#include "scene/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sinew::fbx {
namespace {

/// Sampling may stray this far from a curve, and dropping keys as far again. A length is a share of the scene's size,
/// since FBX files range from a cube of 1 cm to a building.
KeyTolerance tolerance_for(const Hierarchy& hierarchy, const Scene& scene) {
    Bounds nodes;
    for (const Model& model : hierarchy.models) {
        nodes.add(glm::vec3(model.world[3]));
    }
    float size = 0;
    for (const Mesh& mesh : scene.meshes) {
        Bounds box;
        for (const Primitive& primitive : mesh.primitives) {
            for (const glm::vec3& position : primitive.positions) {
                box.add(position);
            }
        }
        size = std::max(size, glm::length(box.size()));
    }
    size = size > 0 ? size : glm::length(nodes.size());
    return {.translation = 5e-5F * (size > 0 ? std::min(size, 2.0F) : 1),
            .rotation = 2e-4F,
            .scale = 5e-5F,
            .morph_weight = 1e-4F};
}

class ClipBaker {
public:
    ClipBaker(const Source& source, const Hierarchy& hierarchy, const Take& take, const KeyTolerance& tolerance)
        : hierarchy_(hierarchy), take_(take), playback_(hierarchy, take), sampler_(source, take, tolerance) {}

    void add_transform(Index model) {
        const Model& own = hierarchy_.models[model];
        add_track(model, own.helper == none ? own.node : own.helper, Property::translation, &Playback::translation);
        add_track(model, own.node, Property::rotation, &Playback::rotation);
        add_track(model, own.node, Property::scale, &Playback::scale);
        if (own.helper != none) {
            add_track(model, own.helper, Property::scale, &Playback::helper_scale);
        }
    }

    void add_morph_weights(Index node, std::span<const ShapeChannel> shapes) {
        inputs_.clear();
        Signal signal{.node = node, .property = Property::morph_weights, .width = 0, .is_proportional = true};
        for (const ShapeChannel& shape : shapes) {
            Channels& channels = inputs_.emplace_back();
            for (const Object* owner : shape.owners) {
                channels = channels.empty() && owner != nullptr ? take_.find(*owner, shape.property) : channels;
            }
            signal.width += shape.target_count();
            signal.is_proportional = signal.is_proportional && shape.target_count() == 1;
        }
        signal.evaluate = [&](double time, float* weights) {
            for (std::size_t i = 0; i < shapes.size(); weights += shapes[i++].target_count()) {
                shapes[i].weigh(take_.blended(inputs_[i], time, glm::dvec3(shapes[i].percent)).x, weights);
            }
        };
        add_if_driven(signal);
    }

    std::vector<Track> tracks;

private:
    template <typename Value>
    void add_track(Index model, Index node, Property property, Value (Playback::*at)(Index, double) const) {
        inputs_.clear();
        const auto evaluate = [&](double time, float* value) { write_value(value, (playback_.*at)(model, time)); };
        Signal signal{.node = node, .property = property, .width = Value::length(), .evaluate = std::cref(evaluate)};
        signal.is_proportional = playback_.add_inputs(model, property, inputs_);
        add_if_driven(signal);
    }

    void add_if_driven(Signal& signal) {
        if (!std::ranges::all_of(inputs_, &Channels::empty)) {
            signal.inputs = inputs_;
            tracks.push_back(sampler_.sample(signal));
        }
    }

    const Hierarchy& hierarchy_;
    const Take& take_;
    Playback playback_;
    KeyBaker sampler_;
    std::vector<Channels> inputs_;
};

/// A clip ends at its last key, so one in which nothing moves needs a key that only marks its end.
void keep_duration(const Scene& scene, float seconds, Clip& clip) {
    if (clip.tracks.empty()) {
        add_key(clip.tracks.emplace_back(Track{.node = 0}), 0, scene.nodes[0].local.translation);
    }
    if (Track& track = clip.tracks.front(); duration(clip) < seconds) {
        const std::vector<float> last(track.values.end() - static_cast<std::ptrdiff_t>(value_width(track)),
                                      track.values.end());
        track.times.push_back(seconds);
        track.values.insert(track.values.end(), last.begin(), last.end());
    }
}

/// Names the properties that move, but have no place in a clip.
void note_unplayed(std::span<const Take> takes, std::span<const Deformation> deformations, Warnings& warnings) {
    std::set<std::string_view> played{shape_property};
    for (const Deformation& deformation : deformations) {
        for (const ShapeChannel& shape : deformation.shapes) {
            played.insert(shape.property);
        }
    }
    std::set<std::string_view> unplayed;
    for (const Take& take : takes) {
        for (const Channel& channel : take.channels) {
            const bool moves =
                std::ranges::any_of(channel.curves, [](const Curve& curve) { return !curve.keys.empty(); });
            if (moves && term_of(channel.property) == term_count && !played.contains(channel.property)) {
                unplayed.insert(channel.property);
            }
        }
    }
    constexpr std::size_t most_named = 8;
    std::string names;
    for (std::size_t count = 0; const std::string_view name : unplayed) {
        names += ++count <= most_named ? fmt::format("{}{}", count == 1 ? "" : ", ", name) : "";
    }
    if (!unplayed.empty()) {
        warn(warnings, WarningKind::left_out, "left out the animation of {}",
             names + (unplayed.size() > most_named ? " and more" : ""));
    }
}

} // namespace

Warnings add_clips(const Source& source, const Hierarchy& hierarchy, std::span<const Deformation> deformations,
                   std::span<const Take> takes, Scene& scene) {
    Warnings warnings;
    note_unplayed(takes, deformations, warnings);
    // Exporters leave a take without a single key beside the real ones, where it would be played first.
    const bool any_has_keys = std::ranges::any_of(takes, &Take::has_keys);
    std::vector<const Take*> wanted;
    for (const Take& take : takes) {
        if (!scene.nodes.empty() && (take.has_keys || !any_has_keys)) {
            wanted.push_back(&take);
        } else if (!scene.nodes.empty()) {
            warn(warnings, WarningKind::left_out, "left out the take \"{}\", which has no keys", take.name);
        }
    }
    source.budget.spend(static_cast<double>(wanted.size() * scene.nodes.size() * term_count));

    const KeyTolerance tolerance = wanted.empty() ? KeyTolerance() : tolerance_for(hierarchy, scene);
    std::vector<Clip> clips(wanted.size());
    parallel_for(clips.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        const Take& take = *wanted[i];
        ClipBaker baker(source, hierarchy, take, tolerance);
        for (Index model = 0; model < std::ssize(hierarchy.models); ++model) {
            if (!deformations[model].is_detached) {
                baker.add_transform(model);
            }
            baker.add_morph_weights(hierarchy.models[model].node, deformations[model].shapes);
        }
        clips[i] = {std::string(take.name), std::move(baker.tracks)};
        reduce_keys(scene, clips[i], tolerance);
        keep_duration(scene, static_cast<float>((take.stop - take.start) / source.ticks_a_second), clips[i]);
    });
    scene.clips = std::move(clips);
    return warnings;
}

} // namespace sinew::fbx
