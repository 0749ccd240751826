#include "rigging/weights/field.h"

#include "platform/parallel.h"

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

/// A joint that has all of a bone's weight at this share of the way along it.
using Knot = std::pair<float, Index>;

void add_between_knots(std::span<const Knot> knots, float along, float weight, Mixture& mixture) {
    const auto after = std::upper_bound(knots.begin() + 1, knots.end() - 1, Knot(along, none));
    const float share =
        glm::clamp((along - after[-1].first) / std::max(after->first - after[-1].first, 1e-6F), 0.0F, 1.0F);
    mixture.add(after[-1].second, (1 - share) * weight);
    mixture.add(after->second, share * weight);
}

} // namespace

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
        std::vector<Knot> joints;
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
            if (const auto& [bone, joints] = knots[entry.joint]; bone != nullptr) {
                add_between_knots(joints, closest_share(*bone, soup.points[vertex]), entry.weight, mixture);
            } else {
                mixture.add(entry.joint, entry.weight);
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
