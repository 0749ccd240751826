// A body's chains by what each can do in a motion, which need not be what it is called.
#pragma once

#include "legs.h"
#include "motion/key_poses/key_poses.h"

namespace sinew::motions::creature {

enum class ChainUse { neck, head, jaw, tail, wing, fin, arm, ear, loose };

/// A chain that hangs from the body and bears no weight.
struct Appendage {
    ChainUse role = ChainUse::tail;
    Joints joints{};
    std::vector<float> stations{};  ///< The middle of each joint's bone, from 0 at the chain's root to 1 at its tip.
    std::vector<glm::vec3> bones{}; ///< Each joint's.
    glm::vec3 line{0.0F};           ///< From the root to the tip.
    float length = 0;               ///< Along its bones.
    float side = 0;                 ///< 1 on the left, -1 on the right.
    glm::vec3 chord = forward;      ///< Of a wing or a fin: towards its leading edge.
    glm::vec3 stroke = forward;     ///< What a wing beats about in flight.
    std::vector<glm::quat> ready{}; ///< For each bone: spreads a wing that is shut, or lowers an arm that is held out.
    float open = 0;                 ///< How far a wing is spread in the body's pose, from 0 to 1.
    float shrinkage = 0; ///< The share of its size that a shut wing loses, as its feathers or its skin gather,
    float overlap = 0;   ///< and of its length by which its bones then slide over each other.
    float sag = 0;       ///< How far a tail bends down under its own weight.
    float keel = 0;      ///< How far a limp wing turns about its span, to lie flat beside a fallen body.
    float agility = 1;   ///< The share of a keyed turn that it makes.
    float gape = 0;      ///< How far a jaw is open in the body's pose.

    /// The angle of its line above the level.
    [[nodiscard]] float elevation() const { return std::atan2(line.y, glm::length(horizontal(line))); }
};

/// A joint on the line from the nose to the tail, down which a wave runs.
struct Vertebra {
    Index joint = none;
    float station = 0;             ///< Of its bone's middle, from 0 at the nose to 1 at the tail's tip.
    float share = 0;               ///< Its bone's, of the line.
    glm::quat straight = unturned; ///< Takes out a coil that the body's pose has, seen from above.
};

struct Creature {
    Body body{};               ///< Standing, even where it was modelled sitting or in flight.
    std::vector<Hull> flesh{}; ///< For each joint. Loose chains and ears have none: they give way.
    Hull belly{};              ///< The trunk's.
    std::vector<Leg> legs{};
    std::vector<Appendage> appendages{};
    std::vector<Vertebra> spine{};
    std::array<float, trait_names.size()> traits{};

    float length = 0;    ///< Of the line from the nose to the tail.
    float stature = 0;   ///< The measure of its movements: the span of its legs, or what stands for that.
    float clearance = 0; ///< Under the belly.
    float wheelbase = 0; ///< From the hindmost hips to the foremost.
    float altitude = 0;  ///< How far it is raised to fly or to swim.
    glm::vec3 extent{0.0F};
    bool erect = false;

    [[nodiscard]] float is(Trait trait) const { return traits[static_cast<std::size_t>(trait)]; }
    /// From 0 to 1.
    [[nodiscard]] float meets(const Condition& condition) const;
    /// Its longest appendage of that role, or null.
    [[nodiscard]] const Appendage* longest(ChainUse role) const;
    [[nodiscard]] float measured(Measure measure) const;
    /// How many times as long a movement takes as on a body in which `pendulum` is a metre. Animals of all sizes move
    /// alike by the root of that (Alexander and Jayes, "A dynamic similarity hypothesis for the gaits of quadrupedal
    /// mammals", 1983).
    [[nodiscard]] float slowness(float pendulum) const;
};

/// Whether it is long and level, and has no legs to stand on.
[[nodiscard]] bool slithers(const Body& body);

/// From 0 for legs that stride to 1 for two so short that the body must rock from one to the other.
[[nodiscard]] float waddle(const Body& body);

/// The chains that can beat as wings: those so called, or else limbs that stand far out to the sides.
[[nodiscard]] std::vector<const Chain*> wings(const Body& body);

/// Gives a body that sits, or flies with its legs drawn up, a pose in which it stands. `flesh` goes with it.
void stand_up(Body& body, std::vector<Hull>& flesh);

/// Sets `Creature::traits`, from all the rest.
void find_traits(Creature& creature);

[[nodiscard]] Creature make_creature(const Scene& scene, const Body& modelled);

} // namespace sinew::motions::creature
