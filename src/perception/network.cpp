// The same layers as training/network.py: Vaswani and others, "Attention is all you need" (2017), with each head's
// attention falling off with a distance, after Press and others, "Train short, test long" (2022).
#include "perception/network.h"

#include "perception/kernels.h"
#include "perception/stored_weights.h"
#include "platform/fail.h"

#include <Eigen/Core>

#include <algorithm>
#include <limits>
#include <memory>
#include <numbers>

namespace sinew::perception {
namespace {

constexpr std::size_t state_width = 96;
constexpr std::size_t hidden_width = 192;
constexpr std::size_t head_width = state_width / attention_heads;
constexpr std::size_t layer_count = 5;
constexpr std::size_t patch_outputs = region_count + 16;
constexpr float offset_unit = 0.2F;
constexpr float spread_shift = -3;
constexpr float no_least = std::numeric_limits<float>::lowest();

using Rows = std::vector<Row>;
using Halves = std::span<const std::uint16_t>;

/// Takes the first of `halves`.
std::vector<float> take_numbers(Halves& halves, std::size_t count) {
    if (halves.size() < count) {
        fail(ErrorKind::failed, "Sinew was built with a weights.bin that is too short for its network");
    }
    std::vector<float> numbers(count);
    std::ranges::transform(halves.first(count), numbers.begin(), [](std::uint16_t bits) {
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
    });
    halves = halves.subspan(count);
    return numbers;
}

auto numbers_of(Row& row) {
    return Eigen::Map<Eigen::Array<float, patch_count, 1>, Eigen::Aligned16>(row.data());
}

struct Linear {
    std::vector<float> matrix; ///< By rows.
    std::vector<float> bias;

    Linear(Halves& halves, std::size_t inputs, std::size_t outputs)
        : matrix(take_numbers(halves, outputs * inputs)), bias(take_numbers(halves, outputs)) {}

    void add_to(Rows& sums, const Rows& values, float least = no_least) const {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            numbers_of(sums[i]) += bias[i];
        }
        add_product(sums, {matrix.data(), values.size()}, values, least);
    }

    [[nodiscard]] Rows operator()(const Rows& values, float least = no_least) const {
        Rows result(bias.size());
        add_to(result, values, least);
        return result;
    }
};

struct Perceptron {
    Linear first;
    Linear second;

    Perceptron(Halves& halves, std::size_t inputs, std::size_t outputs)
        : first(halves, inputs, hidden_width), second(halves, hidden_width, outputs) {}

    [[nodiscard]] Rows operator()(const Rows& values) const { return second(first(values, 0)); }
};

Rows layer_norm(Rows values) {
    Row means{};
    for (Row& row : values) {
        numbers_of(means) += numbers_of(row) * (1.0F / state_width);
    }
    Row squares{};
    for (Row& row : values) {
        numbers_of(row) -= numbers_of(means);
        numbers_of(squares) += numbers_of(row).square();
    }
    const auto scales = (numbers_of(squares) / float{state_width} + 1e-5F).sqrt().inverse().eval();
    for (Row& row : values) {
        numbers_of(row) *= scales;
    }
    return values;
}

struct AttentionLayer {
    Linear spread;
    Linear gather;
    Perceptron think;

    explicit AttentionLayer(Halves& halves)
        : spread(halves, state_width, 3 * state_width), gather(halves, state_width, state_width),
          think(halves, state_width, state_width) {}

    void apply(const Input& input, Rows& state) const {
        Rows mixed = spread(layer_norm(state));
        for (Row& query : std::span(mixed).first(state_width)) {
            numbers_of(query) *= 1 / std::sqrt(float{head_width});
        }
        Rows seen(state_width);
        Rows attention(patch_count); // A row for each patch that is looked at. The biases are symmetric.
        for (std::size_t head = 0; head < attention_heads; ++head) {
            const auto rows = [&](std::size_t which) {
                return std::span(mixed).subspan(which * state_width + head * head_width, head_width);
            };
            for (std::size_t i = 0; i < patch_count; ++i) {
                std::copy_n(&input.biases[head][i * patch_count], patch_count, attention[i].begin());
            }
            add_product(attention, {rows(1)[0].data(), 1, patch_count}, rows(0), no_least);
            softmax(attention);
            add_product(std::span(seen).subspan(head * head_width, head_width), {rows(2)[0].data(), patch_count},
                        attention, no_least);
        }
        gather.add_to(state, seen);
        think.second.add_to(state, think.first(layer_norm(state), 0));
    }
};

std::vector<AttentionLayer> take_layers(Halves& halves) {
    std::vector<AttentionLayer> layers;
    while (layers.size() < layer_count) {
        layers.emplace_back(halves);
    }
    return layers;
}

struct Network {
    Perceptron embed;
    std::vector<AttentionLayer> layers;
    Perceptron per_patch;
    Perceptron per_body;

