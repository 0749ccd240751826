// The order of the steps, and what each engine wants. docs/engines.md gives the source of each rule.
#include "finishing/humanoid.h"
#include "finishing/steps.h"
#include "platform/fail.h"
#include "rigging/body/reading.h"

namespace sinew {
namespace finishing {
namespace {

void check_ranges(const FinishOptions& options) {
    const auto check = [](const auto& number, double least, double most, std::string_view what) {
        if (number && !(*number >= least && *number <= most)) {
            fail(ErrorKind::bad_argument, "{} must be from {:g} to {:g}, not {}", what, least, most, *number);
        }
    };
    check(options.height, 1e-6, 1e9, "a height");
    check(options.fps, 1, 240, "a frame rate");
    check(options.influences, 1, 8, "the influences of a vertex");
    check(options.max_texture, 1, 65536, "a texture's side");
}

void finish_skeleton(Scene& scene, const FinishOptions& options, Warnings& warnings) {
    if (options.face_front) {
        face_front(scene);
    }
    if (options.rest) {
        set_rest_pose(scene, *options.rest);
    }
    if (options.humanoid) {
        complete_humanoid(scene, warnings);
    }
    if (options.height) {
        set_height(scene, *options.height);
    }
    if (options.centre) {
        centre_on_origin(scene);
    }
    if (options.root) {
        add_root(scene, warnings);
    }
    if (options.names) {
        rename_joints(scene, *options.names);
    }
    if (options.drop_ends) {
        drop_ends(scene);
    }
}

} // namespace
} // namespace finishing

FinishReport finish(Scene& scene, const FinishOptions& options) {
    finishing::check_ranges(options);
    Scene finished = scene;
    FinishReport report;
    finishing::finish_skeleton(finished, options, report.warnings);
    if (options.mark_loops) {
        finishing::mark_loops(finished, options.loops);
    }
    if (options.fps) {
        finishing::set_frame_rate(finished, *options.fps);
    }
    if (options.influences) {
        report.largest_loss = limit_influences(finished, *options.influences);
    }
    if (options.max_texture) {
        finishing::shrink_textures(finished, *options.max_texture, report.warnings);
    }
    scene = std::move(finished);
    return report;
}

FinishOptions options_for(Engine engine, const Scene& scene) {
    constexpr float import_rate = 30;
    constexpr int usual_influences = 4;
    const bool is_avatar = std::ranges::count(scene.nodes, "hips", &Node::role) > 0;
    if (engine == Engine::vrm && is_avatar) {
        return {};
    }
    if (engine == Engine::vrm) {
        static_cast<void>(finishing::read_humanoid(scene, "a VRM avatar"));
        return {.face_front = true,
                .rest = RestPose::t,
                .humanoid = true,
                .centre = true,
                .root = true,
                .influences = usual_influences};
    }
    FinishOptions options{.mark_loops = engine == Engine::godot};
    if (engine == Engine::godot || engine == Engine::unreal) {
        options.fps = import_rate;
    }
    if (engine != Engine::unreal) {
        options.influences = usual_influences;
    }
    const bool is_prop = scene.skins.empty() && !scene.meshes.empty();
    const rigging::Body body = rigging::read_body(scene);
    if (body.chains.empty() || (is_prop && !finishing::is_humanoid(body))) {
        return options;
    }
    options.centre = !finishing::stands_on_origin(body);
    options.root = true;
    options.drop_ends = !is_avatar; // Its springs need theirs.
    if (engine != Engine::web && finishing::is_humanoid(body)) {
        options.face_front = true;
        options.rest = engine == Engine::unreal ? RestPose::a : RestPose::t;
        options.humanoid = true;
        options.names = engine == Engine::unreal ? JointNames::unreal : JointNames::godot;
    }
    return options;
}

} // namespace sinew
