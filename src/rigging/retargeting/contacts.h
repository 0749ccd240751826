// When the performer's feet are on the floor. Lengths are in leg lengths, and heights count from that floor.
#pragma once

#include "alignment.h"
#include "signals.h"

namespace sinew::retargeting {

/// One foot in one frame. The shares run from 0 to 1.
struct Footing {
    glm::vec3 ankle{0.0F};
    glm::vec3 ball{0.0F};
    float clearance = 0; ///< Of the sole's lowest point.
    float planted = 0;   ///< How surely it holds to the ground, which in a walk on the spot glides by.
    float still = 0;     ///< How surely its ankle is at rest.
    float on_ball = 0;   ///< How surely it rolls over the ball, with the heel up.
};

struct Contacts {
    std::vector<std::vector<Footing>> feet{}; ///< For each leg from `Figure::first_leg` on, one a frame.
    std::vector<glm::vec3> centres{};         ///< The body's path.
    std::array<Signal, 2> wrist_heights{};
    float ankle_height = 0; ///< When standing.
    bool glides = false;    ///< Whether the performer walks on the spot.
};

[[nodiscard]] Contacts find_contacts(const AlignedFigure& performer, const Performance& performance);

} // namespace sinew::retargeting
