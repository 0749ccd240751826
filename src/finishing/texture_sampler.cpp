#include "finishing/texture_sampler.h"

#include "scene/image_probe.h"
#include "scene/srgb.h"

#include <algorithm>

namespace sinew::finishing {
namespace {

int wrapped(int texel, int side, Wrap wrap) {
    if (wrap == Wrap::clamp || (texel >= 0 && texel < side)) {
        return std::clamp(texel, 0, side - 1);
    }
    const int period = wrap == Wrap::mirror ? 2 * side : side;
    const int within = (texel % period + period) % period;
    return within < side ? within : period - 1 - within;
}

} // namespace

std::array<float, 256> byte_values(bool is_srgb) {
    std::array<float, 256> values{};
    for (std::size_t byte = 0; byte < values.size(); ++byte) {
        const float value = static_cast<float>(byte) / 255;
        values[byte] = is_srgb ? linear_from_srgb(value) : value;
    }
    return values;
}

const Picture& Pictures::operator[](Index image) {
    if (!decoded_.contains(image)) {
        decoded_[image] = decode(scene_.images[image]);
    }
    return decoded_[image];
}

std::span<const std::uint8_t> Pictures::common_format() const {
    std::span<const std::uint8_t> file;
    for (const auto& entry : decoded_) {
        const std::vector<std::uint8_t>& bytes = scene_.images[entry.first].bytes;
        if (!file.empty() && image_type(file).mime_type != image_type(bytes).mime_type) {
            return {};
        }
        file = bytes;
    }
    return file;
}

TextureSampler::TextureSampler(Pictures& pictures, const Texture& texture, bool is_srgb)
    : picture_(texture.image == none ? nullptr : &pictures[texture.image]), texture_(texture),
      transform_(texture.scale.x * glm::vec2(std::cos(texture.rotation), -std::sin(texture.rotation)),
                 texture.scale.y * glm::vec2(std::sin(texture.rotation), std::cos(texture.rotation))),
      values_(byte_values(is_srgb)) {}

glm::vec4 TextureSampler::texel(int x, int y) const {
    const auto row = static_cast<std::size_t>(wrapped(y, picture_->height, texture_.wrap_v));
    const std::uint8_t* rgba =
        &picture_->rgba[4 * (row * picture_->width + wrapped(x, picture_->width, texture_.wrap_u))];
    return {values_[rgba[0]], values_[rgba[1]], values_[rgba[2]], static_cast<float>(rgba[3]) / 255};
}

glm::vec4 TextureSampler::operator()(const glm::vec2& texcoord) const {
    constexpr float farthest = 1e9F; // Texels, which an int can hold.
    constexpr float centred = 2e-3F; // Of a texel: its neighbours would add less than rounding does.
    if (picture_ == nullptr) {
        return glm::vec4(1);
    }
    const glm::vec2 moved = (transform_ * texcoord + texture_.offset) * glm::vec2(picture_->width, picture_->height);
    const glm::vec2 place(std::fmin(std::fmax(moved.x, -farthest), farthest) - 0.5F,
                          std::fmin(std::fmax(moved.y, -farthest), farthest) - 0.5F);
    const glm::vec2 nearest = glm::floor(place + 0.5F);
    if (texture_.nearest || std::abs(place.x - nearest.x) + std::abs(place.y - nearest.y) < centred) {
        return texel(static_cast<int>(nearest.x), static_cast<int>(nearest.y));
    }
    const glm::ivec2 low(glm::floor(place));
    const glm::vec2 share = place - glm::vec2(low);
    return glm::mix(glm::mix(texel(low.x, low.y), texel(low.x + 1, low.y), share.x),
                    glm::mix(texel(low.x, low.y + 1), texel(low.x + 1, low.y + 1), share.x), share.y);
}

// The table has several steps for each of the darkest bytes of sRGB.
TexelEncoder::TexelEncoder(bool is_srgb, float peak) : bytes_(std::size_t{1} << 14U), peak_(peak) {
    for (std::size_t step = 0; step < bytes_.size(); ++step) {
        const float value = static_cast<float>(step) / static_cast<float>(bytes_.size() - 1);
        bytes_[step] = static_cast<std::uint8_t>(std::lround(255 * (is_srgb ? srgb_from_linear(value) : value)));
    }
}

void TexelEncoder::operator()(const glm::vec4& value, std::uint8_t* rgba) const {
    const auto last = static_cast<float>(bytes_.size() - 1);
    const glm::uvec4 steps(
        glm::clamp(value / glm::vec4(peak_, peak_, peak_, 1), 0.0F, 1.0F) * glm::vec4(last, last, last, 255) + 0.5F);
    for (int channel = 0; channel < 3; ++channel) {
        rgba[channel] = bytes_[steps[channel]];
    }
    rgba[3] = static_cast<std::uint8_t>(steps.a);
}

} // namespace sinew::finishing
