// A body whose trunk lies along its axis: the tail is what comes before its limbs, and the head what comes after them.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float apart = 0.45F;   // The depth between two legs, against that in them, where they leave the trunk.
    float thin = 1.5F;     // Of a limb's radius: with less depth, a limb beside the trunk has left it.
    float hanging = 0.62F; // The sine from which a leg stands under the trunk, and goes on up inside it.
    float hind_hip = 0.1F; // Above the axis, in radii of the trunk.
    float front_hip = -0.25F;
    float spine = 0.3F;           // Likewise.
    float tail_root = 0.6F;       // Its depth against that at the hips.
    float least_tail = 0.07F;     // Of the size.
    float tail_bone = 0.1F;       // Of the size, in a tail that is longer than four such,
    float swimming_bone = 0.055F; // and in one that drives the body.
    float neck_bone = 0.08F;
    float head = 4.2F;           // Its length where no neck shows it, in its own radii,
    float head_share = 0.5F;     // and at most, of all that is ahead of the chest.
    float swelling = 1.12F;      // From a neck to a head.
    float snout = 0.42F;         // The depth at which an elephant's trunk starts, against its head's.
    float unseen = 4;            // The misfit of a leg that only proportions give.
    float legless_trunk = 0.14F; // Of the axis.
} level_shape;

/// The limb's line from its root joint, which lies inside the trunk.
Polyline from_root(const Stance& stance, const Polyline& axis, const Polyline& ridge, float radius, float lift,
                   bool leg) {
    const float length = last_position(ridge);
    const auto in_trunk = [&](const glm::vec3& point) {
        const float between = stance.midline_depth(point);
        const float own = stance.depth(point);
        return between >= level_shape.apart * own &&
               (point.x < 1.1F * between || own > level_shape.thin * radius + 0.5F);
    };
    float exit = 0;
    while (exit < (leg ? 0.5F : 0.15F) * length && in_trunk(point_at(ridge, exit))) {
        exit += 1;
    }
    Polyline free = stretch_of(ridge, exit, length);
    if (!leg) {
        relax(free, 20);
        return joined({point_at(ridge, exit - radius)}, free);
    }
    free = centred(stance, free);
    const float clear = std::min(radius, 0.1F * length);
    const glm::vec3 start = point_at(free, clear);
    const glm::vec3 inwards = -chord(free, clear, clear + 0.25F * last_position(free));
    const glm::vec3 middle = point_at(axis, nearest_position(axis, start));
    glm::vec3 root = point_at(ridge, exit - radius);
    if (inwards.y > level_shape.hanging && middle.y > start.y) {
        const glm::vec3 way = unit(inwards * glm::vec3(0.5F, 1, 1) + 0.7F * upward);
        const float to_spine = (middle.y + lift * stance.depth(middle) - start.y) / way.y;
        root = start + way * std::max(std::min(to_spine, stance.reach(start, way) - radius), clear + radius);
    }
    return joined({root}, stretch_of(free, clear, unbounded));
}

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

/// Positions on the axis, from the tail's end.
struct Landmarks {
    float pelvis = 0;
    float chest = 0;
    float skull = 0;
    float nose = 0; ///< Beyond it lies an elephant's trunk.
};

struct PlacedPair {
    Role role = as_leg;
    FoundPair found{};
    float along = 0;
};

/// The longest way through a head may end in an ear or an antler. It should end in the nose.
Polyline ending_in_nose(const Stance& stance, const Polyline& axis) {
    const auto depth = [&](float at) { return stance.depth(point_at(axis, at)); };
    float middle = last_position(axis);
    while (middle > 0 && (depth(middle) < 0.3F * stance.shape->girth || depth(middle - 3) > depth(middle) + 0.6F)) {
        middle -= 1;
    }
    const glm::vec3 centre = point_at(axis, middle);
    const glm::vec3 rest = axis.back() - centre;
    const bool aside = std::abs(rest.x) > 0.3F * depth(middle) + 0.12F * glm::length(rest);
    if (unit(rest).y < 0.45F || (!aside && glm::length(rest) > 2.2F * depth(middle))) {
        return axis;
    }
    glm::vec3 nose(0.0F);
    for (int i = -6; i <= 2; ++i) {
        const glm::vec3 way = glm::angleAxis(-10 * degree * static_cast<float>(i), leftward) * forward;
        const glm::vec3 reach = way * stance.reach(centre, way);
        nose = reach.z + glm::length(reach) > nose.z + glm::length(nose) ? reach : nose;
    }
    return joined(stretch_of(axis, 0, middle), {centre + nose});
}

/// Where a long, thin, drooping snout leaves the head, or the axis's end.
float find_nose(const Stance& stance, const Polyline& axis, float chest) {
    const float end = last_position(axis);
    const auto depth = [&](float at) { return stance.depth(point_at(axis, at)); };
    float nose = end;
    while (nose > chest && depth(nose) < level_shape.snout * 0.8F * depth(chest)) {
        nose -= 1;
    }
    const bool droops = chord(axis, nose, glm::mix(nose, end, 0.5F)).y < -0.6F;
    return droops && end - nose > 1.5F * depth(chest) && nose - chest > depth(chest) ? nose : end;
}

