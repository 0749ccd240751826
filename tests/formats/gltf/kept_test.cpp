// What a scene has no member for, on its way from one glTF file to the next.
#include "formats/gltf/written.h"
#include "platform/input_file.h"
#include "support/scenes.h"

#include <sinew/animation.h>
#include <sinew/bind.h>

#include <map>

namespace sinew::test {
namespace {

TEST(GltfKept, ExtrasExtensionsAndCamerasGoThroughTwice) {
    const Written first(model("showcase"));
    EXPECT_EQ(first.warnings, Warnings{});
    const Written out(first.loaded());
    EXPECT_EQ(out.folder.read("a.gltf"), first.folder.read("a.gltf"));
    for (const auto& [path, wanted] : std::map<std::string, std::string>{
             {"asset/extras", R"({"author":"Ann","license":"CC-BY-4.0"})"},
             {"extras", R"({"level":3})"},
             {"scenes/Shop/extras", R"({"open":true})"},
             {"nodes/0/extensions", R"({"ACME_note":{"text":"fragile"}})"},
             {"nodes/1/extensions", R"({"ACME_follow":{"targetNode":2},"KHR_lights_punctual":{"light":0}})"},
             {"extensions/KHR_lights_punctual/lights/0/range", "4"},
             {"materials/Glass/extensions/KHR_materials_emissive_strength/emissiveStrength", "2"},
             {"materials/Glass/occlusionTexture/texCoord", "2"},
             {"materials/Glass/pbrMetallicRoughness/baseColorTexture/extras", R"({"id":"tint"})"},
             {"materials/Gold/extensions/KHR_materials_pbrSpecularGlossiness/glossinessFactor", "0.75"},
             {"meshes/Pane/extras/targetNames", R"(["Swell"])"},
             {"samplers/0/minFilter", "9728"},
             {"animations/Fade/extras", R"({"loop":true})"},
             {"extensionsRequired", R"(["EXT_texture_webp"])"}}) {
        EXPECT_EQ(out[path], wanted) << path;
    }
    EXPECT_EQ(out.at("extensionsUsed").size(), 13U);
    EXPECT_EQ(out.follow("nodes/Eye/camera", "cameras", "perspective/znear"), "0.25");
    const std::size_t bell = std::stoul(out.follow("extensions/ACME_sound/bufferView", "bufferViews", "byteOffset"));
    EXPECT_EQ(out.folder.read("a.bin").substr(bell, 6), "a bell");
}

TEST(GltfKept, ImagesKeepTheirBytesAndWebpIsDecoded) {
    const Scene scene = model("showcase");
    const Scene back = Written(scene).loaded();
    ASSERT_EQ(back.images.size(), scene.images.size());
    for (std::size_t i = 0; i < scene.images.size(); ++i) {
        EXPECT_EQ(back.images[i].bytes, scene.images[i].bytes);
    }
    Image tint = back.images.at(back.materials[1].base_colour_texture.image);
    const Picture picture = decode(tint);
    EXPECT_EQ(std::vector(picture.rgba.begin(), picture.rgba.begin() + 4),
              (std::vector<std::uint8_t>{200, 60, 30, 255}));
    EXPECT_TRUE(contains(error_of([&] { (void)decode(scene.images[3]); }), ".ktx2"));
    tint.bytes.resize(26);
    EXPECT_TRUE(contains(error_of([&] { (void)decode(tint); }), "tint"));
}

TEST(GltfKept, FurtherAttributesFollowTheirVertices) {
    Scene scene = model("showcase");
    scene.meshes[0].primitives[0].indices = {2, 0, 1};
    optimize_vertex_order(scene);
    const Primitive pane = Written(scene).loaded().meshes[0].primitives[0];
    ASSERT_EQ(pane.positions[0], glm::vec3(0, 1, 0));
    EXPECT_EQ(pane.attributes.at(0).name, "TEXCOORD_2");
    EXPECT_EQ(pane.attributes.at(0).values, (std::vector{0.25F, 1.0F, 0.25F, 0.5F, 0.75F, 0.5F}));
    EXPECT_EQ(pane.attributes.at(1).values, (std::vector<float>{30, 10, 20}));
    EXPECT_EQ(pane.morph_targets.at(0).attributes.at(0).values, (std::vector<float>{0, 1, 0, 0, 1, 0}));
}

TEST(GltfKept, ReferencesFollowWhatMovesAndWhatIsGoneIsNamed) {
    Scene scene = model("showcase");
    remove_first_material(scene);
    std::swap(scene.images[2], scene.images[3]);
    scene.nodes.erase(scene.nodes.begin() + find_node(scene, "Pane"));
    scene.nodes[3].parent = scene.nodes[4].parent = 2;
    scene.clips[0].tracks[0].node = 1;
    const Written out(scene);
    EXPECT_EQ(out["meshes/Pane/primitives/0/extensions/KHR_materials_variants/mappings"],
              R"([{"material":1,"variants":[1]}])");
    const std::string coat =
        "textures/" + out["materials/Glass/extensions/KHR_materials_clearcoat/clearcoatTexture/index"];
    EXPECT_EQ(out.follow(coat + "/source", "images"), R"("coat")");
    EXPECT_EQ(out.follow(coat + "/extensions/KHR_texture_basisu/source", "images"), R"("packed coat")");
    EXPECT_TRUE(contains(out["animations/0/channels/1/target"], "/materials/0/extensions/KHR_materials_transmission"));
    EXPECT_EQ(out["nodes/Eye/extensions"], R"({"KHR_lights_punctual":{"light":0}})");
    for (const char* name : {"KHR_materials_variants", "ACME_follow", "\"Pane\"", "\"Gold\""}) {
        EXPECT_TRUE(contains(out.warnings, name));
    }
}

TEST(GltfKept, AChangeToAMaterialWinsOverWhatWasKept) {
    Scene scene = model("showcase");
    scene.materials[0].base_colour = {0, 1, 0, 1};
    scene.materials[1].base_colour_texture = {.image = 0, .wrap_u = Wrap::clamp};
    scene.materials[1].emissive = {0, 0, 1};
    scene.materials[1].transmission = 1;
    const Written out(scene);
    EXPECT_TRUE(contains(out.warnings, "KHR_materials_pbrSpecularGlossiness is left out of material \"Gold\""));
    const Scene back = out.loaded();
    EXPECT_EQ(back.materials[0].base_colour, glm::vec4(0, 1, 0, 1));
    EXPECT_EQ(back.materials[1].base_colour_texture, scene.materials[1].base_colour_texture);
    EXPECT_EQ(back.materials[1].emissive, glm::vec3(0, 0, 1));
    EXPECT_EQ(back.materials[1].transmission, 1);
}

TEST(GltfKept, InstancesAreNodesUntilTheyAreWritten) {
    Scene scene = model("showcase");
    EXPECT_EQ(bounds(scene, default_pose(scene)).max, glm::vec3(6, 2, 0));
    rescale(scene, 2);
    const Written out(scene);
    EXPECT_EQ(out.at("nodes").size(), 4U);
    EXPECT_EQ(out.at("nodes/Row/extensions/EXT_mesh_gpu_instancing/attributes").keys(),
              (std::vector<std::string>{"SCALE", "TRANSLATION", "_ID"}));
    EXPECT_EQ(bounds(out.loaded(), default_pose(scene)).max, glm::vec3(12, 4, 0));
    EXPECT_EQ(out.at("extensions/KHR_lights_punctual/lights/0/range").number(0), 8);
    EXPECT_EQ(out["cameras/0/perspective/znear"], "0.5");
}

TEST(GltfKept, BindingKeepsItAll) {
    Scene scene = model("showcase");
    bind(scene, bending_tube(2, 1));
    const Written out(scene);
    EXPECT_EQ(out["asset/extras/author"], R"("Ann")");
    EXPECT_EQ(out["nodes/Top/extras"], R"({"id":"top"})");
    EXPECT_EQ(out["nodes/Pane/extras"], R"({"id":"pane"})");
    EXPECT_EQ(out["nodes/Eye/camera"], "0");
    EXPECT_EQ(out["materials/Glass/extensions/KHR_materials_clearcoat/clearcoatFactor"], "1");
    EXPECT_TRUE(out.at("meshes/Pane/primitives/0/attributes/_HEAT"));
    EXPECT_TRUE(contains(out.warnings, "EXT_mesh_gpu_instancing"));
}

TEST(GltfKept, OtherFormatsGetPngAndNameWhatTheyLose) {
    const Scratch folder;
    const Warnings warnings = save(model("showcase"), folder / "a.obj");
    for (const char* name : {"packed coat", "KHR_materials_clearcoat", "TEXCOORD_2", "cameras", "extras"}) {
        EXPECT_TRUE(contains(warnings, name));
    }
    EXPECT_EQ(folder.read("a_tint.png").substr(1, 3), "PNG");
}

TEST(GltfMaterials, ASpecularColourOverBlackIsMetalOfThatColour) {
    const Scene scene = model("showcase");
    const Material& gold = scene.materials[0];
    EXPECT_TRUE(close(gold.base_colour, {1, 0.75F, 0.25F}));
    EXPECT_NEAR(gold.metallic, 1, 1e-4);
    EXPECT_EQ(gold.roughness, 0.25F);
    const auto texel = [&](const Texture& texture) {
        const Picture picture = decode(scene.images.at(texture.image));
        return glm::vec3(picture.rgba[0], picture.rgba[1], picture.rgba[2]);
    };
    EXPECT_EQ(texel(scene.materials[2].base_colour_texture), glm::vec3(250, 200, 180));
    EXPECT_EQ(texel(scene.materials[2].metallic_roughness_texture), glm::vec3(255, 64, 255));
}

Material material_of(const std::string& material) {
    const Scratch folder;
    const std::string start =
        R"({"asset": {"version": "2.0"}, "images": [{"uri": "gone.png"}], "textures": [{"source": 0}], "materials": [)";
    return load(folder.write("a.gltf", start + material + "]}")).materials.at(0);
}

TEST(GltfMaterials, ADiffuseColourWithADielectricsShineIsNoMetal) {
    const Material paint = material_of(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseFactor": [0.5, 0.25, 0, 1], "specularFactor": [0.04, 0.04, 0.04]}}})");
    EXPECT_TRUE(close(paint.base_colour, {0.5F, 0.25F, 0}));
    EXPECT_NEAR(paint.metallic, 0, 1e-4);
}

TEST(GltfMaterials, OneWhoseTexturesAreMissingIsAMattGrey) {
    const Material bare = material_of(R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}}})");
    EXPECT_EQ(bare.base_colour, glm::vec4(0.5F, 0.5F, 0.5F, 1));
    EXPECT_EQ(bare.metallic, 0);
    EXPECT_EQ(bare.emissive, glm::vec3(0.0F));
}

