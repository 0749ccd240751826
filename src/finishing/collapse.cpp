// Edge collapse by meshoptimizer. What remains are some of the mesh's own vertices, so they keep their weights.
//
// meshoptimizer judges by shape alone, and would collapse a straight arm across its elbow. So it is shown a shape in
// which each joint and morph target has moved its vertices a little, and a bend in the weights is a bend in the
// surface.
#include "collapse.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

namespace sinew::finishing {
namespace {

using Point = std::array<float, 3>;

constexpr float joint_shift = 0.02F; ///< Of the mesh's size: about how far an elbow's skin strays from a straight line.

/// All that keeps two vertices from being one. Normals do not, or no edge of a flat-shaded mesh could collapse.
struct Corner {
    Point shape{};
    std::array<float, 8> attributes{};
    std::uint32_t patch = 0;
};

Point point_at(const float* points, std::size_t vertex) {
    return {points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]};
}

/// A unit direction for each joint, from a low-discrepancy sequence, so that neighbours in a chain differ widely.
Point direction_of(std::uint16_t joint) {
    const auto height = static_cast<float>(2 * std::fmod(joint * 0.7548776662, 1.0) - 1);
    const auto angle = static_cast<float>(6.2831853072 * std::fmod(joint * 0.5698402910, 1.0));
    const float radius = std::sqrt(1 - height * height);
    return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

void shift(Point& point, const Point& offset, float amount) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        point[axis] += amount * offset[axis];
    }
}

void deform(Corner& corner, const Patch& patch, std::size_t vertex, float size) {
    const std::vector<const float*>& targets = patch.morph_positions;
    for (const SinewInfluences* set : patch.primitive.influences) {
        for (int slot = 0; set != nullptr && slot < 4 && set[vertex].weights[slot] > 0; ++slot) {
            shift(corner.shape, direction_of(set[vertex].joints[slot]), set[vertex].weights[slot] * joint_shift * size);
        }
    }
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (targets[i] != nullptr) { // Unequal amounts, so that opposite targets do not cancel.
            shift(corner.shape, point_at(targets[i], vertex), 1 / (1 + static_cast<float>(i % 3)));
        }
    }
}

std::vector<Corner> make_corners(const std::vector<Patch>& patches) {
    std::vector<Corner> corners;
    for (std::uint32_t p = 0; p < patches.size(); ++p) {
        const SinewPrimitive& primitive = patches[p].primitive;
        for (std::size_t vertex = 0; vertex < primitive.vertex_count; ++vertex) {
            Corner& corner = corners.emplace_back(Corner{{}, {}, p});
            shift(corner.shape, point_at(primitive.positions, vertex), 1); // Adding to zero leaves no negative zero.
            const auto take = [&](const float* values, std::size_t width, std::size_t at) {
                if (values != nullptr) {
                    std::copy_n(values + width * vertex, width, &corner.attributes[at]);
                }
            };
            take(primitive.texcoords[0], 2, 0);
            take(primitive.texcoords[1], 2, 2);
            take(primitive.colours, 4, 4);
        }
    }
    const float size = meshopt_simplifyScale(corners[0].shape.data(), corners.size(), sizeof(Corner));
    for (const Patch& patch : patches) {
        for (std::size_t vertex = 0; vertex < patch.primitive.vertex_count; ++vertex) {
            deform(corners[patch.first_vertex + vertex], patch, vertex, size);
        }
    }
    return corners;
}

/// Among the vertices that were welded into `vertex`, the one whose normal best suits a face.
std::size_t best_copy(const Patch& patch, const std::vector<unsigned>& next_copy, std::size_t vertex,
                      const Point& face) {
    std::size_t best = vertex;
    float best_fit = -std::numeric_limits<float>::infinity();
    std::size_t copy = vertex;
    constexpr int most_copies = 64; // The tip of a fan can have thousands, and each of its triangles asks.
    for (int tried = 0; patch.primitive.normals != nullptr && tried < most_copies && (tried == 0 || copy != vertex);
         ++tried) {
        const Point normal = point_at(patch.primitive.normals, copy - patch.first_vertex);
        if (const float fit = std::inner_product(normal.begin(), normal.end(), face.begin(), 0.0F); fit > best_fit) {
            best = copy;
            best_fit = fit;
        }
        copy = next_copy[copy];
    }
    return best - patch.first_vertex;
}

Point face_normal(const Patch& patch, const unsigned* triangle) {
    const auto corner = [&](int i) { return point_at(patch.primitive.positions, triangle[i] - patch.first_vertex); };
    Point u = corner(1);
    Point v = corner(2);
    shift(u, corner(0), -1);
    shift(v, corner(0), -1);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

} // namespace

std::vector<std::vector<unsigned>> collapse(const std::vector<Patch>& patches, float ratio, float max_error) {
    const std::vector<Corner> corners = make_corners(patches);
    std::vector<unsigned> group(corners.size());
    std::vector<unsigned> first(meshopt_generateVertexRemap(group.data(), nullptr, corners.size(), corners.data(),
                                                            corners.size(), sizeof(Corner)),
                                ~0U);
    std::vector<Point> shapes(first.size());
    std::vector<unsigned> next_copy(corners.size()); // A ring through each group.
    for (unsigned vertex = 0; vertex < corners.size(); ++vertex) {
        unsigned& head = first[group[vertex]];
        head = std::min(head, vertex);
        next_copy[vertex] = vertex;
        std::swap(next_copy[vertex], next_copy[head]);
        shapes[group[vertex]] = corners[vertex].shape;
    }
    std::vector<unsigned> indices;
    for (const Patch& patch : patches) {
        for (std::size_t at = 0; at < patch.primitive.index_count; ++at) {
            indices.push_back(group[patch.first_vertex + patch.primitive.indices[at]]);
        }
    }
    const auto wanted = static_cast<std::size_t>(static_cast<double>(indices.size()) * ratio) / 3 * 3;
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), shapes[0].data(), shapes.size(),
                                    sizeof(Point), wanted, max_error, 0, nullptr));

    std::vector<std::vector<unsigned>> kept(patches.size());
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        const std::array triangle{first[indices[at]], first[indices[at + 1]], first[indices[at + 2]]};
        const std::uint32_t p = corners[triangle[0]].patch;
        if (corners[triangle[1]].patch == p && corners[triangle[2]].patch == p) {
            const Point face = face_normal(patches[p], triangle.data());
            for (const unsigned vertex : triangle) {
                kept[p].push_back(static_cast<unsigned>(best_copy(patches[p], next_copy, vertex, face)));
            }
        }
    }
    return kept;
}

} // namespace sinew::finishing
