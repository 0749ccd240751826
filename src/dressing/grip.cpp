#include "dressing/grip.h"

#include "body/reaching.h"
#include "geometry/signals.h"

#include <sinew/ik.h>

#include <glm/matrix.hpp>

#include <cmath>

namespace sinew::dressing {
namespace {

/// Lengths are shares of the hand's, from the wrist to the fingertips.
constexpr struct {
    float of_forearm = 0.7F;    // A hand's length, where nothing shows it.
    float knuckles = 0.52F;     // From the wrist.
    float behind = 0.02F;       // A handle lies so far short of the knuckles.
    float handle = 0.08F;       // The usual radius: 15 mm in an adult's hand.
    float thinnest = 0.05F;     // Fingers close no further, whatever they hold,
    float thickest = 0.3F;      // and no less.
    float palm = 0.07F;         // From the bones to the skin of the palm, where no flesh shows it.
    float thickest_palm = 0.2F; //
    float half_width = 0.22F;   //
    float finger = 0.045F;      // The radius of one.
    float flat = 1.5F;          // The ratio of its width to its thickness, from which a mitten shows its palm.
    float slant = 15 * degree;  // A handle runs from the heel of the hand to the root of the index finger.
    float curl_step = 2 * degree;
    std::array<float, 3> most_curl{85 * degree, 105 * degree, 70 * degree};
    float most_thumb_turn = 55 * degree;
} hand_shape;

std::vector<const Chain*> digits_of(const Body& body, Index hand) {
    std::vector<const Chain*> digits = body.all(ChainKind::finger);
    std::erase_if(digits, [&](const Chain* digit) { return !within(body.skeleton, digit->joints[0], hand); });
    return digits;
}

/// The direction across `along` in which the points spread most, or `usual` where they spread about alike in all.
glm::vec3 widest_way(std::span<const glm::vec3> points, const glm::vec3& centre, const glm::vec3& along,
                     const glm::vec3& usual) {
    const glm::vec3 other = glm::cross(along, usual);
    glm::vec2 doubled(0); // Each point's direction at twice its angle, so that opposite points agree.
    float spread = 0;
    for (const glm::vec3& point : points) {
        const glm::vec2 flat(glm::dot(point - centre, usual), glm::dot(point - centre, other));
        doubled += glm::vec2(flat.x * flat.x - flat.y * flat.y, 2 * flat.x * flat.y);
        spread += glm::dot(flat, flat);
    }
    const float excess = glm::length(doubled);
    const float angle = std::atan2(doubled.y, doubled.x) / 2;
    const bool is_flat = spread + excess > hand_shape.flat * hand_shape.flat * (spread - excess);
    return is_flat ? usual * std::cos(angle) + other * std::sin(angle) : usual;
}

glm::vec3 mean_point(std::span<const glm::vec3> points, const glm::vec3& otherwise) {
    glm::dvec3 sum(0);
    for (const glm::vec3& point : points) {
        sum += point;
    }
    return points.empty() ? otherwise : glm::vec3(sum / static_cast<double>(points.size()));
}

/// How far the skin of the palm lies from `core`, which is inside the hand.
float palm_depth(const Grip& grip, const glm::vec3& core, std::span<const glm::vec3> skin) {
    Signal depths;
    for (const glm::vec3& point : skin) {
        const float depth = glm::dot(point - core, grip.palmward);
        if (depth > 0 && glm::length(across(point - core, grip.palmward)) < hand_shape.half_width * grip.hand_length) {
            depths.push_back(depth);
        }
    }
    return depths.empty() ? hand_shape.palm * grip.hand_length
                          : std::min(quantile(depths, 0.5F), hand_shape.thickest_palm * grip.hand_length);
}

/// Closes one hand, in a frame of its body.
class Fist {
public:
    Fist(const Body& body, const Grip& grip, std::span<const glm::vec3> prop)
        : body_(body), grip_(grip), axis_(handle_axes(grip) * upward), frame_(rest_frame(body)) {
        Signal radii;
        for (const glm::vec3& point : prop) {
            const float radius = glm::length(across(point - grip.centre, axis_));
            if (std::abs(glm::dot(point - grip.centre, axis_)) < hand_shape.half_width * grip.hand_length &&
                radius < hand_shape.thickest * grip.hand_length) {
                radii.push_back(radius);
            }
        }
        const float handle = radii.empty() ? hand_shape.handle * grip.hand_length : quantile(radii, 0.5F);
        reach_ = std::max(handle, hand_shape.thinnest * grip.hand_length) + hand_shape.finger * grip.hand_length;
    }

