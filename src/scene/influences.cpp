#include "scene/influences.h"

#include "platform/fail.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sinew {
namespace {

/// Adds up repeats of a joint and drops what has no weight. Returns what remains, strongest first.
std::span<JointWeight> merged(std::span<JointWeight> weights) {
    std::size_t count = 0;
    for (const JointWeight next : weights) {
        if (!(next.weight > 0) || !std::isfinite(next.weight)) {
            continue;
        }
        const std::span<JointWeight> kept = weights.first(count);
        if (const auto same = std::ranges::find(kept, next.joint, &JointWeight::joint); same != kept.end()) {
            same->weight = std::min(same->weight + next.weight, std::numeric_limits<float>::max());
        } else {
            weights[count++] = next;
        }
    }
    std::ranges::sort(weights.first(count), [](const JointWeight& a, const JointWeight& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    return weights.first(count);
}

double total_weight(std::span<const JointWeight> weights) {
    double sum = 0;
    for (const JointWeight& entry : weights) {
        sum += entry.weight;
    }
    return sum;
}

void check_influence_limit(int limit) {
    if (limit < 1 || limit > 8) {
        fail(ErrorKind::bad_argument, "a vertex can have 1 to 8 influences, not {}", limit);
    }
}

} // namespace

VertexWeights vertex_weights(const Primitive& primitive, std::size_t vertex) {
    VertexWeights list;
    for (const std::vector<Influences>* set : {&primitive.influences, &primitive.extra_influences}) {
        for (int slot = 0; slot < 4 && !set->empty(); ++slot) {
            if (const Influences& four = (*set)[vertex]; four.weights[slot] > 0) {
                list.slots[list.count++] = {four.joints[slot], four.weights[slot]};
            }
        }
    }
    return list;
}

float set_influences(Primitive& primitive, std::size_t vertex, std::span<JointWeight> weights, int limit) {
    check_influence_limit(limit);
    const std::span<const JointWeight> all = merged(weights);
    const std::span<const JointWeight> kept = all.first(std::min(all.size(), static_cast<std::size_t>(limit)));
    const double sum = total_weight(kept);

    std::array<Influences, 2> sets{};
    sets[0].weights[0] = 1;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const auto weight = static_cast<float>(kept[i].weight / sum);
        sets[i / 4].joints[i % 4] = weight > 0 ? kept[i].joint : 0;
        sets[i / 4].weights[static_cast<int>(i % 4)] = weight;
    }
    const std::size_t count = std::max({primitive.positions.size(), primitive.influences.size(), vertex + 1});
    primitive.influences.resize(count);
    primitive.influences[vertex] = sets[0];
    if (kept.size() > 4 || !primitive.extra_influences.empty()) {
        primitive.extra_influences.resize(count);
        primitive.extra_influences[vertex] = sets[1];
    }
    return kept.size() == all.size() ? 0.0F : static_cast<float>(1 - sum / total_weight(all));
}

float limit_influences(Scene& scene, int limit) {
    check_influence_limit(limit);
    float largest_loss = 0;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            for (std::size_t vertex = 0; vertex < primitive.influences.size(); ++vertex) {
                if (VertexWeights list = vertex_weights(primitive, vertex); std::cmp_greater(list.count, limit)) {
                    largest_loss = std::max(largest_loss, set_influences(primitive, vertex, list, limit));
                }
            }
            if (limit <= 4) {
                primitive.extra_influences = {};
            }
        }
    }
    return largest_loss;
}

} // namespace sinew