    explicit Network(Halves halves)
        : embed(halves, feature_count, state_width), layers(take_layers(halves)),
          per_patch(halves, state_width, patch_outputs), per_body(halves, state_width, kind_count + stance_count) {}
};

/// The up and the front of the 24 turns that keep the axes, and of four slanting headings.
std::vector<std::array<glm::vec3, 2>> known_stances() {
    std::vector<std::array<glm::vec3, 2>> stances;
    const auto axis = [](int i) { return glm::mat3(i % 2 == 0 ? 1.0F : -1.0F)[i / 2]; };
    for (int i = 0; i < 36; ++i) {
        if (glm::dot(axis(i / 6), axis(i % 6)) == 0) {
            stances.push_back({axis(i / 6), axis(i % 6)});
        }
    }
    for (const float quarters : {0.5F, 1.5F, 2.5F, 3.5F}) {
        const float heading = quarters * std::numbers::pi_v<float> / 2;
        stances.push_back({axis(2), glm::vec3(std::sin(heading), 0, std::cos(heading))});
    }
    return stances;
}

template <std::size_t count>
std::array<float, count> column_of(std::span<const Row> rows, std::size_t patch) {
    std::array<float, count> column{};
    std::ranges::transform(rows.first(count), column.begin(), [patch](const Row& row) { return row[patch]; });
    return column;
}

Vote vote_of(const Patch& patch, const std::array<float, patch_outputs>& outputs, const glm::mat3& from_frame,
             float size) {
    Vote vote{.point = patch.point};
    std::copy_n(outputs.begin(), region_count, vote.regions.shares.begin());
    for (std::size_t k = 0; k < vote.marks.size(); ++k) {
        const float* offset = &outputs[region_count + 3 * k];
        vote.marks[k] = patch.point + from_frame * glm::vec3(offset[0], offset[1], offset[2]) * (offset_unit * size);
        vote.spreads[k] = size * std::exp(std::clamp(outputs[region_count + 12 + k] + spread_shift, -6.0F, 0.0F));
    }
    return vote;
}

} // namespace

float Answer::likelihood(const glm::vec3& up, const glm::vec3& front) const {
    static const std::vector<std::array<glm::vec3, 2>> known = known_stances();
    const auto nearest = std::ranges::max_element(known, {}, [&](const std::array<glm::vec3, 2>& stance) {
        return glm::dot(stance[0], to_frame * up) + glm::dot(stance[1], to_frame * front);
    });
    return stances[nearest - known.begin()];
}

Answer ask_network(const Patches& patches, const Input& input, const glm::mat3& to_frame) {
    static const Network network(stored_weights());
    Rows features(feature_count);
    for (std::size_t i = 0; i < features.size(); ++i) {
        std::ranges::transform(input.features, features[i].begin(), [i](const auto& patch) { return patch[i]; });
    }
    Rows state = network.embed(features);
    for (const AttentionLayer& layer : network.layers) {
        layer.apply(input, state);
    }
    state = layer_norm(std::move(state));

    Answer answer{.to_frame = to_frame};
    Rows outputs = network.per_patch(state);
    softmax(std::span(outputs).first(region_count));
    for (std::size_t i = 0; i < patch_count; ++i) {
        answer.votes.push_back(
            vote_of(patches.patches[i], column_of<patch_outputs>(outputs, i), glm::transpose(to_frame), input.size));
    }
    for (Row& row : state) { // Each patch now stands for the whole body.
        row.fill(numbers_of(row).mean());
    }
    Rows whole = network.per_body(state);
    softmax(std::span(whole).first(kind_count));
    softmax(std::span(whole).last(stance_count));
    answer.kinds = column_of<kind_count>(whole, 0);
    std::ranges::transform(std::span(whole).last(stance_count), answer.stances.begin(),
                           [](const Row& row) { return std::log(row[0]); });
    return answer;
}

Answer ask_network(std::span<const glm::vec3> cloud, const glm::mat3& to_frame) {
    const auto patches = std::make_unique<Patches>(); // Both are too large for a thread's stack.
    const auto input = std::make_unique<Input>();
    cut_patches(cloud, *patches);
    describe_patches(*patches, to_frame, *input);
    return ask_network(*patches, *input, to_frame);
}

} // namespace sinew::perception
