// Edge collapse by meshoptimizer. What remains are some of the mesh's own vertices, so they keep their weights.
//
// meshoptimizer judges by shape alone, and would collapse a straight arm across its elbow. So it is shown a shape in
// which each joint and morph target has moved its vertices a little, and a bend in the weights is a bend in the
// surface. A blink is too small to show there, so the result is checked against each morph target, and made again with
// the vertices pinned that it missed most.
#include "finishing/collapse.h"

#include "geometry/triangle_tree.h"
#include "platform/memory.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace sinew::finishing {
namespace {

constexpr float joint_shift = 0.02F; ///< Of the mesh's size: about how far an elbow's skin strays from a straight line.
constexpr float morph_leeway = 5; ///< Times the error of the surface: the share of a target's reach that may be lost,
constexpr float least_morph_error = 5e-4F; ///< or this share of the mesh's size.
constexpr int sparing_rounds = 5; ///< These pin one vertex for each triangle that misses some, and later ones pin all.
constexpr int most_rounds = 12;

/// All that keeps two vertices from being one. Normals do not, or no edge of a flat-shaded mesh could collapse.
struct Corner {
    glm::vec3 position{0.0F};
    glm::vec3 shift{0.0F};
    std::array<glm::vec2, 2> texcoords{};
    glm::vec4 colour{0.0F};
    std::uint32_t patch = 0;
};

template <typename Vector = glm::vec3>
Vector point_at(const float* values, std::size_t vertex) {
    Vector vector(0.0F); // Adding to zero leaves no negative zero.
    for (int i = 0; values != nullptr && i < Vector::length(); ++i) {
        vector[i] += values[Vector::length() * vertex + i];
    }
    return vector;
}

/// A unit direction for each joint, from a low-discrepancy sequence, so that neighbours in a chain differ widely.
glm::vec3 direction_of(std::uint16_t joint) {
    const auto height = static_cast<float>(2 * std::fmod(joint * 0.7548776662, 1.0) - 1);
    const auto angle = static_cast<float>(6.2831853072 * std::fmod(joint * 0.5698402910, 1.0));
    const float radius = std::sqrt(1 - height * height);
    return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

glm::vec3 shift_of(const Patch& patch, std::size_t vertex, float size) {
    glm::vec3 shift(0);
    for (const SinewInfluences* set : patch.primitive.influences) {
        for (int slot = 0; set != nullptr && slot < 4 && set[vertex].weights[slot] > 0; ++slot) {
            shift += direction_of(set[vertex].joints[slot]) * (set[vertex].weights[slot] * joint_shift * size);
        }
    }
    for (std::size_t i = 0; i < patch.morph_positions.size(); ++i) {
        // Unequal amounts, so that opposite targets do not cancel.
        shift += point_at(patch.morph_positions[i], vertex) / (1 + static_cast<float>(i % 3));
    }
    return shift;
}

std::vector<Corner> make_corners(const std::vector<Patch>& patches, float size) {
    std::vector<Corner> corners;
    reserve_to_fill(corners, patches.back().first_vertex + patches.back().primitive.vertex_count);
    for (std::uint32_t p = 0; p < patches.size(); ++p) {
        const SinewPrimitive& primitive = patches[p].primitive;
        for (std::size_t vertex = 0; vertex < primitive.vertex_count; ++vertex) {
            corners.push_back({point_at(primitive.positions, vertex),
                               shift_of(patches[p], vertex, size),
                               {point_at<glm::vec2>(primitive.texcoords[0], vertex),
                                point_at<glm::vec2>(primitive.texcoords[1], vertex)},
                               point_at<glm::vec4>(primitive.colours, vertex),
                               p});
        }
    }
    return corners;
}

/// A mesh's patches as one surface, with a point for each set of vertices that are alike.
class Welded {
public:
    explicit Welded(const std::vector<Patch>& patches)
        : patches_(patches), soup_(soup_of(patches)),
          size_(meshopt_simplifyScale(&soup_.points[0].x, soup_.points.size(), sizeof(glm::vec3))),
          corners_(make_corners(patches, size_)), point_of_(corners_.size()), next_copy_(corners_.size()) {
        first_.assign(meshopt_generateVertexRemap(point_of_.data(), nullptr, corners_.size(), corners_.data(),
                                                  corners_.size(), sizeof(Corner)),
                      no_index);
        soup_.points.resize(first_.size());
        for (std::uint32_t vertex = 0; vertex < corners_.size(); ++vertex) {
            std::uint32_t& head = first_[point_of_[vertex]];
            head = std::min(head, vertex);
            next_copy_[vertex] = vertex;
            std::swap(next_copy_[vertex], next_copy_[head]);
            soup_.points[point_of_[vertex]] = corners_[vertex].position;
        }
        for (Triangle& triangle : soup_.triangles) {
            triangle = {point_of_[triangle[0]], point_of_[triangle[1]], point_of_[triangle[2]]};
        }
        split_at_folds(0);
        split_at_folds(1);
        // Points in one place are shifted alike, or the seam between them would be taken for two borders.
        for (const std::uint32_t point : first_copies(soup_.points)) {
            shapes_.push_back(soup_.points[point] + corners_[first_[point]].shift);
        }
    }

    [[nodiscard]] const Soup& soup() const { return soup_; }
    [[nodiscard]] float size() const { return size_; }
    [[nodiscard]] std::uint32_t point_of(std::size_t vertex) const { return point_of_[vertex]; }

    [[nodiscard]] glm::vec3 offset(std::uint32_t point, std::size_t target) const {
        const Patch& patch = patches_[corners_[first_[point]].patch];
        return point_at(patch.morph_positions[target], first_[point] - patch.first_vertex);
    }

    /// meshoptimizer moves no point where three seams meet, so two more in its place pin it.
    void pin(std::uint32_t point) { shapes_.insert(shapes_.end(), 2, glm::vec3(shapes_[point])); }

    [[nodiscard]] std::vector<Triangle> simplified(float ratio, float max_error) const {
        std::vector<Triangle> triangles = soup_.triangles;
        const auto wanted = static_cast<std::size_t>(static_cast<double>(triangles.size()) * ratio);
        if (!triangles.empty()) {
            triangles.resize(meshopt_simplify(triangles[0].data(), triangles[0].data(), 3 * triangles.size(),
                                              &shapes_[0].x, shapes_.size(), sizeof(glm::vec3), 3 * wanted, max_error,
                                              0, nullptr) /
                             3);
        }
        return triangles;
    }

    [[nodiscard]] std::vector<std::vector<unsigned>> by_patch(std::span<const Triangle> triangles) const {
        std::vector<std::vector<unsigned>> kept(patches_.size());
        for (const Triangle& triangle : triangles) {
            const auto patch_at = [&](std::size_t i) { return corners_[first_[triangle[i]]].patch; };
            for (std::size_t i = 0; i < 3 && patch_at(0) == patch_at(1) && patch_at(0) == patch_at(2); ++i) {
                kept[patch_at(0)].push_back(best_copy(first_[triangle[i]], area_vector(soup_, triangle)));
            }
        }
        return kept;
    }

private:
    void split_at_folds(std::size_t set) {
        std::vector<glm::vec2> texcoords(first_.size());
        std::ranges::transform(first_, texcoords.begin(),
                               [&](std::uint32_t vertex) { return corners_[vertex].texcoords[set]; });
        for (const std::uint32_t original : split_folds(soup_, texcoords)) {
            first_.push_back(first_[original]);
        }
    }

    /// Among the vertices that were welded into `vertex`, the one whose normal best suits a face, in its patch.
    [[nodiscard]] unsigned best_copy(std::size_t vertex, const glm::vec3& face) const {
        const Patch& patch = patches_[corners_[vertex].patch];
        std::size_t best = vertex;
        float best_fit = -std::numeric_limits<float>::infinity();
        std::size_t copy = vertex;
        constexpr int most_copies = 64; // The tip of a fan can have thousands, and each of its triangles asks.
        for (int tried = 0; tried < most_copies && (tried == 0 || copy != vertex); ++tried) {
            if (const float fit = glm::dot(point_at(patch.primitive.normals, copy - patch.first_vertex), face);
                fit > best_fit) {
                best = copy;
                best_fit = fit;
            }
            copy = next_copy_[copy];
        }
        return static_cast<unsigned>(best - patch.first_vertex);
    }

    const std::vector<Patch>& patches_;
    Soup soup_;
    float size_;
    std::vector<Corner> corners_;          ///< For each vertex,
    std::vector<std::uint32_t> point_of_;  ///< as these are.
    std::vector<std::uint32_t> next_copy_; ///< A ring through the vertices of each point.
    std::vector<std::uint32_t> first_;     ///< For each point, its first vertex.
    std::vector<glm::vec3> shapes_;        ///< Where meshoptimizer sees each point.
};

/// Compares each morph target on fewer triangles with the whole mesh's.
class MorphGauge {
public:
    MorphGauge(const Welded& mesh, std::size_t targets, float max_error)
        : mesh_(mesh), moves_(mesh.soup().points.size(), false) {
        const float least = least_morph_error * mesh.size();
        for (std::size_t target = 0; target < targets; ++target) {
            float reach = 0;
            for (std::uint32_t point = 0; point < moves_.size(); ++point) {
                const float length = glm::length(mesh.offset(point, target));
                reach = std::max(reach, length);
                moves_[point] = moves_[point] || length > least;
            }
            if (reach > least) {
                allowed_.emplace_back(target, std::max(least, morph_leeway * max_error * reach));
            }
        }
        pieces_ = allowed_.empty() ? Labels() : connected_pieces(mesh.soup());
    }

    /// The points that `triangles` miss by too much, or with `worst` only one for each triangle.
    [[nodiscard]] std::vector<std::uint32_t> missed(const std::vector<Triangle>& triangles, bool worst) const {
        if (allowed_.empty() || !std::isnormal(mesh_.size())) {
            return {};
        }
        Soup fewer{mesh_.soup().points, triangles};
        for (glm::vec3& point : fewer.points) {
            point /= mesh_.size();
        }
        // A point is looked for on its own piece, not on the teeth behind it.
        std::map<std::uint32_t, std::vector<std::uint32_t>> of_pieces;
        for (std::uint32_t i = 0; i < triangles.size(); ++i) {
            of_pieces[pieces_.of[triangles[i][0]]].push_back(i);
        }
        std::map<std::uint32_t, TriangleTree> trees;
        std::map<std::size_t, std::pair<float, std::uint32_t>> found;
        for (const std::uint32_t point : suspects(fewer)) {
            const std::uint32_t piece = pieces_.of[point];
            const TriangleTree& tree = trees.try_emplace(piece, fewer, std::move(of_pieces[piece])).first->second;
            const SurfacePoint on = tree.empty() ? SurfacePoint() : tree.closest(fewer.points[point]);
            if (const float share = miss(point, triangles, on); share > 1) {
                auto& entry = found[worst && !tree.empty() ? on.triangle : triangles.size() + point];
                entry = std::max(entry, {share, point});
            }
        }
        std::vector<std::uint32_t> points(found.size());
        std::ranges::transform(found, points.begin(), [](const auto& entry) { return entry.second.second; });
        return points;
    }

private:
    /// The points that were taken out, and that move or lie among the triangles that do.
    [[nodiscard]] std::vector<std::uint32_t> suspects(const Soup& fewer) const {
        std::vector<bool> gone(moves_.size(), false);
        for_each_edge(mesh_.soup(), [&](std::uint32_t from, std::uint32_t) { gone[from] = true; });
        Bounds box;
        for_each_edge(fewer, [&](std::uint32_t from, std::uint32_t to) {
            gone[from] = false;
            if (moves_[from] || moves_[to]) {
                box.add(fewer.points[from]);
                box.add(fewer.points[to]);
            }
        });
        std::vector<std::uint32_t> points;
        for (std::uint32_t point = 0; point < gone.size(); ++point) {
            const glm::vec3& place = fewer.points[point];
            if (gone[point] && (moves_[point] || glm::max(box.min, glm::min(place, box.max)) == place)) {
                points.push_back(point);
            }
        }
        return points;
    }

    /// The worst among the targets, as a share of what is allowed.
    [[nodiscard]] float miss(std::uint32_t point, std::span<const Triangle> triangles, const SurfacePoint& on) const {
        float most = 0;
        for (const auto& [target, allowed] : allowed_) {
            glm::vec3 gap = mesh_.offset(point, target);
            for (int k = 0; k < 3 && on.triangle != no_index; ++k) {
                gap -= on.shares[k] * mesh_.offset(triangles[on.triangle][k], target);
            }
            most = std::max(most, glm::length(gap) / allowed);
        }
        return most;
    }

    const Welded& mesh_;
    std::vector<bool> moves_;
    std::vector<std::pair<std::size_t, float>> allowed_; ///< Each target that moves anything, and its error.
    Labels pieces_;
};

} // namespace

Soup soup_of(const std::vector<Patch>& patches) {
    Soup soup;
    std::size_t vertices = 0;
    std::size_t indices = 0;
    for (const Patch& patch : patches) {
        vertices += patch.primitive.vertex_count;
        indices += patch.primitive.index_count;
    }
    reserve_to_fill(soup.points, vertices);
    reserve_to_fill(soup.triangles, indices / 3);
    for (const Patch& patch : patches) {
        const SinewPrimitive& primitive = patch.primitive;
        const auto first = static_cast<std::uint32_t>(patch.first_vertex);
        for (std::size_t vertex = 0; vertex < primitive.vertex_count; ++vertex) {
            soup.points.push_back(point_at(primitive.positions, vertex));
        }
        for (std::size_t at = 0; at < primitive.index_count; at += 3) {
            const std::uint32_t* corners = primitive.indices + at;
            soup.triangles.push_back({first + corners[0], first + corners[1], first + corners[2]});
        }
    }
    return soup;
}

std::vector<std::vector<unsigned>> collapse(const std::vector<Patch>& patches, const std::vector<bool>& pinned,
                                            float ratio, float max_error) {
    Welded mesh(patches);
    for (std::size_t vertex = 0; vertex < pinned.size(); ++vertex) {
        if (pinned[vertex]) {
            mesh.pin(mesh.point_of(vertex));
        }
    }
    const MorphGauge gauge(mesh, patches[0].morph_positions.size(), max_error);
    std::vector<Triangle> triangles = mesh.simplified(ratio, max_error);
    for (int round = 0; round < most_rounds; ++round) {
        const std::vector<std::uint32_t> missed = gauge.missed(triangles, round < sparing_rounds);
        if (missed.empty()) {
            break;
        }
        for (const std::uint32_t point : missed) {
            mesh.pin(point);
        }
        triangles = mesh.simplified(ratio, max_error);
    }
    return mesh.by_patch(triangles);
}

} // namespace sinew::finishing
