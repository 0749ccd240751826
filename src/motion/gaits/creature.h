// A body's chains by what each can do in a motion, which need not be what it is called.
#pragma once

#include "legs.h"

namespace sinew::motions::creature {

enum class ChainUse { neck, head, jaw, tail, wing, fin, arm };

/// A chain that hangs from the body and bears no weight.
struct Appendage {
    ChainUse role = ChainUse::tail;
    Joints joints{};
    std::vector<float> stations{}; ///< The middle of each joint's bone, from 0 at the chain's root to 1 at its tip.
    glm::vec3 line{0.0F};          ///< From the root to the tip.
    float side = 0;                ///< 1 on the left, -1 on the right.
    glm::vec3 chord = forward;     ///< Of a wing or a fin: towards its leading edge.
    glm::quat ready = unturned;    ///< Spreads a wing that is shut, or lowers an arm that is held out.
    float open = 0;                ///< How far a wing is spread in the body's pose, from 0 to 1.
};

/// A joint on the line from the nose to the tail, down which a wave runs.
struct Vertebra {
    Index joint = none;
    float station = 0;             ///< Of its bone's middle, from 0 at the nose to 1 at the tail's tip.
    float share = 0;               ///< Its bone's, of the line.
    glm::quat straight = unturned; ///< Takes out a coil that the body's pose has, seen from above.
};

struct Creature {
    const Body& body;
    std::vector<Hull> flesh{}; ///< For each joint. Loose chains and ears have none: they give way.
    Hull belly{};              ///< The trunk's.
    std::vector<Leg> legs{};
    std::vector<Appendage> appendages{};
    std::vector<Vertebra> spine{};

    float length = 0;    ///< Of the line from the nose to the tail.
    float stature = 0;   ///< The measure of its movements: the span of its legs, or what stands for that.
    float clearance = 0; ///< Under the belly.
    glm::vec3 extent{0.0F};
    bool erect = false;

    /// Whether it is at home in water or in the air, having nothing to stand on.
    [[nodiscard]] bool floats() const;
    [[nodiscard]] bool hovers() const;
    [[nodiscard]] bool has(ChainUse role) const;
    /// The farthest that an appendage of that role reaches from its root.
    [[nodiscard]] float reach_of(ChainUse role) const;
    /// Seconds: the root of `pendulum` over gravity, by which animals of all sizes move alike (Alexander and Jayes,
    /// "A dynamic similarity hypothesis for the gaits of quadrupedal mammals", 1983).
    [[nodiscard]] float beat(float pendulum) const;
};

/// The chains that can beat as wings: those so called, or else limbs that stand far out to the sides.
[[nodiscard]] std::vector<const Chain*> wings(const Body& body);

/// Whether it is long and level, and has no legs to stand on.
[[nodiscard]] bool slithers(const Body& body);

[[nodiscard]] Creature make_creature(const Scene& scene, const Body& body);

} // namespace sinew::motions::creature
