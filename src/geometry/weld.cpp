#include "geometry/weld.h"

#include "geometry/point_grid.h"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

constexpr float seam_width = 1e-4F;   ///< Copies of a vertex lie this close, even after rounding in a text file.
constexpr float crack_share = 0.2F;   ///< Of the edges beside it. A narrower gap between two pieces is a crack.
constexpr float widest_crack = 3e-3F; ///< Less than the gap between two fingers.

constexpr float widest_proxy_cell = 0.01F; ///< About a finger's width.

/// Whether triangles do not close around each vertex: somewhere an edge has not exactly two of them.
std::vector<bool> border_vertices(const Soup& soup) {
    const std::vector<std::uint32_t> opposite = opposite_edges(soup);
    std::vector<std::uint8_t> needed(soup.points.size(), 3); // Triangles, to close around it.
    std::vector<bool> border(soup.points.size());
    std::size_t edge = 0;
    for_each_edge(soup, [&](std::uint32_t from, std::uint32_t to) {
        needed[from] -= needed[from] > 0 ? 1 : 0;
        if (opposite[edge++] == no_index && from != to) {
            border[from] = border[to] = true;
        }
    });
    for (std::size_t vertex = 0; vertex < border.size(); ++vertex) {
        if (needed[vertex] > 0) {
            border[vertex] = true;
        }
    }
    return border;
}

/// The same once vertices on the `old_border` have been merged, which changes nothing further than a triangle away.
std::vector<bool> border_after(const Merged& merged, const std::vector<bool>& old_border, const Soup& old_soup) {
    std::vector<std::uint8_t> changed(merged.soup.points.size());
    for (std::size_t vertex = 0; vertex < old_border.size(); ++vertex) {
        changed[merged.vertex_of[vertex]] |= old_border[vertex] ? 1U : 0U;
    }
    for (const Triangle& triangle : old_soup.triangles) {
        if (old_border[triangle[0]] || old_border[triangle[1]] || old_border[triangle[2]] ||
            triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) {
            for (const std::uint32_t vertex : triangle) {
                changed[merged.vertex_of[vertex]] = 1;
            }
        }
    }
    Soup around{merged.soup.points, {}};
    std::ranges::copy_if(merged.soup.triangles, std::back_inserter(around.triangles), [&](const Triangle& triangle) {
        return (changed[triangle[0]] | changed[triangle[1]] | changed[triangle[2]]) != 0;
    });
    std::vector<bool> border = border_vertices(around);
    for (std::size_t vertex = 0; vertex < border.size(); ++vertex) {
        border[vertex] = border[vertex] && changed[vertex] != 0;
    }
    return border;
}

Merged close_seams(const Soup& soup, const std::vector<bool>& border) {
    DisjointSets copies(soup.points.size());
    PointGrid firsts(soup.points, seam_width);
    for (std::uint32_t vertex = 0; vertex < border.size(); ++vertex) {
        if (!border[vertex]) {
            continue;
        }
        const std::uint32_t first = firsts.nearest(soup.points[vertex], seam_width, [](std::uint32_t) { return true; });
        if (first == no_index) {
            firsts.add(vertex);
        } else {
            copies.join(first, vertex);
        }
    }
    return merge_vertices(soup, copies.labels());
}

/// How wide a crack may be at each vertex: 0 away from a border.
std::vector<float> crack_widths(const Soup& soup, const std::vector<bool>& border) {
    std::vector<float> widths(soup.points.size());
    for (const Triangle& triangle : soup.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            if (!border[triangle[i]]) {
                continue;
            }
            const glm::vec3& point = soup.points[triangle[i]];
            const float edge = std::min(glm::distance(point, soup.points[triangle[(i + 1) % 3]]),
                                        glm::distance(point, soup.points[triangle[(i + 2) % 3]]));
            float& width = widths[triangle[i]];
            width = std::min(width > 0 ? width : widest_crack, crack_share * edge);
        }
    }
    return widths;
}

/// Vertices in exactly one place are copies, unless they lie within two separate surfaces.
DisjointSets exact_copies(const Soup& soup, const Labels& pieces, std::span<const float> widths) {
    const std::vector<std::uint32_t> firsts = first_copies(soup.points);
    DisjointSets copies(firsts.size());
    for (std::uint32_t vertex = 0; vertex < firsts.size(); ++vertex) {
        const std::uint32_t first = firsts[vertex];
        if (pieces.of[first] == pieces.of[vertex] || widths[first] > 0 || widths[vertex] > 0) {
            copies.join(first, vertex);
        }
    }
    return copies;
}

