// Cutting polygons into triangles.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace sinew {

/// Ear clipping (Meisters 1975), with a k-d tree of the corners that can spoil an ear. Keep one for many polygons: it
/// reuses its buffers.
class Triangulator {
public:
    /// The n - 2 triangles of a polygon of n corners, as positions in `corners`, wound as the polygon is; none for
    /// fewer than three corners. The polygon may be concave or bent. One that crosses itself still gets its triangles,
    /// in time that grows no faster than n log n. The result lasts until the next call.
    [[nodiscard]] std::span<const std::uint32_t> triangulate(std::span<const glm::vec3> corners);

private:
    struct Corner {
        glm::dvec2 point;
        std::uint32_t previous;
        std::uint32_t next;
        bool clipped;
    };
    struct Blocker {
        std::uint32_t corner;
        int axis; ///< That splits the range of which this is the middle.
    };
    using Ear = std::array<glm::dvec2, 3>;

    void flatten(std::span<const glm::vec3> corners);
    void build_tree(std::span<Blocker> range) const;
    [[nodiscard]] double turn(std::uint32_t corner) const;
    [[nodiscard]] bool blocks(std::uint32_t corner, const Ear& ear) const;
    [[nodiscard]] bool any_blocks(std::span<const Blocker> range, const Ear& ear);
    [[nodiscard]] bool is_ear(std::uint32_t corner);
    [[nodiscard]] std::uint32_t clip_ears();
    void clip(std::uint32_t corner);

    std::vector<Corner> ring_;
    std::vector<Blocker> blockers_;
    std::vector<std::uint32_t> triangles_;
    std::int64_t steps_left_ = 0;
};

/// Whether the quad a, b, c, d may be cut along a-c. If not, it is concave at b or d and must be cut along b-d.
[[nodiscard]] inline bool cuts_from_first(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
                                          const glm::vec3& d) {
    // The dot product of the two halves' normals, by Lagrange's identity.
    const auto agreement = [](const glm::dvec3& side, const glm::dvec3& cut, const glm::dvec3& other) {
        const auto dot = [](const glm::dvec3& p, const glm::dvec3& q) { return p.x * q.x + p.y * q.y + p.z * q.z; };
        return dot(side, cut) * dot(cut, other) - dot(side, other) * dot(cut, cut);
    };
    const double first = agreement(b - a, c - a, d - a);
    return first > 0 || first >= agreement(c - b, d - b, a - b);
}

} // namespace sinew
