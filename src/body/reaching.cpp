#include "body/reaching.h"

#include "body/tuning.h"

#include <sinew/ik.h>

namespace sinew {

// A straight elbow folds forward, in a T-pose as in an A-pose, and a straight knee folds back.
glm::vec3 rest_hinge(const Body& body, const Chain& chain) {
    namespace posture = body_tuning::posture;
    const Limb& limb = chain.limb;
    const Index knee = limb.lower != none ? limb.lower : limb.end;
    const glm::vec3 upper = unit(body.skeleton.between(limb.upper, knee));
    const glm::vec3 lower = unit(body.skeleton.between(knee, limb.end));
    const glm::vec3 sideways = chain.side == BodySide::left ? leftward : -leftward;
    const glm::vec3 fold =
        chain.kind == ChainKind::arm ? swing(sideways, upper) * forward : swing(-upward, upper) * -forward;
    const glm::vec3 usual = unit_or(glm::cross(upper, fold), leftward);
    const glm::vec3 bend = glm::cross(upper, lower);
    if (!body.upright) { // Either way round, since a leg's middle joint may be an elbow, a wrist or a hock.
        const bool sagittal = std::abs(bend.x) > std::abs(bend.y) + std::abs(bend.z);
        return glm::length(bend) > posture::least_fold ? (sagittal ? leftward * glm::sign(bend.x) : unit(bend)) : usual;
    }
    const float sure = limb.lower != none ? ramp(posture::straight, posture::bent, angle_between(upper, lower)) : 0.0F;
    return unit_or(glm::mix(usual, unit(bend), sure), usual);
}

LimbSolver::LimbSolver(const Body& body, const Chain& chain) : LimbSolver(body, chain, rest_hinge(body, chain)) {}

LimbSolver::LimbSolver(const Body& body, const Chain& chain, const glm::vec3& hinge)
    : hinge_(hinge), strict_hinge_(!body.upright) {
    const Skeleton& skeleton = body.skeleton;
    const Limb& limb = chain.limb;
    joints_ = body.upright || limb.lower == none ? Joints() : path(skeleton, limb.upper, limb.end);
    if (joints_.size() <= 3) {
        joints_ = {limb.upper, limb.lower, limb.end};
        std::erase(joints_, none);
    }
    creases_.assign(joints_.size(), glm::vec3(0));
    for (std::size_t i = 1; i + 1 < joints_.size(); ++i) {
        creases_[i] = unit(
            glm::cross(skeleton.between(joints_[i - 1], joints_[i]), skeleton.between(joints_[i], joints_[i + 1])));
    }
    std::vector<Index> part_of(skeleton.joints.size(), none);
    parts_.resize(joints_.size());
    for (const Index joint : skeleton.order) {
        const auto own = std::ranges::find(joints_, joint);
        const bool starts_part = own != joints_.end() && (joint != limb.end || skeleton[joint].use != JointUse::end);
        const Index parent = skeleton[joint].parent;
        part_of[joint] =
            starts_part ? static_cast<Index>(own - joints_.begin()) : (parent == none ? none : part_of[parent]);
        if (part_of[joint] != none) {
            parts_[part_of[joint]].push_back(joint);
        }
    }
}

std::vector<glm::quat> LimbSolver::bend_hinge(const Frame& frame, const glm::vec3& goal) const {
    const glm::vec3 root = frame[joints_.front()].position;
    const glm::vec3 knee = frame[joints_[joints_.size() - 2]].position;
    const glm::vec3 end = frame[joints_.back()].position;
    // A bent limb stays in its plane. Near straight, that plane is noise and the anatomy decides.
    const glm::vec3 bend = strict_hinge_ ? glm::vec3(0) : glm::cross(unit(knee - root), unit(end - knee));
    const glm::vec3 hinge = frame[joints_.front()].turn * hinge_;
    const glm::vec3 axis = body_tuning::posture::own_hinge * hinge +
                           bend * ramp(0, body_tuning::posture::plane_agrees, glm::dot(bend, hinge));
    const TwoBoneTurns turns = solve_two_bones({root, knee, end, goal, axis});
    return {turns.upper, turns.lower};
}

// All bends grow or shrink together, which keeps the zigzag of a stifle and a hock. Bisection finds by how much.
std::vector<glm::quat> LimbSolver::fold_all(const Frame& frame, const glm::vec3& goal) const {
    namespace folding = body_tuning::folding;
    const auto bone = [&](std::size_t i) { return frame[joints_[i + 1]].position - frame[joints_[i]].position; };
    std::vector<glm::vec3> bends(joints_.size() - 1, glm::vec3(0));
    std::vector<glm::vec3> folds = bends;
    float most = folding::most;
    for (std::size_t i = 1; i < bends.size(); ++i) {
        const float angle = angle_between(bone(i - 1), bone(i));
        bends[i] = angle * unit(glm::cross(bone(i - 1), bone(i)));
        folds[i] = bends[i] +
                   frame[joints_[i]].turn * creases_[i] * (folding::crease * (1 - ramp(0, 2 * folding::crease, angle)));
        most = std::min(most,
                        std::max(folding::tightest - angle, 0.0F) / std::max(glm::length(folds[i]), folding::crease));
    }
    std::vector<glm::quat> turns(bends.size(), unturned);
    const auto chord = [&](float amount) {
        glm::vec3 sum = bone(0);
        for (std::size_t i = 1; i < turns.size(); ++i) {
            const glm::vec3 change = amount * (amount < 0 ? bends[i] : folds[i]);
            turns[i] = turns[i - 1] * turn_by(change);
            sum += turns[i] * bone(i);
        }
        return sum;
    };
    const glm::vec3 wanted = goal - frame[joints_.front()].position;
    glm::vec2 range = glm::length(chord(0)) > glm::length(wanted) ? glm::vec2(0, most) : glm::vec2(-1, 0);
    for (int step = 0; step < folding::steps; ++step) {
        const float middle = (range.x + range.y) / 2;
        range[glm::length(chord(middle)) > glm::length(wanted) ? 0 : 1] = middle;
    }
    const glm::quat aim = swing(chord((range.x + range.y) / 2), wanted);
    for (glm::quat& turn : turns) {
        turn = aim * turn;
    }
    return turns;
}

void LimbSolver::reach(Frame& frame, const glm::vec3& goal) const {
    const std::vector<glm::quat> turns = joints_.size() > 3 ? fold_all(frame, goal) : bend_hinge(frame, goal);
    glm::vec3 from = frame[joints_.front()].position;
    glm::vec3 to = from;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const glm::quat turn = i + 1 < parts_.size() ? turns[i] : unturned;
        const glm::vec3 next = frame[joints_[std::min(i + 1, joints_.size() - 1)]].position;
        for (const Index joint : parts_[i]) {
            frame[joint] = {turn * frame[joint].turn, to + turn * (frame[joint].position - from)};
        }
        to += turn * (next - from);
        from = next;
    }
}

} // namespace sinew
