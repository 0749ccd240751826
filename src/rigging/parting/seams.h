// Where a limb's skin runs into other flesh, and which of those places are no natural root.
#pragma once

#include "rigging/parting/limb_axis.h"

namespace sinew::rigging::parting {

/// Edges of the limb's triangles, end to end. The twin of each is another part's.
struct Seam {
    std::vector<std::uint32_t> edges{};
    bool closed = false;
    bool between_legs = false;
    bool through_flesh = false; ///< Part of it lies in no crease, as where the bones end short of the hand.
    /// For each edge, a vertex a little way into the limb's skin, and one into the other side's.
    std::vector<std::array<std::uint32_t, 2>> paints{};
};

struct Seams {
    std::vector<bool> on_limb{};   ///< For each triangle.
    std::vector<Seam> fused{};     ///< To be cut.
    std::vector<glm::vec3> root{}; ///< The points of the rest of the limb's border.
};

[[nodiscard]] Seams find_seams(const WeldedSkin& skin, const LimbAxis& limb);

} // namespace sinew::rigging::parting
