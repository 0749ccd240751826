#include "plans.h"

#include "geometry/rotations.h"

#include <sinew/rig.h>

namespace sinew::rigging::fitting {
namespace {

constexpr Quota no_pairs{};

// Quotas are for legs, arms, wings and fins.
constexpr std::array plans{
    Plan{.name = "humanoid",
         .build = Build::upright,
         .quotas = {Quota{1, 1, 0, 2.8F}, Quota{1, 3, 2.5F, 2.1F}, Quota{0, 2, 1.3F}, no_pairs},
         .length = {0, 0.9F, 0.35F, 3},
         .cues = {.feet = 1.2F, .knees = 0.6F, .hands = 0.5F, .detail = 0.6F, .jut = 0.4F, .tail = 0.8F}},
    Plan{.name = "quadruped",
         .rarity = 0.2F,
         .quotas = {Quota{2, 2, 0, 4.5F}, Quota{0, 1, 2}, Quota{0, 2, 0.8F}, no_pairs},
         .length = {0.7F, unbounded, 0.15F},
         .cues = {.feet = 0.6F, .detail = 0.7F, .taper = 0.7F, .rise = 0.7F, .ears = 0.5F}},
    Plan{.name = "bird",
         .rarity = 1.2F,
         .quotas = {Quota{0, 1, -1}, no_pairs, Quota{1, 2, 1.2F}, no_pairs},
         .length = {0.6F, unbounded, 0.2F, 3},
         .slope = {0, 50 * degree, 15 * degree, 2.5F},
         .overturned = 2,
         .cues =
             {.feet = 0.6F, .detail = 0.7F, .taper = 0.5F, .rise = 0.6F, .ears = 0.3F, .sweep = 0.3F, .limbs = 0.4F}},
    Plan{.name = "theropod",
         .rarity = 1,
         .quotas = {Quota{1, 1}, Quota{0, 1, -0.3F}, no_pairs, no_pairs},
         .length = {0.85F, unbounded, 0.15F},
         .slope = {0, 45 * degree, 15 * degree, 3},
         .overturned = 1.5F,
         .cues = {.feet = 0.7F, .hands = 0.3F, .detail = 0.7F, .taper = 0.8F, .rise = 0.7F, .ears = 0.3F}},
    Plan{.name = "arthropod",
         .rarity = 0.6F,
         .quotas = {Quota{3, 12, 0.1F, 4}, Quota{0, 1, 0.8F}, Quota{0, 2, 0.3F}, no_pairs},
         .length = {0.6F, unbounded, 0.2F, 2},
         .overturned = 1.5F,
         .cues = {.hands = 0.5F, .detail = 0.9F, .ears = 0.7F, .sweep = 0.6F, .limbs = 0.9F}},
    Plan{.name = "fish",
         .build = Build::swimmer,
         .rarity = 0.9F,
         .quotas = {no_pairs, no_pairs, no_pairs, Quota{1, 4, 0.25F, 2}},
         .length = {1.2F, unbounded, 0.3F},
         .slenderness = {2, unbounded, 0.4F},
         .overturned = 2.5F,
         .cues = {.detail = 0.4F, .taper = 1.2F, .sweep = 0.5F, .limbs = 0.6F}},
    Plan{.name = "snake",
         .build = Build::swimmer,
         .rarity = 0.9F,
         .slenderness = {11, unbounded, 1.5F},
         .off_axis = {0, 0.12F, 0.08F},
         .overturned = 2.5F,
         .lopsided = 0.5F,
         .cues = {.detail = 0.8F, .taper = 1.2F, .rise = 0.5F}},
    Plan{.name = "free",
         .quotas = {Quota{0, 12}, Quota{0, 4}, Quota{0, 2}, no_pairs},
         .overturned = 10,
         .lopsided = 0,
         .cues = {}},
};

} // namespace

std::span<const Plan> body_plans() {
    return plans;
}

} // namespace sinew::rigging::fitting

std::vector<std::string> sinew::rig_templates() {
    std::vector<std::string> names;
    for (const rigging::fitting::Plan& plan : rigging::fitting::body_plans()) {
        names.emplace_back(plan.name);
    }
    return names;
}
