// Welding, orienting and searching triangles.
#include "geometry/point_grid.h"
#include "geometry/surface.h"
#include "geometry/triangle_tree.h"
#include "geometry/weld.h"
#include "support/scenes.h"

namespace sinew::test {
namespace {

/// Corners at `reach` along each axis from `centre`. Half of its faces are wound inwards.
void add_octahedron(Soup& soup, const glm::vec3& centre, float reach) {
    const auto first = static_cast<std::uint32_t>(soup.points.size());
    for (int corner = 0; corner < 6; ++corner) {
        soup.points.emplace_back(centre)[corner / 2] += corner % 2 == 0 ? reach : -reach;
    }
    for (std::uint32_t face = 0; face < 8; ++face) {
        soup.triangles.push_back({first + (face & 1U), first + 2 + ((face >> 1U) & 1U), first + 4 + (face >> 2U)});
    }
}

TEST(Weld, JoinsLooseTrianglesButNotSolidsThatTouch) {
    Soup solids;
    add_octahedron(solids, {-0.25F, 0, 0}, 0.25F);
    add_octahedron(solids, {0.25F, 0, 0}, 0.25F);
    EXPECT_EQ(connected_pieces(weld(solids).soup).count, 2);

    Dice dice(1);
    Soup loose;
    for (std::uint32_t face = 0; face < 8; ++face) {
        for (const std::uint32_t vertex : solids.triangles[face]) {
            loose.points.push_back(solids.points[vertex] + dice.vector(-2e-5F, 2e-5F));
        }
        loose.triangles.push_back({3 * face, 3 * face + 1, 3 * face + 2});
    }
    const Merged welded = weld(loose);
    EXPECT_EQ(welded.soup.points.size(), 6);
    EXPECT_EQ(welded.soup.triangles.size(), 8);
}

TEST(PointGrid, FindsWhatTryingEveryPointDoes) {
    Dice dice(3);
    std::vector<glm::vec3> points(400);
    PointGrid grid(points, 0.1F);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        points[i] = dice.vector(-0.5F, 0.5F);
        grid.add(i);
    }
    int found = 0;
    for (int query = 0; query < 300; ++query) {
        const glm::vec3 place = dice.vector(-0.5F, 0.5F);
        const auto nearest =
            std::ranges::min_element(points, {}, [&](const auto& p) { return glm::distance(p, place); });
        const bool in_reach = glm::distance(*nearest, place) <= 0.1F;
        found += in_reach ? 1 : 0;
        EXPECT_EQ(grid.nearest(place, 0.1F, [](std::uint32_t) { return true; }),
                  in_reach ? nearest - points.begin() : no_index);
    }
    EXPECT_GT(found, 100);
}

TEST(Surface, FacesOutwardsAndSharesOutItsArea) {
    Soup soup;
    add_octahedron(soup, glm::vec3(0), 0.5F);
    const Surface surface = make_surface(soup, [](const glm::vec3&) { return glm::vec3(3, 0, 0); });
    for (std::size_t vertex = 0; vertex < 6; ++vertex) {
        EXPECT_TRUE(close(surface.normals[vertex], 2.0F * surface.points[vertex]));
        EXPECT_NEAR(surface.areas[vertex], std::sqrt(3.0F) / 6, 1e-5F);
    }
}

TEST(TriangleTree, FindsWhatTryingEveryTriangleDoes) {
    Dice dice(2);
    Soup soup;
    for (int solid = 0; solid < 30; ++solid) {
        add_octahedron(soup, dice.vector(-0.4F, 0.4F), dice.between(0.01F, 0.1F));
    }
    const TriangleTree tree(soup);
    for (int query = 0; query < 50; ++query) {
        const glm::vec3 point = dice.vector(-0.6F, 0.6F);
        float least = 10;
        for (std::uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
            least = std::min(least, closest_on_triangle(soup, triangle, point).distance);
        }
        EXPECT_NEAR(tree.closest(point).distance, least, 1e-6F);
    }
}

TEST(TriangleTree, ALineThroughTwoCornersEntersOnceAndLeavesOnce) {
    Soup soup;
    add_octahedron(soup, glm::vec3(0), 0.25F);
    const Surface surface = make_surface(soup, [](const glm::vec3& centre) { return centre; });
    std::vector<Crossing> found;
    TriangleTree(surface).crossings({-0.5F, 0, 0}, {0.5F, 0, 0}, found);
    ASSERT_EQ(found.size(), 2);
    EXPECT_NEAR(found[0].distance, 0.25F, 1e-5F);
    EXPECT_NEAR(found[1].distance, 0.75F, 1e-5F);
    EXPECT_FALSE(found[0].leaving);
    EXPECT_TRUE(found[1].leaving);
}

TEST(PointGrid, FindsTheNearestAcceptedPointAcrossCells) {
    const std::vector<glm::vec3> points{{-0.001F, 0, 0}, {0.004F, 0, 0}, {0.5F, 0, 0}};
    PointGrid grid(points, 0.01F);
    for (std::uint32_t point = 0; point < 3; ++point) {
        grid.add(point);
    }
    const auto any = [](std::uint32_t) { return true; };
    EXPECT_EQ(grid.nearest({0.001F, 0, 0}, 0.01F, any), 0);
    EXPECT_EQ(grid.nearest({0.001F, 0, 0}, 0.01F, [](std::uint32_t point) { return point > 0; }), 1);
    EXPECT_EQ(grid.nearest({0.48F, 0, 0}, 0.01F, any), no_index);
}

} // namespace
} // namespace sinew::test
