// A beam search gives each pair a role by its own looks, and the survivors are scored as whole bodies. Embedding a
// plan in a body's medial graph is from Baran and Popovic, "Automatic rigging and animation of 3D characters" (2007).
#include "labelling.h"

namespace sinew::rigging::fitting {
namespace {

/// What one pair costs in each role.
constexpr struct {
    Band leg_hover{0, 0.22F, 0.2F, 5};            // Its lowest point's height, over its length.
    Band leg_drop{0.25F, unbounded, 0.12F, 4};    // From its root or raised knee to its tip, over its length.
    Band leg_flatness{0, 2, 0.7F, 4};             //
    Band leg_size{0.06F, unbounded, 0.035F, 2};   // Its prominence.
    Band arm_flatness{0, 1.9F, 0.8F, 3.5F};       //
    Band arm_size{0.1F, unbounded, 0.06F, 2.2F};  //
    Band arm_radius{0.025F, unbounded, 0.01F, 2}; // Over its length. Less is a feeler or a strap.
    Band wing_flatness{2.4F, unbounded, 0.6F, 6};
    Band wing_size{0.24F, unbounded, 0.08F, 4};
    Band wing_span{2.2F, unbounded, 0.5F, 3};   // Its tip's distance from the mirror, in girths.
    Band wing_drop{-unbounded, 0.5F, 0.15F, 4}; // What hangs is a cape.
    Band arm_drop{-0.4F, unbounded, 0.5F, 1};   // What points up may be an ear.
    Band fin_flatness{1.7F, unbounded, 0.4F, 3};
    Band fin_size{0.06F, 0.45F, 0.025F, 5};
    float fleshy = 0.055F; // Radius over length. A flat arm that is thicker is a flipper or a wide sleeve, and no cape.
    float mismatch = 0.35F; // Of `Pair::mismatch`.
    float lone = 1.6F;      // For a side that the mesh does not show.
    float unexplained = 14; // For a spare pair, by its prominence,
    float clutter = 0.25F;  // less than in proportion below this,
    float most_unexplained = 3.5F;
    float lone_share = 0.35F;  // and the share of that for one that may be a prop,
    float sheet_share = 0.35F; // or cloth,
    float idle_leg = 1;        // For a spare pair that stands on the floor.
    float head_share = 0.25F;  // or ears and horns.
    float longest_ear = 0.55F; // Of the size,
    float widest_ear = 0.3F;   // and likewise where it goes sideways
    float sideways = 0.55F;    // by this share of its length.
} role_costs;

/// What a whole body costs.
constexpr struct {
    Band shoulder{0.36F, 0.88F, 0.07F};          // Its height, over the body's.
    Band torso{0.08F, 0.62F, 0.06F};             // From the hips to the shoulders, over the height.
    Band lean{0, 35 * degree, 14 * degree};      // Of an upright trunk.
    Band head{0.09F, unbounded, 0.035F, 4};      // From the shoulders to the crown, over the height.
    Band arm{0.35F, 1.4F, 0.2F, 2};              // Its length over the shoulder's height.
    Band slope{0, 35 * degree, 14 * degree};     // Of a level trunk, from the hind legs to the front ones.
    Band stand{0.12F, unbounded, 0.05F, 4};      // The same distance, over the size.
    Band narrow{0.7F, unbounded, 0.3F, 3};       // And over the distance from side to side.
    Band legs_alike{0.5F, 1, 0.15F, 3};          // The shortest leg over the longest.
    Band balance{-0.12F, 0.12F, 0.1F, 3};        // The centre of mass beyond the feet, over the size.
    Band lengthwise{0.6F, unbounded, 0.15F};     // Of a legless body's axis: its extent ahead over that in other ways.
    Band tail_fin{2.2F, unbounded, 0.35F, 5};    // The flatness of a tail that is the only fin.
    Band skew{0, 10 * degree, 15 * degree, 3};   // Of the lines across an upright body's hips and shoulders.
    Band solid{1.6F, unbounded, 0.2F};           // Its greatest depth in cells. A sheet has 1.
    Band streamlined{1.4F, unbounded, 0.3F, 4};  // The length of a swimmer's thicker half, over its thickness.
    Band heading{0, 8 * degree, 20 * degree, 2}; // Of a legless body's axis.
    Band tail_stock{0, 0.5F, 0.12F, 4};          // A swimmer's depth before its tail's end, over its greatest.
    float most_clutter = 2;                      // That spare pairs add to a misfit. The rest only ranks readings.
    float flying_hover = 0.4F;                   // The most that it costs for a winged body's leg to hang in the air.
    float arm_among_legs = 2.5F;                 // For each pair of a level body's arms that lies behind some legs.
    float legless_lopsided = 12;
    float featureless = 3.5F; // For an upright body that shows no limb at all.
} body_costs;

/// What it costs to overrule the file, the signs of a front, or a marker.
constexpr struct {
    float z_up = 1.6F;
    float other_up = 2.2F;
    float upside_down = 3.2F;
    float turned = 0.4F;
    float slanting = 0.6F;
    Band roll{0, 0, 20 * degree};
    float backwards = 2; // For each 1 of `facing`.
    float marker = 14;   // For each size between a marker and its part,
    float worst_marker = 5;
    float unseen_marker = 1.5F; // and for one on a limb that the mesh does not show.
} evidence;

constexpr std::size_t beam_width = 24;

void cost_roles(PairView& seen, float hover, float knee, float girth) {
    const Pair& pair = *seen.pair;
    const float drop = seen.root.y - seen.tip.y;
    const float common = role_costs.mismatch * pair.mismatch + (pair.lone() ? role_costs.lone : 0);
    seen.hover = role_costs.leg_hover(hover / pair.length);
    seen.costs[as_leg] =
        common +
        role_costs.leg_drop((seen.hover > 0 ? drop : std::max(drop, knee - pair.radius - seen.tip.y)) / pair.length) +
        role_costs.leg_flatness(pair.flatness) + role_costs.leg_size(pair.prominence);
    seen.costs[as_arm] =
        common +
        role_costs.arm_flatness(pair.flatness) * (pair.radius > role_costs.fleshy * pair.length + 0.5F ? 0.4F : 1.0F) +
        role_costs.arm_size(pair.prominence) + role_costs.arm_drop(drop / pair.length) +
        role_costs.arm_radius(pair.radius / pair.length);
    seen.costs[as_wing] = common + role_costs.wing_flatness(pair.flatness) + role_costs.wing_size(pair.prominence) +
                          role_costs.wing_span(seen.tip.x / girth) + role_costs.wing_drop(drop / pair.length);
    seen.costs[as_fin] = common + role_costs.fin_flatness(pair.flatness) + role_costs.fin_size(pair.prominence);
    seen.costs[as_spare] =
        std::min(role_costs.unexplained * pair.prominence * ramp(0, role_costs.clutter, pair.prominence),
                 role_costs.most_unexplained) *
        (pair.lone() ? role_costs.lone_share : 1) *
        (pair.flatness > role_costs.wing_flatness.low
             ? glm::mix(1.0F, role_costs.sheet_share, std::min(seen.costs[as_wing] / 2, 1.0F))
             : 1);
}

PairView view_pair(const Pair& pair, const Parts& parts, const Stance& stance) {
    PairView seen{.pair = &pair};
    const bool swapped = glm::dot(stance.axes[0], parts.mirror.normal) < 0;
    const float share = pair.lone() ? 1.0F : 0.5F;
    float hover = 0;
    float knee = 0;
    float least_hover = unbounded;
    for (std::size_t side = 0; side < 2; ++side) {
        const Polyline& line = seen.lines[side] =
            stance.sided(side).from_grid(pair.sides[swapped ? 1 - side : side].line);
        if (!line.empty()) {
            seen.root += share * point_at(line, 0.1F * pair.length);
            seen.tip += share * line.back();
            const float lowest = std::ranges::min(line, {}, &glm::vec3::y).y;
            hover += share * lowest;
            knee += share * std::ranges::max(stretch_of(line, 0.3F * pair.length, unbounded), {}, &glm::vec3::y).y;
            least_hover = std::min(least_hover, lowest);
        }
    }
    cost_roles(seen, (hover + least_hover) / 2, knee, stance.shape->girth);
    return seen;
}

float upright_cost(const Labelling& labelling) {
    const View& view = *labelling.view;
    const float height = view.crown;
    const std::vector<const PairView*> legs = labelling.in_role(as_leg);
    const std::vector<const PairView*> arms = labelling.in_role(as_arm);
    if (arms.empty()) {
        return legs.empty() ? body_costs.featureless
                            : body_costs.head(1 - legs[0]->root.y / height - 2 * body_costs.torso.low);
    }
    const glm::vec3 chest = arms[0]->root * glm::vec3(0, 1, 1);
    const glm::vec3 pelvis = legs.empty()
                                 ? glm::vec3(0, chest.y / 2, view.stance.from_grid(view.stance.shape->centre).z)
                                 : legs[0]->root * glm::vec3(0, 1, 1);
    // With no legs, only two like arms on a body that stands as its file does make a creature.
    const float legless = legs.empty()
                              ? arms[0]->pair->mismatch +
                                    std::max(body_costs.featureless - arms[0]->costs[as_leg] - arms[0]->hover, 0.0F) +
                                    body_costs.legless_lopsided * (1 - view.overlap) +
                                    (view.stance.axes[1].y > 0.7F ? 0 : body_costs.featureless)
                              : 0;
    glm::vec3 sideways(0.0F);
    for (const PairView* pair : {arms[0], legs.empty() ? arms[0] : legs[0]}) {
        if (const float at = 0.2F * pair->pair->length; !pair->pair->lone()) {
            sideways += point_at(pair->lines[0], at) - mirrored(point_at(pair->lines[1], at));
        }
    }
    return legless + body_costs.skew(std::atan2(std::abs(sideways.z), std::abs(sideways.x))) +
           body_costs.shoulder(chest.y / height) + body_costs.torso((chest.y - pelvis.y) / height) +
           body_costs.lean(angle_between(chest - pelvis + upward * (0.05F * height), upward)) +
           body_costs.head(1 - chest.y / height) + body_costs.arm(arms[0]->pair->length / std::max(chest.y, 1.0F));
}

float standing_cost(const View& view, const std::vector<const PairView*>& legs) {
    const Stance& stance = view.stance;
    Bounds feet;
    float shortest = unbounded;
    float longest = 0;
    for (const PairView* leg : legs) {
        feet.add(leg->tip);
        feet.add(glm::mix(leg->tip, leg->root, 0.7F));
        shortest = std::min(shortest, leg->pair->length);
        longest = std::max(longest, leg->pair->length);
    }
    const float centre = stance.from_grid(stance.shape->centre).z;
    float cost = body_costs.balance((centre - std::clamp(centre, feet.min.z, feet.max.z)) / stance.shape->size) +
                 body_costs.legs_alike(shortest / longest);
    if (legs.size() == 2) {
        const glm::vec3 trunk = legs.front()->root - legs.back()->root;
        cost += body_costs.narrow(std::abs(trunk.z) / std::max(legs.front()->root.x + legs.back()->root.x, 1.0F)) +
                body_costs.slope(std::atan2(std::abs(trunk.y), std::abs(trunk.z))) +
                body_costs.stand(feet.size().z / stance.shape->size);
    }
    return cost;
}

float level_cost(const Labelling& labelling) {
    const View& view = *labelling.view;

    Bounds box;
    for (const glm::vec3& point : view.axis) {
        box.add(point);
    }
    if (const std::vector<const PairView*> legs = labelling.in_role(as_leg); !legs.empty()) {
        const auto among_legs = std::ranges::count_if(labelling.in_role(as_arm), [&](const PairView* arm) {
            return std::ranges::any_of(
                legs, [arm](const PairView* leg) { return leg->root.z > arm->root.z && leg->tip.z > arm->tip.z; });
        });
        return standing_cost(view, legs) + body_costs.arm_among_legs * static_cast<float>(among_legs) +
               std::min(body_costs.lengthwise((box.size().z + 1) / (box.size().x + 1)), 3.0F);
    }
    const glm::vec3 whole = glm::abs(view.axis.back() - view.axis.front());
    float cost = body_costs.heading(std::atan2(whole.x, whole.z)) +
                 body_costs.lengthwise(box.size().z / std::max({box.size().x, box.size().y, 1.0F}));
    if (labelling.plan->quotas[as_fin].least > 0) {
        const auto thick = std::ranges::count_if(
            view.axis, [&](const glm::vec3& point) { return view.stance.depth(point) > view.stance.shape->girth / 2; });
        cost += body_costs.streamlined(static_cast<float>(thick) / (2 * view.stance.shape->girth)) +
                body_costs.tail_stock(view.stance.mean_depth(view.axis, 0.05F, 0.25F) / view.stance.shape->girth);
    }
    if (labelling.plan->quotas[as_fin].least > 0 && labelling.in_role(as_fin).empty()) {
        const float at = 0.1F * last_position(view.axis);
        const Stance& stance = view.stance;
        cost += body_costs.tail_fin(stance.shape->volume.flatness(stance.to_grid(point_at(view.axis, at)),
                                                                  stance.axes * chord(view.axis, 0, 2 * at)));
    }
    return cost;
}

/// The own costs of the pairs that are limbs, now that it is known whether the body flies.
float limbs_cost(const Labelling& labelling) {
    const std::vector<PairView>& pairs = labelling.view->pairs;
    const bool upright = labelling.plan->build == Build::upright;
    const auto wings = std::ranges::find(labelling.roles, as_wing);
    // A flyer's legs may hang in the air, but from under its wings. What starts above them is a feeler.
    const float tucked_below =
        upright || wings == labelling.roles.end() ? -unbounded : pairs[wings - labelling.roles.begin()].root.y + 1;
    float cost = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (const Role role = labelling.roles[i]; role != as_spare) {
            const float most_hover = pairs[i].root.y < tucked_below ? body_costs.flying_hover : unbounded;
            cost += pairs[i].costs[role] + (pairs[i].pair->on_axis && !upright ? role_costs.lone : 0);
            cost += role == as_leg ? std::min(pairs[i].hover, most_hover) : 0;
        }
    }
    return cost;
}

struct SpareCosts {
    float clutter = 0;
    float outstretched = 0; ///< What they cost besides, where they would better be arms.
};

/// Those of the other pairs, now that it is known where the head begins.
SpareCosts spares_cost(const Labelling& labelling) {
    const std::vector<PairView>& pairs = labelling.view->pairs;
    const bool upright = labelling.plan->build == Build::upright;
    const auto place = [&](const PairView& pair) { return upright ? pair.root.y : pair.along; };
    const float end = upright ? labelling.view->crown : last_position(labelling.view->axis);
    float neck = 0.45F * end;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        neck = labelling.roles[i] == as_spare ? neck : std::max(neck, place(pairs[i]));
    }
    const float head = glm::mix(neck, end, upright ? 0.1F : 0.3F);
    const bool has_forelimbs = !upright || std::ranges::count(labelling.roles, as_arm) > 0;
    SpareCosts costs;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (labelling.roles[i] != as_spare) {
            continue;
        }
        const PairView& pair = pairs[i];
        const float length = pair.pair->length / labelling.view->stance.shape->size;
        const bool stands = pair.costs[as_leg] + pair.hover < role_costs.idle_leg / 2;
        // Neither an ear nor a tail reaches far out to an upright body's side.
        const bool reaches_out = upright && length > role_costs.widest_ear &&
                                 pair.tip.x - pair.root.x > role_costs.sideways * pair.pair->length;
        const bool on_head = has_forelimbs && !stands && place(pair) > head && length < role_costs.longest_ear;
        const float share = pair.pair->on_axis ? 0 : (on_head ? role_costs.head_share : 1);
        costs.clutter += (stands ? role_costs.idle_leg : 0) + pair.costs[as_spare] * share;
        costs.outstretched += reaches_out ? pair.costs[as_spare] * (1 - share) : 0;
    }
    return costs;
}

