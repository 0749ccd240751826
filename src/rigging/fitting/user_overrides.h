// Where a user's corrections overrule the fit.
#pragma once

#include "draft.h"
#include "pieces.h"

namespace sinew::rigging::fitting {

/// For each vertex of a welded soup in the space of the flesh, what its piece was said to be.
[[nodiscard]] std::vector<std::optional<PieceUse>> corrected_uses(const Soup& soup, const SortedSurface& space,
                                                                  std::span<const PieceCorrection> corrections);

/// Leaves the stances that stand most nearly as was asked. There must be one.
void keep_stances(std::vector<Stance>& stances, const Corrections& corrections);

/// Takes chains, and all that hangs from them, out of a complete and named body. The backbone stays.
void remove_chains(Draft& draft, std::span<const std::string> first_joints);

} // namespace sinew::rigging::fitting
