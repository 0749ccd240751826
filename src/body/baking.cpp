// From a body's frames to the keys of its scene's nodes.
#include "body/course.h"
#include "body/tuning.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew {
namespace {

/// The keys of one joint's node.
struct Channel {
    bool keyed = false;
    bool moves = false; ///< The root, the ground, and a joint that leaves its place on its node's parent.
    Track rotation{};
    Track translation{};
};

bool slides(const Body& body, Index joint, std::span<const Frame> frames) {
    const Index parent = body.skeleton[joint].parent;
    const glm::vec3 bone = body.skeleton.between(parent, joint);
    return std::ranges::any_of(frames, [&](const Frame& frame) {
        return glm::distance(frame[parent].position + frame[parent].turn * bone, frame[joint].position) >
               body_tuning::joining::same_place * body.size;
    });
}

std::vector<Channel> make_channels(const Scene& scene, const Body& body, std::vector<bool> keyed,
                                   std::span<const Frame> frames, bool travels) {
    const Skeleton& skeleton = body.skeleton;
    const std::vector<bool> inside = below(skeleton, body.root);
    std::vector<Channel> channels(skeleton.joints.size());
    for (std::size_t i = skeleton.order.size(); i-- > 0;) {
        const Index joint = skeleton.order[i];
        const Index node = skeleton[joint].node;
        const bool carries = joint == body.root || (joint == body.ground && travels);
        if (node == none || !(inside[joint] || carries)) {
            continue;
        }
        const Index parent = scene.nodes[node].parent;
        const bool moves = carries ||
                           skeleton[joint].parent != (parent == none ? none : skeleton.joint_of_node[parent]) ||
                           (keyed[joint] && slides(body, joint, frames));
        if (keyed[joint] || moves) {
            channels[joint] = {true, moves, {node, Property::rotation}, {node, Property::translation}};
            keyed[carries ? joint : skeleton[joint].parent] = true;
        }
    }
    return channels;
}

/// Adds the keys that bring the node to `wanted` under `parent`, and returns the local transform that they give.
Transform add_keys(Channel& channel, Transform local, const glm::mat4& parent, const glm::mat4& wanted, float time) {
    constexpr float rounding_share = 1e-4F;
    const glm::mat4 relative = glm::inverse(parent) * wanted;
    local.rotation = basis(glm::vec3(relative[0]) / local.scale.x, glm::vec3(relative[1]) / local.scale.y);
    add_key(channel.rotation, time, local.rotation);
    const glm::vec3 offset(relative[3]);
    if (channel.moves || time == 0) {
        const float rounding = rounding_share * glm::length(glm::vec3(wanted[3])) / glm::length(glm::vec3(parent[0]));
        const bool differs = channel.moves || glm::distance(offset, local.translation) > rounding;
        add_key(channel.translation, time, differs && std::isfinite(glm::length(offset)) ? offset : local.translation);
    }
    local.translation = read_vec3(&channel.translation.values[channel.translation.values.size() - 3]);
    return local;
}

constexpr float least_foot_turn = 35 * degree; ///< Feet that turn less only pivot within a stance.

/// Whether a person's feet go round at all. One who only twists above them, as for a blow, does not turn.
bool feet_turn(const Body& body, std::span<const Frame> frames) {
    const std::vector<const Chain*> legs = body.all(ChainKind::leg);
    const auto across_feet = [&](const Frame& frame) {
        glm::vec3 sum(0);
        for (const Chain* leg : legs) {
            sum += frame[leg->limb.end].turn * leftward;
        }
        return horizontal(sum);
    };
    return !body.upright || legs.empty() || std::ranges::any_of(frames, [&](const Frame& frame) {
        return angle_between(across_feet(frame), across_feet(frames.front())) > least_foot_turn;
    });
}

} // namespace

std::vector<Transform> ground_path(const Body& body, std::span<const Frame> frames, float rate) {
    const Signal angles = blurred(headings(body, frames), body_tuning::path::turn_sway * rate);
    const auto [least, most] = std::ranges::minmax(angles);
    const bool turns = (most - least > body_tuning::path::least_turn && feet_turn(body, frames)) ||
                       std::abs(curve_of(body, frames, rate)) > least_curve;
    const std::vector<glm::vec3> places = travel(body, frames, rate);
    std::vector<Transform> path;
    if (turns || std::ranges::any_of(places, [](const glm::vec3& place) { return place != glm::vec3(0); })) {
        for (std::size_t i = 0; i < frames.size(); ++i) {
            path.push_back({places[i], glm::angleAxis(turns ? angles[i] - angles[0] : 0.0F, upward)});
        }
    }
    return path;
}

Clip bake(const Scene& scene, const Body& body, const std::vector<bool>& steered, std::span<const Frame> frames,
          float duration) {
    const Skeleton& skeleton = body.skeleton;
    const std::size_t count = duration > 1e-6F ? frames.size() : 1;
    const glm::mat4 stage = to_matrix(body.stage);
    const std::vector<Transform> path = body.ground != none && count > 1
                                            ? ground_path(body, frames, static_cast<float>(count - 1) / duration)
                                            : std::vector<Transform>();
    std::vector<Channel> channels = make_channels(scene, body, steered, frames, !path.empty());
    std::vector<glm::mat4> model(skeleton.joints.size());
    for (std::size_t i = 0; i < count; ++i) {
        const auto time = static_cast<float>(double{duration} * static_cast<double>(i) /
                                             static_cast<double>(std::max<std::size_t>(count - 1, 1)));
        // Joints are stored in their nodes' order, with the made-up ends last.
        for (Index joint = 0; joint < skeleton.size() && skeleton[joint].node != none; ++joint) {
            const Node& node = scene.nodes[skeleton[joint].node];
            const glm::mat4 parent = node.parent == none ? glm::mat4(1) : model[skeleton.joint_of_node[node.parent]];
            Transform local = node.local;
            if (channels[joint].keyed && joint == body.ground) {
                const glm::mat4 wanted = stage * to_matrix(path[i]) * glm::inverse(stage) * parent * to_matrix(local);
                local = add_keys(channels[joint], local, parent, wanted, time);
            } else if (channels[joint].keyed) {
                glm::mat4 wanted(glm::mat3_cast(frames[i][joint].turn) * skeleton[joint].axes);
                wanted[3] = glm::vec4(frames[i][joint].position, 1);
                local = add_keys(channels[joint], local, parent, stage * wanted, time);
            }
            model[joint] = parent * to_matrix(local);
        }
    }
    Clip clip;
    for (Channel& channel : channels) {
        if (!channel.keyed) {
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

} // namespace sinew
