#include "geometry/surface.h"

#include "geometry/directions.h"

#include <algorithm>

namespace sinew {
namespace {

constexpr float least_area = 1e-10F;

using Triple = std::array<std::uint32_t, 3>;

/// Sorts what begins with a vertex: by counting those, and then the few that begin alike.
void sort_by_vertex(std::vector<Triple>& items, std::size_t vertices) {
    std::vector<std::uint32_t> firsts(items.size());
    std::ranges::transform(items, firsts.begin(), [](const Triple& item) { return item[0]; });
    const Groups groups(firsts, vertices);
    std::vector<Triple> sorted;
    sorted.reserve(items.size());
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        for (const std::uint32_t item : groups[vertex]) {
            sorted.push_back(items[item]);
        }
        std::sort(sorted.end() - std::ssize(groups[vertex]), sorted.end(), [](const Triple& a, const Triple& b) {
            return (std::uint64_t{a[1]} << 32U | a[2]) < (std::uint64_t{b[1]} << 32U | b[2]);
        });
    }
    items = std::move(sorted);
}

void drop_repeats(Soup& soup) {
    std::vector<Triangle>& triangles = soup.triangles;
    for (Triangle& triangle : triangles) {
        const auto [a, b, c] = triangle;
        triangle = {std::min({a, b, c}), std::clamp(c, std::min(a, b), std::max(a, b)), std::max({a, b, c})};
    }
    sort_by_vertex(triangles, soup.points.size());
    triangles.erase(std::unique(triangles.begin(), triangles.end()), triangles.end());
}

/// The edge that leaves corner `corner % 3` of triangle `corner / 3`.
std::pair<std::uint32_t, std::uint32_t> edge_from(const Soup& soup, std::uint32_t corner) {
    return {soup.triangles[corner / 3][corner % 3], soup.triangles[corner / 3][(corner + 1) % 3]};
}

/// For each corner's edge, the one other corner with that edge, or `no_index`.
std::vector<std::uint32_t> opposite_edges(const Soup& soup) {
    std::vector<Triple> edges(3 * soup.triangles.size());
    for (std::uint32_t corner = 0; corner < edges.size(); ++corner) {
        const auto [from, to] = edge_from(soup, corner);
        edges[corner] = {std::min(from, to), std::max(from, to), corner};
    }
    sort_by_vertex(edges, soup.points.size());
    std::vector<std::uint32_t> opposite(edges.size(), no_index);
    for (std::size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
        while (end < edges.size() && edges[end][0] == edges[begin][0] && edges[end][1] == edges[begin][1]) {
            ++end;
        }
        if (end - begin == 2) {
            opposite[edges[begin][2]] = edges[begin + 1][2];
            opposite[edges[begin + 1][2]] = edges[begin][2];
        }
    }
    return opposite;
}

/// The triangles that can be reached from `seed`. Each one's `sides` becomes 1 if it is wound like the seed, else -1.
std::vector<std::uint32_t> grow_patch(const Soup& soup, std::span<const std::uint32_t> opposite, std::uint32_t seed,
                                      std::vector<float>& sides) {
    std::vector<std::uint32_t> patch{seed};
    sides[seed] = 1;
    for (std::size_t next = 0; next < patch.size(); ++next) {
        const std::uint32_t triangle = patch[next];
        for (std::uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
            if (const std::uint32_t other = opposite[corner]; other != no_index && sides[other / 3] == 0) {
                sides[other / 3] =
                    edge_from(soup, corner) == edge_from(soup, other) ? -sides[triangle] : sides[triangle];
                patch.push_back(other / 3);
            }
        }
    }
    return patch;
}

/// The signed volume between a patch and the point behind it. For a closed patch, that is its own volume.
double volume_behind(const Soup& soup, std::span<const std::uint32_t> patch, std::span<const float> sides,
                     const std::function<glm::vec3(const glm::vec3&)>& behind) {
    Bounds box;
    for (const std::uint32_t triangle : patch) {
        box.add(centroid(soup, soup.triangles[triangle]));
    }
    const glm::vec3 apex = behind(box.centre());
    double volume = 0;
    for (const std::uint32_t triangle : patch) {
        const Triangle& corners = soup.triangles[triangle];
        volume += sides[triangle] * glm::dot(area_vector(soup, corners), centroid(soup, corners) - apex);
    }
    return volume;
}

void wind_outwards(Soup& soup, const std::function<glm::vec3(const glm::vec3&)>& behind) {
    const std::vector<std::uint32_t> opposite = opposite_edges(soup);
    std::vector<float> sides(soup.triangles.size());
    for (std::uint32_t seed = 0; seed < sides.size(); ++seed) {
        if (sides[seed] != 0) {
            continue;
        }
        const std::vector<std::uint32_t> patch = grow_patch(soup, opposite, seed, sides);
        const bool inside_out = volume_behind(soup, patch, sides, behind) < 0;
        for (const std::uint32_t triangle : patch) {
            if ((sides[triangle] < 0) != inside_out) {
                std::swap(soup.triangles[triangle][1], soup.triangles[triangle][2]);
            }
        }
    }
}

/// Angle-weighted normals, and the mixed Voronoi areas of Meyer et al. 2003. Neither depends on how a quad was split.
void measure_vertices(Surface& surface) {
    surface.normals.assign(surface.points.size(), glm::vec3(0));
    surface.areas.assign(surface.points.size(), least_area);
    for (const Triangle& triangle : surface.triangles) {
        const glm::vec3 facing = area_vector(surface, triangle);
        const float area = glm::length(facing);
        if (!(area > least_area)) {
            continue;
        }
        glm::vec3 dots;
        glm::vec3 squares; // Of the edge opposite each corner.
        for (int i = 0; i < 3; ++i) {
            const glm::vec3 u = surface.points[triangle[(i + 1) % 3]] - surface.points[triangle[i]];
            const glm::vec3 v = surface.points[triangle[(i + 2) % 3]] - surface.points[triangle[i]];
            dots[i] = glm::dot(u, v);
            squares[i] = glm::dot(u - v, u - v);
        }
        const bool obtuse = std::min({dots.x, dots.y, dots.z}) < 0;
        const glm::vec3 halves = dots * squares / (16 * area);
        for (int i = 0; i < 3; ++i) {
            surface.normals[triangle[i]] += facing / area * std::atan2(2 * area, dots[i]);
            const float obtuse_share = dots[i] < 0 ? area / 2 : area / 4;
            surface.areas[triangle[i]] += obtuse ? obtuse_share : halves[(i + 1) % 3] + halves[(i + 2) % 3];
        }
    }
    for (glm::vec3& normal : surface.normals) {
        normal = unit_or(normal, glm::vec3(0));
    }
}

} // namespace

Bounds piece_box(const Surface& surface, std::size_t piece) {
    Bounds box;
    for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
        box.add(surface.points[vertex]);
    }
    return box;
}

void set_pieces(Surface& surface, Labels pieces) {
    surface.pieces = std::move(pieces);
    surface.piece_vertices = Groups(surface.pieces.of, surface.pieces.count);
    surface.piece_areas.assign(surface.pieces.count, 0);
    surface.piece_sizes.resize(surface.pieces.count);
    for (std::size_t piece = 0; piece < surface.pieces.count; ++piece) {
        for (const std::uint32_t vertex : surface.piece_vertices[piece]) {
            surface.piece_areas[piece] += surface.areas[vertex];
        }
        surface.piece_sizes[piece] = glm::length(piece_box(surface, piece).size());
    }
}

Surface make_surface(Soup soup, const std::function<glm::vec3(const glm::vec3&)>& behind) {
    drop_repeats(soup);
    wind_outwards(soup, behind);
    Surface surface{std::move(soup)};
    measure_vertices(surface);
    set_pieces(surface, connected_pieces(surface));
    return surface;
}

} // namespace sinew
