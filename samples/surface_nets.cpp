#include "surface_nets.h"

#include <meshoptimizer.h>

#include <unordered_map>

namespace sinew::samples {
namespace {

glm::ivec3 corner_offset(int corner) {
    return {corner & 1, (corner >> 1) & 1, corner >> 2};
}

/// One vertex in each grid cell that the surface crosses, and one quad across each grid edge that it crosses.
class Net {
public:
    Net(const Shape& shape, float cell) : shape_(shape), cell_(cell) {
        int side = 1;
        while (static_cast<float>(side) * cell < 2.0F) {
            side *= 2;
        }
        // Off centre by odd amounts, so that no flat face of a shape lies exactly on the grid.
        origin_ = glm::vec3(0, 0.9F, 0) - cell * (0.5F * static_cast<float>(side) + glm::vec3(0.5F, 0.37F, 0.41F));
        search(glm::ivec3(0), side);
    }

    [[nodiscard]] const std::vector<glm::vec3>& positions() const { return positions_; }

    [[nodiscard]] std::vector<std::uint32_t> triangles() {
        std::vector<std::uint32_t> indices;
        for (const glm::ivec3& cell : cells_) {
            for (int axis = 0; axis < 3; ++axis) {
                add_quad(cell, axis, indices);
            }
        }
        return indices;
    }

private:
    static std::uint64_t key(const glm::ivec3& at) {
        return (static_cast<std::uint64_t>(at.x) << 40U) + (static_cast<std::uint64_t>(at.y) << 20U) + at.z;
    }

    float distance_at(const glm::ivec3& at) {
        const auto [entry, added] = distances_.try_emplace(key(at));
        if (added) {
            entry->second = shape_(origin_ + cell_ * glm::vec3(at));
        }
        return entry->second;
    }

    /// Descends an octree, leaving out the cubes that the surface cannot reach.
    void search(const glm::ivec3& low, int side) {
        constexpr float reach = 1.2F; // Of the side: half a cube's diagonal, and room for inexact distances.
        const auto size = static_cast<float>(side);
        if (side == 1) {
            add_vertex(low);
        } else if (std::abs(shape_(origin_ + cell_ * (glm::vec3(low) + size / 2))) < reach * size * cell_) {
            for (int corner = 0; corner < 8; ++corner) {
                search(low + corner_offset(corner) * (side / 2), side / 2);
            }
        }
    }

    void add_vertex(const glm::ivec3& cell) {
        std::array<float, 8> distances{};
        for (int corner = 0; corner < 8; ++corner) {
            distances[corner] = distance_at(cell + corner_offset(corner));
        }
        glm::vec4 crossings(0.0F);
        for (int from = 0; from < 8; ++from) {
            for (const int to : {from | 1, from | 2, from | 4}) {
                if ((distances[from] < 0) != (distances[to] < 0)) {
                    const float t = distances[from] / (distances[from] - distances[to]);
                    crossings +=
                        glm::vec4(glm::mix(glm::vec3(corner_offset(from)), glm::vec3(corner_offset(to)), t), 1);
                }
            }
        }
        if (crossings.w > 0) {
            vertices_[key(cell)] = static_cast<std::uint32_t>(positions_.size());
            cells_.push_back(cell);
            positions_.push_back(origin_ + cell_ * (glm::vec3(cell) + glm::vec3(crossings) / crossings.w));
        }
    }

    void add_quad(const glm::ivec3& cell, int axis, std::vector<std::uint32_t>& indices) {
        const bool inside = distance_at(cell) < 0;
        if (inside == (distance_at(cell + corner_offset(1 << axis)) < 0)) {
            return;
        }
        const glm::ivec3 u = corner_offset(1 << ((axis + (inside ? 1 : 2)) % 3));
        const glm::ivec3 v = corner_offset(1 << ((axis + (inside ? 2 : 1)) % 3));
        for (const glm::ivec3& around : {cell, cell - u, cell - u - v, cell, cell - u - v, cell - v}) {
            indices.push_back(vertices_.at(key(around)));
        }
    }

    const Shape& shape_;
    float cell_;
    glm::vec3 origin_{};
    std::unordered_map<std::uint64_t, float> distances_;
    std::unordered_map<std::uint64_t, std::uint32_t> vertices_;
    std::vector<glm::ivec3> cells_;
    std::vector<glm::vec3> positions_;
};

} // namespace

Primitive surface_of(const Shape& shape, float cell, std::size_t triangles) {
    Net net(shape, cell);
    const std::vector<glm::vec3>& positions = net.positions();
    std::vector<std::uint32_t> indices = net.triangles();
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &positions.at(0).x,
                                    positions.size(), sizeof(glm::vec3), 3 * triangles, 1.0F));
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), positions.size());

    Primitive surface;
    surface.positions.resize(positions.size());
    surface.positions.resize(meshopt_optimizeVertexFetch(surface.positions.data(), indices.data(), indices.size(),
                                                         positions.data(), positions.size(), sizeof(glm::vec3)));
    surface.indices = std::move(indices);
    for (const glm::vec3& position : surface.positions) {
        surface.normals.push_back(gradient(shape, position, cell));
    }
    return surface;
}

} // namespace sinew::samples
