// Sinew's own motions by name, and the choice between key poses and a gait.
#include "platform/fail.h"
#include "rigging/motions/mannequin.h"

#include <sinew/files.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

namespace sinew {
namespace {

using namespace rigging::motions;

std::vector<NamedMotion> list_named_motions() {
    std::vector<NamedMotion> motions;
    for (const auto& [name, text] : key_pose_set()) {
        const KeyPoses poses = read_key_poses(text, name);
        motions.push_back({std::string(name), poses.about, "humanoid", poses.loops, std::string(text)});
    }
    return motions;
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

Scene motion_for(std::string_view name, const Scene& /*character*/) {
    return builtin_motion(name);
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
