// Every tuned number of retargeting. Angles are radians, and lengths are leg lengths unless they say otherwise.
#pragma once

#include "geometry/rotations.h"

#include <array>

namespace sinew::retargeting::tuned {

/// A share that rises smoothly from 0 at `from` to 1 at `to`.
struct Band {
    float from;
    float to;

    [[nodiscard]] float above(float value) const { return ramp(from, to, value); }
    [[nodiscard]] float below(float value) const { return 1 - above(value); }
};

namespace sampling {
inline constexpr float context = 3; ///< Seconds around a clip: several steps, and longer than a filter remembers.
inline constexpr float out_of_range = 1e6F; ///< Further out, a float no longer holds a pose.
inline constexpr float least_lap = 0.2F;    ///< A loop that travels less drifts, which would add up as it repeats.
} // namespace sampling

/// The first and the last pose of a clip of key poses.
namespace end_poses {
inline constexpr float held = 0.5F;       ///< Seconds for which one is held, so that an arm settles clear of the body.
inline constexpr float easing = 0.3F;     ///< Seconds over which the clip goes from it to its own course.
inline constexpr float travelling = 0.3F; ///< Leg lengths a second: hips that are faster are in mid-stride.
inline constexpr float weight = 1e6F;     ///< Of a foot's place in one, against 1 in any other frame: it does not give.
} // namespace end_poses

/// Two skeletons are copies where their bones agree.
namespace copies {
inline constexpr float rounding = 2e-3F;    ///< Of the skeleton's size, which exporters keep to four digits or more.
inline constexpr float moved_joints = 0.1F; ///< Of all: so many may rest elsewhere, if the clip places them itself.
} // namespace copies

/// Two bodies have one shape where their surfaces agree. Lengths are in a surface's root mean square radius.
namespace likeness {
inline constexpr double samples = 12000;        ///< A few for each joint of a finger.
inline constexpr std::size_t probe_stride = 60; ///< One in so many serves to lay the two on each other,
inline constexpr int rounds = 12;               ///< in so many rounds.
inline constexpr float other_spread = 0.1F;     ///< Surfaces whose extents differ more are not tried,
inline constexpr float hopeless = 0.06F;        ///< nor those that start further apart on average.
inline constexpr float turned_round = 1.5F;     ///< So many times nearer must a body be that faces the other way.
inline constexpr float far = 0.1F;              ///< A point that is further off belongs to something else.
inline constexpr float exact = 0.002F;          ///< A mean gap after which no other pose is tried,
inline constexpr float widest_gap = 0.01F;      ///< and the widest.
inline constexpr float near = 0.012F;           ///< A point lies on a surface within this,
inline constexpr float in_flesh = 0.2F;         ///< and this share of its own joint's radius.
inline constexpr float least_shared = 0.7F;     ///< Of each joint's points,
inline constexpr float fewest_judged = 20;      ///< where it has so many.
} // namespace likeness

/// Following the performer's skin. Lengths are in the character's size.
namespace following {
inline constexpr float fewest_points = 1; ///< A joint with less skin does not turn.
inline constexpr float least_weight = 1e-4F;
inline constexpr float jointed = 0.2F; ///< Of a part's skin: with less off the performer's backbone, it has no joints.
inline constexpr Band sole{0.02F, 0.06F};        ///< Of the height. The eye sees a foot slide before anything else,
inline constexpr float sole_weight = 5;          ///< so its skin counts so many times.
inline constexpr float leaning = 0.017F;         ///< The lever with which a link is held to its leader's turn.
inline constexpr float lost = 0.05F;             ///< Skin that is missed by so much counts half,
inline constexpr int rounds = 3;                 ///< after the first of these.
inline constexpr int steps = 3;                  ///< In each.
inline constexpr float unfollowed = 0.1F;        ///< A joint is reported where most of its skin is missed by so much,
inline constexpr float noticed = 0.01F;          ///< and that is this share of the whole,
inline constexpr std::size_t judged_frames = 12; ///< in one of so many frames.
} // namespace following

/// A row of a capture is bad where the body leaps to it and back.
namespace spikes {
inline constexpr float least_leap = 0.12F; ///< The joints' mean distance from one row to the next,
inline constexpr float least_speed = 6;    ///< and over a second: a sprinter's.
inline constexpr float returns = 0.3F;     ///< Of the leap: the rows around it are so near each other.
inline constexpr std::size_t longest = 3;  ///< Rows.
} // namespace spikes

/// A first key that is a calibration pose.
namespace calibration {
inline constexpr std::size_t fewest_keys = 12;   ///< A shorter clip is no capture, and snaps into action on purpose.
inline constexpr float longest_gap = 0.11F;      ///< Seconds to the second key: slower keys are no capture.
inline constexpr float smear = 0.05F;            ///< Seconds over which a filter may have spread the jump,
inline constexpr float smeared = 5 * degree;     ///< by so much a key.
inline constexpr float least_jump = 10 * degree; ///< Of the limbs' bones, on average,
inline constexpr float jump_ratio = 3;           ///< and over the change that follows.
} // namespace calibration

/// Which way is up in a clip, and which way it sets out.
namespace outset {
inline constexpr float upright = 40 * degree;
inline constexpr float upright_share = 0.1F;       ///< Of the frames: one who stands so often stands on +Y.
inline constexpr float other_axis = 25 * degree;   ///< One who stays so near another axis stands along it,
inline constexpr float feet_at_zero = 0.3F;        ///< if the feet are so near its zero
inline constexpr float feet_quantile = 0.2F;       ///< in this share of the frames.
inline constexpr float sway = 35 * degree;         ///< A facing that changes more in a second is a turn, not a sway.
inline constexpr float lasting = 3;                ///< Seconds: a smaller change that lasts so long is a turn too.
inline constexpr float straight = 8 * degree;      ///< A path that curves less sets out towards its end.
inline constexpr float stance = 80 * degree;       ///< An authored clip may stand so far side-on.
inline constexpr float along_travel = 25 * degree; ///< One who travels so nearly ahead faces that way.
inline constexpr float snap = 10 * degree;         ///< One who faces so near an axis was meant to face along it.
} // namespace outset

/// Scale keys, as factors of a joint's size at rest.
namespace scaling {
inline constexpr float least = 0.01F;      ///< Nearer to 1 is an exporter's rounding, and does not show.
inline constexpr float most = 1e4F;        ///< More only tries to undo a parent that is scaled to nothing.
inline constexpr float least_lift = 1e-4F; ///< Of the body's size.
} // namespace scaling

/// Reading a bone's axes from its pose and its motion.
namespace axes {
inline constexpr float seen_bend = 0.2F;          ///< The mean sine of a bend that shows a hinge,
inline constexpr float wrong_hinge = 50 * degree; ///< which overrules a neutral pose's if they differ so much.
inline constexpr float knuckle_spread = 0.05F;    ///< Of the hand's length: closer knuckles show no palm.
inline constexpr float wrong_palm =
    65 * degree; ///< A thumb stands out of the palm, so it only mends so gross an error.
inline constexpr float same_joint = 1e-3F;
inline constexpr float flat_height = 0.025F; ///< A foot so far above its lowest is less likely flat,
inline constexpr float flat_spin = 0.5F;     ///< and so is one that turns so many radians a second,
inline constexpr float spin_window = 0.025F; ///< measured over so many seconds each way.
inline constexpr float low_quantile = 0.05F;
inline constexpr float neutral_foot = 40 * degree; ///< How far a foot's flat may be from what its pose suggests.
inline constexpr float posed_foot = 100 * degree;
inline constexpr float raised_heel = 0.03F;             ///< An ankle so far above its twin is in mid-step.
inline constexpr float level_gaze = 0.7F;               ///< The cosine of the lean up to which a person looks level.
inline constexpr float frozen = 0.2F * degree;          ///< Half the angle by which a collar bone must ever move.
inline constexpr Band curled{10 * degree, 20 * degree}; ///< A backbone's bone that points so far aside is posed.
} // namespace axes

namespace transfer {
inline constexpr float pelvis_level = 0.04F;       ///< Of the back: a joint that starts so low moves the pelvis.
inline constexpr float on_bone = 0.1F;             ///< Of a bone's length: a joint so near its line shares its twist.
inline constexpr float twist_fades = 140 * degree; ///< From here to half a turn, where its sign flips.
inline constexpr float shoulder_twist = 0.4F;      ///< Of the upper arm's twist, at its top.
inline constexpr float lone_forearm = 0.5F;        ///< Of the wrist's twist, so that neither end is wrung.
inline constexpr float collar_share = 0.1F;        ///< Of the arm's swing: the shoulder sinks as the arm hangs.
inline constexpr float relaxed_curl = 15 * degree; ///< Of each joint of a finger that the motion does not have.
inline constexpr float beside_toe = 0.6F;          ///< Of the way to the toe: another joint so far out is a toe too.
/// Limbs whose rest directions differ less are of different build, and keep the difference. Beyond, it is one of pose.
inline constexpr Band other_pose{30 * degree, 60 * degree};
inline constexpr Band other_arm_pose{10 * degree, 25 * degree}; ///< As above, for the arms of two people.
inline constexpr float same_pose = 25 * degree; ///< Between the limbs of two bodies that stand alike, on average.
inline constexpr float leg_margin = 1.35F;      ///< The factor by which two riggers' legs for one body may differ.
inline constexpr Band other_shape{
    0.08F, 0.16F}; ///< By which height or size departs from the scale of the flesh, as a logarithm.
inline constexpr float loose_partner = 45 * degree; ///< Loose chains that point more apart are different things.
} // namespace transfer

/// When a foot is on the floor. Speeds are leg lengths a second.
namespace contact {
inline constexpr float uneven = 0.15F; ///< A captured floor is. A foot that rests higher stands on a step.
inline constexpr Band on_floor{uneven, uneven + 0.03F};
inline constexpr float window = 1.0F / 30;        ///< Seconds each way over which a speed is measured.
inline constexpr float rest_window = 1.0F / 15;   ///< As above, for longer than the top of a jump lasts.
inline constexpr Band resting{0.15F, 0.3F};       ///< Speed.
inline constexpr Band slow{0.25F, 0.6F};          ///< Speed of the sole.
inline constexpr Band low{0.05F, 0.09F};          ///< Clearance.
inline constexpr Band still{0.14F, 0.28F};        ///< Speed of the ankle,
inline constexpr Band still_height{0.15F, 0.25F}; ///< and its sole's clearance.
inline constexpr Band heel_up{0, 0.015F};
inline constexpr float glide_height = 0.04F; ///< Feet so near the floor show how it glides,
inline constexpr float least_glide = 0.2F;   ///< if it has this speed.
inline constexpr float uneven_glide = 0.4F;  ///< Of that speed, which is forgiven: a keyed glide is seldom even.
inline constexpr float least_hover = 0.09F;  ///< Feet that stay so far above their body's own floor are in the air,
inline constexpr float highest_hover = 1;    ///< up to here, from where the clip has another floor.
inline constexpr float highest_bare_hover = 0.3F; ///< As above, for a bare skeleton, whose clip may be a capture.
inline constexpr float settling = 0.08F;          ///< Seconds over which the floor's height changes.
inline constexpr float weight_of_level = 1e-3F;   ///< Against a resting foot's 1.
} // namespace contact

/// Keeping feet planted. A memory is the seconds over which a path holds its course against the pull of the pose.
namespace plant {
inline constexpr float swinging_memory = 0.06F;
inline constexpr float planted_memory = 1.2F;
inline constexpr float lifting_memory = 0.015F;
inline constexpr float resting_memory = 0.6F;
inline constexpr float body_easing = 0.03F;    ///< Seconds over which the body eases into a correction.
inline constexpr float stiff_easing = 0.015F;  ///< As above, over a leg without a knee.
inline constexpr float sinking = 0.006F;       ///< A sole may dip so far before the foot is turned to clear the floor.
inline constexpr Band airborne{0.01F, 0.05F};  ///< Clearance, from which the pose and not the floor sets the height,
inline constexpr float least_clearance = 0.5F; ///< down to this share of the performer's.
inline constexpr Band held{0, 0.02F};          ///< Clearance, up to which a still foot does not creep.
inline constexpr Band raised{0.35F, 0.6F};     ///< Of the standing height, below which a body sits or lies.
inline constexpr Band bearing{0.2F, 0.6F};     ///< The sine of a leg's slope, from which it bears weight.
inline constexpr float weight_of_staying = 0.02F; ///< Against a bearing leg's 1.
inline constexpr float steepest_stretch = 0.7F;   ///< The sine of the slope to which a leg's length sets the height.
inline constexpr float straightening = 0.75F;     ///< Of a knee's bend, which it may lose before the body sinks,
inline constexpr float deepest_sink = 0.2F;       ///< by at most this.
inline constexpr float tilt_credit = 0.005F;      ///< For a foot laid flat, which makes the answer continuous there.
inline constexpr Band sole_down{-0.8F, -0.4F};    ///< The cosine of a foot's tilt, from which it can be levelled.
inline constexpr float rise_leeway = 1.2F;        ///< Of the performer's: how far a long foot may prop its ankle,
inline constexpr float least_rise = 0.025F;       ///< besides this.
} // namespace plant

/// Hands, knees and backs on the floor.
namespace rest {
inline constexpr Band hand_down{0.25F, 0.4F};     ///< The height of a wrist whose hand must not go through the floor,
inline constexpr Band hand_on_floor{0.1F, 0.16F}; ///< and of one whose hand lies on it.
inline constexpr float hand_move = 0.3F;          ///< The most that a hand is moved for that.
inline constexpr float arm_lift = 0.6F;           ///< Of an arm's length: the most that it is lifted so as not to drag.
inline constexpr float hand_easing = 0.015F;      ///< Seconds.
inline constexpr float deepest_sink = 0.15F;      ///< Of the body, so that a short arm reaches the floor,
inline constexpr float sink_easing = 0.08F;       ///< and the seconds over which it eases into that.
inline constexpr Band lying{0.16F, 0.25F};        ///< The hips' height.
inline constexpr float hem = 0.3F;                ///< Below the hips: a skirt or a cape there would give way.
inline constexpr float firm = 1.2F;               ///< Of a part's mean radius: flesh is no further out.
inline constexpr float neck_bend = 50 * degree;   ///< The most.
inline constexpr float soft_head = 0.15F;         ///< Of its radius, by which hair or a hat gives way.
} // namespace rest

/// The cost of a limb's correction: its squared radians, and its probes' squared depths in lengths of the limb.
namespace clearance {
inline constexpr double samples = 6000;          ///< Over the whole surface: a few for each cell of a shell.
inline constexpr std::size_t least_samples = 30; ///< A joint with fewer has no shell.
inline constexpr float shared_flesh = 0.25F;     ///< A joint with this weight has a sample too, so that shells overlap.
inline constexpr float steepest = 1.5F;          ///< Of a shell's surface, in radius over height.
inline constexpr std::size_t probes = 56;        ///< On a forearm and its hand.
inline constexpr float hand_reach = 1.3F;        ///< Of the forearm: what lies further from its joint is a prop.
inline constexpr float give = 0.005F;            ///< Of the height, by which a limb may press into clothes.
inline constexpr float firmness = 40;            ///< Of each probe.
inline constexpr float elbow_stiffness = 1;      ///< Against the shoulder's 1.
inline constexpr int steps = 5;
inline constexpr float settled = 0.2F * degree;
inline constexpr float largest_step = 12 * degree;
inline constexpr float largest_turn = 60 * degree; ///< An arm that needs more cannot do the motion at all.
inline constexpr float rate = 30;                  ///< Solves a second.
inline constexpr float run_up = 0.5F; ///< Seconds around a loop that are solved: more than the blur reaches.
inline constexpr std::array easing{0.1F, 0.07F, 0.05F, 0.03F}; ///< Seconds of blur after each round.
} // namespace clearance

/// When a hand touches. A skeleton without flesh is given an adult's radii.
namespace touch {
inline constexpr float trunk_radius = 0.17F;
inline constexpr float head_radius = 0.115F;
inline constexpr float thigh_radius = 0.09F;
inline constexpr float palm = 0.13F;                  ///< Of the arm's length, beyond the wrist.
inline constexpr Band bent{30 * degree, 45 * degree}; ///< The elbow.
inline constexpr Band resting{0.2F, 0.45F};           ///< The palm's speed over the part, in leg lengths a second,
inline constexpr float window = 0.1F;                 ///< over so many seconds each way.
inline constexpr Band gap{0.05F, 0.1F};               ///< From the skin to the middle of the hand,
inline constexpr float least_gap = 0.015F;            ///< which is at least half of its thickness.
inline constexpr float march = 0.006F;                ///< Of the height: the steps in which the skin is sought.
inline constexpr Band together{0.3F, 0.65F};          ///< From wrist to wrist, in arm lengths.
inline constexpr float easing = 0.08F;                ///< Seconds.
inline constexpr float clap_easing = 0.015F;          ///< As above, for hands that meet for a moment only.
inline constexpr float longest_reach = 0.98F;         ///< Of the arm's length.
} // namespace touch

} // namespace sinew::retargeting::tuned
