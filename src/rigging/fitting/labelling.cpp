// A beam search gives each limb a role, within each plan's quotas. The costs are the network's. Embedding a plan in a
// body's medial graph is from Baran and Popovic, "Automatic rigging and animation of 3D characters" (2007).
#include "labelling.h"

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float spare_patch = 0.6F; // For each patch of a limb that gets no chain,
    float spare_ridge = 1.5F; // and for its ridge,
    float worst_spare = 5;    // up to this.
    float further = 1;        // For each limb beyond those that the plan must have,
    float unseen = 3;         // and for each that it must have and the mesh does not show.
    float least_chance = 2e-3F;
    float marker = 40;      // For each size between a marker and its limb,
    float worst_marker = 8; // up to this.
} reading_costs;

constexpr std::size_t beam_width = 32;

/// Roles for the limbs of one side.
struct Casting {
    std::vector<Role> roles{};
    std::array<int, limb_roles> counts{};
    float cost = 0;
};

float role_cost(const SeenLimb& limb, Role role) {
    const Regions& regions = limb.tally.regions;
    if (role == as_spare) {
        return std::min(reading_costs.spare_patch * limb.tally.weight +
                            (limb.ridge.empty() ? 0 : reading_costs.spare_ridge),
                        reading_costs.worst_spare);
    }
    const std::array chances{regions[Region::leg], regions[Region::arm], regions[Region::wing], regions.on_limb()};
    return -std::log(chances[role] + reading_costs.least_chance);
}

/// What a limb's role gains from the markers on it.
float marker_gain(const Evidence& evidence, const SeenLimb& limb, Role role, std::span<const Hint> hints) {
    float gain = 0;
    for (const Hint& hint : hints) {
        if (role != as_spare && hint.kind == role_kinds[role] && (hint.side == BodySide::right) == (limb.side == 1)) {
            const glm::vec3 point = evidence.stance.sided(limb.side).from_grid(hint.position);
            const float gap = distance_to(line_through(limb.tally.marks), point) / evidence.stance.shape->size;
            gain = std::max(gain, reading_costs.worst_marker - reading_costs.marker * gap);
        }
    }
    return gain;
}

std::array<Quota, limb_roles> marked_quotas(const Plan& plan, std::span<const Hint> hints) {
    std::array<Quota, limb_roles> quotas = plan.quotas;
    for (const Hint& hint : hints) {
        if (hint.pairs > 0) {
            Quota& quota = quotas[hint.kind == ChainKind::leg ? as_leg : as_arm];
            quota.least = std::clamp(hint.pairs, quota.least, quota.most);
        }
    }
    return quotas;
}

/// Returns whether the quota has room for it.
bool add_limb(Casting& casting, const SeenLimb& limb, Role role, const Quota& quota, float gain) {
    const int count = ++casting.counts[role];
    const bool expected = count <= std::max(quota.least, 1);
    casting.cost += (count > quota.least ? reading_costs.further : -reading_costs.unseen) - (expected ? gain : 0);
    // Votes that scatter can look like a second limb, so a further one must stand free.
    return count <= quota.most && (expected || !limb.ridge.empty());
}

Casting cast_side(const Evidence& evidence, std::span<const SeenLimb> limbs, std::span<const Quota> quotas,
                  std::span<const Hint> hints) {
    std::vector<Casting> beam(1);
    for (const Quota& quota : quotas) {
        beam[0].cost += reading_costs.unseen * static_cast<float>(quota.least);
    }
    for (const SeenLimb& limb : limbs) {
        std::vector<Casting> next;
        for (const Role role : {as_spare, as_leg, as_arm, as_wing, as_fin}) {
            const float own = role_cost(limb, role);
            const float gain = marker_gain(evidence, limb, role, hints);
            for (Casting casting : beam) {
                casting.cost += own;
                if (role == as_spare || add_limb(casting, limb, role, quotas[role], gain)) {
                    casting.roles.push_back(role);
                    next.push_back(std::move(casting));
                }
            }
        }
        std::ranges::stable_sort(next, {}, &Casting::cost);
        next.resize(std::min(next.size(), beam_width));
        beam = std::move(next);
    }
    return beam.front();
}

} // namespace

int Labelling::pairs(Role role) const {
    std::array<int, 2> counts{};
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        counts[limbs[i].side] += roles[i] == role ? 1 : 0;
    }
    return std::max({counts[0], counts[1], quotas[role].least});
}

std::vector<Labelling> label(const Evidence& evidence, std::span<const Plan> plans, std::span<const Hint> hints) {
    std::array<std::vector<SeenLimb>, 2> sides;
    for (SeenLimb& limb : find_limbs(evidence)) {
        sides[limb.side].push_back(std::move(limb));
    }
    std::vector<Labelling> found;
    for (const Plan& plan : plans) {
        Labelling& labelling =
            found.emplace_back(Labelling{.plan = &plan, .evidence = &evidence, .quotas = marked_quotas(plan, hints)});
        labelling.cost = -std::log(evidence.kinds[plan.kind] + reading_costs.least_chance);
        for (std::vector<SeenLimb>& limbs : sides) {
            std::stable_partition(limbs.begin(), limbs.end(), [](const SeenLimb& limb) { return !limb.ridge.empty(); });
            const Casting casting = cast_side(evidence, limbs, labelling.quotas, hints);
            labelling.cost += casting.cost / 2;
            for (std::size_t i = 0; i < limbs.size(); ++i) {
                if (casting.roles[i] != as_spare) {
                    labelling.limbs.push_back(limbs[i]);
                    labelling.roles.push_back(casting.roles[i]);
                }
            }
        }
    }
    std::ranges::stable_sort(found, {}, &Labelling::cost);
    return found;
}

} // namespace sinew::rigging::fitting
