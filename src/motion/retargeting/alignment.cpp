#include "motion/retargeting/alignment.h"

#include "body/hull.h"
#include "body/reaching.h"
#include "geometry/signals.h"
#include "motion/retargeting/tuning.h"

namespace sinew::retargeting {
namespace {

using Axes = std::vector<glm::quat>;

glm::vec3 mirrored(const glm::vec3& vector) {
    return {-vector.x, vector.y, vector.z};
}

void set_branch(const Skeleton& skeleton, Index root, const glm::quat& value, Axes& axes) {
    for (const Index joint : branch(skeleton, root)) {
        axes[joint] = value;
    }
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

void align_limb(const Body& body, const Chain& chain, const Performance* performance, Axes& axes) {
    const Limb& limb = chain.limb;
    const glm::vec3 hinge = rest_hinge(body, chain);
    const glm::vec3 upper = body.skeleton.between(limb.upper, limb.lower);
    const glm::quat bend = swing(upper, body.skeleton.between(limb.lower, limb.end));
    axes[limb.upper] = basis(upper, hinge);
    axes[limb.lower] = bend * axes[limb.upper];
    const glm::vec3 seen = performance != nullptr ? observed_hinge(limb, *performance) : glm::vec3(0);
    const bool pose_is_sure = body.neutral || body.skeleton.has_flesh;
    if (glm::length(seen) > tuned::axes::seen_bend &&
        (!pose_is_sure || angle_between(seen, hinge) > tuned::axes::wrong_hinge)) {
        axes[limb.upper] = basis(upper, seen);
        axes[limb.lower] = body.neutral ? axes[limb.lower] : bend * axes[limb.upper];
    }
}

/// A hand's axes are those of a forearm that it continues with the thumb on the side to which the elbow folds.
glm::quat hand_axes(const Body& body, Index wrist, std::span<const Chain* const> fingers, const glm::quat& forearm) {
    const Skeleton& skeleton = body.skeleton;
    std::vector<glm::vec3> knuckles;
    glm::vec3 along(0);
    for (const Chain* finger : fingers) {
        if (finger->rank > 0) {
            along += knuckles.emplace_back(skeleton.between(wrist, finger->joints[0]));
        }
    }
    along = unit_or(along, forearm * leftward);
    const glm::quat straight = swing(forearm * leftward, along) * forearm;
    const glm::vec3 spread = knuckles.size() >= 2 ? across(knuckles.front() - knuckles.back(), along) : glm::vec3(0);
    if (glm::length(spread) > tuned::axes::knuckle_spread * skeleton[wrist].reach) {
        return basis(along, glm::cross(along, spread));
    }
    if (!fingers.empty() && fingers[0]->rank == 0) {
        const glm::vec3 normal = glm::cross(along, skeleton.between(wrist, fingers[0]->tip));
        if (angle_between(normal, straight * upward) > tuned::axes::wrong_palm) {
            return basis(along, normal);
        }
    }
    return straight;
}

/// The thumb is aligned as a whole, since skeletons disagree on where its first joint lies.
void align_hand(const Body& body, const Limb& arm, Axes& axes) {
    const Skeleton& skeleton = body.skeleton;
    std::vector<const Chain*> fingers = body.all(ChainKind::finger);
    std::erase_if(fingers, [&](const Chain* finger) { return !within(skeleton, finger->anchor, arm.end); });
    const glm::quat palm = hand_axes(body, arm.end, fingers, axes[arm.lower]);
    set_branch(skeleton, arm.end, palm, axes);
    for (const Chain* finger : fingers) {
        glm::quat before = palm;
        for (std::size_t i = 0; i < finger->joints.size(); ++i) {
            const Index next = i + 1 < finger->joints.size() && finger->rank > 0 ? finger->joints[i + 1] : finger->tip;
            if (finger->rank == 0 ? i == 0 : skeleton[next].node != none) {
                before = swing(before * leftward, skeleton.between(finger->joints[i], next)) * before;
            }
            axes[finger->joints[i]] = before;
        }
    }
}

/// How surely the foot lies flat in each frame: it is at its lowest, and does not turn.
Signal flatness(const Body& body, const Limb& leg, const Performance& performance) {
    const std::vector<Frame>& frames = performance.frames;
    Signal weights;
    for (const Frame& frame : frames) {
        weights.push_back(frame[leg.end].position.y / body.leg_length);
    }
    const float lowest = quantile(weights, tuned::axes::low_quantile);
    const auto span = static_cast<std::size_t>(std::ceil(performance.rate * tuned::axes::spin_window));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const glm::quat turn = frames[std::min(i + span, frames.size() - 1)][leg.end].turn *
                               glm::conjugate(frames[i - std::min(i, span)][leg.end].turn);
        const float spin = glm::length(glm::vec3(turn.x, turn.y, turn.z)) * performance.rate /
                           static_cast<float>(span) / tuned::axes::flat_spin;
        const float calm = 1 / (1 + spin * spin);
        weights[i] = calm * calm * std::exp(-std::max(0.0F, weights[i] - lowest) / tuned::axes::flat_height);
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
void align_foot(const Body& body, const Limb& leg, const Performance& performance, Axes& axes) {
    const Signal weights = flatness(body, leg, performance);
    const glm::vec3 shin = body.skeleton.between(leg.end, leg.lower);
    glm::vec3 expected = unit_or({shin.x, shin.y, 0}, upward);
    for (const Index joint : {leg.end, leg.toe}) {
        if (joint == none) {
            continue;
        }
        const glm::vec3 seen = observed_up(joint, performance, weights);
        const float most = body.neutral ? tuned::axes::neutral_foot : tuned::axes::posed_foot;
        expected = angle_between(seen, expected) < most ? seen : expected;
        axes[joint] =
            body.neutral ? swing(upward, expected) : basis(glm::cross(expected, ankle_to_ball(body, leg)), expected);
    }
}

/// A sculpt in mid-step has one foot flat, and the other is that one's mirror image, tilted.
void align_raised_foot(const Body& body, const Chain& leg, Axes& axes) {
    const Limb& other = body.chains[leg.twin].limb;
    if (body.skeleton.between(other.end, leg.limb.end).y > tuned::axes::raised_heel * body.leg_length) {
        set_branch(body.skeleton, leg.limb.end,
                   swing(mirrored(ankle_to_ball(body, other)), ankle_to_ball(body, leg.limb)), axes);
    }
}

/// In a pose that is not neutral, a person's back leans, and twists from the line of the hips to that of the shoulders.
void straighten_back(const Body& body, Axes& posture) {
    const Frame rest = rest_frame(body);
    const glm::vec3 back = unit_or(middle(body, rest, ChainKind::arm) - middle(body, rest, ChainKind::leg), upward);
    const auto square = [&](ChainKind kind) {
        return basis(unit_or(across(line_through(body, rest, kind), back), leftward), back);
    };
    const Joints spine = path(body.skeleton, leg_fork(body), body.chest());
    for (const Index joint : body.trunk().joints) {
        posture[joint] = square(ChainKind::leg);
    }
    for (std::size_t i = 1; i < spine.size(); ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(spine.size() - 1);
        set_branch(body.skeleton, spine[i], glm::slerp(square(ChainKind::leg), square(ChainKind::arm), share), posture);
    }
    if (const Chain* head = body.find(ChainKind::head); head != nullptr && body.skeleton.has_flesh) {
        set_branch(body.skeleton, head->joints[0], heading_of(square(ChainKind::arm) * forward), posture);
    }
}

/// With no neutral pose to go by, the head is taken to look level and where the chest does, on average.
glm::quat observed_head(const Body& body, Index head, const Performance& performance) {
    glm::vec3 left(0);
    glm::vec3 up(0);
    for (const Frame& frame : performance.frames) {
        const glm::vec3 trunk = unit(middle(body, frame, ChainKind::arm) - middle(body, frame, ChainKind::leg));
        left += glm::conjugate(frame[head].turn) * unit(line_through(body, frame, ChainKind::arm));
        up += glm::conjugate(frame[head].turn) * (trunk.y > tuned::axes::level_gaze ? upward : trunk);
    }
    return basis(left, up);
}

/// A tail or a snake that curls to one side is posed, and so are twins that differ.
void straighten_chain(const Body& body, const Chain& chain, Axes& posture) {
    const Skeleton& skeleton = body.skeleton;
    if (chain.kind == ChainKind::tail) {
        for (std::size_t i = 0; i < chain.joints.size(); ++i) {
            const glm::vec3 bone =
                skeleton.between(chain.joints[i], i + 1 < chain.joints.size() ? chain.joints[i + 1] : chain.tip);
            const glm::vec3 straight(
                0, bone.y, body.leg_length > 0 && bone.z > std::abs(bone.x) ? bone.z : -glm::length(horizontal(bone)));
            const glm::quat turn = body.leg_length > 0 ? swing(straight, bone) : heading_of(-bone);
            const float share = tuned::axes::curled.above(angle_between(straight, bone));
            set_branch(skeleton, chain.joints[i], glm::slerp(unturned, turn, share), posture);
        }
    } else if (chain.twin != none && !body.neutral && !(body.upright && chain.limb.upper != none) &&
               chain.kind != ChainKind::finger) {
        const Chain& twin = body.chains[chain.twin];
        const auto chord = [&](const Chain& each) {
            return each.limb.upper != none ? skeleton.between(each.limb.upper, each.limb.end)
                                           : skeleton.between(each.joints[0], each.tip);
        };
        set_branch(skeleton, chain.limb.upper != none ? chain.limb.upper : chain.joints[0],
                   swing(chord(chain) + mirrored(chord(twin)), chord(chain)), posture);
    }
}

} // namespace

AlignedBody align(Body body, const Performance* performance) {
    Axes posture(body.skeleton.joints.size(), unturned);
    const bool biped = is_biped(body);
    if (biped && !body.neutral) {
        straighten_back(body, posture);
        const Chain* head = body.find(ChainKind::head);
        if (performance != nullptr && head != nullptr && !body.skeleton.has_flesh) {
            set_branch(body.skeleton, head->joints[0], observed_head(body, head->joints[0], *performance), posture);
        }
    }
    for (const Chain& chain : body.chains) {
        straighten_chain(body, chain, posture);
    }
    Axes axes = posture;
    for (const Chain& chain : body.chains) {
        if (!biped || chain.limb.lower == none) {
            continue;
        }
        align_limb(body, chain, performance, axes);
        if (chain.kind == ChainKind::arm) {
            align_hand(body, chain.limb, axes);
        } else if (performance != nullptr && !body.skeleton.has_flesh && !body.stands_in_scene) {
            align_foot(body, chain.limb, *performance, axes);
        } else if (!body.neutral && chain.twin != none) {
            align_raised_foot(body, chain, axes);
        }
    }
    return {std::move(body), std::move(axes), std::move(posture)};
}

Index palm_joint(const Body& body, const Limb& arm) {
    const Skeleton& skeleton = body.skeleton;
    Index palm = arm.end;
    for (const Index joint : skeleton[arm.end].children) {
        const Joint& child = skeleton[joint];
        if (skeleton.distance(arm.end, joint) < tuned::axes::same_joint * body.leg_length &&
            child.meaning.part != Part::thumb && child.reach > 0 &&
            (palm == arm.end || child.reach > skeleton[palm].reach)) {
            palm = joint;
        }
    }
    return palm;
}

Index leg_fork(const Body& body) {
    const Chain* left = is_biped(body) ? body.find(ChainKind::leg, BodySide::left) : nullptr;
    const Index fork =
        left != nullptr ? common_ancestor(body.skeleton, left->limb.upper, body.chains[left->twin].limb.upper) : none;
    return std::ranges::count(body.trunk().joints, fork) > 0 ? fork : body.pelvis();
}

} // namespace sinew::retargeting
