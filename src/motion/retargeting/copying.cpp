#include "motion/retargeting/copying.h"

#include "body/skeleton.h"
#include "motion/face/face_keys.h"
#include "motion/retargeting/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/animation.h>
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

} // namespace

std::optional<Clip> copy_clip(const Scene& motion, const Clip& clip, const Scene& character, Warnings& warnings) {
    const Overlay overlay(motion, clip, character);
    if (!overlay.coincides()) {
        return std::nullopt;
    }
    Clip copy = clip;
    std::size_t lost = 0;
    std::erase_if(copy.tracks, [&](const Track& track) {
        const bool morphs = faces::keys_no_joint(motion, track); // `carry_face` takes these.
        const bool lacking = !morphs && overlay.node(track.node) == none;
        lost += lacking && !read_joint_name(motion.nodes[track.node].name).end ? 1 : 0;
        return morphs || lacking;
    });
    for (Track& track : copy.tracks) {
        track.node = overlay.node(track.node);
    }
    if (lost > 0) {
        warn(warnings, WarningKind::left_out, "clip \"{}\" has {} tracks for nodes that the character lacks", clip.name,
             lost);
    }
    if (faces::keys_only_face(motion, clip)) {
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

} // namespace sinew::retargeting
