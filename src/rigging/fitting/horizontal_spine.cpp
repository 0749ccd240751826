// A body that does not stand upright on two legs: a walker along its landmarks, and a swimmer along its ridge.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    std::array<float, 2> chest{0.55F, 0.88F}; // The least and the most of the way from the pelvis to the neck.
    float neck_bone = 0.08F;                  // Of the size.
    float swimming_bone = 0.055F;             // Likewise.
    float long_trunk = 0.35F;                 // Likewise. It has a bone more.
    float swimming_head = 4.2F;               // Its length, in its own radii.
    float longest_head = 0.3F;                // Of the axis, as are the rest.
    float swimming_neck = 0.04F;
    float shortest_tail = 0.5F;
    float swimming_trunk = 0.14F;
} level_shape;

Points leg_bones(const Polyline& line, int pairs, bool hind) {
    if (pairs > 2) {
        Points points = bones_along(line, {0.33F, 0.68F}, 0.07F);
        pre_bend(points, 1, upward);
        return points;
    }
    Points points =
        hind ? bones_along(line, {0.31F, 0.63F, 0.88F}, 0.04F) : bones_along(line, {0.33F, 0.68F, 0.88F}, 0.04F);
    pre_bend(points, 1, hind ? forward : -forward);
    pre_bend(points, 2, hind ? -forward : forward);
    return points;
}

struct PlacedPair {
    Role role = as_leg;
    FoundPair found{};
    float along = 0; ///< On the trunk.
};

std::vector<PlacedPair> legs_and_arms(const Labelling& labelling, const Polyline& trunk) {
    std::vector<PlacedPair> placed;
    for (const Role role : {as_leg, as_arm}) {
        const std::vector<std::array<SeenLimb, 2>> pairs = limb_pairs(labelling, role, trunk);
        for (const std::array<SeenLimb, 2>& pair : pairs) {
            FoundPair found;
            for (const SeenLimb& limb : pair) {
                Polyline line = line_of(limb);
                if (!limb.ridge.empty()) {
                    line = centred(labelling.evidence->stance.sided(limb.side), line);
                }
                line.resize(std::max<std::size_t>(line.size(), 2), line.back() - upward);
                Points points = role == as_leg ? leg_bones(line, static_cast<int>(pairs.size()), &pair == &pairs.back())
                                               : bones_along(line, {0.38F, 0.74F}, 0.06F);
                if (role == as_arm) {
                    pre_bend(points, 1, -forward - upward);
                }
                found[limb.side] = {points, grounds_of(limb)};
            }
            const glm::vec3 root = (found[0].points[0] + mirrored(found[1].points[0])) / 2.0F;
            placed.push_back({role, found, nearest_position(trunk, root)});
        }
    }
    return placed;
}

Draft draft_walker(const Labelling& labelling) {
    const Stance& stance = labelling.evidence->stance;
    const float size = stance.shape->size;
    auto [back, head] = trunk_and_head(labelling);
    if (glm::distance(back[0], back[3]) < 0.05F * size + 2) { // All head, or a ball.
        back[0] = back[3] - unit_or(head[3] - back[0], forward) * (0.05F * size + 2);
        back[1] = back[2] = glm::mix(back[0], back[3], 0.5F);
    }
    const Polyline spine = line_through(back);
    const float length = last_position(spine);
    const std::vector<PlacedPair> limbs = legs_and_arms(labelling, spine);
    float chest = labelling.pairs(as_wing) > 0 ? length : 0;
    for (const PlacedPair& limb : limbs) {
        chest = std::max(chest, limb.along);
    }
    chest = std::clamp(chest, level_shape.chest[0] * length, level_shape.chest[1] * length);
    const int legs = labelling.pairs(as_leg);
    const Points trunk =
        spread_along(spine, 0, chest, legs == 1 || legs == 2 || chest > level_shape.long_trunk * size ? 3 : 2);

    Points neck;
    if (legs <= 2) {
        const Polyline line = evenly_spaced({trunk.back(), head[0], head[1], head[2]});
        const float start = std::min(glm::distance(trunk.back(), head[0]), last_position(line) / 2);
        const int bones = bones_for(last_position(line) - start, level_shape.neck_bone * size, legs == 2 ? 2 : 1, 6);
        neck = spread_along(line, start, last_position(line), bones);
        neck.pop_back();
    }
    Draft draft;
    draft.add_spine(
        trunk, neck,
        {head[2], head[2] + unit_or(head[3] - head[2], forward) * std::max(glm::distance(head[3], head[2]), 2.0F)});
    add_tail(labelling, draft);
    for (const PlacedPair& limb : limbs) {
        const float share = std::min(limb.along / chest, 1.0F);
        draft.add_pair(stance, role_kinds[limb.role],
                       static_cast<Index>(std::lround(share * static_cast<float>(trunk.size() - 1))), limb.found);
    }
    add_wings(labelling, as_wing, spine, draft);
    return draft;
}

