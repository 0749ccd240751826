#include "batch.h"
#include "commands.h"
#include "finisher.h"
#include "motion_choice.h"
#include "review.h"

#include <sinew/clips.h>
#include <sinew/files.h>
#include <sinew/motions.h>
#include <sinew/render.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct AnimateCall {
    Batch batch;
    Finisher finisher;
    std::vector<std::filesystem::path> motions;
    std::vector<std::string> clips;
    RetargetOptions options;
    std::filesystem::path map;
    std::filesystem::path save_map;
    std::string skeleton_template;
    std::filesystem::path markers;
    RigOptions stored;   ///< What the marker file holds.
    float arm_space = 0; ///< Degrees.
    bool no_springs = false;
    bool keep_fused = false;
};

/// The take's name, or the file's where an exporter made that up; with a number where the character has it already.
std::string new_clip_name(const Scene& character, const Motion& motion, const std::string& take) {
    const bool made_up =
        motion.scene.clips.size() == 1 && (take == "mixamo.com" || take == "Take 001" || take == "Unreal Take");
    const std::string plain = take.empty() || made_up ? to_utf8(motion.path.stem()) : take;
    std::string name = plain;
    for (int number = 2; std::ranges::count(character.clips, name, &Clip::name) > 0; ++number) {
        name = fmt::format("{} {}", plain, number);
    }
    return name;
}

bool names_template_file(const AnimateCall& call) {
    return to_path(call.skeleton_template).has_extension();
}

void rig_if_bare(const AnimateCall& call, Job& job, Scene& character) {
    if (!is_bare(character)) {
        if (!call.skeleton_template.empty() || !call.markers.empty()) {
            job.warn({WarningKind::unused, "it keeps its own rig, so --template and --markers are not used"});
        }
        return;
    }
    RigOptions options = call.stored;
    options.keep_fused = call.keep_fused;
    options.progress = job.progress();
    Scene skeleton;
    if (names_template_file(call)) {
        skeleton = job.load(to_path(call.skeleton_template));
        options.template_skeleton = &skeleton;
    } else if (!call.skeleton_template.empty()) {
        options.template_name = call.skeleton_template;
    }
    Job::naming(job.input, [&] { job.warn(job.fit.emplace(rig(character, options)).warnings); });
    job.print(fmt::format("rigged with {} joints", joint_nodes(character).size()));
}

void add_clips(Motion& motion, Job& job, Scene& character) {
    Warnings warnings;
    const RetargetOptions& options = motion.options;
    std::vector<Clip> clips;
    Job::naming(to_path(to_utf8(motion.path) + " on " + to_utf8(job.input)), [&] {
        if (motion.built_in) {
            motion.scene = motion_for(to_utf8(motion.path), character, options.springs);
        }
        RetargetedClips made = retarget_clips(motion.scene, motion.clips, character, options);
        clips = std::move(made.clips);
        warnings = std::move(made.warnings);
    });
    for (Clip& clip : clips) {
        clip.name = new_clip_name(character, motion, clip.name);
        job.print(fmt::format("added clip \"{}\", {:.2f} s", clip.name, duration(clip) - start_time(clip)));
        character.clips.push_back(std::move(clip));
    }
    for (const Warning& warning : warnings) {
        if (std::ranges::none_of(job.outcome.warnings,
                                 [&](const Warning& said) { return said.text.ends_with(warning.text); })) {
            job.warn_of_others({warning});
        }
    }
}

void run_animate(const AnimateCall& call, Job& job) {
    RetargetOptions options = call.options;
    options.progress = job.progress();
    options.springs = !call.no_springs;
    options.arm_space = glm::radians(call.arm_space);
    // First, so that a slip in a name costs no rigging.
    std::vector<Motion> motions = load_motions(call.motions, call.clips, options, job);
    Scene character = job.load();
    rig_if_bare(call, job, character);
    call.finisher.resize(job, character);
    const Index first_new = std::ssize(character.clips);
    for (Motion& motion : motions) {
        const std::size_t first = character.clips.size();
        add_clips(motion, job, character);
        for (std::size_t clip = first; motion.options.loop && clip < character.clips.size(); ++clip) {
            job.loops.push_back(character.clips[clip].name);
        }
    }
    voice_doubts(job, character, first_new);
    call.finisher.save(job, call.finisher.finished(job, character));
    if (!call.save_map.empty()) {
        save_joint_map(match_joints(motions.front().scene, character, options.map), call.save_map);
    }
    if (const std::filesystem::path& preview = job.outcome.preview; !preview.empty()) {
        Job::naming(job.input, [&] {
            job.warn_of_others(render_to_file(character, preview, {.clip = first_new, .progress = job.progress()}));
        });
    }
}

