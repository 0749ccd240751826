// The order of the steps, and what each engine wants. docs/engines.md gives the source of each rule.
#include "finishing/axes.h"
#include "finishing/deviation.h"
#include "finishing/human_bones.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "platform/fail.h"
#include "scene/keys.h"

#include <sinew/directing.h>

#include <sinew/clips.h>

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
    check(options.max_texture, 1, 65536, "a texture's side");
}

/// The body, or one with no chains where the skeleton is past the limit of what can be read.
template <typename Read>
Body body_if_any(const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::limit) {
            throw;
        }
        return {};
    }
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
    if (options.drop_ends) {
        drop_ends(work);
    }
    if (options.even_scales && make_scales_even(work.scene)) {
        work.changed();
    }
}

void finish_skeleton(Workpiece& work, const FinishOptions& options) {
    finish_bones(work, options);
    if (options.face_front) {
        face_front(work);
    }
    if (options.rest) {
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
    if ((options.rest || options.face_front) && gltf::vrm_extension(work.scene) == "VRM") {
        drop_rotations(work.scene);
        work.changed();
    }
    if (options.names) {
        rename_joints(work, *options.names);
    }
}

/// A clip whose longest track went with its node gets one that holds a scale until then.
void restore_duration(const Scene& scene, Clip& clip, const Clip& original) {
    const float seconds = duration(original);
    for (Index node = 0; duration(clip) < seconds && node < std::ssize(scene.nodes); ++node) {
        const auto is_its_scale = [&](const Track& track) {
            return track.node == node && track.property == Property::scale;
        };
        if (scene.nodes[node].skin == none && std::ranges::none_of(clip.tracks, is_its_scale)) {
            Track& held = clip.tracks.emplace_back(Track{node, Property::scale});
            if (start_time(original) < seconds) {
                add_key(held, start_time(original), scene.nodes[node].local.scale);
            }
            add_key(held, seconds, scene.nodes[node].local.scale);
        }
    }
}

/// Measures what the steps that cannot be exact have cost, and warns where that may show.
float report_deviation(const Scene& original, Workpiece& work, const FinishOptions& options, float loss) {
    std::vector<std::string_view> causes;
    for (const auto& [applies, cause] : {std::pair{options.rest.has_value(), "a new bind pose"},
                                         {options.humanoid || options.root || options.even_scales, "a new hierarchy"},
                                         {options.fps.has_value(), "a new frame rate"},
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

} // namespace
} // namespace finishing

FinishReport finish(Scene& scene, const FinishOptions& options) {
    finishing::check_ranges(options);
    finishing::Workpiece work(scene);
    FinishReport report;
    finishing::finish_skeleton(work, options);
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        finishing::restore_duration(work.scene, work.scene.clips[clip], scene.clips[clip]);
    }
    if (options.fps) {
        finishing::set_frame_rate(work.scene, *options.fps);
    }
    if (options.influences) {
        report.largest_loss = limit_influences(work.scene, *options.influences);
    }
    if (options.humanoid && options.mecanim) {
        finishing::weigh_bare_bones(work.scene, options.influences.value_or(finishing::tuning::usual_influences));
    }
    if (options.mark_loops && !scene.clips.empty()) {
        finishing::mark_loops(work.scene, finishing::body_if_any([&] { return work.body(); }), options.loops);
    }
    if (options.max_texture) {
        finishing::shrink_textures(work.scene, *options.max_texture, work.warnings);
    }
    report.largest_shift = finishing::report_deviation(scene, work, options, report.largest_loss);
    for (Clip& clip : work.scene.clips) {
        if (clip.layering == Layering::additive && (options.rest || options.root)) { // Its default pose may be new.
            make_additive(work.scene, clip);
        }
    }
    report.warnings = std::move(work.warnings);
    scene = std::move(work.scene);
    return report;
}

FinishOptions options_for(Engine engine, const Scene& scene) {
    using finishing::tuning::usual_influences;
    const bool is_avatar = std::ranges::count(scene.nodes, "hips", &Node::role) > 0;
    if (engine == Engine::vrm && is_avatar) {
        return {};
    }
    if (engine == Engine::vrm) {
        finishing::require_humanoid(finishing::read_character(scene), "a VRM avatar");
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
    const Body body = finishing::body_if_any([&] { return finishing::read_character(scene); });
    if (body.chains.empty() || (is_prop && !finishing::is_humanoid(body))) {
        return options;
    }
    // A root at the origin shows that the body was meant to stand there, or was found to by an earlier finishing.
    const Index root = finishing::own_root(scene, body);
    const bool is_placed = root != none && scene.nodes[root].parent == none && scene.nodes[root].local == Transform();
    options.centre = !finishing::stands_on_origin(body, is_placed ? finishing::tuning::place::placed_leeway : 1);
    options.root = true;
    options.drop_ends = true;
    if (engine != Engine::web && finishing::is_humanoid(body)) {
        options.face_front = true;
        options.rest = engine == Engine::unreal ? RestPose::a : RestPose::t;
        options.humanoid = true;
        options.names = engine == Engine::unreal ? JointNames::unreal : JointNames::godot;
        options.mecanim = engine == Engine::unity;
    } else if (engine != Engine::web) {
        const bool is_unreals = engine == Engine::unreal && root != none && scene.nodes[root].name == "root";
        options.root_name = is_unreals ? "" : "Root";
    }
    return options;
}

} // namespace sinew
