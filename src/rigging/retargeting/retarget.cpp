#include "baking.h"
#include "planting.h"
#include "platform/fail.h"
#include "transfer.h"

#include <sinew/retarget.h>

#include <charconv>

namespace sinew {
namespace retargeting {
namespace {

constexpr std::string_view no_joint = "-";

Index mapped_node(const Scene& scene, const std::string& name, std::string_view owner) {
    Index node = name == no_joint ? none : find_node(scene, name);
    if (node == none && name.starts_with('#')) {
        const char* end = name.data() + name.size();
        const auto parsed = std::from_chars(name.data() + 1, end, node);
        node = parsed.ptr == end && node >= 0 && node < std::ssize(scene.nodes) ? node : none;
    }
    if (node == none && name != no_joint) {
        fail(ErrorKind::bad_argument, "the joint map names \"{}\", but {} has no such joint", name, owner);
    }
    return node;
}

/// The joint's name where that finds it again, and else its index.
std::string name_in_map(const Scene& scene, const Figure& figure, Index joint) {
    if (joint == none || figure.skeleton[joint].node == none) {
        return joint == none ? std::string(no_joint) : std::string();
    }
    const Index node = figure.skeleton[joint].node;
    const std::string& name = scene.nodes[node].name;
    return !name.empty() && name != no_joint && find_node(scene, name) == node ? name : fmt::format("#{}", node);
}

Overrides read_overrides(const Scene& scene, const JointMap& map, std::string JointMatch::*side,
                         std::string_view owner) {
    Anatomy anatomy;
    const std::vector<Role> known = roles(anatomy);
    Overrides overrides;
    for (const JointMatch& match : map) {
        const std::string& name = match.*side;
        if (match.role.empty() && (name.empty() || name == no_joint)) {
            fail(ErrorKind::bad_argument, "the joint map has a pair with no role and no joint of {}", owner);
        }
        if (!match.role.empty() && std::ranges::count(known, match.role, &Role::name) == 0) {
            fail(ErrorKind::bad_argument,
                 "the joint map has an unknown role \"{}\"; roles are named like Hips, Chest "
                 "and LeftForeArm",
                 match.role);
        }
        if (match.role.empty()) {
            overrides.others.push_back(mapped_node(scene, name, owner));
        } else if (!name.empty()) {
            overrides.roles.emplace_back(match.role, mapped_node(scene, name, owner));
        }
    }
    return overrides;
}

struct Match {
    Figure source;
    Figure target;
    std::vector<std::pair<Index, Index>> pairs;
};

Match match_figures(const Scene& motion, const Clip* clip, const Scene& character, const JointMap& map) {
    const Overrides from = read_overrides(motion, map, &JointMatch::motion, "the motion");
    const Overrides to = read_overrides(character, map, &JointMatch::character, "the character");
    Match match{
        make_figure(motion, clip, from, "the motion"), make_figure(character, nullptr, to, "the character"), {}};
    if (match.source.anatomy.quadruped && !match.target.anatomy.quadruped) {
        fail(ErrorKind::failed, "the motion is a quadruped's, and the character has no front legs");
    }
    if (!match.source.anatomy.quadruped && match.target.anatomy.quadruped) {
        fail(ErrorKind::failed, "the motion is a biped's, and has no front legs for the character, a quadruped");
    }
    for (std::size_t i = 0; i < from.others.size(); ++i) {
        match.pairs.emplace_back(match.source.skeleton.joint_of_node[from.others[i]],
                                 match.target.skeleton.joint_of_node[to.others[i]]);
    }
    return match;
}

void warn_of_guesses(const Match& match, const Clip& clip, Warnings& warnings) {
    const auto moves_joint = [&](const Track& track) {
        return track.property != Property::morph_weights && match.source.skeleton.joint_of_node[track.node] != none;
    };
    if (std::ranges::none_of(clip.tracks, moves_joint)) {
        warnings.push_back(fmt::format("clip \"{}\" moves no joint of the body; it becomes a still pose", clip.name));
    }
    if (std::ranges::count(clip.tracks, Property::morph_weights, &Track::property) > 0) {
        warnings.push_back(fmt::format("clip \"{}\" has morph target keys, which do not carry over", clip.name));
    }
    if (!match.target.neutral) {
        warnings.emplace_back("the character has no straight, symmetric rest pose; its head and feet may be tilted");
    }
    if ((match.source.anatomy.head == none) != (match.target.anatomy.head == none)) {
        warnings.push_back(fmt::format("no head was found in the {}; the head turns with the chest",
                                       match.source.anatomy.head == none ? "motion" : "character"));
    }
}

} // namespace
} // namespace retargeting

Clip retarget(const Scene& motion, const Scene& character, const RetargetOptions& options) {
    using namespace retargeting;
    if (options.clip < 0 || options.clip >= std::ssize(motion.clips)) {
        fail(ErrorKind::bad_argument, "no clip {}: the motion has {} clips", options.clip, motion.clips.size());
    }
    if (options.fps && !(*options.fps >= 1 && *options.fps <= 240)) {
        fail(ErrorKind::bad_argument, "a clip has 1 to 240 keys a second, not {}", *options.fps);
    }
    const Clip& original = motion.clips[options.clip];
    report(options.progress, "matching joints", 0);
    Match match = match_figures(motion, &original, character, options.map);
    if (options.warnings != nullptr) {
        warn_of_guesses(match, original, *options.warnings);
    }

    report(options.progress, "retargeting", 0.1F);
    Performance performance = perform(motion, original, match.source, options);
    forget_frozen_collar_bones(match.source, performance);
    const AlignedFigure source{match.source, align(match.source, &performance)};
    const AlignedFigure target{match.target, align(match.target, nullptr)};
    const Contacts contacts = find_contacts(source, performance);
    const Transfer transfer(source, target, match.pairs);
    for (Frame& frame : performance.frames) {
        frame = transfer(frame);
    }

    report(options.progress, "planting feet", 0.5F);
    plant(character, target, contacts, performance.rate, performance.frames);
    const auto frames =
        std::span(performance.frames).subspan(performance.first, performance.last - performance.first + 1);
    if (performance.loops) {
        close_loop(target.figure, frames, performance.rate);
    }
    if (options.in_place) {
        keep_in_place(target.figure, frames, performance.rate);
    }

    report(options.progress, "writing keys", 0.8F);
    Clip clip = bake(character, target.figure, transfer.steered(), frames, performance.duration);
    clip.name = original.name;
    if (options.fps) {
        resample(character, clip, *options.fps);
    }
    report(options.progress, "writing keys", 1);
    return clip;
}

JointMap match_joints(const Scene& motion, const Scene& character, const JointMap& overrides) {
    using namespace retargeting;
    Match match = match_figures(motion, motion.clips.empty() ? nullptr : motion.clips.data(), character, overrides);
    const std::vector<Role> from = roles(match.source.anatomy);
    const std::vector<Role> to = roles(match.target.anatomy);
    JointMap map;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (*from[i].joint != none || *to[i].joint != none ||
            std::ranges::count(overrides, from[i].name, &JointMatch::role) > 0) {
            map.push_back({from[i].name, name_in_map(motion, match.source, *from[i].joint),
                           name_in_map(character, match.target, *to[i].joint)});
        }
    }
    std::ranges::copy_if(overrides, std::back_inserter(map), [](const JointMatch& pair) { return pair.role.empty(); });
    return map;
}

} // namespace sinew
