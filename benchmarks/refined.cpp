#include "refined.h"

#include <sinew/corrections.h>

#include <algorithm>
#include <unordered_map>

namespace sinew::bench {
namespace {

std::uint32_t add_point(WeldedSurface& surface, const glm::vec3& point) {
    surface.points.push_back(point);
    return static_cast<std::uint32_t>(surface.points.size() - 1);
}

void cut_in_four(WeldedSurface& surface) {
    std::unordered_map<std::uint64_t, std::uint32_t> middles;
    const auto middle = [&](std::uint32_t a, std::uint32_t b) {
        const auto [entry, is_new] = middles.try_emplace(std::uint64_t{std::min(a, b)} << 32U | std::max(a, b));
        if (is_new) {
            entry->second = add_point(surface, (surface.points[a] + surface.points[b]) / 2.0F);
        }
        return entry->second;
    };
    for (std::size_t i = 0, count = surface.triangles.size(); i < count; ++i) {
        const auto [a, b, c] = surface.triangles[i];
        const std::array inner{middle(a, b), middle(b, c), middle(c, a)};
        surface.triangles[i] = inner;
        surface.triangles.insert(surface.triangles.end(),
                                 {{a, inner[0], inner[2]}, {b, inner[1], inner[0]}, {c, inner[2], inner[1]}});
    }
}

/// Cuts triangles that are spread evenly through the list, about their centres.
void cut_in_three(WeldedSurface& surface, std::size_t cuts) {
    for (std::size_t i = 0, count = surface.triangles.size(); i < cuts; ++i) {
        const auto [a, b, c] = surface.triangles[i * count / cuts];
        const std::uint32_t centre =
            add_point(surface, (surface.points[a] + surface.points[b] + surface.points[c]) / 3.0F);
        surface.triangles[i * count / cuts] = {a, b, centre};
        surface.triangles.insert(surface.triangles.end(), {{b, c, centre}, {c, a, centre}});
    }
}

} // namespace

Scene refined(const Scene& scene, std::size_t triangles) {
    WeldedSurface surface = welded_surface(scene);
    while (3 * surface.triangles.size() < triangles) {
        cut_in_four(surface);
    }
    cut_in_three(surface, (std::max(triangles, surface.triangles.size()) - surface.triangles.size() + 1) / 2);
    Primitive primitive{.positions = std::move(surface.points)};
    for (const auto& corners : surface.triangles) {
        primitive.indices.insert(primitive.indices.end(), corners.begin(), corners.end());
    }
    return {.nodes = {{.name = "Body", .mesh = 0}}, .meshes = {{.primitives = {std::move(primitive)}}}};
}

} // namespace sinew::bench
