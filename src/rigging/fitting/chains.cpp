// What every build of body has alike: a trunk and a head, limbs in pairs, wings and a tail.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float least_patches = 1.5F; // With fewer, the body has no such part.
    float tail_bone = 0.075F;   // Of the size.
    float least_abdomen = 0.3F; //
    float wing_bone = 0.1F;     //
    float unseen_side = 0.6F;   // From the spine to the root of a limb that is not seen, of the way to the skin.
    float unseen_length = 0.3F; // Of the size, unless it is a leg.
} chain_shape;

/// A trunk's and a head's landmarks, in heights and lengths of the box, for a body that the network cannot read.
constexpr std::array<std::array<glm::vec2, 8>, 2> usual_spines{{
    {{{0.5F, 0}, {0.6F, 0}, {0.72F, 0}, {0.83F, 0}, {0.83F, 0}, {0.85F, 0}, {0.87F, 0}, {1, 0}}},
    {{{0.6F, -0.25F},
      {0.6F, -0.1F},
      {0.6F, 0.05F},
      {0.6F, 0.2F},
      {0.6F, 0.2F},
      {0.6F, 0.25F},
      {0.6F, 0.3F},
      {0.6F, 0.5F}}},
}};

/// Straight down to the floor for a leg, hanging for an arm, and else to the side.
SeenLimb unseen_limb(const Stance& stance, Role role, const glm::vec3& middle) {
    const glm::vec3 root = middle + leftward * (chain_shape.unseen_side * stance.reach(middle, leftward) + 1);
    const float length = chain_shape.unseen_length * stance.shape->size;
    if (role == as_leg) {
        const glm::vec3 hip(root.x, std::max(root.y, 4.0F), root.z);
        const auto below = [&](float share) { return hip * glm::vec3(1, share, 1); };
        return {.tally = {.marks = {hip, below(0.55F), below(0.1F), below(0) + forward * (0.2F * hip.y)}}};
    }
    const glm::vec3 span = length * unit(role == as_arm ? glm::vec3(0.3F, -1, 0) : leftward);
    return {.tally = {.marks = {root, root + 0.38F * span, root + 0.75F * span, root + span}}};
}

/// The ridge that runs best along a chain's landmarks and out to its tip, or none.
Polyline ridge_along(const Evidence& evidence, const Landmarks& marks, Region region) {
    Polyline best;
    float most = 0;
    for (const RidgeBranch& branch : std::span(evidence.stance.shape->branches).subspan(1)) {
        const Polyline line = evidence.stance.from_grid(branch.line);
        const Polyline own = stretch_of(line, branch.fork, unbounded);
        const float share = count_votes(evidence.votes, evidence.around(own)).regions[region];
        const float merit = last_position(line) - nearest_position(line, marks[0]) - 2 * distance_to(line, marks[2]) -
                            2 * glm::distance(line.back(), marks[3]);
        if (share > 0.5F && merit > most) {
            most = merit;
            best = line;
        }
    }
    return best;
}

/// The network may take an arthropod's abdomen for more of its trunk. It runs from the waist to the hindmost skin on
/// the midline. There is none where that is near the pelvis.
Polyline abdomen_behind(const Stance& stance, const glm::vec3& pelvis) {
    glm::vec3 tip = pelvis;
    for (const glm::vec3& point : stance.from_grid(stance.shape->skin)) {
        tip = point.z < tip.z && std::abs(point.x) < 2 ? point : tip;
    }
    if (pelvis.z - tip.z < chain_shape.least_abdomen * stance.shape->size) {
        return {};
    }
    const Polyline line = centred(stance, evenly_spaced({pelvis, tip}));
    const auto waist =
        std::min_element(line.begin() + std::ssize(line) / 8, line.begin() + std::ssize(line) / 2,
                         [&](const glm::vec3& a, const glm::vec3& b) { return stance.depth(a) < stance.depth(b); });
    return {waist, line.end()};
}

} // namespace

std::array<Landmarks, 2> trunk_and_head(const Labelling& labelling) {
    const Evidence& evidence = *labelling.evidence;
    const auto& usual = usual_spines[labelling.plan->build == Build::upright ? 0 : 1];
    const Tally trunk = evidence.count([](const Vote& vote) { return std::pow(vote.regions[Region::trunk], 2.0F); });
    const Tally head = evidence.count([](const Vote& vote) { return std::pow(vote.regions[Region::head], 2.0F); });
    std::array marks{trunk.marks, head.marks};
    for (std::size_t i = 0; i < usual.size(); ++i) {
        glm::vec3& mark = marks[i / 4][i % 4];
        if ((i < 4 ? trunk : head).weight < chain_shape.least_patches) {
            mark = glm::vec3(0, usual[i]) * evidence.stance.size;
        }
        mark.x *= 1 - ramp(0.8F, 0.9F, evidence.stance.overlap) *
                          (1 - ramp(0.02F, 0.04F, std::abs(mark.x) / evidence.stance.shape->size));
    }
    return marks;
}

