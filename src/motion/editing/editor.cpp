#include "motion/editing/editor.h"

#include "motion/editing/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

#include <utility>

namespace sinew {
namespace {

/// A clip's way over the floor, and the nodes that take the body along it.
struct Route {
    std::vector<Index> nodes{};
    std::vector<Transform> path{}; ///< For each key.
    bool curves = false;
};

/// A foot that hangs beside the hips, as an IK foot does, goes where they go, even if it stays planted in this clip.
void add_loose_parts(const Character& character, const Clip& clip, std::vector<Index>& nodes) {
    const Scene& scene = character.scene();
    const Body& body = character.body();
    std::vector<bool> keyed(scene.nodes.size(), false);
    for (const Track& track : clip.tracks) {
        keyed[track.node] = keyed[track.node] || track.property == Property::translation;
    }
    const std::vector<bool> inside = below(body.skeleton, body.root);
    std::vector<bool> carried(scene.nodes.size(), false);
    for (const Index node : nodes) {
        carried[node] = true;
    }
    for (Index node = 0; node < std::ssize(scene.nodes) && !nodes.empty(); ++node) {
        const Index parent = scene.nodes[node].parent;
        const Index joint = body.skeleton.joint_of_node[node];
        carried[node] = carried[node] || (parent != none && carried[parent]);
        if (!carried[node] && keyed[node] && joint != none && inside[joint] && joint != body.root &&
            body.skeleton[body.skeleton[joint].parent].node != parent) {
            carried[node] = true;
            nodes.push_back(node);
        }
    }
}

Route route_of(const Character& character, const Clip& clip, const Timing& timing, bool loop) {
    const Body& body = character.body();
    const std::vector<Frame> frames = sample_frames(character.scene(), body, clip, timing.keys() - 1);
    const float rate = static_cast<float>(timing.keys() - 1) / timing.duration;
    const std::vector<glm::vec3> places = travel(body, frames, rate);
    const auto furthest = std::ranges::max_element(places, {}, [](const glm::vec3& p) { return glm::length(p); });
    const bool curves = loop && std::abs(curve_of(body, frames, rate)) > least_curve;
    std::vector<Index> nodes = carriers(character.scene(), clip, 0, timing.time(furthest - places.begin()), *furthest);
    add_loose_parts(character, clip, nodes);
    return {std::move(nodes), course(body, frames, rate, curves), curves};
}

/// Sends the body along the route, or with `back` takes the route out of its motion.
void follow_route(const Scene& scene, const Route& route, const Timing& timing, bool back, Clip& clip) {
    std::vector<Track> tracks;
    for (const Index node : route.nodes) {
        const bool stepped = std::ranges::any_of(clip.tracks, [node](const Track& old) {
            return old.node == node && old.property == Property::translation &&
                   old.interpolation == Interpolation::step;
        });
        const Interpolation interpolation = stepped ? Interpolation::step : Interpolation::linear;
        tracks.push_back({node, Property::translation, interpolation});
        if (route.curves) {
            tracks.push_back({node, Property::rotation, interpolation});
        }
    }
    Pose pose;
    for (std::size_t key = 0; key < timing.keys() && !tracks.empty(); ++key) {
        sample(scene, clip, timing.time(key), pose);
        displace(scene, route.nodes, back ? reversed(route.path[key]) : route.path[key], pose);
        for (Track& track : tracks) {
            add_key(track, timing.time(key), pose);
        }
    }
    set_tracks(clip, std::move(tracks));
}

/// Takes out these nodes' tracks that now only hold the default pose, unless the clip would be shorter without them.
void drop_idle_keys(const Scene& scene, std::span<const Index> nodes, Clip& clip) {
    const auto is_theirs = [&](const Track& track) { return std::ranges::count(nodes, track.node) > 0; };
    if (std::ranges::all_of(clip.tracks,
                            [&](const Track& track) { return is_theirs(track) || track.times.size() == 1; })) {
        return;
    }
    const auto is_idle = [&](const Track& track) {
        const Transform& rest = scene.nodes[track.node].local;
        const auto turn = [&](std::size_t key) {
            return glm::conjugate(rest.rotation) * read_quat(&track.values[4 * key]);
        };
        bool idle = track.property == Property::translation || track.property == Property::rotation;
        for (std::size_t key = 0; idle && key < track.times.size(); ++key) {
            idle = track.property == Property::rotation
                       ? glm::length(glm::vec3(turn(key).x, turn(key).y, turn(key).z)) < editing::looping::idle
                       : glm::distance(read_vec3(&track.values[3 * key]), rest.translation) < editing::looping::idle;
        }
        return idle;
    };
    std::erase_if(clip.tracks, [&](const Track& track) { return is_theirs(track) && is_idle(track); });
}

void close_rotations(Track& track, float easing) {
    const Track open = std::exchange(track, {track.node, track.property, track.interpolation});
    const glm::quat gap =
        glm::conjugate(read_quat(&open.values[open.values.size() - 4])) * read_quat(open.values.data());
    const float end = open.times.back();
    for (std::size_t key = 0; key < open.times.size(); ++key) {
        const float share = ramp(std::max(0.0F, end - easing), end, open.times[key]);
        const glm::quat rotation = read_quat(&open.values[4 * key]);
        add_key(track, open.times[key],
                share > 0 ? glm::normalize(rotation * glm::slerp(unturned, gap, share)) : rotation);
    }
}

/// A scale or a morph weight keeps to the range that it had, and holds its steps.
void close_numbers(Track& track, float easing) {
    const std::size_t width = value_width(track);
    const std::size_t last = track.times.size() - 1;
    const bool bounded = track.property != Property::translation;
    const float end = track.times.back();
    for (std::size_t i = 0; i < width; ++i) {
        const auto value = [&](std::size_t key) -> float& { return track.values[key * width + i]; };
        float least = value(0);
        float most = least;
        for (std::size_t key = 1; key <= last; ++key) {
            least = std::min(least, value(key));
            most = std::max(most, value(key));
        }
        const float gap = value(0) - value(last);
        for (std::size_t key = 1; key < last && !(bounded && track.interpolation == Interpolation::step); ++key) {
            const float eased = value(key) + gap * ramp(std::max(0.0F, end - easing), end, track.times[key]);
            value(key) = bounded ? std::clamp(eased, least, most) : eased;
        }
        value(last) = value(0);
    }
}

} // namespace

void check_ranges(const RetargetOptions& options) {
    if (options.fps && !(*options.fps >= 1 && *options.fps <= 240)) {
        fail(ErrorKind::bad_argument, "a clip has 1 to 240 keys a second, not {}", *options.fps);
    }
    if (!(std::abs(options.arm_space) <= pi / 4 + degree / 2)) {
        fail(ErrorKind::bad_argument, "arms can be held up to 45 degrees further out or in, not {:.0f}",
             options.arm_space / degree);
    }
    if (!(options.speed >= 0.05F && options.speed <= 20)) {
        fail(ErrorKind::bad_argument, "a clip plays at 0.05 to 20 times its speed, not {}", options.speed);
    }
}

bool edits(const RetargetOptions& options) {
    return retimes(options) || options.loop || options.in_place;
}

void edit_clip(const Character& character, const RetargetOptions& options, Clip& clip) {
    if (!edits(options)) {
        return;
    }
    Timing timing = plan_timing(clip, options, character.scene().nodes.size());
    timing.stretch_to_end();
    if (!retimes(options) && !options.loop &&
        (timing.keys() == 1 || route_of(character, clip, timing, false).nodes.empty())) {
        return; // It is in place already, and keeps its own keys.
    }
    for (Track& track : clip.tracks) {
        track = retimed(track, track.times.size() == 1 ? Timing() : timing);
    }
    clip.events = retimed(std::move(clip.events), timing);
    loop_and_hold(character, timing, options.loop, options.in_place, clip);
}

void loop_and_hold(const Character& character, const Timing& timing, bool loop, bool in_place, Clip& clip) {
    if (timing.keys() == 1 || !(loop || in_place)) {
        return;
    }
    const Route route = route_of(character, clip, timing, loop);
    follow_route(character.scene(), route, timing, true, clip);
    for (Track& track : loop ? std::span(clip.tracks) : std::span<Track>()) {
        close_track(track);
    }
    if (!in_place) {
        follow_route(character.scene(), route, timing, false, clip);
    } else if (!route.nodes.empty()) {
        drop_idle_keys(character.scene(), route.nodes, clip);
    }
}

float closed_share(float time, float duration) {
    return ramp(std::max(0.0F, duration - editing::looping::easing), duration, time);
}

void close_track(Track& track, float easing) {
    if (track.times.size() > 1) {
        (track.property == Property::rotation ? close_rotations : close_numbers)(track, easing);
    }
}

void close_track(Track& track) {
    close_track(track, editing::looping::easing);
}

std::vector<Index> carriers(const Scene& scene, const Clip& clip, float from, float to, const glm::vec3& way) {
    Pose pose;
    sample(scene, clip, from, pose);
    const std::vector<Affine> before = local_to_model(scene, pose);
    sample(scene, clip, to, pose);
    const std::vector<Affine> after = local_to_model(scene, pose);
    std::vector<bool> slides(scene.nodes.size(), false);
    for (const Track& track : clip.tracks) {
        slides[track.node] = slides[track.node] || track.property == Property::translation;
    }
    std::vector<bool> carried(scene.nodes.size(), false);
    std::vector<Index> nodes;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        const float along = glm::dot(translation(after[node]) - translation(before[node]), way);
        carried[node] = parent != none && carried[parent];
        if (!carried[node] && slides[node] && along > editing::looping::carries * glm::dot(way, way)) {
            carried[node] = true;
            nodes.push_back(node);
        }
    }
    return nodes;
}

