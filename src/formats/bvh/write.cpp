// The skeleton and the first clip as BVH. BVH joints have no rest rotation, so the default pose becomes the zero pose,
// and each frame holds how far a joint has turned from it.
#include "formats/bvh/bvh.h"
#include "formats/text.h"
#include "platform/fail.h"

#include <sinew/animation.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace sinew::bvh {
namespace {

constexpr float centimetres_per_metre = 100;

struct Bone {
    Index node = none;
    Index parent = none; ///< Among the bones, which are in the file's order.
    std::size_t depth = 0;
    glm::quat rest_rotation{1, 0, 0, 0}; ///< In the scene's space, as is the next.
    glm::vec3 offset{0.0F};
    std::optional<glm::vec3> end_site{};
    bool slides = false; ///< Whether it needs position channels.
};

glm::quat rotation_of(const Affine& affine) {
    return to_transform(to_matrix(affine)).rotation;
}

/// The joints, depth first. The nodes between them are folded in.
std::vector<Bone> order_bones(const Scene& scene, std::span<const Affine> rest) {
    std::vector<Index> nearest_joint(scene.nodes.size(), none);
    for (const Index joint : joint_nodes(scene)) {
        nearest_joint[joint] = joint;
    }
    std::vector<std::vector<Index>> children(scene.nodes.size() + 1); // The first list holds the roots.
    std::vector<Index> tips(scene.nodes.size(), none);
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        const Index above = parent == none ? none : nearest_joint[parent];
        if (nearest_joint[node] == node) {
            children[above + 1].push_back(node);
            continue;
        }
        nearest_joint[node] = above;
        if (above != none && tips[above] == none && scene.nodes[node].mesh == none) {
            tips[above] = node;
        }
    }
    std::vector<Bone> bones;
    std::vector<Bone> pending;
    const auto add_children = [&](Index node, Index bone, std::size_t depth) {
        for (auto child = children[node + 1].rbegin(); child != children[node + 1].rend(); ++child) {
            const glm::vec3 offset =
                translation(rest[*child]) - (node == none ? glm::vec3(0.0F) : translation(rest[node]));
            pending.push_back({*child, bone, depth, rotation_of(rest[*child]), offset, {}, node == none});
        }
    };
    add_children(none, none, 0);
    while (!pending.empty()) {
        Bone& bone = bones.emplace_back(pending.back());
        pending.pop_back();
        if (const Index tip = tips[bone.node]; children[bone.node + 1].empty()) {
            bone.end_site = tip == none ? 0.5F * bone.offset : translation(rest[tip]) - translation(rest[bone.node]);
        }
        add_children(bone.node, static_cast<Index>(bones.size() - 1), bone.depth + 1);
    }
    return bones;
}

struct Timing {
    std::size_t frames = 1;
    double frame_time = 1.0 / 30;
};

/// The keys' own frames where they lie on a grid, and else about 30 a second.
Timing choose_timing(const Clip& clip, const std::filesystem::path& path) {
    constexpr double fastest_rate = 250;
    constexpr double most_frames = 1 << 22;
    const double length = duration(clip);
    if (length <= 0) {
        return {};
    }
    double shortest = length;
    double most_steps = 0;
    for (const Track& track : clip.tracks) {
        most_steps = std::max(most_steps, static_cast<double>(track.times.size() - 1));
        for (std::size_t key = 1; key < track.times.size(); ++key) {
            shortest = std::min<double>(shortest, track.times[key] - track.times[key - 1]);
        }
    }
    constexpr double slowest_rate = 23.9; // Film. Keys further apart than this are no frames, but poses to blend.
    const double rate = 1 / shortest >= slowest_rate && 1 / shortest <= fastest_rate ? 1 / shortest : 30;
    // Late times are coarse as floats, so a track with a key on every frame counts them better than the rate does.
    const bool every_frame = std::abs(most_steps - length * rate) < 0.05 * most_steps;
    const double steps = every_frame ? most_steps : std::max(1.0, std::round(length * rate));
    if (steps > most_frames) {
        fail(ErrorKind::limit, "{}: the clip would have more frames than the limit of {}", to_utf8(path), most_frames);
    }
    return {static_cast<std::size_t>(steps) + 1, length / steps};
}

