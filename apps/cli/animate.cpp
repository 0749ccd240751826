#include "batch.h"
#include "commands.h"

#include <sinew/files.h>
#include <sinew/render.h>
#include <sinew/retarget.h>
#include <sinew/rig.h>

#include <fmt/format.h>

#include <algorithm>

namespace sinew::cli {
namespace {

struct AnimateCall {
    Batch batch;
    std::vector<std::filesystem::path> motions;
    std::vector<std::string> clips;
    RetargetOptions options;
    std::filesystem::path map;
    std::filesystem::path save_map;
    std::filesystem::path preview;
    std::string skeleton_template;
    std::filesystem::path markers;
    std::optional<float> height;
};

struct Motion {
    std::filesystem::path path;
    Scene scene;
    std::vector<Index> clips;
};

/// A file of the same name comes first.
bool is_builtin_motion(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::ranges::count(builtin_motion_names(), to_utf8(path)) > 0 &&
           !std::filesystem::is_regular_file(path, ignored);
}

void parse_trim(const std::string& text, RetargetOptions& options) {
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) {
        throw UsageError("give the start and the end in seconds, as in 0.5:2");
    }
    options.trim_start = colon == 0 ? 0.0F : parse_number(text.substr(0, colon), 0.0F, 1e9F);
    if (colon + 1 < text.size()) {
        options.trim_end = parse_number(text.substr(colon + 1), 0.0F, 1e9F);
        if (*options.trim_end <= options.trim_start) {
            throw UsageError("the end must come after the start");
        }
    }
}

Motion load_motion(const std::filesystem::path& path, Job& job) {
    std::error_code ignored;
    if (is_builtin_motion(path) || (!path.has_extension() && !std::filesystem::exists(path, ignored))) {
        return {path, builtin_motion(to_utf8(path)), {}};
    }
    Motion motion{path, job.load(path), {}};
    if (motion.scene.clips.empty()) {
        throw Error(ErrorKind::failed, to_utf8(path) + ": it has no clips, so there is no motion to play");
    }
    return motion;
}

/// Takes the clip from every motion that has it. It is an error only where none does.
void pick_clip(std::vector<Motion>& motions, const std::string& name) {
    std::string complaints;
    bool found = false;
    for (Motion& motion : motions) {
        try {
            motion.clips.push_back(find_clip(motion.scene, name));
            found = true;
        } catch (const Error& error) {
            complaints += fmt::format("{}{}: {}", complaints.empty() ? "" : "; ", to_utf8(motion.path), error.what());
        }
    }
    if (!found) {
        throw Error(ErrorKind::bad_argument, complaints);
    }
}

/// A motion that --clip takes nothing from plays all the same if it has only one clip.
std::vector<Motion> load_motions(const AnimateCall& call, Job& job) {
    std::vector<Motion> motions;
    motions.reserve(call.motions.size());
    for (const std::filesystem::path& path : call.motions) {
        motions.push_back(load_motion(path, job));
    }
    for (const std::string& name : call.clips) {
        pick_clip(motions, name);
    }
    for (Motion& motion : motions) {
        const Index count = std::ssize(motion.scene.clips);
        const bool all = call.clips.empty() || (motion.clips.empty() && count == 1);
        for (Index i = 0; all && i < count; ++i) {
            motion.clips.push_back(i);
        }
        if (motion.clips.empty()) {
            job.warn(fmt::format("--clip picks none of the {} clips of {}", count, to_utf8(motion.path)));
        }
    }
    return motions;
}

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
    const bool skinned = std::ranges::any_of(character.nodes, [](const Node& node) { return node.skin != none; });
    if (skinned || character.meshes.empty()) {
        if (!call.skeleton_template.empty() || !call.markers.empty() || call.height) {
            job.warn("it keeps its own rig, so --template, --markers and --height are not used");
        }
        return;
    }
    RigOptions options{.height = call.height, .progress = job.progress()};
    Scene skeleton;
    if (names_template_file(call)) {
        skeleton = job.load(to_path(call.skeleton_template));
        options.template_skeleton = &skeleton;
    } else {
        options.template_name = call.skeleton_template;
    }
    if (!call.markers.empty()) {
        options.markers = load_markers(call.markers);
    }
    Job::naming(job.input, [&] { job.warn(rig(character, options).warnings); });
    job.print(fmt::format("rigged with {} joints", joint_nodes(character).size()));
}

