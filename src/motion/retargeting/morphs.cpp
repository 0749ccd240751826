#include "motion/retargeting/morphs.h"

#include "animation/interpolation.h"
#include "body/joint_names.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace sinew::retargeting {
namespace {

/// What is left of a shape's name without an exporter's habits: "blendShape1.Eye_Blink_L" is "eyeBlinkLeft".
std::string plain_shape_name(std::string_view name, bool mirror) {
    if (const std::size_t dot = name.find('.'); dot != std::string_view::npos && name.starts_with("blendShape")) {
        name.remove_prefix(dot + 1);
    }
    std::string plain;
    std::string side;
    for (const std::string& word : words_of(name)) {
        if (word == "l" || word == "left" || word == "r" || word == "right") {
            side += (word[0] == 'l') != mirror ? '<' : '>';
        } else {
            plain += word;
        }
    }
    std::ranges::copy_if(name, std::back_inserter(plain), [](char letter) {
        return (letter >= '0' && letter <= '9') || letter == '+' || static_cast<unsigned char>(letter) > 127;
    });
    return plain + side;
}

/// One morph target of one of the motion's nodes.
struct Target {
    Index node = none;
    std::size_t index = 0;

    auto operator<=>(const Target&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

std::size_t vertices_in(const Mesh& mesh) {
    std::size_t count = 0;
    for (const Primitive& primitive : mesh.primitives) {
        count += primitive.positions.size();
    }
    return count;
}

/// Finds the motion's shape for each of the character's.
class TargetFinder {
public:
    TargetFinder(const Scene& motion, const Clip& clip, bool mirror)
        : motion_(motion), mirror_(mirror), tracks_(motion.nodes.size()) {
        for (const Track& track : clip.tracks) {
            if (track.property == Property::morph_weights) {
                tracks_[track.node] = &track;
                add_keyed(track);
            }
        }
        for (Index node = 0; node < std::ssize(motion.nodes); ++node) {
            if (!motion.nodes[node].morph_weights.empty()) {
                by_node_name_[motion.nodes[node].name].push_back(node);
                by_mesh_name_[mesh_of(node).name].push_back(node);
            }
        }
        for (const std::set<Target>* targets : {&moving_, &still_}) {
            for (const Target& target : *targets) {
                by_name_.try_emplace(name_of(target), target);
                by_name_.try_emplace(plain_shape_name(name_of(target), false), target);
            }
        }
        by_name_.erase("");
    }

    /// For each shape of a node of the character, the keyed one that it follows, if any. Give the nodes in order.
    std::vector<Target> partners(const Node& node, const Mesh& mesh) {
        const Index by_node = take_next(by_node_name_[node.name]);
        const Index by_mesh = take_next(by_mesh_name_[mesh.name]);
        const Index twin = by_node != none ? by_node : by_mesh;
        const bool same_mesh =
            twin != none && mesh_of(twin).morph_names.size() == mesh.morph_names.size() &&
            (!(by_node != none ? node.name : mesh.name).empty() || vertices_in(mesh_of(twin)) == vertices_in(mesh));
        std::vector<Target> found;
        for (const std::string& name : mesh.morph_names) {
            const Target same{twin, found.size()};
            const bool in_order =
                same_mesh && (name.empty() || name_of(same).empty() || (name == name_of(same) && !changes_side(name)));
            const Target target = in_order ? same : named(name, twin);
            found.push_back(target.node != none && tracks_[target.node] != nullptr ? target : Target());
            moving_.erase(target);
        }
        return found;
    }

    [[nodiscard]] const Track* track_of(const Target& target) const {
        return target.node == none ? nullptr : tracks_[target.node];
    }

    /// The names of the shapes that move, and that nothing has followed so far.
    [[nodiscard]] std::set<std::string> unfollowed() const {
        std::set<std::string> names;
        for (const Target& target : moving_) {
            const auto first = by_name_.find(name_of(target));
            if (first == by_name_.end() || moving_.contains(first->second)) {
                names.insert(name_of(target).empty() ? fmt::format("#{}", target.index) : name_of(target));
            }
        }
        return names;
    }

private:
    [[nodiscard]] const Mesh& mesh_of(Index node) const { return motion_.meshes[motion_.nodes[node].mesh]; }
    [[nodiscard]] const std::string& name_of(const Target& target) const {
        return mesh_of(target.node).morph_names[target.index];
    }

    [[nodiscard]] bool changes_side(const std::string& name) const {
        return mirror_ && plain_shape_name(name, true) != plain_shape_name(name, false);
    }

    static Index take_next(std::deque<Index>& nodes) {
        if (nodes.empty()) {
            return none;
        }
        const Index node = nodes.front();
        nodes.pop_front();
        return node;
    }

    void add_keyed(const Track& track) {
        const std::vector<float>& defaults = motion_.nodes[track.node].morph_weights;
        const std::size_t per_key = values_per_key(track);
        for (std::size_t index = 0; index < defaults.size(); ++index) {
            bool moves = false;
            for (std::size_t key = 0; key < track.times.size() && !moves; ++key) {
                moves = track.values[(key * per_key + per_key / 2) * defaults.size() + index] != defaults[index];
            }
            (moves ? moving_ : still_).insert({track.node, index});
        }
    }

    /// The twin's own shape comes first, so that two meshes with one shape name can differ.
    [[nodiscard]] Target named(const std::string& name, Index twin) const {
        const std::string plain = plain_shape_name(name, mirror_);
        const std::string& exact = changes_side(name) ? plain : name;
        const std::size_t count = twin == none || name.empty() ? 0 : mesh_of(twin).morph_names.size();
        Target alike;
        for (Target own{twin}; own.index < count; ++own.index) {
            if (name_of(own) == exact) {
                return own;
            }
            if (alike.node == none && !plain.empty() && plain_shape_name(name_of(own), false) == plain) {
                alike = own;
            }
        }
        const auto any = by_name_.contains(exact) ? by_name_.find(exact) : by_name_.find(plain);
        return alike.node == none && any != by_name_.end() ? any->second : alike;
    }

    const Scene& motion_;
    bool mirror_;
    std::vector<const Track*> tracks_; ///< For each of the motion's nodes.
    std::set<Target> moving_;
    std::set<Target> still_;
    std::map<std::string, Target> by_name_;
    std::map<std::string_view, std::deque<Index>> by_node_name_;
    std::map<std::string_view, std::deque<Index>> by_mesh_name_;
};

/// The keys of one track, for shapes in another order.
Track reordered(const Track& source, std::span<const Target> targets, std::span<const float> defaults) {
    Track track{none, Property::morph_weights, source.interpolation, source.times};
    const std::size_t per_key = values_per_key(source);
    for (std::size_t row = 0; row < source.times.size() * per_key; ++row) {
        const float* values = &source.values[row * value_width(source)];
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const float otherwise = row % per_key == per_key / 2 ? defaults[i] : 0.0F;
            track.values.push_back(targets[i].node == none ? otherwise : values[targets[i].index]);
        }
    }
    return track;
}

/// Keys at the times of all the tracks. Where straight lines cannot stand for them, more keys lie between.
Track merged(const std::set<const Track*>& sources, const TargetFinder& finder, std::span<const Target> targets,
             std::span<const float> defaults) {
    constexpr int pieces = 8; // Of a curve between two keys.
    const bool stepped =
        std::ranges::all_of(sources, [](const Track* track) { return track->interpolation == Interpolation::step; });
    std::set<float> times;
    for (const Track* source : sources) {
        times.insert(source->times.begin(), source->times.end());
        for (std::size_t key = 1; key < source->times.size(); ++key) {
            for (int i = 1; i < pieces && source->interpolation == Interpolation::cubic; ++i) {
                times.insert(glm::mix(source->times[key - 1], source->times[key], static_cast<float>(i) / pieces));
            }
            if (!stepped && source->interpolation == Interpolation::step) {
                times.insert(std::nextafter(source->times[key], 0.0F));
            }
        }
    }
    Track track{none, Property::morph_weights, stepped ? Interpolation::step : Interpolation::linear,
                std::vector(times.begin(), times.end())};
    std::map<const Track*, std::vector<float>> now;
    for (const float time : track.times) {
        for (const Track* source : sources) {
            now[source].resize(value_width(*source));
            sample_track(*source, time, now[source]);
        }
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const Track* source = finder.track_of(targets[i]);
            track.values.push_back(source == nullptr ? defaults[i] : now[source][targets[i].index]);
        }
    }
    return track;
}

} // namespace