/// Just beyond the neck, where the head is clearly thicker than that, or else a head's length from the nose.
float find_skull(const Stance& stance, const Polyline& axis, float chest, float nose) {
    const auto depth = [&](float at) { return stance.depth(point_at(axis, at)); };
    float usual = nose - 1;
    while (nose - usual < std::min(level_shape.head * depth(glm::mix(usual, nose, 0.25F)) + 3,
                                   level_shape.head_share * (nose - chest))) {
        usual -= 1;
    }
    float swelling = level_shape.swelling;
    float skull = usual;
    float neck = glm::mix(chest, nose, 0.15F);
    for (auto i = static_cast<int>(neck); static_cast<float>(i) < nose; ++i) {
        const auto at = static_cast<float>(i);
        neck = depth(at) < depth(neck) ? at : neck;
        if (const float ratio = depth(at) / (depth(neck) + 0.5F); ratio > swelling) {
            swelling = ratio;
            skull = std::min(usual, glm::mix(neck, at, 0.35F));
        }
    }
    return skull;
}

Landmarks find_landmarks(const Labelling& labelling, const Polyline& axis, const std::vector<PlacedPair>& limbs) {
    const Stance& stance = labelling.view->stance;
    const float length = last_position(axis);
    Landmarks marks{.pelvis = unbounded, .chest = -1};
    for (const PlacedPair& limb : limbs) {
        marks.pelvis = limb.role == as_leg ? std::min(marks.pelvis, limb.along) : marks.pelvis;
        marks.chest = std::max(marks.chest, limb.along);
    }
    if (labelling.plan->build == Build::swimmer) {
        const float head =
            std::min(level_shape.head * stance.mean_depth(axis, 0.85F, 1) + 0.04F * length, 0.3F * length);
        marks.chest = std::clamp(marks.chest, length - 1.4F * head, length - head);
    } else if (marks.chest < 0) {
        marks.chest = 0.65F * length;
    }
    if (marks.pelvis == unbounded) {
        marks.pelvis =
            marks.chest - (labelling.plan->build == Build::swimmer ? 1.0F : 2.0F) * level_shape.legless_trunk * length;
    }
    marks.pelvis = std::clamp(marks.pelvis, 0.03F * length, 0.75F * length);
    const float shortest =
        std::min(stance.depth(point_at(axis, marks.pelvis)), 0.3F * (length - marks.pelvis)) + 0.02F * length;
    marks.chest = std::min(std::max(marks.chest, marks.pelvis + shortest), glm::mix(marks.pelvis, length, 0.85F));
    marks.nose = find_nose(stance, axis, marks.chest);
    marks.skull = std::clamp(find_skull(stance, axis, marks.chest, marks.nose), glm::mix(marks.chest, marks.nose, 0.2F),
                             glm::mix(marks.chest, marks.nose, 0.95F));
    return marks;
}

/// Adds the legs that the plan has and the mesh does not show, straight down from the ends of the trunk.
void add_unseen_legs(const Labelling& labelling, const Polyline& axis, std::vector<PlacedPair>& limbs) {
    const Stance& stance = labelling.view->stance;
    const int wanted = labelling.plan->quotas[as_leg].least;
    for (auto count = static_cast<int>(labelling.in_role(as_leg).size()); count < wanted; ++count) {
        float along = 0;
        float most = -1;
        for (int i = 2; i <= 8; ++i) { // Where the trunk is thick, and far from the other legs.
            const float at = 0.1F * static_cast<float>(i) * last_position(axis);
            float room = limbs.empty() ? last_position(axis) - at : last_position(axis);
            for (const PlacedPair& limb : limbs) {
                room = std::min(room, std::abs(limb.along - at));
            }
            if (const float merit = room * stance.depth(point_at(axis, at)); merit > most) {
                most = merit;
                along = at;
            }
        }
        const glm::vec3 middle = point_at(axis, along);
        const glm::vec3 hip(0.6F * stance.depth(middle) + 1, std::max(middle.y, 4.0F), middle.z);
        const bool hind = std::ranges::none_of(limbs, [&](const PlacedPair& limb) { return limb.along < along; });
        const FoundChain leg{leg_bones(evenly_spaced({hip, horizontal(hip)}), wanted, hind),
                             {level_shape.unseen, "the mesh shows no such part"}};
        limbs.push_back({as_leg, {leg, leg}, along});
    }
}

int bones_for(float length, float bone, int least, int most) {
    return std::clamp(static_cast<int>(std::lround(length / bone)), least, most);
}