std::vector<std::array<SeenLimb, 2>> limb_pairs(const Labelling& labelling, Role role, const Polyline& trunk) {
    std::array<std::vector<SeenLimb>, 2> sides;
    for (std::size_t i = 0; i < labelling.limbs.size(); ++i) {
        if (labelling.roles[i] == role) {
            sides[labelling.limbs[i].side].push_back(labelling.limbs[i]);
        }
    }
    const auto gap = [](const SeenLimb& a, const SeenLimb& b) {
        return 2 * glm::distance(a.tally.marks[0], b.tally.marks[0]) +
               glm::distance(line_of(a).back(), line_of(b).back());
    };
    std::vector<std::array<SeenLimb, 2>> pairs;
    while (!sides[0].empty() && !sides[1].empty()) {
        const auto twin_of = [&](const SeenLimb& left) {
            return std::ranges::min_element(sides[1], {}, [&](const SeenLimb& right) { return gap(left, right); });
        };
        const auto left =
            std::ranges::min_element(sides[0], {}, [&](const SeenLimb& each) { return gap(each, *twin_of(each)); });
        const auto right = twin_of(*left);
        pairs.push_back({*left, *right});
        sides[0].erase(left);
        sides[1].erase(right);
    }
    for (const SeenLimb& lone : sides[sides[0].empty() ? 1 : 0]) {
        if (role != as_leg && std::ssize(pairs) >= std::max(labelling.quotas[role].least, 1)) {
            break; // A further limb that has no twin is a thing that is held or worn.
        }
        SeenLimb& image = pairs.emplace_back(std::array{lone, lone})[1 - lone.side];
        image.side = 1 - lone.side;
        image.tally.weight = 0;
    }
    const bool upright = labelling.plan->build == Build::upright;
    while (std::ssize(pairs) < labelling.quotas[role].least) { // At the place on the trunk that has most room.
        const auto room = [&](float share) {
            float least = role == as_leg ? unbounded - share : unbounded * share;
            for (const std::array<SeenLimb, 2>& pair : pairs) {
                least = std::min(least,
                                 glm::distance(pair[0].tally.marks[0], point_at(trunk, share * last_position(trunk))));
            }
            return least;
        };
        const float share = std::ranges::max(std::array{0.0F, 0.2F, 0.45F, 0.65F, 0.85F}, {}, room);
        const SeenLimb limb =
            unseen_limb(labelling.evidence->stance, role, point_at(trunk, share * last_position(trunk)));
        pairs.push_back({limb, limb});
        pairs.back()[1].side = 1;
    }
    std::ranges::stable_sort(pairs, std::greater(), [&](const std::array<SeenLimb, 2>& pair) {
        const glm::vec3 place = pair[0].tally.marks[0] + pair[1].tally.marks[0] +
                                0.2F * (line_of(pair[0]).back() + line_of(pair[1]).back());
        return upright ? place.y : place.z;
    });
    return pairs;
}

Grounds grounds_of(const SeenLimb& limb) {
    return {.seen = limb.tally.weight > 0};
}

void add_wings(const Labelling& labelling, Role role, const Polyline& trunk, Draft& draft) {
    const Stance& stance = labelling.evidence->stance;
    for (const std::array<SeenLimb, 2>& pair : limb_pairs(labelling, role, trunk)) {
        FoundPair found;
        const float length = (last_position(line_of(pair[0])) + last_position(line_of(pair[1]))) / 2;
        const int bones = bones_for(length, chain_shape.wing_bone * stance.shape->size, role == as_wing ? 3 : 1, 4);
        for (const SeenLimb& limb : pair) {
            Polyline line = line_of(limb);
            relax(line, 20);
            found[limb.side] = {spread_along(line, 0, last_position(line), bones), grounds_of(limb)};
        }
        const glm::vec3 root = (found[0].points[0] + mirrored(found[1].points[0])) / 2.0F;
        const Index anchor =
            draft.nearest_joint(root, {ChainKind::trunk, role == as_fin ? ChainKind::tail : ChainKind::trunk});
        draft.add_pair(stance, role_kinds[role], anchor, found);
    }
}

void add_tail(const Labelling& labelling, Draft& draft) {
    const Evidence& evidence = *labelling.evidence;
    const Stance& stance = evidence.stance;
    SeenLimb tail{.tally =
                      evidence.count([](const Vote& vote) { return ramp(0.3F, 0.7F, vote.regions[Region::tail]); })};
    Polyline line;
    if (tail.tally.weight >= chain_shape.least_patches) {
        tail.ridge = ridge_along(evidence, tail.tally.marks, Region::tail);
        line = line_of(tail);
    } else if (labelling.pairs(as_leg) > 2) {
        line = abdomen_behind(stance, draft.body.skeleton.at(draft.body.pelvis()));
    }
    if (line.empty()) {
        return;
    }
    for (glm::vec3& point : line) { // A fan's ridge runs out to a corner.
        point.x = stance.midline_depth(point) >= 0.7F * stance.depth(point) ? 0 : point.x;
    }
    relax(line, 6);
    line = evenly_spaced(line);
    const int least = labelling.pairs(as_leg) == 2 ? 4 : (labelling.plan->build == Build::upright ? 3 : 2);
    const int bones = bones_for(last_position(line), chain_shape.tail_bone * stance.shape->size, least, 10);
    if (last_position(line) > static_cast<float>(bones)) {
        draft.add(ChainKind::tail, BodySide::middle, draft.body.pelvis(),
                  spread_along(line, 0, last_position(line), bones));
    }
}

} // namespace sinew::rigging::fitting
