// Normals weighted by corner angle (Thürmer and Wüthrich 1998), and tangents from texture gradients (Lengyel 2001).
#include "platform/parallel.h"
#include "scene/geometry.h"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

constexpr glm::vec3 no_direction(0.0F);
constexpr float no_crease = 3.14F; ///< Radians: from here on, every edge is soft.

struct FaceCorner {
    glm::vec3 normal; ///< The face's; zero where it has no area.
    float angle;
};

FaceCorner face_corner(const Primitive& primitive, std::uint32_t corner) {
    const auto position = [&](std::uint32_t step) {
        return glm::dvec3(primitive.positions[primitive.indices[corner - corner % 3 + (corner + step) % 3]]);
    };
    const glm::dvec3 a = position(1) - position(0);
    const glm::dvec3 b = position(2) - position(0);
    const glm::dvec3 cross = glm::cross(a, b);
    const double length = glm::length(cross);
    if (!(length > 0)) {
        return {no_direction, 0};
    }
    return {glm::vec3(cross / length), static_cast<float>(std::atan2(length, glm::dot(a, b)))};
}

/// Shades the corners about one position. Faces that meet at a soft edge share a normal, and so do all those that such
/// edges join, so a vertex is split only where creases cut through it.
class FanShader {
public:
    FanShader(const Primitive& primitive, std::span<const std::uint32_t> places, float crease_angle)
        : primitive_(primitive), places_(places), soft_(std::cos(crease_angle) - 1e-5F),
          all_soft_(crease_angle < no_crease ? std::cos(crease_angle / 2) : -2) {}

    void shade(std::span<const std::uint32_t> corners, std::span<glm::vec3> normals) {
        fan_.clear();
        glm::vec3 sum(0.0F);
        for (const std::uint32_t corner : corners) {
            const FaceCorner& face = fan_.emplace_back(face_corner(primitive_, corner));
            sum += face.angle * face.normal;
        }
        const glm::vec3 mean = unit_or(sum, {0, 1, 0});
        const auto is_near = [&](const FaceCorner& face) {
            return face.normal == no_direction || glm::dot(face.normal, mean) >= all_soft_;
        };
        if (std::ranges::all_of(fan_, is_near)) {
            for (const std::uint32_t corner : corners) {
                normals[corner] = mean;
            }
            return;
        }
        DisjointSets sides = smooth_sides(corners);
        sums_.assign(fan_.size(), no_direction);
        std::uint32_t with_area = 0;
        for (std::uint32_t i = 0; i < fan_.size(); ++i) {
            sums_[sides.find(i)] += fan_[i].angle * fan_[i].normal;
            with_area = fan_[i].normal != no_direction ? i : with_area;
        }
        for (std::uint32_t i = 0; i < fan_.size(); ++i) {
            const std::uint32_t face = fan_[i].normal != no_direction ? i : with_area;
            normals[corners[i]] = unit_or(sums_[sides.find(face)], unit_or(fan_[face].normal, mean));
        }
    }

private:
    DisjointSets smooth_sides(std::span<const std::uint32_t> corners) {
        // Each face is compared with a bounded number of others, so that a heap of faces on one edge takes linear time.
        constexpr std::size_t window = 8;
        edges_.clear();
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            for (std::uint32_t step = 1; step < 3 && fan_[i].normal != no_direction; ++step) {
                edges_.emplace_back(places_[primitive_.indices[corners[i] - corners[i] % 3 + (corners[i] + step) % 3]],
                                    i);
            }
        }
        std::ranges::sort(edges_);
        DisjointSets sides(corners.size());
        for (std::size_t i = 1; i < edges_.size(); ++i) {
            for (std::size_t back = 1; back <= std::min(i, window) && edges_[i - back].first == edges_[i].first;
                 ++back) {
                if (glm::dot(fan_[edges_[i].second].normal, fan_[edges_[i - back].second].normal) >= soft_) {
                    sides.join(edges_[i].second, edges_[i - back].second);
                }
            }
        }
        return sides;
    }

    const Primitive& primitive_;
    std::span<const std::uint32_t> places_; ///< For each vertex, the first in its position.
    float soft_;                            ///< The cosine between two faces from which their edge is soft,
    float all_soft_;                        ///< and between each face and their mean from which all edges are.
    std::vector<FaceCorner> fan_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges_; ///< The far end of each, and its face in the fan.
    std::vector<glm::vec3> sums_;
};

