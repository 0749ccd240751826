// Motions that are made from a body's own chains, for a creature of any build. docs/gaits.md describes them.
#pragma once

#include "body/body.h"

#include <span>

namespace sinew::motions {

struct Gait {
    std::string_view name;
    std::string_view suits; ///< The bodies that can make it, such as "any body with wings".
    bool loops = false;
};

/// idle, walk, trot, run, fly, swim, jump, attack, hit and death.
[[nodiscard]] std::span<const Gait> gaits();

/// The gait of that name, or null.
[[nodiscard]] const Gait* find_gait(std::string_view name);

/// What `body` would need for `gait`, such as "wings"; empty where it can make it.
[[nodiscard]] std::string_view lacks(const Body& body, const Gait& gait);

/// Whether it stands on two legs that are too short for a person's motions, as a penguin does.
[[nodiscard]] bool waddles(const Body& body);

/// A clip for `scene`, from which `body` was read. It has the gait's name and a whole number of frames at 30 a second.
/// Throws `unsupported`, naming what the body lacks.
[[nodiscard]] Clip make_gait(const Scene& scene, const Body& body, const Gait& gait);

} // namespace sinew::motions
