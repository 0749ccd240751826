#include "formats/polygons.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// Tests that a polygon may cost for each of its corners before the rest of it becomes a fan. Outlines of text and
/// maps need a few dozen.
constexpr std::int64_t steps_per_corner = 1000;
constexpr std::size_t blockers_per_leaf = 8;

/// Twice the signed area: positive where a, b, c turn left.
double turn_of(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

} // namespace

std::span<const std::uint32_t> Triangulator::triangulate(std::span<const glm::vec3> corners) {
    static constexpr std::array<std::uint32_t, 6> from_first{0, 1, 2, 0, 2, 3};
    static constexpr std::array<std::uint32_t, 6> from_second{0, 1, 3, 1, 2, 3};
    if (corners.size() <= 3) {
        return {from_first.data(), corners.size() == 3 ? 3U : 0U};
    }
    if (corners.size() == 4) {
        return cuts_from_first(corners[0], corners[1], corners[2], corners[3]) ? from_first : from_second;
    }
    flatten(corners);
    triangles_.clear();
    blockers_.clear();
    for (std::uint32_t i = 0; i < ring_.size(); ++i) {
        if (turn(i) <= 0) {
            blockers_.push_back({i, 0});
        }
    }
    const std::uint32_t hub = blockers_.empty() ? 0 : clip_ears();
    for (std::uint32_t i = ring_[hub].next; ring_[i].next != hub; i = ring_[i].next) {
        triangles_.insert(triangles_.end(), {hub, i, ring_[i].next});
    }
    return triangles_;
}

/// Drops the axis that the polygon faces most, so that it runs counter-clockwise in the other two.
void Triangulator::flatten(std::span<const glm::vec3> corners) {
    const glm::dvec3 origin = corners[0];
    glm::dvec3 normal(0.0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(glm::dvec3(corners[i - 1]) - origin, glm::dvec3(corners[i]) - origin);
    }
    const glm::dvec3 size = glm::abs(normal);
    const int wider = size.x > size.y ? 0 : 1;
    const int facing = size.z >= size[wider] ? 2 : wider;
    const int u = (facing + (normal[facing] < 0 ? 2 : 1)) % 3;
    const int v = 3 - facing - u;
    const bool finite = std::isfinite(size.x + size.y + size.z); // Sorting must meet no NaN.

    const auto count = static_cast<std::uint32_t>(corners.size());
    ring_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const glm::dvec2 point = finite ? glm::dvec2(corners[i][u], corners[i][v]) : glm::dvec2(0.0);
        ring_[i] = {point, i == 0 ? count - 1 : i - 1, i + 1 == count ? 0 : i + 1, false};
    }
}

void Triangulator::build_tree(std::span<Blocker> range) const {
    if (range.size() <= blockers_per_leaf) {
        return;
    }
    glm::dvec2 low = ring_[range[0].corner].point;
    glm::dvec2 high = low;
    for (const Blocker& blocker : range) {
        low = (glm::min)(low, ring_[blocker.corner].point);
        high = (glm::max)(high, ring_[blocker.corner].point);
    }
    const int axis = high.x - low.x >= high.y - low.y ? 0 : 1;
    const std::size_t middle = range.size() / 2;
    std::nth_element(range.data(), range.data() + middle, range.data() + range.size(),
                     [&](Blocker a, Blocker b) { return ring_[a.corner].point[axis] < ring_[b.corner].point[axis]; });
    range[middle].axis = axis;
    build_tree(range.first(middle));
    build_tree(range.subspan(middle + 1));
}

double Triangulator::turn(std::uint32_t corner) const {
    const Corner& at = ring_[corner];
    return turn_of(ring_[at.previous].point, at.point, ring_[at.next].point);
}

/// A copy of one of the ear's own corners does not block it: a polygon with a hole has two such at its bridge.
bool Triangulator::blocks(std::uint32_t corner, const Ear& ear) const {
    const glm::dvec2& point = ring_[corner].point;
    return !ring_[corner].clipped && turn_of(ear[2], ear[0], point) >= 0 && turn_of(ear[0], ear[1], point) >= 0 &&
           turn_of(ear[1], ear[2], point) >= 0 && point != ear[0] && point != ear[1] && point != ear[2];
}

bool Triangulator::any_blocks(std::span<const Blocker> range, const Ear& ear) {
    --steps_left_;
    if (range.size() <= blockers_per_leaf) {
        return std::any_of(range.begin(), range.end(), [&](Blocker blocker) { return blocks(blocker.corner, ear); });
    }
    const std::size_t middle = range.size() / 2;
    const auto [corner, axis] = range[middle];
    const double split = ring_[corner].point[axis];
    const auto [low, high] = std::minmax({ear[0][axis], ear[1][axis], ear[2][axis]});
    return blocks(corner, ear) || (low <= split && any_blocks(range.first(middle), ear)) ||
           (high >= split && any_blocks(range.subspan(middle + 1), ear));
}

bool Triangulator::is_ear(std::uint32_t corner) {
    const Corner& at = ring_[corner];
    return turn(corner) > 0 && !any_blocks(blockers_, {ring_[at.previous].point, at.point, ring_[at.next].point});
}

/// Clips until a triangle is left or the steps run out, and returns a corner of what remains.
std::uint32_t Triangulator::clip_ears() {
    build_tree(blockers_);
    steps_left_ = steps_per_corner * static_cast<std::int64_t>(ring_.size());
    std::uint32_t corner = 0;
    std::size_t misses = 0;
    for (std::size_t left = ring_.size(); left > 3 && --steps_left_ > 0;) {
        // After a lap without an ear, a corner of no area will do; after two laps, any corner.
        const Corner& at = ring_[corner];
        const bool repeated = at.point == ring_[at.next].point || ring_[at.previous].point == ring_[at.next].point;
        if (repeated || misses >= 2 * left || (misses >= left ? turn(corner) == 0 : is_ear(corner))) {
            clip(corner);
            corner = ring_[at.next].next; // Skipping one keeps the ears small.
            misses = 0;
            --left;
        } else {
            corner = at.next;
            ++misses;
        }
    }
    return corner;
}

void Triangulator::clip(std::uint32_t corner) {
    Corner& at = ring_[corner];
    triangles_.insert(triangles_.end(), {at.previous, corner, at.next});
    ring_[at.previous].next = at.next;
    ring_[at.next].previous = at.previous;
    at.clipped = true;
}

} // namespace sinew