/// Apart from its pairs' own costs.
float misfit_of(const Labelling& labelling) {
    const Plan& plan = *labelling.plan;
    const View& view = *labelling.view;
    const glm::vec3 along = chord(view.axis, 0.2F * last_position(view.axis), 0.8F * last_position(view.axis));
    float cost = plan.rarity + body_costs.solid(view.stance.shape->girth) + plan.off_axis(view.off_axis) +
                 plan.slope(std::atan2(std::abs(along.y), std::abs(along.z))) + plan.lopsided * (1 - view.overlap) +
                 plan.length(view.stance.size.z / view.stance.size.y) +
                 plan.slenderness(last_position(view.axis) / (2 * view.stance.shape->girth));
    for (std::size_t role = 0; role < limb_roles; ++role) {
        const Quota& quota = plan.quotas[role];
        const auto beyond = static_cast<float>(std::ranges::count(labelling.roles, role) - quota.least);
        cost += beyond > 0 ? beyond * quota.further : -beyond * quota.missing;
    }
    if (&plan == &body_plans().back()) {
        return cost;
    }
    return cost + (plan.build == Build::upright ? upright_cost(labelling) : level_cost(labelling));
}

float hint_cost(const Labelling& labelling, const Hint& hint) {
    const View& view = *labelling.view;
    const bool upright = labelling.plan->build == Build::upright;
    const float size = view.stance.shape->size;
    const std::size_t side = hint.side == BodySide::right ? 1 : 0;
    const glm::vec3 point = view.stance.sided(side).from_grid(hint.position);
    const float sideways = hint.side == BodySide::middle ? std::abs(point.x) / 2 : std::max(-2 * point.x, 0.0F);
    float cost = evidence.marker * sideways / size;
    if (hint.kind == ChainKind::head) {
        cost += evidence.marker * std::max(upright ? view.crown / 2 - point.y : -point.z, 0.0F) / size;
    }
    for (std::size_t role = 0; role < limb_roles; ++role) {
        if (hint.kind != role_kinds[role]) {
            continue;
        }
        const std::vector<const PairView*> pairs = labelling.in_role(static_cast<Role>(role));
        float least =
            pairs.empty() && labelling.plan->quotas[role].least > 0 ? evidence.unseen_marker : evidence.worst_marker;
        for (const PairView* pair : pairs) {
            const Polyline& line = pair->lines[side];
            least = std::min(least,
                             line.empty() ? evidence.unseen_marker : evidence.marker * distance_to(line, point) / size);
        }
        cost += least;
    }
    return std::min(cost, evidence.worst_marker);
}

