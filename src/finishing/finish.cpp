// The order of the steps, and what each engine wants. docs/reference/finishing.md gives the source of each rule.
#include "finishing/axes.h"
#include "finishing/deviation.h"
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/rebinding.h"
#include "finishing/standard_skeleton.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "platform/fail.h"

#include <sinew/clips.h>
#include <sinew/directing.h>

#include <fmt/ranges.h>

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
    check(options.keep_joints, 1, 65536, "the number of joints to keep");
    check(options.max_texture, 1, 65536, "a texture's side");
}

/// The body, or one with no chains where the skeleton is past the limit of what can be read.
template <typename Read>
const Body& body_if_any(const Read& read) {
    static const Body no_body;
    try {
        return *read();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::limit) {
            throw;
        }
        return no_body;
    }
}

/// The skeleton to conform to, with the nodes that the scene has for it now.
std::optional<StandardSkeleton> wanted_skeleton(const Scene& scene, const FinishOptions& options) {
    if (!options.standard_skeleton || !options.humanoid || !options.rest || !options.names) {
        return std::nullopt;
    }
    return standard_skeleton(scene, *options.names, *options.rest);
}

/// The bones are settled first, so that every later step reads the same ones.
void finish_bones(Workpiece& work, const FinishOptions& options) {
    if (options.rest) {
        require_humanoid(work.body(), options.rest == RestPose::t ? "a T-pose" : "an A-pose");
    } else if (options.humanoid || options.names) {
        require_humanoid(work.body(), options.humanoid ? "a map of human bones" : "a family of joint names");
    }
    if (options.humanoid) {
        complete_humanoid(work);
    }
    if (options.humanoid && options.mecanim) {
        gather_under_hips(work);
    }
    if (options.even_scales && make_scales_even(work.scene)) {
        work.changed();
    }
}

/// The steps that go by the body.
void finish_body(Workpiece& work, const FinishOptions& options) {
    if (options.face_front) {
        face_front(work);
    }
    if (options.mark_loops && !work.scene.clips.empty()) {
        mark_loops(work.scene, body_if_any([&] { return &work.body(); }), options.loops);
    }
    if (const auto skeleton = wanted_skeleton(work.scene, options); skeleton && rests_as(work.scene, *skeleton)) {
        rebind(work.scene, default_pose(work.scene));
    } else if (options.rest) {
        set_rest_pose(work, *options.rest);
    }
    if (options.height) {
        set_height(work, *options.height);
    }
    if (options.centre) {
        centre_on_origin(work);
    }
    if (options.root) {
        add_root(work, options.root_name);
    }
}

void finish_nodes(Workpiece& work, const FinishOptions& options) {
    if (options.drop_ends) {
        drop_ends(work);
    }
    if (const auto skeleton = wanted_skeleton(work.scene, options); skeleton && !work.keeps_pose) {
        conform(work, *skeleton);
    } else if ((options.rest || options.face_front) && gltf::vrm_extension(work.scene) == "VRM") {
        drop_rotations(work.scene);
        work.changed();
    }
    if (options.names) {
        rename_joints(work, *options.names, options.humanoid);
    }
}

void finish_clips(const Scene& original, Scene& scene, const FinishOptions& options) {
    for (std::size_t clip = 0; clip < original.clips.size(); ++clip) {
        restore_duration(scene, scene.clips[clip], start_time(original.clips[clip]), duration(original.clips[clip]));
    }
    if (options.fps) {
        set_frame_rate(scene, *options.fps);
    }
    // After that, so that they are exact on the frames.
    if (const auto skeleton = wanted_skeleton(scene, options); skeleton && rests_as(scene, *skeleton)) {
        key_driven_bones(scene, *skeleton);
    }
}

/// Returns the largest share of its weight that a vertex gave up to the limit on influences.
float finish_skins(Workpiece& work, const FinishOptions& options) {
    if (options.merge) {
        share_one_skin(work);
    }
    if (options.merge && options.humanoid && options.mecanim) { // Rigid meshes have become weights.
        gather_under_hips(work);
    }
    if (options.keep_joints) {
        keep_joints(work, *options.keep_joints);
    }
    const float loss = options.influences ? limit_influences(work.scene, *options.influences) : 0.0F;
    if (options.humanoid && options.mecanim) {
        weigh_bare_bones(work.scene, options.influences.value_or(tuning::usual_influences));
    }
    return loss;
}