bool keys_only_morphs(const Clip& clip) {
    return std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) == std::ssize(clip.tracks);
}

std::vector<Track> carry_morphs(const Scene& motion, const Clip& clip, const Scene& character, bool mirror,
                                Warnings& warnings) {
    std::vector<Track> tracks;
    if (std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) == 0) {
        return tracks;
    }
    TargetFinder finder(motion, clip, mirror);
    for (Index index = 0; index < std::ssize(character.nodes); ++index) {
        const Node& node = character.nodes[index];
        if (node.morph_weights.empty()) {
            continue;
        }
        const std::vector<Target> targets = finder.partners(node, character.meshes[node.mesh]);
        std::set<const Track*> sources;
        for (const Target& target : targets) {
            sources.insert(finder.track_of(target));
        }
        sources.erase(nullptr);
        if (!sources.empty()) {
            tracks.push_back(sources.size() == 1 ? reordered(**sources.begin(), targets, node.morph_weights)
                                                 : merged(sources, finder, targets, node.morph_weights));
            tracks.back().node = index;
        }
    }
    if (const std::set<std::string> lost = finder.unfollowed(); !lost.empty()) {
        warn(warnings, WarningKind::left_out,
             "clip \"{}\" has morph target keys for \"{}\"{}, which the character lacks", clip.name, *lost.begin(),
             lost.size() > 1 ? fmt::format(" and {} more", lost.size() - 1) : "");
    }
    return tracks;
}

} // namespace sinew::retargeting
