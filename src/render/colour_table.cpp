#include "render/colour_table.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::drawing {
namespace {

constexpr unsigned mix_hash_bits = 19;

std::uint32_t packed(const std::uint8_t* rgb) {
    return rgb[0] | (static_cast<std::uint32_t>(rgb[1]) << 8U) | (static_cast<std::uint32_t>(rgb[2]) << 16U);
}

glm::ivec3 unpacked(std::uint32_t colour) {
    return {colour & 255U, (colour >> 8U) & 255U, colour >> 16U};
}

struct Swatch {
    glm::ivec3 colour;
    double weight;
};

struct Moments {
    glm::dvec3 sum{0.0};
    double weight = 0;

    /// How much of the summed squares the mean accounts for.
    [[nodiscard]] double explained() const { return glm::dot(sum, sum) / weight; }
};

/// Some swatches, and the cut that serves them best.
struct Box {
    std::span<Swatch> swatches;
    Moments whole{};
    double gain = 0;
    int axis = 0;
    int last_below = 0;
};

std::vector<Swatch> swatches_of(std::span<const Picture> samples) {
    constexpr std::size_t most_pixels = 1U << 19U;
    std::vector<std::uint32_t> pixels;
    for (const Picture& picture : samples) {
        const std::size_t step = (picture.rgba.size() / 4 * samples.size() / most_pixels) | 1U;
        for (std::size_t at = 0; at < picture.rgba.size(); at += 4 * step) {
            if (picture.rgba[at + 3] >= 128) {
                pixels.push_back(packed(&picture.rgba[at]));
            }
        }
    }
    std::sort(pixels.begin(), pixels.end());
    std::vector<Swatch> swatches;
    for (auto run = pixels.begin(); run != pixels.end();) {
        const auto end = std::upper_bound(run, pixels.end(), *run);
        swatches.push_back({unpacked(*run), static_cast<double>(end - run)});
        run = end;
    }
    return swatches;
}

Box measured(std::span<Swatch> swatches) {
    Box box{swatches};
    std::array<std::array<Moments, 256>, 3> slices{};
    const auto add = [](Moments& to, const Moments& more) { to = {to.sum + more.sum, to.weight + more.weight}; };
    for (const Swatch& swatch : swatches) {
        const Moments own{glm::dvec3(swatch.colour) * swatch.weight, swatch.weight};
        add(box.whole, own);
        for (int axis = 0; axis < 3; ++axis) {
            add(slices[axis][swatch.colour[axis]], own);
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        Moments below;
        for (int value = 0; value < 255; ++value) {
            add(below, slices[axis][value]);
            const Moments above{box.whole.sum - below.sum, box.whole.weight - below.weight};
            const bool cuts = below.weight > 0 && above.weight > 0;
            const double gain = cuts ? below.explained() + above.explained() - box.whole.explained() : 0;
            if (gain > box.gain) {
                box = {swatches, box.whole, gain, axis, value};
            }
        }
    }
    return box;
}

/// Bayer's 8 x 8 matrix: from 0 to 63.
unsigned bayer_threshold(unsigned x, unsigned y) {
    unsigned threshold = 0;
    for (unsigned bit = 0; bit < 3; ++bit) {
        threshold = (threshold << 2U) | ((((x ^ y) >> bit) & 1U) << 1U) | ((y >> bit) & 1U);
    }
    return threshold;
}

} // namespace

ColourTable::ColourTable(std::span<const Picture> samples) : mixes_(std::size_t{1} << mix_hash_bits) {
    std::vector<Swatch> swatches = swatches_of(samples);
    if (swatches.empty()) {
        swatches.push_back({glm::ivec3(0), 1});
    }
    std::vector<Box> boxes{measured(swatches)};
    while (boxes.size() < clear) {
        Box& best =
            *std::max_element(boxes.begin(), boxes.end(), [](const Box& a, const Box& b) { return a.gain < b.gain; });
        if (best.gain == 0) {
            break;
        }
        const std::span<Swatch> all = best.swatches;
        const auto middle = std::partition(all.begin(), all.end(), [&best](const Swatch& swatch) {
            return swatch.colour[best.axis] <= best.last_below;
        });
        best = measured({all.begin(), middle});
        boxes.push_back(measured({middle, all.end()}));
    }
    for (const Box& box : boxes) {
        const glm::vec<3, std::uint8_t> mean(box.whole.sum / box.whole.weight + 0.5);
        colours_.push_back({mean.r, mean.g, mean.b});
    }
}

ColourTable::Mix ColourTable::mix_for(std::uint32_t colour) const {
    constexpr float grain_cost = 0.03F; // Of the pair's squared distance, against the squared error of their mix.
    const auto entry = [this](std::size_t i) { return glm::vec3(colours_[i][0], colours_[i][1], colours_[i][2]); };
    const glm::vec3 wanted(unpacked(colour));
    Mix mix{colour};
    float least = 1e9F;
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        if (const float error = glm::dot(wanted - entry(i), wanted - entry(i)); error < least) {
            least = error;
            mix.first = static_cast<std::uint8_t>(i);
        }
    }
    const glm::vec3 nearest = entry(mix.first);
    const glm::vec3 missing = wanted - nearest;
    const float plain_error = least;
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        const glm::vec3 step = entry(i) - nearest;
        const float span = glm::dot(step, step);
        if (grain_cost * span >= least || glm::dot(step, missing) <= 0) {
            continue;
        }
        const float share = glm::dot(step, missing) / span;
        if (const float cost = plain_error + (grain_cost - share * share) * span; cost < least) {
            least = cost;
            mix.second = static_cast<std::uint8_t>(i);
            mix.share = static_cast<std::uint8_t>(std::lround(64 * share));
        }
    }
    return mix;
}

std::vector<std::uint8_t> ColourTable::indices(const Picture& picture) {
    std::vector<std::uint8_t> result(picture.rgba.size() / 4);
    std::size_t at = 0;
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x, ++at) {
            const std::uint32_t colour = packed(&picture.rgba[4 * at]);
            Mix& mix = mixes_[(colour * 0x9E3779B1U) >> (32 - mix_hash_bits)];
            if (mix.colour != colour) {
                mix = mix_for(colour);
            }
            const std::uint8_t dithered = bayer_threshold(x, y) < mix.share ? mix.second : mix.first;
            result[at] = picture.rgba[4 * at + 3] < 128 ? clear : dithered;
        }
    }
    return result;
}

} // namespace sinew::drawing