float axes_cost(const Stance& stance, const Plan& plan) {
    const glm::vec3 up = stance.axes[1];
    const glm::vec3 left = glm::abs(stance.axes[0]);
    const float roll = std::acos(std::min(std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}), 1.0F));
    const float slanting = std::max({left.x, left.y, left.z}) < 1 ? evidence.slanting + evidence.roll(roll) : 0;
    if (up.y > 0.7F) {
        return slanting + evidence.turned * std::min(1 - stance.axes_in_file()[2].z, 1.0F);
    }
    return slanting + evidence.turned +
           plan.overturned * (up.y < -0.7F ? evidence.upside_down : (up.z > 0.7F ? evidence.z_up : evidence.other_up));
}

/// The top of what is thick and near the mirror, which leaves out raised hands, ears and plumes.
float crown_of(const Stance& stance) {
    constexpr float thin = 0.22F;  // Of the greatest depth.
    constexpr float aside = 0.04F; // Of the height: a head may lean.
    const float least = std::max(thin * stance.shape->girth, 1.0F);
    for (auto y = static_cast<int>(stance.size.y); y > 0; --y) {
        for (int z = -static_cast<int>(stance.size.z / 2); static_cast<float>(z) < stance.size.z / 2; z += 2) {
            for (const float x : {0.0F, aside, -aside}) {
                if (stance.depth(glm::vec3(x * stance.size.y, y, z)) > least) {
                    return std::min(static_cast<float>(y) + least, stance.size.y);
                }
            }
        }
    }
    return stance.size.y;
}