Merged close_cracks(const Soup& soup, const std::vector<bool>& border) {
    const Labels pieces = connected_pieces(soup);
    const std::vector<float> widths = crack_widths(soup, border);
    std::vector<float> sorted = widths;
    std::erase(sorted, 0.0F);
    DisjointSets copies = exact_copies(soup, pieces, widths);
    if (!sorted.empty()) {
        std::nth_element(sorted.begin(), sorted.begin() + std::ssize(sorted) / 2, sorted.end());
        const float widest = std::max(sorted[sorted.size() / 2], seam_width);
        PointGrid grid(soup.points, widest);
        for (std::uint32_t vertex = 0; vertex < widths.size(); ++vertex) {
            if (widths[vertex] == 0) {
                continue;
            }
            const glm::vec3& point = soup.points[vertex];
            const std::uint32_t other =
                grid.nearest(point, std::min(widths[vertex], widest), [&](std::uint32_t near_by) {
                    return pieces.of[near_by] != pieces.of[vertex] &&
                           glm::distance(point, soup.points[near_by]) <= widths[near_by];
                });
            copies.join(vertex, other == no_index ? vertex : other);
            grid.add(vertex);
        }
    }
    return merge_vertices(soup, copies.labels());
}

Merged cluster(const Soup& soup, std::span<const glm::vec3> cells, const std::vector<bool>& spared) {
    DisjointSets clusters(soup.points.size());
    for_each_edge(soup, [&](std::uint32_t a, std::uint32_t b) {
        if (cells[a] == cells[b] && !spared[a] && !spared[b]) {
            clusters.join(a, b);
        }
    });
    return merge_vertices(soup, clusters.labels());
}

/// The vertices around the places where a proxy has come apart, as a strap narrower than a cell does.
std::vector<bool> torn_vertices(const Soup& soup, const Merged& proxy) {
    const Labels pieces = connected_pieces(proxy.soup);
    std::vector<bool> torn_clusters(proxy.soup.points.size());
    for_each_edge(soup, [&](std::uint32_t a, std::uint32_t b) {
        if (pieces.of[proxy.vertex_of[a]] != pieces.of[proxy.vertex_of[b]]) {
            torn_clusters[proxy.vertex_of[a]] = torn_clusters[proxy.vertex_of[b]] = true;
        }
    });
    std::vector<bool> torn(soup.points.size());
    for (std::size_t vertex = 0; vertex < torn.size(); ++vertex) {
        torn[vertex] = torn_clusters[proxy.vertex_of[vertex]];
    }
    return torn;
}

} // namespace

Merged weld(const Soup& soup) {
    const std::vector<bool> border = border_vertices(soup);
    Merged seamless = close_seams(soup, border);
    Merged whole = close_cracks(seamless.soup, border_after(seamless, border, soup));
    for (std::uint32_t& vertex : seamless.vertex_of) {
        vertex = whole.vertex_of[vertex];
    }
    return {std::move(whole.soup), std::move(seamless.vertex_of)};
}

// Vertex clustering (Rossignac and Borrel 1993), but only along edges, so that two fingers in one cell stay two. An
// error-driven simplifier would serve worse: it takes the rings out of a straight limb, just where weights vary.
Merged make_proxy(const Soup& soup, std::size_t vertices) {
    if (soup.points.size() <= vertices) {
        return merge_vertices(soup, DisjointSets(soup.points.size()).labels());
    }
    double area = 0;
    for (const Triangle& triangle : soup.triangles) {
        area += glm::length(area_vector(soup, triangle));
    }
    constexpr double cells_per_square = 1.5; // A surface at a slant meets more cells than one along the grid.
    const float cell =
        std::clamp(static_cast<float>(std::sqrt(cells_per_square * area / static_cast<double>(vertices))), seam_width,
                   widest_proxy_cell);
    std::vector<glm::vec3> cells(soup.points.size());
    std::ranges::transform(soup.points, cells.begin(), [cell](const glm::vec3& p) { return glm::floor(p / cell); });
    Merged first_try = cluster(soup, cells, std::vector<bool>(soup.points.size()));
    const std::vector<bool> torn = torn_vertices(soup, first_try);
    return std::find(torn.begin(), torn.end(), true) == torn.end() ? std::move(first_try) : cluster(soup, cells, torn);
}

} // namespace sinew
