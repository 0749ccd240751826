// An upright body's legs. The hips lie above where the legs part, unless proportions show that to be a hem.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float apart = 0.45F;      // The depth between the legs, against that in them, at the crotch.
    float pelvis = 0.85F;     // From there up to the hip, in radii of the thigh.
    float length = 0.64F;     // An adult's, from the hip to the sole, as a share of the way on to the shoulder.
    float slim = 0.11F;       // An adult's depth at the waist, against that whole way.
    float shortening = 1.85F; // The share of the leg that is lost for each share of depth beyond that.
    float maybe_hem = 0.04F;  // A leg that is shorter than expected by this much of that way starts to look hidden,
    float surely_hem = 0.16F; // and then surely is.
    // The depth at the hips over a thigh's. Between the middle two it is a pelvis: less is thighs that touch, and more
    // a skirt.
    std::array<float, 4> pelvis_girth{0.9F, 1.15F, 1.6F, 2};
    float trust_in_crotch = 0.6F;
    float longest = 0.8F; // Of that way.
    float ankle = 0.057F; // Above the sole, likewise.
    float knee = 0.49F;   // Of the way from the hip to the ankle.
    float knee_spread = 0.05F;
    float ball = 0.7F;             // Of the way from the ankle to the toes' tips.
    float foot_turn = 30 * degree; // With less, the leg ends in a stump.
    float on_floor = 2.2F;         // Of its radius: a ridge that stays so low lies along the floor,
    float longest_foot = 1.1F;     // and is a foot up to this share of the shoulder's height. A seated leg is longer.
    float widest_hidden = 0.8F;    // From the midline to a leg in a robe, in depths of the waist.
    float hidden_foot = 0.12F;     // Its foot's length, as a share of the way from the sole to the shoulder.
    float unseen = 3;              // The misfit of legs that only proportions give.
} leg_shape;

/// A leg from the hip to the sole, through the ankle.
struct LegLine {
    Polyline line{};
    glm::vec3 toe{0.0F};
};

/// Two columns in the halves of a robe, or of legs that are one.
Polyline leg_in_half(const Stance& stance, const Polyline& spine, float top) {
    const glm::vec3 middle = point_at(spine, top);
    const glm::vec3 low = point_at(spine, 0.3F * top);
    return evenly_spaced({{std::max(0.45F * stance.reach(middle, leftward), 1.0F), top, middle.z},
                          {std::max(0.45F * stance.reach(low, leftward), 1.0F), 0, low.z}});
}

/// The ridge cuts the corner from the shin to the toes, so from above the foot the line goes straight on to the sole.
LegLine down_to_sole(const Stance& stance, const Polyline& line, float ankle) {
    const float length = last_position(line);
    const float radius = stance.mean_depth(line, 0.4F, 0.8F);
    const float span = std::max(0.1F * length, 3.0F);
    float corner = length;
    float sharpest = leg_shape.foot_turn;
    for (auto i = static_cast<int>(std::max(0.35F * length, length - 3 * ankle - 3.5F * radius));
         static_cast<float>(i) < length - 2; ++i) {
        const auto at = static_cast<float>(i);
        const glm::vec3 foot = chord(line, at, length);
        const float turn =
            angle_between(chord(line, at - 1.5F * span, at), foot) * ramp(0, 2 * span, length - at + span);
        if (turn > sharpest && foot.z > -0.3F) {
            sharpest = turn;
            corner = at;
        }
    }
    const float shin = std::max(corner - std::max(radius, 0.6F * ankle), 0.5F * corner);
    const glm::vec3 start = point_at(line, shin);
    const glm::vec3 down = unit(chord(line, shin - 2 * span, shin) - 0.3F * upward);
    const float to_tip = glm::dot(line.back() - start, down);
    glm::vec3 sole =
        start + down * std::max({stance.reach(start, down) - 0.5F, std::min(to_tip, 2 * radius + ankle), 1.0F});
    sole.x = std::max(sole.x, std::min(start.x, 0.7F * radius)); // Feet that touch have one ridge.
    return {joined(stretch_of(line, 0, shin), {sole}),
            line.back().y > sole.y + 2 * ankle && corner == length ? sole : line.back()};
}

