// Sinew's own motions by name, and the choice between key poses and a gait.
#include "body/reading.h"
#include "body/springs.h"
#include "motion/gaits/gaits.h"
#include "motion/key_poses/mannequin.h"
#include "platform/fail.h"

#include <sinew/files.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

namespace sinew {
namespace {

using namespace motions;

/// The bodies that can make a creature's motion.
std::string suited_by(const KeyPoses& gait) {
    std::string text = "any body";
    for (const creature::Trait trait : gait.needs) {
        text += fmt::format("{}{}", text == "any body" ? " with " : " and ",
                            creature::trait_names[static_cast<std::size_t>(trait)].needed);
    }
    return text;
}

std::vector<NamedMotion> list_named_motions() {
    std::vector<NamedMotion> motions;
    for (const auto& [name, text] : key_pose_set()) {
        const KeyPoses poses = read_key_poses(text, name);
        const KeyPoses* gait = find_gait(name);
        const std::string others = gait != nullptr ? suited_by(*gait) : "";
        const bool includes_people = gait != nullptr && std::ranges::count(gait->needs, creature::Trait::legs) == std::ssize(gait->needs);
        motions.push_back({std::string(name), poses.about,
                           includes_people ? others : "humanoid" + (others.empty() ? "" : ", or " + others), poses.loops,
                           std::string(text)});
    }
    for (const KeyPoseText& file : creature_set()) {
        const KeyPoses* gait = find_gait(file.name);
        if (gait != nullptr && std::ranges::count(motions, file.name, &NamedMotion::name) == 0) {
            motions.push_back({std::string(file.name), gait->about, suited_by(*gait), always_loops(*gait)});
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
    fail(ErrorKind::unsupported, "the motion \"{}\" needs an upright body on two legs, which this character lacks{}",
         motion.name, others);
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

Scene motion_for(std::string_view name, const Scene& character, bool springs, const MotionSettings& settings) {
    const NamedMotion& motion = named_motion(name);
    const Body body = read_body(character);
    const KeyPoses* gait = find_gait(name);
    const bool biped = !body.chains.empty() && is_biped(body);
    // Where there is no gait to prefer, a penguin or a body without arms does as much of a person's motion as it can.
    if (biped && !motion.text.empty() && (gait == nullptr || moves_as_a_person(body))) {
        return builtin_motion(name);
    }
    if (gait == nullptr || body.chains.empty()) {
        refuse_body(body, motion);
    }
    Scene scene = character;
    scene.warnings.clear();
    scene.clips.clear();
    scene.clips.push_back(make_gait(character, creature::make_creature(character, body), *gait, settings));
    if (springs) {
        bake_springs(character, body, scene.clips[0]);
    }
    return scene;
}

Scene motion_from_text(std::string_view text, const std::filesystem::path& file) {
    return perform(read_key_poses(text, to_utf8(file)), to_utf8(file.stem()), to_utf8(file));
}

std::span<const std::string_view> builtin_motion_names() {
    static constexpr std::array<std::string_view, 4> names{"idle", "walk", "run", "wave"};
    return names;
}

Scene builtin_motion(std::string_view name) {
    const NamedMotion& motion = named_motion(name);
    if (motion.text.empty()) {
        fail(ErrorKind::bad_argument, "\"{}\" is made for each body, so it needs motion_for", name);
    }
    return motion_from_text(motion.text, motion.name);
}

} // namespace sinew
