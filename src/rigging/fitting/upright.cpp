// A body that stands on two legs. The network places its joints, and each is then moved to the middle of its limb.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    std::array<float, 4> trunk{0.12F, 0.31F, 0.52F, 0.725F}; // Of the way from the hips to the shoulders.
    float collar = 0.02F;                                    // Of that way, above the shoulders.
    float least_neck = 0.06F;                                // Likewise.
    float collar_width = 0.26F;                              // Of a shoulder's distance from the midline.
    float near = 0.04F;            // Of the size. The solid moves no joint further from its votes.
    float near_corner = 0.1F;      // Likewise, to a bend, which votes tend to cut.
    float apart = 0.45F;           // The depth between two legs, against that in them, at the crotch.
    float pelvis = 0.85F;          // From there up to the hip, in radii of the thigh.
    float trust_in_crotch = 0.5F;  // Against the votes.
    float wrist = 0.735F;          // An adult's, along the arm.
    float slim = 0.07F;            // An adult's radius over its length. A thicker arm has a longer hand.
    float stoutest = 0.13F;        // A limb's depth over its length. The cut across a stouter one opens into the trunk.
    float swollen = 2;             // Against a limb's depth near its end: where it is deeper, it is one with the trunk.
    float clear_narrowing = 0.07F; // Of the radius, from the palm to the wrist: worth a move by `wrist_spread`.
    float wrist_spread = 0.08F;    // Of the arm's length,
    float palm = 0.16F;            // as is this.
    float free_say = 3; // Of a limb that stands free, against its twin that does not, in where their roots lie.
    float bent = 20 * degree;
    float hinge_spread = 0.06F; // Of a bent limb's length.
    float robe_depth = 0.9F;
    float sole = 0.27F; // The ball's height, against the ankle's.
    float ball = 0.7F;  // Of the way from the heel to the toes' tips.
} adult;

glm::vec3 between_sides(const FoundPair& pair) {
    return (pair[0].points.front() + mirrored(pair[1].points.front())) / 2.0F;
}

/// `found` where that is near to `voted`. A cut that opens into the trunk can lead far astray.
glm::vec3 if_near(const Stance& stance, const glm::vec3& voted, const glm::vec3& found, float near) {
    return glm::distance(voted, found) < near * stance.shape->size ? found : voted;
}

/// Whether the flesh at a point is a slender limb's own, and not the trunk's.
bool is_free(const Stance& stance, const SeenLimb& limb, const glm::vec3& point) {
    const Polyline line = line_of(limb);
    const float deepest =
        std::min(adult.swollen * stance.mean_depth(line, 0.55F, 0.85F), adult.stoutest * last_position(line));
    const float depth = stance.depth(point);
    return !limb.ridge.empty() && (depth < deepest + 1 || stance.midline_depth(point) < adult.apart * depth);
}

/// `marks[k]` in the middle of the cut across its limb.
glm::vec3 in_limb(const Stance& stance, const SeenLimb& limb, std::size_t k) {
    const Landmarks& marks = limb.tally.marks;
    if (limb.ridge.empty()) {
        return marks[k];
    }
    glm::vec3 point =
        stance.depth(marks[k]) > 1.5F ? marks[k] : point_at(limb.ridge, nearest_position(limb.ridge, marks[k]));
    for (int round = 0; round < 3; ++round) {
        point = stance.section(point, unit_or(marks[2] - marks[k - 1], upward)).centre;
    }
    return is_free(stance, limb, point) ? if_near(stance, marks[k], point, adult.near) : marks[k];
}

/// A limb's root, hinge and end joint. Where its ridge bends near the voted hinge, the hinge goes there.
Points limb_joints(const Stance& stance, const SeenLimb& limb) {
    const Landmarks& marks = limb.tally.marks;
    Points points{marks[0], in_limb(stance, limb, 1), in_limb(stance, limb, 2)};
    if (!limb.ridge.empty() && angle_between(marks[1] - marks[0], marks[2] - marks[1]) > adult.bent) {
        Polyline line = centred(stance, line_of(limb));
        line = stretch_of(line, 0, nearest_position(line, points[2]));
        if (const float hinge = nearest_position(line, points[1]); hinge > 0 && hinge < last_position(line)) {
            const glm::vec3 corner = bones_along(line, {hinge / last_position(line)}, adult.hinge_spread)[1];
            points[1] =
                is_free(stance, limb, corner) ? if_near(stance, points[1], corner, adult.near_corner) : points[1];
        }
    }
    return points;
}

