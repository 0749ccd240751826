#include "motion/face/morphs.h"

#include "animation/interpolation.h"
#include "animation/merged_times.h"
#include "faces/vocabulary.h"
#include "scene/keys.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace sinew::faces {
namespace {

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
            }
        }
        const ShapeSet moving = moving_shapes(motion, clip);
        for (Index node = 0; node < std::ssize(motion.nodes); ++node) {
            for (std::size_t i = 0; tracks_[node] != nullptr && i < motion.nodes[node].morph_weights.size(); ++i) {
                (moving.contains({node, i}) ? moving_ : still_).insert({node, i});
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
            const Target target = hides_side(name) ? Target() : (in_order ? same : named(name, twin));
            found.push_back(target.node != none && tracks_[target.node] != nullptr ? target : Target());
            moving_.erase(target);
        }
        return found;
    }

    [[nodiscard]] const Track* track_of(const Target& target) const {
        return target.node == none ? nullptr : tracks_[target.node];
    }

    /// The shapes that move, and that nothing has followed so far.
    [[nodiscard]] ShapeSet unfollowed() const {
        ShapeSet shapes;
        for (const Target& target : moving_) {
            const auto first = by_name_.find(name_of(target));
            if (first == by_name_.end() || moving_.contains(first->second)) {
                shapes.emplace(target.node, target.index);
            }
        }
        return shapes;
    }

private:
    [[nodiscard]] const Mesh& mesh_of(Index node) const { return motion_.meshes[motion_.nodes[node].mesh]; }
    [[nodiscard]] const std::string& name_of(const Target& target) const {
        return mesh_of(target.node).morph_names[target.index];
    }

    [[nodiscard]] bool changes_side(const std::string& name) const {
        return mirror_ && plain_shape_name(name, true) != plain_shape_name(name, false);
    }

    /// Only its meaning can mirror a name such as "LeyeClose_h", or one of MMD's.
    [[nodiscard]] bool hides_side(const std::string& name) const {
        const std::string meaning = mirror_ && !changes_side(name) ? recognise({&name, 1})[0].meaning : "";
        return mirrored_meaning(meaning) != meaning;
    }

    static Index take_next(std::deque<Index>& nodes) {
        if (nodes.empty()) {
            return none;
        }
        const Index node = nodes.front();
        nodes.pop_front();
        return node;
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

/// Keys at the times of all the tracks.
Track merged(const std::set<const Track*>& sources, const TargetFinder& finder, std::span<const Target> targets,
             std::span<const float> defaults) {
    const MergedTimes when = merged_times(std::vector(sources.begin(), sources.end()), targets.size());
    Track track{none, Property::morph_weights, when.interpolation, when.times};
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

CarriedMorphs carry_morphs(const Scene& motion, const Clip& clip, const Scene& character, bool mirror) {
    if (std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) == 0) {
        return {};
    }
    std::vector<Track> tracks;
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
    return {std::move(tracks), finder.unfollowed()};
}

} // namespace sinew::faces