/// Every frame holds every joint, so a few keys far apart could otherwise fill a disk.
void check_size(const Scene& scene, const Clip& clip, const Timing& timing, const std::filesystem::path& path) {
    constexpr std::uint64_t free_samples = 1U << 25U;
    constexpr std::uint64_t samples_a_key = 16;
    std::uint64_t most_samples = free_samples;
    for (const Track& track : clip.tracks) {
        most_samples += samples_a_key * track.times.size();
    }
    if (std::uint64_t{timing.frames} * scene.nodes.size() > most_samples) {
        fail(ErrorKind::limit, "{}: {} frames of {} nodes are more than the limit of {} together; shorten the clip",
             to_utf8(path), timing.frames, scene.nodes.size(), most_samples);
    }
}

/// Calls `visit` with each bone's offset from its parent, and its turn against its parent, frame after frame.
void play(const Scene& scene, const Clip& clip, const Timing& timing, std::span<const Bone> bones,
          const std::function<void(std::size_t, const glm::vec3&, const glm::quat&)>& visit) {
    Pose pose = default_pose(scene);
    std::vector<Affine> model(scene.nodes.size());
    std::vector<glm::quat> turns(bones.size());
    for (std::size_t frame = 0; frame < timing.frames; ++frame) {
        sample(scene, clip, static_cast<float>(static_cast<double>(frame) * timing.frame_time), pose);
        local_to_model(scene, pose, model);
        for (std::size_t i = 0; i < bones.size(); ++i) {
            const Bone& bone = bones[i];
            turns[i] = rotation_of(model[bone.node]) * glm::conjugate(bone.rest_rotation);
            if (bone.parent == none) {
                visit(i, translation(model[bone.node]), turns[i]);
            } else {
                const glm::quat back = glm::conjugate(turns[bone.parent]);
                visit(i, back * (translation(model[bone.node]) - translation(model[bones[bone.parent].node])),
                      back * turns[i]);
            }
        }
    }
}

/// Degrees about Z, X and Y, outermost first: of the many that give `rotation`, those nearest to `previous`.
glm::dvec3 euler_zxy(const glm::quat& rotation, const glm::dvec3& previous) {
    const glm::dmat3 m = glm::mat3_cast(glm::normalize(glm::dquat(rotation)));
    const double cosine_x = std::hypot(m[1][0], m[1][1]);
    const bool locked = cosine_x < 1e-7;
    const glm::dvec3 first =
        glm::degrees(glm::dvec3(locked ? std::atan2(m[0][1], m[0][0]) : std::atan2(-m[1][0], m[1][1]),
                                std::atan2(m[1][2], cosine_x), locked ? 0 : std::atan2(-m[0][2], m[2][2])));
    const auto unwrapped = [&](const glm::dvec3& angles) {
        return angles + 360.0 * glm::round((previous - angles) / 360.0);
    };
    const glm::dvec3 a = unwrapped(first);
    const glm::dvec3 b = unwrapped({first.x + 180, 180 - first.y, first.z + 180});
    return glm::distance(a, previous) <= glm::distance(b, previous) ? a : b;
}

/// To five decimals, which hides the rounding of floats.
void write_three(text::Writer& out, const glm::dvec3& values) {
    const glm::vec3 rounded = glm::round(values * 1e5) / 1e5;
    out << rounded.x << " " << rounded.y << " " << rounded.z;
}