/// The position near `voted` at which an arm's line is narrowest against the palm beyond.
float find_wrist(const Stance& stance, const Polyline& line, float voted) {
    constexpr float span = 4; // Cells to either side, for the direction.
    const float length = last_position(line);
    Polyline radii; // In X, to be smoothed as a line is.
    for (std::size_t i = 0; i < line.size(); ++i) {
        const auto at = static_cast<float>(i);
        radii.emplace_back(stance.section(line[i], chord(line, at - span, at + span)).radius + 0.1F, 0, 0);
    }
    relax(radii, 3);
    float wrist = voted;
    float best = 0;
    for (int k = -24; k <= 6; ++k) {
        const float spreads = 0.01F * static_cast<float>(k) / adult.wrist_spread;
        const float at = voted + spreads * adult.wrist_spread * length;
        const float palm = std::ranges::max(stretch_of(radii, at, at + adult.palm * length), {}, &glm::vec3::x).x;
        const float oddness = std::abs(spreads) < 1 ? spreads * spreads : 2 * std::abs(spreads) - 1;
        const float narrowing = std::min(std::log(palm / point_at(radii, at).x), 0.5F);
        if (const float merit = narrowing / adult.clear_narrowing - oddness; merit > best) {
            best = merit;
            wrist = at;
        }
    }
    return wrist;
}

/// A shoulder, an elbow, a wrist and an end. Patches are too coarse to show a wrist, so the solid has a say in it.
Points arm_joints(const Stance& stance, const SeenLimb& limb) {
    const Landmarks& marks = limb.tally.marks;
    Points points = limb_joints(stance, limb);
    points.push_back(points.back() +
                     unit_or(marks[3] - marks[2], leftward) * std::max(glm::distance(marks[3], marks[2]), 1.0F));
    // Where the hand lies on the thigh, the ridge ends at the wrist and shows no palm.
    if (is_free(stance, limb, points[2]) && stance.inside(points[2]) &&
        distance_to(limb.ridge, points[3]) < glm::distance(points[2], points[3]) / 2) {
        const Polyline ridge = centred(stance, line_of(limb));
        const float end = nearest_position(ridge, points[3] + (points[3] - points[2]) / 3.0F); // Beyond lies a prop.
        const Polyline line = joined(
            {points[0], points[1]},
            stretch_of(ridge, std::min(nearest_position(ridge, glm::mix(points[1], points[2], 0.3F)), end), end));
        const float length = std::max(last_position(line), 1.0F);
        const float voted = nearest_position(line, points[2]);
        const float elbow = nearest_position(line, points[1]);
        const float stylised =
            std::clamp(1.5F * (stance.mean_depth(line, 0.25F, 0.65F) / length - adult.slim), 0.0F, 0.1F);
        const float expected = std::min(voted, glm::mix(voted, (adult.wrist - stylised) * length, 0.5F));
        const float wrist = std::max(find_wrist(stance, line, expected), glm::mix(elbow, voted, 0.25F));
        if (angle_between(points[1] - points[0], points[2] - points[1]) < adult.bent) {
            points[1] = point_at(line, elbow * wrist / std::max(voted, 1.0F));
        }
        points[2] = point_at(line, wrist);
    }
    pre_bend(points, 1, -forward);
    return points;
}

/// Between the votes and a thigh's radius above the crotch, unless that is so low that it is a hem.
glm::vec3 find_hip(const Stance& stance, const Points& leg) {
    const Polyline line = evenly_spaced({leg[0], leg[1]});
    const auto crotch = std::ranges::find_if(
        line, [&](const glm::vec3& point) { return stance.midline_depth(point) < adult.apart * stance.depth(point); });
    if (crotch == line.end()) {
        return leg[0];
    }
    const glm::vec3 up = unit(leg[0] - leg[1]);
    const CrossSection thigh = stance.section(*crotch - 2.0F * up, up);
    const glm::vec3 hip = thigh.centre + up * (2 + adult.pelvis * thigh.radius);
    return glm::mix(leg[0], if_near(stance, leg[0], hip, adult.near_corner), adult.trust_in_crotch);
}

/// A hip, a knee, an ankle, a ball and an end.
Points leg_joints(const Stance& stance, const SeenLimb& limb) {
    const Landmarks& marks = limb.tally.marks;
    Points points = limb_joints(stance, limb);
    points[0] = limb.ridge.empty() ? points[0] : find_hip(stance, points);
    pre_bend(points, 1, forward);
    const glm::vec3 ankle = points.back();
    const glm::vec3 down = unit_or(ankle - points[1], -upward);
    const glm::vec3 heel =
        ankle + down * ((1 - adult.sole) * std::min(stance.reach(ankle, down), glm::distance(ankle, marks[3])));
    glm::vec3 toe = marks[3] + (ankle - marks[2]) * glm::vec3(1, 0, 0);
    toe.y = std::max(toe.y, std::min(heel.y, adult.sole * ankle.y));
    if (glm::length(across(toe - heel, down)) < 1.5F || toe.z < heel.z) { // A stump.
        const glm::vec3 ahead = unit_or(across(forward, down), forward);
        toe = heel + ahead * std::max(stance.reach(heel, ahead), 1.5F);
    }
    points.push_back(glm::mix(heel, toe, adult.ball));
    points.push_back(toe);
    return points;
}

