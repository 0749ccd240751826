#include "alignment.h"

#include "signals.h"

namespace sinew::retargeting {
namespace {

/// The axis about which an elbow or a knee folds: the one that it is bent about, where it clearly is. A straight elbow
/// folds forward, in a T-pose as in an A-pose, and a straight knee folds back.
glm::vec3 rest_hinge(const Figure& figure, std::size_t i) {
    const Limb& limb = figure.limb(i);
    const glm::vec3 upper = unit(figure.skeleton.between(limb.upper, limb.lower));
    const glm::vec3 lower = unit(figure.skeleton.between(limb.lower, limb.end));
    const glm::vec3 sideways = i == left_arm ? leftward : -leftward;
    const glm::vec3 fold = i < left_leg ? swing(sideways, upper) * forward : swing(-upward, upper) * -forward;
    const glm::vec3 usual = unit(glm::cross(upper, fold));
    const glm::vec3 bend = glm::cross(upper, lower);
    if (figure.anatomy.quadruped) { // Either way round, since a leg's middle joint may be an elbow, a wrist or a hock.
        return std::abs(bend.x) > 0.08F ? leftward * glm::sign(bend.x) : usual;
    }
    const float sure = ramp(12 * degree, 28 * degree, angle_between(upper, lower));
    return unit_or(glm::mix(usual, unit(bend), sure), usual);
}

/// The mean axis that the limb is seen to fold about. Its length is the mean sine of the bend.
glm::vec3 observed_hinge(const Limb& limb, const Performance& performance) {
    glm::vec3 sum(0);
    for (const Frame& frame : performance.frames) {
        const glm::vec3 upper = unit(frame[limb.lower].position - frame[limb.upper].position);
        const glm::vec3 lower = unit(frame[limb.end].position - frame[limb.lower].position);
        sum += glm::conjugate(frame[limb.upper].turn) * glm::cross(upper, lower);
    }
    return sum / static_cast<float>(performance.frames.size());
}

void align_limb(const Figure& figure, std::size_t i, const Performance* performance, Axes& axes) {
    const Limb& limb = figure.limb(i);
    const glm::vec3 upper = figure.skeleton.between(limb.upper, limb.lower);
    const glm::quat bend = swing(upper, figure.skeleton.between(limb.lower, limb.end));
    axes[limb.upper] = basis(upper, rest_hinge(figure, i));
    axes[limb.lower] = bend * axes[limb.upper];
    const glm::vec3 seen = performance != nullptr ? observed_hinge(limb, *performance) : glm::vec3(0);
    if (glm::length(seen) > 0.2F && (!figure.neutral || angle_between(seen, rest_hinge(figure, i)) > 50 * degree)) {
        axes[limb.upper] = basis(upper, seen);
        axes[limb.lower] = figure.neutral ? axes[limb.lower] : bend * axes[limb.upper];
    }
}

/// A hand's axes are those of a forearm that it continues with the thumb on the side to which the elbow folds.
glm::quat hand_axes(const Figure& figure, std::size_t side, const glm::quat& forearm) {
    const Skeleton& skeleton = figure.skeleton;
    const Hand& hand = figure.anatomy.hands[side];
    const Index wrist = figure.limb(side).end;
    std::vector<glm::vec3> knuckles;
    glm::vec3 along(0);
    for (const Finger& finger : std::span(hand).subspan(1)) {
        if (finger.joints[0] != none) {
            knuckles.push_back(skeleton.between(wrist, finger.joints[0]));
            along += knuckles.back();
        }
    }
    along = unit_or(along, forearm * leftward);
    const glm::quat straight = swing(forearm * leftward, along) * forearm;
    const glm::vec3 spread = knuckles.size() >= 2 ? across(knuckles.front() - knuckles.back(), along) : glm::vec3(0);
    if (glm::length(spread) > 0.05F * skeleton[wrist].reach) {
        return basis(along, glm::cross(along, spread));
    }
    if (hand[0].joints[0] != none) { // A thumb alone stands out of the palm's plane, so it only mends a gross error.
        const glm::vec3 thumb = skeleton.between(wrist, main_chain(skeleton, hand[0].joints[0]).back());
        if (angle_between(glm::cross(along, thumb), straight * upward) > 65 * degree) {
            return basis(along, glm::cross(along, thumb));
        }
    }
    return straight;
}

/// The thumb is aligned as a whole, since skeletons disagree on where its first joint lies.
void align_hand(const Figure& figure, std::size_t side, Axes& axes) {
    const Skeleton& skeleton = figure.skeleton;
    const Limb& arm = figure.limb(side);
    const glm::quat palm = hand_axes(figure, side, axes[arm.lower]);
    for (const Index joint : branch(skeleton, arm.end)) {
        axes[joint] = palm;
    }
    if (const Index thumb = figure.anatomy.hands[side][0].joints[0]; thumb != none) {
        const glm::vec3 line = skeleton.between(thumb, main_chain(skeleton, thumb).back());
        for (const Index joint : branch(skeleton, thumb)) {
            axes[joint] = swing(palm * leftward, line) * palm;
        }
    }
    for (const Finger& finger : std::span(figure.anatomy.hands[side]).subspan(1)) {
        glm::quat before = palm;
        for (const Index joint : finger.joints) {
            if (joint == none) {
                break;
            }
            const Joints chain = main_chain(skeleton, joint);
            if (chain.size() > 1 && skeleton[chain[1]].node != none) {
                before = swing(before * leftward, skeleton.between(joint, chain[1])) * before;
            }
            axes[joint] = before;
        }
    }
}

/// How surely the foot lies flat in each frame: it is at its lowest, and does not turn.
Signal flatness(const Figure& figure, const Limb& leg, const Performance& performance) {
    constexpr float height_scale = 0.025F; // Leg lengths.
    constexpr float spin_scale = 0.5F;     // Radians a second.
    const std::vector<Frame>& frames = performance.frames;
    Signal weights;
    for (const Frame& frame : frames) {
        weights.push_back(frame[leg.end].position.y / figure.leg_length);
    }
    const float lowest = quantile(weights, 0.05F);
    const auto span = static_cast<std::size_t>(std::ceil(performance.rate / 40));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const glm::quat turn = frames[std::min(i + span, frames.size() - 1)][leg.end].turn *
                               glm::conjugate(frames[i - std::min(i, span)][leg.end].turn);
        const float spin = glm::length(glm::vec3(turn.x, turn.y, turn.z)) * performance.rate / static_cast<float>(span);
        const float calm = 1 / (1 + spin * spin / (spin_scale * spin_scale));
        weights[i] = calm * calm * std::exp(-std::max(0.0F, weights[i] - lowest) / height_scale);
    }
    return weights;
}

/// The direction in the joint that points up while the foot is flat.
glm::vec3 observed_up(Index joint, const Performance& performance, const Signal& weights) {
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        sum += weights[i] * (glm::conjugate(performance.frames[i][joint].turn) * upward);
    }
    return unit_or(sum, upward);
}

