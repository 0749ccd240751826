#include "platform/fail.h"
#include "search.h"

#include <sinew/animation.h>
#include <sinew/bind.h>
#include <sinew/rig.h>

#include <cmath>

namespace sinew {
namespace {

constexpr float fitting_share = 0.3F; // Of the time, for the progress bar.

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
}

std::vector<glm::vec3> triangle_corners(const Scene& scene) {
    std::vector<glm::vec3> corners;
    for (const Mesh& mesh : posed(scene, default_pose(scene)).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.topology == Topology::triangles) {
                for (const std::uint32_t vertex : primitive.indices) {
                    corners.push_back(primitive.positions[vertex]);
                }
            }
        }
    }
    return corners;
}

void shift(Scene& scene, const glm::vec3& offset) {
    for (Node& node : scene.nodes) {
        if (node.parent == none) {
            node.local.translation += offset;
        }
    }
}

/// Scales and moves the upright character and its skeleton as the options ask.
void size_and_centre(Scene& scene, fitting::FittedSkeleton& fitted, const RigOptions& options) {
    RigReport& result = fitted.report;
    const Bounds box = bounds(scene, default_pose(scene));
    const float factor = options.height ? *options.height / box.size().y : 1;
    if (options.height) {
        rescale(scene, factor);
        rescale(fitted.skeleton, factor);
        result.placement.scale = glm::vec3(factor);
        result.mirror_x *= factor;
    }
    if (options.centre) {
        const glm::vec3 root = fitted.skeleton.nodes.front().local.translation;
        const glm::vec3 offset(-root.x, -box.min.y * factor, -root.z);
        shift(scene, offset);
        shift(fitted.skeleton, offset);
        for (glm::mat4& inverse_bind : fitted.skeleton.skins.front().inverse_binds) {
            inverse_bind *= to_matrix(Transform{.translation = -offset});
        }
        result.placement.translation = offset;
        result.mirror_x += offset.x;
    }
}

/// Passes on the progress of a step that takes the job from `from` to `to`.
Progress part_of(const Progress& whole, float from, float to) {
    return [&whole, from, to](std::string_view stage, float done) {
        return !whole || whole(stage, glm::mix(from, to, done));
    };
}

} // namespace

RigReport rig(Scene& scene, const RigOptions& options) {
    if (options.height && !(*options.height > 0 && std::isfinite(*options.height))) {
        fail(ErrorKind::bad_argument, "a height must be a positive number, not {}", *options.height);
    }
    Scene character = scene;
    if (!character.skins.empty()) {
        unbind(character);
    }
    RigOptions fit_options = options;
    fit_options.progress = part_of(options.progress, 0, fitting_share);
    fitting::FittedSkeleton fitted = fitting::fit_skeleton(triangle_corners(character), fit_options);
    rotate(character, fitted.report.placement.rotation);
    size_and_centre(character, fitted, options);

    const BindReport bound =
        bind(character, fitted.skeleton, {.progress = part_of(options.progress, fitting_share, 1)});
    fitted.report.warnings.insert(fitted.report.warnings.end(), bound.warnings.begin(), bound.warnings.end());
    scene = std::move(character);
    return std::move(fitted.report);
}

} // namespace sinew
