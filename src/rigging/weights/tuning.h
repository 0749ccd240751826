// Every tuned number of binding. Lengths are shares of the character's size, the diagonal of its box, unless they say
// otherwise. Angles are radians.
#pragma once

#include "geometry/rotations.h"

namespace sinew::rigging::weights::tuning {

/// Whether a skeleton or a garment belongs to a mesh.
namespace placement {
inline constexpr double stray_share = 0.01; ///< Of the vertices, at each end of each axis: specks that set no size.
inline constexpr float smallest_skeleton = 0.1F; ///< A smaller one is in other units.
inline constexpr float largest_ratio = 3;        ///< Of two sizes. Past this, the one is no whole body for the other.
inline constexpr float furthest_flesh = 0.15F;   ///< From the nearest bone, for most of even a fat mesh.
inline constexpr float box_margin = 0.05F;       ///< A bone this far outside the mesh's box was only placed loosely.
} // namespace placement

/// Whether a garment sits on the body. Shares are of its area.
namespace fit {
inline constexpr int samples = 400;
inline constexpr float resting_gap = 0.02F;     ///< Even a hoop skirt comes so near to the skin,
inline constexpr float resting_share = 0.02F;   ///< with this much of it.
inline constexpr float deep = 0.008F;           ///< Under the skin, or under the feet.
inline constexpr float sunk_share = 0.3F;       ///< Less may be a lining, or a hem that is tucked in.
inline constexpr float cap = 0.7F;              ///< The cosine with the bone, from which a face only closes an opening.
inline constexpr float buried_share = 0.25F;    ///< Under the floor. A sole or a train has less.
inline constexpr float narrowest_tube = 0.015F; ///< A sleeve or a trouser leg is wider than cloth with a lining,
inline constexpr float widest_tube = 0.1F;      ///< and narrower than a skirt.
inline constexpr float tube_gap = 1.2F;         ///< In its widths: one that lies further from the body is empty.
inline constexpr float empty_share = 0.04F;     ///< The cuffs alone are about as much.
inline constexpr float bare_share = 0.15F;      ///< Nearer to a bone than to skin: the body has none under it.
} // namespace fit

/// Where bones run.
namespace bones {
inline constexpr float shortest = 1e-3F; ///< A child that is nearer shows no direction.
inline constexpr float sole_reach =
    3; ///< Parent's lengths, for a bone with no end: a head is so much longer than a neck.
inline constexpr float sibling_reach = 0.5F;      ///< As above, for one that must not take its siblings' flesh.
inline constexpr float to_skin = 0.8F;            ///< Of the way to the skin: such a bone stays inside.
inline constexpr float crown_angle = 40 * degree; ///< From the neck's line: a joint further aside is not the crown.
inline constexpr float flank_depth =
    0.6F; ///< Of its distance from the trunk: a limb that starts shallower needs a flank,
inline constexpr float flank_rival = 0.95F;  ///< unless another of the trunk's bones is nearer than this share.
inline constexpr float twist_margin = 0.15F; ///< Of a bone: a twist joint nearer to its head stands for the head.
} // namespace bones

/// What lies around a bone.
namespace rays {
inline constexpr int around = 12;     ///< At right angles to the bone, so that the open ends of a sleeve do not count.
inline constexpr int to_agree = 9;    ///< The rest may escape through holes.
inline constexpr int from_point = 16; ///< In all directions, for a point that is on no bone.
inline constexpr float girth_rank = 0.3F; ///< The quantile of their lengths that is a girth: a fused limb's run long.
} // namespace rays

/// The cost of a bone for a vertex: the distance, times these factors.
namespace claims {
inline constexpr float nearest_flesh = 5e-4F; ///< No bone counts as nearer, which keeps stiffness finite.
inline constexpr float least_facing = 1e-3F;  ///< The most that a bone in front of the skin has its cost divided by.
inline constexpr float sheet = 0.7F;      ///< A skirt's own bones are few, and must win against the legs between them.
inline constexpr float trimming = 1.3F;   ///< An ear or a lock of hair leaves its root to the head.
inline constexpr float overreach = 4;     ///< A forearm or a hand, for flesh that is too far out to be its own:
inline constexpr float arm_girths = 1.8F; ///< from so many of the forearm's girths,
inline constexpr float far_girths = 2.6F; ///< and in full from so many.
inline constexpr float tie = 1e-3F;       ///< Of a cost: bones this alike share a vertex, as on the outside of a knee.
inline constexpr float furthest_stranger = 2; ///< Times the nearest bone's distance: a pouch is no part of a far hand.
inline constexpr float longest_stray = 0.12F; ///< A shorter root bone that ends in the body is a pelvis placed low.
inline constexpr float largest_eye = 0.06F;   ///< A toon's, or a pair in one piece.
inline constexpr float least_own = 0.5F;      ///< Of a bone's length: a smaller piece is not all that it is there for.
} // namespace claims

/// What the network's votes count for, where `rig` has them.
namespace labels {
inline constexpr float blur = 0.014F;    ///< About half the way between two votes.
inline constexpr float other_part = 4;   ///< Times the cost, for a bone of a part that is ruled out there,
inline constexpr float possible = 0.3F;  ///< and less, up to this chance.
inline constexpr float fewest_votes = 6; ///< On a piece, for it to be judged.
inline constexpr float clear = 0.75F;    ///< Of those: a piece with so many for one part is that part,
inline constexpr float strayed = 0.4F;   ///< and has strayed where its weights agree with fewer than this.
} // namespace labels

/// Which patches of surface are a section's own.
namespace patches {
inline constexpr float flatness = 0.9F; ///< Of its area: what a patch loses for facing one way, and wrapping no bone.
inline constexpr float foreign_doubt = 0.5F; ///< As above, for lying among strangers.
inline constexpr float stray_border = 0.3F;  ///< Of its border: a hand in a thigh has more, and a sleeve none.
inline constexpr float flat = 0.6F;          ///< The length of its mean normal, from which it is a cap and no tube.
inline constexpr float own_area = 0.3F;      ///< Of such a cap: a separate part so large is the whole limb.
inline constexpr std::size_t rounds = 3;     ///< A vertex may be turned away by an arm, a leg and a tail.
} // namespace patches

/// How weights spread. A blend fades over `distance / sqrt(stiffness)`.
namespace heat {
inline constexpr float stiffness = 4;      ///< Baran and Popović have 1; authors' weights lie nearest to this.
inline constexpr float soft_stiffness = 2; ///< For cloth, ears and flanks, whose bones only roughly say where flesh is.
inline constexpr float cut = 0.01F; ///< Of its conductance, left to a join between strangers; none would be singular.
inline constexpr float face_reach =
    0.45F;                                ///< Of the distance to the skull's bone: a face joint's pull fades over this,
inline constexpr float least_face = 0.1F; ///< to this weight.
inline constexpr double faintest_solved = 1e-3; ///< A weight below this is not worth its memory.
} // namespace heat

/// Pieces that lie on others.
namespace layers {
inline constexpr float snug = 0.01F;          ///< At this gap, weights are smoothed over the same distance.
inline constexpr float touching = 2e-3F;      ///< Nearer than this is no nearer.
inline constexpr float least_bare = 0.25F;    ///< Of its area: a piece with so much beside bare bones is theirs.
inline constexpr float least_garment = 0.66F; ///< Of what sees a bone: a piece with so much over others is worn.
inline constexpr float least_inner = 0.2F;    ///< Of the outer piece's area. A head does not follow its teeth.
} // namespace layers

/// Which pieces are hard. A lead is the share of a piece's weight from which one joint gets it all.
namespace hard {
inline constexpr float lead = 0.85F;         ///< With no evidence: the rest is a fringe, as a head's at the neck.
inline constexpr float cover_lead = 0.95F;   ///< Over flesh, which would show through.
inline constexpr float named_lead = 0.5F;    ///< Armour with less is a whole suit, which has to bend.
inline constexpr float jointed_lead = 0.4F;  ///< In a body of parts, where each overlaps two neighbours.
inline constexpr float fewest_parted = 0.5F; ///< Of the elbows and knees: boots and gloves part no more.
inline constexpr float past_hinge = 0.5F;    ///< Of both bones: a piece that reaches further from a knee must bend.
inline constexpr float metallic = 0.8F;      ///< A material with more is metal,
inline constexpr float polished = 0.7F;      ///< if it is less rough than this: one that says nothing has 1 for both.
inline constexpr float prop_gap = 0.05F;     ///< Pieces of one object that lie further apart are two props.
inline constexpr float largest_prop = 0.6F;  ///< Of all area: an object with more is named after what it carries.
} // namespace hard

/// Pieces that no bone runs through.
namespace attaching {
inline constexpr float contact_gap = 0.005F;  ///< Surfaces this close touch.
inline constexpr float largest_rigid = 0.12F; ///< Of a piece, or of the place where it is held: about a hand's length.
inline constexpr float held_share = 0.5F;     ///< Of a large piece: one that touches over more lies along the body.
inline constexpr int longest_chain = 8; ///< Of pieces that hang from each other, such as a gem, a hilt and a belt.
inline constexpr float floating_share = 0.25F; ///< Of the largest floating piece's area: smaller ones wait for it.
inline constexpr float clear_lead = 0.75F;   ///< A small piece with so much of one joint beneath it follows only that.
inline constexpr float least_beside = 0.01F; ///< The weight beside a piece, for a joint that only holds it.
inline constexpr float grip = 0.6F;      ///< The length of the mean normal below which a hand closes around a piece,
inline constexpr float grip_factor = 20; ///< and then counts this much more, and otherwise this much less.
inline constexpr float least_agreement = 0.5F; ///< The cosine between cloth and the skin that it copies.
inline constexpr float least_lining = 0.25F;   ///< Of its area: cloth of which so much faces the skin has two sides.
inline constexpr float unmatched_gap = 0.2F;   ///< So far that it counts only in a piece with no match at all.
} // namespace attaching

/// Pieces that touch at rest, and the gap that opens between them when a joint is bent.
namespace cohesion {
inline constexpr float touching = 0.01F;          ///< Vertices this near are seen to meet.
inline constexpr std::size_t most_neighbours = 3; ///< Of other pieces, at one vertex.
inline constexpr float limb_bend = 55 * degree;   ///< As in a walk.
inline constexpr float back_bend = 20 * degree;   ///< For the trunk, the neck, the head and the girdles.
inline constexpr float widest_gap = 0.025F;       ///< A wider one shows, and is mended
inline constexpr float pinned_gap = 0.012F;       ///< down to this,
inline constexpr float pin_reach = 2.5F;          ///< by bending the piece over so many times the gap.
inline constexpr float widest_mended = 0.08F;     ///< Flesh that parts further only happened to touch.
inline constexpr float largest_carried = 0.4F;    ///< A larger piece without a bone is cloth, and no prop.
inline constexpr int rounds = 8;                  ///< Of pieces that hang from each other.
inline constexpr float doubtful_gap = 0.05F;      ///< What still parts so far is doubted,
inline constexpr float doubtful_area = 0.005F;    ///< if it is this share of the surface.
} // namespace cohesion

/// Evening out the two sides.
namespace mirror {
inline constexpr float snap = 1 * degree;       ///< A plane this near an axis is across it, as the mesh's is.
inline constexpr float vertex_mismatch = 3e-4F; ///< Between a vertex's reflection and its twin, after rounding.
inline constexpr float joint_mismatch = 3e-3F;  ///< Joints are placed by eye.
inline constexpr float least_overlap = 0.5F;    ///< Twins with less weight in common are different parts that touch.
inline constexpr float twinned_share = 0.98F;   ///< Of a symmetric piece's vertices; the rest allows for holes.
} // namespace mirror

namespace solving {
inline constexpr std::size_t proxy_vertices = 50000; ///< Leaves about eight vertices around a finger.
inline constexpr float largest_scrap = 0.08F;  ///< With no larger piece around a bone, there is no body to follow.
inline constexpr float furthest_pull = 0.25F;  ///< By distance, a bone with less of the nearest's nearness has 0.4%.
inline constexpr float faintest_heat = 0.025F; ///< Artists clean out less, and so a limb is rigid along its middle.
inline constexpr float faintest_copy = 1e-3F;  ///< Weights from a body are clean already.
inline constexpr float fade = 4; ///< The last joint that is kept fades out over the last quarter of its lead.
} // namespace solving

} // namespace sinew::rigging::weights::tuning
