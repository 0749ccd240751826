// The same layers as training/network.py: Vaswani and others, "Attention is all you need" (2017), with each head's
// attention falling off with a distance, after Press and others, "Train short, test long" (2022).
#include "perception/network.h"

#include "perception/stored_weights.h"
#include "platform/fail.h"

#include <Eigen/Core>

#include <memory>
#include <numbers>

namespace sinew::perception {
namespace {

constexpr int state_width = 96;
constexpr int hidden_width = 192;
constexpr int head_width = state_width / attention_heads;
constexpr std::size_t layer_count = 5;
constexpr int patch_outputs = region_count + 16;
constexpr float offset_unit = 0.2F;
constexpr float spread_shift = -3;

using Columns = Eigen::MatrixXf; // One for each patch.
using Halves = std::span<const std::uint16_t>;

/// Takes the first of `halves`, which are by rows.
Eigen::MatrixXf take_matrix(Halves& halves, Eigen::Index rows, Eigen::Index columns) {
    const auto count = static_cast<std::size_t>(rows * columns);
    if (halves.size() < count) {
        fail(ErrorKind::failed, "Sinew was built with a weights.bin that is too short for its network");
    }
    Eigen::MatrixXf matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) {
        matrix(i / columns, i % columns) = static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(halves[i]));
    }
    halves = halves.subspan(count);
    return matrix;
}

struct Linear {
    Eigen::MatrixXf matrix;
    Eigen::VectorXf bias;

    Linear(Halves& halves, int inputs, int outputs)
        : matrix(take_matrix(halves, outputs, inputs)), bias(take_matrix(halves, outputs, 1)) {}

    [[nodiscard]] Columns operator()(const Columns& values) const {
        Columns result = bias.replicate(1, values.cols());
        result.noalias() += matrix * values;
        return result;
    }
};

struct Perceptron {
    Linear first;
    Linear second;

    Perceptron(Halves& halves, int inputs, int outputs)
        : first(halves, inputs, hidden_width), second(halves, hidden_width, outputs) {}

    [[nodiscard]] Columns operator()(const Columns& values) const { return second(first(values).cwiseMax(0)); }
};

Columns layer_norm(Columns values) {
    for (auto column : values.colwise()) {
        column.array() -= column.mean();
        column *= 1 / std::sqrt(column.squaredNorm() / state_width + 1e-5F);
    }
    return values;
}

/// Each column becomes probabilities. The floor keeps them from being denormal, which is slow.
void softmax(Eigen::Ref<Columns> logits) {
    for (auto column : logits.colwise()) {
        column = (column.array() - column.maxCoeff()).max(-30).exp();
        column *= 1 / column.sum();
    }
}

struct AttentionLayer {
    Linear spread;
    Linear gather;
    Perceptron think;

    explicit AttentionLayer(Halves& halves)
        : spread(halves, state_width, 3 * state_width), gather(halves, state_width, state_width),
          think(halves, state_width, state_width) {}

    void apply(const Input& input, Columns& state) const {
        const Columns mixed = spread(layer_norm(state));
        Columns seen(state_width, patch_count);
        Columns attention(patch_count, patch_count);
        for (int head = 0; head < attention_heads; ++head) {
            const auto rows = [&](int which) {
                return mixed.middleRows(which * state_width + head * head_width, head_width);
            };
            attention = Eigen::Map<const Columns>(input.biases[head].data(), patch_count, patch_count);
            attention.noalias() += (1 / std::sqrt(float{head_width})) * rows(1).transpose() * rows(0);
            softmax(attention);
            seen.middleRows(head * head_width, head_width).noalias() = rows(2) * attention;
        }
        state += gather(seen);
        state += think(layer_norm(state));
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

Vote vote_of(const Patch& patch, const float* outputs, const glm::mat3& from_frame, float size) {
    Vote vote{.point = patch.point};
    std::copy_n(outputs, region_count, vote.regions.shares.begin());
    for (std::size_t k = 0; k < vote.marks.size(); ++k) {
        const float* offset = outputs + region_count + 3 * k;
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
    Columns state = network.embed(Eigen::Map<const Columns>(input.features[0].data(), feature_count, patch_count));
    for (const AttentionLayer& layer : network.layers) {
        layer.apply(input, state);
    }
    state = layer_norm(std::move(state));

    Answer answer{.to_frame = to_frame};
    Columns outputs = network.per_patch(state);
    softmax(outputs.topRows(region_count));
    for (int i = 0; i < patch_count; ++i) {
        answer.votes.push_back(
            vote_of(patches.patches[i], outputs.col(i).data(), glm::transpose(to_frame), input.size));
    }
    Columns whole = network.per_body(state.rowwise().mean());
    softmax(whole.topRows(kind_count));
    softmax(whole.bottomRows(stance_count));
    Eigen::Map<Columns>(answer.kinds.data(), kind_count, 1) = whole.topRows(kind_count);
    Eigen::Map<Columns>(answer.stances.data(), stance_count, 1) = whole.bottomRows(stance_count).array().log();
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
