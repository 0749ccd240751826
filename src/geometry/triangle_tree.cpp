#include "geometry/triangle_tree.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

constexpr std::uint32_t leaf_triangles = 4;
constexpr float rounding = 2e-6F;   ///< Points closer than this are one.
constexpr float edge_slack = 1e-4F; ///< A share of a triangle, so that no ray slips between two.

/// Halving 2^32 triangles leaves no more than this to come back to.
using BranchStack = std::array<std::uint32_t, 40>;

std::vector<std::uint32_t> every_triangle(const Soup& soup) {
    std::vector<std::uint32_t> all(soup.triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

float squared_distance(const Bounds& box, const glm::vec3& point) {
    const glm::vec3 offset = point - glm::clamp(point, box.min, box.max);
    return glm::dot(offset, offset);
}

bool line_meets(const Bounds& box, const glm::vec3& from, const glm::vec3& inverse_way) {
    const glm::vec3 a = (box.min - from) * inverse_way;
    const glm::vec3 b = (box.max - from) * inverse_way;
    const float enters = std::max(std::max(std::min(a.x, b.x), std::min(a.y, b.y)), std::max(std::min(a.z, b.z), 0.0F));
    const float leaves = std::min(std::min(std::max(a.x, b.x), std::max(a.y, b.y)), std::min(std::max(a.z, b.z), 1.0F));
    return enters <= leaves;
}

/// Möller and Trumbore 1997.
void cross_triangle(const Soup& soup, std::uint32_t triangle, const glm::vec3& from, const glm::vec3& way,
                    std::vector<Crossing>& found) {
    const Triangle& corners = soup.triangles[triangle];
    const glm::vec3& a = soup.points[corners[0]];
    const glm::vec3 ab = soup.points[corners[1]] - a;
    const glm::vec3 ac = soup.points[corners[2]] - a;
    const glm::vec3 p = glm::cross(way, ac);
    const float determinant = glm::dot(ab, p);
    if (std::abs(determinant) < 1e-20F) {
        return;
    }
    const glm::vec3 q = glm::cross(from - a, ab);
    const glm::vec3 uvt = glm::vec3(glm::dot(from - a, p), glm::dot(way, q), glm::dot(ac, q)) / determinant;
    if (uvt.x >= -edge_slack && uvt.y >= -edge_slack && uvt.x + uvt.y <= 1 + edge_slack && uvt.z >= 0 && uvt.z <= 1) {
        found.push_back({{triangle, {1 - uvt.x - uvt.y, uvt.x, uvt.y}, uvt.z * glm::length(way)}, determinant < 0});
    }
}

} // namespace

SurfacePoint closest_on_triangle(const Soup& soup, std::uint32_t triangle, const glm::vec3& point) {
    const Triangle& corners = soup.triangles[triangle];
    const std::array<glm::vec3, 3> to{soup.points[corners[0]] - point, soup.points[corners[1]] - point,
                                      soup.points[corners[2]] - point};
    const glm::vec3 normal = glm::cross(to[1] - to[0], to[2] - to[0]);
    const glm::vec3 parts(glm::dot(normal, glm::cross(to[1], to[2] - to[1])),
                          glm::dot(normal, glm::cross(to[2], to[0] - to[2])),
                          glm::dot(normal, glm::cross(to[0], to[1] - to[0])));
    if (parts.x > 0 && parts.y > 0 && parts.z > 0) {
        const glm::vec3 shares = parts / (parts.x + parts.y + parts.z);
        return {triangle, shares, glm::length(shares.x * to[0] + shares.y * to[1] + shares.z * to[2])};
    }
    SurfacePoint best{triangle};
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 edge = to[(i + 1) % 3] - to[i];
        const float along = std::clamp(-glm::dot(to[i], edge) / std::max(glm::dot(edge, edge), 1e-30F), 0.0F, 1.0F);
        if (const float distance = glm::length(to[i] + along * edge); distance < best.distance) {
            best = {triangle, glm::vec3(0), distance};
            best.shares[i] = 1 - along;
            best.shares[(i + 1) % 3] = along;
        }
    }
    return best;
}

TriangleTree::TriangleTree(const Soup& soup) : TriangleTree(soup, every_triangle(soup)) {}

