#include "finishing/seams.h"

#include "geometry/point_grid.h"

#include <algorithm>
#include <cmath>

namespace sinew::finishing {
namespace {

constexpr float same_rim = 1e-5F; ///< Of the scene's size: the rounding of two meshes' own coordinates.
constexpr float least_fold =
    0.25F; ///< Of the texture's density along an edge. With less across it, it is seen edge-on.
constexpr std::size_t widest_fan = 64; ///< Triangles about one vertex. More are a pole, which has no two sides.

/// Whether the texture runs the same way from the edge `a` `b` into the triangles on both its sides.
bool folds_at(const Soup& soup, std::span<const glm::vec2> uv, std::uint32_t a, std::uint32_t b,
              const std::array<std::uint32_t, 2>& tips) {
    const glm::vec3 edge = soup.points[b] - soup.points[a];
    const auto away = [&](std::uint32_t tip) {
        const glm::vec3 out = soup.points[tip] - soup.points[a];
        const float along = glm::dot(out, edge) / glm::dot(edge, edge);
        return (uv[tip] - uv[a] - along * (uv[b] - uv[a])) / glm::length(out - along * edge);
    };
    const float least = least_fold * glm::distance(uv[a], uv[b]) / glm::length(edge);
    return glm::dot(away(tips[0]), away(tips[1])) > least * least;
}

/// For each vertex, a bit if the texture lies face up in some of its triangles, and another if face down.
constexpr std::uint8_t both_faces = 3;
std::vector<std::uint8_t> texture_faces(const Soup& soup, std::span<const glm::vec2> uv) {
    std::vector<std::uint8_t> faces(soup.points.size(), 0);
    for (const Triangle& triangle : soup.triangles) {
        const glm::vec2 s = uv[triangle[1]] - uv[triangle[0]];
        const glm::vec2 t = uv[triangle[2]] - uv[triangle[0]];
        const float area = s.x * t.y - s.y * t.x;
        for (const std::uint32_t vertex : triangle) {
            faces[vertex] |= (area > 0 ? 1U : 0U) | (area < 0 ? 2U : 0U);
        }
    }
    return faces;
}

/// The corners about a vertex, grouped by the folds between them. Without a fold, no group.
Labels sides_of(const Soup& soup, std::span<const glm::vec2> uv, std::span<const std::uint32_t> fan) {
    const auto vertex = [&](std::size_t i, std::uint32_t step) {
        return soup.triangles[fan[i] / 3][(fan[i] + step) % 3];
    };
    DisjointSets sides(fan.size());
    bool folds = false;
    for (std::uint32_t i = 0; i < fan.size(); ++i) {
        for (std::uint32_t k = 0; k < fan.size(); ++k) {
            if (vertex(i, 1) != vertex(k, 2)) {
                continue;
            }
            // From its lower end, so that both ends judge an edge alike.
            const std::uint32_t low = std::min(vertex(i, 0), vertex(i, 1));
            if (folds_at(soup, uv, low, std::max(vertex(i, 0), vertex(i, 1)), {vertex(i, 2), vertex(k, 1)})) {
                folds = true;
            } else {
                sides.join(i, k);
            }
        }
    }
    return folds ? sides.labels() : Labels();
}

} // namespace

std::vector<std::vector<bool>> shared_rims(std::span<const PlacedSoup> meshes) {
    struct RimPoint {
        std::size_t mesh;
        std::size_t vertex;
        const glm::mat4* instance;
    };
    std::vector<std::vector<bool>> shared;
    std::vector<RimPoint> owners;
    std::vector<glm::vec3> points;
    float size = 0;
    for (const auto& [soup, placements] : meshes) {
        const std::vector<bool> rim = meshes.size() > 1 || placements.size() > 1 ? on_rim(soup) : std::vector<bool>();
        for (std::size_t vertex = 0; vertex < rim.size(); ++vertex) {
            for (std::size_t i = 0; rim[vertex] && i < placements.size(); ++i) {
                if (const glm::vec3 point = placements[i] * glm::vec4(soup.points[vertex], 1);
                    std::isfinite(glm::length(point))) {
                    owners.push_back({shared.size(), vertex, &placements[i]});
                    size = std::max(size, glm::length(points.emplace_back(point)));
                }
            }
        }
        shared.emplace_back(soup.points.size(), false);
    }
    const float radius = same_rim * size;
    if (!std::isnormal(radius)) {
        return shared;
    }
    PointGrid grid(points, radius);
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        grid.add(point);
    }
    for (std::size_t point = 0; point < points.size(); ++point) {
        const RimPoint& own = owners[point];
        const auto of_another = [&](std::uint32_t other) { return owners[other].instance != own.instance; };
        if (grid.nearest(points[point], radius, of_another) != no_index) {
            shared[own.mesh][own.vertex] = true;
        }
    }
    return shared;
}

std::vector<std::uint32_t> split_folds(Soup& soup, std::span<const glm::vec2> texcoords) {
    const std::vector<std::uint8_t> faces = texture_faces(soup, texcoords);
    std::vector<std::uint32_t> originals;
    if (std::ranges::find(faces, both_faces) == faces.end()) {
        return originals;
    }
    const Soup whole = soup;
    const Groups fans = corners_by_vertex(whole);
    for (std::uint32_t vertex = 0; vertex < faces.size(); ++vertex) {
        const std::span<const std::uint32_t> fan = fans[vertex];
        const Labels sides =
            faces[vertex] == both_faces && fan.size() <= widest_fan ? sides_of(whole, texcoords, fan) : Labels();
        const auto before_copies = static_cast<std::uint32_t>(soup.points.size() - 1);
        for (std::size_t side = 1; side < sides.count; ++side) {
            soup.points.push_back(whole.points[vertex]);
            originals.push_back(vertex);
        }
        for (std::size_t i = 0; i < sides.of.size(); ++i) {
            soup.triangles[fan[i] / 3][fan[i] % 3] = sides.of[i] == 0 ? vertex : before_copies + sides.of[i];
        }
    }
    return originals;
}

} // namespace sinew::finishing
