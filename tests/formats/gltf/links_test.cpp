// A texture that is missing just now.
#include "written.h"

namespace sinew::test {
namespace {

constexpr std::string_view linked_model = R"({"asset": {"version": "2.0"}, "nodes": [{}],
    "images": [{"uri": "maps/not%20synced.png", "name": "skin"}, {"uri": "here.png"}, {"uri": "glow.webp"}],
    "textures": [{"source": 0}, {"source": 1}, {"extensions": {"EXT_texture_webp": {"source": 2}}}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0},
                                            "roughnessFactor": 0.5},
                   "normalTexture": {"index": 1}, "emissiveTexture": {"index": 2}, "emissiveFactor": [1, 0, 0]}]})";

TEST(MissingTextures, TheModelIsAsItWasOnceTheyHaveCome) {
    for (const char* output : {"a.gltf", "b.gltf", "b.glb"}) {
        SCOPED_TRACE(output);
        const Scratch folder;
        const auto pixel = [](std::uint8_t red) { return encode_png({1, 1, {red, 0, 0, 255}}); };
        write_file(folder / "here.png", pixel(1));
        EXPECT_EQ(save(load(folder.write("a.gltf", linked_model)), folder / output), Warnings());
        std::filesystem::create_directory(folder / "maps");
        write_file(folder / "maps/not synced.png", pixel(2));
        write_file(folder / "glow.webp", pixel(3));
        const Scene scene = load(folder / output);
        const Material& material = scene.materials.at(0);
        const auto red = [&](const Texture& texture) { return decode(scene.images.at(texture.image)).rgba[0]; };
        EXPECT_EQ(red(material.normal_texture), 1);
        EXPECT_EQ(red(material.base_colour_texture), 2);
        EXPECT_EQ(red(material.metallic_roughness_texture), 2);
        EXPECT_EQ(red(material.emissive_texture), 3);
        EXPECT_EQ(material.base_colour, glm::vec4(1));
        EXPECT_EQ(material.metallic, 1);
        EXPECT_EQ(material.roughness, 0.5F);
        EXPECT_EQ(material.emissive, glm::vec3(1, 0, 0));
    }
}

TEST(MissingTextures, KeepTheirNamesAndExtensionsAndTakeAChangedFactor) {
    const Scratch folder;
    Scene scene = load(folder.write("a.gltf", linked_model));
    scene.materials[0].metallic = 0.25F;
    const Written out(scene);
    EXPECT_EQ(out["images/skin/uri"], R"("maps/not%20synced.png")");
    EXPECT_EQ(out.follow("textures/2/extensions/EXT_texture_webp/source", "images", "uri"), R"("glow.webp")");
    EXPECT_EQ(out["materials/0/pbrMetallicRoughness/metallicFactor"], "0.25");
}

} // namespace
} // namespace sinew::test
