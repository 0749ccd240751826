// From a take to nodes, a skin and a clip.
#include "formats/bvh/bvh.h"
#include "formats/bvh/take.h"
#include "formats/text.h"
#include "scene/keys.h"

#include <algorithm>

namespace sinew::bvh {
namespace {

/// Position channels replace the offset. Rotations compose in the order of the channels, the first outermost.
Transform joint_at(const Take& take, const Joint& joint, std::size_t frame) {
    Transform local{.translation = joint.offset};
    std::size_t column = frame * take.columns + joint.first_column;
    for (const Channel& channel : joint.channels) {
        const float value = take.values[column++];
        if (channel.property == Property::rotation) {
            glm::vec3 axis(0.0F);
            axis[channel.axis] = 1;
            local.rotation *= glm::angleAxis(glm::radians(value), axis);
        } else {
            (channel.property == Property::scale ? local.scale : local.translation)[channel.axis] = value;
        }
    }
    return local;
}

void add_tracks(Clip& clip, const Take& take, Index node) {
    const Joint& joint = take.joints[node];
    std::array<Track, 3> tracks{{{node, Property::translation}, {node, Property::rotation}, {node, Property::scale}}};
    std::array<bool, 3> needed{false, std::ranges::count(joint.channels, Property::rotation, &Channel::property) > 0,
                               false};
    for (std::size_t frame = 0; frame < take.frames; ++frame) {
        const auto time = static_cast<float>(static_cast<double>(frame) * take.frame_time);
        const Transform local = joint_at(take, joint, frame);
        add_key(tracks[0], time, local.translation);
        add_key(tracks[1], time, local.rotation);
        add_key(tracks[2], time, local.scale);
        needed[0] = needed[0] || local.translation != joint.offset;
        needed[2] = needed[2] || local.scale != glm::vec3(1.0F);
    }
    needed[0] = needed[0] || (clip.tracks.empty() && !needed[1]); // The clip keeps its length.
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (needed[i]) {
            clip.tracks.push_back(std::move(tracks[i]));
        }
    }
}

/// Where each joint is with no rotation.
std::vector<glm::vec3> zero_pose(const Take& take) {
    std::vector<glm::vec3> places;
    for (const Joint& joint : take.joints) {
        places.push_back(joint.offset + (joint.parent == none ? glm::vec3(0.0F) : places[joint.parent]));
    }
    return places;
}

/// The longest side of the box around any one tree: a person's height or the span of the arms, which are near alike.
float skeleton_size(const Take& take) {
    const std::vector<glm::vec3> places = zero_pose(take);
    float size = 0;
    Bounds tree;
    for (std::size_t i = 0; i < places.size(); ++i) {
        tree = take.joints[i].parent == none ? Bounds() : tree;
        tree.add(places[i]);
        size = std::max({size, tree.size().x, tree.size().y, tree.size().z});
    }
    return size;
}

/// The unit in which the skeleton is as large as a person, or else the factor that makes it so.
float metres_per_unit(float size) {
    struct Unit {
        float metres;
        float least_size; ///< In metres, as is the next.
        float largest_size;
    };
    constexpr float person_metres = 1.75F;
    for (const Unit& unit :
         {Unit{1, 0.3F, 3}, Unit{0.0254F, 1.4F, 2.2F}, Unit{0.01F, 0.9F, 2.5F}, Unit{0.001F, 0.9F, 2.5F}}) {
        if (size * unit.metres >= unit.least_size && size * unit.metres <= unit.largest_size) {
            return unit.metres;
        }
    }
    return size > 1e-6F && size < 1e12F ? person_metres / size : 1;
}

/// Some exporters leave every offset zero, and give the bones' lengths in position channels.
void take_offsets_from_first_frame(Take& take) {
    for (Joint& joint : take.joints) {
        joint.offset = joint.parent == none ? joint.offset : joint_at(take, joint, 0).translation;
    }
}

/// A single frame is a skeleton at rest, whose root may have its place there instead of in its offset.
void place_roots_of_a_still(Take& take) {
    for (Joint& joint : take.joints) {
        if (take.frames == 1 && joint.parent == none && joint.offset == glm::vec3(0.0F)) {
            joint.offset = joint_at(take, joint, 0).translation;
        }
    }
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& options) {
    const std::filesystem::path& path = input.path();
    Take take = parse(text::normalised(input.bytes()), to_utf8(path));
    if (take.frames > 0 && std::ranges::all_of(take.joints, [](const Joint& joint) {
            return joint.parent == none || joint.is_end_site || joint.offset == glm::vec3(0.0F);
        })) {
        take_offsets_from_first_frame(take);
    }
    place_roots_of_a_still(take);
    const std::vector<glm::vec3> places = zero_pose(take);
    Scene scene{.skins = {{.name = to_utf8(path.stem())}}, .warnings = std::move(take.warnings)};
    Clip clip{.name = to_utf8(path.stem())};
    for (Index node = 0; node < std::ssize(take.joints); ++node) {
        const Joint& joint = take.joints[node];
        scene.nodes.push_back({.name = joint.name, .parent = joint.parent, .local = {.translation = joint.offset}});
        if (!joint.is_end_site) {
            scene.skins[0].joints.push_back(node);
            scene.skins[0].inverse_binds.push_back(to_matrix(Transform{.translation = -places[node]}));
        }
        if (!joint.channels.empty() && take.frames > 0) {
            add_tracks(clip, take, node);
        }
    }
    if (!clip.tracks.empty()) {
        scene.clips.push_back(std::move(clip));
    }
    if (!options.scale) {
        rescale(scene, metres_per_unit(skeleton_size(take)));
    }
    return scene;
}

} // namespace sinew::bvh
