#include "formats/models.h"

namespace sinew::test {
namespace {

Scene textured_panel() {
    Scene scene = load_text("panel.obj", panel_points + panel_texcoords + "f 1/1 2/2 3/3 4/4\n");
    const std::string png = png_row({10, 20, 30, 40, 50, 60, 70, 80});
    scene.images.push_back({"../tiles.png", {png.begin(), png.end()}});
    scene.materials.push_back({.name = "paint", .base_colour_texture = {0}});
    scene.meshes[0].primitives[0].material = 0;
    return scene;
}

} // namespace

TEST(ObjWriter, WritesTheSurfaceInTheScenesSpace) {
    const Scratch scratch;
    Scene scene = load_text("tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n");
    scene.nodes[0].local.translation = {0.1F, 0, 0};
    EXPECT_EQ(save(scene, scratch / "out.obj"), Warnings());
    EXPECT_EQ(scratch.read("out.obj"), "# Written by Sinew\no tri\nv 0.1 0 0\nv 1.1 0 0\nv 0.1 1 0\nvn 0 0 1\n"
                                       "f 1//1 2//1 3//1\nv 0.1 0 0\nv 1.1 0 0\nl 4 5\n");
    EXPECT_FALSE(std::filesystem::exists(scratch / "out.mtl"));
}

TEST(ObjWriter, MaterialsAndTexturesComeBack) {
    const Scratch scratch;
    Scene scene = textured_panel();
    Material& material = scene.materials[0];
    material.base_colour = {0.5F, 0.5F, 0.5F, 0.75F};
    material.metallic = 0.25F;
    material.emissive = {2, 1, 0};
    material.alpha_mode = AlphaMode::blend;
    material.metallic_roughness_texture = {0};
    save(scene, scratch / "my panel.obj");

    const Scene copy = load(scratch / "my panel.obj");
    const Material& found = copy.materials.at(0);
    EXPECT_EQ(copy.warnings, Warnings());
    EXPECT_EQ(found.base_colour, material.base_colour);
    EXPECT_EQ(found.emissive, material.emissive);
    EXPECT_EQ(glm::vec2(found.metallic, found.roughness), glm::vec2(0.25F, 0.6F));
    EXPECT_EQ(decode(copy.images.at(found.base_colour_texture.image)).rgba, decode(scene.images[0]).rgba);
    EXPECT_EQ(decode(copy.images.at(found.metallic_roughness_texture.image)).rgba,
              (std::vector<std::uint8_t>{255, 20, 30, 255, 255, 60, 70, 255}));
    EXPECT_EQ(only_primitive(copy).texcoords[0], only_primitive(scene).texcoords[0]);
}

TEST(ObjWriter, BakesATexturesTransform) {
    const Scratch scratch;
    Scene scene = textured_panel();
    scene.materials[0].base_colour_texture = {.image = 0, .offset = {0.5F, 0}, .rotation = 1.5707964F, .scale = {2, 1}};
    save(scene, scratch / "out.obj");
    // KHR_texture_transform turns (2, 0) to (0, -2).
    EXPECT_TRUE(is_near({only_primitive(load(scratch / "out.obj")).texcoords[0][2], 0}, {0.5F, -2, 0}));
}

TEST(ObjWriter, NamesStayText) {
    const Scratch scratch;
    Scene scene = textured_panel();
    scene.nodes[0].name = "a\nv 9 9 9\\";
    scene.materials[0].name = "b\rKd 0 0 0 # c";
    scene.copyright = "d\nf 1 2 3";
    save(scene, scratch / "out.obj");
    const Scene copy = load(scratch / "out.obj");
    EXPECT_EQ(copy.nodes[0].name, "a_v 9 9 9_");
    EXPECT_EQ(copy.materials[0].name, "b_Kd 0 0 0 _ c");
    EXPECT_EQ(front_area(copy), 6);
}

TEST(ObjWriter, APrimitiveWithoutAMaterialDoesNotInheritOne) {
    const Scratch scratch;
    Scene scene = textured_panel();
    scene.meshes[0].primitives.push_back(only_primitive(scene));
    scene.meshes[0].primitives[1].material = none;
    scene.meshes[0].primitives[1].colours.assign(4, {1, 0.2F, 0, 1});
    save(scene, scratch / "out.obj");
    const Scene copy = load(scratch / "out.obj");
    const Primitive& plain = copy.meshes[0].primitives.at(1);
    EXPECT_EQ(copy.materials.at(plain.material).base_colour_texture.image, none);
    EXPECT_TRUE(is_near(plain.colours.at(0), {1, 0.2F, 0}));
}

TEST(ObjWriter, NamesWhatItLeavesOutAndFailsWithoutLitter) {
    const Scratch scratch;
    Scene scene = textured_panel();
    scene.clips.push_back({"slide", {{0, Property::translation, Interpolation::linear, {0}, {1, 0, 0}}}});
    EXPECT_TRUE(contains(save(scene, scratch / "out.obj"), "left out: clips"));

    scene.images[0].bytes.resize(40);
    scene.materials[0].alpha_mode = AlphaMode::blend;
    EXPECT_TRUE(contains(save(scene, scratch / "out.obj"), "is damaged"));

    const Scratch empty;
    EXPECT_TRUE(contains(error_of([&] { save({.nodes = {{}}}, empty / "out.obj"); }), "only meshes"));
    EXPECT_TRUE(std::filesystem::is_empty(empty.folder()));
}

} // namespace sinew::test
