// How far a fit can be trusted: by how well its chains agree with the network's labels, and by its lead over other
// readings.
#include "body/regions.h"
#include "finishing.h"
#include "platform/fail.h"

#include <fmt/ranges.h>

namespace sinew::rigging::fitting {
namespace {

constexpr struct {
    float clear_lead = 1;    // Over the best reading that stands or faces otherwise,
    float other_plan = 0.7F; // and over the best of another plan.
    float doubtful = 0.6F;   // A confidence.
    float least_patches = 3; // A chain or a region with fewer is too small to be judged.
    float overlooked = 5;    // Patches that are expected to be of a limb that the body did not get.
    float thing = 0.3F;      // The chance of being no creature, from which the whole is doubted.
    float clarity = 0.78F;   // With less, it is doubted too.
    float far_flesh = 0.2F;  // Of the size. Skin so far beyond any bone's flesh is uncovered,
    float uncovered = 0.08F; // and this share of such skin is doubted.
    float like_twin = 0.75F; // Of the longer of two twin limbs.
    float on_end = 0.7F;     // The sine of the length of a body that stands on end in its file.
} trust;

/// No pose changes a limb's length or its number of joints.
bool is_unlike_twin(const Body& body, const Chain& chain) {
    if (chain.twin == none || chain.kind < ChainKind::leg || chain.kind > ChainKind::wing) {
        return false;
    }
    const Chain& twin = body.chains[chain.twin];
    const auto [shorter, longer] = std::minmax({length(body, chain), length(body, twin)});
    return twin.joints.size() != chain.joints.size() || shorter < trust.like_twin * longer;
}

struct Agreement {
    std::vector<float> patches{}; ///< For each chain, how many lie around its outer half,
    std::vector<float> right{};   ///< and how many of those are expected to be its own.
    float uncovered = 0;          ///< The share of the skin that is far from every bone.
};

Agreement agreement_of(const Evidence& evidence, const Body& body) {
    struct Ball {
        glm::vec3 centre{0.0F};
        float radius = 0;
        std::size_t chain = 0;
        bool outer = false;
    };
    std::vector<Ball> balls;
    for (std::size_t chain = 0; chain < body.chains.size(); ++chain) {
        const Polyline bones = bones_of(body, body.chains[chain]);
        for (std::size_t i = 0; i < bones.size(); i += 2) {
            balls.push_back({bones[i], evidence.stance.depth(bones[i]), chain,
                             2 * i >= bones.size() || body.chains[chain].kind == ChainKind::head});
        }
    }
    Agreement agreement{std::vector<float>(body.chains.size()), std::vector<float>(body.chains.size())};
    for (const Vote& vote : evidence.votes) {
        const auto gap = [&](const Ball& ball) { return glm::distance(ball.centre, vote.point) - ball.radius; };
        const Ball& nearest = *std::ranges::min_element(balls, {}, gap);
        const float worn = vote.regions[Region::prop] + vote.regions[Region::base] + vote.regions[Region::cape];
        if (gap(nearest) > trust.far_flesh * evidence.stance.shape->size) {
            agreement.uncovered += (1 - vote.regions.on_head() - worn) / static_cast<float>(evidence.votes.size());
        } else if (nearest.outer) {
            agreement.patches[nearest.chain] += evidence.vote_share * (1 - worn);
            agreement.right[nearest.chain] +=
                evidence.vote_share * chance_of_kind(vote.regions, body.chains[nearest.chain].kind);
        }
    }
    return agreement;
}

/// Adds the doubts about the whole body, and returns the chance that they leave.
float judge_reading(std::span<const Labelling> readings, const Labelling& chosen, Warnings& warnings) {
    const Evidence& evidence = *chosen.evidence;
    const float lead = std::min(evidence.up_lead, evidence.front_lead);
    if (lead < trust.clear_lead) {
        warn(warnings, WarningKind::unsure, "unsure {}",
             evidence.up_lead < evidence.front_lead
                 ? "which way is up; --up settles it"
                 : "which side is the front; a marker on one hand or foot settles it");
    }
    if (chosen.plan->build == Build::swimmer && chosen.plan != &body_plans().back() &&
        std::abs(evidence.stance.axes[2].y) > trust.on_end) {
        warn(warnings, WarningKind::unsure,
             "unsure that it is a {} on end, and not a thing such as a bottle; --up settles it", chosen.plan->name);
    }
    const auto unlike =
        std::ranges::find_if(readings, [&](const Labelling& other) { return other.plan != chosen.plan; });
    if (unlike != readings.end() && unlike->cost - chosen.cost < trust.other_plan) {
        warn(warnings, WarningKind::unsure, "unsure whether the template {} or {} fits better; --template settles it",
             chosen.plan->name, unlike->plan->name);
    }
    for (const auto& [region, role] :
         {std::pair{Region::leg, as_leg}, {Region::arm, as_arm}, {Region::wing, as_wing}}) {
        const float patches =
            evidence.count([&, wanted = region](const Vote& vote) { return vote.regions[wanted]; }).weight;
        if (chosen.pairs(role) + chosen.pairs(as_fin) == 0 && patches > trust.overlooked) {
            warn(warnings, WarningKind::unsure, "unsure whether it has {}s, and it got none; markers can add them",
                 to_string(role_kinds[role]));
        }
    }
    const float thing = evidence.chance_of(BodyKind::thing);
    if (thing > trust.thing || evidence.clarity() < trust.clarity) {
        warn(warnings, WarningKind::unsure,
             "unsure of the whole skeleton: the mesh is only roughly like a creature; check the result, and correct it "
             "with markers");
    }
    return (1 - thing) / (1 + std::exp(-lead));
}

} // namespace

float judge(std::span<const Labelling> readings, const Labelling& chosen, const Draft& draft, bool marked,
            RigReport& report) {
    const Body& body = draft.body;
    const Agreement agreement = agreement_of(*chosen.evidence, body);
    const float whole = marked ? 1 : judge_reading(readings, chosen, report.warnings);
    std::vector<std::pair<std::string_view, std::vector<std::string>>> causes;
    for (std::size_t i = 0; i < body.chains.size(); ++i) {
        const Chain& chain = body.chains[i];
        const Grounds& grounds = draft.grounds[i];
        const float agreed = (agreement.right[i] + 0.5F) / (agreement.patches[i] + 0.5F);
        const bool is_main =
            chain.kind == ChainKind::head || (chain.kind >= ChainKind::leg && chain.kind <= ChainKind::wing);
        const bool guessed = is_main && !grounds.seen && agreement.patches[i] < trust.least_patches;
        std::string_view doubt = guessed ? "the mesh shows no such part" : grounds.doubt;
        const float confidence = grounds.marked ? 1 : whole * agreed * (doubt.empty() ? 1 : trust.doubtful);
        const std::string& joint = body.skeleton[chain.joints[0]].name;
        report.chains.push_back({describe(body, chain), joint, confidence});
        if (doubt.empty() && !grounds.marked && is_main && agreement.patches[i] > trust.least_patches &&
            agreed < trust.doubtful) {
            doubt = "the surface there may belong to another part";
        }
        if (doubt.empty() && !grounds.marked && is_unlike_twin(body, chain)) {
            doubt = "the two sides differ";
        }
        if (!doubt.empty()) {
            report.chains.back().doubted = true;
            auto cause = std::ranges::find(causes, doubt, [](const auto& known) { return known.first; });
            cause = cause == causes.end() ? causes.insert(cause, {doubt, {}}) : cause;
            cause->second.push_back(fmt::format("the {} ({} to {})", describe(body, chain), joint,
                                                body.skeleton[chain.joints.back()].name));
        }
    }
    for (const auto& [cause, names] : causes) {
        warn(report.warnings, WarningKind::unsure, "unsure of {}: {}; markers for those joints settle it",
             fmt::join(names, " and "), cause);
    }
    const float uncovered = agreement.uncovered;
    if (uncovered > trust.uncovered && !marked) {
        warn(report.warnings, WarningKind::unsure,
             "unsure of {:.0f}% of the surface, which is far from every bone; markers can add a chain for it",
             100 * uncovered);
    }
    return uncovered;
}

} // namespace sinew::rigging::fitting
