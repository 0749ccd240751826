#include "rigging/weights/field.h"

#include "platform/parallel.h"

#include <algorithm>

namespace sinew::rigging::weights {

void Mixture::add(Index joint, float weight) {
    if (!(weight > 0)) {
        return;
    }
    for (JointWeight& sum : sums_) {
        if (sum.joint == joint) {
            sum.weight += weight;
            return;
        }
    }
    sums_.push_back({static_cast<std::uint16_t>(joint), weight});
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

void share_with_twists(const Soup& soup, const Body& body, const std::vector<bool>& deforms,
                       std::span<const Segment> bones, Field& field) {
    struct Knots {
        const Segment* bone = nullptr;
        std::vector<std::pair<float, Index>> joints; ///< Each has all of the weight at its share of the way.
    };
    std::vector<Knots> knots(deforms.size());
    for (Index joint = 0; joint < body.skeleton.size(); ++joint) {
        const auto bone = std::ranges::find(bones, twisted_bone(body.skeleton, joint), &Segment::joint);
        if (deforms[joint] && bone != bones.end()) {
            knots[bone->joint].bone = &*bone;
            knots[bone->joint].joints.emplace_back(closest_share(*bone, body.skeleton.at(joint)), joint);
        }
    }
    for (auto& [bone, joints] : knots) {
        if (bone != nullptr) { // The bone itself keeps its head, or its tail where a twist joint has the head.
            const bool head_taken = std::ranges::min(joints).first < tuning::bones::twist_margin;
            joints.emplace_back(head_taken ? 1.0F : 0.0F, bone->joint);
            std::ranges::sort(joints);
        }
    }
    Mixture mixture;
    const auto is_shared = [&](const JointWeight& entry) { return knots[entry.joint].bone != nullptr; };
    for (std::size_t vertex = 0; vertex < field.size(); ++vertex) {
        if (std::ranges::none_of(field[vertex], is_shared)) {
            continue;
        }
        for (const JointWeight& entry : field[vertex]) {
            const auto& [bone, joints] = knots[entry.joint];
            const float along = bone == nullptr ? 0 : closest_share(*bone, soup.points[vertex]);
            const auto after = std::ranges::upper_bound(joints, along, {}, &std::pair<float, Index>::first);
            if (after == joints.begin() || after == joints.end()) {
                mixture.add(joints.empty() ? entry.joint : (after == joints.end() ? joints.back() : *after).second,
                            entry.weight);
            } else {
                const float share = (along - after[-1].first) / (after->first - after[-1].first);
                mixture.add(after[-1].second, (1 - share) * entry.weight);
                mixture.add(after->second, share * entry.weight);
            }
        }
        field[vertex] = mixture.take();
    }
}

VertexWeights pruned(const VertexWeights& weights, int limit, float faintest) {
    const auto most = static_cast<std::size_t>(limit);
    const float cut = std::max(faintest, weights.count > most ? weights.slots[most].weight : 0.0F);
    VertexWeights kept;
    float total = 0;
    for (const JointWeight& entry : weights) {
        if (entry.weight > cut) {
            kept.slots[kept.count++] = {entry.joint, std::min({entry.weight, 2 * (entry.weight - faintest),
                                                               tuning::solving::fade * (entry.weight - cut)})};
            total += kept.slots[kept.count - 1].weight;
        }
    }
    for (JointWeight& entry : kept) {
        entry.weight /= total;
    }
    return kept.count > 0 ? kept : only(weights.slots[0].joint);
}

} // namespace sinew::rigging::weights
