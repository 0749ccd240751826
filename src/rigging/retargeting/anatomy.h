// Which joint is which part of the body.
#pragma once

#include "skeleton.h"

#include <optional>

namespace sinew::retargeting {

/// An arm or a leg. A quadruped's front legs count as its arms, and each of its limbs ends at the paw.
struct Limb {
    Index girdle = none; ///< An arm's collar bone.
    Index upper = none;
    Index lower = none;
    Index end = none;
    Index toe = none;

    [[nodiscard]] bool whole() const { return upper != none && lower != none && end != none; }
};

/// The left of each pair comes first.
enum LimbIndex : std::size_t { left_arm, right_arm, left_leg, right_leg };
using Limbs = std::array<Limb, 4>;

/// Up to three joints, from the knuckle out. A hand's fingers run from the thumb to the little finger.
struct Finger {
    std::array<Index, 3> joints{none, none, none};
};
using Hand = std::array<Finger, 5>;

struct Anatomy {
    bool quadruped = false;
    Index hips = none;  ///< Carries the whole body.
    Index spine = none; ///< The first joint of the chain that ends at `chest`.
    Index chest = none;
    Index neck = none; ///< The first joint of the chain that leads to `head`.
    Index head = none;
    Index tail = none; ///< Its first joint.
    Limbs limbs{};
    std::array<Hand, 2> hands{};
};

struct Role {
    std::string name;
    Index* joint;
};

/// Every joint of `anatomy`, under the name that it has in a joint map.
[[nodiscard]] std::vector<Role> roles(Anatomy& anatomy);

/// The limbs whose three joints are named as such. The others are not `whole`.
[[nodiscard]] Limbs limbs_by_name(const Skeleton& skeleton);

/// Hangs each foot or hand that is parented to the root from the bone that ends beside it.
void hang_loose_ends(Skeleton& skeleton);

/// Each limb's chain of joints from the trunk to its tip, found by shape alone. The sides may be swapped. Where there
/// is one pair only, it is taken for the legs.
[[nodiscard]] std::array<Joints, 4> limb_chains(const Skeleton& skeleton);

/// The way down, where a body with these four limbs stands on all of them.
[[nodiscard]] std::optional<glm::vec3> all_fours(const Skeleton& skeleton, const std::array<Joints, 4>& chains);

/// The joints of a biped's limb, among the chain's. `twin` is the same limb on the other side.
[[nodiscard]] Limb biped_limb(const Skeleton& skeleton, const Joints& chain, const Joints& twin, bool is_leg);
[[nodiscard]] Limb quadruped_limb(const Skeleton& skeleton, const Joints& chain, const glm::vec3& down);

/// Finds the hips, spine, neck, head, tail, collar bones and toes of an upright skeleton whose limbs are known.
void find_trunk(const Skeleton& skeleton, Anatomy& anatomy);

/// The fingers of an upright biped's arm.
[[nodiscard]] Hand find_fingers(const Skeleton& skeleton, const Limb& arm);

} // namespace sinew::retargeting
