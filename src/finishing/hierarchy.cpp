#include "finishing/hierarchy.h"

#include "animation/interpolation.h"
#include "finishing/skins.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "scene/kept_file.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// Keys one node under another, and halves each span over which a straight line would stray.
class Keyer {
public:
    Keyer(Index node, const Lineage& path, const Lineage& parent)
        : tracks{{node, Property::translation}, {node, Property::rotation}, {node, Property::scale}}, path_(path),
          parent_(parent) {}

    void key_until(float time) {
        const Transform local = at(time);
        while (!tracks[0].times.empty() && strays_on_way_to(time, local)) {
            key_until((tracks[0].times.back() + time) / 2);
        }
        add_key(tracks[0], time, local.translation);
        add_key(tracks[1], time, local.rotation);
        add_key(tracks[2], time, local.scale);
        last_ = local;
    }

    std::vector<Track> tracks;

private:
    /// A parent that is scaled to nothing hides its child, which may then be anywhere.
    [[nodiscard]] Transform at(float time) const { return to_transform(undone(parent_.at(time)) * path_.at(time)); }

    [[nodiscard]] bool strays_on_way_to(float time, const Transform& next) const {
        const float from = tracks[0].times.back();
        if (time - from < tuning::keys::finest_gap) {
            return false;
        }
        const Transform wanted = at((from + time) / 2);
        const glm::quat off = glm::conjugate(wanted.rotation) * slerp(last_.rotation, next.rotation, 0.5F);
        const float aside = glm::distance(wanted.translation, (last_.translation + next.translation) / 2.0F);
        return 2 * glm::length(glm::vec3(off.x, off.y, off.z)) > tuning::keys::stray ||
               aside > tuning::keys::stray * glm::length(wanted.translation) + tuning::keys::rounding;
    }

    const Lineage& path_;
    const Lineage& parent_;
    Transform last_;
};

bool same_value(const Track& track, std::size_t one, std::size_t other) {
    const std::size_t width = value_width(track);
    float apart = 0;
    float length = 0;
    for (std::size_t i = 0; i < width; ++i) {
        apart += std::abs(track.values[one * width + i] - track.values[other * width + i]);
        length += std::abs(track.values[one * width + i]);
    }
    return apart <= tuning::keys::rounding * length;
}

bool moves(const Track& track) {
    const std::size_t per_key = values_per_key(track);
    const std::size_t width = value_width(track);
    for (std::size_t value = 0; value < track.times.size() * per_key; ++value) {
        const std::span<const float> floats = std::span(track.values).subspan(value * width, width);
        if (value % per_key == per_key / 2 ? !same_value(track, value, per_key / 2)
                                           : std::ranges::any_of(floats, [](float slope) { return slope != 0; })) {
            return true;
        }
    }
    return false;
}

/// A linear track that changes only in jumps is a stepped one.
void restore_steps(Track& track) {
    bool jumps = false;
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        if (!same_value(track, key, key - 1)) {
            if (track.times[key] - track.times[key - 1] > 2 * tuning::keys::step_time) {
                return;
            }
            jumps = true;
        }
    }
    track.interpolation = jumps ? Interpolation::step : track.interpolation;
}

bool is_even(const glm::vec3& scale) {
    return scale.x > 0 && glm::distance(scale, glm::vec3(scale.x)) < tuning::keys::even * scale.x;
}

/// One node's change of parent, worked out before any is made.
struct Move {
    Index node = none;
    Transform local{};
    Transform change{};                       ///< From the old parent's space to the new one's, in the default pose.
    std::vector<std::vector<Track>> tracks{}; ///< For each clip. Empty where `change` makes the node's own right.
};

Move plan_move(const Scene& scene, Index node, Index parent) {
    const Index old_parent = scene.nodes[node].parent;
    const Index top = lowest_above_both(scene, old_parent, parent);
    const auto change_in = [&](const Clip& clip) {
        return undone(Lineage(scene, clip, parent, top).at(0)) * Lineage(scene, clip, old_parent, top).at(0);
    };
    const glm::mat4 change = change_in(Clip());
    const Transform& local = scene.nodes[node].local;
    const float size = glm::length(glm::vec3(change[3])) + glm::length(glm::mat3(change) * local.translation);
    Move move{node, to_transform(change * to_matrix(local)), to_transform(change)};
    const bool is_exact = is_even(move.change.scale) && same_matrix(to_matrix(move.change), change, size);
    if (is_exact) {
        const float scale = std::abs(move.change.scale.x - 1) < tuning::keys::rounding ? 1.0F : move.change.scale.x;
        move.change.scale = glm::vec3(scale);
        move.local = {move.local.translation, move.change.rotation * local.rotation, scale * local.scale};
    }
    for (const Clip& clip : scene.clips) {
        const Lineage carrier(scene, clip, parent, top);
        const bool is_still = carrier.moving_tracks().empty() &&
                              Lineage(scene, clip, old_parent, top).moving_tracks().empty() &&
                              same_matrix(change_in(clip), change, size);
        move.tracks.push_back(is_exact && is_still ? std::vector<Track>()
                                                   : tracks_under(node, Lineage(scene, clip, node, top), carrier));
    }
    return move;
}

} // namespace

