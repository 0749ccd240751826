// Every tuned number of reading a skeleton. Angles are radians, and "of the size" is of the longest side of its box.
#pragma once

#include "geometry/rotations.h"

namespace sinew::body_tuning {

/// Far more than any body has. It bounds the searches among siblings, which take the square of it.
inline constexpr std::size_t most_joints = 4096;

/// Which joints are bones, and what each hangs from.
namespace joining {
inline constexpr float same_place = 2e-3F; ///< Of the size: a copy of a joint lies this near, after rounding.
inline constexpr float hub_reach = 0.15F;  ///< Of the size: a weightless joint this near two branches is in the body.
inline constexpr float stray_area = 0.02F; ///< Of all flesh: less on a lone top joint is stray weights.
inline constexpr float tip_per_root_area = 4;   ///< A leaf is at most this many square roots of its area long.
inline constexpr float end_angle = 40 * degree; ///< A weightless child this near the way to the flesh marks its end,
inline constexpr float shortest_end = 0.6F; ///< if it is between these shares of the length that the flesh suggests.
inline constexpr float longest_end = 1.7F;
inline constexpr float loose_gap = 0.7F;      ///< Of a leaf's length: a foot this near its guessed end continues it,
inline constexpr float loose_reach = 2;       ///< if it is no longer than this many such leaves.
inline constexpr float bare_shin = 0.5F;      ///< Of the bone above: a shin whose flesh is shorter may go on without.
inline constexpr float stub = 0.15F;          ///< Of its parent's reach: a shorter branch does not make a fork.
inline constexpr float least_body = 0.25F;    ///< Of the skeleton's reach: a fork with less below it is not the root.
inline constexpr float goal_gap = 0.02F;      ///< Of the size: an IK goal this near a hand or a foot is that limb's.
inline constexpr float ground_height = 0.06F; ///< Of the height: a root joint this near the floor lies on it.
inline constexpr float ground_offset = 0.3F;  ///< Of the size: and one further from the body is not its own.
inline constexpr float partial_skin = 0.99F;  ///< Of the skinned part's size: a whole skeleton is no smaller.
} // namespace joining

/// The cost of two sibling branches as twins. 0 is a perfect pair.
namespace twins {
inline constexpr std::size_t bones = 4;       ///< Compared from the trunk out, since one side may hold a prop.
inline constexpr float count_weight = 0.5F;   ///< Of the share by which their numbers of joints differ.
inline constexpr float reach_weight = 0.5F;   ///< Of the share by which their lengths differ.
inline constexpr float mirror_weight = 0.25F; ///< Of their distance from mirror images, in their lengths.
inline constexpr float named_credit = 0.3F;   ///< For names of opposite sides, and a cost for names of the same.
inline constexpr float worst = 0.36F;         ///< The cost past which they are no twins.
inline constexpr float least_spread = 0.1F;   ///< Of their length: branches that part less both lie on the midline.
inline constexpr float other_axis = 0.8F;     ///< What a mirror counts that is not across X, as files have it.
inline constexpr float fan_start = 0.3F;      ///< Of a branch's length: a fork this early gives several limbs,
inline constexpr float fan_share = 0.5F;      ///< of the children that have this share of the longest one's length.
} // namespace twins

/// The score of two pairs as a biped's legs and arms, rather than a skirt, wings or plaits. Each is a factor.
namespace biped {
inline constexpr std::size_t pairs = 8;     ///< Only so many of the largest are tried.
inline constexpr float least_share = 0.15F; ///< Of the one pair's size, for the other.
inline constexpr float same_fork = 0.4F;    ///< Arms seldom hang from the pelvis.
inline constexpr float fingers = 2;         ///< A fan at the end is a hand.
inline constexpr float passed_pair = 0.3F;  ///< Arms seldom lie beyond another pair of this share of the legs' size.
inline constexpr float misnamed = 0.05F;    ///< A name says that it is something else.
inline constexpr float steepest_level = 45 * degree; ///< A back that rises less is level.
inline constexpr float lying_legs = 35 * degree;     ///< Legs this near the back's line are a person's, however turned.
inline constexpr float past_feet = 0.5F; ///< Of head to foot: a lying person's tail goes no further past them.
inline constexpr float standing_lean = 40 * degree; ///< Flesh that leans less stands as its file has it.
inline constexpr float down_snap = 35 * degree;     ///< Four limbs that point so near an axis point along it.
inline constexpr float level_feet = 0.3F;           ///< Of the legs' height: ends that differ less stand on one floor.
} // namespace biped

/// The evidence that a body faces one way and not the other. Toes and knees add their lengths, in leg lengths.
namespace front {
inline constexpr float side_names = 0.2F;    ///< Less than clear toes, since a mirrored character keeps its names.
inline constexpr float end_names = 0.5F;     ///< A level body's head and tail.
inline constexpr float file_upright = 0.02F; ///< +Z, which only breaks a tie.
inline constexpr float file_level = 0.15F;   ///< +Z, where there are no toes to go by.
inline constexpr float thick_end = 0.1F;     ///< A head has more flesh than a tail.
inline constexpr float root_behind = 0.1F;   ///< Riggers start a legged body at its pelvis.
inline constexpr float end_share = 0.2F;     ///< Of the length: so much of each end is weighed.
inline constexpr float long_axis = 1.5F;     ///< A body without twins that is so much longer in X lies along X.
} // namespace front

/// What kind a branch is, where its names do not say.
namespace kinds {
inline constexpr float least_seen = 0.01F;   ///< Of the skin. A smaller limb has too few of the network's patches.
inline constexpr float foot_height = 0.2F;   ///< Of the height: a limb that ends lower stands on the floor.
inline constexpr float least_limb = 0.05F;   ///< Of the size.
inline constexpr float least_leg = 0.35F;    ///< Of the largest leg's size; less is a skirt or a plate.
inline constexpr float second_leg = 0.6F;    ///< Of the same: a pair so large that reaches the floor makes it no biped.
inline constexpr float fin_length = 0.33F;   ///< Of the size: shorter limbs on a body with no knees are fins.
inline constexpr float fin_straight = 0.93F; ///< Its chord over its length: a fin has no knee,
inline constexpr float fin_slope = 0.8F;     ///< and the sine of its slope is less than this.
inline constexpr float dangle = 0.5F;        ///< The sine of the slope from which a limb hangs, as an insect's legs do.
inline constexpr float wing_length = 0.2F;   ///< Of the size: a level body's shorter limbs are arms.
inline constexpr float wing_of_arm = 0.8F;   ///< Of a biped's arm: a further pair so long that does not hang is wings.
inline constexpr float least_loose = 0.1F;   ///< Of the size: a shorter chain does not swing.
inline constexpr float aside = 0.015F;       ///< Of the size: a branch that starts further from the midline has a side.
inline constexpr std::size_t ear_joints = 3; ///< A longer branch on the head is hair.
inline constexpr float least_tail = 0.06F;   ///< Of the size.
inline constexpr float tail_sway = 0.8F;     ///< The most that a tail ends aside, for each length that it ends behind.
inline constexpr float spare_spine = 0.35F;  ///< Of the back's length: a branch so long beside it is more of the back.
inline constexpr float head_rise = 0.5F;     ///< A level body's head is sought this steeply upwards.
inline constexpr float head_area = 0.4F;     ///< Of its neighbour's: a joint with so much flesh belongs to the head.
inline constexpr float neck_margin = 0.05F;  ///< Of the back's length: a joint so far above the shoulders is neck.
inline constexpr std::size_t face_joints = 3; ///< So many small branches on a head are a face.
inline constexpr float twist_offset = 0.1F;   ///< Of a bone's length: a leaf this near its line is a twist joint.
} // namespace kinds

/// The cost of three joints as a shoulder, an elbow and a wrist, or a leg's. The usual ratios are an adult's.
namespace limb {
/// A ratio costs its squared deviations on a log scale, up to `most`, since a stylised body may be far out in one.
struct Ratio {
    float usual;
    float deviation;
    float most;
};
inline constexpr Ratio bones{0.93F, 0.22F, 20}; ///< The lower bone over the upper.
inline constexpr Ratio foot{0.25F, 0.6F, 5};    ///< What lies beyond the end, over the two bones.
inline constexpr Ratio hand{0.35F, 0.6F, 5};
inline constexpr Ratio hips{0.15F, 0.9F, 5}; ///< Half the distance to the twin, over the two bones.
inline constexpr Ratio shoulders{0.35F, 0.55F, 5};
inline constexpr std::size_t joints = 16;     ///< Only so many of a chain are tried.
inline constexpr float shortest_bone = 0.2F;  ///< Of the two together.
inline constexpr float inner_joint = 0.7F;    ///< For each joint inside a bone,
inline constexpr float inner_offset = 25;     ///< and for each bone's length that it lies off the line.
inline constexpr float longest_beyond = 0.6F; ///< Of the two bones; each further such length costs
inline constexpr float beyond_weight = 4;     ///< this.
inline constexpr float made_up_end = 1;
inline constexpr float in_line = 3;          ///< For a bone left out that lies in line with the thigh,
inline constexpr float in_line_length = 20;  ///< and for each leg length of it.
inline constexpr float least_girdle = 0.03F; ///< Of the two bones: a shorter bone has no direction.
inline constexpr float in_line_from = 15 * degree;
inline constexpr float in_line_to = 40 * degree;
inline constexpr float further_girdle = 0.5F; ///< For each joint before the limb, past the first.
inline constexpr float past_fan = 8;          ///< For a wrist beyond where the fingers part,
inline constexpr float before_fan = 2;        ///< and for one before it.
inline constexpr float fan_reach = 0.5F;      ///< Of the limb: fingers are shorter.
inline constexpr float toe_start = 0.3F;      ///< Of the foot's length.
inline constexpr float on_midline = 0.2F;     ///< Of the next joint's offset: a joint nearer the midline is a girdle.
} // namespace limb

/// The score of three named joints as a limb.
namespace named {
inline constexpr std::size_t joints = 12;     ///< Only so many of a name are tried.
inline constexpr float shortest_bone = 0.25F; ///< Of the other.
inline constexpr float linked = 8;            ///< For each that hangs from the one before.
inline constexpr float sure = 2;              ///< For each whose name has one meaning.
inline constexpr float other_upper = 0.01F;   ///< A later joint must win by this: thigh before thigh.001.
inline constexpr float other_bones = 1;
} // namespace named

/// The joints of a leg that stands under a level body, in shares of the height of its top.
namespace paw {
inline constexpr float hangs = 0.7F;  ///< The sine of a slope. A shoulder blade or a hip bone lies flatter,
inline constexpr float girdle = 0.6F; ///< and ends above this.
inline constexpr float knee = 0.8F;
inline constexpr float ankle = 0.2F;
inline constexpr float sprawl = 0.5F; ///< Of its length: a leg that drops less sprawls, and is measured along itself.
inline constexpr float coxa = 0.12F;  ///< Of its length: a first bone that is shorter only carries such a leg.
} // namespace paw

namespace fingers {
inline constexpr float thumb_forward = 0.7F;      ///< How much lying ahead counts, against lying near the wrist.
inline constexpr float thumb_apart = 20 * degree; ///< From the others, on a hand of fewer than five.
inline constexpr float palm_bone = 0.58F;         ///< Of the way to the next joint: a nearer one is in the palm.
inline constexpr float clear_curl = 0.5F;         ///< The sine of the fingers' bend that shows the palm's side.
inline constexpr float clear_thumb = 0.4F; ///< Of the hand's length: how much further apart it is than a little finger.
inline constexpr float against_names = 1.2F; ///< Each of the three signs counts 1, so two must speak against names.
} // namespace fingers

/// Which pose is measured, and how it stands.
namespace posture {
inline constexpr float neutral = 0.16F; ///< The largest fault of a neutral pose: sculpts and captures are uneven.
inline constexpr float clearly = 0.02F; ///< By so much less fault another pose is better.
inline constexpr float relaxed_bend = 22 * degree; ///< Between the trunk and a bone of the leg, seen from the side.
inline constexpr int moments = 64;                 ///< Of a clip, tried for its most neutral one.
inline constexpr float up_snap = 20 * degree;      ///< A neutral body this near an axis stands along it,
inline constexpr float side_snap = 6 * degree;     ///< and faces along it.
inline constexpr float heading_snap = 25 * degree; ///< As above, for one whose pose may twist its hips.
inline constexpr float straight = 12 * degree;     ///< A limb bent less shows no hinge,
inline constexpr float bent = 28 * degree;         ///< and one bent more shows it surely.
inline constexpr float least_fold = 0.08F;         ///< The sine of the least bend that shows an animal's hinge.
inline constexpr float own_hinge = 0.3F;           ///< The sine of the bend at which a pose's plane counts as much,
inline constexpr float plane_agrees = 0.2F;        ///< where so much of it is about the hinge.
inline constexpr float legless_unit = 0.4F;        ///< Of the size: about a leg's length.
} // namespace posture

/// How a leg of three or more bones shortens.
namespace folding {
inline constexpr float crease = 12 * degree;    ///< A straight joint folds as if it had this much of its bend at rest.
inline constexpr float tightest = 150 * degree; ///< No joint folds further,
inline constexpr float most = 8;                ///< nor by more than so many times its bend.
inline constexpr int steps = 16;
} // namespace folding

namespace flesh {
inline constexpr float speck_area = 0.01F; ///< Of the part's area: less, beyond a gap, is a speck.
inline constexpr float speck_gap = 0.002F; ///< Of the height.
inline constexpr float under_feet = 0.1F;  ///< Of the height: a trunk or a tail that hangs so far below sets the floor.
inline constexpr float standing = 0.35F;   ///< Leg lengths: a foot that is higher at rest dangles.
inline constexpr float foot_top = 0.25F;   ///< Leg lengths above the ankle.
inline constexpr float least_foot = 0.03F; ///< Leg lengths. A shorter foot is taken to be
inline constexpr glm::vec3 usual_foot(0, -0.07F, 0.15F); ///< this, in leg lengths.
} // namespace flesh

namespace path {
inline constexpr float sway = 0.5F;          ///< Seconds. A blur this wide leaves 2% of the sway of a walk.
inline constexpr float foothold = 0.1F;      ///< Leg lengths. A body with a foot that strays less only sits or lunges.
inline constexpr float least_travel = 0.25F; ///< Leg lengths. A body that strays less only shifts its weight.
inline constexpr float least_turn = 40 * degree; ///< One that turns less only sways.
inline constexpr float turn_sway = 0.25F;        ///< Seconds.
} // namespace path

} // namespace sinew::body_tuning
