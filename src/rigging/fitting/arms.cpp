// An arm is the branch beside the trunk that is most like one.
#include "arm_curves.h"
#include "fit.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

struct ArmCurve {
    Curve curve{};       ///< From the shoulder to the tip.
    float thickness = 0; ///< The mean depth of its middle, against its length. 0 where it is one with the trunk.
    float misfit = 0;
};

float arm_misfit(const Template& shape, const Limb& arm, const Body& body, const ArmCurve& found) {
    const Curve& curve = found.curve;
    const float length = last_position(curve);
    const glm::vec3& rest = shape.rest(arm.joints.front());
    const float expected = expected_length(shape, arm, curve.front().y);
    const glm::vec3 direction = chord(curve, 0, 0.7F * length);
    float flatness = 0; // About 1 for a tube, and 2 for a cape or the brim of a hat.
    float unmatched = 0;
    for (const float share : {0.3F, 0.45F, 0.6F, 0.75F}) {
        const glm::vec3 point = point_at(curve, share * length);
        flatness += body.section(point, chord(curve, share * length - 3, share * length + 3)).radius /
                    std::max(body.depth(point), 0.5F) / 4;
        unmatched += body.inside(mirrored(point)) ? 0.0F : 0.15F;
    }
    // A T-pose and hanging arms both lie 45 degrees from this.
    const glm::vec3 usual = shape.upright ? glm::vec3(1, -1, 0) : shape.rest(arm.joints[arm.end]) - rest;
    const float stretch = std::log(length / expected);
    return excess(stretch, -0.15F, 0.5F, 0.22F) + excess(angle_between(direction, usual), 0, 55, 30) +
           excess(direction.z, -0.25F, 1, 0.3F) +
           excess(std::log(curve.front().y / (rest.y * body.size.y)), -0.6F, 0.12F, 0.15F) +
           excess(found.thickness, 0.035F, 0.22F, 0.025F) + excess(flatness, 0, 1.45F, 0.3F) + unmatched;
}

ArmCurve as_arm(const Template& shape, const Limb& arm, const Body& body, const Curve& branch) {
    ArmCurve found{arm_along(shape, arm, body, branch)};
    if (found.curve.size() < 2) {
        return {};
    }
    const float length = last_position(found.curve);
    for (const float share : {0.3F, 0.4F, 0.5F, 0.6F}) {
        found.thickness += body.depth(point_at(found.curve, share * length)) / (4 * length);
    }
    found.misfit = arm_misfit(shape, arm, body, found);
    return found;
}

/// Whether the curve crosses from one loose piece to another near a position.
bool near_gap(const Body& body, const Curve& curve, float position) {
    for (int k = -5; k <= 5; ++k) {
        if (body.depth(point_at(curve, position + 0.02F * last_position(curve) * static_cast<float>(k))) < 0.6F) {
            return true;
        }
    }
    return false;
}

/// The wrist's position: near the usual share of the arm, where it widens into a palm. A thick arm has a longer hand.
float find_wrist(const Body& body, const ArmCurve& arm, float usual_share) {
    constexpr float slim = 0.07F;            // An adult's `thickness`.
    constexpr float clear_narrowing = 0.07F; // Of the radius: worth a move by `spread`.
    const Curve& curve = arm.curve;
    const float length = last_position(curve);
    const float stylised = std::clamp(1.5F * (arm.thickness - slim), 0.0F, 0.1F);
    const float expected = usual_share - stylised;
    const float spread = 0.09F + stylised / 2; // Of the arm's length.
    Curve radii;                               // In X, to be smoothed as a curve is.
    for (std::size_t i = 0; i < curve.size(); ++i) {
        const auto at = static_cast<float>(i);
        radii.emplace_back(body.section(curve[i], chord(curve, at - 4, at + 4)).radius + 0.1F, 0, 0);
    }
    smooth(radii, 3);
    const auto palm = [&](float from) {
        float most = 0;
        for (int k = 0; k <= 8; ++k) {
            most = std::max(most, point_at(radii, from + 0.02F * length * static_cast<float>(k)).x);
        }
        return most;
    };
    float wrist = expected * length;
    float best = 0;
    for (int k = -30; k <= 10; ++k) {
        const float shift = 0.01F * static_cast<float>(k);
        const float at = std::min(expected + shift, 0.95F) * length;
        const float narrowing = std::log(palm(at) / point_at(radii, at).x);
        const float spreads = std::abs(shift) / spread;
        if (spreads > 1.5F && near_gap(body, curve, at)) {
            continue; // A robot's elbow.
        }
        const float oddness = spreads < 1 ? spreads * spreads : 2 * spreads - 1;
        if (const float merit = narrowing / clear_narrowing - oddness; merit > best) {
            best = merit;
            wrist = at;
        }
    }
    return wrist;
}