/// Measures what the steps that cannot be exact have cost, and warns where that may show.
float report_deviation(const Scene& original, Workpiece& work, const FinishOptions& options, float loss) {
    std::vector<std::string_view> causes;
    for (const auto& [applies, cause] : {std::pair{options.rest.has_value(), "a new bind pose"},
                                         {options.humanoid || options.root || options.even_scales, "a new hierarchy"},
                                         {options.fps.has_value(), "a new frame rate"},
                                         {options.keep_joints.has_value(), "fewer joints"},
                                         {loss > 0, "fewer influences"}}) {
        if (applies) {
            causes.emplace_back(cause);
        }
    }
    const Deviation worst = causes.empty() ? Deviation() : largest_deviation(original, work);
    if (worst.share > tuning::probe::shows) {
        warn(work.warnings, WarningKind::approximated,
             "in clip \"{}\" the surface is up to {:.2g} m from where it was, {:.1f}% of its size, through {}",
             original.clips[worst.clip].name, worst.metres, 100 * worst.share, fmt::join(causes, " or "));
    }
    return worst.metres;
}

JointNames names_for(Engine engine) {
    if (engine == Engine::web) {
        return JointNames::sinew;
    }
    return engine == Engine::unreal ? JointNames::unreal : JointNames::godot;
}

} // namespace
} // namespace finishing

FinishReport finish(Scene& scene, const FinishOptions& options, const Character* character) {
    finishing::check_ranges(options);
    const Character own(scene);
    finishing::Workpiece work(character != nullptr && &character->scene() == &scene ? *character : own);
    FinishReport report;
    finishing::finish_bones(work, options);
    finishing::finish_body(work, options);
    finishing::finish_nodes(work, options);
    finishing::finish_clips(scene, work.scene, options);
    report.largest_loss = finishing::finish_skins(work, options);
    report.largest_shift = finishing::report_deviation(scene, work, options, report.largest_loss);
    for (Clip& clip : work.scene.clips) {
        if (clip.layering == Layering::additive && (options.rest || options.root)) { // Its default pose may be new.
            make_additive(work.scene, clip);
        }
    }
    if (options.clips_only) {
        append(work.warnings, remove_surface(work.scene));
    } else if (options.merge) {
        finishing::merge_meshes(work, options.max_texture);
    }
    if (options.fps) { // For the tracks that the last steps made.
        finishing::set_frame_rate(work.scene, *options.fps);
    }
    if (options.max_texture) {
        finishing::shrink_textures(work.scene, *options.max_texture, work.warnings);
    }
    report.warnings = std::move(work.warnings);
    scene = std::move(work.scene);
    return report;
}

FinishOptions options_for(Engine engine, const Character& character) {
    const Scene& scene = character.scene();
    using finishing::tuning::usual_influences;
    const bool is_avatar = std::ranges::count(scene.nodes, "hips", &Node::role) > 0;
    if (engine == Engine::vrm && is_avatar) {
        return {};
    }
    if (engine == Engine::vrm) {
        finishing::require_humanoid(finishing::stated_body(character), "a VRM avatar");
        return {.face_front = true,
                .rest = RestPose::t,
                .humanoid = true,
                .centre = true,
                .root = true,
                .influences = usual_influences,
                .even_scales = true};
    }
    FinishOptions options{.mark_loops = engine == Engine::godot};
    if (engine == Engine::godot || engine == Engine::unreal) {
        options.fps = engine == Engine::godot ? finishing::keyed_rate(scene) : finishing::tuning::usual_rates.front();
    }
    if (engine != Engine::unreal) {
        options.influences = usual_influences;
    }
    const bool is_prop = scene.skins.empty() && !scene.meshes.empty();
    const Body& body = finishing::body_if_any([&] { return &finishing::stated_body(character); });
    if (body.chains.empty() || (is_prop && !finishing::is_humanoid(body))) {
        return options;
    }
    // A root at the origin shows that the body was meant to stand there, or was found to by an earlier finishing.
    const Index root = finishing::own_root(scene, body);
    const bool is_placed =
        root != none && scene.nodes[root].parent == none && scene.nodes[root].local.translation == glm::vec3(0);
    options.centre = !(is_placed && scene.meshes.empty()) &&
                     !finishing::stands_on_origin(body, is_placed ? finishing::tuning::place::placed_leeway : 1);
    options.root = true;
    options.drop_ends = true;
    // An avatar's colliders and constraints go by its own axes, and its readers share clips by its map of bones.
    const bool keeps_axes = (engine == Engine::godot || engine == Engine::web) && !gltf::vrm_extension(scene).empty();
    if (finishing::is_humanoid(body) && !(engine == Engine::web && keeps_axes)) {
        options.face_front = true;
        options.rest = engine == Engine::unreal ? RestPose::a : RestPose::t;
        options.humanoid = true;
        options.names = finishing::names_for(engine);
        options.mecanim = engine == Engine::unity;
        options.standard_skeleton = !keeps_axes;
    } else if (engine != Engine::web) {
        const bool is_unreals = engine == Engine::unreal && root != none && scene.nodes[root].name == "root";
        options.root_name = is_unreals ? "" : "Root";
    }
    return options;
}

} // namespace sinew
