// Takes as the file has them: layers of curves that drive objects' properties.
#pragma once

#include "formats/fbx/curves.h"
#include "formats/fbx/euler.h"

namespace sinew::fbx {

/// What one layer does to one property. A property of one number uses the first curve.
struct Channel {
    const Object* target = nullptr;
    std::string_view property{};
    std::size_t layer = 0;
    std::array<Curve, 3> curves{};
};

/// The channels of one property, lowest layer first.
using Channels = std::span<const Channel>;

struct Layer {
    enum class Blend { add, replace, mix };

    Blend blend = Blend::replace;
    Curve weight{.value = 100};     ///< In percent.
    bool composes_rotations = true; ///< Rather than blending each angle by itself.
    bool multiplies_scales = true;
};

struct Take {
    std::string_view name{};
    double start = 0; ///< Ticks.
    double stop = 0;
    bool has_keys = false;
    std::vector<Layer> layers{};
    std::vector<Channel> channels{}; ///< By target, then property, then layer.

    [[nodiscard]] Channels find(const Object& target) const;
    [[nodiscard]] Channels find(const Object& target, std::string_view property) const;

    /// A property after all its layers, where `value` is what it has without any.
    [[nodiscard]] glm::dvec3 blended(Channels of_property, double time, glm::dvec3 value,
                                     const EulerOrder& order = euler_orders[0]) const;
};

inline constexpr std::string_view translation_property = "Lcl Translation";
inline constexpr std::string_view rotation_property = "Lcl Rotation";
inline constexpr std::string_view scaling_property = "Lcl Scaling";
inline constexpr std::string_view shape_property = "DeformPercent";

/// In the file's order.
[[nodiscard]] std::vector<Take> read_takes(const Source& source);

} // namespace sinew::fbx
