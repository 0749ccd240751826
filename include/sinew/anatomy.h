// The parts of a character's body, as chains of joints. docs/methods/anatomy.md says how they are found.
#pragma once

#include <sinew/character.h>

namespace sinew {

/// A `loose` chain is hair, cloth, a feeler, a tentacle, or whatever else only hangs from the body. An `eye` is
/// the one joint that turns an eyeball.
enum class ChainKind { trunk, neck, head, jaw, eye, ear, tail, leg, arm, wing, fin, finger, loose };

enum class BodySide { middle, left, right };

struct JointChain {
    ChainKind kind = ChainKind::loose;
    BodySide side = BodySide::middle;
    Index twin = none;           ///< The same chain on the other side.
    Index anchor = none;         ///< The node from which it hangs. The trunk has none.
    std::vector<Index> joints{}; ///< Nodes, from the anchor outwards. The trunk's run from the pelvis to the chest.
    float thickness = 0;         ///< The mean radius of its flesh, or 0 where no mesh shows it.
};

/// The chains of the character's skeleton, the trunk first; none where it has no skeleton. Throws `limit`.
[[nodiscard]] std::vector<JointChain> anatomy(const Character& character);

/// Such as "wing", and "left".
[[nodiscard]] std::string_view to_string(ChainKind kind);
[[nodiscard]] std::string_view to_string(BodySide side);

} // namespace sinew
