// Normals weighted by corner angle (Thürmer and Wüthrich 1998), and tangents from texture gradients (Lengyel 2001).
#include "platform/parallel.h"
#include "scene/geometry.h"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

constexpr glm::vec3 no_direction(0.0F);

/// The corners around each distinct position.
struct Fans {
    std::vector<std::uint32_t> starts; ///< Into `corners`: one for each vertex, and an end.
    std::vector<std::uint32_t> corners;

    explicit Fans(const Primitive& primitive)
        : starts(primitive.positions.size() + 2), corners(primitive.indices.size()) {
        const std::vector<std::uint32_t> first = first_copies(primitive.positions);
        for (const std::uint32_t vertex : primitive.indices) {
            ++starts[first[vertex] + 2];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
            corners[starts[first[primitive.indices[corner]] + 1]++] = corner;
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> around(std::size_t vertex) const {
        return std::span(corners).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
    }
};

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

/// The normal at `corner`, from the faces of its fan that lie within the crease angle of its own.
glm::vec3 corner_normal(const FaceCorner& corner, std::span<const FaceCorner> fan, float least_cosine) {
    glm::vec3 sum(0.0F);
    for (const FaceCorner& other : fan) {
        if (corner.normal == no_direction || glm::dot(corner.normal, other.normal) >= least_cosine) {
            sum += other.angle * other.normal;
        }
    }
    return unit_or(sum, unit_or(corner.normal, {0, 1, 0}));
}

std::vector<glm::vec3> corner_normals(const Primitive& primitive, float crease_angle) {
    // Each corner is compared with a bounded number of neighbours, so that the hub of a huge fan takes linear time.
    constexpr std::size_t window = 128;
    const float least_cosine = std::cos(crease_angle) - 1e-5F;
    const Fans fans(primitive);
    std::vector<glm::vec3> normals(primitive.indices.size());
    parallel_for(primitive.positions.size(), 16384, [&](std::size_t begin, std::size_t end) {
        std::vector<FaceCorner> fan;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const std::span<const std::uint32_t> corners = fans.around(vertex);
            fan.clear();
            for (const std::uint32_t corner : corners) {
                fan.push_back(face_corner(primitive, corner));
            }
            const std::size_t stride = fan.size() / window + 1;
            std::vector<FaceCorner> sparse;
            for (std::size_t i = 0; stride > 1 && i < fan.size(); i += stride) {
                sparse.push_back(fan[i]);
            }
            for (std::size_t i = 0; i < fan.size(); ++i) {
                normals[corners[i]] = corner_normal(fan[i], stride > 1 ? sparse : fan, least_cosine);
            }
        }
    });
    return normals;
}

} // namespace

void make_normals(Primitive& primitive, float crease_angle) {
    const std::vector<glm::vec3> at_corners = corner_normals(primitive, crease_angle);
    const std::size_t original_count = primitive.positions.size();
    const bool may_split = crease_angle < 3.14F;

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
