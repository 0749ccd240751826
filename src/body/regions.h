// Which of the network's regions each kind of chain moves.
#pragma once

#include "perception/votes.h"

#include <sinew/anatomy.h>

namespace sinew {

/// The chance that skin with these regions belongs to a chain of that kind. A skirt counts as the legs in it.
[[nodiscard]] inline float chance_of_kind(const perception::Regions& regions, ChainKind kind) {
    using perception::Region;
    switch (kind) {
    case ChainKind::trunk: return regions[Region::trunk] + regions[Region::cape];
    case ChainKind::neck:
    case ChainKind::head:
    case ChainKind::jaw:
    case ChainKind::eye:
    case ChainKind::ear: return regions.on_head();
    case ChainKind::tail: return regions[Region::tail];
    case ChainKind::leg: return regions[Region::leg];
    case ChainKind::arm:
    case ChainKind::finger: return regions[Region::arm];
    case ChainKind::wing: return regions[Region::wing];
    case ChainKind::fin: // One on the midline counts as what it sits on.
    case ChainKind::loose: break;
    }
    return 1 - (kind == ChainKind::fin ? regions.on_head() : regions.on_limb() - regions[Region::leg]);
}

} // namespace sinew
