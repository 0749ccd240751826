#include "geometry/triangle_tree.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sinew {
namespace {

constexpr std::uint32_t leaf_triangles = 4;
constexpr float rounding = 2e-6F;   ///< Points closer than this are one.
constexpr float edge_slack = 1e-4F; ///< A share of a triangle, so that no ray slips between two.

std::vector<std::uint32_t> every_triangle(const Soup& soup) {
    std::vector<std::uint32_t> all(soup.triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

/// Cuts the items across the middle of their longest side.
template <typename Item>
std::array<std::span<Item>, 2> halves_of(std::span<Item> items) {
    if (items.size() <= leaf_triangles) {
        return {items, {}};
    }
    Bounds box;
    for (const Item& item : items) {
        box.add(item.centre);
    }
    const glm::vec3 spread = box.size();
    const int axis = spread.x > std::max(spread.y, spread.z) ? 0 : (spread.y > spread.z ? 1 : 2);
    const float middle = box.centre()[axis];
    std::size_t below = 0;
    for (Item& item : items) { // A partition without branches.
        const bool is_below = item.centre[axis] < middle;
        std::swap(item, items[below]);
        below += is_below ? 1 : 0;
    }
    below = below == 0 || below == items.size() ? items.size() / 2 : below;
    return {items.first(below), items.subspan(below)};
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
        if (parts[(i + 2) % 3] > 0) { // The point lies on the inner side of this edge.
            continue;
        }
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

struct TriangleTree::Item {
    glm::vec3 centre{0.0F};
    std::uint32_t triangle = 0;
};

struct TriangleTree::Line {
    glm::vec3 from{0.0F};
    glm::vec3 way{0.0F};
    glm::vec3 inverse_way{0.0F};
    std::array<std::size_t, 3> enters_by{}; ///< Which side of a box, along each axis.
};

TriangleTree::TriangleTree(const Soup& soup) : TriangleTree(soup, every_triangle(soup)) {}

TriangleTree::TriangleTree(const Soup& soup, std::vector<std::uint32_t> triangles)
    : soup_(&soup), triangles_(std::move(triangles)) {
    std::vector<Item> items(triangles_.size());
    std::ranges::transform(triangles_, items.begin(), [&](std::uint32_t triangle) {
        return Item{centroid(soup, soup.triangles[triangle]), triangle};
    });
    triangles_.clear();
    branches_.reserve(items.size() / 4 + 1);
    grow(items);
}

Bounds TriangleTree::grow(std::span<Item> items) {
    const std::size_t index = branches_.size();
    branches_.emplace_back();
    Branch branch;
    Bounds whole;
    std::size_t way = 0;
    for (const std::span<Item> half : halves_of(items)) {
        for (const std::span<Item> quarter : halves_of(half)) {
            Bounds box;
            if (quarter.size() > leaf_triangles) {
                branch.first[way] = static_cast<std::uint32_t>(branches_.size());
                box = grow(quarter);
            } else {
                branch.first[way] = quarter.empty() ? 0 : static_cast<std::uint32_t>(triangles_.size());
                branch.count[way] = static_cast<std::uint32_t>(quarter.size());
                for (const Item& item : quarter) {
                    triangles_.push_back(item.triangle);
                    std::ranges::for_each(soup_->triangles[item.triangle],
                                          [&](std::uint32_t vertex) { box.add(soup_->points[vertex]); });
                }
            }
            for (int axis = 0; axis < 3; ++axis) {
                branch.sides[0][axis][way] = box.min[axis] - rounding;
                branch.sides[1][axis][way] = box.max[axis] + rounding;
            }
            whole = {glm::min(whole.min, box.min), glm::max(whole.max, box.max)};
            ++way;
        }
    }
    branches_[index] = branch;
    return whole;
}

void TriangleTree::find_closest(const Branch& branch, const glm::vec3& point, SurfacePoint& best) const {
    Lanes squares{};
    for (int axis = 0; axis < 3; ++axis) {
        const float at = point[axis];
        for (std::size_t way = 0; way < ways; ++way) {
            const float gap = std::max(branch.sides[0][axis][way] - at, at - branch.sides[1][axis][way]);
            squares[way] += 0.25F * (gap + std::abs(gap)) * (gap + std::abs(gap));
        }
    }
    while (true) {
        const std::size_t left = squares[1] < squares[0] ? 1 : 0;
        const std::size_t right = squares[3] < squares[2] ? 3 : 2;
        const std::size_t way = squares[right] < squares[left] ? right : left;
        if (!(squares[way] < best.distance * best.distance)) {
            return;
        }
        squares[way] = std::numeric_limits<float>::infinity();
        for (std::uint32_t i = 0; i < branch.count[way]; ++i) {
            const SurfacePoint next = closest_on_triangle(*soup_, triangles_[branch.first[way] + i], point);
            best = next.distance < best.distance ? next : best;
        }
        if (branch.count[way] == 0 && branch.first[way] != 0) {
            find_closest(branches_[branch.first[way]], point, best);
        }
    }
}

SurfacePoint TriangleTree::closest(const glm::vec3& point) const {
    SurfacePoint best;
    find_closest(branches_[0], point, best);
    return best;
}

void TriangleTree::find_crossings(const Branch& branch, const Line& line, std::vector<Crossing>& found) const {
    Lanes enters{};
    Lanes leaves{1, 1, 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
        const Lanes& first = branch.sides[line.enters_by[axis]][axis];
        const Lanes& last = branch.sides[1 - line.enters_by[axis]][axis];
        const float from = line.from[axis];
        const float inverse = line.inverse_way[axis];
        for (std::size_t way = 0; way < ways; ++way) {
            const float in = (first[way] - from) * inverse;
            const float out = (last[way] - from) * inverse;
            enters[way] = in < enters[way] ? enters[way] : in;
            leaves[way] = leaves[way] < out ? leaves[way] : out;
        }
    }
    unsigned met = 0;
    for (std::size_t way = 0; way < ways; ++way) {
        met |= (enters[way] <= leaves[way] ? 1U : 0U) << way;
    }
    for (; met != 0; met &= met - 1) {
        const int way = std::countr_zero(met);
        for (std::uint32_t i = 0; i < branch.count[way]; ++i) {
            cross_triangle(*soup_, triangles_[branch.first[way] + i], line.from, line.way, found);
        }
        if (branch.count[way] == 0 && branch.first[way] != 0) {
            find_crossings(branches_[branch.first[way]], line, found);
        }
    }
}

void TriangleTree::crossings(const glm::vec3& from, const glm::vec3& to, std::vector<Crossing>& found) const {
    found.clear();
    Line line{from, to - from};
    for (int axis = 0; axis < 3; ++axis) {
        line.inverse_way[axis] = std::abs(line.way[axis]) > 1e-20F ? 1 / line.way[axis] : 1e20F;
        line.enters_by[axis] = line.inverse_way[axis] < 0 ? 1 : 0;
    }
    find_crossings(branches_[0], line, found);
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
