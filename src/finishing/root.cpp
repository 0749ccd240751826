// The joint on the floor from which an engine reads a clip's travel.
#include "finishing/axes.h"
#include "finishing/hierarchy.h"
#include "finishing/names.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "motion/editing/analysis.h"
#include "platform/fail.h"
#include "scene/kept_file.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::finishing {
namespace {

/// The joints of the skins that move the body, and so not those of another character in the scene. A node
/// above them from which they cannot be taken counts as one.
std::vector<bool> joints_of_body(const Scene& scene, const Body& body) {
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
    const std::vector<bool> binds = binding_nodes(scene);
    std::vector<bool> carries = joints;
    for (std::size_t i = joints.size(); i-- > 0;) {
        if (const Index parent = scene.nodes[i].parent; parent != none && carries[i]) {
            carries[parent] = true;
            joints[parent] = joints[parent] || binds[parent];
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
                                const std::vector<bool>& is_needed) {
    std::vector<bool> emptied(scene.nodes.size(), false);
    for (const Index node : were_above) {
        bool holds = is_needed[node] || !kept_text(scene.nodes[node].kept).empty();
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
    const std::size_t usual = frame_count(duration(clip) - start_time(clip), tuning::place::path_rate);
    return 3 * (keys - 1) >= 2 * usual ? keys - 1 : usual;
}

/// The body's way over the floor, evenly through the clip, in the scene's space. Empty where it stays put.
std::vector<Transform> path_of(const Scene& scene, const Body& body, const Clip& clip) {
    const float first = start_time(clip);
    const float seconds = duration(clip) - first;
    if (!(seconds > tuning::keys::step_time)) {
        return {};
    }
    const std::size_t steps = path_steps(scene, clip, body.skeleton[body.root].node);
    const std::vector<Frame> frames = sample_frames(scene, body, clip, steps);
    std::vector<Transform> path = ground_path(body, frames, static_cast<float>(steps) / seconds);
    // A capture may start anywhere on its stage.
    const glm::vec3 start = horizontal(centre(body, frames.front()) - body.stage.translation);
    for (Transform& place : path) {
        place.translation += glm::length(start) > tuning::place::far_start * body.size ? start : glm::vec3(0);
    }
    return path;
}

/// The root, and below it the nodes on the way to the hips that do not move and are not `fixed`. They go along with it.
std::vector<Index> riders_of(const Scene& scene, const Clip& clip, const Body& body, const std::vector<bool>& fixed) {
    std::vector<Index> riders;
    for (Index node = scene.nodes[body.skeleton[body.root].node].parent; node != none;
         node = scene.nodes[node].parent) {
        if (scene.nodes[node].parent != none && (fixed[node] || moves_in(scene, clip, node, body.size))) {
            riders.clear();
        } else {
            riders.push_back(node);
        }
    }
    return riders;
}

/// The times at which the hips' poses change, where they hold each until the next; or none.
std::vector<float> held_times(const Scene& scene, const Clip& clip, Index hips) {
    std::vector<float> times;
    for (const Track* track : Lineage(scene, clip, hips).moving_tracks()) {
        if (track->interpolation != Interpolation::step) {
            return {};
        }
        times.insert(times.end(), track->times.begin(), track->times.end());
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

/// The root's keys along `path`. Under hips that hold their poses, it holds its own.
Clip travel_along(const Scene& scene, const Clip& clip, Index root, Index hips, const std::vector<Transform>& path) {
    const std::vector<float> held = held_times(scene, clip, hips);
    const Interpolation interpolation = held.empty() ? Interpolation::linear : Interpolation::step;
    Clip travel{.tracks = {{root, Property::translation, interpolation}, {root, Property::rotation, interpolation}}};
    const Transform& start = scene.nodes[root].local;
    const auto key = [&](float time, const Transform& place) {
        add_key(travel.tracks[0], time, start.translation + place.translation);
        add_key(travel.tracks[1], time, place.rotation * start.rotation);
    };
    const float first = start_time(clip);
    const float seconds = duration(clip) - first;
    for (const float time : held) {
        key(time, path[std::lround((time - first) / seconds * static_cast<float>(path.size() - 1))]);
    }
    for (std::size_t i = 0; held.empty() && i < path.size(); ++i) {
        key(i + 1 < path.size() ? first + moment(seconds, i, path.size() - 1) : duration(clip), path[i]);
    }
    return travel;
}

void give_travel_to(Scene& scene, const std::vector<Index>& riders, const Clip& travel, Clip& clip) {
    const Index root = riders.back();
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

/// Where a new root goes.
glm::vec3 place_of_root(const Body& body) {
    return stands_on_origin(body, tuning::place::placed_leeway) ? glm::vec3(0) : body.stage.translation;
}

/// `own`, or else a new node. It joins every skin of the body, and so do the nodes that stay between it and the hips.
Index root_node(Scene& scene, const Body& body, Index own, const std::vector<bool>& joints) {
    Index root = own;
    if (root == none) {
        root = static_cast<Index>(scene.nodes.size());
        NameBook names(scene);
        scene.nodes.push_back(
            {.name = names.claim(names.has("Root") ? "Ground" : "Root"), .local = {place_of_root(body)}});
    }
    std::vector<bool> neighbours = joints;
    neighbours.resize(scene.nodes.size(), false);
    join_skins(scene, std::array{root}, neighbours);
    const std::vector<Index> skinned = joint_nodes(scene);
    for (Index node = body.skeleton[body.root].node; node != none; node = scene.nodes[node].parent) {
        if (joints[node] && !std::ranges::binary_search(skinned, node) && !scene.skins.empty()) {
            join_skins(scene, std::array{node}, neighbours);
        }
    }
    return root;
}

/// Hangs the skeleton from the root, and returns the nodes that were above it.
std::vector<Index> hang_from_root(Scene& scene, const std::vector<bool>& joints, Index hips, Index root) {
    Index top = hips;
    for (Index node = hips; node != none && top != root; node = scene.nodes[node].parent) {
        top = joints[node] || node == root ? node : top;
    }
    std::vector<Index> were_above;
    for (Index node = scene.nodes[top].parent; node != none; node = scene.nodes[node].parent) {
        were_above.push_back(node);
    }
    rehang(scene, parents_with_root(scene, joints, top, root));
    return were_above;
}

std::vector<bool> either(std::vector<bool> marks, const std::vector<bool>& more) {
    for (std::size_t i = 0; i < more.size(); ++i) {
        marks[i] = marks[i] || more[i];
    }
    return marks;
}

} // namespace

Index own_root(const Scene& scene, const Body& body) {
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    const std::vector<bool> binds = binding_nodes(scene);
    const auto may_travel = [&](Index node) {
        bool is_free = !has_surface[node];
        for (; node != none; node = scene.nodes[node].parent) {
            is_free = is_free && !binds[node];
        }
        return is_free;
    };
    if (body.ground != none && may_travel(body.skeleton[body.ground].node)) {
        return body.skeleton[body.ground].node;
    }
    Index top = body.skeleton[body.root].node;
    while (scene.nodes[top].parent != none) {
        top = scene.nodes[top].parent;
    }
    const std::vector<std::string> words = words_of(scene.nodes[top].name);
    const glm::vec3 offset = scene.nodes[top].local.translation - place_of_root(body);
    const bool is_named = words.size() == 1 && (words[0] == "root" || words[0] == "ground");
    const bool is_near = std::abs(offset.y) < tuning::place::root_height * body.height &&
                         glm::length(horizontal(offset)) < tuning::place::far_start * body.size;
    // Without flesh, where the body stands is not known well enough to doubt a root at the origin.
    const bool is_placed = scene.meshes.empty() && scene.nodes[top].local.translation == glm::vec3(0);
    return is_named && (is_near || is_placed) && may_travel(top) ? top : none;
}

void add_root(Workpiece& work, const std::string& name) {
    Scene& scene = work.scene;
    const Body& body = work.body();
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "it has no skeleton to give a root joint; rig it first");
    }
    const Index hips = body.skeleton[body.root].node;
    const Index own = own_root(scene, body);
    const std::vector<bool> joints = joints_of_body(scene, body);
    std::vector<std::vector<Transform>> paths;
    paths.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) {
        // A clip whose root moves already is as its author meant it.
        const bool travels = own != none && (own == hips || moves_in(scene, clip, own, body.size));
        paths.push_back(travels ? std::vector<Transform>() : path_of(scene, body, clip));
    }
    settle_skins(scene);
    const std::vector<bool> referenced = gltf::referenced_nodes(scene);
    if (gltf::vrm_extension(scene).empty()) { // An avatar's colliders are in their nodes' own units.
        drop_unit_scales(scene, hips);
    }
    const Index root = root_node(scene, body, own, joints);
    const std::vector<Index> were_above = hang_from_root(scene, joints, hips, root);
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    const std::vector<bool> emptied = emptied_nodes(scene, were_above, either(has_surface, referenced));
    for (const Index node : were_above) {
        if (emptied[node] && joints[node]) {
            warn(work.warnings, WarningKind::left_out, "joint \"{}\" moved no vertex, and has made way for the root",
                 scene.nodes[node].name);
        }
    }
    const std::vector<bool> fixed = either(has_surface, binding_nodes(scene));
    for (std::size_t i = 0; i < paths.size(); ++i) {
        if (Clip& clip = scene.clips[i]; !paths[i].empty()) {
            give_travel_to(scene, riders_of(scene, clip, body, fixed), travel_along(scene, clip, root, hips, paths[i]),
                           clip);
        }
    }
    if (!name.empty()) {
        give_names(scene, {{root, name}});
    }
    work.root = root;
    work.arrange(emptied);
}

} // namespace sinew::finishing
