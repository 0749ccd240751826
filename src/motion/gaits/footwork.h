// Where a motion takes the body over the floor, and where each foot is meanwhile.
#pragma once

#include "score.h"

#include <sinew/motions.h>

namespace sinew::motions::creature {

/// A sole, seen from the point that goes along the path.
struct Step {
    glm::vec3 place{0.0F};
    float pitch = 0;
    float dangle = 0; ///< From 0 to 1: how far the foot points as its leg does.
    bool planted = true;
    float lifted = 0; ///< From 0 while the leg bears weight to 1 while it is free to fold.
};

/// A gait is an order of footfalls, as in Hildebrand, "Symmetrical gaits of horses" (1965). Each foothold is where the
/// path is halfway through that foot's stance, so feet stay planted on any path and at any speed.
class Footwork {
public:
    /// Throws `bad_argument` for a ground speed that the motion cannot have.
    Footwork(const Creature& creature, const Score& score, const MotionSettings& settings);

    [[nodiscard]] int frames() const { return frames_; }
    /// Whether it is a gait, in which planted feet pass under the body.
    [[nodiscard]] bool has_sweep() const { return sweep_ != 0; }
    /// Takes the standing body to where it is at that time.
    [[nodiscard]] Transform path(float time) const;
    [[nodiscard]] Step step(const Leg& leg, float time) const;
    /// How far the settings and a low belly raise the body.
    [[nodiscard]] float raised() const { return raised_; }

private:
    void set_speed(float speed);
    [[nodiscard]] bool strides() const { return count_ > 0 && !creature_.legs.empty(); }
    [[nodiscard]] glm::vec3 hip(const Leg& leg) const { return creature_.body.skeleton.at(leg.joints.front()); }
    [[nodiscard]] float touchdown(const Leg& leg) const;
    [[nodiscard]] float range(const Leg& leg) const;
    [[nodiscard]] glm::vec3 middle(const Leg& leg) const;
    [[nodiscard]] float room() const;
    [[nodiscard]] glm::vec3 foothold(const Leg& leg, float stance) const;
    [[nodiscard]] Step stride(const Leg& leg, float time) const;

    const Creature& creature_;
    const Score& score_;
    float stance_;
    float count_; ///< Of strides.
    float duty_;
    float sweep_;
    float travel_;
    float raised_ = 0;
    glm::vec3 pivot_{0.0F};
    int frames_ = 0;
};

/// How many waves fit on the spine, which must have the joints to round them.
[[nodiscard]] float wave_count(const Creature& creature, const Score& score);

} // namespace sinew::motions::creature
