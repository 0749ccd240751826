// What a level of detail keeps: the seams between meshes, a mirrored texture, and small morph targets.
#include "geometry/triangle_tree.h"

#include <sinew/animation.h>
#include <sinew/finishing.h>

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace sinew::test {
namespace {

constexpr std::uint32_t sheet_side = 41;

/// A gently waved sheet from X = `left` to `left` + 1, and from Y = 0 to 1.
Primitive waved_sheet(float left, float phase) {
    Primitive sheet;
    for (std::uint32_t vertex = 0; vertex < sheet_side * sheet_side; ++vertex) {
        const std::uint32_t row = vertex / sheet_side;
        const float x = left + static_cast<float>(vertex % sheet_side) / (sheet_side - 1);
        const float y = static_cast<float>(row) / (sheet_side - 1);
        sheet.positions.emplace_back(x, y, 0.03F * std::sin(5 * x + phase) * std::cos(4 * y + x + phase));
        if (vertex % sheet_side + 1 < sheet_side && row + 1 < sheet_side) {
            sheet.indices.insert(sheet.indices.end(), {vertex, vertex + 1, vertex + sheet_side, vertex + 1,
                                                       vertex + sheet_side + 1, vertex + sheet_side});
        }
    }
    return sheet;
}

TEST(Simplify, MeshesThatMeetStillDoWhereverTheirNodesStand) {
    for (const float phase : {0.0F, 1.0F, 2.0F}) {
        const glm::vec3 shift(phase, 0, 3 * phase);
        Primitive right = waved_sheet(0, phase);
        for (glm::vec3& position : right.positions) {
            position -= shift;
        }
        Scene scene{.nodes = {{.mesh = 0}, {.local = {shift}, .mesh = 1}},
                    .meshes = {{.primitives = {waved_sheet(-1, phase)}}, {.primitives = {right}}}};
        EXPECT_LT(simplify(scene, 0.1F), 0.12F);
        std::array<std::set<float>, 2> rims;
        const Scene placed = posed(scene, default_pose(scene));
        for (std::size_t mesh = 0; mesh < 2; ++mesh) {
            for (const glm::vec3& position : placed.meshes[mesh].primitives[0].positions) {
                if (std::abs(position.x) < 1e-4F) {
                    rims[mesh].insert(position.y);
                }
            }
        }
        EXPECT_EQ(rims[0], rims[1]) << phase;
    }
}

TEST(Simplify, NoTriangleCrossesTheLineAtWhichATextureIsMirrored) {
    for (const int set : {0, 1}) {
        Primitive sheet = waved_sheet(-0.5F, static_cast<float>(set));
        for (const glm::vec3& position : sheet.positions) {
            sheet.texcoords[0].emplace_back(set == 0 ? std::abs(position.x) : position.x, position.y);
            sheet.texcoords[1].emplace_back(set == 1 ? std::abs(position.x) : position.x, position.y);
        }
        Scene scene{.nodes = {{.mesh = 0}}, .meshes = {{.primitives = {sheet}}}};
        EXPECT_LT(simplify(scene, 0.05F), 0.06F);
        const Primitive& fewer = scene.meshes[0].primitives[0];
        for (std::size_t at = 0; at < fewer.indices.size(); at += 3) {
            const auto x = [&](std::size_t corner) { return fewer.positions[fewer.indices[at + corner]].x; };
            EXPECT_FALSE(std::min({x(0), x(1), x(2)}) < 0 && std::max({x(0), x(1), x(2)}) > 0);
        }
    }
}

TEST(Simplify, EachSmallMorphTargetKeepsItsShape) {
    constexpr float reach = 0.01F;
    std::mt19937 random(4);
    const auto share = [&random] { return static_cast<float>(random() % 1001) / 1000; };
    for (int round = 0; round < 4; ++round) {
        Primitive sheet = waved_sheet(0, share());
        for (const glm::vec3& way : {glm::vec3(0, -1, 0), glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)}) {
            const glm::vec3 centre = sheet.positions[random() % sheet.positions.size()];
            MorphTarget& target = sheet.morph_targets.emplace_back();
            for (const glm::vec3& position : sheet.positions) {
                target.positions.push_back(reach * way *
                                           (1 - glm::smoothstep(0.0F, 0.1F, glm::distance(position, centre))));
            }
        }
        Scene scene{.nodes = {{.mesh = 0, .morph_weights = {0, 0, 0}}},
                    .meshes = {{.primitives = {sheet}, .morph_names = {"Blink", "Smile", "Puff"}}}};
        EXPECT_LT(simplify(scene, 0.1F), 0.15F);
        const Primitive& fewer = scene.meshes[0].primitives[0];
        Soup soup{fewer.positions};
        for (std::size_t at = 0; at < fewer.indices.size(); at += 3) {
            soup.triangles.push_back({fewer.indices[at], fewer.indices[at + 1], fewer.indices[at + 2]});
        }
        const TriangleTree tree(soup);
        float worst = 0;
        for (std::size_t vertex = 0; vertex < sheet.positions.size(); ++vertex) {
            const SurfacePoint on = tree.closest(sheet.positions[vertex]);
            for (std::size_t target = 0; target < 3; ++target) {
                const glm::vec3 offset =
                    place_of({fewer.morph_targets[target].positions, {soup.triangles[on.triangle]}}, {0, on.shares});
                worst = std::max(worst, glm::distance(offset, sheet.morph_targets[target].positions[vertex]));
            }
        }
        EXPECT_LT(worst, 0.11F * reach) << round;
    }
}

} // namespace
} // namespace sinew::test
