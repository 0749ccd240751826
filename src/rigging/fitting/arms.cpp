// An arm is the branch beside the trunk that is most like one.
#include "fit.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

/// From the midline to the skin, or to the crease where an arm lies against the trunk.
float half_width(const Body& body, glm::vec3 point) {
    constexpr float crease = 0.4F; // Cells by which the depth must rise again.
    float least = body.depth(point);
    float narrowest = 0;
    for (; body.inside(point); point.x += 0.5F) {
        const float depth = body.depth(point);
        if (depth < least) {
            least = depth;
            narrowest = point.x;
        } else if (depth > least + crease && narrowest > 2 * least) {
            return narrowest;
        }
    }
    return point.x;
}

/// The trunk's half width under the armpit.
float chest_width(const Template& shape, const Body& body, const glm::vec3& junction) {
    const glm::vec3 down = shape.upright ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, -1);
    std::array<float, 7> widths{};
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const float drop = (0.04F + 0.025F * static_cast<float>(i)) * junction.y;
        widths[i] = half_width(body, glm::vec3(0, junction.y, junction.z) + down * drop);
    }
    std::sort(widths.begin(), widths.end());
    return widths[widths.size() / 2];
}

/// The shoulder's position on the curve: at the chest's side, and drawn towards its usual share of the arm's reach.
float find_shoulder(const Template& shape, const Limb& arm, const Body& body, const Curve& curve) {
    constexpr float trust_in_chest = 0.6F;
    const float rest = shape.rest(arm.joints.front()).x;
    const float by_reach =
        rest / (rest + shape.distances(arm.joints).back()) * (curve.front().x + last_position(curve));
    const float wanted = glm::mix(by_reach, chest_width(shape, body, curve.front()), trust_in_chest);
    const float x = std::min(wanted, 0.9F * point_at(curve, 0.4F * last_position(curve)).x);
    const auto beyond = std::find_if(curve.begin(), curve.end(), [x](const glm::vec3& point) { return point.x >= x; });
    return static_cast<float>(beyond - curve.begin());
}

/// Where the hand ends. A curve that is long enough already goes on into a prop, if it turns sharply or has no mirror
/// image from there on.
float find_tip(const Body& body, const Curve& curve, float shoulder, float expected) {
    constexpr float sharp_turn = 55; // Degrees.
    const float last = last_position(curve);
    const float shortest = shoulder + 0.8F * expected;
    const float span = 0.15F * expected;
    float shared = last;
    while (shared > shortest && body.depth(mirrored(point_at(curve, shared))) == 0) {
        shared -= 1;
    }
    float tip = shared > shortest ? shared : last;
    float sharpest = sharp_turn;
    for (auto i = static_cast<int>(shortest); static_cast<float>(i) + 1.5F * span < last; ++i) {
        const auto at = static_cast<float>(i);
        const float turn = angle_between(chord(curve, at - span, at), chord(curve, at, at + span));
        if (turn > sharpest && at < shared + span) {
            sharpest = turn;
            tip = at;
        }
    }
    return tip;
}

/// A stretch of a branch.
struct ArmCurve {
    Curve curve{};       ///< From the shoulder to the tip.
    float thickness = 0; ///< The mean depth of its middle, against its length.
    float misfit = 0;
};

float arm_misfit(const Template& shape, const Limb& arm, const Body& body, const ArmCurve& found) {
    const Curve& curve = found.curve;
    const float length = last_position(curve);
    const glm::vec3& rest = shape.rest(arm.joints.front());
    const float expected = shape.distances(arm.joints).back() * curve.front().y / rest.y;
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
    return excess(stretch, -0.15F, 0.4F, 0.22F) + 0.3F * std::abs(stretch - 0.1F) +
           excess(angle_between(direction, usual), 0, 55, 30) + excess(direction.z, -0.25F, 1, 0.3F) +
           excess(std::log(curve.front().y / (rest.y * body.size.y)), -0.6F, 0.12F, 0.15F) +
           excess(found.thickness, 0.035F, 0.22F, 0.025F) + excess(flatness, 0, 1.45F, 0.3F) + unmatched;
}

ArmCurve as_arm(const Template& shape, const Limb& arm, const Body& body, const Curve& branch) {
    constexpr float least_length = 6; // Cells.
    const float shoulder = find_shoulder(shape, arm, body, branch);
    const float height = point_at(branch, shoulder).y;
    const float expected = shape.distances(arm.joints).back() * height / shape.rest(arm.joints.front()).y;
    if (height < least_length || last_position(branch) - shoulder < least_length) {
        return {};
    }
    const float tip = std::max(find_tip(body, branch, shoulder, expected), shoulder + least_length);
    ArmCurve found;
    found.curve.assign(branch.begin() + static_cast<int>(shoulder), branch.begin() + static_cast<int>(tip) + 1);
    const float length = last_position(found.curve);
    for (const float share : {0.3F, 0.4F, 0.5F, 0.6F}) {
        found.thickness += body.depth(point_at(found.curve, share * length)) / (4 * length);
    }
    found.misfit = arm_misfit(shape, arm, body, found);
    return found;
}

