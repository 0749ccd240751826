// Whole readings of a shape: a way to stand, a body plan, and a role for each pair.
#pragma once

#include "parts.h"
#include "plans.h"

#include <optional>

namespace sinew::rigging::fitting {

/// A pair in one stance. Points are the means of both sides, as a left one's.
struct PairView {
    const Pair* pair = nullptr;
    std::array<Polyline, 2> lines{}; ///< The left side and the right, each as a left one. One may be empty.
    glm::vec3 root{0.0F};
    glm::vec3 tip{0.0F};
    float along = 0;                           ///< On `View::axis`.
    float hover = 0;                           ///< The cost, as a leg, of not reaching the floor.
    std::array<float, limb_roles + 1> costs{}; ///< In each role.
};

/// A shape's parts in one stance.
struct View {
    Stance stance{};
    float overlap = 0;  ///< With its mirror image.
    float off_axis = 0; ///< As in `Parts`.
    Polyline axis{};    ///< From the tail to the head.
    std::vector<PairView> pairs{};
    float crown = 0; ///< The height of its top, near the mirror.
};

/// What a marker says about the reading.
struct Hint {
    glm::vec3 position{0.0F}; ///< In the grid.
    BodySide side = BodySide::middle;
    std::optional<ChainKind> kind{};
};

struct Labelling {
    const Plan* plan = nullptr;
    const View* view = nullptr;
    std::vector<Role> roles{}; ///< For each pair.
    float misfit = 0;          ///< How unlike its plan the shape is, read in this way.
    float cost = 0;            ///< With what the file's axes, the signs of a front and the markers say.

    /// The pairs in one role, from the head to the tail.
    [[nodiscard]] std::vector<const PairView*> in_role(Role role) const;
};

[[nodiscard]] View view_of(const Parts& parts, const Stance& stance);

/// For each view and plan, the best roles. The cheapest comes first.
[[nodiscard]] std::vector<Labelling> label(std::span<const View> views, std::span<const Plan> plans,
                                           std::span<const Hint> hints);

[[nodiscard]] Cues read_cues(const Labelling& labelling);

/// Above 0 where the body seems to face ahead.
[[nodiscard]] float facing(const Labelling& labelling);

} // namespace sinew::rigging::fitting
