// A skeleton and its clips, without the surface.
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/skins.h"
#include "finishing/standard_skeleton.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <fmt/ranges.h>

namespace sinew {
namespace finishing {
namespace {

/// The furthest that a translation or a scale gets from the node's own.
float largest_change(const Scene& scene, const Track& track) {
    const Transform& rest = scene.nodes[track.node].local;
    const glm::vec3 own = track.property == Property::scale ? rest.scale : rest.translation;
    const std::size_t per_key = values_per_key(track);
    float largest = 0;
    for (std::size_t value = 0; value < track.times.size() * per_key; ++value) {
        const bool is_tangent = value % per_key != per_key / 2;
        largest =
            std::max(largest, glm::distance(read_vec3(&track.values[3 * value]), is_tangent ? glm::vec3(0) : own));
    }
    return largest;
}

/// For each node, whether another body's clip may move it: the hips, those above them, and Unreal's IK bones. In
/// anything but a humanoid whose bones hang from each other, any node may.
std::vector<bool> travelling_nodes(const Scene& scene, const std::vector<HumanBone>& bones) {
    const auto is_in_order = [&](const HumanBone& bone) {
        return bone.node == none ? bone.need != Need::required : hangs_from(scene, bone.node, bone_above(bones, bone));
    };
    const bool is_shared = std::ranges::all_of(bones, is_in_order);
    std::vector<bool> travels(scene.nodes.size(), !is_shared);
    if (is_shared) {
        for (Index node = bones.front().node; node != none; node = scene.nodes[node].parent) {
            travels[node] = true;
        }
        for (const StandardBone& bone : standard_skeleton(scene, JointNames::unreal, RestPose::a).bones) {
            if (bone.kind == BoneKind::goal && bone.node != none) {
                travels[bone.node] = true;
            }
        }
    }
    return travels;
}

/// Drops the translations and scales that would give another body this one's proportions.
Warnings drop_lengths(Scene& scene, SlidingKeys sliding) {
    const std::vector<HumanBone> bones = stated_bones(scene);
    const std::vector<bool> travels = travelling_nodes(scene, bones);
    const std::vector<bool> has_surface = nodes_with_surface(scene);
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    const float size = longest_side(bounds(scene, default_pose(scene)));
    float worst = tuning::probe::shows * size;
    Warnings warnings;
    for (Clip& clip : scene.clips) {
        const float start = start_time(clip);
        const float end = duration(clip);
        std::erase_if(clip.tracks, [&](const Track& track) {
            if (track.property == Property::scale) {
                return largest_change(scene, track) < tuning::keys::even * scene.nodes[track.node].local.scale.x;
            }
            if (track.property != Property::translation || travels[track.node]) {
                return false;
            }
            const Node& node = scene.nodes[track.node];
            const float unit = node.parent == none ? 1.0F : glm::length(glm::vec3(model[node.parent].rows[0]));
            const float slide = unit * largest_change(scene, track);
            if (sliding == SlidingKeys::keep_if_they_show) {
                return slide < tuning::keys::even * size;
            }
            if (slide > worst && (has_surface[track.node] || hangs_from(scene, track.node, bones.front().node))) {
                worst = slide;
                warnings.clear();
                warn(
                    warnings, WarningKind::approximated,
                    "clips to share only turn the joints below the hips, but \"{}\" also slid \"{}\" by up to {:.2g} m",
                    clip.name, node.name, slide);
            }
            return true;
        });
        restore_duration(scene, clip, start, end);
    }
    if (has_standard_axes(scene, bones)) { // The hands and feet may have moved.
        key_driven_bones(scene, standard_skeleton(scene, JointNames::unreal, RestPose::a));
    }
    return warnings;
}

/// Returns the names of the clips that lost keys.
std::vector<std::string> drop_surface_keys(Scene& scene) {
    std::vector<std::string> names;
    std::vector<Clip> kept;
    for (Clip& clip : scene.clips) {
        const float start = start_time(clip);
        const float end = duration(clip);
        if (needs_surface(clip)) {
            names.push_back(fmt::format("\"{}\"", clip.name));
            clip.kept = {};
            std::erase_if(clip.tracks, [](const Track& track) { return track.property == Property::morph_weights; });
        }
        if (!clip.tracks.empty()) {
            restore_duration(scene, clip, start, end);
            kept.push_back(std::move(clip));
        }
    }
    scene.clips = std::move(kept);
    return names;
}

} // namespace
} // namespace finishing

bool needs_surface(const Clip& clip) {
    return finishing::has_kept_channels(clip) ||
           std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) > 0;
}

Warnings remove_surface(Scene& scene, SlidingKeys sliding) {
    if (scene.skins.empty() && scene.clips.empty()) {
        fail(ErrorKind::failed, "it has neither a skeleton nor a clip, so nothing would be left without its surface");
    }
    const std::vector<std::string> cut = finishing::drop_surface_keys(scene);
    Warnings warnings = finishing::drop_lengths(scene, sliding);
    if (!cut.empty()) {
        warn(warnings, WarningKind::left_out,
             "keys of morph targets and materials need the surface, and are gone from {}", fmt::join(cut, ", "));
    }
    finishing::arrange(scene, finishing::take_meshes_from(scene, std::vector(scene.nodes.size(), true)));
    scene.meshes.clear();
    scene.materials.clear();
    scene.images.clear();
    return warnings;
}

} // namespace sinew
