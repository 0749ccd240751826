#include "scene/geometry.h"
#include "scene/influence_order.h"
#include "scene/shading.h"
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

/// A roof whose two halves are fans about the middle of its ridge, and meet at a right angle.
TEST(Normals, ACreaseCutsAFanOfAnySizeInTwo) {
    for (std::uint32_t half = 2; half < 12; ++half) {
        for (const float crease : {default_crease_angle, 2.0F}) {
            Primitive roof{.positions = {{0, 0, 0}}};
            for (std::uint32_t i = 0; i < 2 * half; ++i) {
                const float angle = glm::pi<float>() * static_cast<float>(i) / static_cast<float>(half);
                roof.positions.emplace_back(std::sin(angle), -std::abs(std::sin(angle)), std::cos(angle));
                roof.indices.insert(roof.indices.end(), {0, 1 + i, 1 + (i + 1) % (2 * half)});
            }
            roof.indices.insert(roof.indices.end(), {0, 1, 1}); // It has no area, and joins nothing.
            make_normals(roof, crease);
            for (std::uint32_t i = 0; i <= 2 * half; ++i) {
                const float across = crease > glm::half_pi<float>() ? 0.0F : (i < half ? 1.0F : -1.0F);
                EXPECT_TRUE(close(roof.normals[roof.indices[3 * i]], glm::normalize(glm::vec3(across, 1, 0))))
                    << i << " of " << 2 * half;
            }
        }
    }
}

/// Rhombuses with ever wider first corners, and their halves.
TEST(Normals, FacesHaveTheirAnglesAndNoneIsZero) {
    constexpr std::uint32_t count = 999;
    std::vector<glm::vec3> positions;
    for (std::uint32_t i = 1; i <= count; ++i) {
        const double angle = glm::pi<double>() * i / (count + 1);
        const glm::vec3 side(std::cos(angle), std::sin(angle), 0);
        positions.insert(positions.end(), {{0, 0, 0}, {1, 0, 0}, side + glm::vec3(1, 0, 0), side});
    }
    for (const std::size_t size : {3, 4}) {
        std::vector<std::uint32_t> corners(positions.size());
        std::iota(corners.begin(), corners.end(), 0U);
        std::erase_if(corners, [size](std::uint32_t corner) { return size == 3 && corner % 4 == 2; });
        std::vector<glm::vec3> normals(count);
        std::vector<float> angles(corners.size());
        measure_faces(positions, {corners.data(), 1, size, count}, normals.data(), angles.data());
        for (std::size_t i = 0; i < count; ++i) {
            const double first = glm::pi<double>() * static_cast<double>(i + 1) / (count + 1);
            EXPECT_EQ(normals[i], glm::vec3(0, 0, 1));
            EXPECT_NEAR(angles[size * i], first, 3e-6);
            EXPECT_NEAR(angles[size * i + size - 1], (glm::pi<double>() - first) / (size == 3 ? 2 : 1), 2e-5);
        }
        const std::array<std::uint32_t, 4> flat{0, 2, 2, 0};
        measure_faces(positions, {flat.data(), 1, size, 1}, normals.data(), angles.data());
        EXPECT_EQ(normals[0], glm::vec3(0.0F));
        EXPECT_GT(std::ranges::min(angles), 0);
    }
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

TEST(Influences, ManyAtOnceAreAsEachAloneOrAreLeftUndone) {
    constexpr std::array weights{0.0F, 0.0F, -1.0F, 0.25F, 0.25F, 0.3F, 0.7F, 1.0F, 1e-9F, 1e-30F, 3e38F, NAN};
    Dice dice(1);
    std::vector<std::uint32_t> joints(std::size_t{4} * 2003);
    std::vector<glm::vec4> given(joints.size() / 4);
    for (std::size_t i = 0; i < joints.size(); ++i) {
        joints[i] = dice.below(50) == 0 ? 65535 : dice.below(12);
        given[i / 4][static_cast<int>(i % 4)] = weights[dice.below(weights.size())];
    }
    std::vector<Influences> together(given.size());
    set_ordinary_influences(joints, given, together);
    Primitive alone;
    int done = 0;
    for (std::size_t vertex = 0; vertex < given.size(); ++vertex) {
        std::array<JointWeight, 4> list{};
        for (int slot = 0; slot < 4; ++slot) {
            list[slot] = {static_cast<std::uint16_t>(joints[4 * vertex + slot]), given[vertex][slot]};
        }
        set_influences(alone, vertex, list);
        if (together[vertex].weights.x > 0) {
            EXPECT_EQ(together[vertex], alone.influences[vertex]) << vertex;
            ++done;
        }
    }
    EXPECT_GT(done, 400);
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
