// Small scenes for tests, and ways to compare them.
#pragma once

#include <sinew/scene.h>

#include <gtest/gtest.h>

namespace sinew::test {

/// The same numbers on every platform, which the standard's distributions do not promise.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    [[nodiscard]] float between(float least, float most);
    [[nodiscard]] int below(int limit);
    [[nodiscard]] glm::vec3 vector(float least, float most);
    [[nodiscard]] glm::quat rotation();

private:
    std::uint64_t state_;
};

/// A tube along +Y with a chain of joints in it, up to `influences` a vertex, seams, tangents, two morph targets, and
/// one clip of a second that has every property and interpolation. Node 0 holds the mesh, and joint j is node j + 1.
[[nodiscard]] Scene bending_tube(int joints, int influences, std::uint64_t seed = 1);

/// The scene's surface at that time of its first clip, as one primitive with three vertices for each triangle.
[[nodiscard]] Primitive surface_at(const Scene& scene, float time);

[[nodiscard]] testing::AssertionResult close(const glm::vec3& found, const glm::vec3& wanted, float tolerance = 1e-4F);

/// Whether two surfaces have the same triangles, wound alike and with the same normals, in any order.
[[nodiscard]] testing::AssertionResult same_surface(const Primitive& found, const Primitive& wanted,
                                                    float tolerance = 1e-4F);

} // namespace sinew::test
