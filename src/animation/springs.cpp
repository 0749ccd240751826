// Each tip is integrated and then put back at its bone's length, from the root of a chain outwards. At 60 steps a
// second, and without damping, this is the step of VRM's spring bones.
#include "geometry/rotations.h"
#include "platform/fail.h"

#include <sinew/springs.h>

namespace sinew {
namespace {

constexpr float longest_spring_step = 0.1F; ///< Seconds. After a stall, the swing goes on from where it was.
constexpr float resting_speed = 0.01F;      ///< Bone lengths a second.

glm::mat3 axes_of(const Affine& affine) {
    return glm::transpose(glm::mat3(affine.rows[0], affine.rows[1], affine.rows[2]));
}

/// A bone in the world, whose tip can only move over a sphere.
struct SwingingBone {
    glm::vec3 root;
    glm::vec3 posed; ///< Its direction.
    float length;

    [[nodiscard]] glm::vec3 towards(const glm::vec3& point) const {
        return root + unit_or(point - root, posed) * length;
    }

    [[nodiscard]] glm::vec3 outside(const glm::vec3& start, const glm::vec3& end, float radius,
                                    const glm::vec3& tip) const {
        const glm::vec3 along = end - start;
        const float squared = glm::dot(along, along);
        const glm::vec3 core =
            start + along * (squared > 0 ? std::clamp(glm::dot(tip - start, along) / squared, 0.0F, 1.0F) : 0);
        const glm::vec3 away = tip - core;
        return glm::dot(away, away) < radius * radius ? towards(core + unit_or(away, posed) * radius) : tip;
    }

    /// The nearest place that is no lower than `height`. A bone whose root is under it lies level.
    [[nodiscard]] glm::vec3 above(float height, const glm::vec3& tip) const {
        const float rise = std::min(height - root.y, 0.0F);
        if (tip.y >= root.y + rise) {
            return tip;
        }
        const glm::vec3 way = unit_or(horizontal(tip - root), unit_or(horizontal(posed), -forward));
        return root + upward * rise + way * std::sqrt(std::max(length * length - rise * rise, 0.0F));
    }
};

} // namespace

SpringSolver::SpringSolver(const Scene& scene, Springs springs)
    : scene_(&scene), springs_(std::move(springs)), model_(local_to_model(scene, default_pose(scene))) {
    const auto check = [&scene](Index node) {
        if (node < 0 || node >= std::ssize(scene.nodes)) {
            fail(ErrorKind::bad_argument, "a spring names node {}, but the scene has {}", node, scene.nodes.size());
        }
    };
    std::vector<SpringJoint>& joints = springs_.joints;
    std::ranges::stable_sort(joints, {}, &SpringJoint::node);
    const auto same_node = [](const SpringJoint& a, const SpringJoint& b) { return a.node == b.node; };
    joints.erase(std::unique(joints.begin(), joints.end(), same_node), joints.end());
    std::vector<bool> moves(scene.nodes.size());
    for (const SpringJoint& joint : joints) {
        check(joint.node);
        check(joint.centre == none ? joint.node : joint.centre);
        for (const SpringCollider& collider : joint.colliders) {
            check(collider.node);
        }
        moves[joint.node] = true;
        const glm::vec3 support = glm::inverse(axes_of(model_[joint.node])) * -joint.gravity;
        tips_.push_back({.support = joint.hanging ? unit(support) : glm::vec3(0)});
    }
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (moves[node] || (scene.nodes[node].parent != none && moves[scene.nodes[node].parent])) {
            moves[node] = true;
            moved_.push_back(node);
        }
    }
}

bool SpringSolver::advance(float seconds, Pose& pose, const Affine& placement) {
    if (tips_.empty()) {
        return false;
    }
    local_to_model(*scene_, pose, model_, placement);
    for (std::size_t i = 0; i < tips_.size(); ++i) {
        tips_[i].posed = transform_point(model_[springs_.joints[i].node], springs_.joints[i].tip);
        tips_[i].pointing = unit(tips_[i].posed - translation(model_[springs_.joints[i].node]));
    }
    const float step = started_ && seconds > 0 ? std::min(seconds, longest_spring_step) : 0;
    bool swinging = !started_;
    std::size_t next = 0;
    for (const Index node : moved_) {
        const Index parent = scene_->nodes[node].parent;
        const Affine& above = parent == none ? placement : model_[parent];
        model_[node] = above * to_affine(pose.locals[node]);
        if (next < tips_.size() && springs_.joints[next].node == node) {
            swinging |= swing_joint(springs_.joints[next], tips_[next], step, pose.locals[node]);
            model_[node] = above * to_affine(pose.locals[node]);
            ++next;
        }
    }
    started_ = true;
    return swinging;
}

bool SpringSolver::swing_joint(const SpringJoint& joint, Tip& tip, float seconds, Transform& local) {
    const glm::mat3 axes = axes_of(model_[joint.node]);
    const SwingingBone bone{translation(model_[joint.node]), unit(axes * joint.tip), glm::length(axes * joint.tip)};
    const Affine centre = joint.centre == none ? Affine{} : model_[joint.centre];
    const glm::mat3 from_centre = axes_of(centre);
    const glm::mat3 to_centre = joint.centre == none ? from_centre : glm::inverse(from_centre);

    const glm::vec3 was = started_ ? transform_point(centre, tip.position) : tip.posed;
    const glm::vec3 carried = started_ ? tip.posed - transform_point(centre, tip.was_posed) : glm::vec3(0);
    glm::vec3 velocity = started_ ? from_centre * tip.velocity : glm::vec3(0);
    glm::vec3 now = was + carried;
    if (seconds > 0) {
        velocity = glm::mix(carried / seconds, velocity, std::exp(-joint.damping * seconds));
        velocity *= std::exp(-joint.drag * seconds);
        const glm::vec3 pull = glm::mix(bone.posed, tip.pointing, joint.poise);
        const glm::vec3 support = unit(axes * tip.support) * glm::length(joint.gravity);
        now = was + seconds * (velocity + seconds * (joint.stiffness * pull + joint.gravity + support));
    }
    now = bone.towards(now);
    for (const SpringCollider& collider : joint.colliders) {
        const Affine& place = model_[collider.node];
        now = bone.outside(transform_point(place, collider.start), transform_point(place, collider.end),
                           collider.radius + joint.radius, now);
    }
    if (springs_.floor) {
        now = bone.above(*springs_.floor + joint.radius, now);
    }
    velocity = seconds > 0 ? (now - was) / seconds : velocity;

    tip.position = to_centre * (now - translation(centre));
    tip.was_posed = to_centre * (tip.posed - translation(centre));
    tip.velocity = to_centre * velocity;
    const glm::vec3 aim = local.scale * (glm::inverse(axes) * (now - bone.root));
    if (!std::isfinite(glm::length(tip.velocity) + glm::length(tip.position) + glm::length(aim))) {
        tip = {.support = tip.support}; // A scale of 0 or an overflow. It starts again from the next sound pose.
        return false;
    }
    local.rotation = glm::normalize(local.rotation * swing(local.scale * joint.tip, aim));
    return glm::length(velocity) > resting_speed * bone.length;
}

} // namespace sinew
