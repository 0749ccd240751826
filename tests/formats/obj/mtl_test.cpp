#include "formats/models.h"

namespace sinew::test {
namespace {

const std::string red_png = png_row({255, 0, 0, 255});

using Bytes = std::vector<std::uint8_t>;

} // namespace

class Mtl : public testing::Test {
protected:
    Scene load_panel(const std::string& statements) {
        return load(scratch.write("m.obj", statements + "\n" + panel_points + panel_texcoords + "f 1/1 2/2 3/3 4/4\n"));
    }

    /// The material that has these lines.
    Material with(const std::string& lines, const std::string& header = "") {
        scratch.write("paints.mtl", header + "newmtl paint\n" + lines + "\n");
        scene = load_panel("mtllib paints.mtl\nusemtl paint");
        return scene.materials.at(0);
    }

    [[nodiscard]] std::vector<std::uint8_t> pixels(const Texture& texture) const {
        return decode(scene.images.at(texture.image)).rgba;
    }

    Scratch scratch;
    Scene scene;
};

TEST_F(Mtl, ABlackThatAMissingTextureWouldHaveReplacedIsGrey) {
    EXPECT_EQ(with("Kd 0 0 0\nmap_Kd gone.png").base_colour, glm::vec4(0.5F, 0.5F, 0.5F, 1));
    EXPECT_EQ(with("Kd 0 0 0").base_colour, glm::vec4(0, 0, 0, 1));
}

TEST_F(Mtl, ALargeFolderShowsTheFilesThatAreNewerThanItsListing) {
    for (int i = 0; i < 300; ++i) {
        scratch.write(std::to_string(i), "");
    }
    scratch.write("OLD.png", red_png);
    EXPECT_NE(with("map_Kd old.png").base_colour_texture.image, none);
    scratch.write("new.png", red_png);
    EXPECT_NE(with("map_Kd new.png").base_colour_texture.image, none);
}

TEST_F(Mtl, FindsLibrariesAndMaterialsHoweverTheyAreNamed) {
    scratch.write("a.mtl", "newmtl other\nKd 0 1 0\n");
    scratch.write("b.mtl",
                  "\xEF\xBB\xBFnewmtl wet paint\nKd 1 0 0\nnewmtl Material #25\nKd 1 0 0\nnewmtl Material #26\n");
    scratch.write("old set v2.mtl", as_utf16("newmtl wet paint\r\nKd 1,0 0,0 0,0"));
    scratch.write("재료.mtl", "newmtl 칠\nKd 1 0 0\n");
    for (const char* statements :
         {"mtllib a.mtl b.mtl\nusemtl wet paint", "mtllib old set v2.mtl\nusemtl Wet_Paint",
          "usemtl wet paint # note\nmtllib a.mtl \"old set v2.mtl\"", "mtllib 재료.mtl\nusemtl 칠",
          "mtllib a.mtl\nmtllib C:\\job\\B.MTL\nusemtl Material #25"}) {
        scene = load_panel(statements);
        EXPECT_EQ(scene.materials.at(0).base_colour, glm::vec4(1, 0, 0, 1)) << statements;
        EXPECT_EQ(scene.warnings, Warnings()) << statements;
    }
}

TEST_F(Mtl, WhatIsMissingIsOneWarningEach) {
    scene = load_panel("mtllib gone.mtl\nusemtl paint");
    EXPECT_EQ(scene.warnings.size(), 1U);
    EXPECT_TRUE(contains(scene.warnings, "m.obj:1: material library \"gone.mtl\" not found"));
    EXPECT_EQ(scene.materials.at(0).name, "paint");
    EXPECT_EQ(with("Kd 0 0 1\nmap_Kd skin.png").base_colour, glm::vec4(0, 0, 1, 1));
    EXPECT_TRUE(contains(scene.warnings, "paints.mtl:3: texture \"skin.png\" not found"));
    EXPECT_TRUE(contains(load_panel("mtllib paints.mtl\nusemtl rust").warnings,
                         "m.obj:2: no library defines material \"rust\""));
    with("map_Ks shine.png\nKd spectral sun.rfl");
    EXPECT_EQ(scene.warnings.size(), 2U);
}

TEST_F(Mtl, FallsBackOnTheLibraryThatIsNamedAsTheModel) {
    scratch.write("m.mtl", "newmtl paint\nKd 0.25\n");
    EXPECT_EQ(load_panel("mtllib untitled.mtl\nusemtl paint").materials.at(0).base_colour,
              glm::vec4(0.25, 0.25, 0.25, 1));
}

TEST_F(Mtl, FindsATextureHoweverItsLineIsWritten) {
    scratch.write("maps/my tiles.png", red_png);
    scratch.write("무늬.png", red_png);
    scratch.write("old.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xFF", 21));
    for (const char* line : {"map_Kd .\\Maps\\My Tiles.PNG", "map_Kd D:\\art\\job 7\\old.tga",
                             "MAP_KD\t무늬.png # note", "map_Kd -s 1 1 -o 0 0 0 -blendu off maps/my tiles.png",
                             "map_Kd \"maps/my tiles.png\" -bm 0.5", "map_Ka 무늬.png", "map_Kd \\\n 무늬.png"}) {
        EXPECT_EQ(pixels(with(line).base_colour_texture), Bytes({255, 0, 0, 255})) << line;
        EXPECT_EQ(scene.warnings, Warnings()) << line;
    }
}

