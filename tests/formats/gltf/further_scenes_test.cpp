#include "support/scenes.h"
#include "written.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sinew::test {
namespace {

constexpr int rig_count = 4;
constexpr int nodes_in_rig = 4;

/// Tubes in one scene, each under a root of its own. Some share a mesh, and one clip moves them all.
Scene several_rigs(Dice& dice) {
    Scene all{.clips = {{.name = "all"}}};
    for (int rig = 0; rig < rig_count; ++rig) {
        Scene tube = bending_tube(nodes_in_rig - 2, 2, 1 + dice.below(100));
        const auto root = static_cast<Index>(all.nodes.size());
        all.nodes.push_back({.name = fmt::format("rig {}", rig), .local = {dice.vector(-5, 5)}});
        if (rig == 0 || dice.below(2) == 0) {
            all.meshes.push_back(tube.meshes[0]);
            all.meshes.back().primitives[0].material = none;
        }
        tube.nodes[0].mesh = static_cast<Index>(all.meshes.size() - 1);
        tube.nodes[0].skin = rig;
        for (const Node& node : tube.nodes) {
            all.nodes.emplace_back(node).parent += root + 1;
        }
        for (Index& joint : all.skins.emplace_back(tube.skins[0]).joints) {
            joint += root + 1;
        }
        for (const Track& track : tube.clips[0].tracks) {
            all.clips[0].tracks.emplace_back(track).node += root + 1;
        }
    }
    return all;
}

/// A copy of a document with these members, which count since they come later.
std::filesystem::path with_members(const Written& file, const std::string& members) {
    const std::string text = file.folder.read("a.gltf");
    return file.folder.write("b.gltf", text.substr(0, text.rfind('}')) + "," + members + "}");
}

std::string random_scenes(Dice& dice, int count) {
    std::vector<std::string> scenes;
    for (int scene = 0; scene < count; ++scene) {
        std::set<int> roots{nodes_in_rig * dice.below(rig_count), nodes_in_rig * dice.below(rig_count)};
        scenes.push_back(fmt::format(R"({{"name": "level {0}", "extras": {{"id": {0}}}, "nodes": [{1}]}})", scene,
                                     fmt::join(roots, ",")));
    }
    return fmt::format(R"("scenes": [{}])", fmt::join(scenes, ","));
}

TEST(FurtherScenes, EachLooksAndMovesAsItDidAndNothingIsDoubled) {
    constexpr int count = 3;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Written source(several_rigs(dice));
        const std::string scenes = random_scenes(dice, count);
        const LoadOptions options{.scale = seed % 2 == 0 ? 1.0F : 2.5F};
        const auto shown_as = [&](int scene) {
            return load(with_members(source, fmt::format(R"({}, "scene": {})", scenes, scene)), options);
        };
        const int shown = dice.below(count);
        const Scene scene = shown_as(shown);
        const Written out(scene);
        EXPECT_EQ(scene.warnings, Warnings());
        EXPECT_EQ(out.warnings, Warnings());
        EXPECT_EQ(out["scene"], std::to_string(shown));
        for (const char* list : {"nodes", "meshes", "skins", "animations/0/channels"}) {
            EXPECT_EQ(out.at(list).size(), source.at(list).size()) << list;
        }
        for (int other = 0; other < count; ++other) {
            EXPECT_EQ(out[fmt::format("scenes/level {}/extras/id", other)], std::to_string(other));
            const Primitive found = surface_at(load(with_members(out, fmt::format(R"("scene": {})", other))), 0.3F);
            EXPECT_TRUE(same_surface(found, surface_at(shown_as(other), 0.3F), 1e-3F)) << other;
        }
    }
}

TEST(FurtherScenes, OneThatSharesARootStillShowsWhatHungOnItOnceThatIsGone) {
    Dice dice(1);
    Scene scene = load(with_members(Written(several_rigs(dice)), R"("scenes": [{"nodes": [0]}, {"nodes": [0, 4]}])"));
    scene.nodes[0].kept = {};
    scene.nodes[1].parent = none;
    const Written out(scene);
    EXPECT_EQ(out["scenes/1/nodes"], "[0,1,4]");
    EXPECT_EQ(out.warnings, Warnings());
}

TEST(FurtherScenes, AChangeToASharedMeshStaysInTheDefaultScene) {
    Scene pair = bending_tube(2, 2);
    pair.nodes.push_back({.name = "twin", .mesh = 0, .morph_weights = pair.nodes[0].morph_weights});
    const Written source(pair);
    Scene scene = load(with_members(source, R"("scenes": [{"nodes": [0, 1]}, {"nodes": [3]}])"));
    ASSERT_EQ(scene.nodes.size(), 3U);
    const glm::vec3 old = std::exchange(scene.meshes[0].primitives[0].positions[0], glm::vec3(9));
    const Scene other = load(with_members(Written(scene), R"("scene": 1)"));
    EXPECT_EQ(other.meshes.at(other.nodes.at(0).mesh).primitives[0].positions[0], old);
    EXPECT_TRUE(contains(save(scene, source.folder / "a.fbx"), "further scenes"));
}

} // namespace
} // namespace sinew::test
