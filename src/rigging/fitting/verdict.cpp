// How far a fit can be trusted: by its own costs, its lead over other readings, and how well its bones fill the flesh.
#include "finishing.h"
#include "platform/fail.h"

#include <fmt/ranges.h>

namespace sinew::rigging::fitting {
namespace {

/// Costs are on the scale of plans.h.
constexpr struct {
    float rough = 4.6F;       // A whole body's misfit, from which it is doubted.
    float clear_lead = 0.38F; // Over the best reading that stands or faces otherwise.
    float other_plan = 0.15F; // Over the best reading with other limbs.
    float halving = 4;        // The cost that halves a confidence.
    float whole_share = 0.3F; // Of the body's misfit, in each chain's.
    float outside = 6;        // The cost of bones that lie wholly outside the mesh.
    float doubtful = 0.4F;    // A confidence.
    float far_flesh = 0.2F;   // Of the size. Skin so far beyond any bone's flesh is uncovered,
    float uncovered = 0.08F;  // and this share of such skin is doubted.
    float like_twin = 0.75F;  // Of the longer of two twin limbs.
    float on_end = 0.7F;      // The sine of the length of a body that stands on end in its file.
    float another_way = 50 * degree;
} trust;

float share_outside(const Stance& stance, const Polyline& bones) {
    const auto outside = std::ranges::count_if(bones, [&](const glm::vec3& point) { return stance.depth(point) == 0; });
    return static_cast<float>(outside) / static_cast<float>(bones.size());
}

/// No pose changes a limb's length or its number of joints.
bool is_unlike_twin(const Body& body, const Chain& chain) {
    if (chain.twin == none || chain.kind < ChainKind::leg || chain.kind > ChainKind::wing) {
        return false;
    }
    const Chain& twin = body.chains[chain.twin];
    const auto [shorter, longer] = std::minmax({length(body, chain), length(body, twin)});
    return twin.joints.size() != chain.joints.size() || shorter < trust.like_twin * longer;
}

float share_uncovered(const Stance& stance, const Body& body) {
    constexpr std::size_t stride = 8;
    std::vector<glm::vec4> balls;
    for (const Chain& chain : body.chains) {
        for (const glm::vec3& point : bones_of(body, chain)) {
            balls.emplace_back(stance.to_grid(point), stance.depth(point) + trust.far_flesh * stance.shape->size);
        }
    }
    glm::vec2 counts(0, 1e-3F);
    for (std::size_t i = 0; i < stance.shape->skin.size(); i += stride) {
        const auto covers = [&](const glm::vec4& ball) {
            return glm::distance(glm::vec3(ball), stance.shape->skin[i]) < ball.w;
        };
        counts += glm::vec2(std::ranges::none_of(balls, covers) ? 1 : 0, 1);
    }
    return counts.x / counts.y;
}

/// Adds the doubts about the whole body, and returns their cost.
float judge_reading(std::span<const Labelling> readings, const Labelling& chosen, Warnings& warnings) {
    const auto differs = [&](const Labelling& other, int axis) {
        return angle_between(other.view->stance.axes[axis], chosen.view->stance.axes[axis]) > trust.another_way;
    };
    const auto turned =
        std::ranges::find_if(readings, [&](const Labelling& other) { return differs(other, 1) || differs(other, 2); });
    const auto unlike =
        std::ranges::find_if(readings, [&](const Labelling& other) { return other.plan != chosen.plan; });
    float cost = 0;
    if (turned != readings.end() && turned->cost - chosen.cost < trust.clear_lead) {
        cost += trust.halving / 2;
        warn(warnings, WarningKind::unsure, "unsure {}",
             differs(*turned, 1) ? "which way is up; --up settles it"
                                 : "which side is the front; a marker on one hand or foot settles it");
    }
    if (chosen.plan->build == Build::swimmer && std::abs(chosen.view->stance.axes[2].y) > trust.on_end) {
        cost += trust.halving / 2;
        warn(warnings, WarningKind::unsure,
             "unsure that it is a {} on end, and not a thing such as a bottle; --up settles it", chosen.plan->name);
    }
    if (unlike != readings.end() && unlike->cost - chosen.cost < trust.other_plan) {
        cost += trust.halving / 4;
        warn(warnings, WarningKind::unsure, "unsure whether the template {} or {} fits better; --template settles it",
             chosen.plan->name, unlike->plan->name);
    }
    if (chosen.misfit > trust.rough || chosen.plan == &body_plans().back()) {
        warn(warnings, WarningKind::unsure,
             "unsure of the whole skeleton: the mesh is only roughly like {}; check the "
             "result, and correct it with markers",
             chosen.plan == &body_plans().back() ? "any creature" : "its template");
    }
    return cost + trust.whole_share * std::max(chosen.misfit, 0.0F);
}

} // namespace

float judge(std::span<const Labelling> readings, const Labelling& chosen, const Draft& draft, bool marked,
            RigReport& report) {
    const Stance& stance = chosen.view->stance;
    const Body& body = draft.body;
    const float whole = marked ? 0 : judge_reading(readings, chosen, report.warnings);
    std::vector<std::pair<std::string_view, std::vector<std::string>>> causes;
    for (std::size_t i = 0; i < body.chains.size(); ++i) {
        const Chain& chain = body.chains[i];
        const Grounds& grounds = draft.grounds[i];
        const float outside = trust.outside * share_outside(stance, bones_of(body, chain));
        const float confidence = grounds.marked ? 1 : std::exp2(-(whole + grounds.misfit + outside) / trust.halving);
        const std::string& joint = body.skeleton[chain.joints[0]].name;
        report.chains.push_back({describe(body, chain), joint, confidence});
        std::string_view doubt = grounds.doubt;
        if (doubt.empty() && confidence < trust.doubtful && chain.kind >= ChainKind::leg &&
            chain.kind <= ChainKind::wing) {
            doubt = outside > grounds.misfit ? "its bones leave the mesh" : "it has an unusual shape";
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
    const float uncovered = share_uncovered(stance, body);
    if (uncovered > trust.uncovered && !marked) {
        warn(report.warnings, WarningKind::unsure,
             "unsure of {:.0f}% of the surface, which is far from every bone; markers can add a chain for it",
             100 * uncovered);
    }
    return uncovered;
}

} // namespace sinew::rigging::fitting