/// Whether the solid is about as deep between the legs as in this one, at the knee and below.
bool is_in_robe(const Stance& stance, const Points& leg) {
    return std::ranges::all_of(std::array{0.0F, 0.3F}, [&](float share) {
        const glm::vec3 point = glm::mix(leg[1], leg[2], share);
        return stance.midline_depth(point) >= adult.robe_depth * stance.depth(point) && stance.inside(point);
    });
}

FoundPair upright_pair(const Stance& stance, std::array<SeenLimb, 2> pair, Role role) {
    const auto say = [&](std::size_t side) { return pair[side].ridge.empty() ? 1 : adult.free_say; };
    const glm::vec3 root = glm::mix(pair[0].tally.marks[0], pair[1].tally.marks[0], say(1) / (say(0) + say(1)));
    FoundPair found;
    for (SeenLimb& limb : pair) {
        limb.tally.marks[0] = glm::mix(limb.tally.marks[0], root, glm::vec3(0.5F, 0.9F, 0.6F)); // No pose moves it far.
        const Stance own = stance.sided(limb.side);
        found[limb.side] = {role == as_arm ? arm_joints(own, limb) : leg_joints(own, limb), grounds_of(limb)};
        if (role == as_leg && is_in_robe(own, found[limb.side].points)) {
            found[limb.side].grounds.doubt = "the legs are hidden or joined, so their joints are a guess";
        }
    }
    return found;
}

void add_arms(const Stance& stance, FoundPair arms, Index anchor, float torso, Draft& draft) {
    const glm::vec3 chest = between_sides(arms);
    for (std::size_t side = 0; side < 2; ++side) {
        Points& points = arms[side].points;
        const glm::vec3 middle = side == 0 ? chest : mirrored(chest);
        points.insert(points.begin(),
                      glm::mix(middle, points.front(), adult.collar_width) + upward * (adult.collar * torso));
    }
    draft.add_pair(stance, ChainKind::arm, anchor, arms);
    for (Chain& chain : std::span(draft.body.chains).last(2)) {
        chain.limb = {chain.joints[0], chain.joints[1], chain.joints[2], chain.joints[3]};
    }
}

} // namespace

Draft draft_upright(const Labelling& labelling) {
    const Stance& stance = labelling.evidence->stance;
    auto [back, head] = trunk_and_head(labelling);
    const Polyline voted = line_through(back);
    const std::vector<std::array<SeenLimb, 2>> arm_pairs = limb_pairs(labelling, as_arm, voted);
    const FoundPair arms = upright_pair(stance, arm_pairs.front(), as_arm);
    const FoundPair legs = upright_pair(stance, limb_pairs(labelling, as_leg, voted).front(), as_leg);
    const glm::vec3 hips = between_sides(legs);
    glm::vec3 shoulders = between_sides(arms);
    shoulders.y = std::max(shoulders.y, hips.y + 4);
    const float torso = glm::distance(hips, shoulders);

    Points trunk;
    for (const float share : adult.trunk) {
        const glm::vec3 straight = glm::mix(hips, shoulders, share);
        const glm::vec3 curved = point_at(voted, nearest_position(voted, straight));
        trunk.emplace_back(curved.x, straight.y, (straight.z + curved.z) / 2);
    }
    const float neck = adult.least_neck * torso;
    if (glm::dot(head[2] - trunk.back(), shoulders - hips) < 2 * neck * torso) { // The head lies on or in the chest.
        head[2].y = std::max(head[2].y, trunk.back().y + 2 * neck);
    }
    if (glm::distance(head[0], head[2]) < neck || head[0].y < trunk.back().y + neck) {
        head[0] = head[2] + unit(trunk.back() - head[2]) * neck;
    }
    head[3].y = std::max(head[3].y, head[2].y + 2);
    Draft draft;
    draft.add_spine(trunk, {head[0]}, {head[2], head[3]});
    add_arms(stance, arms, draft.body.chest(), torso, draft);
    draft.add_pair(stance, ChainKind::leg, draft.body.pelvis(), legs);
    for (Chain& chain : std::span(draft.body.chains).last(2)) {
        chain.limb = {none, chain.joints[0], chain.joints[1], chain.joints[2], chain.joints[3]};
    }
    for (const std::array<SeenLimb, 2>& pair : std::span(arm_pairs).subspan(1)) {
        const FoundPair lower = upright_pair(stance, pair, as_arm);
        add_arms(stance, lower, draft.nearest_joint(between_sides(lower), {ChainKind::trunk}), torso, draft);
    }
    add_wings(labelling, as_wing, voted, draft);
    add_tail(labelling, draft);
    return draft;
}

} // namespace sinew::rigging::fitting
