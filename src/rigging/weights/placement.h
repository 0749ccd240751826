// The character's size, and whether a skeleton or a garment belongs to it.
#pragma once

#include "rigging/weights/bones.h"

namespace sinew::rigging::weights {

/// The space in which the character is centred and of size 1.
struct UnitSpace {
    glm::dvec3 centre{0.0};
    double size = 1;

    void enter(std::span<glm::vec3> points) const;
    [[nodiscard]] glm::vec3 leave(const glm::vec3& point) const { return glm::dvec3(point) * size + centre; }
};

/// A few specks far away do not count.
[[nodiscard]] UnitSpace unit_space(std::span<const glm::vec3> points);

/// Throws `failed` where the skeleton is far from the mesh or at another scale. Both are in the mesh's `space`.
void check_skeleton(const Soup& soup, std::span<const Segment> bones, const UnitSpace& space, Warnings& warnings);

/// Throws `failed` where the garment is far from the body or at another scale. Both are in the body's `space`.
void check_garment(const Soup& garment, const TriangleTree& body, const UnitSpace& space);

/// Warns where a garment does not sit on the body, or is in another pose. The first `garment_vertices` of the surface
/// are the garment's, and the rest the body's. Returns whether it sits on bones that have no skin of their own, as
/// where a modeller has deleted what it hides.
[[nodiscard]] bool judge_garment(const Surface& surface, std::size_t garment_vertices, const Body& body,
                                 std::span<const Segment> bones, Warnings& warnings);

} // namespace sinew::rigging::weights
