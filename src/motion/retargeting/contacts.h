// When the performer's feet and hands are on the floor. Lengths are in leg lengths, and heights count from that floor.
#pragma once

#include "geometry/signals.h"
#include "motion/retargeting/alignment.h"

namespace sinew::retargeting {

/// One foot in one frame. The shares run from 0 to 1.
struct FootContact {
    glm::vec3 ankle{0.0F};
    glm::vec3 ball{0.0F};
    float clearance = 0; ///< Of the sole's lowest point.
    float planted = 0;   ///< How surely it holds to the ground, which in a walk on the spot glides by.
    float still = 0;     ///< How surely its ankle is at rest.
    float on_ball = 0;   ///< How surely it rolls over the ball, with the heel up.

    /// How surely its height is the floor's to decide.
    [[nodiscard]] float grounded() const;
};

/// One hand in one frame.
struct HandContact {
    glm::vec3 wrist{0.0F};
    float planted = 0; ///< How surely it holds to the floor.
};

struct Contacts {
    std::vector<std::vector<FootContact>> feet{};  ///< For each chain that is a leg to stand on, one a frame.
    std::vector<std::vector<HandContact>> hands{}; ///< For each chain that is an arm.
    std::vector<glm::vec3> centres{};              ///< The body's path.
    float centre_height = 1;                       ///< When standing.
    float ankle_height = 0;                        ///< As above.
    bool glides = false;                           ///< Whether the performer walks on the spot.

    /// How surely the performer neither lies nor sits on the floor in a frame.
    [[nodiscard]] float raised(std::size_t i) const;
};

/// The performer must have a leg to stand on.
[[nodiscard]] Contacts find_contacts(const AlignedBody& performer, const Performance& performance);

} // namespace sinew::retargeting
