#include "rigging/weights/field.h"

#include "platform/parallel.h"

#include <algorithm>

namespace sinew::weights {

void Mixture::add(std::uint16_t joint, float weight) {
    if (!(weight > 0)) {
        return;
    }
    for (JointWeight& sum : sums_) {
        if (sum.joint == joint) {
            sum.weight += weight;
            return;
        }
    }
    sums_.push_back({joint, weight});
}

void Mixture::add(const VertexWeights& weights, float share) {
    for (const JointWeight& entry : weights) {
        add(entry.joint, entry.weight * share);
    }
}

void Mixture::add(const Soup& soup, const Field& field, const SurfacePoint& point, float share) {
    for (int i = 0; i < 3; ++i) {
        add(field[soup.triangles[point.triangle][i]], point.shares[i] * share);
    }
}

VertexWeights Mixture::take() {
    std::sort(sums_.begin(), sums_.end(), [](const JointWeight& a, const JointWeight& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    VertexWeights weights;
    weights.count = std::min(sums_.size(), weights.slots.size());
    std::copy_n(sums_.begin(), weights.count, weights.begin());
    float total = 0;
    for (const JointWeight& entry : weights) {
        total += entry.weight;
    }
    for (JointWeight& entry : weights) {
        entry.weight /= total;
    }
    sums_.clear();
    return weights;
}

Field refine(const Soup& fine, std::span<const std::uint32_t> proxy_vertex_of, const Soup& proxy, const Field& field) {
    const Groups corners = corners_by_vertex(proxy);
    Field refined(fine.points.size());
    parallel_for(refined.size(), 4096, [&](std::size_t begin, std::size_t end) {
        Mixture mixture;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const std::uint32_t cluster = proxy_vertex_of[vertex];
            refined[vertex] = field[cluster];
            if (fine.points[vertex] == proxy.points[cluster] || corners[cluster].empty()) {
                continue;
            }
            SurfacePoint best;
            for (const std::uint32_t corner : corners[cluster]) {
                const SurfacePoint next = closest_on_triangle(proxy, corner / 3, fine.points[vertex]);
                best = next.distance < best.distance ? next : best;
            }
            mixture.add(proxy, field, best);
            refined[vertex] = mixture.take();
        }
    });
    return refined;
}

VertexWeights pruned(const VertexWeights& weights, int limit, float faintest) {
    constexpr float fade = 4; // The last joint that is kept fades out over the last quarter of its lead.
    const auto most = static_cast<std::size_t>(limit);
    const float cut = std::max(faintest, weights.count > most ? weights.slots[most].weight : 0.0F);
    VertexWeights kept;
    float total = 0;
    for (const JointWeight& entry : weights) {
        if (entry.weight > cut) {
            kept.slots[kept.count++] = {
                entry.joint, std::min({entry.weight, 2 * (entry.weight - faintest), fade * (entry.weight - cut)})};
            total += kept.slots[kept.count - 1].weight;
        }
    }
    for (JointWeight& entry : kept) {
        entry.weight /= total;
    }
    return kept.count > 0 ? kept : VertexWeights{{JointWeight{weights.slots[0].joint, 1}}, 1};
}

} // namespace sinew::weights
