#include "baking.h"

#include "scene/keys.h"

#include <sinew/animation.h>

#include <glm/matrix.hpp>

namespace sinew::retargeting {
namespace {

/// The keys of one node.
struct Channel {
    Index joint = none;
    bool moves = false; ///< The hips, and a joint that hangs from another than its node's parent.
    Track rotation{};
    Track translation{};
};

std::vector<Channel> make_channels(const Scene& scene, const Figure& figure, std::vector<bool> keyed) {
    const Skeleton& skeleton = figure.skeleton;
    const auto moves = [&](Index joint) {
        const Index parent = scene.nodes[skeleton[joint].node].parent;
        return joint == figure.anatomy.hips ||
               skeleton[joint].parent != (parent == none ? none : skeleton.joint_of_node[parent]);
    };
    const Joints body = branch(skeleton, figure.anatomy.hips);
    for (auto joint = body.rbegin(); joint != body.rend(); ++joint) {
        keyed[*joint] = skeleton[*joint].node != none && (keyed[*joint] || moves(*joint));
        if (keyed[*joint] && *joint != figure.anatomy.hips) {
            keyed[skeleton[*joint].parent] = true;
        }
    }
    std::vector<Channel> channels(scene.nodes.size());
    for (Index joint = 0; joint < std::ssize(keyed); ++joint) {
        if (const Index node = skeleton[joint].node; keyed[joint] && node != none) {
            channels[node] = {joint, moves(joint), {node, Property::rotation}, {node, Property::translation}};
        }
    }
    return channels;
}

/// Adds the keys that bring the node to `wanted` under `parent`, and returns the local transform that they give.
Transform add_keys(Channel& channel, Transform local, const glm::mat4& parent, const glm::mat4& wanted, float time) {
    const glm::mat4 relative = glm::inverse(parent) * wanted;
    local.rotation = basis(glm::vec3(relative[0]) / local.scale.x, glm::vec3(relative[1]) / local.scale.y);
    add_key(channel.rotation, time, local.rotation);
    const glm::vec3 offset(relative[3]);
    if (channel.moves || time == 0) {
        const float rounding = 1e-4F * glm::length(glm::vec3(wanted[3])) / glm::length(glm::vec3(parent[0]));
        const bool differs = channel.moves || glm::distance(offset, local.translation) > rounding;
        add_key(channel.translation, time, differs && std::isfinite(glm::length(offset)) ? offset : local.translation);
    }
    local.translation = read_vec3(&channel.translation.values[channel.translation.values.size() - 3]);
    return local;
}

} // namespace

Clip bake(const Scene& scene, const Figure& figure, const std::vector<bool>& steered, std::span<const Frame> frames,
          float duration) {
    const Skeleton& skeleton = figure.skeleton;
    const float floor = bounds(scene, default_pose(scene)).min.y;
    const glm::mat4 stage = to_matrix(Transform{figure.home + upward * floor, figure.heading});
    std::vector<Channel> channels = make_channels(scene, figure, steered);
    std::vector<glm::mat4> model(skeleton.joints.size());
    for (std::size_t i = 0; i < (duration > 1e-6F ? frames.size() : 1); ++i) {
        const auto time =
            static_cast<float>(double{duration} * static_cast<double>(i) / static_cast<double>(frames.size() - 1));
        // Joints are stored in their nodes' order, with the tips last.
        for (Index joint = 0; joint < std::ssize(model) && skeleton[joint].node != none; ++joint) {
            const Node& node = scene.nodes[skeleton[joint].node];
            const glm::mat4 parent = node.parent == none ? glm::mat4(1) : model[skeleton.joint_of_node[node.parent]];
            Transform local = node.local;
            if (Channel& channel = channels[skeleton[joint].node]; channel.joint != none) {
                const auto& [turn, position] = frames[i][joint];
                const glm::mat4 moved = to_matrix(Transform{position - turn * skeleton.at(joint), turn});
                local = add_keys(channel, local, parent, stage * moved * skeleton[joint].rest, time);
            }
            model[joint] = parent * to_matrix(local);
        }
    }
    Clip clip;
    for (Channel& channel : channels) {
        if (channel.joint == none) {
            continue;
        }
        if (channel.moves ||
            read_vec3(channel.translation.values.data()) != scene.nodes[channel.rotation.node].local.translation) {
            clip.tracks.push_back(std::move(channel.translation));
        }
        clip.tracks.push_back(std::move(channel.rotation));
    }
    return clip;
}

void resample(const Scene& scene, Clip& clip, float fps) {
    const float length = duration(clip);
    const auto steps = static_cast<std::size_t>(std::ceil(double{length} * fps - 0.01));
    std::vector<Track> tracks;
    for (const Track& track : clip.tracks) {
        tracks.push_back({track.node, track.property});
    }
    Pose pose = default_pose(scene);
    for (std::size_t i = 0; i <= steps; ++i) {
        const float time = i < steps ? static_cast<float>(static_cast<double>(i) / fps) : length;
        sample(scene, clip, time, pose);
        for (std::size_t k = 0; k < tracks.size(); ++k) {
            Track& track = tracks[k];
            if (i > 0 && (clip.tracks[k].times.size() == 1 || time <= track.times.back())) {
                continue;
            }
            if (track.property == Property::rotation) {
                add_key(track, time, pose.locals[track.node].rotation);
            } else {
                add_key(track, time, pose.locals[track.node].translation);
            }
        }
    }
    clip.tracks = std::move(tracks);
}

} // namespace sinew::retargeting
