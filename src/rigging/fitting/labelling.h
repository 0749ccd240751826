// Whole readings of a shape: a body plan, and a role for each limb.
#pragma once

#include "limbs.h"
#include "plans.h"

namespace sinew::rigging::fitting {

struct Labelling {
    const Plan* plan = nullptr;
    const Evidence* evidence = nullptr;
    std::array<Quota, limb_roles> quotas{}; ///< The plan's, with the limbs that markers name.
    std::vector<SeenLimb> limbs{};          ///< Those that have a role,
    std::vector<Role> roles{};              ///< and which.
    float cost = 0;

    /// How many pairs have that role, or should have.
    [[nodiscard]] int pairs(Role role) const;
};

/// For each plan, the best roles. The cheapest comes first.
[[nodiscard]] std::vector<Labelling> label(const Evidence& evidence, std::span<const Plan> plans,
                                           std::span<const Hint> hints);

} // namespace sinew::rigging::fitting
