#include "motion/retargeting/scaling.h"

#include "motion/retargeting/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>

namespace sinew::retargeting {
namespace {

bool differs_from(const Track& track, const glm::vec3& scale) {
    const std::size_t per_key = values_per_key(track);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const glm::vec3 gap = glm::abs(read_vec3(&track.values[3 * (key * per_key + per_key / 2)]) - scale);
        if (glm::any(glm::greaterThan(gap, tuned::scaling::least * glm::abs(scale)))) {
            return true;
        }
    }
    return false;
}

/// A scale that holds still on the whole body is a unit of length, and one that rests at 0 has no size to compare with.
bool scales_body(const Scene& scene, const Body& body, const Track& track) {
    const Index joint = body.skeleton.joint_of_node[track.node];
    const glm::vec3& rest = scene.nodes[track.node].local.scale;
    if (track.property != Property::scale || joint == none || body.skeleton[joint].use == JointUse::helper ||
        body.skeleton[joint].use == JointUse::end || !std::isnormal(rest.x * rest.y * rest.z)) {
        return false;
    }
    const bool whole = within(body.skeleton, body.root, joint);
    return differs_from(track, whole ? read_vec3(&track.values[values_per_key(track) / 2 * 3]) : rest);
}

/// The height of the lowest of the points that lie on the floor under the feet of the body at rest.
float lowest_tread(const Body& body, std::span<const Affine> model) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const Chain* leg : body.all(ChainKind::leg)) {
        const Joint& end = body.skeleton[leg->limb.end];
        const Joint& foot = end.node != none ? end : body.skeleton[end.parent];
        if (stands_on(body, *leg)) {
            const glm::vec3 tread = glm::inverse(foot.axes) * (horizontal(end.position) - foot.position);
            lowest = std::min(lowest, transform_point(model[foot.node], tread).y);
        }
    }
    return lowest;
}

/// Raises or lowers the body in `clip` until its feet are as high as in `wanted`, at those times.
void match_treads(const Scene& scene, const Body& body, const Clip& wanted, std::span<const float> times, Clip& clip) {
    FrameSampler theirs(scene, wanted, body);
    FrameSampler ours(scene, clip, body);
    Track path{body.skeleton[body.root].node, Property::translation};
    const Index parent = scene.nodes[path.node].parent;
    float most = 0;
    for (const float time : times) {
        theirs(time);
        ours(time);
        const float lift = lowest_tread(body, theirs.model()) - lowest_tread(body, ours.model());
        const glm::mat4 above = parent == none ? glm::mat4(1) : to_matrix(ours.model()[parent]);
        const glm::vec3 place =
            glm::inverse(above) * glm::vec4(translation(ours.model()[path.node]) + upward * lift, 1);
        if (!std::isfinite(glm::length(place))) { // It has no feet.
            return;
        }
        add_key(path, time, place);
        most = std::max(most, std::abs(lift));
    }
    if (most > tuned::scaling::least_lift * body.size) {
        set_tracks(clip, {std::move(path)});
    }
}

/// The way that a limb's or a tail's bone points at rest. The backbone needs none, since every body stands alike.
glm::vec3 bone_way(const Body& body, Index joint) {
    const Index chain = body.chain_of[joint];
    const Joints joints =
        chain != none && body.chains[chain].kind > ChainKind::head ? with_tip(body.chains[chain]) : Joints();
    const auto at = std::ranges::find(joints, joint);
    return joints.end() - at > 1 ? body.skeleton.between(joint, *(at + 1)) : glm::vec3(0);
}

/// One of the character's nodes, and the motion's that it is stretched like.
struct Stretch {
    Index source = none;
    glm::mat3 axes{1.0F}; ///< The character's node's, in the space of the motion's.
};

std::vector<Stretch> stretches_of(const ScaledMotion& motion, const Joints& partners, const Body& body) {
    const glm::mat3 side = to_matrix(Transform{.scale = {motion.mirror ? -1 : 1, 1, 1}});
    std::vector<Stretch> stretches(body.skeleton.joint_of_node.size());
    for (Index joint = 0; joint < body.skeleton.size(); ++joint) {
        if (const Index other = partners[joint]; other != none && body.skeleton[joint].node != none) {
            const glm::vec3 ours = bone_way(body, joint);
            const glm::vec3 theirs = side * bone_way(motion.body, other);
            const glm::quat repose = ours == glm::vec3(0) || theirs == glm::vec3(0) ? unturned : swing(ours, theirs);
            stretches[body.skeleton[joint].node] = {motion.body.skeleton[other].node,
                                                    glm::inverse(motion.body.skeleton[other].axes) * side *
                                                        glm::mat3_cast(repose) * body.skeleton[joint].axes};
        }
    }
    return stretches;
}

/// How many times as long each of the axes is under one transform as under the other.
glm::vec3 stretch_of(const Affine& scaled, const Affine& plain, const glm::mat3& axes) {
    const glm::mat3 longer = glm::mat3(to_matrix(scaled)) * axes;
    const glm::mat3 usual = glm::mat3(to_matrix(plain)) * axes;
    return glm::vec3(glm::length(longer[0]), glm::length(longer[1]), glm::length(longer[2])) /
           glm::vec3(glm::length(usual[0]), glm::length(usual[1]), glm::length(usual[2]));
}

