#include "geometry/soup.h"

namespace sinew {

Groups corners_by_vertex(const Soup& soup) {
    std::vector<std::uint32_t> vertices;
    vertices.reserve(3 * soup.triangles.size());
    for (const Triangle& triangle : soup.triangles) {
        vertices.insert(vertices.end(), triangle.begin(), triangle.end());
    }
    return {vertices, soup.points.size()};
}

Labels connected_pieces(const Soup& soup) {
    DisjointSets sets(soup.points.size());
    for (const Triangle& triangle : soup.triangles) {
        sets.join(triangle[0], triangle[1]);
        sets.join(triangle[0], triangle[2]);
    }
    return sets.labels();
}

Merged merge_vertices(const Soup& soup, Labels groups) {
    std::vector<glm::dvec4> sums(groups.count, glm::dvec4(0));
    for (std::size_t vertex = 0; vertex < soup.points.size(); ++vertex) {
        sums[groups.of[vertex]] += glm::dvec4(soup.points[vertex], 1);
    }
    Soup merged;
    merged.points.reserve(sums.size());
    for (const glm::dvec4& sum : sums) {
        merged.points.emplace_back(sum / sum.w);
    }
    for (const Triangle& triangle : soup.triangles) {
        const Triangle moved{groups.of[triangle[0]], groups.of[triangle[1]], groups.of[triangle[2]]};
        if (moved[0] != moved[1] && moved[1] != moved[2] && moved[2] != moved[0]) {
            merged.triangles.push_back(moved);
        }
    }
    return {std::move(merged), std::move(groups.of)};
}

} // namespace sinew
