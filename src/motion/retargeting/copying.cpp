#include "motion/retargeting/copying.h"

#include "body/course.h"
#include "motion/retargeting/morphs.h"
#include "motion/retargeting/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/clips.h>

#include <glm/matrix.hpp>

#include <map>

namespace sinew::retargeting {
namespace {

/// For each of the motion's nodes, the character's of the same name, or in the same place among its siblings.
std::vector<Index> namesakes(const Scene& motion, const Scene& character) {
    std::map<std::string_view, Joints> named;
    for (Index node = 0; node < std::ssize(character.nodes); ++node) {
        named[character.nodes[node].name].push_back(node);
    }
    std::vector<Index> found;
    std::map<std::string_view, std::size_t> used;
    for (const Node& node : motion.nodes) {
        const Joints& candidates = named[node.name];
        const std::size_t next = used[node.name]++;
        found.push_back(next < candidates.size() ? candidates[next] : none);
    }
    return found;
}

/// How two skeletons lie on each other.
class Overlay {
public:
    Overlay(const Scene& motion, const Clip& clip, const Scene& character)
        : motion_(motion), character_(character), nodes_(namesakes(motion, character)),
          source_model_(local_to_model(motion, default_pose(motion))),
          target_model_(local_to_model(character, default_pose(character))), keyed_(motion.nodes.size(), 0) {
        for (const Track& track : clip.tracks) {
            keyed_[track.node] |= bit(track.property);
        }
        Bounds box;
        for (const Index joint : joint_nodes(motion)) {
            box.add(translation(source_model_[joint]));
        }
        tolerance_ = tuned::copies::rounding * longest_side(box);
    }

    [[nodiscard]] Index node(Index source) const { return nodes_[source]; }
    [[nodiscard]] bool has_keys(Index source, Property property) const { return (keyed_[source] & bit(property)) != 0; }

    /// Whether each joint that matters has its namesake, hung alike on a bone of the same length.
    [[nodiscard]] bool coincides() const {
        const std::vector<Index> joints = joint_nodes(motion_);
        std::size_t alike = 0;
        std::size_t moved = 0;
        for (const Index joint : joints) {
            if (nodes_[joint] == none) {
                if (keyed_[joint] != 0 && !read_joint_name(motion_.nodes[joint].name).end) {
                    return false;
                }
            } else if (!hung_alike(joint) || (!same_offset(joint) && !has_keys(joint, Property::translation))) {
                return false;
            } else {
                ++(same_offset(joint) ? alike : moved);
            }
        }
        return alike > 1 && static_cast<float>(moved) <= 1 + tuned::copies::moved_joints * static_cast<float>(alike);
    }

private:
    static unsigned bit(Property property) { return 1U << static_cast<unsigned>(property); }

    static glm::mat3 axes_above(const Scene& scene, std::span<const Affine> model, Index node) {
        const Index parent = scene.nodes[node].parent;
        return parent == none ? glm::mat3(1) : glm::mat3(to_matrix(model[parent]));
    }

    [[nodiscard]] bool hung_alike(Index joint) const {
        const Index parent = motion_.nodes[joint].parent;
        if (parent != none && nodes_[parent] != none) {
            return nodes_[parent] == character_.nodes[nodes_[joint]].parent;
        }
        const glm::mat3 ours = axes_above(motion_, source_model_, joint);
        const glm::mat3 gap = ours - axes_above(character_, target_model_, nodes_[joint]);
        return glm::length(gap[0]) + glm::length(gap[1]) + glm::length(gap[2]) <
               tuned::copies::rounding * glm::length(ours[0]);
    }

    [[nodiscard]] bool same_offset(Index joint) const {
        const Transform& ours = motion_.nodes[joint].local;
        const Transform& theirs = character_.nodes[nodes_[joint]].local;
        return glm::length(axes_above(motion_, source_model_, joint) * (ours.translation - theirs.translation)) <=
                   tolerance_ &&
               (has_keys(joint, Property::scale) ||
                glm::distance(ours.scale, theirs.scale) <= tuned::copies::rounding * glm::length(ours.scale));
    }

