// Sinew's own motions by name, and the choice between key poses and a gait.
#include "motion/directing.h"
#include "motion/editing/editor.h"
#include "motion/editing/springs.h"
#include "motion/gaits/gaits.h"
#include "motion/key_poses/mannequin.h"
#include "platform/fail.h"

#include <sinew/directing.h>
#include <sinew/files.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

namespace sinew {
namespace {

using namespace motions;

std::vector<NamedMotion> list_named_motions() {
    std::vector<NamedMotion> motions;
    for (const auto& [name, text] : key_pose_set()) {
        const KeyPoses poses = read_key_poses(text, name);
        const Gait* gait = find_gait(name);
        motions.push_back({std::string(name), poses.about, std::string(gait != nullptr ? gait->suits : "humanoid"),
                           poses.loops, std::string(text)});
    }
    for (const Gait& gait : gaits()) {
        if (std::ranges::count(motions, gait.name, &NamedMotion::name) == 0) {
            motions.push_back(
                {std::string(gait.name), "Made from the body's own limbs", std::string(gait.suits), gait.loops});
        }
    }
    return motions;
}

/// Of a biped. However stout, one with fingers is no penguin.
bool moves_as_a_person(const Body& body) {
    return body.all(ChainKind::arm).size() >= 2 && (!waddles(body) || !body.all(ChainKind::finger).empty());
}

[[noreturn]] void refuse_body(const Body& body, const NamedMotion& motion) {
    if (body.chains.empty()) {
        fail(ErrorKind::failed, "the character has no skeleton to play \"{}\" on; rig it first", motion.name);
    }
    std::string others;
    for (const Gait& gait : gaits()) {
        if (lacks(body, gait).empty()) {
            others += fmt::format("{}{}", others.empty() ? "; it can do " : ", ", gait.name);
        }
    }
    fail(ErrorKind::unsupported, "the motion \"{}\" needs an upright body on two legs, which this character lacks{}",
         motion.name, others);
}

/// Where there is no gait to prefer, a penguin or a body without arms does as much of a person's motion as it can.
bool plays_key_poses(const Body& body, const NamedMotion& motion) {
    return !body.chains.empty() && is_biped(body) && !motion.text.empty() &&
           (find_gait(motion.name) == nullptr || moves_as_a_person(body));
}

Clip gait_for(const Character& character, const NamedMotion& motion) {
    const Gait* gait = find_gait(motion.name);
    if (gait == nullptr || character.body().chains.empty()) {
        refuse_body(character.body(), motion);
    }
    return make_gait(character.scene(), character.body(), *gait);
}

} // namespace

std::span<const NamedMotion> named_motions() {
    static const std::vector<NamedMotion> motions = list_named_motions();
    return motions;
}

const NamedMotion& named_motion(std::string_view name) {
    std::string names;
    for (const NamedMotion& motion : named_motions()) {
        if (motion.name == name) {
            return motion;
        }
        names += (names.empty() ? "" : ", ") + motion.name;
    }
    fail(ErrorKind::bad_argument, "no built-in motion \"{}\": there are {}", name, names);
}

Scene motion_for(std::string_view name, const Character& character, bool springs) {
    const NamedMotion& motion = named_motion(name);
    if (plays_key_poses(character.body(), motion)) {
        return motion_from_text(motion.text, motion.name);
    }
    Scene scene = character.scene();
    scene.warnings.clear();
    scene.clips = {gait_for(character, motion)};
    if (springs) {
        bake_springs(scene, character.body(), scene.clips[0]);
    }
    return scene;
}

Retargeted make_motion(std::string_view name, const Character& character, const RetargetOptions& options) {
    const NamedMotion& motion = named_motion(name);
    if (plays_key_poses(character.body(), motion) || options.mirror || !options.map.empty() || options.clip != 0) {
        return retarget(motion_for(name, character, options.springs), character, options);
    }
    check_ranges(options);
    report(options.progress, "writing keys", 0);
    Retargeted clip{gait_for(character, motion)};
    add_events(character, clip);
    edit_clip(character, options, clip);
    if (options.springs) {
        bake_springs(character.scene(), character.body(), clip);
    }
    clip.warnings = direct(character, options, clip);
    report(options.progress, "writing keys", 1);
    return clip;
}

std::vector<std::string> motions_that_suit(const Character& character) {
    std::vector<std::string> names;
    for (const NamedMotion& motion : named_motions()) {
        const Gait* gait = find_gait(motion.name);
        if (plays_key_poses(character.body(), motion) || (gait != nullptr && lacks(character.body(), *gait).empty())) {
            names.push_back(motion.name);
        }
    }
    return names;
}

Scene motion_from_text(std::string_view text, const std::filesystem::path& file) {
    return perform(read_key_poses(text, to_utf8(file)), to_utf8(file.stem()), to_utf8(file));
}

} // namespace sinew
