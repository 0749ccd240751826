#include "formats/polygons.h"

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace sinew::test {
namespace {

/// The triangles cover a polygon exactly where they all face its way and have its area.
void expect_cover(const std::vector<glm::vec3>& corners, const glm::dvec3& facing, double area) {
    Triangulator triangulator;
    const std::span<const std::uint32_t> triangles = triangulator.triangulate(corners);
    ASSERT_EQ(triangles.size(), 3 * (corners.size() - 2));
    double sum = 0;
    double least = 0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const glm::dvec3 a = corners[triangles[i]];
        const glm::dvec3 normal =
            glm::cross(glm::dvec3(corners[triangles[i + 1]]) - a, glm::dvec3(corners[triangles[i + 2]]) - a);
        sum += glm::length(normal) / 2;
        least = std::min(least, glm::dot(normal, facing));
    }
    EXPECT_NEAR(sum, area, area * 1e-5);
    EXPECT_GE(least, 0);
}

/// From each corner, in both directions, and in each of the three planes.
void expect_cover_every_way(const std::vector<glm::vec2>& outline, double area) {
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<glm::vec3> corners(outline.size(), glm::vec3(7.0F));
        for (std::size_t i = 0; i < outline.size(); ++i) {
            corners[i][(axis + 1) % 3] = outline[i].x;
            corners[i][(axis + 2) % 3] = outline[i].y;
        }
        glm::dvec3 facing(0.0);
        facing[axis] = 1;
        for (std::size_t start = 0; start < corners.size(); ++start) {
            std::rotate(corners.begin(), corners.begin() + 1, corners.end());
            expect_cover(corners, facing, area);
            expect_cover({corners.rbegin(), corners.rend()}, -facing, area);
        }
    }
}

} // namespace

TEST(Polygons, CutsADartAlongItsInnerDiagonal) {
    expect_cover_every_way({{0, 0}, {4, 0}, {1, 1}, {0, 4}}, 4);
}

TEST(Polygons, LeavesANotchOpen) {
    expect_cover_every_way({{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7);
}

TEST(Polygons, LeavesABridgedHoleOpen) {
    expect_cover_every_way({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}, 12);
}

TEST(Polygons, TakesRepeatedAndCollinearCorners) {
    expect_cover_every_way({{0, 0}, {1, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}, 3);
}

TEST(Polygons, CoversACombOfThousandsOfTeeth) {
    constexpr int teeth = 5000;
    std::vector<glm::vec3> corners{{0, 0, 0}, {2 * teeth, 0, 0}};
    for (int x = 2 * teeth; x >= 0; --x) {
        corners.emplace_back(x, x % 2 == 0 ? 1 : 3, 0);
    }
    expect_cover(corners, {0, 0, 1}, 4 * teeth);
}

TEST(Polygons, GivesItsTrianglesToAnOutlineThatMakesNoSense) {
    Triangulator triangulator;
    std::vector<glm::vec3> corners(3000);
    EXPECT_EQ(triangulator.triangulate(corners).size(), 3 * 2998U);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = {i * i % 1009, i * i * i % 997, 0};
    }
    EXPECT_EQ(triangulator.triangulate(corners).size(), 3 * 2998U);
    corners[5].x = NAN;
    EXPECT_EQ(triangulator.triangulate(corners).size(), 3 * 2998U);
    EXPECT_TRUE(triangulator.triangulate(std::span(corners).first(2)).empty());
}

} // namespace sinew::test
