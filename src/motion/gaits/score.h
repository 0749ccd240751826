// A key-pose file as one creature reads it: the layers that suit it, summed, in its own lengths and time.
#pragma once

#include "creature.h"

#include <memory>

namespace sinew::motions::creature {

/// The file of `creature_set` with that name.
[[nodiscard]] const KeyPoses& creature_motion(std::string_view name);

/// What the creature plays when it is asked for `motion`: that, or the first of its alternatives that suits.
[[nodiscard]] const KeyPoses& choose(const Creature& creature, const KeyPoses& motion);

/// Time runs from 0 to 1, and a loop goes on past both ends. Lengths are in the body's units.
class Score {
public:
    /// `energy` scales how far the joints swing.
    Score(const Creature& creature, const KeyPoses& motion, float energy);

    /// `station` runs along a chain from 0 to 1: its far bones do what its root did a moment ago, which gives every
    /// motion its follow-through.
    [[nodiscard]] float operator()(Channel channel, float time, float side = 1, float station = 1) const;
    /// What all feet do, and what those of this leg's kind do on top.
    [[nodiscard]] float operator()(Channel channel, float time, const Leg& leg) const;
    [[nodiscard]] bool keys(Channel channel) const;

    float seconds = 0;
    float travel = 0; ///< Of a loop, as its files state it.
    bool loops = false;

private:
    /// One layer's curve of one channel.
    struct Voice {
        Curve curve;
        float frames = 0; ///< That pass in the whole motion.
        float weight = 0;
        float energy = 1;
        glm::vec2 middle{0.0F}; ///< The first and the last value about which `energy` scales it.
        bool beneath = false;   ///< It is of the motion that this one is added to, and fades as the body goes limp.
    };

    /// A motion whose first pose this one has at `time`, and which fades over `width` from there.
    struct Neighbour {
        std::shared_ptr<const Score> score;
        float time = 0;
        float width = 0;
    };

    void add(const Creature& creature, const KeyPoses& motion, float repeats, float energy, bool beneath);
    [[nodiscard]] float joined(std::size_t channel, float time, float station) const;
    [[nodiscard]] float sum(std::size_t channel, float time, float station) const;

    std::vector<std::vector<Voice>> voices_; ///< For each channel.
    std::vector<Neighbour> neighbours_;
};

} // namespace sinew::motions::creature