// The file was encoded from these formulas by meshoptimizer 1.3, and has all three kinds of delta.
TEST(GltfMeshopt, VersionOneAndTheColourFilterAreDecoded) {
    const Primitive points = model("meshopt_1").meshes.at(0).primitives.at(0);
    ASSERT_EQ(points.positions.size(), 300U);
    for (std::size_t i = 0; i < 300; ++i) {
        const auto number = static_cast<float>(i);
        ASSERT_EQ(points.positions[i], glm::vec3(number / 4, i % 7, -number));
        const glm::vec4 colour(number / 299, 0.5F, i % 2, 1 - static_cast<float>(i % 3) / 2);
        for (int channel = 0; channel < 4; ++channel) {
            ASSERT_NEAR(points.colours.at(i)[channel], colour[channel], 0.01);
            ASSERT_NEAR(points.attributes.at(0).values[4 * i + channel], colour[channel], 0.001);
        }
        ASSERT_EQ(points.attributes.at(1).values[2 * i], i * 97 % 65536);
        ASSERT_EQ(points.attributes.at(1).values[2 * i + 1], i * i * 31 % 65536);
        ASSERT_EQ(points.attributes.at(2).values[i], 1 + static_cast<float>(i * i * 7 % 251) / 2048);
    }
}

TEST(GltfBadInput, KeptPartsOfAnyShapeAreRefusedOrSavedAndReadAgain) {
    constexpr std::array values{"null", "-1",    "1",  "7",   "1e30", "0.5",
                                "true", "\"x\"", "[]", "[3]", "{}",   "{\"index\":9}"};
    Dice dice(11);
    int saved = 0;
    for (const char* name : {"showcase", "avatar_0", "avatar_1", "meshopt_1"}) {
        const std::vector<std::uint8_t> whole = read_file(to_path(SINEW_GLTF_MODELS) / (std::string(name) + ".gltf"));
        for (int round = 0; round < 60; ++round) {
            // A member's value is replaced, and goes to a new key.
            std::string text(whole.begin(), whole.end());
            const std::size_t colon = text.find("\":", dice.below(static_cast<int>(text.rfind("\":"))));
            text.insert(colon + 2, std::string(values[dice.below(values.size())]) + ",\"was\":");
            Scene scene;
            std::vector<std::uint8_t> bytes(text.begin(), text.end());
            if (error_of([&] { scene = load(bytes, "a.gltf"); }) == "no error") {
                (void)licence_terms(scene);
                ASSERT_EQ(error_of([&] { save(scene, bytes, "b.glb"); }), "no error") << text;
                ASSERT_EQ(error_of([&] { (void)load(bytes, "b.glb"); }), "no error") << text;
                ++saved;
            }
        }
    }
    EXPECT_GT(saved, 60);
}