/// From the hip, which lies on the thigh's line above the crotch.
Polyline from_hip(const Stance& stance, const Polyline& ridge) {
    const float length = last_position(ridge);
    float parting = 0;
    while (parting < 0.8F * length &&
           stance.midline_depth(point_at(ridge, parting)) >= leg_shape.apart * stance.depth(point_at(ridge, parting))) {
        parting += 1;
    }
    const Polyline free = centred(stance, stretch_of(ridge, parting, length));
    const float radius = stance.mean_depth(free, 0, 0.15F);
    const float clear = std::min(0.5F * radius, 0.2F * last_position(free));
    const glm::vec3 start = point_at(free, clear);
    const glm::vec3 up_the_thigh = unit(0.4F * upward - chord(free, clear, clear + 0.25F * last_position(free)));
    glm::vec3 hip = start + up_the_thigh * (clear + leg_shape.pelvis * radius);
    hip.x = std::max(hip.x, 0.7F * radius);
    return joined({hip}, stretch_of(free, clear, unbounded));
}

/// A penguin shows only its feet. Its leg stands over the heel, inside the body.
std::optional<LegLine> over_bare_foot(const Stance& stance, const Polyline& spine, const Polyline& ridge,
                                      float shoulder) {
    const float length = last_position(ridge);
    const float top = leg_shape.on_floor * stance.mean_depth(ridge, 0.3F, 0.7F);
    const Polyline foot = stretch_of(ridge, 0.3F * length, length);
    if (length > leg_shape.longest_foot * shoulder || std::ranges::max(foot, {}, &glm::vec3::y).y > top ||
        std::abs(chord(foot, 0, unbounded).y) > std::sin(leg_shape.foot_turn)) {
        return {};
    }
    const glm::vec3 heel(foot.front().x, 0, point_at(spine, top).z);
    return LegLine{evenly_spaced({heel + upward * (1.5F * top), heel}), foot.back()};
}

/// The leg's length by proportion: the stouter a body is, the shorter are its legs.
float expected_leg(const Stance& stance, const Polyline& spine, float shoulder, float whole) {
    const float waist = shoulder - (1 - leg_shape.length) * whole;
    const float stoutness = std::max(stance.depth(point_at(spine, waist - 0.03F * whole)),
                                     stance.depth(point_at(spine, waist + 0.1F * whole))) /
                            whole;
    return whole * leg_shape.length * std::clamp(1 - leg_shape.shortening * (stoutness - leg_shape.slim), 0.5F, 1.0F);
}

/// The same leg with its hip higher in the body, by `rise`.
Polyline with_raised_hip(const Stance& stance, const Polyline& spine, const Polyline& line, float rise) {
    const glm::vec3 middle = point_at(spine, line.front().y + rise);
    const float trust = ramp(0, 0.25F * last_position(line) + 1, rise);
    const glm::vec3 in_pelvis(std::min(0.55F * stance.reach(middle, leftward), 1.3F * line.front().x), middle.y,
                              middle.z);
    const glm::vec3 hip = glm::mix(line.front() + upward * rise, in_pelvis, trust);
    return joined({hip}, stretch_of(line, std::min(rise, 0.15F * last_position(line)), unbounded));
}

Points leg_joints(const Stance& stance, const LegLine& leg, float ankle_height) {
    const float length = last_position(leg.line);
    Points points =
        bones_along(stretch_of(leg.line, 0, length - ankle_height), {leg_shape.knee}, leg_shape.knee_spread);
    pre_bend(points, 1, forward);
    const glm::vec3 ankle = points.back();
    const glm::vec3 up = unit_or(ankle - leg.line.back(), upward);
    const glm::vec3 sole = glm::mix(leg.line.back(), ankle, 0.27F);
    glm::vec3 toe = leg.toe;
    if (glm::length(across(toe - sole, up)) < 1.6F * stance.depth(ankle) + 1 || toe.z < sole.z) {
        const glm::vec3 ahead = unit_or(across(forward, up), forward);
        toe = sole + ahead * std::max(stance.reach(sole, ahead), 1.5F);
    } else { // The tip is some corner of the toes.
        const glm::vec3 ball = glm::mix(sole, toe, leg_shape.ball);
        const glm::vec3 middle = stance.section(ball, unit_or(toe - sole, forward)).centre;
        toe.x += middle.x - ball.x;
    }
    points.push_back(glm::mix(sole, toe, leg_shape.ball));
    points.push_back(toe);
    return points;
}

} // namespace

