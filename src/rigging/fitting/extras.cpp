// What sticks out of a body besides its limbs. Whatever might be hard, such as a horn or a thing that is held, gets no
// chain, and so follows the joint that it sits on.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of the size, and slenderness is length over radius.
constexpr struct {
    float flesh = 1.25F; // Of a bone's depth: nearer than this is the flesh around it.
    float least_ear = 0.04F;
    float least_loose = 0.1F;
    float bone = 0.08F;
    float slender = 4.5F;    // Less is a bump.
    float feeler = 12;       // From here on, a round thing on a head is a feeler or an antler.
    float stubby_ear = 3;    // In place of `slender`, for an animal's flat ear.
    float at_antler = 0.35F; // Of an ear's length, from its root.
    float sheet = 2;         // The flatness of cloth and fins.
    float aside = 0.3F;      // The sine from which a lone thing is not on the midline.
    float ear_flatness = 1.45F;
    float hanging = -0.55F;       // The sine of what hangs.
    std::size_t most_joints = 90; // Leaves room for fingers within a skin of 128.
} extra_shape;

/// Lengths are shares of the head's.
constexpr struct {
    int rays = 18;                                     // To each side of the nose,
    float widest = 72 * degree;                        // up to this angle.
    std::array<float, 4> origins{0, 0.4F, 0.8F, 1.2F}; // Behind the skull's joint, since a mouth may reach past it.
    float furthest = 1.3F; // Of the way to the nose. What goes on beyond that is a neck or a leg.
    float ahead = 0.3F;    // The least Z of a ray's direction.
    float least_notch = 0.3F;
    float fewest_cells = 4;    // Less is the grid's noise.
    float least_upper = 0.85F; // Of the lower lobe. Less is a horn on the nose.
    float least_lower = 0.6F;  // Of the upper lobe.
    float hinge = 0.6F;        // Behind the corner, in lengths of the mouth.
} mouth;

/// The part of a branch that lies outside the flesh of the chains so far.
struct Outgrowth {
    Polyline line{};
    Index chain = none; ///< That it leaves.
    float length = 0;   ///< As a share of the size.
    float slenderness = 0;
    float flatness = 1;
    glm::vec3 direction{0.0F};
};

struct FleshBall {
    glm::vec3 centre{0.0F};
    float radius = 0;
    Index chain = none;
};

/// Balls along each bone. A bone need not lie in the middle of its flesh, so each ball first climbs there.
void add_flesh(const Stance& stance, const Draft& draft, std::vector<FleshBall>& balls) {
    for (Index i = balls.empty() ? 0 : balls.back().chain + 1; i < static_cast<Index>(draft.body.chains.size()); ++i) {
        const Polyline bones = bones_of(draft.body, draft.body.chains[i]);
        for (std::size_t k = 0; k < bones.size(); k += 2) {
            const auto at = static_cast<float>(k);
            const glm::vec3 middle = stance.section(bones[k], chord(bones, at - 1, at + 1)).centre;
            const glm::vec3 centre = stance.depth(middle) > stance.depth(bones[k]) ? middle : bones[k];
            balls.push_back({centre, extra_shape.flesh * stance.depth(centre) + 1, i});
        }
    }
}

Outgrowth outgrowth_of(const Stance& stance, const std::vector<FleshBall>& balls, const Polyline& line) {
    Outgrowth found;
    float start = last_position(line) + 1;
    while (found.chain == none) {
        start -= 1;
        const glm::vec3 point = point_at(line, start);
        const auto gap = [&](const FleshBall& ball) { return glm::distance(ball.centre, point) - ball.radius; };
        const FleshBall& nearest = *std::ranges::min_element(balls, {}, gap);
        found.chain = gap(nearest) < 0 || start <= 0 ? nearest.chain : none;
    }
    const float length = last_position(line) - start;
    const float middle = start + length / 2;
    found.line = stretch_of(line, start - 1, unbounded);
    found.length = length / stance.shape->size;
    found.slenderness = length / stance.mean_depth(found.line, 0.2F, 0.8F);
    found.direction = chord(line, start, unbounded);
    found.flatness = stance.shape->volume.flatness(stance.to_grid(point_at(line, middle)),
                                                   stance.axes * chord(line, middle - 3, middle + 3));
    return found;
}

