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

Scene motion_for(std::string_view name, const Scene& character, bool springs) {
    const NamedMotion& motion = named_motion(name);
    const Body body = read_body(character);
    const Gait* gait = find_gait(name);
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
    scene.clips.push_back(make_gait(character, body, *gait));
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
