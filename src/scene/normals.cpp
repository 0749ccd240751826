// Normals weighted by corner angle (Thürmer and Wüthrich 1998), and tangents from texture gradients (Lengyel 2001).
#include "platform/memory.h"
#include "platform/parallel.h"
#include "scene/geometry.h"
#include "scene/shading.h"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

constexpr glm::vec3 no_direction(0.0F);
constexpr float no_crease = 3.14F; ///< Radians: from here on, every edge is soft.

struct Facets {
    std::vector<glm::vec3> normals; ///< One a triangle; zero where it has no area.
    std::vector<float> angles;      ///< One a corner.
};

Facets measure_facets(const Primitive& primitive) {
    const std::size_t count = primitive.indices.size() / 3;
    Facets facets{large_vector<glm::vec3>(count), large_vector<float>(3 * count)};
    parallel_for(count, 8192, [&](std::size_t begin, std::size_t end) {
        measure_faces(primitive.positions, {&primitive.indices[3 * begin], 1, 3, end - begin}, &facets.normals[begin],
                      &facets.angles[3 * begin]);
    });
    return facets;
}

/// The corners at the places that a crease cuts through, in order, with their normals.
struct Creases {
    std::vector<std::uint32_t> corners;
    std::vector<glm::vec3> normals; ///< Zero for a corner that has the mean after all.
};

/// Shades the corners about each position. Faces that meet at a soft edge share a normal, and so do all those that such
/// edges join, so a vertex is split only where creases cut through it.
class FanShader {
public:
    /// `places` has for each corner the first vertex in its position.
    FanShader(const Facets& facets, std::span<const std::uint32_t> places, float crease_angle, Creases& creases)
        : facets_(facets), places_(places), soft_(std::cos(crease_angle) - 1e-5F), creases_(creases) {}

    /// `fans` has positions in the creases.
    void shade(const Groups& fans, std::size_t begin, std::size_t end) {
        constexpr std::size_t batch = 32;
        for (std::size_t first = begin; first < end; first += batch) {
            const std::size_t count = std::min(batch, end - first);
            std::array<SmallFan, batch> small;
            for (std::size_t i = 0; i < count; ++i) {
                describe(fans[first + i], small[i] = {});
            }
            shade_fans(std::span(small).first(count), soft_);
            for (std::size_t i = 0; i < count; ++i) {
                const std::span<const std::uint32_t> fan = fans[first + i];
                fan.size() <= SmallFan::most ? take_normals(fan, small[i]) : shade_large(fan);
            }
        }
    }

private:
    using Fan = std::span<const std::uint32_t>;

    /// Of the two edges that meet at a corner.
    [[nodiscard]] std::array<std::uint32_t, 2> far_ends(std::uint32_t corner) const {
        const std::uint32_t turn = corner % 3;
        const std::uint32_t* triangle = &places_[corner - turn];
        return {triangle[turn == 0 ? 1 : 0], triangle[2 - turn / 2]};
    }

    void describe(Fan fan, SmallFan& small) const {
        for (std::size_t i = 0; i < std::min(fan.size(), SmallFan::most); ++i) {
            const std::uint32_t corner = creases_.corners[fan[i]];
            const glm::vec3 normal = facets_.normals[corner / 3];
            const auto [one, other] = far_ends(corner);
            small.normals[0][i] = normal.x;
            small.normals[1][i] = normal.y;
            small.normals[2][i] = normal.z;
            small.angles[i] = facets_.angles[corner];
            small.far_ends[0][i] = one;
            small.far_ends[1][i] = other;
        }
    }

    void take_normals(Fan fan, const SmallFan& small) const {
        for (std::size_t i = 0; i < fan.size(); ++i) {
            creases_.normals[fan[i]] = {small.normals[0][i], small.normals[1][i], small.normals[2][i]};
        }
    }

    /// What `shade_fans` does, for any number of faces.
    void shade_large(Fan fan) {
        // Each face is compared with a bounded number of others, so that a heap of faces on one edge takes linear time.
        constexpr std::size_t window = 8;
        const auto normal = [&](std::size_t face) { return facets_.normals[creases_.corners[fan[face]] / 3]; };
        edges_.clear();
        std::uint32_t with_area = 0;
        for (std::uint32_t face = 0; face < fan.size(); ++face) {
            for (const std::uint32_t far_end : far_ends(creases_.corners[fan[face]])) {
                if (normal(face) != no_direction) {
                    edges_.push_back(std::uint64_t{far_end} << 32U | face);
                    with_area = face;
                }
            }
        }
        std::ranges::sort(edges_);
        DisjointSets sides(fan.size());
        for (std::size_t i = 1; i < edges_.size(); ++i) {
            for (std::size_t back = 1; back <= std::min(i, window) && (edges_[i - back] ^ edges_[i]) >> 32U == 0;
                 ++back) {
                const auto a = static_cast<std::uint32_t>(edges_[i]);
                const auto b = static_cast<std::uint32_t>(edges_[i - back]);
                if (glm::dot(normal(a), normal(b)) >= soft_) {
                    sides.join(a, b);
                }
            }
        }
        sums_.assign(fan.size(), no_direction);
        for (std::uint32_t face = 0; face < fan.size(); ++face) {
            sums_[sides.find(face)] += facets_.angles[creases_.corners[fan[face]]] * normal(face);
        }
        for (std::uint32_t face = 0; face < fan.size(); ++face) {
            const std::uint32_t first = sides.find(normal(face) != no_direction ? face : with_area);
            creases_.normals[fan[face]] = unit_or(sums_[first], normal(first));
        }
    }

