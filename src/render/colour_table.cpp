#include "render/colour_table.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sinew::drawing {
namespace {

int squared_length(const glm::ivec3& v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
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
    struct Count {
        std::uint32_t colour = 0;
        std::uint32_t pixels = 0;
    };
    std::vector<Count> runs;
    for (const Picture& picture : samples) {
        const std::size_t step = (picture.rgba.size() / 4 * samples.size() / most_pixels) | 1U;
        for (std::size_t at = 0; at < picture.rgba.size(); at += 4 * step) {
            if (picture.rgba[at + 3] < 128) {
                continue;
            }
            if (const std::uint32_t colour = ColourTable::packed(&picture.rgba[at]);
                runs.empty() || runs.back().colour != colour) {
                runs.push_back({colour});
            }
            ++runs.back().pixels;
        }
    }
    // A radix sort, one channel at a time.
    std::vector<Count> sorted(runs.size());
    for (const unsigned shift : {0U, 8U, 16U}) {
        std::array<std::size_t, 256> starts{};
        for (const Count& run : runs) {
            ++starts[run.colour >> shift & 255U];
        }
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
        for (const Count& run : runs) {
            sorted[starts[run.colour >> shift & 255U]++] = run;
        }
        runs.swap(sorted);
    }
    std::vector<Swatch> swatches;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (i == 0 || runs[i].colour != runs[i - 1].colour) {
            swatches.push_back({unpacked(runs[i].colour), 0});
        }
        swatches.back().weight += runs[i].pixels;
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
            if (slices[axis][value].weight == 0) {
                continue;
            }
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
    for (std::uint32_t from = 0; from < colours_.size(); ++from) {
        std::vector<std::uint32_t>& others = neighbours_.emplace_back();
        for (std::uint32_t to = 0; to < colours_.size(); ++to) {
            if (to != from) {
                others.push_back(static_cast<std::uint32_t>(squared_length(entry(to) - entry(from))) << 8U | to);
            }
        }
        std::ranges::sort(others);
    }
    for (unsigned at = 0; at < 64; ++at) {
        thresholds_[at / 8][at % 8] = static_cast<std::uint8_t>(bayer_threshold(at % 8, at / 8));
    }
}

glm::ivec3 ColourTable::entry(std::size_t index) const {
    return {colours_[index][0], colours_[index][1], colours_[index][2]};
}

ColourTable::Mix ColourTable::mix_for(std::uint32_t colour) {
    constexpr float grain_cost = 0.03F; // Of the pair's squared distance, against the squared error of their mix.
    const glm::ivec3 wanted = unpacked(colour);
    // An entry that beats a guess is at most twice as far from it as the colour is (Orchard, "A fast nearest-neighbor
    // search algorithm", 1991). Of two that are as near, the first wins, whatever the guess was.
    Mix mix{colour, last_nearest_};
    int plain_error = squared_length(wanted - entry(mix.first));
    for (std::size_t next = 0; next < neighbours_[mix.first].size();) {
        const std::uint32_t neighbour = neighbours_[mix.first][next++];
        if (static_cast<int>(neighbour >> 8U) > 4 * plain_error) {
            break;
        }
        const auto other = static_cast<std::uint8_t>(neighbour);
        if (const int error = squared_length(wanted - entry(other));
            std::pair(error, other) < std::pair(plain_error, mix.first)) {
            plain_error = error;
            mix.first = other;
            next = 0;
        }
    }
    last_nearest_ = mix.first;
    const glm::ivec3 nearest = entry(mix.first);
    const glm::vec3 missing(wanted - nearest);
    auto least = static_cast<float>(plain_error);
    for (const std::uint32_t neighbour : neighbours_[mix.first]) {
        const auto span = static_cast<float>(neighbour >> 8U);
        if (grain_cost * span >= least) {
            break;
        }
        const auto other = static_cast<std::uint8_t>(neighbour);
        const float along = glm::dot(glm::vec3(entry(other) - nearest), missing);
        const float share = along > 0 ? along / span : 0;
        if (const float cost = static_cast<float>(plain_error) + (grain_cost - share * share) * span; cost < least) {
            least = cost;
            mix.second = other;
            mix.share = static_cast<std::uint8_t>(std::lround(64 * share));
        }
    }
    return mix;
}

} // namespace sinew::drawing