FoundPair upright_legs(const View& view, const Polyline& spine, const PairView* pair, float shoulder) {
    shoulder = std::max(shoulder, 4.0F);
    std::array<LegLine, 2> legs;
    float length = 0;
    float hip = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        const Stance stance = view.stance.sided(side);
        if (pair == nullptr) {
            legs[side].line = leg_in_half(stance, spine, expected_leg(stance, spine, shoulder, shoulder));
            legs[side].toe = legs[side].line.back();
        } else {
            const Polyline& ridge = pair->lines[pair->lines[side].empty() ? 1 - side : side];
            legs[side] = over_bare_foot(stance, spine, ridge, shoulder)
                             .value_or(down_to_sole(stance, from_hip(stance, ridge), leg_shape.ankle * shoulder));
        }
        length += last_position(legs[side].line) / 2;
        hip += legs[side].line.front().y / 2;
    }
    const float whole = std::max(length + shoulder - hip, 4.0F);
    const float expected = expected_leg(view.stance, spine, shoulder, whole);
    const float hem = ramp(leg_shape.maybe_hem, leg_shape.surely_hem, (expected - length) / whole);
    const float girth = view.stance.depth(point_at(spine, hip)) / view.stance.mean_depth(legs[0].line, 0.2F, 0.4F);
    const float plain_crotch = ramp(leg_shape.pelvis_girth[0], leg_shape.pelvis_girth[1], girth) *
                               (1 - ramp(leg_shape.pelvis_girth[2], leg_shape.pelvis_girth[3], girth));

    const float trust = leg_shape.trust_in_crotch * plain_crotch *
                        (1 - ramp(1.2F, 1.8F, (expected - length) / (whole * leg_shape.surely_hem)));
    const float rise = hem * (1 - trust) * (0.98F * expected - length);
    FoundPair found;
    for (std::size_t side = 0; side < 2; ++side) {
        const Stance stance = view.stance.sided(side);
        Polyline& line = legs[side].line;
        line = joined({{line.front().x, hip, line.front().z}}, stretch_of(line, 0.15F * length, unbounded));
        if (rise > 0.5F) {
            line = with_raised_hip(stance, spine, line, rise);
        } else if (length > leg_shape.longest * whole) {
            line = stretch_of(line, length - leg_shape.longest * whole, unbounded);
        }
        if ((pair == nullptr || hem > 0.9F) && stance.is_in_robe(line)) {
            const float waist = stance.depth(point_at(spine, glm::mix(line.front().y, shoulder, 0.5F)));
            const float x = std::min(line.front().x, leg_shape.widest_hidden * waist);
            const float z = point_at(spine, line.front().y).z;
            line = evenly_spaced({{x, line.front().y, z}, {x, 0, z}});
            legs[side].toe = line.back() + forward * (leg_shape.hidden_foot * whole);
        }
        // Short legs have feet of nearly the usual size.
        const float ankle = leg_shape.ankle * ((length + rise) / leg_shape.length + whole) / 2;
        found[side].points = leg_joints(stance, legs[side], std::min(ankle, last_position(line) / 3));
        found[side].grounds.misfit = pair == nullptr ? leg_shape.unseen : pair->costs[as_leg] + pair->hover + hem;
        if (pair == nullptr || (hem > 0.9F && rise > length)) {
            found[side].grounds.doubt = "the legs are hidden or joined, so their length comes from proportions";
        }
    }
    return found;
}

} // namespace sinew::rigging::fitting