    const Scene& motion_;
    const Scene& character_;
    std::vector<Index> nodes_;
    std::vector<Affine> source_model_;
    std::vector<Affine> target_model_;
    std::vector<unsigned> keyed_;
    float tolerance_ = 0;
};

void add_key_of(Track& track, float time, const Pose& pose) {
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

/// The topmost nodes whose keys take them along with the body.
Joints carriers(const Scene& scene, const Clip& clip, std::span<const Pose> poses, std::span<const glm::vec3> path) {
    const std::size_t furthest =
        std::ranges::max_element(path, {}, [](const glm::vec3& p) { return glm::length(p); }) - path.begin();
    const std::vector<Affine> before = local_to_model(scene, poses.front());
    const std::vector<Affine> after = local_to_model(scene, poses[furthest]);
    std::vector<bool> slides(scene.nodes.size(), false);
    for (const Track& track : clip.tracks) {
        slides[track.node] = slides[track.node] || track.property == Property::translation;
    }
    std::vector<bool> carried(scene.nodes.size(), false);
    Joints nodes;
    for (Index node = 0; node < std::ssize(scene.nodes) && path[furthest] != glm::vec3(0); ++node) {
        const Index parent = scene.nodes[node].parent;
        const float along = glm::dot(translation(after[node]) - translation(before[node]), path[furthest]);
        carried[node] = parent != none && carried[parent];
        if (!carried[node] && slides[node] &&
            along > tuned::copies::carries * glm::dot(path[furthest], path[furthest])) {
            carried[node] = true;
            nodes.push_back(node);
        }
    }
    return nodes;
}

void move_nodes(const Scene& scene, const Joints& nodes, const Transform& motion, Pose& pose) {
    const std::vector<Affine> model = nodes.empty() ? std::vector<Affine>() : local_to_model(scene, pose);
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

/// Gives each track that has several keys, and each rotation of `turned`, a key for each pose.
void write_poses(std::span<const Pose> poses, const Timing& timing, const Joints& turned, Clip& clip) {
    std::erase_if(clip.tracks, [&](const Track& track) {
        return track.property == Property::rotation && std::ranges::count(turned, track.node) > 0;
    });
    for (const Index node : turned) {
        clip.tracks.push_back({node, Property::rotation});
    }
    for (Track& track : clip.tracks) {
        const std::size_t keys = track.times.size() == 1 ? 1 : poses.size();
        track = {track.node, track.property,
                 track.interpolation == Interpolation::step ? Interpolation::step : Interpolation::linear};
        for (std::size_t i = 0; i < keys; ++i) {
            add_key_of(track, timing.time(i), poses[i]);
        }
    }
}

} // namespace

std::optional<Clip> copy_clip(const Scene& motion, const Clip& clip, const Scene& character, Warnings& warnings) {
    const Overlay overlay(motion, clip, character);
    if (!overlay.coincides()) {
        return std::nullopt;
    }
    Clip copy = clip;
    std::size_t lost = 0;
    std::erase_if(copy.tracks, [&](const Track& track) {
        const bool morphs = track.property == Property::morph_weights;
        const bool lacking = !morphs && overlay.node(track.node) == none;
        lost += lacking && !read_joint_name(motion.nodes[track.node].name).end ? 1 : 0;
        return morphs || lacking;
    });
    for (Track& track : copy.tracks) {
        track.node = overlay.node(track.node);
    }
    std::ranges::move(carry_morphs(motion, clip, character, false, warnings), std::back_inserter(copy.tracks));
    if (lost > 0) {
        warn(warnings, WarningKind::left_out, "clip \"{}\" has {} tracks for nodes that the character lacks", clip.name,
             lost);
    }
    if (keys_only_morphs(clip)) {
        return copy;
    }
    const float start = start_time(clip);
    for (const Index joint : joint_nodes(motion)) { // A joint without keys stays as the motion's file has it.
        const glm::quat& rotation = motion.nodes[joint].local.rotation;
        if (const Index node = overlay.node(joint); node != none && !overlay.has_keys(joint, Property::rotation) &&
                                                    rotation != character.nodes[node].local.rotation) {
            add_key(copy.tracks.emplace_back(Track{node, Property::rotation}), start, rotation);
        }
    }
    return copy;
}

void edit_clip(const Scene& scene, const Body& body, const RetargetOptions& options, Clip& clip) {
    if (!retimes(options) && !options.loop && !options.in_place) {
        return;
    }
    Timing timing = plan_timing(clip, options, scene.nodes.size());
    timing.stretch_to_end();
    const std::size_t count = timing.keys();
    const auto rate = static_cast<float>(1 / (timing.step * static_cast<double>(timing.stride)));
    std::vector<Pose> poses(count, default_pose(scene));
    std::vector<Frame> frames;
    for (std::size_t i = 0; i < count; ++i) {
        sample(scene, clip, timing.moment(i), poses[i]);
        frames.push_back(frame_at(body, local_to_model(scene, poses[i])));
    }
    const Joints moved = carriers(scene, clip, poses, travel(body, frames, rate));
    if (!retimes(options) && !options.loop && moved.empty()) {
        return;
    }
    const bool curves = options.loop && std::abs(curve_of(body, frames, rate)) > least_curve;
    const std::vector<Transform> path = course(body, frames, rate, curves);
    for (std::size_t i = 0; i < count && (options.in_place || options.loop); ++i) {
        move_nodes(scene, moved, reversed(path[i]), poses[i]);
    }
    const Pose last = poses.back();
    const auto final_index = static_cast<float>(count - 1);
    for (std::size_t i = 1; i < count && options.loop; ++i) {
        blend_additive(
            poses[i], poses[0], last,
            ramp(std::max(0.0F, final_index - tuned::looping::easing * rate), final_index, static_cast<float>(i)));
        move_nodes(scene, options.in_place ? Joints() : moved, path[i], poses[i]);
    }
    write_poses(poses, timing, curves ? moved : Joints(), clip);
}

} // namespace sinew::retargeting
