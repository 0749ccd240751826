#include "files.h"

namespace sinew::test {
namespace {

struct PaintedFile : FbxText {
    explicit PaintedFile(const std::string& properties) {
        const int owner = model("A");
        triangle(owner);
        material = add("Material", "Paint", "", test::settings(properties), owner);
    }

    int texture(const std::string& property, const std::string& name, const std::string& properties = "") {
        return add("Texture", "", "", "RelativeFilename: \"" + name + "\"\n" + test::settings(properties), material,
                   property);
    }

    int material = 0;
};

void write_png(const Scratch& scratch, const std::string& name, const std::vector<std::uint8_t>& png) {
    scratch.write(name, std::string(png.begin(), png.end()));
}

TEST(FbxMaterials, PhongGivesColourOpacityAndRoughness) {
    const Material material =
        PaintedFile(setting("DiffuseColor", "1,0.5,0") + setting("DiffuseFactor", "0.5") +
                    setting("TransparencyFactor", "1") + setting("TransparentColor", "0.25,0.25,0.25") +
                    setting("SpecularColor", "1,1,1") + setting("ShininessExponent", "30") +
                    setting("EmissiveColor", "0,1,0") + setting("EmissiveFactor", "3"))
            .load()
            .materials.at(0);
    EXPECT_EQ(material.base_colour, glm::vec4(0.5, 0.25, 0, 0.75));
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_FLOAT_EQ(material.roughness, 0.5F);
    EXPECT_EQ(material.emissive, glm::vec3(0, 3, 0));
}

TEST(FbxMaterials, EachToolsPbrPropertiesAreRead) {
    const auto pbr = [](const std::string& prefix, const char* colour, const char* metallic, const char* roughness,
                        const char* level) {
        return setting(prefix + colour, "0,1,0") + setting(prefix + metallic, "0.75") +
               setting(prefix + roughness, level);
    };
    std::vector<std::string> files;
    for (const std::string& properties : {pbr("Maya|", "base_color", "metallic", "roughness", "0.25"),
                                          pbr("Maya|", "baseColor", "metalness", "specularRoughness", "0.25"),
                                          pbr("3dsMax|Parameters|", "base_color", "metalness", "roughness", "0.25"),
                                          pbr("3dsMax|main|", "basecolor", "metalness", "roughness", "0.75") +
                                              setting("3dsMax|main|useGlossiness", "1")}) {
        files.push_back(PaintedFile(properties).text());
    }
    files.push_back("Creator: \"Blender\"\n" +
                    PaintedFile(pbr("", "DiffuseColor", "ReflectionFactor", "Shininess", "56.25")).text());
    for (const std::string& text : files) {
        const Material material = load_fbx(text).materials.at(0);
        EXPECT_EQ(material.base_colour, glm::vec4(0, 1, 0, 1));
        EXPECT_EQ(material.metallic, 0.75F);
        EXPECT_EQ(material.roughness, 0.25F);
    }
}

TEST(FbxMaterials, ExternalMapsAreFoundAndPacked) {
    const Scratch scratch;
    write_png(scratch, "textures/Leaf.png", pixel(10, 200, 30));
    write_png(scratch, "cut.png", encode_png({2, 1, {0, 0, 0, 255, 255, 255, 255, 255}}));
    write_png(scratch, "rough.png", pixel(80, 80, 80));
    PaintedFile file(setting("3dsMax|main|basecolor", "0,0,0") + setting("3dsMax|main|roughness", "0"));
    file.texture("3dsMax|main|base_color_map", R"(C:\work\leaf.PNG)",
                 setting("Scaling", "2,3,1") + setting("WrapModeU", "1"));
    file.texture("3dsMax|main|opacity_map", "cut.png");
    file.texture("3dsMax|main|roughness_map", "rough.png");
    file.texture("3dsMax|main|norm_map", "lost.png");
    file.texture("3dsMax|main|displacement_map", "cut.png");
    const Scene scene = load(scratch.write("tree.fbx", file.text()));
    const Material& material = scene.materials.at(0);
    ASSERT_EQ(scene.images.size(), 2U);
    EXPECT_EQ(decode(scene.images.at(material.base_colour_texture.image)).rgba,
              (std::vector<std::uint8_t>{10, 200, 30, 0, 10, 200, 30, 255}));
    EXPECT_EQ(decode(scene.images.at(material.metallic_roughness_texture.image)).rgba[1], 80);
    EXPECT_EQ(material.base_colour, glm::vec4(1.0F));
    EXPECT_EQ(material.roughness, 1);
    EXPECT_EQ(material.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(material.base_colour_texture.offset, glm::vec2(0, -2));
    EXPECT_EQ(material.base_colour_texture.wrap_u, Wrap::clamp);
    EXPECT_TRUE(contains(scene.warnings, "\"lost.png\" not found"));
    EXPECT_TRUE(contains(scene.warnings, "displacement_map"));
}

TEST(FbxMaterials, AnImageEmbeddedInTextMayComeInParts) {
    PaintedFile file("");
    // "P6 1 1 255 abc", a PPM of one pixel.
    file.add("Video", "", "Clip", "Content: ,\n \"UDYgMSAxIA==\",\n \"MjU1IGFiYw==\"\n",
             file.texture("DiffuseColor", "dot.ppm"));
    const Scene scene = file.load();
    EXPECT_EQ(decode(scene.images.at(scene.materials.at(0).base_colour_texture.image)).rgba,
              (std::vector<std::uint8_t>{'a', 'b', 'c', 255}));
}

} // namespace
} // namespace sinew::test
