#include "quality/winding.h"

#include "quality/tuning.h"

#include <numeric>

namespace sinew::quality {
namespace {

using Lanes = std::array<float, WindingTree::lanes>;

/// Adds the solid angle of each disc, as seen from each point.
void add_angles(std::span<const Disc> discs, const std::array<Lanes, 3>& points, float softness, Lanes& out) {
    Lanes sums = out;
    for (const auto& [centre, area] : discs) {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const float x = centre.x - points[0][i];
            const float y = centre.y - points[1][i];
            const float z = centre.z - points[2][i];
            const float squared = x * x + y * y + z * z + softness;
            sums[i] += (x * area.x + y * area.y + z * area.z) / (squared * std::sqrt(squared));
        }
    }
    out = sums;
}

} // namespace

WindingTree::WindingTree(std::span<const glm::vec3> centres, std::span<const Index> groups, float softness)
    : order_(centres.size()), softness_(softness) {
    std::iota(order_.begin(), order_.end(), 0U);
    std::ranges::stable_sort(order_, {}, [groups](std::uint32_t disc) { return groups[disc]; });
    for (std::uint32_t begin = 0, end = 0; begin < order_.size(); begin = end) {
        while (end < order_.size() && groups[order_[end]] == groups[order_[begin]]) {
            ++end;
        }
        split(centres, begin, end, groups[order_[begin]]);
    }
}

void WindingTree::split(std::span<const glm::vec3> centres, std::uint32_t begin, std::uint32_t end, Index group) {
    const std::size_t branch = branches_.size();
    branches_.push_back({.begin = begin, .end = end, .group = group});
    if (end - begin > tuning::winding::leaf) {
        const std::span<std::uint32_t> discs = std::span(order_).subspan(begin, end - begin);
        Bounds box;
        for (const std::uint32_t disc : discs) {
            box.add(centres[disc]);
        }
        const glm::vec3 size = box.size();
        const int axis = size.x > std::max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
        std::ranges::stable_sort(discs, {}, [&](std::uint32_t disc) { return centres[disc][axis]; });
        split(centres, begin, (begin + end) / 2, group);
        split(centres, (begin + end) / 2, end, group);
    }
    branches_[branch].after = static_cast<std::uint32_t>(branches_.size());
}

void WindingTree::fit(std::vector<Disc> discs) {
    discs_ = std::move(discs);
    for (std::size_t i = branches_.size(); i-- > 0;) {
        Branch& branch = branches_[i];
        Disc sum;
        Bounds box;
        if (branch.after == i + 1) {
            for (std::size_t disc = branch.begin; disc < branch.end; ++disc) {
                sum = {sum.centre + discs_[disc].centre, sum.area + discs_[disc].area};
                box.add(discs_[disc].centre);
            }
        }
        for (std::size_t below = i + 1; below < branch.after; below = branches_[below].after) {
            const Branch& child = branches_[below];
            sum = {sum.centre + child.whole.centre * static_cast<float>(child.end - child.begin),
                   sum.area + child.whole.area};
            box = {glm::min(box.min, child.box.min), glm::max(box.max, child.box.max)};
        }
        branch.whole = {sum.centre / static_cast<float>(branch.end - branch.begin), sum.area};
        branch.box = box;
    }
}

std::array<float, WindingTree::lanes> WindingTree::windings(std::span<const glm::vec3> points, Index without) const {
    std::array<Lanes, 3> places{};
    Bounds box;
    for (std::size_t i = 0; i < lanes; ++i) {
        const glm::vec3& point = points[std::min(i, points.size() - 1)];
        box.add(point);
        for (int axis = 0; axis < 3; ++axis) {
            places[axis][i] = point[axis];
        }
    }
    Lanes sums{};
    for (std::size_t i = 0; i < branches_.size();) {
        const Branch& branch = branches_[i];
        const glm::vec3 gap = branch.whole.centre - glm::clamp(branch.whole.centre, box.min, box.max);
        const glm::vec3 reach = tuning::winding::far_off * (branch.box.max - branch.box.min);
        if (without != none && branch.group == without) {
            i = branch.after;
        } else if (glm::dot(gap, gap) > glm::dot(reach, reach)) {
            add_angles({&branch.whole, 1}, places, softness_, sums);
            i = branch.after;
        } else if (branch.after == ++i) {
            add_angles(std::span(discs_).subspan(branch.begin, branch.end - branch.begin), places, softness_, sums);
        }
    }
    for (float& sum : sums) {
        sum = std::abs(sum) / (4 * pi);
    }
    return sums;
}

} // namespace sinew::quality