struct ExtraKind {
    ChainKind kind = ChainKind::loose;
    std::string_view label{};
};

std::optional<ExtraKind> on_head(const Labelling& labelling, const Outgrowth& growth, bool paired) {
    const bool upright = labelling.plan->build == Build::upright;
    const bool hangs = growth.direction.y < extra_shape.hanging;
    if (upright && hangs && growth.length > extra_shape.least_loose && growth.direction.z < 0.3F) {
        return ExtraKind{ChainKind::loose, "Hair"};
    }
    if (!paired || growth.length < extra_shape.least_ear) {
        return {};
    }
    if (labelling.in_role(as_leg).size() > 2) {
        return growth.slenderness > extra_shape.feeler ? std::optional(ExtraKind{ChainKind::loose, "Feeler"})
                                                       : std::nullopt;
    }
    const bool soft =
        growth.flatness > extra_shape.ear_flatness || (!upright && growth.slenderness < extra_shape.feeler);
    const bool stands_out =
        growth.direction.y > 0.3F || (growth.direction.x > 0.4F && growth.flatness > extra_shape.sheet);
    return soft && stands_out && growth.direction.z < 0.6F && labelling.plan->build != Build::swimmer
               ? std::optional(ExtraKind{ChainKind::ear})
               : std::nullopt;
}

std::optional<ExtraKind> on_trunk(const Labelling& labelling, const Draft& draft, const Outgrowth& growth,
                                  bool paired) {
    const bool sheet = growth.flatness > extra_shape.sheet;
    if (labelling.plan->build == Build::swimmer) {
        const bool is_fin =
            growth.length > extra_shape.least_ear && (paired || std::abs(growth.direction.x) < extra_shape.aside);
        return is_fin ? std::optional(ExtraKind{ChainKind::fin}) : std::nullopt;
    }
    if (growth.length < extra_shape.least_loose) {
        return {};
    }
    if (labelling.plan->build != Build::upright) {
        return sheet ? std::nullopt : std::optional(ExtraKind{ChainKind::loose, "Tentacle"});
    }
    const Skeleton& skeleton = draft.body.skeleton;
    const glm::vec3 pelvis = skeleton.at(draft.body.pelvis());
    const glm::vec3 middle = point_at(growth.line, last_position(growth.line) / 2);
    const bool behind = middle.z < pelvis.z - labelling.view->stance.depth(pelvis);
    const bool has_tail = std::ranges::count(draft.body.chains, ChainKind::tail, &Chain::kind) > 0;
    if (!paired && !sheet && !has_tail && behind &&
        growth.line.front().y < skeleton.at(draft.body.trunk().joints[2]).y) {
        return ExtraKind{ChainKind::tail};
    }
    if (sheet && behind && growth.direction.y < extra_shape.hanging) {
        return ExtraKind{ChainKind::loose, "Cape"};
    }
    return {};
}

std::optional<ExtraKind> kind_of(const Labelling& labelling, const Draft& draft, const Outgrowth& growth, bool paired) {
    const ChainKind from = draft.body.chains[growth.chain].kind;
    const bool at_head = from == ChainKind::head || from == ChainKind::neck;
    const bool like_ear =
        at_head && paired && labelling.plan->build == Build::walker && growth.flatness > extra_shape.ear_flatness;
    if (growth.slenderness < (like_ear ? extra_shape.stubby_ear : extra_shape.slender) ||
        draft.body.skeleton.joints.size() > extra_shape.most_joints) {
        return {};
    }
    if (at_head) {
        return on_head(labelling, growth, paired);
    }
    const bool from_hip = from == ChainKind::leg && !paired && labelling.plan->build == Build::upright;
    return from == ChainKind::trunk || from == ChainKind::tail || from_hip ? on_trunk(labelling, draft, growth, paired)
                                                                           : std::nullopt;
}