Lineage::Lineage(const Scene& scene, const Clip& clip, Index node, Index top) {
    for (; node != top; node = scene.nodes[node].parent) {
        Link& link = links_.emplace_back(Link{scene.nodes[node].local, {}});
        for (const Track& track : clip.tracks) {
            if (track.node == node && track.property != Property::morph_weights) {
                link.tracks.push_back(&track);
            }
        }
    }
}

glm::mat4 Lineage::at(float time) const {
    Affine model;
    for (const Link& link : links_) {
        Transform local = link.local;
        for (const Track* track : link.tracks) {
            sample_track(*track, time, local);
        }
        model = to_affine(local) * model;
    }
    return to_matrix(model);
}

std::vector<const Track*> Lineage::tracks() const {
    std::vector<const Track*> all;
    for (const Link& link : links_) {
        all.insert(all.end(), link.tracks.begin(), link.tracks.end());
    }
    return all;
}

std::vector<const Track*> Lineage::moving_tracks() const {
    std::vector<const Track*> moving = tracks();
    std::erase_if(moving, [](const Track* track) { return !moves(*track); });
    return moving;
}

std::size_t frame_count(float seconds, float rate) {
    if (!(seconds * rate <= tuning::keys::most_frames)) {
        fail(ErrorKind::limit, "a clip of {:g} seconds is past the limit of {:.0f} frames", seconds,
             tuning::keys::most_frames);
    }
    return std::max<std::size_t>(std::lround(seconds * rate), 1);
}

std::vector<float> times_to_key(const std::vector<const Track*>& tracks) {
    namespace keys = tuning::keys;
    std::vector<float> keyed;
    for (const Track* track : tracks) {
        for (const float time : track->times) {
            keyed.push_back(time);
            if (track->interpolation == Interpolation::step && time > track->times.front()) {
                keyed.push_back(std::max(time - keys::step_time, 0.0F));
            }
        }
    }
    std::ranges::sort(keyed);
    std::vector<float> times;
    for (const float time : keyed) {
        const float last = times.empty() ? time : times.back();
        if (!times.empty() && time - last < keys::same_time) {
            times.back() = time;
            continue;
        }
        static_cast<void>(frame_count(time, keys::filling_rate));
        const std::size_t steps = time - last > keys::widest_gap ? frame_count(time - last, keys::filling_rate) : 1;
        for (std::size_t step = 1; step < steps; ++step) {
            times.push_back(glm::mix(last, time, static_cast<float>(step) / static_cast<float>(steps)));
        }
        times.push_back(time);
    }
    return times;
}

std::vector<Track> tracks_under(Index node, const Lineage& path, const Lineage& parent) {
    std::vector<const Track*> sources = path.tracks();
    std::ranges::copy(parent.tracks(), std::back_inserter(sources));
    if (sources.empty()) {
        return {};
    }
    Keyer keyer(node, path, parent);
    for (const float time : times_to_key(sources)) {
        keyer.key_until(time);
    }
    std::ranges::for_each(keyer.tracks, restore_steps);
    return std::move(keyer.tracks);
}

void replace_tracks(const Scene& scene, Clip& clip, Index node, std::vector<Track> tracks) {
    if (tracks.empty()) {
        return;
    }
    Clip own{.tracks = std::move(tracks)};
    reduce_keys(scene, own);
    std::erase_if(clip.tracks,
                  [&](const Track& track) { return track.node == node && track.property != Property::morph_weights; });
    std::ranges::move(own.tracks, std::back_inserter(clip.tracks));
}

void restore_duration(const Scene& scene, Clip& clip, float start, float seconds) {
    for (Index node = 0; duration(clip) < seconds && node < std::ssize(scene.nodes); ++node) {
        const auto is_its_scale = [&](const Track& track) {
            return track.node == node && track.property == Property::scale;
        };
        if (scene.nodes[node].skin == none && std::ranges::none_of(clip.tracks, is_its_scale)) {
            Track& held = clip.tracks.emplace_back(Track{node, Property::scale});
            if (start < seconds) {
                add_key(held, start, scene.nodes[node].local.scale);
            }
            add_key(held, seconds, scene.nodes[node].local.scale);
        }
    }
}

