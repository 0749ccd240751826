#include "motion/playing.h"

#include "motion/directing.h"
#include "motion/editing/editor.h"
#include "motion/editing/springs.h"
#include "motion/joining.h"
#include "motion/key_poses/mannequin.h"
#include "motion/retargeting/matching.h"
#include "platform/fail.h"

#include <sinew/directing.h>

#include <utility>

namespace sinew::motions {
namespace {

constexpr glm::vec2 usual_strides(0.4F, 1.25F); ///< Times the keyed one. Past these, only a person's cadence changes,
constexpr float longest_stride = 1.45F;         ///< until it is too quick to show, and the stride must grow to this.
constexpr float quickest_loop = 10;             ///< Frames.

void check_settings(const MotionSettings& settings) {
    const auto check = [](std::string_view what, float value, float least, float most) {
        if (!(value >= least && value <= most)) {
            fail(ErrorKind::bad_argument, "a motion's {} is from {} to {}, not {}", what, least, most, value);
        }
    };
    check("ground speed", settings.ground_speed.value_or(1), 0.01F, 100);
    check("energy", settings.energy, 0.25F, 2);
    check("stance", settings.stance, 0.5F, 2.5F);
    check("crouch", settings.crouch, 0, 0.4F);
}

/// Gives `clip` the motion's events, spread over its own length.
void mark_events(const KeyPoses& poses, Clip& clip) {
    for (const KeyEvent& event : poses.events) {
        const float time = duration(clip) * event.frame / static_cast<float>(poses.frames);
        clip.events.insert(std::ranges::upper_bound(clip.events, time, {}, &ClipEvent::time), {event.name, time});
    }
}

Clip named_gait(const KeyPoses& gait, std::string_view name, const Character& character,
                const MotionSettings& settings) {
    Clip clip = make_gait(character.scene(), creature_of(character), gait, settings);
    clip.name = name;
    mark_events(creature::choose(creature_of(character), gait), clip);
    return clip;
}

Clip suited_gait(const KeyPoses& gait, std::string_view name, const Character& character,
                 const MotionSettings& settings) {
    require_skeleton(character, name);
    if (const std::string_view missing = lacks(creature_of(character), gait); !missing.empty()) {
        fail(ErrorKind::unsupported, "the motion \"{}\" needs {}, which this character lacks", name, missing);
    }
    return named_gait(gait, name, character, settings);
}

/// Metres a second, of a humanoid's motion as it is keyed, once it is on the character.
float own_speed(const KeyPoses& poses, const Character& character, const RetargetOptions& options) {
    const Clip clip =
        retarget(perform(poses, "", ""), character, {.map = options.map, .literal = true, .springs = false});
    const std::vector<Frame> ends = sample_frames(character.scene(), character.body(), clip, 1);
    return glm::length(horizontal(centre(character.body(), ends.back()) - centre(character.body(), ends.front()))) /
           duration(clip);
}

void stretch_keys(KeyPoses& poses, int frames) {
    const float scale = static_cast<float>(frames) / static_cast<float>(poses.frames);
    poses.frames = frames;
    for (std::map<float, Key>& keys : poses.layers.front().keys) {
        for (const auto& [frame, key] : std::exchange(keys, {})) {
            keys[frame * scale] = key;
        }
    }
    for (float& lag : poses.lag) {
        lag *= scale;
    }
    for (KeyEvent& event : poses.events) {
        event.frame *= scale;
    }
}

/// People go faster by longer strides and by quicker ones, about equally.
void pace(KeyPoses& poses, float speed, const Character& character, const RetargetOptions& options) {
    const float own = poses.travel == glm::vec3(0) ? 0.0F : own_speed(poses, character, options);
    if (!(own > 0)) {
        fail(ErrorKind::bad_argument, "it is not a loop that travels, so it has no ground speed to set");
    }
    const float ratio = speed / own;
    const auto keyed = static_cast<float>(poses.frames);
    const float frames =
        std::clamp(std::round(keyed * std::clamp(std::sqrt(ratio), usual_strides.x, usual_strides.y) / ratio),
                   std::min(quickest_loop, keyed), static_cast<float>(most_frames));
    poses.manner.stride = ratio * frames / keyed;
    if (poses.manner.stride > longest_stride) {
        fail(ErrorKind::bad_argument, "these legs cannot go at {} m/s in this gait; its own speed is {:.2f} m/s", speed,
             own);
    }
    stretch_keys(poses, static_cast<int>(frames));
}

Retargeted play_on_mannequin(KeyPoses poses, std::string_view name, std::string_view file, const Character& character,
                             const RetargetOptions& options, const MotionSettings& settings) {
    if (settings.ground_speed) {
        pace(poses, *settings.ground_speed, character, options);
    }
    poses.manner = {poses.manner.stride, settings.energy, settings.stance, settings.crouch};
    const bool whole = !(options.trim_start > 0 || options.trim_end || options.loop);
    const std::optional<KeyPoses> before = whole ? gait_at(poses, ClipEnd::first) : std::nullopt;
    const std::optional<KeyPoses> after = whole ? gait_at(poses, ClipEnd::last) : std::nullopt;
    if (!before && !after) {
        return retarget(show(poses, name, file), character, options);
    }
    RetargetOptions undirected = options;
    undirected.part = undirected.over = "";
    undirected.additive = false;
    undirected.events = {};
    Retargeted clip = retarget(show(poses, name, file), character, undirected);
    undirected.progress = {};
    const std::optional<Character> by_map = retargeting::mapped(character, options.map);
    const auto join = [&](const std::optional<KeyPoses>& gait, ClipEnd end) {
        if (gait) {
            join_end(by_map ? *by_map : character, retarget(perform(*gait, "", ""), character, undirected), end,
                     options.in_place, clip);
        }
    };
    join(before, ClipEnd::first);
    join(after, ClipEnd::last);
    append(clip.warnings, direct(by_map ? *by_map : character, options, clip));
    return clip;
}

} // namespace

bool has_skeleton(const Character& character) {
    const Body& body = character.body();
    return !body.chains.empty() && body.size > 0 && body.height >= 0;
}

void require_skeleton(const Character& character, std::string_view name) {
    if (!has_skeleton(character)) {
        fail(ErrorKind::failed, "the character has no skeleton to play \"{}\" on; rig it first", name);
    }
}

const Creature& creature_of(const Character& character) {
    return character.cached(+[](const Character& own) { return creature::make_creature(own.scene(), own.body()); });
}

Scene show(const KeyPoses& poses, std::string_view name, std::string_view file) {
    if (poses.for_creatures) {
        Scene scene = stand_in();
        scene.clips = {named_gait(poses, name, scene, {})};
        return scene;
    }
    Scene scene = perform(poses, name, file);
    mark_events(poses, scene.clips.front());
    return scene;
}

Scene gait_scene(const KeyPoses& gait, std::string_view name, const Character& character, bool springs,
                 const MotionSettings& settings) {
    Scene scene = character.scene();
    scene.warnings.clear();
    scene.clips = {suited_gait(gait, name, character, settings)};
    if (springs) {
        bake_springs(scene, character.body(), scene.clips[0]);
    }
    return scene;
}

Retargeted play(const KeyPoses& poses, std::string_view name, std::string_view file, const Character& character,
                const RetargetOptions& options, const MotionSettings& settings) {
    check_settings(settings);
    if (!poses.for_creatures) {
        return play_on_mannequin(poses, name, file, character, options, settings);
    }
    if (options.mirror || !options.map.empty() || options.clip != 0) {
        return retarget(gait_scene(poses, name, character, options.springs, settings), character, options);
    }
    check_ranges(options);
    report(options.progress, "writing keys", 0);
    Retargeted clip{suited_gait(poses, name, character, settings)};
    add_events(character, clip);
    edit_clip(character, options, clip);
    if (options.springs) {
        bake_springs(character.scene(), character.body(), clip);
    }
    clip.warnings = direct(character, options, clip);
    report(options.progress, "writing keys", 1);
    return clip;
}

} // namespace sinew::motions