    /// Each bone in turn is laid straight, and then curls until it meets the handle.
    void curl(const Chain& finger) {
        const Joints joints = with_tip(finger);
        const glm::vec3 hinge = glm::cross(grip_.along, grip_.palmward);
        glm::vec3 straight = grip_.along;
        for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
            const glm::vec3 root = frame_[joints[i]].position;
            const glm::vec3 bone = frame_[joints[i + 1]].position - root;
            const auto curled = [&](float angle) { return glm::angleAxis(angle, hinge) * straight; };
            const float most = hand_shape.most_curl[std::min(i, hand_shape.most_curl.size() - 1)];
            float angle = 0;
            while (angle < most && !touches(root + curled(angle) * glm::length(bone))) {
                angle += hand_shape.curl_step;
            }
            const glm::quat laid = swing(bone, straight);
            turn_branch(body_, joints[i], glm::angleAxis(angle, hinge) * laid, frame_);
            straight = curled(angle);
        }
    }

    /// The thumb goes round the handle the other way, and ends on the fingers.
    void oppose(const Chain& thumb) {
        // Each bone's goal: its angle round the handle from the wrist, its distance, and its place along the handle.
        constexpr std::array<glm::vec3, 3> goals{
            {{15 * degree, 1.5F, 1}, {70 * degree, 1.35F, 0.9F}, {125 * degree, 1.5F, 0.4F}}};
        const Joints joints = with_tip(thumb);
        const std::size_t bones = joints.size() - 1;
        for (std::size_t i = bones > goals.size() ? bones - goals.size() : 0; i < bones; ++i) {
            const glm::vec3& goal = goals[goals.size() - (bones - i)];
            const glm::vec3 place =
                grip_.centre + (grip_.palmward * std::sin(goal.x) - grip_.along * std::cos(goal.x)) * goal.y * reach_ +
                axis_ * goal.z * hand_shape.half_width * grip_.hand_length;
            const glm::vec3 root = frame_[joints[i]].position;
            turn_branch(body_, joints[i],
                        solve_aim({root, frame_[joints[i + 1]].position - root, place, hand_shape.most_thumb_turn}),
                        frame_);
        }
    }

    [[nodiscard]] glm::quat turn_at(Index joint) const {
        return glm::conjugate(frame_[body_.skeleton[joint].parent].turn) * frame_[joint].turn;
    }

private:
    [[nodiscard]] bool touches(const glm::vec3& point) const {
        return glm::length(across(point - grip_.centre, axis_)) < reach_;
    }

    const Body& body_;
    const Grip& grip_;
    glm::vec3 axis_;
    Frame frame_;
    float reach_ = 0; ///< From the handle's axis to the bones that lie on it.
};

/// The skin of the hand, or of the end of an arm that has no joint for one.
Points hand_skin(const Figure& figure, const Limb& limb, Index hand) {
    const Skeleton& skeleton = figure.body.skeleton;
    const std::vector<bool> inside = below(skeleton, hand);
    Points skin =
        figure.skin_of([&](Index joint) { return inside[joint] && skeleton[joint].meaning.part != Part::prop; });
    if (hand != limb.end) {
        const glm::vec3 bone = skeleton.between(hand, limb.end);
        Signal places;
        for (const glm::vec3& point : skin) {
            places.push_back(glm::dot(point, bone));
        }
        const float wrist = quantile(places, 0.7F);
        std::erase_if(skin, [&](const glm::vec3& point) { return glm::dot(point, bone) < wrist; });
    }
    return skin;
}

} // namespace

