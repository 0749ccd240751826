// The library decodes what EXT_meshopt_compression has. Debian 12's is older than KHR_meshopt_compression, so its two
// additions are decoded here, after appendices A and B of that specification: version 1 of attributes, and COLOR.
#include "formats/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace sinew::gltf {
namespace {

constexpr std::uint8_t attributes_version_1 = 0xA1;
constexpr std::size_t delta_group = 16;    ///< Elements.
constexpr std::size_t largest_block = 256; ///< Elements.

/// Reads the deltas of an attribute stream. Past its end it reads zeros, and is no longer `exhausted`.
class DeltaStream {
public:
    explicit DeltaStream(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    [[nodiscard]] bool exhausted() const { return at_ == bytes_.size(); }
    [[nodiscard]] bool overrun() const { return at_ > bytes_.size(); }

    /// Passes over a header of `count` two-bit fields, and returns its place.
    std::size_t skip_fields(std::size_t count) { return (at_ += (count + 3) / 4) - (count + 3) / 4; }
    [[nodiscard]] unsigned field(std::size_t header, std::size_t i) const {
        return (byte(header + i / 4) >> (i % 4 * 2)) & 3U;
    }

    /// One byte of each of a block's `count` elements. `out` has room for whole groups.
    void read_column(unsigned control, std::size_t count, std::uint8_t* out) {
        if (control >= 2) {
            std::generate_n(out, count, [&] { return static_cast<std::uint8_t>(control == 2 ? 0 : byte(at_++)); });
            return;
        }
        constexpr std::array<unsigned, 5> lengths{0, 1, 2, 4, 8};
        const std::size_t groups = (count + delta_group - 1) / delta_group;
        const std::size_t header = skip_fields(groups);
        for (std::size_t group = 0; group < groups; ++group) {
            read_group(lengths[control + field(header, group)], out + group * delta_group);
        }
    }

private:
    [[nodiscard]] unsigned byte(std::size_t at) const { return at < bytes_.size() ? bytes_[at] : 0; }

    void read_group(unsigned bits, std::uint8_t* out) {
        const std::size_t start = at_;
        const unsigned sentinel = (1U << bits) - 1;
        at_ += delta_group * bits / 8;
        for (unsigned i = 0; i < delta_group; ++i) {
            const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
            const unsigned delta = (byte(start + i * bits / 8) >> shift) & sentinel;
            out[i] = static_cast<std::uint8_t>(delta == sentinel && bits % 8 != 0 ? byte(at_++) : delta);
        }
    }

    std::span<const std::uint8_t> bytes_;
    std::size_t at_ = 0;
};

/// Four bytes of an element, from the same four of the one before.
std::uint32_t after_delta(std::uint32_t before, std::uint32_t delta, unsigned mode) {
    if ((mode & 15U) == 2) {
        return before ^ std::rotr(delta, static_cast<int>(mode >> 4U));
    }
    const unsigned bits = mode == 0 ? 8 : 16;
    const std::uint32_t mask = (1U << bits) - 1;
    std::uint32_t after = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t zigzag = (delta >> shift) & mask;
        after |= (((before >> shift) + ((zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U)) & mask) << shift;
    }
    return after;
}

/// Returns 0 where the stream is sound, as the library's decoders do.
int decode_attributes_1(void* destination, std::size_t count, std::size_t stride, const unsigned char* packed,
                        std::size_t size) {
    const std::size_t channels = stride / 4;
    const std::size_t tail = std::max<std::size_t>(24, stride + channels);
    if (size < 1 + tail) {
        return -1;
    }
    const std::span modes(packed + size - channels, channels);
    if (std::ranges::any_of(modes, [](unsigned mode) { return mode > 1 && (mode & 15U) != 2; })) {
        return -1;
    }
    std::vector<std::uint32_t> element(channels);
    std::memcpy(element.data(), modes.data() - stride, stride);
    DeltaStream stream({packed + 1, size - 1 - tail});
    const std::size_t block = std::min(8192 / stride / delta_group * delta_group, largest_block);
    std::array<std::array<std::uint8_t, largest_block>, 4> columns{};
    for (std::size_t first = 0; first < count && !stream.overrun(); first += block) {
        const std::size_t elements = std::min(block, count - first);
        const std::size_t controls = stream.skip_fields(stride);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (std::size_t i = 0; i < 4; ++i) {
                stream.read_column(stream.field(controls, 4 * channel + i), elements, columns[i].data());
            }
            for (std::size_t i = 0; i < elements; ++i) {
                const std::array delta{columns[0][i], columns[1][i], columns[2][i], columns[3][i]};
                element[channel] = after_delta(element[channel], std::bit_cast<std::uint32_t>(delta), modes[channel]);
                std::memcpy(static_cast<char*>(destination) + (first + i) * stride + 4 * channel, &element[channel], 4);
            }
        }
    }
    return stream.exhausted() ? 0 : -1;
}

/// From YCoCg of as many bits as the alpha's highest shows, to RGBA.
template <typename Unsigned>
void decode_colours(std::vector<std::uint8_t>& bytes) {
    constexpr float full = std::numeric_limits<Unsigned>::max();
    std::array<Unsigned, 4> parts{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof parts) {
        std::memcpy(parts.data(), &bytes[at], sizeof parts);
        const auto largest = static_cast<int>(std::bit_floor(parts[3] | 1U) * 2 - 1);
        // NOLINTBEGIN(bugprone-signed-char-misuse): they are numbers.
        const int orange = static_cast<std::make_signed_t<Unsigned>>(parts[1]);
        const int green = static_cast<std::make_signed_t<Unsigned>>(parts[2]);
        // NOLINTEND(bugprone-signed-char-misuse)
        const int alpha = parts[3] % (largest / 2 + 1);
        const std::array rgba{parts[0] + orange - green, parts[0] + green, parts[0] - orange - green,
                              2 * alpha + alpha % 2};
        std::ranges::transform(rgba, parts.begin(), [&](int value) {
            const float share = static_cast<float>(value) / static_cast<float>(largest);
            return static_cast<Unsigned>(std::lround(std::clamp(share, 0.0F, 1.0F) * full));
        });
        std::memcpy(&bytes[at], parts.data(), sizeof parts);
    }
}

void apply_meshopt_filter(const Json& filter, std::vector<std::uint8_t>& bytes, std::size_t stride) {
    const std::string_view name = filter.text("NONE");
    const std::size_t count = bytes.size() / stride;
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (name == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (name == "COLOR" && (stride == 4 || stride == 8)) {
        (stride == 4 ? decode_colours<std::uint8_t> : decode_colours<std::uint16_t>)(bytes);
    } else if (name != "NONE") {
        filter.fail("is no filter for elements of this size");
    }
}

} // namespace

std::vector<std::uint8_t> decode_meshopt(const Json& spec, std::span<const std::uint8_t> packed) {
    const std::size_t count = spec["count"].count();
    const std::size_t stride = spec["byteStride"].count();
    const std::string_view mode = spec["mode"].text();
    const bool attributes = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0;
    const bool indices = (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    if (!attributes && !indices) {
        spec.fail("its mode, stride and count do not go together");
    }
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") {
        decode = meshopt_decodeIndexBuffer;
    } else if (mode == "INDICES") {
        decode = meshopt_decodeIndexSequence;
    } else if (!packed.empty() && packed[0] == attributes_version_1) {
        decode = decode_attributes_1;
    }
    std::vector<std::uint8_t> bytes(count * stride);
    if (count == 0 || decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0) {
        spec.fail("the compressed data is damaged");
    }
    apply_meshopt_filter(spec["filter"], bytes, stride);
    return bytes;
}

} // namespace sinew::gltf
