// One template laid into one stance of a body, and the steps that make it. Lengths are in the volume's cells.
#pragma once

#include "body.h"
#include "template.h"

#include <optional>

namespace sinew::fitting {

/// What a joint's position rests on.
enum class Basis {
    none,     ///< It has yet to be placed, or goes along with the nearest bone.
    derived,  ///< Proportions, between its neighbours.
    measured, ///< A feature of the surface.
    pinned,   ///< A marker.
    absent,   ///< The mesh has no such part.
};

struct FittedJoint {
    glm::vec3 position{0.0F}; ///< In the body's space.
    Basis basis = Basis::none;
    std::optional<glm::vec3> pin{};
    std::string_view doubt{}; ///< Why it may be wrong, or empty.
};

struct Fit {
    const Template* shape = nullptr;
    Body body{};
    std::vector<FittedJoint> joints{};
    float scale = 1;  ///< From the template's lengths to the body's.
    float misfit = 0; ///< How unlike the template the body is. Each 1 is a feature clearly out of the ordinary.
    float facing = 0; ///< The evidence that the body faces ahead and not back, on the same scale.
    std::string_view missing{}; ///< The first part that was not found, or empty.

    [[nodiscard]] const glm::vec3& at(Index joint) const { return joints[joint].position; }
    void place(Index joint, const glm::vec3& position, Basis basis) {
        joints[joint].position = position;
        joints[joint].basis = basis;
    }

    /// Notes that the body lacks a part. Its joints stay where the template's proportions put them.
    void lack(std::string_view part, const Chain& chain);

    /// Notes a doubt about both sides of a limb, from its joint at `first` to the one at `last`.
    void doubt(const Limb& limb, std::size_t first, std::size_t last, std::string_view cause);
};

/// 0 for a value from `low` to `high`, and 1 at `unit` beyond either, rising with the square.
[[nodiscard]] float excess(float value, float low, float high, float unit);

/// A limb as found on one side, always in the terms of a left one.
struct FoundLimb {
    std::vector<glm::vec3> joints{}; ///< For `Limb::joints`. Empty where there is no such limb.
    float misfit = 0;
};

/// Places both sides of a limb, and makes them symmetric where the body allows it.
void place_pair(Fit& fit, const Limb& limb, std::array<FoundLimb, 2> sides);

/// For the left side and the right, a line up each leg with a point at each whole height. From back to front.
using LegTraces = std::array<std::vector<Curve>, 2>;

// The steps, in their order.
[[nodiscard]] LegTraces trace_legs(const Fit& fit);
void fit_arms(Fit& fit, const SideBranches& branches, const LegTraces& legs);
void fit_legs(Fit& fit, const LegTraces& legs);
void fit_spine(Fit& fit);
void apply_pins(Fit& fit);
void fit_fingers(Fit& fit, std::span<const glm::vec3> corners);
void carry_the_rest(Fit& fit);

/// The rotation of a joint's bone from the template's rest pose.
[[nodiscard]] glm::quat bone_swing(const Fit& fit, Index joint);

} // namespace sinew::fitting