/// The way along the ridges from the body's deepest point to `end`.
Polyline way_to(const Stance& stance, const glm::vec3& end) {
    Polyline best;
    for (const RidgeBranch& branch : stance.shape->branches) {
        Polyline line = stance.from_grid(branch.line);
        line = stretch_of(line, 0, nearest_position(line, end));
        // A ridge that runs out into a fin comes nearer to the end than one that keeps to the thick of the body.
        const auto cost = [&](const Polyline& way) {
            return glm::distance(way.back(), end) + std::abs(way.back().x - end.x);
        };
        best = best.empty() || cost(line) < cost(best) ? line : best;
    }
    return joined(best, {end});
}

/// From one end to the other, through the thick of the body.
Polyline axis_between(const Stance& stance, const glm::vec3& tail, const glm::vec3& nose) {
    const Polyline back = way_to(stance, tail);
    const Polyline ahead = way_to(stance, nose);
    std::size_t parting = std::min(back.size(), ahead.size()) - 1;
    while (parting > 0 && glm::distance(back[parting], ahead[parting]) > 2) {
        --parting;
    }
    const auto at = static_cast<float>(parting);
    Polyline axis = joined(stretch_of(back, unbounded, at), stretch_of(ahead, at, unbounded));
    for (glm::vec3& point : axis) {
        point.x = stance.midline_depth(point) > 0.7F * stance.depth(point) ? 0 : point.x;
    }
    relax(axis, 12);
    axis = evenly_spaced(axis);
    return axis.size() > 8 ? axis : evenly_spaced({axis[0] - 4.0F * forward, axis[0] + 4.0F * forward});
}

/// A short trunk and a long tail. A thing that is no creature gets the same, between its two furthest ends.
Draft draft_swimmer(const Labelling& labelling) {
    const Evidence& evidence = *labelling.evidence;
    const Stance& stance = evidence.stance;
    const auto farthest_from = [&](const glm::vec3& point) {
        return std::ranges::max(evidence.votes, {}, [&](const Vote& vote) { return glm::distance(vote.point, point); })
            .point;
    };
    const Tally head = evidence.count([](const Vote& vote) { return std::pow(vote.regions[Region::head], 2.0F); });
    const Tally tail = evidence.count([](const Vote& vote) { return std::pow(vote.regions[Region::tail], 2.0F); });
    const bool has_ends = labelling.plan != &body_plans().back();
    const glm::vec3 end = has_ends && tail.weight > 1 ? tail.marks[3] : farthest_from(stance.size * glm::vec3(0, 1, 1));
    const Polyline axis = axis_between(stance, end, has_ends && head.weight > 1 ? head.marks[3] : farthest_from(end));
    const float length = last_position(axis);
    const float skull = length - std::min(level_shape.swimming_head * stance.mean_depth(axis, 0.85F, 1) +
                                              level_shape.swimming_neck * length,
                                          level_shape.longest_head * length);
    const float chest = skull - level_shape.swimming_neck * length;
    const float pelvis = std::clamp(has_ends && tail.weight > 1 ? nearest_position(axis, tail.marks[0]) : length,
                                    level_shape.shortest_tail * length, chest - level_shape.swimming_trunk * length);
    Draft draft;
    draft.add_spine(spread_along(axis, pelvis, chest, 2), {}, {point_at(axis, skull), axis.back()});
    const int bones = bones_for(pelvis, level_shape.swimming_bone * std::max(stance.shape->size, length), 4, 16);
    draft.add(ChainKind::tail, BodySide::middle, 0,
              spread_along(axis, pelvis - pelvis / static_cast<float>(2 * bones), 0, bones));
    add_wings(labelling, as_fin, stretch_of(axis, pelvis, chest), draft);
    return draft;
}

} // namespace

Draft draft_level(const Labelling& labelling) {
    return labelling.plan->build == Build::swimmer ? draft_swimmer(labelling) : draft_walker(labelling);
}

} // namespace sinew::rigging::fitting
