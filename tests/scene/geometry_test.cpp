#include "scene/corner_angle.h"
#include "scene/geometry.h"
#include "support/scenes.h"

#include <algorithm>
#include <numeric>

namespace sinew::test {
namespace {

/// Two quads that share the edge along Z, with the second raised by that angle.
Primitive hinge(float degrees) {
    const glm::vec3 tip(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0);
    return {.indices = {0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4},
            .positions = {{-1, 0, 0}, {-1, 0, 1}, {0, 0, 0}, {0, 0, 1}, tip, tip + glm::vec3(0, 0, 1)}};
}

TEST(Normals, AShallowEdgeIsSmoothEvenAcrossASeam) {
    Primitive loose = gather_vertices(hinge(40), hinge(40).indices);
    loose.indices.resize(12);
    std::iota(loose.indices.begin(), loose.indices.end(), 0U);
    make_normals(loose);
    const glm::vec3 halfway(-std::sin(glm::radians(20.0F)), std::cos(glm::radians(20.0F)), 0);
    EXPECT_TRUE(close(loose.normals[2], halfway));
    EXPECT_TRUE(close(loose.normals[6], halfway));
    EXPECT_TRUE(close(loose.normals[0], {0, 1, 0}));
}

TEST(Normals, ASharpEdgeSplitsItsVertices) {
    Primitive corner = hinge(90);
    make_normals(corner);
    ASSERT_EQ(corner.positions.size(), 8U);
    for (std::size_t i = 0; i < 12; ++i) {
        EXPECT_TRUE(close(corner.normals[corner.indices[i]], i < 6 ? glm::vec3(0, 1, 0) : glm::vec3(-1, 0, 0)));
    }
}

TEST(Normals, AVertexWithOnlySoftEdgesStaysOne) {
    Primitive cone{.positions = {{0, 1, 0}}};
    for (std::uint32_t i = 0; i < 12; ++i) {
        const float angle = glm::radians(30.0F) * static_cast<float>(i);
        cone.positions.emplace_back(std::sin(angle), 0, std::cos(angle));
        cone.indices.insert(cone.indices.end(), {0, 1 + i, 1 + (i + 1) % 12});
    }
    make_normals(cone);
    EXPECT_EQ(cone.positions.size(), 13U);
    EXPECT_TRUE(close(cone.normals[0], {0, 1, 0}));
}

TEST(Normals, ABoxOfAnySizeHasFlatFaces) {
    for (const float size : {1e-30F, 1.0F, 1e30F}) {
        Primitive corner = hinge(90);
        std::ranges::for_each(corner.positions, [size](glm::vec3& position) { position *= size; });
        make_normals(corner);
        EXPECT_TRUE(close(corner.normals[corner.indices[2]], {0, 1, 0})) << size;
        EXPECT_TRUE(close(corner.normals[corner.indices[7]], {-1, 0, 0})) << size;
    }
}

TEST(Normals, TheQuickAngleIsCloseAndNeverZero) {
    for (int step = 1; step < 1000; ++step) {
        const double angle = glm::pi<double>() * step / 1000;
        EXPECT_NEAR(angle_of_cotangent(static_cast<float>(1 / std::tan(angle))), angle, 3e-6);
    }
    EXPECT_GT(angle_of_cotangent(HUGE_VALF), 0);
    EXPECT_NEAR(angle_of_cotangent(-HUGE_VALF), glm::pi<double>(), 3e-6);
}

TEST(Tangents, PointRightInTheImageWithTheBitangentUp) {
    Primitive panel{.indices = {0, 1, 2},
                    .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                    .normals = {3, glm::vec3(0, 0, 1)},
                    .texcoords = {std::vector<glm::vec2>{{0, 1}, {1, 1}, {0, 0}}}};
    EXPECT_EQ(make_tangents(panel, 0)[0], glm::vec4(1, 0, 0, 1));
    panel.texcoords[0] = {{1, 1}, {0, 1}, {1, 0}};
    EXPECT_EQ(make_tangents(panel, 0)[0], glm::vec4(-1, 0, 0, -1));
}

TEST(Influences, RepeatsAddUpAndTheStrongestAreKept) {
    Primitive vertex{.positions = {glm::vec3(0.0F)}};
    std::vector<JointWeight> weights{{7, 1}, {2, 3}, {7, 3}, {9, 1}, {4, 0}, {5, -1}};
    EXPECT_FLOAT_EQ(set_influences(vertex, 0, weights, 2), 0.125F);
    EXPECT_EQ(vertex.influences[0], (Influences{{7, 2, 0, 0}, {4.0F / 7, 3.0F / 7, 0, 0}}));
    EXPECT_TRUE(vertex.extra_influences.empty());
}

TEST(Influences, LimitingReportsTheLargestLoss) {
    Scene scene = bending_tube(8, 8);
    Primitive& tube = scene.meshes[0].primitives[0];
    float wanted = 0;
    for (const Influences& extra : tube.extra_influences) {
        wanted = std::max(wanted, glm::dot(extra.weights, glm::vec4(1.0F)));
    }
    ASSERT_GT(wanted, 0.01F);
    EXPECT_NEAR(limit_influences(scene, 4), wanted, 1e-6);
    EXPECT_TRUE(tube.extra_influences.empty());
    validate(scene);
}

TEST(VertexOrder, MergesEqualVerticesAndKeepsTheSurface) {
    const Scene original = bending_tube(3, 6);
    Scene scene = original;
    Primitive& tube = scene.meshes[0].primitives[0];
    const std::size_t distinct = tube.positions.size();
    tube = gather_vertices(tube, tube.indices);
    tube.indices.resize(tube.positions.size());
    std::iota(tube.indices.begin(), tube.indices.end(), 0U);
    optimize_vertex_order(scene);
    EXPECT_EQ(tube.positions.size(), distinct);
    EXPECT_TRUE(same_surface(surface_at(scene, 0.6F), surface_at(original, 0.6F)));
}

} // namespace
} // namespace sinew::test
