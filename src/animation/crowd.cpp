#include "platform/fail.h"
#include "platform/parallel.h"

#include <sinew/crowd.h>

namespace sinew {
namespace {

/// The nodes that one thread poses at a time: about 40 microseconds, several times what waking it costs.
constexpr std::size_t nodes_at_a_time = 4096;

void check_member(const CrowdMember& member, std::size_t position, Index clips) {
    for (const Index clip : {member.clip, member.next_clip}) {
        if (clip < none || clip >= clips) {
            fail(ErrorKind::bad_argument, "member {} of the crowd plays clip {}, but the scene has only {}", position,
                 clip, clips);
        }
    }
    const auto& [x, y, z] = member.placement.rows;
    if (glm::dot(glm::vec3(x), glm::cross(glm::vec3(y), glm::vec3(z))) < 0) {
        fail(ErrorKind::bad_argument, "the placement of member {} of the crowd mirrors it", position);
    }
}

void add_placed(Bounds& all, const Bounds& box, const Affine& placement) {
    const glm::vec3 centre = transform_point(placement, box.centre());
    glm::vec3 reach;
    for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = 0.5F * glm::dot(glm::abs(glm::vec3(placement.rows[axis])), box.size());
    }
    all.add(centre - reach);
    all.add(centre + reach);
}

} // namespace

Crowd::Crowd(const Scene& scene)
    : scene_(&scene), default_bounds_(sinew::bounds(scene, default_pose(scene))), first_matrices_(scene.nodes.size()) {
    clips_.reserve(scene.clips.size());
    for (const Clip& clip : scene.clips) {
        clips_.emplace_back(scene, clip);
    }
    std::vector<std::size_t> palette_starts;
    for (const Skin& skin : scene.skins) {
        palette_starts.push_back(stride_);
        stride_ += skin.joints.size();
    }
    for (Index index = 0; index < std::ssize(scene.nodes); ++index) {
        if (const Node& node = scene.nodes[index]; node.skin != none) {
            first_matrices_[index] = palette_starts[node.skin];
        } else if (node.mesh != none) {
            first_matrices_[index] = stride_++;
            rigid_nodes_.push_back(index);
        }
    }
}

void Crowd::pose(std::span<const CrowdMember> members) {
    Bounds all;
    for (std::size_t i = 0; i < members.size(); ++i) {
        check_member(members[i], i, static_cast<Index>(clips_.size()));
        add_placed(all, default_bounds_, members[i].placement);
    }
    const std::size_t nodes = scene_->nodes.size();
    const std::size_t run = std::max<std::size_t>(nodes_at_a_time / (nodes + 1), 1);
    while (scratches_.size() * run < members.size()) {
        scratches_.push_back({Mixer(*scene_), std::vector<Affine>(nodes)});
    }
    matrices_.resize(members.size() * stride_);
    size_ = members.size();
    bounds_ = all;
    parallel_for(members.size(), run, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            pose_member(members[i], scratches_[begin / run], std::span(matrices_).subspan(i * stride_, stride_));
        }
    });
}

void Crowd::pose_member(const CrowdMember& member, Scratch& scratch, std::span<Affine> matrices) const {
    const auto clip = [this](Index index) { return index == none ? nullptr : &clips_[index]; };
    const std::array<ClipLayer, 2> layers{
        {{clip(member.clip), member.time}, {clip(member.next_clip), member.next_time, member.fade}}};
    scratch.mixer.mix(layers, scratch.model, member.placement);
    for (const Skin& skin : scene_->skins) {
        make_palette(skin, scratch.model, matrices.first(skin.joints.size()));
        matrices = matrices.subspan(skin.joints.size());
    }
    for (std::size_t i = 0; i < rigid_nodes_.size(); ++i) {
        matrices[i] = scratch.model[rigid_nodes_[i]];
    }
}

} // namespace sinew