/// A skeleton without flesh was never made to stand on a floor: its zero pose may splay the legs, with the feet on
/// their edges, or point the toes. Its steps show how the feet lie flat.
void align_foot(const Figure& figure, const Limb& leg, const Performance& performance, Axes& axes) {
    const Signal weights = flatness(figure, leg, performance);
    const glm::vec3 shin = figure.skeleton.between(leg.end, leg.lower);
    glm::vec3 expected = unit_or({shin.x, shin.y, 0}, upward);
    for (const Index joint : {leg.end, leg.toe}) {
        if (joint == none) {
            continue;
        }
        const glm::vec3 seen = observed_up(joint, performance, weights);
        expected = angle_between(seen, expected) < (figure.neutral ? 40 : 100) * degree ? seen : expected;
        axes[joint] = figure.neutral ? swing(upward, expected)
                                     : basis(glm::cross(expected, ankle_to_ball(figure, leg)), expected);
    }
}

/// In a pose that is not neutral, the back twists from the line of the hips to that of the shoulders.
void align_twisted_trunk(const Figure& figure, Axes& axes) {
    const glm::quat shoulders = basis(line_through(figure, rest_frame(figure), left_arm), upward);
    const Joints spine = path(figure.skeleton, figure.anatomy.spine, figure.anatomy.chest);
    for (std::size_t i = 0; i < spine.size(); ++i) {
        const glm::quat here =
            glm::slerp(unturned, shoulders, static_cast<float>(i + 1) / static_cast<float>(spine.size()));
        for (const Index joint : branch(figure.skeleton, spine[i])) {
            axes[joint] = here;
        }
    }
}