FoundLimb arm_joints(const Template& shape, const Limb& arm, const Body& body, const ArmCurve& found) {
    const Curve& curve = found.curve;
    const std::vector<float> distances = shape.distances(arm.joints);
    const float length = last_position(curve);
    const float forearm_end = distances[arm.end];
    const float usual_share = forearm_end / distances.back();
    const float wrist = found.thickness > 0 ? find_wrist(body, found, usual_share) : usual_share * length;
    FoundLimb limb{.misfit = found.misfit};
    for (const float distance : distances) {
        const float at = distance <= forearm_end
                             ? wrist * distance / forearm_end
                             : glm::mix(wrist, length, (distance - forearm_end) / (distances.back() - forearm_end));
        limb.joints.push_back(point_at(curve, at));
    }
    // The curve may end in a thumb or in a mitten's corner, whereas the hand's bone runs through the palm.
    const glm::vec3 onward = chord(curve, 0.85F * wrist, glm::mix(wrist, length, 0.6F));
    limb.joints.back() = limb.joints[arm.end] + onward * glm::distance(limb.joints[arm.end], limb.joints.back());
    return limb;
}

/// Whether the middle of `branch` runs along a limb that has been found already.
bool is_taken(const Body& body, const Curve& branch, const std::vector<Curve>& taken) {
    const glm::vec3 point = point_at(branch, 0.6F * last_position(branch));
    return std::any_of(taken.begin(), taken.end(),
                       [&](const Curve& limb) { return distance_to(limb, point) < body.half_depth(point) + 1; });
}

float distance_from_pins(const Fit& fit, const Limb& arm, std::size_t side, const Curve& curve) {
    float sum = 0;
    for (const Index left : arm.joints) {
        if (const auto& pin = fit.joints[side == 0 ? left : fit.shape->joints[left].twin].pin) {
            sum += distance_to(curve, side == 0 ? *pin : mirrored(*pin));
        }
    }
    return sum / fit.body.size.y;
}

/// Among the branches that run down one arm, the one that reaches farthest ends in the longest finger.
float shortfall(const Template& shape, const Limb& arm, const Body& body, const Curve& curve) {
    constexpr float longest = 1.7F; // Against the template's.
    const float reach = glm::distance(curve.front(), curve.back()) / expected_length(shape, arm, curve.front().y);
    const bool in_prop = body.depth(mirrored(point_at(curve, 0.93F * last_position(curve)))) == 0;
    return longest - std::min(reach, in_prop ? 1.0F : longest);
}

/// The best branch on a side that is not yet `taken`, which it joins.
FoundLimb fit_arm(const Fit& fit, const Limb& arm, std::size_t side, const SideBranches& branches,
                  std::vector<Curve>& taken) {
    constexpr float worst_arm = 10;
    constexpr float fused_misfit = 2.6F; // Of an arm that only the outline shows.
    constexpr float pin_weight = 30;     // For each height between a marker and the branch.
    const Template& shape = *fit.shape;
    const Body body = side == 0 ? fit.body : fit.body.reflected();
    const bool positive = body.axes[0].x + body.axes[0].y + body.axes[0].z > 0;
    ArmCurve best{.misfit = worst_arm};
    float least = std::numeric_limits<float>::max();
    for (Curve branch : branches[positive ? 1 : 0]) {
        for (glm::vec3& point : branch) {
            point = body.from_grid(point);
        }
        ArmCurve found = is_taken(body, branch, taken) ? ArmCurve() : as_arm(shape, arm, body, branch);
        if (found.curve.empty() || !(found.misfit < worst_arm)) {
            continue;
        }
        const float cost = found.misfit + 2 * shortfall(shape, arm, body, found.curve) +
                           pin_weight * distance_from_pins(fit, arm, side, found.curve);
        if (cost < least) {
            least = cost;
            best = std::move(found);
        }
    }
    if (best.misfit > fused_misfit && shape.upright) {
        if (Curve curve = arm_in_outline(shape, arm, body); curve.size() > 1) {
            best = {.curve = std::move(curve), .misfit = fused_misfit};
        }
    }
    if (best.curve.empty()) {
        return {};
    }
    best.curve = with_whole_hand(shape, arm, body, best.curve);
    taken.push_back(best.curve);
    return arm_joints(shape, arm, body, best);
}

} // namespace

void fit_arms(Fit& fit, const SideBranches& branches, const LegTraces& legs) {
    constexpr float doubtful_arm = 2.5F;
    const Template& shape = *fit.shape;
    LegTraces taken = legs;
    for (const Limb& arm : shape.arms) {
        const std::array sides{fit_arm(fit, arm, 0, branches, taken[0]), fit_arm(fit, arm, 1, branches, taken[1])};
        const float before = fit.misfit;
        place_pair(fit, arm, sides);
        if (fit.misfit - before > doubtful_arm) {
            fit.doubt(arm, 0, arm.end, "the arm lies against the body, or has an unusual shape");
        }
    }
    if (!shape.arms.empty()) { // A head may have any size, so the shoulders tell the body's.
        const Index shoulder = shape.arms.front().joints.front();
        fit.scale =
            std::max(fit.at(shoulder).y + fit.at(shape.joints[shoulder].twin).y, 2.0F) / (2 * shape.rest(shoulder).y);
    }
}

} // namespace sinew::fitting
