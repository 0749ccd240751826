// Stands up an animal that was modelled sitting or in flight, so that all its motions start from a body on its feet.
#include "creature.h"

namespace sinew::motions::creature {
namespace {

constexpr struct {
    float low_hips = 0.7F;        // Of the shoulders' height: lower hips sit,
    float folded_hind = 1.4F;     // if their legs are this many times as long as they are high,
    float low_rump = 0.12F;       // or if the rump is within this share of the shoulders' height from the floor,
    float straight_fore = 0.8F;   // and the forelegs stand at this share of their reach. A frog's do not.
    float level_hips = 0.97F;     // Of the shoulders' height, once it stands.
    float stretch = 0.88F;        // Of its reach, what a hind leg has then at most.
    float lengthening = 2.2F;     // The most for a hind leg whose folds were one mass in the mesh, and got no bones.
    float neck = 0.5F;            // The share of the trunk's turn that the neck undoes. The head undoes it all.
    float trailing = 35 * degree; // Legs that point so nearly backwards are in flight, though they touch the floor.
    glm::vec3 toes{0, -0.3F, 1};  // The way from the ankle to the toes of a foot that is put down.
} rising;

/// Makes `frame` the body's pose.
void adopt(const Frame& frame, Body& body, std::vector<Hull>& flesh) {
    float top = 0;
    for (Hull& hull : flesh) {
        for (HullPoint& point : hull) {
            point.position = place(body, point, frame);
            top = std::max(top, point.position.y);
        }
    }
    for (Index index = 0; index < body.skeleton.size(); ++index) {
        Joint& joint = body.skeleton.joints[index];
        joint.centre = frame[index].position + frame[index].turn * (joint.centre - joint.position);
        joint.position = frame[index].position;
        joint.axes = glm::mat3_cast(frame[index].turn) * joint.axes;
        top = std::max(top, joint.position.y);
    }
    body.height = top;
    const glm::vec3 back = body.skeleton.between(body.pelvis(), body.chest());
    body.upright = body.upright && std::abs(back.y) >= std::abs(back.z);
}

/// Turns the trunk about the shoulders until the hips are at `height`.
Frame raise_hips(const Body& body, Index hind, Index fore, float height) {
    const glm::vec3 back = body.skeleton.between(hind, fore);
    const glm::vec3 shoulder = body.skeleton.at(fore);
    const float angle = std::atan2(back.y, back.z) -
                        std::asin(std::clamp((shoulder.y - height) / std::hypot(back.y, back.z), -1.0F, 1.0F));
    Frame frame = rest_frame(body);
    turn_branch(body, body.root, glm::angleAxis(angle, leftward), frame);
    shift(frame, shoulder - frame[fore].position);
    return frame;
}

/// Draws the joints of a leg apart, until it is `factor` times as long.
void lengthen(const Body& body, const Leg& leg, float factor, Frame& frame) {
    Joints joints = leg.joints;
    if (leg.foot != none) {
        joints.push_back(leg.foot);
    }
    for (std::size_t i = 1; i < joints.size(); ++i) {
        const glm::vec3 gained = (factor - 1) * (frame[joints[i]].position - frame[joints[i - 1]].position);
        for (const Index joint : branch(body.skeleton, joints[i])) {
            frame[joint].position += gained;
        }
    }
}

void rise_from_sitting(Body& body, std::vector<Hull>& flesh) {
    const std::vector<Leg> legs = find_legs(body, flesh);
    const auto hind = std::ranges::find(legs, 0.0F, &Leg::fore);
    const auto fore = std::ranges::find(legs, 1.0F, &Leg::fore);
    if (hind == legs.end() || fore == legs.end()) {
        return;
    }
    const glm::vec3 hip = body.skeleton.at(hind->joints.front());
    const glm::vec3 shoulder = body.skeleton.at(fore->joints.front());
    const bool folded = hind->reach >= rising.folded_hind * (hip.y - hind->end.y) ||
                        lowest_point(body, flesh[body.pelvis()], rest_frame(body)) < rising.low_rump * shoulder.y;
    if (hip.y >= rising.low_hips * shoulder.y || !folded ||
        shoulder.y - fore->end.y < rising.straight_fore * fore->reach || shoulder.z <= hip.z) {
        return;
    }
    const float ankle = hind->end.y - hind->sole.y;
    const float own = std::max(rising.stretch * hind->reach, 1e-3F * body.size);
    const float factor = hind->foot == none
                             ? 1.0F
                             : std::clamp((rising.level_hips * shoulder.y - ankle) / own, 1.0F, rising.lengthening);
    Frame frame = raise_hips(body, hind->joints.front(), fore->joints.front(),
                             std::min(rising.level_hips * shoulder.y, ankle + factor * own));
    const auto keep_bearing = [&](Index joint, float share) {
        turn_branch(body, joint, glm::slerp(unturned, glm::inverse(frame[joint].turn), share), frame);
    };
    for (const Chain& chain : body.chains) {
        const bool free =
            chain.kind == ChainKind::neck || chain.kind == ChainKind::head || chain.kind == ChainKind::tail;
        if (free && !chain.joints.empty() && !within(body.skeleton, body.pelvis(), chain.joints.front())) {
            keep_bearing(chain.joints.front(), chain.kind == ChainKind::neck ? rising.neck : 1.0F);
        }
    }
    for (const Leg& leg : legs) {
        const glm::vec3 root = frame[leg.joints.front()].position;
        if (leg.fore == 1) {
            keep_bearing(leg.joints.front(), 1);
            continue;
        }
        Leg upright = leg;
        upright.sprawl = 0;
        reach(body, upright, root - (root.y - leg.end.y + leg.sole.y) / factor * upward, {}, frame);
        lengthen(body, leg, factor, frame);
        if (leg.foot != none) {
            keep_bearing(leg.foot, 1);
        }
    }
    adopt(frame, body, flesh);
}

void lower_legs(Body& body, std::vector<Hull>& flesh) {
    const Skeleton& skeleton = body.skeleton;
    Frame frame = rest_frame(body);
    float soles = std::numeric_limits<float>::infinity();
    for (const Chain* leg : body.all(ChainKind::leg)) {
        const Limb& limb = leg->limb;
        if (limb.upper == none || limb.end == none || within(skeleton, body.pelvis(), limb.upper)) {
            return;
        }
        turn_branch(body, limb.upper, swing(skeleton.between(limb.upper, limb.end), -upward), frame);
        const Index toe = main_path(skeleton, limb.end).back();
        turn_branch(body, limb.end, swing(frame[toe].position - frame[limb.end].position, rising.toes), frame);
        for (const Index joint : branch(skeleton, limb.upper)) {
            soles = std::min({soles, frame[joint].position.y, lowest_point(body, flesh[joint], frame)});
        }
    }
    if (soles < std::min(lowest_point(body, chain_hull(flesh, body.trunk()), frame), skeleton.at(body.pelvis()).y)) {
        shift(frame, -soles * upward);
        adopt(frame, body, flesh);
    }
}

} // namespace

void stand_up(Body& body, std::vector<Hull>& flesh) {
    const std::vector<const Chain*> standing = bearers(body);
    const auto trails = [&](const Chain* leg) {
        return !body.upright && leg->limb.upper != none &&
               angle_between(body.skeleton.between(leg->limb.upper, leg->limb.end), -forward) < rising.trailing;
    };
    const std::size_t legs = body.all(ChainKind::leg).size();
    if (standing.size() == 4) {
        rise_from_sitting(body, flesh);
    } else if (std::ranges::all_of(standing, trails) && (legs == 2 || legs == 4) && !wings(body).empty()) {
        lower_legs(body, flesh);
    }
}

} // namespace sinew::motions::creature