/// Names a joint that the motion scales, where nothing at or below it has a partner.
void warn_of_unscaled(const ScaledMotion& motion, const Joints& partners, Warnings& warnings) {
    const Skeleton& skeleton = motion.body.skeleton;
    for (const Track& track : motion.clip.tracks) {
        const Index joint = skeleton.joint_of_node[track.node];
        if (scales_body(motion.scene, motion.body, track) && skeleton[joint].area > 0 &&
            std::ranges::none_of(partners, [&](Index partner) { return within(skeleton, partner, joint); })) {
            warn(warnings, WarningKind::left_out, R"(clip "{}" scales "{}", for which the character has no joint)",
                 motion.clip.name, skeleton[joint].name);
            return;
        }
    }
}

void pair_joints(const Chain& from, const Chain& to, Joints& partners) {
    if (from.limb.upper != none && to.limb.upper != none) {
        for (const Index Limb::*part : {&Limb::girdle, &Limb::upper, &Limb::lower, &Limb::end, &Limb::toe}) {
            if (to.limb.*part != none) {
                partners[to.limb.*part] = from.limb.*part;
            }
        }
        return;
    }
    const std::size_t steps = std::max<std::size_t>(to.joints.size() - 1, 1);
    for (std::size_t i = 0; i < to.joints.size() && !from.joints.empty(); ++i) {
        partners[to.joints[i]] = from.joints[(i * (from.joints.size() - 1) + steps / 2) / steps];
    }
}

} // namespace

std::optional<Clip> without_scale(const Scene& scene, const Clip& clip, const Body& body, const Timing& timing) {
    const auto scales = [&](const Track& track) { return scales_body(scene, body, track); };
    if (std::ranges::none_of(clip.tracks, scales)) {
        return std::nullopt;
    }
    Clip plain = clip;
    std::erase_if(plain.tracks, scales);
    const double first = std::max(0.0F, timing.start - tuned::sampling::context);
    const float last = std::min(duration(clip), timing.end + tuned::sampling::context);
    std::vector<float> times;
    for (std::size_t i = 0; times.empty() || times.back() < last; ++i) {
        const float time = std::min(last, static_cast<float>(first + timing.step * static_cast<double>(i)));
        if (times.empty() || time > times.back()) {
            times.push_back(time);
        }
    }
    match_treads(scene, body, clip, times, plain);
    return plain;
}

Joints same_parts(const Body& source, const Body& target, const Match& match) {
    Joints partners(target.skeleton.joints.size(), none);
    partners[target.root] = source.root;
    for (std::size_t i = 0; i < target.chains.size(); ++i) {
        if (match.partners[i] != none) {
            pair_joints(source.chains[match.partners[i]], target.chains[i], partners);
        }
    }
    for (const auto& [from, to] : match.pairs) {
        if (to != none) {
            partners[to] = from;
        }
    }
    return partners;
}

void carry_scale(const ScaledMotion& motion, const Timing& timing, bool loop, const Joints& partners,
                 const Scene& character, const Body& body, Clip& clip, Warnings& warnings) {
    const bool stepped = std::ranges::all_of(motion.clip.tracks, [&](const Track& track) {
        return track.interpolation == Interpolation::step || !scales_body(motion.scene, motion.body, track);
    });
    const std::vector<Stretch> stretches = stretches_of(motion, partners, body);
    std::vector<Track> tracks;
    tracks.reserve(stretches.size());
    for (Index node = 0; node < std::ssize(stretches); ++node) {
        tracks.push_back({node, Property::scale, stepped ? Interpolation::step : Interpolation::linear});
    }
    FrameSampler with(motion.scene, motion.clip, motion.body);
    FrameSampler without(motion.scene, motion.plain, motion.body);
    Pose pose;
    std::vector<Affine> plain(stretches.size());
    std::vector<Affine> scaled(stretches.size());
    std::vector<float> times;
    for (std::size_t key = 0; key < timing.keys(); ++key) {
        with(timing.moment(key, stepped));
        without(timing.moment(key, stepped));
        sample(character, clip, times.emplace_back(timing.time(key)), pose);
        local_to_model(character, pose, plain);
        for (std::size_t node = 0; node < stretches.size(); ++node) {
            const Index parent = character.nodes[node].parent;
            const Affine above = parent == none ? Affine() : scaled[parent];
            Transform& local = pose.locals[node];
            if (const auto& [source, axes] = stretches[node]; source != none) {
                // What its parent gives it already is not given again.
                const glm::vec3 factor = stretch_of(with.model()[source], without.model()[source], axes) /
                                         stretch_of(above * to_affine(local), plain[node], glm::mat3(1));
                local.scale *= glm::mix(glm::vec3(1), factor, glm::lessThan(factor, glm::vec3(tuned::scaling::most)));
                add_key(tracks[node], times.back(), local.scale);
            }
            scaled[node] = above * to_affine(local);
        }
    }
    const Clip unscaled = clip;
    for (Track& track : tracks) {
        if (differs_from(track, character.nodes[track.node].local.scale)) {
            if (loop) {
                close_track(track);
            }
            clip.tracks.push_back(std::move(track));
        }
    }
    match_treads(character, body, unscaled, times, clip);
    warn_of_unscaled(motion, partners, warnings);
}

} // namespace sinew::retargeting
