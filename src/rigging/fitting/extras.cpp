// What sticks out of a body besides its limbs. The network says which of it is soft. What is hard, such as a horn or a
// thing that is held, gets no chain, and so follows the joint that it sits on.
#include "draft.h"

namespace sinew::rigging::fitting {
namespace {

/// Lengths are shares of the size, and slenderness is length over radius.
constexpr struct {
    float flesh = 1.25F; // Of a bone's depth: nearer than this is the flesh around it.
    float least_ear = 0.04F;
    float least_loose = 0.1F;
    float bone = 0.08F;
    float stubby = 3;             // Less is a bump,
    float slender = 4.5F;         // or for what is loose, less than this.
    float flukes = 0.7F;          // Of a swimmer's tail. What grows beyond this is the tail itself.
    float drooping = 0.25F;       // Of its length, by which an elephant's trunk hangs at least.
    float at_antler = 0.35F;      // Of an ear's length, from its root.
    float maybe_ear = 0.25F;      // A chance.
    float ear_flatness = 1.45F;   // Patches are too coarse to tell a small ear from a round horn.
    float snout = 0.55F;          // The depth at which it starts, against the skull's.
    float twin = 0.6F;            // Of a length, between a tip and the image of its twin's.
    std::size_t most_joints = 90; // Leaves room for fingers within a skin of 128.
} extra_shape;

/// The part of a branch that lies outside the flesh of the chains so far.
struct Outgrowth {
    Polyline line{};
    Index chain = none; ///< That it leaves.
    float length = 0;   ///< As a share of the size.
    float slenderness = 0;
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
    found.line = stretch_of(line, start - 1, unbounded);
    found.length = length / stance.shape->size;
    found.slenderness = length / stance.mean_depth(found.line, 0.2F, 0.8F);
    return found;
}

struct ExtraKind {
    ChainKind kind = ChainKind::loose;
    std::string_view label{};
};

bool is_ear(const Labelling& labelling, const Outgrowth& growth, const Regions& regions) {
    const Stance& stance = labelling.evidence->stance;
    const glm::vec3 middle = stance.to_grid(point_at(growth.line, last_position(growth.line) / 2));
    return stance.shape->volume.flatness(middle, stance.axes * chord(growth.line, 0, unbounded)) >
               extra_shape.ear_flatness ||
           (regions.likeliest() == Region::ear && labelling.plan->build != Build::upright);
}

bool is_snout(const Labelling& labelling, const Outgrowth& growth, const Regions& regions) {
    const glm::vec3 middle = point_at(growth.line, last_position(growth.line) / 2);
    const float drop = growth.line.front().y - std::ranges::min(growth.line, {}, &glm::vec3::y).y;
    return labelling.plan->build == Build::walker && labelling.pairs(as_leg) == 2 && regions.on_head() > 0.5F &&
           std::abs(middle.x) < labelling.evidence->stance.depth(middle) + 1 &&
           drop > extra_shape.drooping * last_position(growth.line);
}

bool is_fluke(const Body& body, const Outgrowth& growth) {
    const Polyline tail = bones_of(body, *body.find(ChainKind::tail));
    return nearest_position(tail, growth.line.front()) > extra_shape.flukes * last_position(tail);
}

/// What a long, slender outgrowth of a body that does not swim is called, or nothing where it is hard.
std::string_view loose_label(const Labelling& labelling, const Outgrowth& growth, const Regions& regions) {
    const bool upright = labelling.plan->build == Build::upright;
    if (is_snout(labelling, growth, regions)) {
        return "Snout";
    }
    if (regions.likeliest() == Region::hair && (upright || labelling.pairs(as_leg) > 2)) {
        return upright ? "Hair" : "Feeler";
    }
    if (regions.likeliest() == Region::cape) {
        return "Cape";
    }
    return !upright && regions[Region::leg] + regions[Region::arm] > 0.5F ? "Tentacle" : "";
}

std::optional<ExtraKind> kind_of(const Labelling& labelling, const Draft& draft, const Outgrowth& growth) {
    const Evidence& evidence = *labelling.evidence;
    if (growth.length < extra_shape.least_ear || growth.slenderness < extra_shape.stubby ||
        draft.body.chains[growth.chain].kind > ChainKind::tail ||
        draft.body.skeleton.joints.size() > extra_shape.most_joints) {
        return {};
    }
    const auto only_if = [](bool holds, ExtraKind extra) { return holds ? std::optional(extra) : std::nullopt; };
    const bool is_long = growth.length >= extra_shape.least_loose;
    if (labelling.plan == &body_plans().back()) {
        return only_if(is_long, {ChainKind::loose, "Tentacle"});
    }
    const Regions regions = count_votes(evidence.votes, evidence.around(growth.line)).regions;
    if (regions[Region::ear] > extra_shape.maybe_ear) {
        return only_if(is_ear(labelling, growth, regions) && draft.body.all(ChainKind::ear).empty(), {ChainKind::ear});
    }
    if (growth.slenderness < extra_shape.slender) {
        return {};
    }
    if (labelling.plan->build == Build::swimmer) {
        return only_if(regions.likeliest() != Region::head && !is_fluke(draft.body, growth), {ChainKind::fin});
    }
    const std::string_view label = loose_label(labelling, growth, regions);
    return only_if(is_long && !label.empty(), {ChainKind::loose, label});
}

/// Whether some branch forks in the open near an outgrowth, as an antler does. An ear's ridges fork too, but with flesh
/// between them. An ear at an antler's foot would shake it.
bool is_at_antler(const Stance& stance, const std::vector<FleshBall>& balls, const Outgrowth& growth) {
    const std::vector<RidgeBranch>& branches = stance.shape->branches;
    return std::ranges::any_of(branches, [&](const RidgeBranch& tine) {
        const glm::vec3 fork = stance.from_grid(point_at(tine.line, tine.fork));
        const glm::vec3 tip = stance.from_grid(tine.line.back());
        if (tine.parent <= 0 || glm::distance(fork, tip) < extra_shape.least_ear * stance.shape->size) {
            return false;
        }
        const Polyline beam = outgrowth_of(stance, balls, stance.from_grid(branches[tine.parent].line)).line;
        const float at = nearest_position(beam, fork);
        return at > extra_shape.at_antler * last_position(beam) / 2 &&
               distance_to(beam, growth.line.front()) < extra_shape.at_antler * last_position(growth.line) &&
               !stance.inside((tip + point_at(beam, at + glm::distance(fork, tip))) / 2.0F);
    });
}

/// A sheet has many ridges, and one chain is enough for those that have only flesh between them.
bool shares_a_sheet(const Stance& stance, const Body& body, const Outgrowth& growth) {
    const glm::vec3 outer = point_at(growth.line, 0.6F * last_position(growth.line));
    return std::ranges::any_of(body.chains, [&](const Chain& chain) {
        if (chain.kind != ChainKind::fin && chain.kind != ChainKind::wing && chain.kind != ChainKind::loose) {
            return false;
        }
        const Polyline bones = bones_of(body, chain);
        const glm::vec3 beside = point_at(bones, std::max(nearest_position(bones, outer), last_position(bones) / 2));
        return std::ranges::all_of(evenly_spaced({outer, beside}), [&](const glm::vec3& point) {
            return stance.depth(point) > 0 && stance.depth(point) < 2 * stance.depth(outer) + 1;
        });
    });
}

Points extra_bones(const Outgrowth& growth, const ExtraKind& extra, float length) {
    const int least = extra.kind == ChainKind::ear || extra.kind == ChainKind::fin ? 1 : 3;
    return spread_along(growth.line, 0, last_position(growth.line),
                        bones_for(length, extra_shape.bone, least, 3 * least));
}

Index anchor_of(const Draft& draft, const Outgrowth& growth, const ExtraKind& extra) {
    const bool on_head = extra.kind == ChainKind::ear ||
                         (extra.kind == ChainKind::loose && extra.label != "Cape" && extra.label != "Tentacle");
    return on_head ? draft.nearest_joint(growth.line.front(), {ChainKind::head})
                   : draft.nearest_joint(growth.line.front(), {ChainKind::trunk, ChainKind::tail});
}

/// An elephant's trunk starts where it leaves the skull, and the head's bone ends there.
void add_snout(const Stance& stance, const Polyline& branch, Draft& draft) {
    const Chain head = *draft.body.find(ChainKind::head);
    const glm::vec3 skull = draft.body.skeleton.at(head.joints.back());
    const float furthest = nearest_position(branch, skull);
    float start = last_position(branch);
    while (start > furthest && stance.depth(point_at(branch, start)) < extra_shape.snout * stance.depth(skull)) {
        start -= 1;
    }
    start = std::max(start, glm::mix(furthest, last_position(branch), 0.2F));
    draft.body.skeleton.joints[head.tip].position = point_at(branch, start);
    draft.add(ChainKind::loose, BodySide::middle, head.joints.back(),
              spread_along(branch, start, last_position(branch), 6));
    draft.body.chains.back().label = "Snout";
}

void mirror_line(Polyline& line) {
    std::ranges::transform(line, line.begin(), mirrored);
}

/// What grows out where the image of `growth` is, as it would lie on the side of `growth`.
std::optional<Outgrowth> twin_of(const Stance& stance, const std::vector<FleshBall>& balls, const Outgrowth& growth) {
    const glm::vec3 image = mirrored(growth.line.back());
    const auto gap = [&](const RidgeBranch& branch) {
        return glm::distance(stance.from_grid(branch.line.back()), image);
    };
    const RidgeBranch& nearest = *std::ranges::min_element(stance.shape->branches, {}, gap);
    Outgrowth twin = outgrowth_of(stance, balls, stance.from_grid(nearest.line));
    const glm::vec3 middle = point_at(growth.line, last_position(growth.line) / 2);
    if (gap(nearest) > std::min(extra_shape.twin * last_position(growth.line), std::abs(image.x)) ||
        twin.length < growth.length / 2 || stance.midline_depth(middle) >= stance.depth(middle)) {
        return {};
    }
    mirror_line(twin.line);
    return twin;
}

} // namespace

void add_extras(const Labelling& labelling, Draft& draft) {
    const Stance& stance = labelling.evidence->stance;
    if (labelling.plan->build == Build::upright) {
        add_skirt(stance, draft);
    }
    std::vector<FleshBall> balls;
    for (const RidgeBranch& branch : stance.shape->branches) {
        add_flesh(stance, draft, balls);
        Outgrowth growth = outgrowth_of(stance, balls, stance.from_grid(branch.line));
        const std::optional<ExtraKind> extra = kind_of(labelling, draft, growth);
        if (!extra || shares_a_sheet(stance, draft.body, growth) ||
            (extra->kind == ChainKind::ear && is_at_antler(stance, balls, growth))) {
            continue;
        }
        const Index anchor = anchor_of(draft, growth, *extra);
        const glm::vec3 root = growth.line.front();
        if (extra->label == "Snout") {
            add_snout(stance, stance.from_grid(branch.line), draft);
        } else if (std::optional<Outgrowth> twin = twin_of(stance, balls, growth)) {
            if (growth.line.back().x < 0) {
                mirror_line(growth.line);
                mirror_line(twin->line);
                std::swap(growth, *twin);
            }
            draft.add_pair(stance, extra->kind, anchor,
                           {FoundChain{extra_bones(growth, *extra, growth.length)},
                            FoundChain{extra_bones(*twin, *extra, growth.length)}},
                           extra->label);
        } else if (extra->kind != ChainKind::ear && std::abs(root.x) < stance.midline_depth(root) + 2) {
            draft.add(extra->kind, BodySide::middle, anchor, extra_bones(growth, *extra, growth.length));
            draft.body.chains.back().label = extra->label;
        }
    }
    if (labelling.plan->build != Build::upright && labelling.pairs(as_leg) <= 2 &&
        std::ranges::count(draft.body.chains, "Snout", &Chain::label) == 0) {
        add_jaw(*labelling.evidence, draft);
    }
}

} // namespace sinew::rigging::fitting
