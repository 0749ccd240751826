#include "plans.h"

#include <sinew/rig.h>

namespace sinew::rigging::fitting {
namespace {

// Quotas are for legs, arms, wings and fins.
constexpr std::array plans{
    Plan{"humanoid", Build::upright, {{{1, 1}, {1, 3}, {0, 2}, {}}}, 0},
    Plan{"quadruped", Build::walker, {{{2, 2}, {0, 1}, {0, 2}, {}}}, 1},
    Plan{"bird", Build::walker, {{{0, 1}, {0, 1}, {1, 2}, {}}}, 2},
    Plan{"theropod", Build::walker, {{{1, 1}, {0, 1}, {0, 1}, {}}}, 3},
    Plan{"arthropod", Build::walker, {{{3, 12}, {0, 1}, {0, 2}, {}}}, 4},
    Plan{"fish", Build::swimmer, {{{}, {}, {}, {0, 4}}}, 5},
    Plan{"snake", Build::swimmer, {}, 6},
    Plan{"free", Build::swimmer, {}, 7},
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
