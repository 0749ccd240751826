// Reading a material's texture on the CPU as a GPU does, and writing texels back.
#pragma once

#include <sinew/scene.h>

#include <glm/mat2x2.hpp>

#include <map>

namespace sinew::finishing {

/// The linear value, from 0 to 1, that each byte of a colour stands for.
[[nodiscard]] std::array<float, 256> byte_values(bool is_srgb);

/// A scene's images, each decoded when it is first asked for.
class Pictures {
public:
    explicit Pictures(const Scene& scene) : scene_(scene) {}

    [[nodiscard]] const Picture& operator[](Index image);

    /// The file of one of those that were asked for, if all are of one format. Otherwise nothing.
    [[nodiscard]] std::span<const std::uint8_t> common_format() const;

private:
    const Scene& scene_;
    std::map<Index, Picture> decoded_;
};

/// Applies a texture's transform, wrapping and filter. Without an image it gives white.
class TextureSampler {
public:
    TextureSampler(Pictures& pictures, const Texture& texture, bool is_srgb);

    [[nodiscard]] bool is_blank() const { return picture_ == nullptr; }

    /// Linear, from 0 to 1.
    [[nodiscard]] glm::vec4 operator()(const glm::vec2& texcoord) const;

private:
    [[nodiscard]] glm::vec4 texel(int x, int y) const;

    const Picture* picture_;
    Texture texture_;
    glm::mat2 transform_;
    std::array<float, 256> values_{}; ///< Of a colour's byte.
};

/// From linear values, of which the colour's may reach `peak`, to the four bytes of a pixel.
class TexelEncoder {
public:
    TexelEncoder(bool is_srgb, float peak);

    void operator()(const glm::vec4& value, std::uint8_t* rgba) const;

private:
    std::vector<std::uint8_t> bytes_;
    float peak_;
};

} // namespace sinew::finishing
