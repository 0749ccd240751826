#include "platform/fail.h"
#include "rigging/face/face_rig.h"
#include "rigging/fitting/fit.h"
#include "rigging/parting/parting.h"
#include "rigging/weights/binding.h"

#include <sinew/animation.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

#include <cmath>
#include <numeric>

namespace sinew {
namespace {

constexpr float fitting_share = 0.3F; // Of the time, for the progress bar.
constexpr float moving_share = 0.2F;  // The same, where there are clips.

/// Puts a rigged scene in its bind pose and frees its meshes from the joints, which `bind` then removes.
void unbind(Scene& scene) {
    const Pose pose = bind_pose(scene);
    const std::vector<Affine> model = local_to_model(scene, pose);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        Node& node = scene.nodes[i];
        node.local = pose.locals[i];
        if (node.skin != none) {
            const Skin& skin = scene.skins[node.skin];
            node.local = to_transform(to_matrix(model[skin.joints.front()]) * skin.inverse_binds.front());
            node.parent = none;
            node.skin = none;
        }
    }
    for (Skin& skin : scene.skins) { // Then they imply no pose, and cannot move a mesh whose node is also a joint.
        std::ranges::fill(skin.inverse_binds, glm::mat4(1));
    }
}

void place(Scene& scene, const Transform& placement) {
    rotate(scene, placement.rotation);
    if (placement.scale.x != 1) {
        rescale(scene, placement.scale.x);
    }
    for (Node& node : scene.nodes) {
        if (node.parent == none) {
            node.local.translation += placement.translation;
        }
    }
}

/// Passes on the progress of a step that takes the job from `from` to `to`.
Progress part_of(const Progress& whole, float from, float to) {
    return [&whole, from, to](std::string_view stage, float done) {
        return !whole || whole(stage, glm::mix(from, to, done));
    };
}

/// Also frees `scene` of any rig that it has.
rigging::fitting::Fitted fit_to(Scene& scene, RigOptions options, const Progress& progress) {
    if (options.height && !(*options.height > 0 && std::isfinite(*options.height))) {
        fail(ErrorKind::bad_argument, "a height must be a positive number, not {}", *options.height);
    }
    if (!scene.skins.empty()) {
        unbind(scene);
    }
    options.progress = progress;
    return rigging::fitting::fit(rigging::fitting::outside_of(scene), options);
}

/// Fitting ends each last bone with a node. Those that the template lacks go again. `rigged` has no clips yet.
void drop_made_up_ends(Scene& rigged, const Scene& user, const Body& body) {
    for (const Joint& joint : body.skeleton.joints) {
        const bool is_made_up = joint.use == JointUse::end && find_node(user, joint.name) == none;
        const Index end = is_made_up ? find_node(rigged, joint.name) : none;
        if (end == none || rigged.nodes[end].mesh != none || std::ranges::count(rigged.nodes, end, &Node::parent) > 0 ||
            std::ranges::count(joint_nodes(rigged), end) > 0) {
            continue;
        }
        const auto renumber = [end](Index& node) { node -= node > end ? 1 : 0; };
        rigged.nodes.erase(rigged.nodes.begin() + end);
        std::ranges::for_each(rigged.nodes, renumber, &Node::parent);
        for (Skin& skin : rigged.skins) {
            std::ranges::for_each(skin.joints, renumber);
        }
    }
}

/// A clip that had no track holds only what its file animates besides nodes, and stays.
void add_old_clips(const Scene& before, Scene& rigged, const Progress& progress, Warnings& warnings) {
    std::vector<Index> all(before.clips.size());
    std::iota(all.begin(), all.end(), 0);
    auto [moved, left_out] = move_clips(before, all, rigged, {.progress = progress});
    append(warnings, left_out);
    for (const Index clip : all) {
        if (!moved[clip].tracks.empty() || before.clips[clip].tracks.empty()) {
            rigged.clips.push_back(std::move(moved[clip]));
        }
    }
}

} // namespace

RigReport rig(Scene& scene, const RigOptions& options) {
    Scene character = scene;
    character.clips.clear();
    const float bound_share = scene.clips.empty() ? 1 : 1 - moving_share;
    rigging::fitting::Fitted fitted = fit_to(character, options, part_of(options.progress, 0, fitting_share));
    if (!fitted.refusal.empty()) {
        fail(ErrorKind::failed, "{}", fitted.refusal);
    }
    place(character, fitted.report.placement);
    const BindReport bound = rigging::weights::bind_body(
        character, fitted.skeleton, fitted.body, fitted.still, fitted.votes,
        {.progress = part_of(options.progress, fitting_share, bound_share), .attach = options.attach});
    if (!options.keep_fused) {
        append(fitted.report.warnings, rigging::parting::part_limbs(character, fitted.body));
    }
    rigging::fitting::try_bending(character, fitted.body, fitted.report);
    if (options.template_skeleton == nullptr) {
        rigging::face::add_face_joints(character, fitted.body, options.corrections.removed_chains);
    }
    append(fitted.report.warnings, bound.warnings);
    append(fitted.report.warnings, correct_weights(character, options.corrections.weights, fitted.report.placement));
    if (options.template_skeleton != nullptr) {
        drop_made_up_ends(character, *options.template_skeleton, fitted.body);
    }
    if (!scene.clips.empty()) {
        add_old_clips(scene, character, part_of(options.progress, bound_share, 1), fitted.report.warnings);
    }
    scene = std::move(character);
    return std::move(fitted.report);
}

std::vector<Marker> guess_markers(const Scene& scene, const RigOptions& options) {
    Scene character = scene;
    return fit_to(character, options, options.progress).report.markers;
}

} // namespace sinew
