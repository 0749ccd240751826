// The numbers and words that the specification fixes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sinew::gltf {

enum class Component : std::size_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };
enum class Mode : std::size_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// In bytes; 0 for a number that is no component type.
[[nodiscard]] constexpr std::size_t size_of(Component component) {
    switch (component) {
    case Component::int8:
    case Component::uint8: return 1;
    case Component::int16:
    case Component::uint16: return 2;
    case Component::uint32:
    case Component::float32: return 4;
    }
    return 0;
}

/// The components of a float, a vector or a matrix.
template <typename Value>
inline constexpr std::size_t floats_in = sizeof(Value) / size_of(Component::float32);

/// The accessor type with that many components, or nothing.
[[nodiscard]] constexpr std::string_view type_name(std::size_t width) {
    constexpr std::array<std::string_view, 5> names{"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return width == 16 ? "MAT4" : names[width < names.size() ? width : 0];
}

// In the order of `Property`, `Interpolation`, `AlphaMode` and `Wrap`.
inline constexpr std::array<std::string_view, 4> property_names{"translation", "rotation", "scale", "weights"};
inline constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};
inline constexpr std::array<std::size_t, 3> wrap_numbers{10497, 33071, 33648};

inline constexpr std::size_t nearest_filter = 9728;
inline constexpr std::size_t linear_filter = 9729;
inline constexpr std::size_t trilinear_filter = 9987;

inline constexpr std::uint32_t glb_magic = 0x46546C67;
inline constexpr std::uint32_t json_chunk = 0x4E4F534A;
inline constexpr std::uint32_t binary_chunk = 0x004E4942;

/// In a clip's `extras`, in the order of `Layering`.
inline constexpr std::array<std::string_view, 3> layering_names{"whole", "partial", "additive"};

} // namespace sinew::gltf
