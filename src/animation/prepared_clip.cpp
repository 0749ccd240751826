// Tracks are resampled at each other's key times. A key added on a line or an arc changes neither, so nothing is lost.
#include "animation/interpolation.h"
#include "animation/prepared_layouts.h"
#include "scene/keys.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

using ClipLayout = PreparedClip::Layout;

/// A node's transform, with its constant tracks applied, and by `Property` the linear or step tracks that change it.
struct NodeKeys {
    Index node = none;
    Transform rest{};
    std::array<const Track*, 3> tracks{};
};

bool is_constant(const Track& track) {
    const auto width = static_cast<std::ptrdiff_t>(value_width(track));
    return std::equal(track.values.begin() + width, track.values.end(), track.values.begin());
}

/// Sorts the clip's tracks into the layout's kinds, and returns the nodes that go into groups.
std::vector<NodeKeys> sort_tracks(const Scene& scene, const Clip& clip, ClipLayout& layout) {
    std::vector<NodeKeys> nodes(scene.nodes.size());
    for (Index node = 0; node < std::ssize(nodes); ++node) {
        nodes[node] = {node, scene.nodes[node].local};
        if (!scene.nodes[node].morph_weights.empty()) {
            layout.morph_defaults.emplace_back(node, scene.nodes[node].morph_weights);
        }
    }
    for (const Track& track : clip.tracks) {
        if (track.property == Property::morph_weights || track.interpolation == Interpolation::cubic) {
            layout.other_tracks.push_back(track);
        } else if (is_constant(track)) {
            sample_track(track, 0, nodes[track.node].rest);
        } else {
            nodes[track.node].tracks[static_cast<std::size_t>(track.property)] = &track;
        }
    }
    std::vector<NodeKeys> moving;
    for (const NodeKeys& keys : nodes) {
        if (keys.tracks == std::array<const Track*, 3>{}) {
            layout.still_nodes.emplace_back(keys.node, keys.rest);
        } else {
            moving.push_back(keys);
        }
    }
    return moving;
}

std::vector<float> shared_timeline(std::span<const NodeKeys> group) {
    std::vector<float> times;
    std::vector<float> jumps;
    const auto add = [](std::vector<float>& to, const std::vector<float>& more) {
        std::vector<float> both;
        std::set_union(to.begin(), to.end(), more.begin(), more.end(), std::back_inserter(both));
        to = std::move(both);
    };
    for (const NodeKeys& keys : group) {
        for (const Track* track : keys.tracks) {
            if (track != nullptr) {
                add(times, track->times);
            }
            if (track != nullptr && track->interpolation == Interpolation::step) {
                add(jumps, track->times);
            }
        }
    }
    std::vector<float> timeline;
    std::merge(times.begin(), times.end(), jumps.begin(), jumps.end(), std::back_inserter(timeline));
    return timeline;
}

glm::vec4 value_at(const NodeKeys& keys, Property property, std::span<const float> times, std::size_t key) {
    Transform local = keys.rest;
    if (const Track* track = keys.tracks[static_cast<std::size_t>(property)]) {
        const bool before_jump =
            track->interpolation == Interpolation::step && key + 1 < times.size() && times[key + 1] == times[key];
        sample_track(*track, before_jump ? std::nextafter(times[key], -1.0F) : times[key], local);
    }
    const glm::quat& turn = local.rotation;
    return property == Property::rotation ? glm::vec4(turn.x, turn.y, turn.z, turn.w)
                                          : glm::vec4(property == Property::scale ? local.scale : local.translation, 0);
}

ClipLayout::Channel add_channel(std::span<const NodeKeys> group, Property property, std::span<const float> times,
                                std::vector<Lanes>& out) {
    const int width = property == Property::rotation ? 4 : 3;
    const bool changes = std::any_of(group.begin(), group.end(), [property](const NodeKeys& keys) {
        return keys.tracks[static_cast<std::size_t>(property)] != nullptr;
    });
    const std::size_t first = out.size();
    const std::size_t count = changes ? times.size() : 1;
    out.resize(first + count * width);
    for (std::size_t lane = 0; lane < group_size; ++lane) {
        glm::vec4 before(0.0F);
        for (std::size_t key = 0; key < count; ++key) {
            const glm::vec4 value = value_at(group[std::min(lane, group.size() - 1)], property, times, key);
            before = property == Property::rotation && glm::dot(before, value) < 0 ? -value : value;
            for (int component = 0; component < width; ++component) {
                out[first + key * width + component].values[lane] = before[component];
            }
        }
    }
    return {first, changes ? static_cast<std::size_t>(width) : 0};
}

void add_group(std::span<const NodeKeys> nodes, ClipLayout& layout) {
    if (std::vector<float> times = shared_timeline(nodes);
        layout.timelines.empty() || layout.timelines.back() != times) {
        layout.timelines.push_back(std::move(times));
    }
    ClipLayout::Group& group = layout.groups.emplace_back();
    group.timeline = layout.timelines.size() - 1;
    for (std::size_t lane = 0; lane < group_size; ++lane) {
        group.nodes[lane] = nodes[std::min(lane, nodes.size() - 1)].node;
    }
    for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
        group.channels[static_cast<std::size_t>(property)] =
            add_channel(nodes, property, layout.timelines.back(), layout.keys);
    }
}

} // namespace

PreparedClip::PreparedClip(const Scene& scene, const Clip& clip) {
    Layout layout{.duration = sinew::duration(clip), .node_count = scene.nodes.size()};
    const std::vector<NodeKeys> moving = sort_tracks(scene, clip, layout);
    for (std::size_t first = 0; first < moving.size(); first += group_size) {
        add_group(std::span(moving).subspan(first, std::min(group_size, moving.size() - first)), layout);
    }
    layout.keys.shrink_to_fit();
    layout_ = std::make_shared<const Layout>(std::move(layout));
}

float PreparedClip::duration() const {
    return layout_->duration;
}

void sample(const PreparedClip& clip, float time, Pose& pose) {
    const ClipLayout& layout = *clip.layout_;
    pose.locals.resize(layout.node_count);
    pose.morph_weights.resize(layout.node_count);
    for (const auto& [node, local] : layout.still_nodes) {
        pose.locals[node] = local;
    }
    for (const auto& [node, weights] : layout.morph_defaults) {
        pose.morph_weights[node] = weights;
    }
    sample_groups(layout, time, pose.locals.data());
    for (const Track& track : layout.other_tracks) {
        sample_track(track, time, pose);
    }
}

} // namespace sinew