/// The roles that look best pair by pair, within the plan's quotas.
std::vector<Labelling> likely_roles(const View& view, const Plan& plan) {
    std::vector<Labelling> beam{{.plan = &plan, .view = &view}};
    for (const PairView& pair : view.pairs) {
        std::vector<Labelling> next;
        for (const Labelling& start : beam) {
            for (const Role role : {as_spare, as_leg, as_arm, as_wing, as_fin}) {
                const auto count = std::ranges::count(start.roles, role);
                if (role != as_spare && count >= plan.quotas[role].most) {
                    continue;
                }
                Labelling& longer = next.emplace_back(start);
                longer.roles.push_back(role);
                longer.cost += pair.costs[role] + (role == as_leg ? pair.hover / 2 : 0);
                if (role != as_spare) {
                    longer.cost += count < plan.quotas[role].least ? -1.0F : plan.quotas[role].further;
                }
            }
        }
        std::ranges::stable_sort(next, {}, &Labelling::cost);
        next.resize(std::min(next.size(), beam_width));
        beam = std::move(next);
    }
    return beam;
}

} // namespace

std::vector<const PairView*> Labelling::in_role(Role role) const {
    std::vector<const PairView*> found;
    for (std::size_t i = 0; i < roles.size(); ++i) {
        if (roles[i] == role) {
            found.push_back(&view->pairs[i]);
        }
    }
    std::ranges::stable_sort(found, std::greater(), [&](const PairView* pair) {
        return plan->build == Build::upright ? pair->root.y : pair->root.z + 0.2F * pair->tip.z;
    });
    return found;
}

