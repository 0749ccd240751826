// Body plans: how many limbs of each sort a kind of creature has.
#pragma once

#include <sinew/anatomy.h>

#include <span>

namespace sinew::rigging::fitting {

/// What a limb may be. A `spare` one gets no chain.
enum Role : std::uint8_t { as_leg, as_arm, as_wing, as_fin, as_spare };
inline constexpr std::size_t limb_roles = 4;
inline constexpr std::array<ChainKind, limb_roles> role_kinds{ChainKind::leg, ChainKind::arm, ChainKind::wing,
                                                              ChainKind::fin};

/// How many limbs on each side have one role.
struct Quota {
    int least = 0;
    int most = 0;
};

enum class Build { upright, walker, swimmer };

struct Plan {
    std::string_view name{};
    Build build = Build::walker;
    std::array<Quota, limb_roles> quotas{};
    std::size_t kind = 0; ///< Among `perception::BodyKind`.
};

/// The last is "free", which takes anything.
[[nodiscard]] std::span<const Plan> body_plans();

} // namespace sinew::rigging::fitting