TEST_F(Mtl, MapOptionsPlaceTheTextureFromItsBottomLeft) {
    scratch.write("t.png", red_png);
    const Texture texture = with("map_Kd -s 2 4 1 -o 0.5 0.25 -clamp on t.png").base_colour_texture;
    EXPECT_EQ(texture.wrap_v, Wrap::clamp);
    // The file's (1, 1) samples (2.5, 4.25) from the bottom left.
    EXPECT_EQ(glm::vec2(1, 0) * texture.scale + texture.offset, glm::vec2(2.5, 1 - 4.25));
}

TEST_F(Mtl, AMapReplacesAGreyButIsTintedByAHue) {
    scratch.write("t.png", red_png);
    EXPECT_EQ(with("Kd 0 0 0\nmap_Kd t.png").base_colour, glm::vec4(1));
    EXPECT_EQ(with("map_Kd t.png\nKd 0.8 0.8 0.8").base_colour, glm::vec4(1));
    EXPECT_EQ(with("Kd 1 0.5 0\nmap_Kd t.png").base_colour, glm::vec4(1, 0.5, 0, 1));
    EXPECT_EQ(with("Ke 0 0 0\nmap_Ke t.png").emissive, glm::vec3(1));
}

TEST_F(Mtl, OpacityComesFromDOrElseTrAndNeverHidesAMaterial) {
    EXPECT_EQ(with("Tr 0.25").base_colour.w, 0.75F);
    EXPECT_EQ(with("d 0.25\nTr 0.25").base_colour.w, 0.25F);
    EXPECT_EQ(with("d -halo 0.5").alpha_mode, AlphaMode::blend);
    EXPECT_EQ(with("Tr 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(with("d 0").base_colour.w, 1);
    EXPECT_TRUE(contains(scene.warnings, "\"d 0\""));
}

TEST_F(Mtl, RoughnessComesFromPrOrElseTheHighlight) {
    EXPECT_NEAR(with("Ks 1 1 1\nNs 30").roughness, 0.5, 1e-6);
    EXPECT_NEAR(with("Ns 360", "# Blender 3.4.1 MTL File\n").roughness, 0.4, 1e-6);
    EXPECT_EQ(with("Ks 0 0 0\nNs 30").roughness, 1);
    EXPECT_EQ(with("Ns 30\nPr 0.125").roughness, 0.125F);
    EXPECT_EQ(with("Pm 1").metallic, 1);
}

TEST_F(Mtl, PacksSeparateMaps) {
    scratch.write("t.png", red_png);
    scratch.write("ramp.png", png_row({10, 10, 10, 255, 200, 200, 200, 255}));
    const Material faded = with("map_Kd t.png\nmap_d ramp.png");
    EXPECT_EQ(pixels(faded.base_colour_texture), Bytes({255, 0, 0, 10, 255, 0, 0, 200}));
    EXPECT_EQ(faded.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(scene.images.size(), 1U);
    const Material metal = with("map_Pr ramp.png\nmap_Pm -imfchan g t.png");
    EXPECT_EQ(pixels(metal.metallic_roughness_texture), Bytes({255, 10, 0, 255, 255, 200, 0, 255}));
    EXPECT_EQ(glm::vec2(metal.metallic, metal.roughness), glm::vec2(1));
}

TEST_F(Mtl, ATexturesOwnAlphaCountsAsACutOutOrWhenAskedFor) {
    scratch.write("leaf.png", png_row({0, 255, 0, 255, 0, 0, 0, 0}));
    scratch.write("gloss.png", png_row({0, 255, 0, 90}));
    EXPECT_EQ(with("map_Kd leaf.png").alpha_mode, AlphaMode::mask);
    EXPECT_EQ(with("map_Kd gloss.png").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(with("map_Kd gloss.png\nmap_d gloss.png").alpha_mode, AlphaMode::blend);
}

TEST_F(Mtl, ABumpMapHoldsNormalsOrHeights) {
    const Bytes normals{128, 128, 255, 255, 160, 128, 250, 255};
    scratch.write("n.png", png_row(normals));
    const Material material = with("map_Bump -bm 0.5 n.png");
    EXPECT_EQ(pixels(material.normal_texture), normals);
    EXPECT_EQ(material.normal_scale, 0.5F);

    Bytes step(4 * 256, 255);
    for (std::size_t at = 0; at < step.size() / 2; ++at) {
        step[at] = at % 4 == 3 ? 255 : 0;
    }
    scratch.write("h.png", png_row(step));
    const Bytes made = pixels(with("bump h.png").normal_texture);
    EXPECT_EQ(Bytes(&made[4 * 60], &made[4 * 61]), Bytes({128, 128, 255, 255}));
    EXPECT_LT(made[4 * 128], 100); // The step rises to the right, so it faces left.
}

TEST_F(Mtl, SurvivesEveryTruncation) {
    scratch.write("t.png", red_png);
    const std::string lines =
        "Kd 1 0.5 0\nNs 1e2\nd -halo .5\nmap_Kd -s 1 2 -clamp on \\\n-imfchan r t.png\nbump -bm 2 t.png";
    for (std::size_t size = 0; size <= lines.size(); ++size) {
        EXPECT_EQ(with(lines.substr(0, size)).name, "paint");
    }
}

} // namespace sinew::test
