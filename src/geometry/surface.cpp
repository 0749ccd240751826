#include "geometry/surface.h"

#include "geometry/directions.h"

#include <algorithm>

namespace sinew {
namespace {

constexpr float least_area = 1e-10F;

/// Sorts the triangles on the way: by counting their first vertices, and then the few that begin alike.
void drop_repeats(Soup& soup) {
    std::vector<std::uint32_t> firsts;
    for (Triangle& triangle : soup.triangles) {
        const auto [a, b, c] = triangle;
        triangle = {std::min({a, b, c}), std::clamp(c, std::min(a, b), std::max(a, b)), std::max({a, b, c})};
        firsts.push_back(triangle[0]);
    }
    const Groups groups(firsts, soup.points.size());
    std::vector<Triangle> sorted;
    sorted.reserve(firsts.size());
    for (std::size_t vertex = 0; vertex < soup.points.size(); ++vertex) {
        for (const std::uint32_t triangle : groups[vertex]) {
            sorted.push_back(soup.triangles[triangle]);
        }
        std::sort(sorted.end() - std::ssize(groups[vertex]), sorted.end());
    }
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    soup.triangles = std::move(sorted);
}

/// The edge that leaves corner `corner % 3` of triangle `corner / 3`.
std::pair<std::uint32_t, std::uint32_t> edge_from(const Soup& soup, std::uint32_t corner) {
    return {soup.triangles[corner / 3][corner % 3], soup.triangles[corner / 3][(corner + 1) % 3]};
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
