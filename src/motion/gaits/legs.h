// The limbs that a creature stands on, of any number of bones, and how one reaches for its foothold.
#pragma once

#include "body/hull.h"

namespace sinew::motions::creature {

/// How one of a leg's joints folds.
struct Crease {
    glm::vec3 axis = leftward; ///< About which it folds further, in the body's pose.
    float bend = 0;            ///< How far it is folded there.
    float share = 0;           ///< Of further folding: 1 halfway down the leg, 0 at its ends.
    float lifted_share = 0; ///< The same in the air. A front knee is locked under load, and folds the most in a step.
};

struct Leg {
    Joints joints{};               ///< From the hip down, without the foot.
    std::vector<Crease> creases{}; ///< One a joint. The hip's is unused.
    Index foot = none;             ///< A joint that stays level on the floor. A pointed leg has none.
    Joints toes{};                 ///< What hangs from the shin beside the foot, and stays level with it.
    glm::quat level = unturned;    ///< Puts down a foot that the body's pose has in mid-step.
    glm::vec3 end{0.0F};           ///< What reaches: the foot's joint, or else the sole.
    Hull flesh{};                  ///< Of the lowest part.
    glm::vec3 sole{0.0F};          ///< The middle of what touches the floor.
    float toe = 0;                 ///< How far that goes on ahead of the middle, and behind it.
    glm::vec3 home{0.0F};          ///< Where the sole stands when the creature stands square.

    float span = 0;  ///< From the hip straight to the sole.
    float reach = 0; ///< From the hip to `end`, stretched out.
    float slide = 0; ///< How far a leg that cannot fold enough may slide into the body, or out.
    float glide = 0; ///< The share of a step by which its root goes along, as a shoulder blade does over the ribs.
    /// The share of a fold that a shoulder takes up by riding up the ribs: under load, and in the air.
    glm::vec2 sling{0.0F};
    bool stiff = false; ///< It is one bone, or as good as one.
    float sprawl = 0;   ///< From 0 under the body, like a horse's, to 1 beside it, like a spider's.
    float side = 0;     ///< 1 on the left, -1 on the right.
    float fore = 0;     ///< From 0 for the hindmost of its side to 1 for the foremost.
    int row = 0;        ///< Counted from the hindmost.
};

/// The chains that bear the body, whatever they are called. A leg that hangs in the air does not.
[[nodiscard]] std::vector<const Chain*> bearers(const Body& body);

/// Whether it stands tall, on two legs or none. A fish whose trunk is one joint does not, nor does a mantis.
[[nodiscard]] bool is_erect(const Body& body);

/// One leg for each of `bearers`. `flesh` has a hull for each joint.
[[nodiscard]] std::vector<Leg> find_legs(const Body& body, const std::vector<Hull>& flesh);

/// How a leg is used at one moment.
struct LegUse {
    float lifted = 0; ///< From 0 while it bears weight to 1 in the air.
    float glide = 0;  ///< `Leg::glide` in a gait, and otherwise 0.
};

/// Brings `Leg::end` to `goal`, or as near as it gets. All joints fold together, each in its own sense, as the
/// segments of a mammal's leg do. The leg is unposed in `frame`, but for what it takes from the trunk.
void reach(const Body& body, const Leg& leg, const glm::vec3& goal, LegUse use, Frame& frame);

} // namespace sinew::motions::creature
