// Standing a humanoid in a T-pose or an A-pose, by the least turns that get it there.
#include "finishing/humanoid.h"
#include "finishing/rebinding.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "rigging/body/hull.h"

namespace sinew::finishing {
namespace {

using rigging::Chain;
using rigging::Limb;

class Poser {
public:
    explicit Poser(const rigging::Body& body) : body_(body), frame_(rest_frame(body)) {}

    rigging::Frame pose(RestPose rest) {
        const Chain& left_leg = *body_.find(ChainKind::leg, BodySide::left);
        const Chain& right_leg = *body_.find(ChainKind::leg, BodySide::right);
        const auto ankle = [&](const Chain& leg) { return frame_[leg.limb.end].position.y; };
        const float ankle_height = std::min(ankle(left_leg), ankle(right_leg));
        const Chain& standing = ankle(left_leg) <= ankle(right_leg) ? left_leg : right_leg;
        if (!body_.neutral) {
            straighten_trunk();
        }
        for (const Chain* leg : {&left_leg, &right_leg}) {
            if (leg->limb.lower != none) { // A leg of one bone would tip its sole.
                straighten(*leg, -upward, -forward);
                set_foot(*leg, standing);
            }
        }
        const float droop = rest == RestPose::a ? tuning::rest::a_pose : 0.0F;
        for (const BodySide side : {BodySide::left, BodySide::right}) {
            const glm::vec3 along((side == BodySide::left ? 1.0F : -1.0F) * std::cos(droop), -std::sin(droop), 0);
            const Chain& arm = *body_.find(ChainKind::arm, side);
            straighten(arm, along, forward);
            open_hand(arm, along);
        }
        shift(frame_, upward * (ankle_height - std::min(ankle(left_leg), ankle(right_leg))));
        return frame_;
    }

private:
    [[nodiscard]] glm::vec3 bone(Index from, Index to) const { return frame_[to].position - frame_[from].position; }

    void turn(Index joint, const glm::quat& by) { turn_branch(body_, joint, by, frame_); }

    /// `direction` without its lean to the side, and with at most `own` of its lean forward.
    static glm::vec3 upright(const glm::vec3& direction, float own) {
        const float lean = std::clamp(std::atan2(direction.z, direction.y), -own, own);
        return {0, std::cos(lean), std::sin(lean)};
    }

    void straighten_trunk() {
        const auto trunk = [&] {
            return middle(body_, frame_, ChainKind::arm) - middle(body_, frame_, ChainKind::leg);
        };
        const glm::vec3 hips = unit_or(line_through(body_, frame_, ChainKind::leg), leftward);
        turn(body_.root,
             basis(leftward, upright(trunk(), tuning::rest::own_stoop)) * glm::conjugate(basis(hips, trunk())));
        const rigging::Joints& back = body_.trunk().joints;
        const auto carries_legs = [&](Index joint) {
            return within(body_.skeleton, body_.find(ChainKind::leg, BodySide::left)->limb.upper, joint);
        };
        for (std::size_t i = 0; i < back.size(); ++i) {
            if (!carries_legs(back[i])) {
                const glm::quat left = swing(line_through(body_, frame_, ChainKind::arm), leftward);
                turn(back[i], glm::slerp(unturned, left, 1 / static_cast<float>(back.size() - i)));
            }
        }
        if (const Chain* head = body_.find(ChainKind::head)) {
            const glm::vec3 skull = bone(head->joints[0], head->tip);
            if (angle_between(skull, upward) < pi / 3) { // Otherwise the bone runs to a snout, and says nothing.
                turn(head->joints[0], swing(skull, upright(skull, tuning::rest::own_nod)));
            }
        }
    }

