// Small scenes whose pictures are known, and ways to measure a picture.
#pragma once

#include "support/scratch.h"

#include <sinew/render.h>

namespace sinew::test {

inline constexpr glm::vec4 red{1, 0, 0, 1};
inline constexpr glm::vec4 green{0, 1, 0, 1};
inline constexpr glm::vec4 blue{0, 0, 1, 1};
inline constexpr glm::vec4 white{1, 1, 1, 1};
inline constexpr glm::vec4 nothing{0, 0, 0, 0};

[[nodiscard]] Material unlit(const glm::vec4& colour);

/// Adds a node with a square from -1 to 1 that faces +Z, and whose texture is upright. Returns its primitive.
Primitive& add_square(Scene& scene, const Material& material, const Transform& place = {});

/// Adds a square image of these colours, in rows from the top, to be magnified without blur.
[[nodiscard]] Texture add_texture(Scene& scene, const std::vector<glm::vec4>& texels);

/// A tube along +Y on a chain of joints, with `influences` joints a vertex. Its clip of one second bends, twists and
/// stretches it, and swells it by a morph target.
[[nodiscard]] Scene bending_tube(int joints, int influences);

/// Every kind of material and topology, on a few nodes.
[[nodiscard]] Scene material_sampler();

/// A small picture with a clear background.
[[nodiscard]] RenderOptions small_view(View view = View::front);

/// The one device that all tests share. Under Wine, a new device takes a second.
[[nodiscard]] Renderer& shared_renderer();

/// As `render`, but on that device.
[[nodiscard]] Picture drawn(const Scene& scene, const RenderOptions& options, Warnings* warnings = nullptr);

/// The pixel at these shares of the width and height from the top left, with channels from 0 to 1.
[[nodiscard]] glm::vec4 colour_at(const Picture& picture, float x = 0.5F, float y = 0.5F);

/// Whether each channel is within two steps of 255.
[[nodiscard]] testing::AssertionResult same_colour(const glm::vec4& found, const glm::vec4& wanted);

/// The share of the pixels in which some channel differs by more than `steps`, weighted by alpha.
[[nodiscard]] double differing_share(const Picture& a, const Picture& b, int steps = 12);

/// The box around the pixels that are over half opaque, in shares of the picture from its top left.
[[nodiscard]] Bounds covered(const Picture& picture);

[[nodiscard]] Picture read_picture(const std::filesystem::path& path);

} // namespace sinew::test