View view_of(const Parts& parts, const Stance& stance) {
    constexpr glm::vec3 headward(0, 0.3F, 1);

    View view{.stance = stance,
              .overlap = parts.mirror.overlap,
              .off_axis = parts.off_axis,
              .axis = stance.from_grid(parts.axis),
              .crown = crown_of(stance)};
    const float length = last_position(view.axis);
    const bool reversed = glm::dot(chord(view.axis, 0.25F * length, 0.75F * length), headward) < 0;
    if (reversed) {
        std::ranges::reverse(view.axis);
    }
    for (const Pair& pair : parts.pairs) {
        view.pairs.push_back(view_pair(pair, parts, stance));
        view.pairs.back().along = reversed ? length - pair.along : pair.along;
    }

    return view;
}

std::vector<Labelling> label(std::span<const View> views, std::span<const Plan> plans, std::span<const Hint> hints) {
    constexpr float hopeless = 4; // So far behind the best, a reading's front is not worth finding.
    const float hint_weight = hints.empty() ? 0 : std::min(1.0F, 6.0F / static_cast<float>(hints.size()));
    std::vector<Labelling> found;
    for (const View& view : views) {
        for (const Plan& plan : plans) {
            std::vector<Labelling> beam = likely_roles(view, plan);
            for (Labelling& labelling : beam) {
                const SpareCosts spares = spares_cost(labelling);
                const float body = misfit_of(labelling) + limbs_cost(labelling);
                labelling.misfit = body + std::min(spares.clutter, body_costs.most_clutter);
                labelling.cost = body + spares.clutter + spares.outstretched + axes_cost(view.stance, plan);
                for (const Hint& hint : hints) {
                    labelling.cost += hint_weight * hint_cost(labelling, hint);
                }
            }
            found.push_back(std::move(*std::ranges::min_element(beam, {}, &Labelling::cost)));
        }
    }
    std::ranges::stable_sort(found, {}, &Labelling::cost);
    float least = unbounded;
    for (Labelling& labelling : found) {
        if (labelling.cost < least + hopeless) {
            labelling.cost += evidence.backwards * std::max(-facing(labelling), 0.0F);
            least = std::min(least, labelling.cost);
        }
    }
    std::ranges::stable_sort(found, {}, &Labelling::cost);
    return found;
}

} // namespace sinew::rigging::fitting