/// Sorts the positional arguments into characters and motions, and lists what the outputs depend on.
void prepare_animate(AnimateCall& call) {
    std::vector<std::filesystem::path>& inputs = call.batch.inputs;
    if (call.motions.empty() && !inputs.empty()) {
        call.motions.assign(inputs.begin() + 1, inputs.end());
        inputs.resize(1);
    }
    if (call.motions.empty()) {
        throw UsageError("give a character and then a motion: a file, or a name that `sinew motions` lists");
    }
    call.batch.also_writes("--save-map", call.save_map, call.map);
    if (!call.skeleton_template.empty() && !names_template_file(call) &&
        std::ranges::count(rig_templates(), call.skeleton_template) == 0) {
        throw UsageError(fmt::format("--template: \"{}\" is not humanoid, quadruped or a file with a skeleton",
                                     call.skeleton_template));
    }
    std::vector<std::filesystem::path>& files = call.batch.dependencies;
    files = {to_path(names_template_file(call) ? call.skeleton_template : "")};
    std::ranges::transform(call.motions, std::back_inserter(files), motion_file);
    std::erase(files, std::filesystem::path());
    if (!call.map.empty()) {
        const auto [map, ignored] = load_joint_map(call.map);
        call.options.map = map;
        call.batch.has_read(call.map, ignored);
    }
    if (Warnings ignored; !call.markers.empty()) {
        call.stored = load_marker_file(call.markers);
        call.batch.has_read(call.markers, ignored);
    }
}

} // namespace

void add_animate(Arguments& program) {
    const auto call = std::make_shared<AnimateCall>();
    Arguments arguments =
        program.subcommand("animate", "Plays motions on a character, and rigs it first if it is bare");
    call->batch.declare(
        arguments, {"FILE", "", "The character, then its motions: files, or names that `sinew motions` lists", true},
        "glb");
    arguments.add({"--motion", "MOTION", "A motion; may repeat. Every FILE is then a character"}, call->motions);
    arguments.add({"--clip", "NAME|INDEX", "Takes only this clip of the motion files; may repeat"}, call->clips);
    arguments.flag("--in-place", "Takes out the travel over the floor", call->options.in_place);
    arguments.flag("--loop", "Makes each clip end in its first pose", call->options.loop);
    arguments.add({"--trim", "A:B", "Keeps each clip from A to B seconds; either may be left out"},
                  [call = call.get()](const std::string& text) { parse_trim(text, call->options); });
    arguments.add({"--fps", "N", "Keys a second; the default is the motion's own"}, call->options.fps, 1, 240);
    arguments.add({"--speed", "FACTOR", "Plays each clip so many times as fast"}, call->options.speed, 0.05F, 20);
    arguments.flag("--mirror", "Swaps left and right", call->options.mirror);
    arguments.flag("--literal", "Points each limb as the motion does, with no regard for the body",
                   call->options.literal);
    arguments.add({"--arm-space", "DEGREES", "Holds the arms further from the body"}, call->arm_space, -45, 45);
    arguments.flag("--no-springs", "Leaves tails, ears, hair and cloth stiff", call->no_springs);
    arguments.add({"--map", "FILE", "A joint map, which overrides the automatic match"}, call->map);
    arguments.add({"--save-map", "FILE", "Writes the joint map of the first motion"}, call->save_map);
    arguments.add({"--template", "NAME|FILE", "For a bare mesh: humanoid, quadruped, or your own skeleton"},
                  call->skeleton_template);
    arguments.add({"--markers", "FILE", "For a bare mesh: joints to pin"}, call->markers);
    arguments.flag("--keep-fused", "For a bare mesh: does not part limbs that touch the body", call->keep_fused);
    call->batch.declare_checks(arguments);
    call->batch.declare_preview(arguments, "Also draws the first new clip; with --out-dir, a folder or DIR/{}.webp");
    call->finisher.declare(arguments, &call->options.fps);
    arguments.footer("One motion may have options of its own: walk+in-place, dance.fbx+trim=1:3+loop+mirror+speed=2\n"
                     "Example: sinew animate hero.obj walk dance.fbx -o hero.glb --preview hero.gif");
    arguments.on_run([call] {
        prepare_animate(*call);
        call->batch.run([&call](Job& job) { run_animate(*call, job); });
    });
}

} // namespace sinew::cli