void add_clips(const Motion& motion, RetargetOptions options, Job& job, Scene& character) {
    Warnings warnings;
    options.warnings = &warnings;
    for (const Index index : motion.clips) {
        options.clip = index;
        Clip clip;
        Job::naming(to_path(to_utf8(motion.path) + " on " + to_utf8(job.input)),
                    [&] { clip = retarget(motion.scene, character, options); });
        clip.name = new_clip_name(character, motion, clip.name);
        job.print(fmt::format("added clip \"{}\", {:.2f} s", clip.name, duration(clip)));
        character.clips.push_back(std::move(clip));
    }
    for (const std::string& warning : warnings) {
        if (std::ranges::none_of(job.warnings(), [&](const std::string& said) { return said.ends_with(warning); })) {
            job.warn(warning);
        }
    }
}

void run_animate(const AnimateCall& call, Job& job) {
    RetargetOptions options = call.options;
    options.progress = job.progress();
    if (!call.map.empty()) {
        options.map = load_joint_map(call.map);
    }
    const std::vector<Motion> motions = load_motions(call, job); // First, so that a slip in a name costs no rigging.
    Scene character = job.load();
    rig_if_bare(call, job, character);
    const Index first_new = std::ssize(character.clips);
    for (const Motion& motion : motions) {
        add_clips(motion, options, job, character);
    }
    job.save(character);
    if (!call.save_map.empty()) {
        save_joint_map(match_joints(motions.front().scene, character, options.map), call.save_map);
    }
    if (!call.preview.empty()) {
        job.warn(render_to_file(character, call.preview, {.clip = first_new, .progress = job.progress()}));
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
        throw UsageError("give a character and then a motion: a file, or idle, walk, run or wave");
    }
    call.batch.also_writes("--preview", call.preview);
    call.batch.also_writes("--save-map", call.save_map, call.map);
    if (!call.preview.empty() && call.preview.extension() != ".gif" && call.preview.extension() != ".GIF") {
        throw UsageError("--preview writes a .gif");
    }
    if (!call.skeleton_template.empty() && !names_template_file(call) &&
        std::ranges::count(rig_templates(), call.skeleton_template) == 0) {
        throw UsageError(fmt::format("--template: \"{}\" is not humanoid, quadruped or a file with a skeleton",
                                     call.skeleton_template));
    }
    std::vector<std::filesystem::path>& files = call.batch.dependencies;
    files = {call.map, call.markers, to_path(names_template_file(call) ? call.skeleton_template : "")};
    files.insert(files.end(), call.motions.begin(), call.motions.end());
    std::erase_if(files, [](const std::filesystem::path& path) { return path.empty() || is_builtin_motion(path); });
}

} // namespace

void add_animate(Arguments& program) {
    const auto call = std::make_shared<AnimateCall>();
    Arguments arguments =
        program.subcommand("animate", "Plays motions on a character, and rigs it first if it is bare");
    call->batch.declare(
        arguments, {"FILE", "", "The character, then its motions: files, or idle, walk, run or wave", true}, "glb");
    arguments.add({"--motion", "MOTION", "A motion; may repeat. Every FILE is then a character"}, call->motions);
    arguments.add({"--clip", "NAME|INDEX", "Takes only this clip of the motion files; may repeat"}, call->clips);
    arguments.flag("--in-place", "Takes out the travel over the floor", call->options.in_place);
    arguments.flag("--loop", "Makes each clip end in its first pose", call->options.loop);
    arguments.add({"--trim", "A:B", "Keeps each clip from A to B seconds; either may be left out"},
                  [call = call.get()](const std::string& text) { parse_trim(text, call->options); });
    arguments.add({"--fps", "N", "Keys a second; the default is the motion's own"}, call->options.fps, 1, 240);
    arguments.add({"--map", "FILE", "A joint map, which overrides the automatic match"}, call->map);
    arguments.add({"--save-map", "FILE", "Writes the joint map of the first motion"}, call->save_map);
    arguments.add({"--preview", "GIF", "Also draws the first new clip"}, call->preview);
    arguments.add({"--template", "NAME|FILE", "For a bare mesh: humanoid, quadruped, or your own skeleton"},
                  call->skeleton_template);
    arguments.add({"--markers", "FILE", "For a bare mesh: joints to pin"}, call->markers);
    arguments.add({"--height", "METRES", "For a bare mesh: scales it to this height"}, call->height, 1e-4F, 1e6F);
    arguments.footer("Example: sinew animate hero.obj walk dance.fbx -o hero.glb --preview hero.gif");
    arguments.on_run([call] {
        prepare_animate(*call);
        call->batch.run([&call](Job& job) { run_animate(*call, job); });
    });
}

} // namespace sinew::cli