void add_tail(const Labelling& labelling, const Polyline& axis, float pelvis, Draft& draft) {
    const Stance& stance = labelling.view->stance;
    const float size = stance.shape->size;
    if (labelling.plan->build == Build::swimmer) {
        const int bones = bones_for(pelvis, level_shape.swimming_bone * std::max(size, last_position(axis)), 4, 16);
        draft.add(ChainKind::tail, BodySide::middle, 0,
                  spread_along(axis, pelvis - pelvis / static_cast<float>(2 * bones), 0, bones));
        return;
    }
    const float hips = stance.depth(point_at(axis, pelvis));
    float root = pelvis;
    while (root > std::max(pelvis - hips, 0.0F) &&
           (stance.depth(point_at(axis, root)) > level_shape.tail_root * hips || pelvis - root < hips / 2)) {
        root -= 1;
    }
    if (root > std::max(level_shape.least_tail * size, 0.8F * hips)) {
        const int least = labelling.in_role(as_leg).size() == 2 ? 4 : 2;
        draft.add(ChainKind::tail, BodySide::middle, 0,
                  spread_along(axis, root, 0, bones_for(root, level_shape.tail_bone * size * 0.75F, least, 10)));
    }
}

} // namespace

FoundPair side_limbs(const Labelling& labelling, const Polyline& axis, const PairView& pair, Role role) {
    const std::vector<const PairView*> legs = labelling.in_role(as_leg);
    const bool hind = !legs.empty() && &pair == legs.back() &&
                      (labelling.plan->quotas[as_leg].least < 2 || legs.size() > 1 || pair.root.z < 0);
    FoundPair found;
    for (std::size_t side = 0; side < 2; ++side) {
        if (pair.lines[side].empty()) {
            continue;
        }
        const Polyline line = from_root(labelling.view->stance.sided(side), axis, pair.lines[side], pair.pair->radius,
                                        hind ? level_shape.hind_hip : level_shape.front_hip, role == as_leg);
        Points& points = found[side].points;
        if (role == as_leg) {
            points =
                leg_bones(line, std::max(static_cast<int>(legs.size()), labelling.plan->quotas[as_leg].least), hind);
        } else if (role == as_arm) {
            points = bones_along(line, {0.38F, 0.74F}, 0.06F);
            pre_bend(points, 1, -forward - upward);
        } else {
            const int bones =
                bones_for(last_position(line), 0.1F * labelling.view->stance.shape->size, role == as_wing ? 3 : 1, 4);
            points = spread_along(line, 0, last_position(line), bones);
        }
        found[side].grounds.misfit = pair.costs[role];
    }
    return found;
}

Draft draft_level(const Labelling& labelling) {
    const Stance& stance = labelling.view->stance;
    const Polyline axis = ending_in_nose(stance, labelling.view->axis);
    std::vector<PlacedPair> limbs;
    for (const Role role : {as_leg, as_arm, as_wing, as_fin}) {
        for (const PairView* pair : labelling.in_role(role)) {
            PlacedPair& limb = limbs.emplace_back(PlacedPair{role, side_limbs(labelling, axis, *pair, role)});
            const Points& left = limb.found[limb.found[0].points.empty() ? 1 : 0].points;
            const Points& right = limb.found[limb.found[1].points.empty() ? 0 : 1].points;
            limb.along = nearest_position(axis, (left.front() + mirrored(right.front())) / 2.0F);
        }
    }
    add_unseen_legs(labelling, axis, limbs);
    const Landmarks marks = find_landmarks(labelling, axis, limbs);
    const auto legs = std::ranges::count(limbs, as_leg, &PlacedPair::role);
    const bool vertebrate = legs == 1 || legs == 2;
    const bool long_trunk = vertebrate || marks.chest - marks.pelvis > 0.35F * stance.shape->size;
    Points trunk = spread_along(axis, marks.pelvis, marks.chest, long_trunk ? 3 : 2);
    for (glm::vec3& joint : trunk) {
        joint.y += vertebrate ? level_shape.spine * stance.depth(joint) : 0;
    }
    Points neck;
    if (labelling.plan->build == Build::walker && legs <= 2) {
        const float start =
            marks.chest + std::min((marks.skull - marks.chest) / 3, stance.depth(point_at(axis, marks.chest)));
        neck = spread_along(
            axis, start, marks.skull,
            bones_for(marks.skull - start, level_shape.neck_bone * stance.shape->size, legs == 2 ? 2 : 1, 6));
        neck.pop_back();
    }
    Draft draft;
    draft.add_spine(trunk, neck, {point_at(axis, marks.skull), point_at(axis, marks.nose)});
    if (marks.nose < last_position(axis)) {
        const Index head = draft.body.chains.back().joints.back();
        draft.add(ChainKind::loose, BodySide::middle, head, spread_along(axis, marks.nose, last_position(axis), 5));
        draft.body.chains.back().label = "Snout";
    }
    add_tail(labelling, axis, marks.pelvis, draft);
    for (const PlacedPair& limb : limbs) {
        const float share =
            std::clamp((limb.along - marks.pelvis) / std::max(marks.chest - marks.pelvis, 1e-3F), 0.0F, 1.0F);
        auto anchor = static_cast<Index>(std::lround(share * static_cast<float>(trunk.size() - 1)));
        if (limb.role == as_fin && limb.along < marks.pelvis) {
            anchor = draft.nearest_joint(point_at(axis, limb.along), {ChainKind::trunk, ChainKind::tail});
        }
        draft.add_pair(stance, role_kinds[limb.role], anchor, limb.found);
    }
    return draft;
}

} // namespace sinew::rigging::fitting