TEST(Bytes, EachFormatGoesThroughMemoryWithItsSideFiles) {
    Scene scene = bending_tube(3, 2);
    scene.images.push_back({"bark.png", encode_png({1, 1, {1, 2, 3, 255}})});
    scene.materials.push_back({.base_colour_texture = {0}});
    scene.meshes[0].primitives[0].material = 0;
    for (const std::string name : {"a.gltf", "in/a.glb", "in/a.obj", "a.fbx", "a.ply"}) {
        std::map<std::string, std::vector<std::uint8_t>, std::less<>> files;
        std::vector<std::uint8_t> bytes;
        save(scene, bytes, name, [&](std::string_view wanted, std::span<const std::uint8_t> content) {
            std::string other = "other_" + std::string(wanted);
            files[other].assign(content.begin(), content.end());
            return other;
        });
        const Scene back = load(bytes, name, [&](std::string_view side) {
            return files.contains(side) ? std::optional(files.find(side)->second) : std::nullopt;
        });
        EXPECT_EQ(back.images.at(0).bytes, scene.images[0].bytes) << name;
        EXPECT_EQ(back.meshes[0].primitives[0].indices.size(), scene.meshes[0].primitives[0].indices.size());
        EXPECT_TRUE(back.sources.empty());
    }
    std::vector<std::uint8_t> bytes;
    EXPECT_TRUE(contains(error_of([&] { save(scene, bytes, "a.gltf"); }), "has the side file \"a_bark.png\""));
}

} // namespace
} // namespace sinew::test
