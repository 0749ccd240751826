// A bound scene's triangles as one surface that can be cut, and the way back into its primitives.
#pragma once

#include "rigging/weights/field.h"
#include "rigging/weights/placement.h"

namespace sinew::rigging::parting {

/// Here a vertex is one of the scene's, counted through its meshes and their primitives, and a point is a welded one.
struct Face {
    Triangle vertices{};            ///< From which each corner has its attributes,
    Triangle paints{};              ///< and from which a wound's has its colour.
    std::uint32_t place = no_index; ///< Its number in the primitive of its paints. A wound's has none.
};

/// In the character's unit space. Edge e runs from corner e % 3 of triangle e / 3 to the next corner.
struct WeldedSkin : Soup {
    weights::UnitSpace space{};
    std::vector<Face> faces{};             ///< For each triangle.
    weights::Field weights{};              ///< For each point, of the skin's joints.
    std::vector<bool> reweighted{};        ///< For each point.
    std::vector<std::uint32_t> point_of{}; ///< For each vertex.
    std::size_t own_points = 0;            ///< The rest were added.
    /// For each edge, the one that runs the other way, or `no_index` where there is not exactly one.
    std::vector<std::uint32_t> twins{};

    [[nodiscard]] static std::uint32_t next(std::uint32_t edge) { return edge - edge % 3 + (edge + 1) % 3; }
    [[nodiscard]] std::uint32_t start(std::uint32_t edge) const { return triangles[edge / 3][edge % 3]; }
    [[nodiscard]] std::uint32_t end(std::uint32_t edge) const { return start(next(edge)); }
    [[nodiscard]] float length(std::uint32_t edge) const {
        return glm::distance(points[start(edge)], points[end(edge)]);
    }
    [[nodiscard]] float area(std::size_t face) const { return glm::length(area_vector(*this, triangles[face])); }

    std::uint32_t add_point(const glm::vec3& place, const VertexWeights& its_weights);
    void find_twins();
};

[[nodiscard]] WeldedSkin read_skin(const Scene& scene);

/// `scene` is the one that was read.
void write_skin(const WeldedSkin& skin, Scene& scene);

} // namespace sinew::rigging::parting