    const Facets& facets_;
    std::span<const std::uint32_t> places_;
    float soft_; ///< The cosine between two faces from which their edge is soft.
    Creases& creases_;
    std::vector<std::uint64_t> edges_; ///< The far end of each, above its face in the fan.
    std::vector<glm::vec3> sums_;
};

/// For each place, the normal that it has where all its edges are soft.
std::vector<glm::vec3> mean_normals(const Facets& facets, std::span<const std::uint32_t> places, std::size_t count) {
    std::vector<glm::vec3> means = large_vector<glm::vec3>(count);
    for (std::size_t triangle = 0; triangle < facets.normals.size(); ++triangle) {
        const glm::vec3 normal = facets.normals[triangle];
        const std::size_t corner = 3 * triangle;
        means[places[corner]] += facets.angles[corner] * normal;
        means[places[corner + 1]] += facets.angles[corner + 1] * normal;
        means[places[corner + 2]] += facets.angles[corner + 2] * normal;
    }
    std::ranges::transform(means, means.begin(), [](const glm::vec3& sum) { return mean_direction(sum); });
    return means;
}

Creases find_creases(const Facets& facets, std::span<const std::uint32_t> places, std::span<const glm::vec3> means,
                     float crease_angle) {
    // Where each face is within half of the angle of the mean, no edge can be hard.
    const float all_soft = std::cos(crease_angle / 2);
    std::vector<std::uint32_t> fan_of = large_vector<std::uint32_t>(means.size());
    for (std::size_t triangle = 0; triangle < facets.normals.size(); ++triangle) {
        const glm::vec3 normal = facets.normals[triangle];
        const float least = normal == no_direction ? -1 : all_soft;
        for (const std::uint32_t place : {places[3 * triangle], places[3 * triangle + 1], places[3 * triangle + 2]}) {
            fan_of[place] |= glm::dot(normal, means[place]) < least ? 1U : 0U;
        }
    }
    std::uint32_t fan_count = 0;
    for (std::uint32_t& fan : fan_of) {
        fan_count += fan;
        fan *= fan_count; // They count from 1.
    }
    Creases creases;
    std::size_t count = 0;
    constexpr std::size_t batch = 4096;
    for (std::size_t first = 0; fan_count > 0 && first < places.size(); first += batch) {
        creases.corners.resize(count + batch);
        for (std::size_t corner = first; corner < std::min(first + batch, places.size()); ++corner) {
            creases.corners[count] = static_cast<std::uint32_t>(corner);
            count += fan_of[places[corner]] > 0 ? 1 : 0;
        }
    }
    creases.corners.resize(count);
    creases.normals = large_vector<glm::vec3>(count);
    std::vector<std::uint32_t> keys(count);
    std::ranges::transform(creases.corners, keys.begin(), [&](std::uint32_t at) { return fan_of[places[at]] - 1; });
    const Groups fans(keys, fan_count);
    parallel_for(fan_count, 4096, [&](std::size_t begin, std::size_t end) {
        FanShader(facets, places, crease_angle, creases).shade(fans, begin, end);
    });
    return creases;
}

/// Each vertex takes the normal of its first corner, and gains a chain of copies for the others, newest first.
void split_at_creases(const Creases& creases, std::vector<glm::vec3>& normals, Primitive& primitive) {
    constexpr std::uint32_t chain_end = ~0U;
    constexpr std::uint32_t unseen = chain_end - 1;
    constexpr int longest_search = 16;
    std::vector<std::uint32_t> next_copy(normals.size(), unseen);
    std::vector<std::uint32_t> sources(normals.size());
    std::iota(sources.begin(), sources.end(), 0U);
    for (std::size_t i = 0; i < creases.corners.size(); ++i) {
        const glm::vec3& normal = creases.normals[i];
        if (normal == no_direction) {
            continue;
        }
        std::uint32_t& index = primitive.indices[creases.corners[i]];
        const std::uint32_t vertex = index;
        if (next_copy[vertex] == unseen) {
            next_copy[vertex] = chain_end;
            normals[vertex] = normal;
            continue;
        }
        for (int step = 0; index != chain_end && glm::dot(normals[index], normal) < 0.99999F; ++step) {
            index = step < longest_search ? next_copy[index] : chain_end;
        }
        if (index == chain_end) {
            index = static_cast<std::uint32_t>(normals.size());
            normals.push_back(normal);
            sources.push_back(vertex);
            next_copy.push_back(next_copy[vertex]);
            next_copy[vertex] = index;
        }
    }
    if (sources.size() > primitive.positions.size()) {
        std::vector<std::uint32_t> indices = std::move(primitive.indices);
        primitive = gather_vertices(primitive, sources);
        primitive.indices = std::move(indices);
    }
}

} // namespace

void make_normals(Primitive& primitive, float crease_angle) {
    const std::vector<std::uint32_t> firsts = first_copies(primitive.positions);
    std::vector<std::uint32_t> welded;
    if (std::ranges::adjacent_find(firsts, std::greater_equal()) != firsts.end()) {
        welded = large_vector<std::uint32_t>(primitive.indices.size());
        std::ranges::transform(primitive.indices, welded.begin(), [&](std::uint32_t vertex) { return firsts[vertex]; });
    }
    const std::span<const std::uint32_t> places = welded.empty() ? primitive.indices : welded;
    const Facets facets = measure_facets(primitive);
    std::vector<glm::vec3> normals = mean_normals(facets, places, firsts.size());
    const Creases creases = crease_angle < no_crease ? find_creases(facets, places, normals, crease_angle) : Creases();
    for (std::size_t vertex = 0; !welded.empty() && vertex < normals.size(); ++vertex) {
        normals[vertex] = normals[firsts[vertex]];
    }
    if (!creases.corners.empty()) {
        split_at_creases(creases, normals, primitive);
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