/// With no neutral pose to go by, the head is taken to look level and where the chest does, on average.
void align_head(const Figure& figure, const Performance& performance, Axes& axes) {
    const Index head = figure.anatomy.head;
    glm::vec3 left(0);
    glm::vec3 up(0);
    for (const Frame& frame : performance.frames) {
        const glm::vec3 trunk = unit(middle(figure, frame, left_arm) - middle(figure, frame, left_leg));
        left += glm::conjugate(frame[head].turn) * unit(line_through(figure, frame, left_arm));
        up += glm::conjugate(frame[head].turn) * (trunk.y > 0.7F ? upward : trunk);
    }
    axes[head] = basis(left, up);
}

} // namespace

Axes align(const Figure& figure, const Performance* performance) {
    Axes axes(figure.skeleton.joints.size(), unturned);
    const bool biped = !figure.anatomy.quadruped;
    if (biped && !figure.neutral) {
        align_twisted_trunk(figure, axes);
        if (performance != nullptr && figure.anatomy.head != none) {
            align_head(figure, *performance, axes);
        }
    }
    for (std::size_t i = left_arm; i <= right_leg; ++i) {
        align_limb(figure, i, biped ? performance : nullptr, axes);
        if (biped && i < left_leg) {
            align_hand(figure, i, axes);
        } else if (biped && performance != nullptr && !(figure.neutral && figure.skeleton.has_flesh)) {
            align_foot(figure, figure.limb(i), *performance, axes);
        }
    }
    return axes;
}

void forget_frozen_collar_bones(Figure& figure, const Performance& performance) {
    for (Limb& limb : figure.anatomy.limbs) {
        const Index parent = limb.girdle == none ? none : figure.skeleton[limb.girdle].parent;
        const auto frozen = [&](const Frame& frame) {
            return std::abs(glm::dot(frame[limb.girdle].turn, frame[parent].turn)) > std::cos(0.2F * degree);
        };
        if (parent != none && std::ranges::all_of(performance.frames, frozen)) {
            limb.girdle = none;
        }
    }
}

Index palm_joint(const Figure& figure, const Limb& arm) {
    Index palm = arm.end;
    for (const Index joint : figure.skeleton[arm.end].children) {
        const Joint& child = figure.skeleton[joint];
        if (figure.skeleton.distance(arm.end, joint) < 1e-3F * figure.leg_length && child.name.part != Part::thumb &&
            child.reach > 0 && (palm == arm.end || child.reach > figure.skeleton[palm].reach)) {
            palm = joint;
        }
    }
    return palm;
}

glm::vec3 ankle_to_ball(const Figure& figure, const Limb& leg) {
    if (leg.toe != none) {
        return figure.skeleton.between(leg.end, leg.toe);
    }
    const glm::vec3 foot = figure.skeleton.between(leg.end, main_chain(figure.skeleton, leg.end).back());
    const glm::vec3 usual = glm::vec3(0, -0.07F, 0.15F) * (figure.anatomy.quadruped ? 0.0F : figure.leg_length);
    return glm::length(foot) > 0.03F * figure.leg_length ? foot : usual;
}

} // namespace sinew::retargeting