Grip find_grip(const Figure& figure, const Chain& arm) {
    const Skeleton& skeleton = figure.body.skeleton;
    const Limb& limb = arm.limb;
    const Index elbow = limb.lower != none ? limb.lower : limb.upper;
    const bool has_hand = skeleton[limb.end].node != none && skeleton[limb.end].use != JointUse::end;
    Grip grip{.hand = has_hand ? limb.end : elbow};
    const glm::vec3 wrist = skeleton.at(limb.end);
    const glm::vec3 forearm = skeleton.between(elbow, limb.end);
    const Points skin = hand_skin(figure, limb, grip.hand);
    const std::vector<const Chain*> digits = digits_of(figure.body, grip.hand);
    Points knuckles;
    for (const Chain* digit : digits) {
        if (digit->rank > 0) {
            knuckles.push_back(skeleton.at(digit->joints[0]));
            grip.hand_length =
                std::max(grip.hand_length, glm::distance(wrist, knuckles.back()) + length(figure.body, *digit));
        }
    }
    const float usual_length = hand_shape.of_forearm * glm::length(forearm);
    const glm::vec3 core = mean_point(
        knuckles, mean_point(skin, wrist + unit(forearm) * (has_hand ? hand_shape.knuckles * usual_length : 0)));
    if (knuckles.empty()) {
        grip.hand_length = std::max(glm::distance(core, wrist) / hand_shape.knuckles, usual_length / 2);
    }
    grip.along = unit_or(knuckles.empty() ? unit(forearm) * grip.hand_length + (has_hand ? core - wrist : glm::vec3(0))
                                          : core - wrist,
                         leftward);

    const glm::vec3 fold = basis(grip.along, glm::cross(rest_hinge(figure.body, arm), forearm)) * upward;
    if (knuckles.size() > 1) {
        grip.thumbward = unit_or(across(knuckles.front() - knuckles.back(), grip.along), fold);
    } else {
        const bool has_thumb = !digits.empty() && digits[0]->rank == 0;
        const glm::vec3 thumb = has_thumb ? across(skeleton.at(digits[0]->tip) - core, grip.along) : fold;
        grip.thumbward = widest_way(skin, core, grip.along, unit_or(thumb, fold));
    }
    grip.palmward = glm::cross(grip.along, grip.thumbward) * (arm.side == BodySide::right ? -1.0F : 1.0F);

    grip.centre = core; // A hand that cannot close has the handle go through it.
    if (!knuckles.empty()) {
        const Points palm = figure.skin_of([&](Index joint) {
            return within(skeleton, joint, grip.hand) &&
                   (figure.kind_of(joint) != ChainKind::finger || skeleton[joint].parent == grip.hand);
        });
        grip.centre += grip.palmward * (palm_depth(grip, core, palm) + hand_shape.handle * grip.hand_length) -
                       grip.along * hand_shape.behind * grip.hand_length;
    }
    return grip;
}

glm::quat handle_axes(const Grip& grip) {
    const glm::vec3 handle = grip.thumbward * std::cos(hand_shape.slant) + grip.along * std::sin(hand_shape.slant);
    return basis(glm::cross(handle, grip.along), handle);
}

glm::quat in_node_space(const Affine& node, const glm::quat& turn) {
    const glm::mat3 axes(to_matrix(node));
    const glm::vec3 axis(turn.x, turn.y, turn.z);
    const float mirror = glm::determinant(axes) < 0 ? -1.0F : 1.0F;
    return glm::normalize(glm::quat(turn.w, unit(axis * axes) * glm::length(axis) * mirror));
}

std::vector<NodeRotation> close_fingers(const Scene& scene, const Figure& figure, const Grip& grip,
                                        std::span<const glm::vec3> prop) {
    const Body& body = figure.body;
    Fist fist(body, grip, prop);
    std::vector<NodeRotation> rotations;
    for (const Chain* digit : digits_of(body, grip.hand)) {
        if (digit->rank == 0) {
            fist.oppose(*digit);
        } else {
            fist.curl(*digit);
        }
        for (const Index joint : digit->joints) {
            const Index node = body.skeleton[joint].node;
            if (node == none || scene.nodes[node].parent == none) {
                continue;
            }
            const Transform rest = to_transform(glm::inverse(to_matrix(figure.model[scene.nodes[node].parent])) *
                                                to_matrix(figure.model[node]));
            const glm::quat local = rest.rotation * in_node_space(figure.model[node], fist.turn_at(joint));
            if (std::isfinite(glm::length(local))) {
                rotations.push_back({node, local});
            }
        }
    }
    return rotations;
}

} // namespace sinew::dressing
