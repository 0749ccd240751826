// Body plans: which limbs a kind of creature has, its outline, and what tells its front from its back. A new kind is a
// row in plans.cpp. Costs are on one scale: 1 is a feature clearly out of the ordinary.
#pragma once

#include <sinew/anatomy.h>

#include <algorithm>
#include <span>

namespace sinew::rigging::fitting {

/// The ordinary values of a feature.
struct Band {
    float low = 0;
    float high = 0;
    float unit = 1; ///< This far outside costs 1, and the cost rises with the square,
    float cap = 8;  ///< up to this.

    [[nodiscard]] float operator()(float value) const {
        const float beyond = (value - std::clamp(value, low, high)) / unit;
        return std::min(beyond * beyond, cap);
    }
};

inline constexpr float unbounded = 1e6F;

/// What a pair of offshoots may be. A `spare` one is left for ears, horns and cloth.
enum Role : std::uint8_t { as_leg, as_arm, as_wing, as_fin, as_spare };
inline constexpr std::size_t limb_roles = 4;
inline constexpr std::array<ChainKind, limb_roles> role_kinds{ChainKind::leg, ChainKind::arm, ChainKind::wing,
                                                              ChainKind::fin};

/// How many pairs have one role.
struct Quota {
    int least = 0;
    int most = 0;
    float further = 0; ///< The cost of each beyond the least.
    float missing = 8; ///< Of each that the mesh does not show.
};

/// Signs that a body faces +Z, each from -1 to 1, or what each is worth.
struct Cues {
    float feet = 0;   ///< Toes lie ahead of shins.
    float knees = 0;  ///< Knees bend forward.
    float hands = 0;  ///< Arms reach forward.
    float detail = 0; ///< A face has more vertices than its area asks for.
    float jut = 0;    ///< The head lies ahead of the shoulders.
    float tail = 0;   ///< What trails from an upright body is behind it.
    float taper = 0;  ///< A head is thicker than a tail,
    float rise = 0;   ///< and higher,
    float ears = 0;   ///< and has small pairs on it.
    float sweep = 0;  ///< Wings and fins point back.
    float limbs = 0;  ///< Limbs start nearer to the head than to the tail's tip.
};

enum class Build { upright, walker, swimmer };

struct Plan {
    std::string_view name{};
    Build build = Build::walker;
    float rarity = 0;
    std::array<Quota, limb_roles> quotas{};
    Band length{0, unbounded};      ///< Of its box, over its height.
    Band slenderness{0, unbounded}; ///< Its axis over its greatest thickness.
    Band off_axis{0, 1};            ///< The share of its skin that is not around its axis.
    Band slope{0, unbounded};       ///< Of its axis, in radians.
    float overturned = 1;           ///< How much the file's up counts. Only some shapes show theirs clearly.
    float lopsided = 6;             ///< The cost of having no symmetry at all.
    Cues cues{};
};

/// The last is "free", which takes anything.
[[nodiscard]] std::span<const Plan> body_plans();

} // namespace sinew::rigging::fitting
