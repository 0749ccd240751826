#include "formats/text.h"
#include "motion/retargeting/joint_map_file.h"
#include "platform/fail.h"
#include "recipe/steps.h"

#include <sinew/clips.h>
#include <sinew/directing.h>
#include <sinew/files.h>
#include <sinew/motions.h>

#include <algorithm>

namespace sinew::recipe {
namespace {

/// Everything about the motion but its options and its scene.
MotionSource find_motion(const RecipeItem& item, bool on_disk) {
    MotionSource motion{.path = to_path(item.source)};
    if (names_file(motion.path)) {
        return motion;
    }
    const std::optional<UserMotion> users = on_disk ? find_user_motion(item.source) : std::nullopt;
    motion.built_in = !users;
    if (users) {
        motion.path = users->file;
    }
    if (!users || users->clip != none) {
        motion.clips = {users ? users->clip : 0};
    }
    return motion;
}

JointMap stored_map(Job& job, const Plan& plan, const std::filesystem::path& file) {
    const JointMapFile stored = read_joint_map(parse_stored(job.read(file), file, joint_map_format)->root());
    append(job.outcome.warnings, stored.warnings);
    if (!job.in_memory()) {
        refuse_loss_in_place(file, plan.save_map, stored.warnings);
    }
    return stored.map;
}

/// `plan` has the recipe's own joint map already.
MotionSource load_motion(Job& job, const Plan& plan, const RecipeItem& item) {
    MotionSource motion = find_motion(item, !job.in_memory());
    motion.plan = read_plan(item.options, plan);
    if (!item.map.empty()) {
        motion.plan.motion.map = item.map;
    } else if (motion.plan.map != plan.map) {
        motion.plan.motion.map = stored_map(job, plan, motion.plan.map);
    }
    if (motion.built_in) {
        motion.scene.clips = {{.name = named_motion(item.source).name}};
        return motion;
    }
    motion.scene = job.load(motion.path);
    if (motion.scene.clips.empty()) {
        fail(ErrorKind::failed, "{}: it has no clips, so there is no motion to play", to_utf8(motion.path));
    }
    if (text::is_keyword(to_utf8(motion.path.extension()), ".motion")) {
        motion.key_poses = text::normalised(job.read(motion.path));
    } else if (motion.plan.settings != MotionSettings{}) {
        fail(ErrorKind::bad_argument,
             "{}: ground-speed, energy, stance and crouch are for built-in motions and .motion files",
             to_utf8(motion.path));
    }
    return motion;
}

/// Takes the clip from every motion that has it. It is an error only where none does.
void pick_clip(const std::vector<MotionSource*>& motions, const std::string& name) {
    std::string complaints;
    bool found = motions.empty();
    for (MotionSource* motion : motions) {
        try {
            if (const Index clip = find_clip(motion->scene, name); std::ranges::count(motion->clips, clip) == 0) {
                motion->clips.push_back(clip);
            }
            found = true;
        } catch (const Error& error) {
            complaints += fmt::format("{}{}: {}", complaints.empty() ? "" : "; ", to_utf8(motion->path), error.what());
        }
    }
    if (!found) {
        throw Error(ErrorKind::bad_argument, complaints);
    }
}

/// A motion that no "clip" option picks from gives all its clips, unless it has several and others were picked.
void pick_clips(Job& job, const Plan& plan, std::vector<MotionSource>& motions) {
    std::vector<MotionSource*> without_own;
    for (std::size_t i = 0; i < motions.size(); ++i) {
        if (!job.recipe.motions[i].options.contains("clip")) {
            without_own.push_back(&motions[i]);
            continue;
        }
        for (const std::string& name : motions[i].plan.clips) {
            pick_clip({&motions[i]}, name);
        }
    }
    for (const std::string& name : plan.clips) {
        pick_clip(without_own, name);
    }
    for (MotionSource& motion : motions) {
        const Index count = std::ssize(motion.scene.clips);
        const bool all = motion.clips.empty() && (plan.clips.empty() || count == 1);
        for (Index i = 0; all && i < count; ++i) {
            motion.clips.push_back(i);
        }
        if (motion.clips.empty()) {
            job.warn({WarningKind::unused,
                      fmt::format("--clip picks none of the {} clips of {}", count, to_utf8(motion.path))});
        }
    }
}

/// The name that was asked for, or the take's, or the file's where an exporter made the take's up. It gets a number
/// where the character has it already.
std::string new_clip_name(const Scene& character, const MotionSource& motion, const std::string& take) {
    const bool made_up =
        motion.scene.clips.size() == 1 && (take == "mixamo.com" || take == "Take 001" || take == "Unreal Take");
    std::string plain = motion.plan.clip_name;
    if (plain.empty()) {
        plain = take.empty() || made_up ? to_utf8(motion.path.stem()) : take;
    }
    std::string name = plain;
    for (int number = 2; std::ranges::count(character.clips, name, &Clip::name) > 0; ++number) {
        name = fmt::format("{} {}", plain, number);
    }
    return name;
}

void add_motion(Job& job, const MotionSource& motion, const Character& character, Assembly& assembly) {
    RetargetOptions options = motion.plan.motion;
    options.progress = job.options.progress;
    RetargetedClips made;
    Job::naming(to_path(to_utf8(motion.path) + " on " + to_utf8(job.recipe.input)), [&] {
        if (motion.built_in || !motion.key_poses.empty()) {
            const MotionSettings& settings = motion.plan.settings;
            Retargeted clip = motion.built_in
                                  ? make_motion(to_utf8(motion.path), character, options, settings)
                                  : make_motion_from_text(motion.key_poses, motion.path, character, options, settings);
            made.warnings = std::move(clip.warnings);
            made.clips.push_back(std::move(clip));
        } else {
            made = retarget_clips(motion.scene, motion.clips, character, options);
        }
    });
    for (Clip& clip : made.clips) {
        if (const std::string name = new_clip_name(assembly.scene, motion, clip.name); name != clip.name) {
            clip.name = name;
            add_events(character, clip); // Only now may its name tell of a blow.
        }
        job.print(fmt::format("added clip \"{}\", {:.2f} s", clip.name, duration(clip) - start_time(clip)));
        if (options.loop) {
            assembly.loops.push_back(clip.name);
        }
        assembly.scene.clips.push_back(std::move(clip));
    }
    job.warn_of_others(made.warnings);
}

} // namespace

std::filesystem::path motion_file(const RecipeItem& motion) {
    const MotionSource found = find_motion(motion, true);
    return found.built_in ? std::filesystem::path() : found.path;
}

std::vector<MotionSource> load_motions(Job& job, const Plan& plan) {
    Plan shared = plan;
    if (!plan.map.empty()) {
        shared.motion.map = stored_map(job, plan, plan.map);
    }
    std::vector<MotionSource> motions;
    for (const RecipeItem& item : job.recipe.motions) {
        motions.push_back(load_motion(job, shared, item));
    }
    pick_clips(job, plan, motions);
    return motions;
}

void add_motions(Job& job, const Plan& plan, std::vector<MotionSource> motions, Assembly& assembly) {
    assembly.first_new_clip = std::ssize(assembly.scene.clips);
    const Character character(assembly.scene);
    for (const MotionSource& motion : motions) {
        add_motion(job, motion, character, assembly);
    }
    if (!plan.save_map.empty() && !motions.empty()) {
        MotionSource& first = motions.front();
        if (first.built_in) {
            first.scene = motion_for(to_utf8(first.path), character);
        }
        job.write(plan.save_map, joint_map_text(match_joints(first.scene, character, first.plan.motion.map)));
    }
}

} // namespace sinew::recipe
