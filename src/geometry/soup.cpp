#include "geometry/soup.h"

#include <algorithm>
#include <bit>

namespace sinew {
namespace {

std::uint64_t position_hash(const glm::vec3& position) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // Adding zero makes -0 into +0, which compares equal to it.
        hash = (hash ^ std::bit_cast<std::uint32_t>(position[axis] + 0.0F)) * 0x9E3779B97F4A7C15ULL;
        hash ^= hash >> 32U;
    }
    return hash;
}

} // namespace

std::vector<std::uint32_t> first_copies(std::span<const glm::vec3> positions) {
    constexpr std::uint32_t vacant = ~0U;
    std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size()), vacant);
    const std::size_t mask = table.size() - 1;
    std::vector<std::uint32_t> first(positions.size());
    for (std::uint32_t i = 0; i < positions.size(); ++i) {
        std::size_t slot = position_hash(positions[i]) & mask;
        while (table[slot] != vacant && positions[table[slot]] != positions[i]) {
            slot = (slot + 1) & mask;
        }
        first[i] = table[slot] = std::min(table[slot], i);
    }
    return first;
}

Groups corners_by_vertex(const Soup& soup) {
    std::vector<std::uint32_t> vertices;
    vertices.reserve(3 * soup.triangles.size());
    for (const Triangle& triangle : soup.triangles) {
        vertices.insert(vertices.end(), triangle.begin(), triangle.end());
    }
    return {vertices, soup.points.size()};
}

std::vector<std::uint32_t> opposite_edges(const Soup& soup) {
    std::vector<std::uint32_t> lower;
    std::vector<std::uint32_t> upper;
    lower.reserve(3 * soup.triangles.size());
    upper.reserve(3 * soup.triangles.size());
    for_each_edge(soup, [&](std::uint32_t from, std::uint32_t to) {
        lower.push_back(std::min(from, to));
        upper.push_back(std::max(from, to));
    });
    const Groups edges_at(lower, soup.points.size());
    std::vector<std::uint32_t>& opposite = lower;
    std::vector<glm::uvec2> to_each(
        soup.points.size()); // How many edges lead there from the vertex at hand, and their sum.
    for (std::size_t vertex = 0; vertex < soup.points.size(); ++vertex) {
        for (const std::uint32_t edge : edges_at[vertex]) {
            to_each[upper[edge]] += glm::uvec2(1, edge);
        }
        for (const std::uint32_t edge : edges_at[vertex]) {
            opposite[edge] = to_each[upper[edge]].x == 2 ? to_each[upper[edge]].y - edge : no_index;
        }
        for (const std::uint32_t edge : edges_at[vertex]) {
            to_each[upper[edge]] = glm::uvec2(0);
        }
    }
    return lower;
}

Labels connected_pieces(const Soup& soup) {
    DisjointSets sets(soup.points.size());
    for (const Triangle& triangle : soup.triangles) {
        sets.join(triangle[0], triangle[1]);
        sets.join(triangle[0], triangle[2]);
    }
    return sets.labels();
}

/// About a vertex inside a surface, every neighbour ends one edge and starts another, so their marks cancel.
std::vector<bool> on_rim(const Soup& soup) {
    const std::vector<std::uint32_t> first = first_copies(soup.points);
    const auto mark = [&](std::uint32_t vertex) {
        const std::uint64_t mixed = (first[vertex] + 1ULL) * 0x9E3779B97F4A7C15ULL;
        return mixed ^ (mixed >> 29U);
    };
    std::vector<std::uint64_t> sums(first.size(), 0);
    for_each_edge(soup, [&](std::uint32_t from, std::uint32_t to) {
        sums[first[from]] += mark(to);
        sums[first[to]] -= mark(from);
    });
    std::vector<bool> rim(first.size());
    for (std::size_t vertex = 0; vertex < rim.size(); ++vertex) {
        rim[vertex] = sums[first[vertex]] != 0;
    }
    return rim;
}

std::vector<bool> solid_triangles(const Soup& soup) {
    const Labels pieces = connected_pieces(soup);
    std::vector<double> volumes(pieces.count);
    for (const Triangle& triangle : soup.triangles) {
        volumes[pieces.of[triangle[0]]] +=
            glm::dot(soup.points[triangle[0]] - soup.points[0], area_vector(soup, triangle));
    }
    const std::vector<bool> rim = on_rim(soup);
    for (std::size_t vertex = 0; vertex < rim.size(); ++vertex) {
        if (rim[vertex]) {
            volumes[pieces.of[vertex]] = 0;
        }
    }
    std::vector<bool> solid;
    solid.reserve(soup.triangles.size());
    for (const Triangle& triangle : soup.triangles) {
        solid.push_back(volumes[pieces.of[triangle[0]]] > 0);
    }
    return solid;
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
    merged.triangles.reserve(std::min(soup.triangles.size(), 3 * sums.size()));
    for (const Triangle& triangle : soup.triangles) {
        const Triangle moved{groups.of[triangle[0]], groups.of[triangle[1]], groups.of[triangle[2]]};
        if (moved[0] != moved[1] && moved[1] != moved[2] && moved[2] != moved[0]) {
            merged.triangles.push_back(moved);
        }
    }
    return {std::move(merged), std::move(groups.of)};
}

} // namespace sinew
