// The joint on the floor from which an engine reads a clip's travel.
#include "finishing/hierarchy.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "rigging/body/frames.h"
#include "rigging/body/reading.h"
#include "scene/kept_file.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// For each node, the scale that it can do without: an exporter's change of units, above or at the hips.
std::vector<float> needless_scales(const Scene& scene, Index hips) {
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<float> scales(scene.nodes.size(), 1.0F);
    for (Index node = hips; node != none; node = scene.nodes[node].parent) {
        const float scale = std::cbrt(std::abs(glm::determinant(glm::mat3(to_matrix(model[node])))));
        scales[node] = std::isnormal(scale) && std::abs(scale - 1) > tuning::keys::same_matrix ? scale : 1.0F;
    }
    for (Index i = 0; i < std::ssize(scales); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh != none && node.skin == none) {
            scales[i] = 1;
        } else if (node.parent != none && !hangs_from(scene, hips, i)) {
            scales[i] = scales[node.parent];
        }
    }
    return scales;
}

/// Divides each node's scale in the scene's space by its entry of `scales`, and moves nothing.
void take_out_scales(Scene& scene, const std::vector<float>& scales) {
    const auto above = [&](Index node) {
        return scene.nodes[node].parent == none ? 1.0F : scales[scene.nodes[node].parent];
    };
    for (Index i = 0; i < std::ssize(scales); ++i) {
        scene.nodes[i].local.translation *= above(i);
        scene.nodes[i].local.scale *= above(i) / scales[i];
        scene.nodes[i].kept.scale *= scales[i];
    }
    for (Skin& skin : scene.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            skin.inverse_binds[i] =
                to_matrix(Transform{.scale = glm::vec3(scales[skin.joints[i]])}) * skin.inverse_binds[i];
        }
    }
    for (Clip& clip : scene.clips) {
        for (Track& track : clip.tracks) {
            const bool is_scale = track.property == Property::scale;
            const float factor = above(track.node) / (is_scale ? scales[track.node] : 1.0F);
            if (is_scale || track.property == Property::translation) {
                std::ranges::for_each(track.values, [factor](float& value) { value *= factor; });
            }
        }
    }
}

/// The joints of the skins that move the body, and so not those of another character in the scene.
std::vector<bool> joints_of_body(const Scene& scene, const rigging::Body& body) {
    const std::vector<bool> inside = below(body.skeleton, body.root);
    const auto in_body = [&](Index node) {
        return body.skeleton.joint_of_node[node] != none && inside[body.skeleton.joint_of_node[node]];
    };
    std::vector<bool> joints(scene.nodes.size(), false);
    for (Index node = 0; node < std::ssize(joints); ++node) {
        joints[node] = in_body(node);
    }
    for (const Skin& skin : scene.skins) {
        if (std::ranges::any_of(skin.joints, in_body)) {
            std::ranges::for_each(skin.joints, [&](Index joint) { joints[joint] = true; });
        }
    }
    return joints;
}

/// The root goes to the top. The skeleton's `top`, and the first joint of each branch beside it, hang from the root.
std::vector<Index> parents_with_root(const Scene& scene, const std::vector<bool>& joints, Index top, Index root) {
    std::vector<Index> parents = parents_of(scene);
    std::vector<bool> carried(joints.size(), false);
    for (Index node = 0; node < std::ssize(joints); ++node) {
        const Index parent = scene.nodes[node].parent;
        const bool under_joint = parent != none && carried[parent];
        carried[node] = node == top || ((under_joint || joints[node]) && !hangs_from(scene, top, node));
        parents[node] = joints[node] && !under_joint ? root : parent;
    }
    parents[root] = none;
    return parents;
}

/// Those of the nodes that were above the skeleton that now hold nothing.
std::vector<bool> emptied_nodes(const Scene& scene, const std::vector<Index>& were_above,
                                const std::vector<bool>& has_surface) {
    std::vector<bool> emptied(scene.nodes.size(), false);
    for (const Index node : were_above) {
        bool holds = has_surface[node] || !kept_text(scene.nodes[node].kept).empty();
        for (std::size_t child = 0; child < emptied.size(); ++child) {
            holds = holds || (scene.nodes[child].parent == node && !emptied[child]);
        }
        emptied[node] = !holds;
    }
    return emptied;
}

bool moves_in(const Scene& scene, const Clip& clip, Index node, float size) {
    const Lineage path(scene, clip, node);
    const glm::mat4 start = path.at(0);
    return std::ranges::any_of(path.tracks(), [&](const Track* track) {
        return std::ranges::any_of(track->times, [&](float time) {
            const glm::mat4 now = path.at(time);
            return glm::length(horizontal(now[3] - start[3])) > tuning::place::still * size ||
                   angle_between(now[0], start[0]) + angle_between(now[2], start[2]) > tuning::place::still;
        });
    });
}

/// As many steps as the hips have keys, so that neither gains any.
std::size_t path_steps(const Scene& scene, const Clip& clip, Index hips) {
    std::size_t keys = 1;
    for (const Track* track : Lineage(scene, clip, hips).tracks()) {
        keys = std::max(keys, track->times.size());
    }
    const std::size_t usual = frame_count(duration(clip), tuning::place::path_rate);
    return 3 * (keys - 1) >= 2 * usual ? keys - 1 : usual;
}