void rehang(Scene& scene, std::span<const Index> parents) {
    std::vector<Move> moves;
    for (Index node = 0; node < std::ssize(parents); ++node) {
        if (parents[node] != scene.nodes[node].parent) {
            moves.push_back(plan_move(scene, node, parents[node]));
        }
    }
    for (Move& move : moves) {
        scene.nodes[move.node].parent = parents[move.node];
        scene.nodes[move.node].local = move.local;
        for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
            for (Track& track : scene.clips[clip].tracks) {
                if (track.node == move.node) {
                    carry(track, move.change);
                }
            }
            replace_tracks(scene, scene.clips[clip], move.node, std::move(move.tracks[clip]));
        }
    }
}

std::vector<Index> arrange(Scene& scene, std::vector<bool> dropped) {
    dropped.resize(scene.nodes.size(), false);
    leave_skins(scene, dropped);
    std::vector<Index> places(scene.nodes.size(), none);
    std::vector<Node> nodes;
    for (Index next = 0; next < std::ssize(places); ++next) {
        std::vector<Index> waiting;
        for (Index node = next; !dropped[next] && node != none && places[node] == none;
             node = scene.nodes[node].parent) {
            waiting.push_back(node);
        }
        for (; !waiting.empty(); waiting.pop_back()) {
            places[waiting.back()] = static_cast<Index>(nodes.size());
            Node& node = nodes.emplace_back(std::move(scene.nodes[waiting.back()]));
            node.parent = node.parent == none ? none : places[node.parent];
        }
    }
    scene.nodes = std::move(nodes);
    for (Skin& skin : scene.skins) {
        for (Index& joint : skin.joints) {
            joint = places[joint];
        }
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            track.node = places[track.node];
        }
        std::erase_if(clip.tracks, [](const Track& track) { return track.node == none; });
    }
    return places;
}

void carry(Track& track, const Transform& change) {
    const std::size_t per_key = values_per_key(track);
    const std::size_t width = value_width(track);
    for (std::size_t i = 0; track.property != Property::morph_weights && i < track.times.size() * per_key; ++i) {
        float* value = &track.values[i * width];
        if (track.property == Property::rotation) {
            write_value(value, change.rotation * read_quat(value));
        } else if (track.property == Property::scale) {
            write_value(value, change.scale * read_vec3(value));
        } else {
            const bool is_tangent = i % per_key != per_key / 2;
            write_value(value, change.rotation * (change.scale * read_vec3(value)) +
                                   (is_tangent ? glm::vec3(0) : change.translation));
        }
    }
}

bool hands_down_state(const Node& node) {
    return kept_text(node.kept).find("\"KHR_node_") != std::string_view::npos;
}

std::vector<bool> binding_nodes(const Scene& scene) {
    std::vector<bool> binds;
    binds.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        binds.push_back(!is_even(node.local.scale) || hands_down_state(node));
    }
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            const glm::vec3& rest = scene.nodes[track.node].local.scale;
            const std::size_t per_key = values_per_key(track);
            for (std::size_t key = 0; track.property == Property::scale && key < track.times.size(); ++key) {
                const glm::vec3 scale = read_vec3(&track.values[3 * (key * per_key + per_key / 2)]);
                binds[track.node] = binds[track.node] || glm::distance(scale, rest) > tuning::keys::even * rest.x;
            }
        }
    }
    return binds;
}

std::vector<Index> parents_of(const Scene& scene) {
    std::vector<Index> parents(scene.nodes.size());
    std::ranges::transform(scene.nodes, parents.begin(), &Node::parent);
    return parents;
}

bool hangs_from(const Scene& scene, Index node, Index top) {
    while (node != none && node != top) {
        node = scene.nodes[node].parent;
    }
    return node == top;
}

Index lowest_above_both(const Scene& scene, Index a, Index b) {
    while (a != none && !hangs_from(scene, b, a)) {
        a = scene.nodes[a].parent;
    }
    return a;
}

std::vector<Index> nodes_between(const Scene& scene, Index top, Index bottom) {
    std::vector<Index> between;
    if (top != none && bottom != none && top != bottom && hangs_from(scene, bottom, top)) {
        for (Index node = scene.nodes[bottom].parent; node != top; node = scene.nodes[node].parent) {
            between.push_back(node);
        }
    }
    std::reverse(between.begin(), between.end());
    return between;
}

Pose without_scales_above(const Scene& scene, Pose pose, Index node) {
    for (node = scene.nodes[node].parent; node != none; node = scene.nodes[node].parent) {
        pose.locals[node].scale = glm::vec3(1);
    }
    return pose;
}

bool same_matrix(const glm::mat4& a, const glm::mat4& b, float size) {
    for (int column = 0; column < 4; ++column) {
        const float length = column < 3 ? glm::length(b[column]) : size;
        if (!(glm::distance(a[column], b[column]) <= tuning::keys::alike * length)) {
            return false;
        }
    }
    return true;
}

} // namespace sinew::finishing