    /// Lays a limb `along` a line, such that it folds towards `fold`.
    void straighten(const Chain& chain, const glm::vec3& along, const glm::vec3& fold) {
        const Limb& limb = chain.limb;
        const Index knee = limb.lower != none ? limb.lower : limb.end;
        const glm::vec3 upper = bone(limb.upper, knee);
        const glm::vec3 lower = bone(knee, limb.end);
        const bool is_bent = limb.lower != none && angle_between(upper, lower) > tuning::rest::clear_bend;
        // A bird's leg folds the other way.
        const bool backwards = chain.kind == ChainKind::leg && glm::cross(upper, lower).x < 0;
        turn(limb.upper, is_bent ? basis(along, backwards ? -fold : fold) * glm::conjugate(basis(upper, lower))
                                 : swing(upper, along));
        if (limb.lower != none) {
            turn(limb.lower, swing(bone(limb.lower, limb.end), along));
        }
    }

    /// A foot that stands keeps its sole on the floor. A lifted one gets the slope of the one that stands.
    void set_foot(const Chain& leg, const Chain& standing) {
        const Index ankle = leg.limb.end;
        const glm::vec3 foot = ankle_to_ball(body_, leg.limb);
        const float lift = body_.skeleton.between(standing.limb.end, ankle).y;
        if (lift < tuning::rest::planted * body_.leg_length) {
            turn(ankle,
                 (body_.neutral ? unturned : glm::conjugate(heading_of(foot))) * glm::conjugate(frame_[ankle].turn));
        } else {
            const glm::vec3 flat = ankle_to_ball(body_, standing.limb);
            turn(ankle, swing(frame_[ankle].turn * foot, {0, flat.y, glm::length(horizontal(flat))}));
        }
    }

    /// Lays the hand `along` the arm with its index finger in front, and uncurls all but the thumb.
    void open_hand(const Chain& arm, const glm::vec3& along) {
        const Index wrist = arm.limb.end;
        std::vector<const Chain*> fingers = body_.all(ChainKind::finger);
        std::erase_if(fingers, [&](const Chain* finger) {
            return finger->rank == 0 || !within(body_.skeleton, finger->joints[0], wrist);
        });
        if (fingers.empty()) {
            return;
        }
        glm::vec3 palm(0);
        for (const Chain* finger : fingers) {
            palm += bone(wrist, finger->joints[0]);
        }
        const float reach = body_.skeleton[wrist].reach;
        if (glm::length(palm) > tuning::rest::least_palm * reach) {
            turn(wrist, swing(palm, along));
        }
        const glm::vec3 knuckles = across(bone(fingers.back()->joints[0], fingers.front()->joints[0]), along);
        if (glm::length(knuckles) > tuning::rest::least_palm * reach) {
            const float roll = std::atan2(glm::dot(glm::cross(knuckles, forward), along), knuckles.z);
            for (const Index joint : {arm.limb.lower != none ? arm.limb.lower : wrist, wrist}) {
                turn(joint, glm::angleAxis(roll / 2, along));
            }
        }
        for (const Chain* finger : fingers) {
            uncurl(*finger, along);
        }
    }

    void uncurl(const Chain& finger, const glm::vec3& along) {
        const auto bone_at = [&](std::size_t i) {
            return bone(finger.joints[i], i + 1 < finger.joints.size() ? finger.joints[i + 1] : finger.tip);
        };
        const float splay = std::clamp(unit(bone_at(0)).z, -tuning::rest::widest_splay, tuning::rest::widest_splay);
        for (std::size_t i = 0; i < finger.joints.size(); ++i) {
            turn(finger.joints[i], swing(bone_at(i), along * std::sqrt(1 - splay * splay) + forward * splay));
        }
    }

    const rigging::Body& body_;
    rigging::Frame frame_;
};

} // namespace

void set_rest_pose(Scene& scene, RestPose pose) {
    const rigging::Body body = read_humanoid(scene, pose == RestPose::t ? "a T-pose" : "an A-pose");
    const std::array frames{Poser(body).pose(pose)};
    Pose rest;
    sample(scene, bake(scene, body, std::vector(frames[0].size(), true), frames, 0), 0, rest);
    rebind(scene, rest);
}

} // namespace sinew::finishing
