// A bounding volume hierarchy, for casting rays at triangles and finding the nearest of them. Its tolerances suit a
// soup whose box has a diagonal of about 1.
#pragma once

#include "geometry/soup.h"

namespace sinew {

struct SurfacePoint {
    std::uint32_t triangle = no_index;
    glm::vec3 shares{0.0F};                                  ///< Barycentric coordinates.
    float distance = std::numeric_limits<float>::infinity(); ///< From where the search began.
};

struct Crossing : SurfacePoint {
    bool leaving = false; ///< The line meets the triangle from behind.
};

[[nodiscard]] inline glm::vec3 place_of(const Soup& soup, const SurfacePoint& point) {
    const Triangle& corners = soup.triangles[point.triangle];
    return point.shares.x * soup.points[corners[0]] + point.shares.y * soup.points[corners[1]] +
           point.shares.z * soup.points[corners[2]];
}

[[nodiscard]] SurfacePoint closest_on_triangle(const Soup& soup, std::uint32_t triangle, const glm::vec3& point);

class TriangleTree {
public:
    /// `soup` must outlive the tree.
    explicit TriangleTree(const Soup& soup);
    TriangleTree(const Soup& soup, std::vector<std::uint32_t> triangles);

    [[nodiscard]] bool empty() const { return triangles_.empty(); }

    /// The tree must not be empty.
    [[nodiscard]] SurfacePoint closest(const glm::vec3& point) const;

    /// Sets `found` to where the line from `from` to `to` crosses the triangles, in order. One through an edge or a
    /// vertex is listed once.
    void crossings(const glm::vec3& from, const glm::vec3& to, std::vector<Crossing>& found) const;

private:
    static constexpr std::size_t ways = 4;
    using Lanes = std::array<float, ways>;

    /// Four boxes side by side. Each holds `count` triangles from `first` on, or where that is 0, the branch `first`.
    /// Where both are 0, it is empty.
    struct Branch {
        std::array<std::array<Lanes, 3>, 2> sides{}; ///< The low and the high ones, by axis.
        std::array<std::uint32_t, ways> first{};
        std::array<std::uint32_t, ways> count{};
    };
    struct Item;
    struct Line;

    /// Adds a branch for `items`, and returns its box.
    Bounds grow(std::span<Item> items);
    void find_closest(const Branch& branch, const glm::vec3& point, SurfacePoint& best) const;
    void find_crossings(const Branch& branch, const Line& line, std::vector<Crossing>& found) const;

    const Soup* soup_;
    std::vector<std::uint32_t> triangles_;
    std::vector<Branch> branches_;
};

} // namespace sinew