/// The body's way over the floor, evenly through the clip, in the scene's space. Empty where it stays put.
std::vector<Transform> path_of(const Scene& scene, const rigging::Body& body, const Clip& clip) {
    const float seconds = duration(clip);
    if (!(seconds > tuning::keys::step_time)) {
        return {};
    }
    const std::size_t steps = path_steps(scene, clip, body.skeleton[body.root].node);
    std::vector<rigging::Frame> frames;
    Pose pose;
    for (std::size_t i = 0; i <= steps; ++i) {
        sample(scene, clip, moment(seconds, i, steps), pose);
        frames.push_back(frame_at(body, local_to_model(scene, pose)));
    }
    std::vector<Transform> path = ground_path(body, frames, static_cast<float>(steps) / seconds);
    // A capture may start anywhere on its stage.
    const glm::vec3 start = horizontal(centre(body, frames.front()) - body.stage.translation);
    for (Transform& place : path) {
        place.translation += glm::length(start) > tuning::place::far_start * body.size ? start : glm::vec3(0);
    }
    return path;
}

/// The root, and below it the nodes on the way to the hips that neither move nor show. They go along with the root.
std::vector<Index> riders_of(const Scene& scene, const Clip& clip, const rigging::Body& body,
                             const std::vector<bool>& has_surface) {
    std::vector<Index> riders;
    for (Index node = scene.nodes[body.skeleton[body.root].node].parent; node != none;
         node = scene.nodes[node].parent) {
        if (scene.nodes[node].parent != none && (has_surface[node] || moves_in(scene, clip, node, body.size))) {
            riders.clear();
        } else {
            riders.push_back(node);
        }
    }
    return riders;
}

void give_travel_to(Scene& scene, const std::vector<Index>& riders, const std::vector<Transform>& path, Clip& clip) {
    const Index root = riders.back();
    Clip travel{.tracks = {{root, Property::translation}, {root, Property::rotation}}};
    const Transform& start = scene.nodes[root].local;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const float time = moment(duration(clip), i, path.size() - 1);
        add_key(travel.tracks[0], time, start.translation + path[i].translation);
        add_key(travel.tracks[1], time, path[i].rotation * start.rotation);
    }
    const Clip before = clip;
    replace_tracks(scene, clip, root, travel.tracks);
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        if (std::ranges::count(riders, parent) > 0 && std::ranges::count(riders, node) == 0) {
            replace_tracks(scene, clip, node,
                           tracks_under(node, Lineage(scene, before, node), Lineage(scene, clip, parent)));
        }
    }
}

/// The body's own joint on the floor, or a new one, in every skin of the body.
Index root_node(Scene& scene, const rigging::Body& body, const std::vector<bool>& joints) {
    Index root = body.ground != none ? body.skeleton[body.ground].node : none;
    if (root == none) {
        root = static_cast<Index>(scene.nodes.size());
        const glm::vec3 place = stands_on_origin(body) ? glm::vec3(0) : body.stage.translation;
        scene.nodes.push_back(
            {.name = unused_name(scene, "Root") == "Root" ? "Root" : unused_name(scene, "Ground"), .local = {place}});
    }
    const glm::mat4 bound = to_matrix(local_to_model(scene, bind_pose(scene))[root]);
    for (Index node = 0; node < std::ssize(joints); ++node) {
        if (joints[node]) {
            join_skins(scene, root, node, bound);
        }
    }
    return root;
}

} // namespace

void add_root(Scene& scene, Warnings& warnings) {
    const rigging::Body body = rigging::read_body(scene);
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "it has no skeleton to give a root joint; rig it first");
    }
    const Index hips = body.skeleton[body.root].node;
    const std::vector<bool> joints = joints_of_body(scene, body);
    std::vector<std::vector<Transform>> paths;
    paths.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) {
        paths.push_back(path_of(scene, body, clip));
    }
    settle_skins(scene);
    take_out_scales(scene, needless_scales(scene, hips));
    const Index root = root_node(scene, body, joints);

    Index top = hips;
    for (Index node = hips; node != none && top != root; node = scene.nodes[node].parent) {
        top = joints[node] ? node : top;
    }
    std::vector<Index> were_above;
    for (Index node = scene.nodes[top].parent; node != none; node = scene.nodes[node].parent) {
        were_above.push_back(node);
    }
    rehang(scene, parents_with_root(scene, joints, top, root));
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    const std::vector<bool> emptied = emptied_nodes(scene, were_above, has_surface);
    for (const Index node : were_above) {
        if (emptied[node] && joints[node]) {
            warn(warnings, WarningKind::left_out, "joint \"{}\" moved no vertex, and has made way for the root",
                 scene.nodes[node].name);
        }
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        // A clip whose root moves already is as its author meant it.
        if (!paths[i].empty() && !moves_in(scene, scene.clips[i], root, body.size)) {
            give_travel_to(scene, riders_of(scene, scene.clips[i], body, has_surface), paths[i], scene.clips[i]);
        }
    }
    arrange(scene, emptied);
}

} // namespace sinew::finishing
