// Limbs, clothes and skeletons of a few lines each, and ways to read their weights.
#pragma once

#include <sinew/bind.h>

#include <gtest/gtest.h>

#include <functional>

namespace sinew::test {

/// A circle around a point of a path in the XY plane.
struct Ring {
    glm::vec2 centre;
    float radius;
};

struct Sweep {
    int steps = 20; ///< From each ring to the next.
    int sides = 12;
    bool capped = true;
};

[[nodiscard]] Primitive sweep(const std::vector<Ring>& rings, const Sweep& shape = {});
[[nodiscard]] Primitive cuboid(const glm::vec3& least, const glm::vec3& most);

/// A leg of radius 0.1 from y = 0 to 2, and its skeleton: joint 0 at the bottom, and joint 1 at y = 1.
[[nodiscard]] Primitive leg(const Sweep& shape = {});
[[nodiscard]] Scene leg_skeleton();

struct Bone {
    Index parent;
    glm::vec3 place;
    bool deforms = true;
};

/// Node n is named "jn".
[[nodiscard]] Scene skeleton_of(const std::vector<Bone>& bones);
[[nodiscard]] Scene scene_of(const std::vector<Primitive>& primitives);
void add_object(Scene& scene, const std::string& name, const std::vector<Primitive>& primitives);
[[nodiscard]] std::vector<Primitive> bound(const std::vector<Primitive>& primitives, const Scene& skeleton,
                                           const BindOptions& options = {});

[[nodiscard]] float weight_of(const Primitive& primitive, std::size_t vertex, int joint);

[[nodiscard]] testing::AssertionResult follows_only(const Primitive& piece, int joint);

/// At the vertex nearest to `place`.
[[nodiscard]] float weight_at(const Primitive& primitive, const glm::vec3& place, int joint);

/// Over the vertices that `where` picks, of which there must be some.
[[nodiscard]] float largest_weight(const Primitive& primitive, int joint,
                                   const std::function<bool(const glm::vec3&)>& where);

/// The largest difference in a joint's weight between each vertex of `a` and the nearest of `b`.
[[nodiscard]] float largest_difference(const Primitive& a, const Primitive& b, int joint);

/// The largest change in a joint's weight along an edge.
[[nodiscard]] float largest_step(const Primitive& primitive, int joint);

} // namespace sinew::test
