// Sinew's own motions by name, and the choice between key poses and a gait.
#include "motion/named_motions.h"

#include "motion/face/face_motions.h"
#include "motion/playing.h"
#include "platform/fail.h"

#include <sinew/files.h>
#include <sinew/retarget.h>

#include <mutex>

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

/// From its key poses for a humanoid, or else those for creatures. Some of the latter are only parts of others.
std::optional<NamedMotion> read_named_motion(std::string_view name) {
    const KeyPoses* gait = find_gait(name);
    const std::string others = gait != nullptr ? suited_by(*gait) : "";
    const std::span<const KeyPoseText> set = key_pose_set();
    const auto file = std::ranges::find(set, name, &KeyPoseText::name);
    if (file == set.end()) {
        return gait != nullptr ? std::optional(NamedMotion{std::string(name), gait->about, others, always_loops(*gait)})
                               : std::nullopt;
    }
    const KeyPoses poses = read_key_poses(file->text, name);
    const bool includes_people =
        gait != nullptr && std::ranges::count(gait->needs, creature::Trait::legs) == std::ssize(gait->needs);
    return NamedMotion{std::string(name), poses.about,
                       includes_people ? others : "humanoid" + (others.empty() ? "" : ", or " + others), poses.loops,
                       std::string(file->text)};
}

std::vector<NamedMotion> list_named_motions() {
    std::vector<NamedMotion> motions;
    for (const std::span<const KeyPoseText> set : {key_pose_set(), creature_set()}) {
        for (const KeyPoseText& file : set) {
            const NamedMotion* motion = find_named_motion(file.name);
            if (motion != nullptr && std::ranges::count(motions, file.name, &NamedMotion::name) == 0) {
                motions.push_back(*motion);
            }
        }
    }
    motions.insert(motions.end(), faces::face_motions().begin(), faces::face_motions().end());
    return motions;
}

/// Of a biped. However stout, one with fingers is no penguin.
bool moves_as_a_person(const Body& body) {
    return body.all(ChainKind::arm).size() >= 2 && (!waddles(body) || !body.all(ChainKind::finger).empty());
}

/// Where there is no gait to prefer, a penguin or a body without arms does as much of a person's motion as it can.
bool plays_key_poses(const Body& body, const NamedMotion& motion) {
    return !body.chains.empty() && is_biped(body) && !motion.text.empty() &&
           (find_gait(motion.name) == nullptr || moves_as_a_person(body));
}

const KeyPoses& gait_of(const Character& character, const NamedMotion& motion) {
    if (const KeyPoses* gait = find_gait(motion.name)) {
        return *gait;
    }
    require_skeleton(character, motion.name);
    std::string others;
    for (const std::string& name : motions_that_suit(character)) {
        others += fmt::format("{}{}", others.empty() ? "; it can do " : ", ", name);
    }
    fail(ErrorKind::unsupported, "the motion \"{}\" needs an upright body on two legs, which this character lacks{}",
         motion.name, others);
}

} // namespace

std::span<const NamedMotion> named_motions() {
    static const std::vector<NamedMotion> motions = list_named_motions();
    return motions;
}

const NamedMotion* find_named_motion(std::string_view name) {
    static std::mutex mutex;
    static std::map<std::string, NamedMotion, std::less<>> known;
    const std::span<const NamedMotion> of_faces = faces::face_motions();
    if (const auto face = std::ranges::find(of_faces, name, &NamedMotion::name); face != of_faces.end()) {
        return &*face;
    }
    const std::scoped_lock lock(mutex);
    if (const auto found = known.find(name); found != known.end()) {
        return &found->second;
    }
    std::optional<NamedMotion> motion = read_named_motion(name);
    return motion ? &known.emplace(name, std::move(*motion)).first->second : nullptr;
}

const NamedMotion& named_motion(std::string_view name) {
    if (const NamedMotion* motion = find_named_motion(name)) {
        return *motion;
    }
    std::string names;
    for (const NamedMotion& motion : named_motions()) {
        names += (names.empty() ? "" : ", ") + motion.name;
    }
    fail(ErrorKind::bad_argument, "no built-in motion \"{}\": there are {}", name, names);
}

std::string_view creature_motion_text(std::string_view name) {
    std::string names;
    for (const KeyPoseText& file : creature_set()) {
        if (file.name == name) {
            return file.text;
        }
        names += fmt::format("{}{}", names.empty() ? "" : ", ", file.name);
    }
    fail(ErrorKind::bad_argument, "no built-in motion \"{}\" for creatures: there are {}", name, names);
}

Scene motion_for(std::string_view name, const Character& character, bool springs) {
    const NamedMotion& motion = named_motion(name);
    if (faces::is_face_motion(name)) {
        return faces::face_motion(name, character);
    }
    if (plays_key_poses(character.body(), motion)) {
        return motion_from_text(motion.text, motion.name);
    }
    return gait_scene(gait_of(character, motion), name, character, springs, {});
}

Retargeted make_motion(std::string_view name, const Character& character, const RetargetOptions& options,
                       const MotionSettings& settings) {
    const NamedMotion& motion = named_motion(name);
    if (faces::is_face_motion(name)) {
        return retarget(faces::face_motion(name, character), character, options);
    }
    if (plays_key_poses(character.body(), motion)) {
        return play(read_key_poses(motion.text, name), name, name, character, options, settings);
    }
    return play(gait_of(character, motion), name, name, character, options, settings);
}

Retargeted make_motion_from_text(std::string_view text, const std::filesystem::path& file, const Character& character,
                                 const RetargetOptions& options, const MotionSettings& settings) {
    return play(read_key_poses(text, to_utf8(file)), to_utf8(file.stem()), to_utf8(file), character, options, settings);
}

std::vector<std::string> motions_that_suit(const Character& character) {
    std::vector<std::string> names;
    for (const NamedMotion& motion : named_motions()) {
        const KeyPoses* gait = find_gait(motion.name);
        if (faces::face_can(motion.name, character) || plays_key_poses(character.body(), motion) ||
            (gait != nullptr && has_skeleton(character) && lacks(creature_of(character), *gait).empty())) {
            names.push_back(motion.name);
        }
    }
    return names;
}

Scene motion_from_text(std::string_view text, const std::filesystem::path& file) {
    return show(read_key_poses(text, to_utf8(file)), to_utf8(file.stem()), to_utf8(file));
}

} // namespace sinew