/// The wrist's position: a narrowing near the usual share of the arm. A thick arm has a longer hand.
float find_wrist(const Body& body, const ArmCurve& arm, float usual_share) {
    constexpr float slim = 0.07F;            // An adult's `thickness`.
    constexpr float spread = 0.09F;          // Of the arm's length, about the usual share.
    constexpr float clear_narrowing = 0.07F; // Of the radius: worth a move by `spread`.
    const Curve& curve = arm.curve;
    const float length = last_position(curve);
    const float expected = usual_share - std::clamp(1.5F * (arm.thickness - slim), 0.0F, 0.1F);
    Curve radii; // In X, to be smoothed as a curve is.
    for (std::size_t i = 0; i < curve.size(); ++i) {
        const auto at = static_cast<float>(i);
        radii.emplace_back(body.section(curve[i], chord(curve, at - 4, at + 4)).radius + 0.1F, 0, 0);
    }
    smooth(radii, 3);
    const auto widest = [&](float from, float way) {
        float most = 0;
        for (int k = 0; k <= 8; ++k) {
            most = std::max(most, point_at(radii, from + way * 0.025F * length * static_cast<float>(k)).x);
        }
        return most;
    };
    float wrist = expected * length;
    float best = 0;
    for (int k = -20; k <= 10; ++k) {
        const float shift = 0.01F * static_cast<float>(k);
        const float at = std::min(expected + shift, 0.95F) * length;
        const float narrowing = std::log(std::min(widest(at, -1), widest(at, 1)) / point_at(radii, at).x);
        if (const float merit = narrowing / clear_narrowing - excess(shift, 0, 0, spread); merit > best) {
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
    const float wrist = find_wrist(body, found, forearm_end / distances.back());
    FoundLimb limb{.misfit = found.misfit};
    for (const float distance : distances) {
        const float at = distance <= forearm_end
                             ? wrist * distance / forearm_end
                             : glm::mix(wrist, length, (distance - forearm_end) / (distances.back() - forearm_end));
        limb.joints.push_back(point_at(curve, at));
    }
    // The ridge sags into the chest, whereas the joint lies on the line of the upper arm.
    const float clear = 0.22F * wrist;
    const glm::vec3 in_line = point_at(curve, clear) - clear * chord(curve, clear, 0.55F * wrist);
    if (body.depth(in_line) > 0.7F * found.thickness * length) {
        limb.joints.front() = in_line;
    }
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

/// The best branch on a side that is not yet `taken`, which it joins.
FoundLimb fit_arm(const Fit& fit, const Limb& arm, std::size_t side, const SideBranches& branches,
                  std::vector<Curve>& taken) {
    constexpr float worst_arm = 10;
    constexpr float pin_weight = 30; // For each height between a marker and the branch.
    const Body body = side == 0 ? fit.body : fit.body.reflected();
    const bool positive = body.axes[0].x + body.axes[0].y + body.axes[0].z > 0;
    ArmCurve best;
    float least = std::numeric_limits<float>::max();
    for (Curve branch : branches[positive ? 1 : 0]) {
        for (glm::vec3& point : branch) {
            point = body.from_grid(point);
        }
        ArmCurve found = is_taken(body, branch, taken) ? ArmCurve() : as_arm(*fit.shape, arm, body, branch);
        if (found.curve.empty() || found.misfit > worst_arm) {
            continue;
        }
        if (const float cost = found.misfit + pin_weight * distance_from_pins(fit, arm, side, found.curve);
            cost < least) {
            least = cost;
            best = std::move(found);
        }
    }
    if (best.curve.empty()) {
        return {};
    }
    taken.push_back(best.curve);
    return arm_joints(*fit.shape, arm, body, best);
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
        const Index wrist = arm.joints[arm.end];
        if (fit.misfit - before > doubtful_arm && fit.joints[wrist].doubt.empty()) {
            fit.joints[wrist].doubt = fit.joints[shape.joints[wrist].twin].doubt = "the arm has an unusual shape";
        }
    }
    if (!shape.arms.empty()) { // A head may have any size, so the shoulders tell the body's.
        const Index shoulder = shape.arms.front().joints.front();
        fit.scale =
            std::max(fit.at(shoulder).y + fit.at(shape.joints[shoulder].twin).y, 2.0F) / (2 * shape.rest(shoulder).y);
    }
}

} // namespace sinew::fitting
