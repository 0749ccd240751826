// Standing a humanoid in a T-pose or an A-pose, by the least turns that get it there. The hands and the feet are as in
// VRM 1.0's tpose.md.
#include "body/hull.h"
#include "finishing/hierarchy.h"
#include "finishing/human_bones.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "platform/fail.h"

namespace sinew::finishing {
namespace {

class Poser {
public:
    explicit Poser(const Body& body) : body_(body), frame_(rest_frame(body)) {}

    Frame pose(RestPose rest) {
        const Chain& left_leg = *body_.find(ChainKind::leg, BodySide::left);
        const Chain& right_leg = *body_.find(ChainKind::leg, BodySide::right);
        const auto ankle = [&](const Chain& leg) { return frame_[leg.limb.end].position.y; };
        const float ankle_height = std::min(ankle(left_leg), ankle(right_leg));
        const Chain& standing = ankle(left_leg) <= ankle(right_leg) ? left_leg : right_leg;
        if (!body_.neutral) {
            straighten_trunk();
        }
        for (const Chain* leg : {&left_leg, &right_leg}) {
            if (bears_flesh(leg->limb.lower, leg->limb)) { // A leg of one bone would tip its sole.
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
        // Flesh shifts a little with each new bind pose, so its ends alone are no reason for another.
        return is_off_ ? frame_ : rest_frame(body_);
    }

private:
    [[nodiscard]] glm::vec3 bone(Index from, Index to) const { return frame_[to].position - frame_[from].position; }

    /// How far off a bone that ends at `tip` may be left. Where only its flesh shows its end, that is a rough guess.
    [[nodiscard]] float slack_of(Index tip) const {
        return tip == none || body_.skeleton[tip].node == none ? tuning::rest::guessed_slack : tuning::rest::slack;
    }

    static bool exceeds(const glm::quat& by, float slack) {
        return glm::length(glm::vec3(by.x, by.y, by.z)) > std::sin(slack / 2);
    }

    void turn(Index joint, const glm::quat& by, float slack = tuning::rest::slack) {
        is_off_ = is_off_ || exceeds(by, slack);
        touch_up(joint, by, slack);
    }

    /// Turns a last bone, such as a fingertip, if the pose changes at all.
    void touch_up(Index joint, const glm::quat& by, float slack) {
        if (exceeds(by, slack)) {
            turn_branch(body_, joint, by, frame_);
        }
    }

    /// Whether a joint moves a real part of its limb, as one that was only added for an engine does not.
    [[nodiscard]] bool bears_flesh(Index joint, const Limb& limb) const {
        return joint != none &&
               area_below(body_.skeleton, joint) >= tuning::rest::least_flesh * area_below(body_.skeleton, limb.upper);
    }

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
        Joints back = body_.trunk().joints;
        const auto carries = [&](Index joint, ChainKind kind) {
            return within(body_.skeleton, body_.find(kind, BodySide::left)->limb.upper, joint);
        };
        std::erase_if(back,
                      [&](Index joint) { return carries(joint, ChainKind::leg) || !carries(joint, ChainKind::arm); });
        for (std::size_t i = 0; i < back.size(); ++i) {
            const glm::quat left = swing(line_through(body_, frame_, ChainKind::arm), leftward);
            turn(back[i], glm::slerp(unturned, left, 1 / static_cast<float>(back.size() - i)));
        }
        if (const Chain* head = body_.find(ChainKind::head)) {
            const glm::vec3 skull = bone(head->joints[0], head->tip);
            if (angle_between(skull, upward) < pi / 3) { // Otherwise the bone runs to a snout, and says nothing.
                touch_up(head->joints[0], swing(skull, upright(skull, tuning::rest::own_nod)), slack_of(head->tip));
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
        turn(limb.upper,
             is_bent ? basis(along, backwards ? -fold : fold) * glm::conjugate(basis(upper, lower))
                     : swing(upper, along),
             slack_of(knee));
        if (limb.lower != none) {
            turn(limb.lower, swing(bone(limb.lower, limb.end), along), slack_of(limb.end));
        }
    }

    /// A foot points ahead. One that stands keeps its sole on the floor, and a lifted one gets the slope of the other.
    void set_foot(const Chain& leg, const Chain& standing) {
        const Index ankle = leg.limb.end;
        const glm::vec3 foot = ankle_to_ball(body_, leg.limb);
        const float lift = body_.skeleton.between(standing.limb.end, ankle).y;
        const bool shows_heading = bears_flesh(ankle, leg.limb) &&
                                   angle_between(foot, -upward) > tuning::rest::steepest_foot &&
                                   (!body_.neutral || foot.z > 0);
        if (lift < tuning::rest::planted * body_.leg_length || !shows_heading) {
            const glm::quat ahead = glm::conjugate(heading_of(foot));
            const bool turns = shows_heading && exceeds(ahead, slack_of(leg.limb.toe));
            is_off_ = is_off_ || (turns && leg.limb.toe != none);
            touch_up(ankle, (turns ? ahead : unturned) * glm::conjugate(frame_[ankle].turn), tuning::rest::slack);
        } else {
            const glm::vec3 flat = ankle_to_ball(body_, standing.limb);
            touch_up(ankle, swing(frame_[ankle].turn * foot, {0, flat.y, glm::length(horizontal(flat))}),
                     slack_of(leg.limb.toe));
        }
    }

    /// One that was only added for an engine says nothing of how the hand lies.
    [[nodiscard]] bool is_real_finger(const Chain& finger, Index wrist) const {
        return within(body_.skeleton, finger.joints[0], wrist) &&
               (!body_.skeleton.has_flesh || area_below(body_.skeleton, finger.joints[0]) > 0);
    }

    /// Lays the hand `along` the arm with its index finger in front, and its thumb half-way to the front.
    void open_hand(const Chain& arm, const glm::vec3& along) {
        const Index wrist = arm.limb.end;
        std::vector<const Chain*> fingers = body_.all(ChainKind::finger);
        std::erase_if(fingers,
                      [&](const Chain* finger) { return finger->rank == 0 || !is_real_finger(*finger, wrist); });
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
        const Chain* thumb = body_.find(ChainKind::finger, arm.side);
        if (thumb != nullptr && within(body_.skeleton, thumb->joints[0], wrist)) {
            uncurl(*thumb, along + forward);
        }
    }

    void uncurl(const Chain& finger, const glm::vec3& along) {
        const Joints joints = with_tip(finger);
        for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
            const glm::quat by = swing(bone(joints[i], joints[i + 1]), along);
            if (i + 2 < joints.size()) {
                turn(joints[i], by);
            } else {
                touch_up(joints[i], by, slack_of(finger.tip));
            }
        }
    }

    const Body& body_;
    Frame frame_;
    bool is_off_ = false;
};

/// Without flesh the floor is not known, so a body that stands keeps the height of its ankles.
void keep_ankles(const Scene& scene, const Body& body, Frame& frame) {
    const Frame now = frame_at(body, local_to_model(scene, default_pose(scene)));
    const auto lowest = [&](const Frame& of) {
        return std::min(of[body.find(ChainKind::leg, BodySide::left)->limb.end].position.y,
                        of[body.find(ChainKind::leg, BodySide::right)->limb.end].position.y);
    };
    if (!body.skeleton.has_flesh && angle_between(body_up(body, now), upward) < tuning::place::steepest_lean) {
        shift(frame, upward * (lowest(now) - body.stage.translation.y - lowest(frame)));
    }
}

/// Poses the scene's own nodes, and returns whether that moved any. What differs by rounding alone stays as it is.
bool pose_nodes(Scene& scene, const Body& body, RestPose rest) {
    std::array frames{Poser(body).pose(rest)};
    keep_ankles(scene, body, frames[0]);
    Pose pose;
    sample(scene, bake(scene, body, std::vector(frames[0].size(), true), frames, 0), 0, pose);
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    bool moved = false;
    for (std::size_t i = 0; i < model.size(); ++i) {
        Node& node = scene.nodes[i];
        if (!invertible(to_matrix(model[i]))) {
            continue; // It is hidden, and has no axes to go by.
        }
        const Transform& wanted = pose.locals[i];
        const glm::mat3 above(node.parent == none ? glm::mat4(1) : to_matrix(model[node.parent]));
        if (glm::length(above * (wanted.translation - node.local.translation)) > tuning::keys::alike * body.size) {
            node.local.translation = wanted.translation;
            moved = true;
        }
        const glm::quat change = glm::conjugate(node.local.rotation) * wanted.rotation;
        if (glm::length(glm::vec3(change.x, change.y, change.z)) > tuning::keys::alike) {
            node.local.rotation = wanted.rotation;
            moved = true;
        }
    }
    return moved;
}

/// Whether a clip is to be played over another: it says so, or keys only the face.
bool is_layer(const Scene& scene, const Clip& clip, Index head) {
    return clip.layering != Layering::whole || std::ranges::all_of(clip.tracks, [&](const Track& track) {
               const Node& node = scene.nodes[track.node];
               return track.property == Property::morph_weights || node.skin != none ||
                      (head != none && hangs_from(scene, node.parent, head));
           });
}

} // namespace

void set_rest_pose(Workpiece& work, RestPose pose) {
    Scene& scene = work.scene;
    if (!is_humanoid(work.body())) {
        warn(work.warnings, WarningKind::unused, "it keeps its pose, as it could not be stood upright");
        work.keeps_pose = true;
        return;
    }
    const Index head = node_of(human_bones(scene, work.body()), "head");
    const Pose old_pose = default_pose(scene);
    // Under an uneven scale a turn falls short, and a straightened body may read otherwise than a bent one.
    bool moved = pose_nodes(scene, work.body(), pose);
    for (std::size_t clip = 0; moved && clip < scene.clips.size(); ++clip) {
        work.layers[clip] = is_layer(scene, scene.clips[clip], head);
    }
    for (int pass = 1; moved && pass < tuning::rest::passes; ++pass) {
        work.set_body(read_character(scene, local_to_model(scene, default_pose(scene))));
        moved = is_humanoid(work.body()) && pose_nodes(scene, work.body(), pose);
    }
    const Pose rest = default_pose(scene);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        scene.nodes[node].local = old_pose.locals[node];
    }
    rebind(scene, rest, work.layers);
    if (moved) {
        work.changed();
    }
}

} // namespace sinew::finishing