std::vector<glm::vec3> corner_normals(const Primitive& primitive, float crease_angle) {
    const std::vector<std::uint32_t> places = first_copies(primitive.positions);
    const Groups fans = [&] {
        std::vector<std::uint32_t> at_corners(primitive.indices.size());
        std::ranges::transform(primitive.indices, at_corners.begin(),
                               [&](std::uint32_t vertex) { return places[vertex]; });
        return Groups(at_corners, places.size());
    }();
    std::vector<glm::vec3> normals(primitive.indices.size());
    parallel_for(places.size(), 16384, [&](std::size_t begin, std::size_t end) {
        FanShader shader(primitive, places, crease_angle);
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            shader.shade(fans[vertex], normals);
        }
    });
    return normals;
}

} // namespace

void make_normals(Primitive& primitive, float crease_angle) {
    const std::vector<glm::vec3> at_corners = corner_normals(primitive, crease_angle);
    const std::size_t original_count = primitive.positions.size();
    const bool may_split = crease_angle < no_crease;

    // Each vertex keeps its first normal, and gains a chain of copies for the others, newest first.
    constexpr std::uint32_t chain_end = ~0U;
    constexpr int longest_search = 16;
    std::vector<glm::vec3> normals(original_count, no_direction);
    std::vector<std::uint32_t> next_copy(original_count, chain_end);
    std::vector<std::uint32_t> sources(original_count);
    std::iota(sources.begin(), sources.end(), 0U);
    for (std::size_t corner = 0; corner < at_corners.size(); ++corner) {
        const std::uint32_t vertex = primitive.indices[corner];
        if (normals[vertex] == no_direction || !may_split) {
            normals[vertex] = at_corners[corner];
        }
        std::uint32_t copy = vertex;
        for (int step = 0; copy != chain_end && glm::dot(normals[copy], at_corners[corner]) < 0.99999F; ++step) {
            copy = step < longest_search ? next_copy[copy] : chain_end;
        }
        if (copy == chain_end) {
            copy = static_cast<std::uint32_t>(normals.size());
            normals.push_back(at_corners[corner]);
            sources.push_back(vertex);
            next_copy.push_back(next_copy[vertex]);
            next_copy[vertex] = copy;
        }
        primitive.indices[corner] = copy;
    }
    std::ranges::replace(normals, no_direction, glm::vec3(0, 1, 0));
    if (sources.size() > original_count) {
        std::vector<std::uint32_t> indices = std::move(primitive.indices);
        primitive = gather_vertices(primitive, sources);
        primitive.indices = std::move(indices);
    }
    primitive.normals = std::move(normals);
}

std::vector<glm::vec4> make_tangents(const Primitive& primitive, int texcoord_set) {
    const std::vector<glm::vec2>& uv = primitive.texcoords[texcoord_set];
    std::vector<glm::vec3> rightwards(primitive.positions.size(), no_direction);
    std::vector<glm::vec3> upwards(primitive.positions.size(), no_direction);
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        const std::uint32_t* corners = &primitive.indices[i];
        const glm::vec3 a = primitive.positions[corners[1]] - primitive.positions[corners[0]];
        const glm::vec3 b = primitive.positions[corners[2]] - primitive.positions[corners[0]];
        const glm::vec2 s = uv[corners[1]] - uv[corners[0]];
        const glm::vec2 t = uv[corners[2]] - uv[corners[0]];
        const float area = std::copysign(glm::length(glm::cross(a, b)), s.x * t.y - s.y * t.x);
        const glm::vec3 right = area * unit_or(a * t.y - b * s.y, no_direction);
        const glm::vec3 up = area * unit_or(a * t.x - b * s.x, no_direction); // V grows downwards.
        for (const std::uint32_t vertex : std::span(corners, 3)) {
            rightwards[vertex] += right;
            upwards[vertex] += up;
        }
    }
    std::vector<glm::vec4> tangents(primitive.positions.size());
    for (std::size_t vertex = 0; vertex < tangents.size(); ++vertex) {
        const glm::vec3& normal = primitive.normals[vertex];
        const glm::vec3 right = unit_or(rightwards[vertex], no_direction);
        const glm::vec3 tangent = unit_or(right - normal * glm::dot(normal, right), perpendicular(normal));
        tangents[vertex] = {tangent, glm::dot(glm::cross(normal, tangent), upwards[vertex]) < 0 ? -1.0F : 1.0F};
    }
    return tangents;
}

} // namespace sinew
