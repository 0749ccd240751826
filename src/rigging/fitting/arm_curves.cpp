#include "arm_curves.h"

#include <algorithm>

namespace sinew::fitting {
namespace {

constexpr float least_arm_cells = 6;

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
float chest_width(const Template& shape, const Body& body, const Curve& branch) {
    const glm::vec3& junction = branch.front();
    const float arm_radius = body.depth(point_at(branch, last_position(branch) / 2));
    const glm::vec3 down = shape.upright ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, -1);
    std::array<float, 7> widths{};
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const float drop = arm_radius + (0.01F + 0.025F * static_cast<float>(i)) * junction.y;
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
    const float wanted = glm::mix(by_reach, chest_width(shape, body, curve), trust_in_chest);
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

/// The ridge sags into the chest, and from a hanging arm it cuts across below the shoulder. The joint lies on the line
/// of the upper arm: at the chest's side, or a radius under the skin where the line ends first.
Curve with_straight_shoulder(const Body& body, const Curve& curve) {
    constexpr float longest_rise = 0.25F; // Of the arm's length. The line may run on into a large head.
    const float length = last_position(curve);
    const float clear = std::round(0.17F * length);
    const glm::vec3 start = point_at(curve, clear);
    const glm::vec3 up_the_arm = -chord(curve, clear, 0.4F * length);
    const float hanging = glm::smoothstep(0.78F, 0.92F, up_the_arm.y);
    const glm::vec3 inwards = glm::normalize(up_the_arm * glm::vec3(1, 1, 1 - hanging / 2));
    const float radius = body.depth(point_at(curve, 0.35F * length));
    const float to_chest = (start.x - curve.front().x) / std::max(-inwards.x, 0.01F);
    const float to_skin = body.reach(start, inwards) - 1.3F * radius;

    const float run = std::min({glm::mix(to_chest, to_skin, hanging), to_skin, clear + longest_rise * length});
    if (run < clear / 2) {
        return curve;
    }
    Curve straight{start + inwards * run};
    straight.insert(straight.end(), curve.begin() + static_cast<int>(clear), curve.end());
    return evenly_spaced(straight);
}

/// For each height, the outermost point of the body near the plane through its spine.
Curve outline_of(const Body& body) {
    const float middle = std::round(body.size.y / 2);
    Curve spine = climb(body, {0, middle, 0}, -1);
    std::reverse(spine.begin(), spine.end());
    const Curve upper = climb(body, spine.back(), 1);
    spine.insert(spine.end(), upper.begin() + 1, upper.end());
    smooth(spine, 40);
    Curve outline;
    for (const glm::vec3& centre : spine) {
        glm::vec3 outermost = centre;
        for (const float shift : {0.0F, -0.02F, 0.02F, -0.04F, 0.04F, -0.06F, 0.06F}) {
            glm::vec3 point(body.size.x / 2, centre.y, centre.z + shift * body.size.y);
            while (point.x > outermost.x && body.depth(point) < 1) {
                point.x -= 1;
            }
            outermost = point.x > outermost.x ? point : outermost;
        }
        outline.push_back(outermost);
    }
    smooth(outline, 2);
    return outline;
}

} // namespace

float expected_length(const Template& shape, const Limb& arm, float shoulder_height) {
    return shape.distances(arm.joints).back() * shoulder_height / shape.rest(arm.joints.front()).y;
}

Curve arm_along(const Template& shape, const Limb& arm, const Body& body, const Curve& branch) {
    const float shoulder = find_shoulder(shape, arm, body, branch);
    const float height = point_at(branch, shoulder).y;
    if (height < least_arm_cells || last_position(branch) - shoulder < least_arm_cells) {
        return {};
    }
    const float tip =
        std::max(find_tip(body, branch, shoulder, expected_length(shape, arm, height)), shoulder + least_arm_cells);
    return with_straight_shoulder(
        body, Curve(branch.begin() + static_cast<int>(shoulder), branch.begin() + static_cast<int>(tip) + 1));
}

Curve with_whole_hand(const Template& shape, const Limb& arm, const Body& body, Curve curve) {
    const float length = last_position(curve);
    const float expected = expected_length(shape, arm, curve.front().y);
    const float last_sure = std::floor(0.85F * length);
    const glm::vec3 start = point_at(curve, last_sure);
    const glm::vec3 onward = chord(curve, 0.5F * length, last_sure);
    const float run = std::min(body.reach(start, onward), expected - last_sure);
    if (last_sure + run < 1.15F * length) {
        return curve;
    }
    curve.resize(static_cast<std::size_t>(last_sure) + 1);
    curve.push_back(start + onward * run);
    return evenly_spaced(curve);
}

Curve arm_in_outline(const Template& shape, const Limb& arm, const Body& body) {
    constexpr float least_step = 1.25F; // The width below the shoulders, against that of the neck.
    constexpr float arm_share = 0.25F;  // An arm's radius, against the half width at the shoulders.
    const Curve outline = outline_of(body);
    const float span = 0.035F * body.size.y;
    float top = 0;
    float steepest = least_step;
    for (auto i = static_cast<int>(0.35F * body.size.y); i < static_cast<int>(0.88F * body.size.y); ++i) {
        const auto y = static_cast<float>(i);
        const float above = point_at(outline, y + span).x;
        const bool has_head = point_at(outline, glm::mix(y, body.size.y, 0.5F)).x > 0.7F * above;
        if (const float step = point_at(outline, y - span).x / std::max(above, 1.0F); step > steepest && has_head) {
            steepest = step;
            top = y;
        }
    }
    const float width = point_at(outline, top - 2 * span).x;
    const float radius = arm_share * width;
    const float height = top - radius;
    const float length = expected_length(shape, arm, height);
    if (length < least_arm_cells || width > 0.5F * height) {
        return {};
    }
    Curve curve;
    for (int i = 0; i < static_cast<int>(length); ++i) {
        const auto drop = static_cast<float>(i);
        const glm::vec3 edge = point_at(outline, height - std::max(drop, radius));
        if (drop < 0.8F * length && (edge.x < 0.75F * width || edge.x > 2 * width)) {
            return {};
        }
        curve.emplace_back(edge.x - radius * (1 - 0.7F * drop / length), height - drop, edge.z);
    }
    smooth(curve, 60);
    return evenly_spaced(curve);
}

} // namespace sinew::fitting