/// Whether it forks in the open, outside the head. A sheet's ridges fork too, but with flesh between them.
bool is_antler(const Stance& stance, const PairView& pair, const Outgrowth& growth) {
    const std::vector<RidgeBranch>& branches = stance.shape->branches;
    return std::ranges::any_of(branches, [&](const RidgeBranch& tine) {
        if (tine.parent < 0 || std::ranges::count(pair.pair->sides, tine.parent, &Offshoot::branch) == 0) {
            return false;
        }
        const glm::vec3 fork = stance.from_grid(point_at(tine.line, tine.fork));
        const glm::vec3 tip = stance.from_grid(tine.line.back());
        const float at = nearest_position(growth.line, fork);
        const glm::vec3 beside = point_at(growth.line, at + glm::distance(fork, tip));
        return at > extra_shape.at_antler * last_position(growth.line) / 2 && tip.x > 0 &&
               glm::distance(fork, tip) > extra_shape.least_ear * stance.shape->size &&
               !stance.inside((tip + beside) / 2.0F);
    });
}

/// What starts at an antler's foot is that antler, a tine of it, or an ear that would shake it.
bool is_at_antler(const Labelling& labelling, const std::vector<FleshBall>& balls, const Outgrowth& growth) {
    const Stance& stance = labelling.view->stance;
    const float near = extra_shape.at_antler * last_position(growth.line);
    return std::ranges::any_of(labelling.in_role(as_spare), [&](const PairView* other) {
        return !other->lines[0].empty() && distance_to(other->lines[0], growth.line.front()) < near &&
               is_antler(stance, *other, outgrowth_of(stance, balls, other->lines[0]));
    });
}

Points extra_bones(const Outgrowth& growth, const ExtraKind& extra, float length) {
    const int least = extra.kind == ChainKind::ear || extra.kind == ChainKind::fin ? 1 : 3;
    const int bones = std::clamp(static_cast<int>(std::lround(length / extra_shape.bone)), least, 3 * least);
    return spread_along(growth.line, 0, last_position(growth.line), bones);
}

Index anchor_of(const Draft& draft, const Outgrowth& growth, const ExtraKind& extra) {
    const ChainKind from = draft.body.chains[growth.chain].kind;
    if (from == ChainKind::head || from == ChainKind::neck) {
        return draft.nearest_joint(growth.line.front(), {ChainKind::head});
    }
    return extra.kind == ChainKind::tail
               ? draft.body.pelvis()
               : draft.nearest_joint(growth.line.front(), {ChainKind::trunk, ChainKind::tail});
}

/// How far the solid goes from a point on the mirror, at one angle below the way to the nose.
struct Ray {
    glm::vec3 end{0.0F};
    float length = 0;
};

std::vector<Ray> profile_of_face(const Stance& stance, const glm::vec3& origin, const glm::vec3& nose) {
    std::vector<Ray> rays;
    for (int i = -mouth.rays; i <= mouth.rays; ++i) {
        const glm::vec3 way =
            glm::angleAxis(mouth.widest * static_cast<float>(i) / static_cast<float>(mouth.rays), leftward) *
            unit(nose - origin);
        float length = mouth.furthest * glm::distance(nose, origin);
        const bool ends = !stance.inside(origin + way * length) && way.z > mouth.ahead;
        while (length > 0 && !stance.inside(origin + way * length)) {
            length -= 0.5F;
        }
        if (ends) {
            rays.push_back({origin + way * length, length});
        }
    }
    return rays;
}