TriangleTree::TriangleTree(const Soup& soup, std::vector<std::uint32_t> triangles)
    : soup_(&soup), triangles_(std::move(triangles)) {
    std::vector<Bounds> boxes(soup.triangles.size());
    for (const std::uint32_t triangle : triangles_) {
        for (const std::uint32_t vertex : soup.triangles[triangle]) {
            boxes[triangle].add(soup.points[vertex]);
        }
    }
    if (!empty()) {
        branches_.push_back({.count = static_cast<std::uint32_t>(triangles_.size())});
        split(0, boxes);
    }
}

void TriangleTree::split(std::size_t branch, std::span<const Bounds> boxes) {
    const std::uint32_t first = branches_[branch].first;
    const std::uint32_t count = branches_[branch].count;
    const std::span<std::uint32_t> held = std::span(triangles_).subspan(first, count);
    Bounds box;
    if (count <= leaf_triangles) {
        for (const std::uint32_t triangle : held) {
            box.add(boxes[triangle].min - rounding);
            box.add(boxes[triangle].max + rounding);
        }
        branches_[branch].box = box;
        return;
    }
    for (const std::uint32_t triangle : held) {
        box.add(boxes[triangle].min + boxes[triangle].max);
    }
    const glm::vec3 spread = box.size();
    const int axis = spread.x > std::max(spread.y, spread.z) ? 0 : (spread.y > spread.z ? 1 : 2);
    std::nth_element(held.begin(), held.begin() + count / 2, held.end(), [&](std::uint32_t a, std::uint32_t b) {
        return boxes[a].min[axis] + boxes[a].max[axis] < boxes[b].min[axis] + boxes[b].max[axis];
    });
    const auto halves = static_cast<std::uint32_t>(branches_.size());
    branches_.push_back({.first = first, .count = count / 2});
    branches_.push_back({.first = first + count / 2, .count = count - count / 2});
    split(halves, boxes);
    split(halves + 1, boxes);
    box = branches_[halves].box;
    box.add(branches_[halves + 1].box.min);
    box.add(branches_[halves + 1].box.max);
    branches_[branch] = {box, halves, 0};
}

SurfacePoint TriangleTree::closest(const glm::vec3& point) const {
    SurfacePoint best;
    BranchStack stack{0};
    for (std::size_t depth = 1; depth > 0;) {
        const Branch& branch = branches_[stack[--depth]];
        if (squared_distance(branch.box, point) >= best.distance * best.distance) {
            continue;
        }
        for (std::uint32_t i = 0; i < branch.count; ++i) {
            const SurfacePoint next = closest_on_triangle(*soup_, triangles_[branch.first + i], point);
            best = next.distance < best.distance ? next : best;
        }
        if (branch.count == 0) {
            const bool first_is_nearer = squared_distance(branches_[branch.first].box, point) <
                                         squared_distance(branches_[branch.first + 1].box, point);
            stack[depth++] = branch.first + (first_is_nearer ? 1 : 0);
            stack[depth++] = branch.first + (first_is_nearer ? 0 : 1);
        }
    }
    return best;
}

void TriangleTree::crossings(const glm::vec3& from, const glm::vec3& to, std::vector<Crossing>& found) const {
    found.clear();
    const glm::vec3 way = to - from;
    glm::vec3 inverse_way;
    for (int axis = 0; axis < 3; ++axis) {
        inverse_way[axis] = std::abs(way[axis]) > 1e-20F ? 1 / way[axis] : 1e20F;
    }
    BranchStack stack{0};
    for (std::size_t depth = empty() ? 0 : 1; depth > 0;) {
        const Branch& branch = branches_[stack[--depth]];
        if (!line_meets(branch.box, from, inverse_way)) {
            continue;
        }
        for (std::uint32_t i = 0; i < branch.count; ++i) {
            cross_triangle(*soup_, triangles_[branch.first + i], from, way, found);
        }
        if (branch.count == 0) {
            stack[depth++] = branch.first;
            stack[depth++] = branch.first + 1;
        }
    }
    std::sort(found.begin(), found.end(), [](const Crossing& a, const Crossing& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.triangle < b.triangle;
    });
    const auto same = [this](const Crossing& a, const Crossing& b) {
        const Triangle& x = soup_->triangles[a.triangle];
        const Triangle& y = soup_->triangles[b.triangle];
        return a.leaving == b.leaving && b.distance - a.distance < 10 * rounding &&
               std::find_first_of(x.begin(), x.end(), y.begin(), y.end()) != x.end();
    };
    found.erase(std::unique(found.begin(), found.end(), same), found.end());
}

} // namespace sinew