void write_hierarchy(text::Writer& out, const Scene& scene, std::span<const Bone> bones) {
    const auto indent = [](std::size_t depth) { return std::string(std::min<std::size_t>(depth, 64), '\t'); };
    std::set<std::string> taken;
    out << "HIERARCHY\n";
    for (std::size_t i = 0; i < bones.size(); ++i) {
        const Bone& bone = bones[i];
        std::string name = text::plain_name(scene.nodes[bone.node].name, " {}\"");
        while (name.empty() || !taken.insert(name).second) {
            name += fmt::format("_{}", i);
        }
        const std::string tabs = indent(bone.depth);
        out << tabs << (bone.parent == none ? "ROOT " : "JOINT ") << name << "\n"
            << tabs << "{\n"
            << tabs << "\tOFFSET ";
        // Readers disagree on whether a position replaces the offset or is added to it, as in three.js.
        write_three(out, bone.parent == none ? glm::vec3(0.0F) : bone.offset * centimetres_per_metre);
        out << "\n" << tabs << (bone.slides ? "\tCHANNELS 6 Xposition Yposition Zposition" : "\tCHANNELS 3");
        out << " Zrotation Xrotation Yrotation\n";
        if (bone.end_site) {
            out << tabs << "\tEnd Site\n" << tabs << "\t{\n" << tabs << "\t\tOFFSET ";
            write_three(out, *bone.end_site * centimetres_per_metre);
            out << "\n" << tabs << "\t}\n";
        }
        const std::size_t next_depth = i + 1 < bones.size() ? bones[i + 1].depth : 0;
        for (std::size_t depth = bone.depth + 1; depth > next_depth; --depth) {
            out << indent(depth - 1) << "}\n";
        }
    }
}

Warnings losses(const Scene& scene, const Clip& clip, const std::string& file_name) {
    Warnings warnings;
    if (!scene.meshes.empty()) {
        warn(warnings, WarningKind::left_out, "{}: BVH holds only a skeleton and its motion; leaving out the meshes",
             file_name);
    }
    if (scene.clips.size() > 1) {
        warn(warnings, WarningKind::left_out, "{}: BVH holds one clip; writing {} and leaving out {} more", file_name,
             text::excerpt(clip.name), scene.clips.size() - 1);
    }
    const auto scales = [](const Track& track) {
        return track.property == Property::scale && track.interpolation != Interpolation::cubic &&
               std::ranges::any_of(track.values, [](float value) { return std::abs(value - 1) > 1e-3F; });
    };
    if (std::ranges::any_of(clip.tracks, scales)) {
        warn(warnings, WarningKind::approximated, "{}: BVH has no scale; the clip's scaling only moves the joints",
             file_name);
    }
    return warnings;
}

} // namespace

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& /*options*/) {
    const std::filesystem::path& path = output.path;
    std::vector<Bone> bones = order_bones(scene, local_to_model(scene, default_pose(scene)));
    if (bones.empty()) {
        fail(ErrorKind::unsupported, "{}: BVH holds only a skeleton, and there is none; rig the model first",
             to_utf8(path));
    }
    const Clip still;
    const Clip& clip = scene.clips.empty() ? still : scene.clips.front();
    const Timing timing = choose_timing(clip, path);
    check_size(scene, clip, timing, path);

    float longest_bone = 0;
    for (const Bone& bone : bones) {
        longest_bone = std::max(longest_bone, glm::length(bone.offset));
    }
    constexpr float least_slide = 1e-4F; // As a share of the longest bone; less is rounding.
    play(scene, clip, timing, bones, [&](std::size_t i, const glm::vec3& offset, const glm::quat&) {
        bones[i].slides = bones[i].slides || glm::distance(offset, bones[i].offset) > least_slide * longest_bone;
    });

    text::Writer out(output);
    write_hierarchy(out, scene, bones);
    out << "MOTION\nFrames: " << timing.frames << "\nFrame Time: " << static_cast<float>(timing.frame_time) << "\n";
    std::vector<glm::dvec3> angles(bones.size(), glm::dvec3(0.0));
    play(scene, clip, timing, bones, [&](std::size_t i, const glm::vec3& offset, const glm::quat& turn) {
        if (bones[i].slides) {
            write_three(out, offset * centimetres_per_metre);
            out << " ";
        }
        angles[i] = euler_zxy(turn, angles[i]);
        write_three(out, angles[i]);
        out << (i + 1 < bones.size() ? " " : "\n");
    });
    out.finish();
    return losses(scene, clip, to_utf8(path));
}

} // namespace sinew::bvh