/// An open mouth is a notch in the head's profile, between two lobes that point ahead. The lower is the jaw.
void add_jaw(const Stance& stance, Draft& draft) {
    const Chain head = *draft.body.find(ChainKind::head);
    const glm::vec3 skull = draft.body.skeleton.at(head.joints.back());
    glm::vec3& nose = draft.body.skeleton.joints[head.tip].position;
    std::array<glm::vec3, 3> best{}; // The upper lip, the corner and the chin.
    float deepest = std::max(mouth.least_notch * glm::distance(skull, nose), mouth.fewest_cells);
    for (const float back : mouth.origins) {
        const std::vector<Ray> rays = profile_of_face(stance, skull + back * (skull - nose), nose);
        for (auto corner = rays.begin(); corner != rays.end(); ++corner) {
            const Ray& upper = *std::ranges::max_element(rays.begin(), corner + 1, {}, &Ray::length);
            const Ray& lower = *std::ranges::max_element(corner, rays.end(), {}, &Ray::length);
            const float notch = std::min(upper.length, lower.length) - corner->length;
            if (notch > deepest && corner->length > 0 && upper.length > mouth.least_upper * lower.length &&
                lower.length > mouth.least_lower * upper.length && rays.back().length < lower.length - notch / 2) {
                deepest = notch;
                best = {upper.end, corner->end, lower.end};
            }
        }
    }
    if (best[0] != best[2]) {
        const glm::vec3 hinge = best[1] + mouth.hinge * (best[1] - glm::mix(best[0], best[2], 0.5F));
        nose = best[0];
        draft.add(ChainKind::jaw, BodySide::middle, head.joints.back(), {hinge, best[2]});
    }
}

} // namespace

void add_extras(const Labelling& labelling, Draft& draft) {
    const Stance& stance = labelling.view->stance;
    const bool has_trunk = std::ranges::count(draft.body.chains, ChainKind::loose, &Chain::kind) > 0;
    if (labelling.plan->build != Build::upright && !has_trunk && labelling.in_role(as_leg).size() <= 2) {
        add_jaw(stance, draft);
    }
    if (labelling.plan->build == Build::upright) {
        add_skirt(stance, draft);
    }
    std::vector<FleshBall> balls;
    add_flesh(stance, draft, balls);
    const auto try_single = [&](const Polyline& line) {
        const Outgrowth growth = outgrowth_of(stance, balls, line);
        const bool central = std::abs(growth.line.front().x) < stance.midline_depth(growth.line.front()) + 2;
        if (const auto extra = kind_of(labelling, draft, growth, false); extra && central) {
            draft.add(extra->kind, BodySide::middle, anchor_of(draft, growth, *extra),
                      extra_bones(growth, *extra, growth.length));
            draft.body.chains.back().label = extra->label;
        }
        add_flesh(stance, draft, balls);
    };
    for (const PairView* pair : labelling.in_role(as_spare)) {
        if (pair->pair->lone()) {
            continue;
        }
        const Outgrowth left = outgrowth_of(stance, balls, pair->lines[0]);
        Polyline right_line = pair->lines[1];
        std::ranges::transform(right_line, right_line.begin(), mirrored);
        Outgrowth right = outgrowth_of(stance, balls, right_line);
        std::ranges::transform(right.line, right.line.begin(), mirrored);
        const auto extra = kind_of(labelling, draft, left, true);
        if (extra && right.length > left.length / 2 &&
            !(extra->kind == ChainKind::ear && is_at_antler(labelling, balls, left))) {
            draft.add_pair(stance, extra->kind, anchor_of(draft, left, *extra),
                           {FoundChain{extra_bones(left, *extra, left.length)},
                            FoundChain{extra_bones(right, *extra, left.length)}},
                           extra->label);
            add_flesh(stance, draft, balls);
        }
    }
    for (const RidgeBranch& branch : stance.shape->branches) {
        try_single(stance.from_grid(branch.line));
    }
}

} // namespace sinew::rigging::fitting