void displace(const Scene& scene, std::span<const Index> nodes, const Transform& motion, Pose& pose) {
    const std::vector<Affine> model = local_to_model(scene, pose);
    for (const Index node : nodes) {
        const Index parent = scene.nodes[node].parent;
        const glm::mat3 above = parent == none ? glm::mat3(1) : glm::mat3(to_matrix(model[parent]));
        const glm::vec3 place = translation(model[node]);
        const glm::vec3 offset = glm::inverse(above) * (motion.rotation * place - place + motion.translation);
        if (Transform& local = pose.locals[node]; std::isfinite(glm::length(offset))) {
            local.translation += offset;
            if (motion.rotation != unturned) {
                local.rotation =
                    rotation_of(glm::inverse(above) * glm::mat3_cast(motion.rotation) * above) * local.rotation;
            }
        }
    }
}

void add_key(Track& track, float time, const Pose& pose) {
    const Transform& local = pose.locals[track.node];
    if (track.property == Property::morph_weights) {
        track.times.push_back(time);
        track.values.insert(track.values.end(), pose.morph_weights[track.node].begin(),
                            pose.morph_weights[track.node].end());
    } else if (track.property == Property::rotation) {
        add_key(track, time, local.rotation);
    } else {
        add_key(track, time, track.property == Property::scale ? local.scale : local.translation);
    }
}

void set_tracks(Clip& clip, std::vector<Track> tracks) {
    for (Track& track : tracks) {
        const auto old = std::ranges::find_if(
            clip.tracks, [&](const Track& each) { return each.node == track.node && each.property == track.property; });
        (old != clip.tracks.end() ? *old : clip.tracks.emplace_back()) = std::move(track);
    }
}

} // namespace sinew
