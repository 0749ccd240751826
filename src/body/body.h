// The one model of a creature: a skeleton whose joints are sorted into chains. Fitting makes it from a mesh and
// `read_body` from a skeleton. Weights, retargeting and motions read it.
#pragma once

#include "body/skeleton.h"

namespace sinew {

/// The joints at which an arm or a leg folds. The chain's other joints lie between these.
struct Limb {
    Index girdle = none; ///< A collar bone, a shoulder blade or a hip bone.
    Index upper = none;  ///< The shoulder or the hip.
    Index lower = none;  ///< The elbow or the knee. A limb of one bone has none.
    Index end = none; ///< The wrist, the ankle or a paw's joint nearest the floor; the tip where it has no such joint.
    Index toe = none; ///< A biped's ball of the foot.
};

struct Chain {
    ChainKind kind = ChainKind::loose;
    BodySide side = BodySide::middle;
    Index anchor = none; ///< The joint from which it hangs. The trunk has none.
    /// From the anchor outwards, each below the one before. The trunk's run from the pelvis to the chest, whichever way
    /// its file hangs them.
    Joints joints{};
    /// The joint at which the last bone ends: an end, or the first of a chain that goes on. An eye is its own tip.
    Index tip = none;
    Limb limb{};         ///< Of an arm or a leg.
    std::string label{}; ///< What a loose chain is, such as "Hair". May be empty.
    /// Among the chains of its kind and side, from the front or the top. A finger's is 0 for the thumb to 4.
    int rank = 0;
    Index twin = none; ///< A chain.
};

/// Its skeleton stands on Y = 0 and faces +Z, with its midline near X = 0, in the units of its scene.
struct Body {
    Skeleton skeleton{};
    std::vector<Chain> chains{}; ///< The trunk first, and each chain after the one that it hangs from.
    Index root = none;           ///< The joint that carries all the others, and the travel.
    Index ground = none; ///< A joint above `root` that lies on the floor, from which an engine reads the travel.
    /// For each joint, the chain that has it or that it lies on, or `none`. An eye lies on the head.
    std::vector<Index> chain_of{};

    float height = 0;     ///< From the floor to the top of the flesh, or of the skeleton.
    float size = 0;       ///< The longest side of its box.
    float leg_length = 0; ///< The mean, from hip to ankle through the knee; 0 without legs.
    bool upright = false; ///< Whether its trunk is nearer to vertical than to level.

    /// From the scene's space, in the pose that was read, to the body's.
    Transform from_scene{};
    /// From the body's space to where the scene's default pose has it standing, on its own floor.
    Transform stage{};
    /// Whether the pose is one to measure from: alike on both sides, and straight where it stands on two legs.
    bool neutral = false;
    /// Whether it was made to stand as its scene's default pose has it, as one with flesh is. Its clips are then taken
    /// to play on `stage`.
    bool stands_in_scene = false;

    [[nodiscard]] const Chain& trunk() const { return chains.front(); }
    [[nodiscard]] Index pelvis() const { return trunk().joints.front(); }
    [[nodiscard]] Index chest() const { return trunk().joints.back(); }

    /// The chain of that kind, side and rank, or null.
    [[nodiscard]] const Chain* find(ChainKind kind, BodySide side = BodySide::middle, int rank = 0) const;
    /// The chains of one kind, by rank and then left before right.
    [[nodiscard]] std::vector<const Chain*> all(ChainKind kind) const;
};

/// Takes a body that has its joints' parents and positions, and its chains' kinds, sides, anchors, joints and tips, and
/// derives the rest. It keeps a finger's rank, and a `Limb` that has its `upper`. Without flesh, sizes are the
/// skeleton's.
void complete(Body& body);

/// Whether it is a leg whose foot is on or near the floor, and not one that dangles.
[[nodiscard]] bool stands_on(const Body& body, const Chain& chain);

/// Whether it is a tail, an ear or a loose chain, which may swing after the body.
[[nodiscard]] bool is_supple(const Chain& chain);

/// Whether it is a loose chain on a leg with a knee, as those of a skirt are.
[[nodiscard]] bool hangs_from_leg(const Body& body, const Chain& chain);

/// Whether it stands upright on one pair of legs.
[[nodiscard]] bool is_biped(const Body& body);

/// Its joints, and then its tip.
[[nodiscard]] Joints with_tip(const Chain& chain);

/// Along its bones, to its tip.
[[nodiscard]] float length(const Body& body, const Chain& chain);

/// The mean radius of its flesh.
[[nodiscard]] float thickness(const Body& body, const Chain& chain);

/// Such as "left wing" or "second right leg", for a message.
[[nodiscard]] std::string describe(const Body& body, const Chain& chain);

/// Gives the joints and ends of a complete body Sinew's own names, from which `read_body` gets the same chains back
/// without a guess. docs/anatomy.md lists them.
void name_joints(Body& body);

} // namespace sinew
