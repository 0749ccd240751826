#include "formats/text.h"
#include "motion/retargeting/joint_map_file.h"
#include "platform/fail.h"
#include "recipe/step_cache.h"
#include "recipe/steps.h"

#include <sinew/clips.h>
#include <sinew/directing.h>
#include <sinew/faces.h>
#include <sinew/files.h>
#include <sinew/motions.h>

#include <algorithm>

namespace sinew::recipe {
namespace {

/// Everything about the motion but its options and its scene.
MotionSource find_motion(const RecipeItem& item, bool on_disk) {
    MotionSource motion{.path = to_path(item.source)};
    if (names_file(motion.path) || item.source == own_clips) {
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
    motion.plan = read_plan(item.options, item.source == own_clips ? Plan() : plan);
    if (item.source == own_clips) {
        return motion;
    }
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
        if (motions[i].path == own_clips) {
            continue;
        }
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
        if (motion.clips.empty() && motion.path != own_clips) {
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

bool talks_to_cues(const MotionSource& motion) {
    return motion.built_in && motion.path == "talk" && !motion.plan.cues.empty();
}

/// What one motion gives.
struct Performance {
    std::vector<Clip> clips{};
    std::vector<float> seconds{}; ///< Of each in its source.
    Warnings warnings{};
};

float length_of(const Clip& clip) {
    return duration(clip) - start_time(clip);
}

Performance perform(Job& job, const MotionSource& motion, const Character& character) {
    Performance made;
    RetargetOptions options = motion.plan.motion;
    options.progress = job.options.progress;
    const auto play = [&](const RetargetOptions& how) {
        if (talks_to_cues(motion)) {
            const auto cues = job.read(motion.plan.cues);
            return retarget(talk_to_cues(std::string(cues.begin(), cues.end()), motion.plan.cues, character), character,
                            how);
        }
        const MotionSettings& settings = motion.plan.settings;
        return motion.built_in ? make_motion(to_utf8(motion.path), character, how, settings)
                               : make_motion_from_text(motion.key_poses, motion.path, character, how, settings);
    };
    Job::naming(to_path(to_utf8(motion.path) + " on " + to_utf8(job.recipe.input)), [&] {
        if (motion.built_in || !motion.key_poses.empty()) {
            Retargeted clip = play(options);
            const bool trimmed = options.trim_start > 0 || options.trim_end;
            made.seconds = {trimmed ? length_of(play({})) : length_of(clip) * options.speed};
            made.warnings = std::move(clip.warnings);
            made.clips.push_back(std::move(clip));
            return;
        }
        const Scene& source = motion.path == own_clips ? character.scene() : motion.scene;
        RetargetedClips moved = retarget_clips(source, motion.clips, character, options);
        made = {.clips = std::move(moved.clips), .warnings = std::move(moved.warnings)};
        for (const Index clip : motion.clips) {
            made.seconds.push_back(length_of(source.clips[clip]));
        }
    });
    return made;
}

Performance cached_performance(Job& job, const MotionSource& motion, Index number, const Character& character) {
    const auto key = [&] { return motion_key(job.recipe, number); };
    Performance made = cached(job, "motion", key, [&] { return perform(job, motion, character); });
    job.warn_of_others(made.warnings);
    return made;
}

void add_motion(Job& job, const MotionSource& motion, Index number, const Character& character, Assembly& assembly) {
    Performance made = cached_performance(job, motion, number, character);
    for (std::size_t i = 0; i < made.clips.size(); ++i) {
        Clip& clip = made.clips[i];
        if (const std::string name = new_clip_name(assembly.scene, motion, clip.name); name != clip.name) {
            clip.name = name;
            add_events(character, clip); // Only now may its name tell of a blow.
        }
        job.print(fmt::format("added clip \"{}\", {:.2f} s", clip.name, length_of(clip)));
        if (motion.plan.motion.loop) {
            assembly.loops.push_back(clip.name);
        }
        assembly.scene.clips.push_back(std::move(clip));
        assembly.clips.push_back({number, motion.clips[i], made.seconds[i]});
    }
}

/// Gives the input's clips as a motion with the source `own_clips` leaves them. Without a "clip", it takes them all.
std::vector<Clip> edited_own_clips(Job& job, MotionSource& motion, Index number, const Scene& character) {
    for (const std::string& name : motion.plan.clips) {
        Job::naming(job.recipe.input, [&] { motion.clips.push_back(find_clip(character, name)); });
    }
    for (Index clip = 0; motion.plan.clips.empty() && clip < std::ssize(character.clips); ++clip) {
        motion.clips.push_back(clip);
    }
    const auto changes_keys = [](const auto& given) {
        return given.first != "clip" && given.first != "name" && given.first != "drop";
    };
    if (std::ranges::any_of(job.recipe.motions[number].options, changes_keys)) {
        return cached_performance(job, motion, number, character).clips;
    }
    std::vector<Clip> clips;
    for (const Index clip : motion.clips) {
        clips.push_back(character.clips[clip]);
    }
    return clips;
}

/// Each such motion starts from the clips as they came, and of several for one clip the last counts.
void edit_own_clips(Job& job, std::vector<MotionSource>& motions, Assembly& assembly) {
    std::vector<Clip>& clips = assembly.scene.clips;
    for (Index clip = 0; clip < std::ssize(clips); ++clip) {
        assembly.clips.push_back({none, clip, length_of(clips[clip])});
    }
    std::map<Index, Clip> edited;
    for (Index number = 0; number < std::ssize(motions); ++number) {
        if (MotionSource& motion = motions[number]; motion.path == own_clips) {
            std::vector<Clip> made = edited_own_clips(job, motion, number, assembly.scene);
            for (std::size_t i = 0; i < made.size(); ++i) {
                edited[motion.clips[i]] = std::move(made[i]);
                assembly.clips[motion.clips[i]].motion = number;
            }
        }
    }
    for (auto each = edited.rbegin(); each != edited.rend(); ++each) {
        auto& [index, clip] = *each;
        const Plan& plan = motions[assembly.clips[index].motion].plan;
        clip.name = plan.clip_name.empty() ? clip.name : plan.clip_name;
        if (plan.motion.loop) {
            assembly.loops.push_back(clip.name);
        }
        job.print(plan.drop_clip ? fmt::format("dropped clip \"{}\"", clips[index].name)
                                 : fmt::format("edited clip \"{}\", {:.2f} s", clip.name, length_of(clip)));
        clips[index] = std::move(clip);
        if (plan.drop_clip) {
            clips.erase(clips.begin() + index);
            assembly.clips.erase(assembly.clips.begin() + index);
        }
    }
}

} // namespace

std::filesystem::path motion_file(const RecipeItem& motion) {
    const MotionSource found = find_motion(motion, true);
    return found.built_in || found.path == own_clips ? std::filesystem::path() : found.path;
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

void add_motions(Job& job, const Plan& plan, std::vector<MotionSource> motions, const Character& character,
                 Assembly& assembly) {
    edit_own_clips(job, motions, assembly);
    assembly.first_new_clip = std::ssize(assembly.scene.clips);
    for (Index number = 0; number < std::ssize(motions); ++number) {
        if (motions[number].path != own_clips && !motions[number].plan.drop_clip) {
            add_motion(job, motions[number], number, character, assembly);
        }
    }
    if (!plan.cues.empty() && std::ranges::none_of(motions, talks_to_cues)) {
        job.warn({WarningKind::unused, "--cues has no effect without the motion talk"});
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
