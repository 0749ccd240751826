#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>

namespace sinew::test {
namespace {

Scene textured_tube() {
    Scene scene = bending_tube(8, 7);
    scene.copyright = "© \"Us\"";
    scene.images.push_back({"나무.png", encode_png({1, 1, {1, 2, 3, 4}})});
    const Texture texture{0, 0, Wrap::clamp, Wrap::mirror, true, {0.25F, 0.5F}, 0.3F, {2, 3}};
    scene.materials.push_back({.name = "Bark\n",
                               .base_colour = {0.1F, 0.2F, 0.3F, 0.4F},
                               .emissive = {4, 2, 0},
                               .alpha_mode = AlphaMode::mask,
                               .alpha_cutoff = 0.3F,
                               .double_sided = true,
                               .normal_texture = texture});
    scene.meshes[0].primitives[0].material = 0;
    return scene;
}

void expect_round_trip(const char* name, const SaveOptions& options) {
    const Scratch folder;
    const Scene scene = textured_tube();
    EXPECT_EQ(save(scene, folder / name, options), Warnings{});
    const Scene back = load(folder / name);
    EXPECT_EQ(back.warnings, Warnings{});
    for (const float time : {0.0F, 0.3F, 0.8F}) {
        EXPECT_TRUE(same_surface(surface_at(back, time), surface_at(scene, time)));
    }
    EXPECT_EQ(back.copyright, scene.copyright);
    EXPECT_EQ(back.meshes[0].morph_names, scene.meshes[0].morph_names);
    EXPECT_EQ(back.meshes[0].primitives[0].texcoords, scene.meshes[0].primitives[0].texcoords);
    EXPECT_EQ(back.images.at(0).bytes, scene.images[0].bytes);
    const auto fields = [](const Material& m) {
        return std::tie(m.name, m.base_colour, m.metallic, m.roughness, m.emissive, m.alpha_mode, m.alpha_cutoff,
                        m.double_sided, m.normal_texture, m.base_colour_texture);
    };
    EXPECT_TRUE(fields(back.materials.at(0)) == fields(scene.materials[0]));
}

TEST(GltfRoundTrip, AGlbKeepsEverything) {
    expect_round_trip("a.glb", {});
}

TEST(GltfRoundTrip, AGltfKeepsEverythingBesideIt) {
    expect_round_trip("my 100% 모델.gltf", {});
}

TEST(GltfRoundTrip, MeshoptIsSmallerAndLosesNothing) {
    expect_round_trip("a.glb", {.compress = true});
    const Scratch folder;
    save(bending_tube(40, 4), folder / "plain.glb");
    save(bending_tube(40, 4), folder / "small.glb", {.compress = true});
    EXPECT_LT(folder.read("small.glb").size(), folder.read("plain.glb").size() * 3 / 4);
}

TEST(GltfRoundTrip, JointsUnderSeveralRootsGetACommonOne) {
    const Scratch folder;
    Scene scene = bending_tube(3, 2);
    scene.nodes[3].parent = none;
    save(scene, folder / "a.glb");
    const Scene back = load(folder / "a.glb");
    EXPECT_EQ(back.nodes[find_node(back, "Joint2")].parent, back.nodes[find_node(back, "Joint0")].parent);
    EXPECT_NE(back.nodes[find_node(back, "Joint2")].parent, none);
    EXPECT_TRUE(same_surface(surface_at(back, 0.5F), surface_at(scene, 0.5F)));
}

TEST(GltfBadInput, EveryTruncationIsAnErrorThatNamesTheFile) {
    const Scratch folder;
    const Primitive triangle{.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    const Scene scene{.nodes = {{.mesh = 0}}, .meshes = {{"", {triangle}}}};
    for (const char* name : {"a.glb", "a.gltf"}) {
        save(scene, folder / name);
        const std::string whole = folder.read(name);
        for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
            const auto path = folder.write(name, whole.substr(0, size));
            ASSERT_TRUE(contains(error_of([&] { (void)load(path); }), name)) << size;
        }
    }
}

TEST(GltfBadInput, ADamagedFileIsRefusedOrStillPosesAndSaves) {
    const Scratch folder;
    save(bending_tube(2, 2), folder / "a.glb", {.compress = true});
    const std::string whole = folder.read("a.glb");
    Dice dice(5);
    int refused = 0;
    constexpr int rounds = 300;
    for (int round = 0; round < rounds; ++round) {
        std::string damaged = whole;
        char& byte = damaged[dice.below(static_cast<int>(whole.size()))];
        byte = static_cast<char>(byte >= '0' && byte <= '9' ? '0' + dice.below(10) : dice.below(256));
        Scene scene;
        if (error_of([&] { scene = load(folder.write("b.glb", damaged)); }) != "no error") {
            ++refused;
            continue;
        }
        (void)surface_at(scene, 0.5F);
        ASSERT_EQ(error_of([&] { save(scene, folder / "c.glb"); }), "no error") << round;
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, rounds);
}

} // namespace
} // namespace sinew::test
