// A body while it is being laid into a labelled shape, and the steps that make it. It is in its stance's space.
#pragma once

#include "labelling.h"
#include "rigging/body/body.h"

namespace sinew::rigging::fitting {

using Points = std::vector<glm::vec3>;

/// What a chain rests on.
struct Grounds {
    float misfit = 0;
    std::string_view doubt{}; ///< Why it may be wrong, or empty.
    bool marked = false;      ///< Whether markers give all its joints.
};

/// An arm, a leg or another side chain as found on one side, always in the terms of a left one.
struct FoundChain {
    Points points{}; ///< Its joints and its end. Empty where there is none.
    Grounds grounds{};
};

using FoundPair = std::array<FoundChain, 2>;

struct Draft {
    Body body{};
    std::vector<Grounds> grounds{}; ///< For each chain.

    /// The last of `points` is its end, unless it `goes_on` into a chain that is yet to be added.
    Index add(ChainKind kind, BodySide side, Index anchor, const Points& points, bool goes_on = false);

    /// Adds both sides, each the other's image where they are nearly so, or where one is empty.
    void add_pair(const Stance& stance, ChainKind kind, Index anchor, FoundPair pair, std::string_view label = {});

    /// Adds a trunk, a neck that may have no joints, and a head.
    void add_spine(const Points& trunk, const Points& neck, const Points& head);

    /// The joint of one of `kinds` whose bone is nearest to `point`.
    [[nodiscard]] Index nearest_joint(const glm::vec3& point, std::initializer_list<ChainKind> kinds) const;
};

/// From a chain's first joint to its tip.
[[nodiscard]] Polyline bones_of(const Body& body, const Chain& chain);

/// `bones` + 1 points, evenly spread from one position to another.
[[nodiscard]] Points spread_along(const Polyline& line, float from, float to, int bones);

/// The line's ends and its corners between them, which are expected at `shares` of its length, give or take `spread`.
[[nodiscard]] Points bones_along(const Polyline& line, std::initializer_list<float> shares, float spread);

/// Gives a nearly straight hinge a slight bend towards `way`, which tells an IK solver its pole.
void pre_bend(Points& points, std::size_t hinge, const glm::vec3& way);

/// The line moved to the middles of its cross sections.
[[nodiscard]] Polyline centred(const Stance& stance, Polyline line);

// A body that stands upright on two legs.

/// For each whole height, the middle of the thickest column on the mirror.
[[nodiscard]] Polyline upright_spine(const View& view);
/// From the shoulder of the piece that is most like a whole left arm, or empty.
[[nodiscard]] Polyline arm_of_pieces(const Stance& stance, const Polyline& spine);
/// An arm that hangs inside the outline, from the step under the neck.
[[nodiscard]] Polyline arm_in_outline(const Stance& stance, const Polyline& spine);
/// Each has a shoulder, an elbow, a wrist and an end. `pair` is null where the mesh shows none.
[[nodiscard]] FoundPair upright_arms(const View& view, const Polyline& spine, const PairView* pair);
/// Each has a hip, a knee, an ankle, a ball and an end.
[[nodiscard]] FoundPair upright_legs(const View& view, const Polyline& spine, const PairView* pair, float shoulder);
[[nodiscard]] Draft draft_upright(const Labelling& labelling);

// Any other body.

/// A limb of a body whose trunk lies along `axis`, with as many bones as its kind has.
[[nodiscard]] FoundPair side_limbs(const Labelling& labelling, const Polyline& axis, const PairView& pair, Role role);
[[nodiscard]] Draft draft_level(const Labelling& labelling);

/// Up to four loose chains on each thigh of an upright body, where cloth hangs around its legs.
void add_skirt(const Stance& stance, Draft& draft);

/// Ears, a jaw, fins on the midline, an upright body's tail, and loose chains.
void add_extras(const Labelling& labelling, Draft& draft);

void add_fingers(const Stance& stance, Draft& draft);

} // namespace sinew::rigging::fitting
