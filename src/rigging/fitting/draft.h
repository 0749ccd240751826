// A body while it is being laid into a labelled shape, and the steps that make it. It is in its stance's space.
#pragma once

#include "body/body.h"
#include "labelling.h"

namespace sinew::rigging::fitting {

using Points = std::vector<glm::vec3>;

/// What a chain rests on.
struct Grounds {
    bool seen = true;         ///< Whether it is more than a guess from proportions.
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

/// How many bones of about length `bone` a line has.
[[nodiscard]] int bones_for(float length, float bone, int least, int most);

/// The line's ends and its corners between them, which are expected at `shares` of its length, give or take `spread`.
[[nodiscard]] Points bones_along(const Polyline& line, std::initializer_list<float> shares, float spread);

/// Gives a nearly straight hinge a slight bend towards `way`, which tells an IK solver its pole.
void pre_bend(Points& points, std::size_t hinge, const glm::vec3& way);

/// The line moved to the middles of its cross sections.
[[nodiscard]] Polyline centred(const Stance& stance, Polyline line);

/// The landmarks of a body's trunk and head, from the votes or else from its box.
[[nodiscard]] std::array<Landmarks, 2> trunk_and_head(const Labelling& labelling);

/// Each limb in one role as a pair, from the front or the top. Those that the plan has and the mesh does not show come
/// from proportions, beside `trunk`.
[[nodiscard]] std::vector<std::array<SeenLimb, 2>> limb_pairs(const Labelling& labelling, Role role,
                                                              const Polyline& trunk);

/// What a limb's chain rests on.
[[nodiscard]] Grounds grounds_of(const SeenLimb& limb);

/// Adds the wings or the fins, to a draft that has its trunk and tail.
void add_wings(const Labelling& labelling, Role role, const Polyline& trunk, Draft& draft);

/// Adds a tail to the pelvis, if the network sees one. An arthropod's abdomen counts as one.
void add_tail(const Labelling& labelling, Draft& draft);

/// A body that stands upright on two legs.
[[nodiscard]] Draft draft_upright(const Labelling& labelling);

/// Any other body.
[[nodiscard]] Draft draft_level(const Labelling& labelling);

/// Up to four loose chains on each thigh of an upright body, where cloth hangs around its legs.
void add_skirt(const Stance& stance, Draft& draft);

/// Adds a jaw where the mouth is open.
void add_jaw(const Evidence& evidence, Draft& draft);

/// Ears, a jaw, fins on the midline, and loose chains.
void add_extras(const Labelling& labelling, Draft& draft);

void add_fingers(const Stance& stance, Draft& draft);

} // namespace sinew::rigging::fitting
