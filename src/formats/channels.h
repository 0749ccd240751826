// MTL and FBX keep each quantity in a picture of its own. A `Material` packs them.
#pragma once

#include <sinew/scene.h>

#include <optional>

namespace sinew {

inline constexpr int alpha_channel = 3;

/// Where a colour texture is missing, this stands for a black that the texture would have replaced.
inline const glm::vec4 neutral_grey{0.5F, 0.5F, 0.5F, 1};

/// What a picture's alpha asks for: nothing, a cut-out, or blending.
[[nodiscard]] AlphaMode alpha_use(const Picture& picture);

/// Whether the picture holds tangent-space normals. MTL's bump maps are as often these as they are heights.
[[nodiscard]] bool holds_normals(const Picture& picture);

/// A tangent-space normal map for a tile of heights.
[[nodiscard]] Picture normals_from_heights(const Picture& heights);

/// Copies a channel of `source`, or else its brightness, into a channel of `target`, stretching the smaller of the two.
/// An empty target starts white.
void pack_channel(Picture& target, int target_channel, const Picture& source, std::optional<int> source_channel);

/// One channel as a grey picture.
[[nodiscard]] Picture unpack_channel(Picture picture, int channel);

} // namespace sinew
