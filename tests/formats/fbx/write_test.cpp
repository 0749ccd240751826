#include "files.h"

#include "scene/keys.h"

#include <sinew/files.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace sinew::test {
namespace {

Scene through_fbx(const Scene& scene, Warnings* warnings = nullptr) {
    const Scratch scratch;
    const Warnings lost = save(scene, scratch / "out.fbx");
    if (warnings != nullptr) {
        *warnings = lost;
    }
    return load(scratch / "out.fbx");
}

Primitive sail() {
    return {.indices = {0, 1, 2}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .normals = {3, {0, 0.6F, 0.8F}}};
}

/// Two joints under a turned and scaled root, a morph target, a prop on a joint, and each kind of key.
Scene puppet() {
    Primitive body = sail();
    body.influences = {{{0}, {1, 0, 0, 0}}, {{1, 0}, {0.75F, 0.25F, 0, 0}}, {{1}, {1, 0, 0, 0}}};
    body.morph_targets = {{.positions = {{0, 0, 0}, {0, 0, 0.5F}, {0, 0, 0}}}};
    Scene scene{.meshes = {{"Body", {body}, {"Puff"}}, {"Prop", {sail()}}}, .copyright = "A. Maker"};
    const glm::quat turn = glm::angleAxis(1.0F, glm::normalize(glm::vec3(1, 2, 3)));
    scene.nodes = {{.name = "Rig", .local = {{0, 1, 0}, turn, glm::vec3(0.5F)}},
                   {.name = "Hips", .parent = 0},
                   {.name = "Spine", .parent = 1, .local = {{0, 1, 0}, turn}, .mesh = 1},
                   {.name = "Body", .mesh = 0, .skin = 0, .morph_weights = {0.25F}}};
    scene.skins = {{"", {1, 2}, {glm::mat4(1.0F), to_matrix(Transform{{0, -1, 0}})}}};
    Track spin{2, Property::rotation};
    for (int key = 0; key < 5; ++key) {
        add_key(spin, 0.5F * static_cast<float>(key),
                turn * glm::angleAxis(2.0F * static_cast<float>(key), glm::normalize(glm::vec3(0.1F, 1, 0))));
    }
    const Track hop{1,
                    Property::translation,
                    Interpolation::cubic,
                    {0, 2},
                    {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, -3, 0, 1, 0, 0, 0, 0, 0}};
    const Track grow{1, Property::scale, Interpolation::step, {0, 1}, {1, 1, 1, 1, 2, 1}};
    scene.clips = {{"Dance", {spin, hop, grow}},
                   {"Breathe", {{3, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1}}}}};
    return scene;
}

/// Each mesh's corners by themselves, since a skinned mesh may change its place among the nodes.
std::vector<std::vector<glm::vec3>> surfaces(const Scene& scene, const Pose& pose) {
    std::vector<std::vector<glm::vec3>> all;
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        all.push_back(corners(Scene{.nodes = {{.mesh = 0}}, .meshes = {mesh}}, Pose{{{}}, {{}}}));
    }
    return all;
}

void expect_same_surfaces(const std::vector<std::vector<glm::vec3>>& found,
                          const std::vector<std::vector<glm::vec3>>& wanted, float tolerance) {
    ASSERT_EQ(found.size(), wanted.size());
    for (const std::vector<glm::vec3>& surface : wanted) {
        EXPECT_TRUE(std::ranges::any_of(
            found, [&](const auto& other) { return static_cast<bool>(close_to(other, surface, tolerance)); }));
    }
}

void expect_same_poses(const Scene& copy, const Scene& scene, std::size_t clip_step,
                       std::initializer_list<float> shares) {
    const float tolerance = 1e-3F * glm::length(bounds(scene, default_pose(scene)).size());
    expect_same_surfaces(surfaces(copy, default_pose(copy)), surfaces(scene, default_pose(scene)), tolerance);
    ASSERT_EQ(copy.clips.size(), scene.clips.size());
    for (std::size_t clip = 0; clip < scene.clips.size(); clip += clip_step) {
        EXPECT_NEAR(duration(copy.clips[clip]), duration(scene.clips[clip]), 1e-5);
        for (const float share : shares) {
            SCOPED_TRACE(scene.clips[clip].name + " at " + std::to_string(share));
            Pose found = default_pose(copy);
            Pose wanted = default_pose(scene);
            sample(copy, copy.clips[clip], share * duration(scene.clips[clip]), found);
            sample(scene, scene.clips[clip], share * duration(scene.clips[clip]), wanted);
            expect_same_surfaces(surfaces(copy, found), surfaces(scene, wanted), tolerance);
        }
    }
}

TEST(FbxWriting, ACharacterComesBackWithItsPosesAndNames) {
    const Scene copy = through_fbx(puppet());
    expect_same_poses(copy, puppet(), 1, {0.0F, 0.13F, 0.37F, 0.5F, 0.81F, 1.0F});
    EXPECT_EQ(copy.clips.at(1).name, "Breathe");
    EXPECT_EQ(copy.meshes.at(copy.nodes.at(find_node(copy, "Body")).mesh).morph_names.at(0), "Puff");
    EXPECT_EQ(copy.nodes.at(copy.skins.at(0).joints.at(1)).name, "Spine");
    EXPECT_EQ(copy.copyright, "A. Maker");
}

TEST(FbxWriting, TheFileIsVersion7400AndTheSameEachTime) {
    const Scratch scratch;
    save(puppet(), scratch / "a.fbx");
    save(puppet(), scratch / "b.fbx");
    EXPECT_EQ(scratch.read("a.fbx").substr(0, 27), std::string("Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0", 27));
    EXPECT_TRUE(scratch.read("a.fbx") == scratch.read("b.fbx"));
}

TEST(FbxWriting, MaterialsTexturesAndAttributesComeBack) {
    Primitive primitive = sail();
    primitive.material = 0;
    primitive.texcoords = {std::vector(3, glm::vec2(0.25F, 0.125F)), std::vector(3, glm::vec2(0.5F, 1))};
    primitive.colours.assign(3, {0.2F, 0.4F, 0.6F, 1});
    const Material paint{.name = "Paint",
                         .base_colour = {1, 0.5F, 0, 0.5F},
                         .metallic = 0.75F,
                         .roughness = 0.25F,
                         .emissive = {4, 2, 0},
                         .alpha_mode = AlphaMode::blend,
                         .double_sided = true,
                         .base_colour_texture = {.image = 0,
                                                 .texcoord_set = 1,
                                                 .wrap_v = Wrap::clamp,
                                                 .offset = {0.5F, 0.25F},
                                                 .scale = {2, 4}},
                         .metallic_roughness_texture = {.image = 0}};
    const Scene scene{
        .nodes = {{.mesh = 0}, {.local = {{2, 0, 0}}, .mesh = 0}},
        .meshes = {{"Sail", {primitive, sail(), {.topology = Topology::points, .indices = {0}, .positions = {{}}}}}},
        .materials = {paint},
        .images = {{"skin.png", pixel(10, 20, 30, 128)}}};
    Warnings warnings;
    const Scene copy = through_fbx(scene, &warnings);
    EXPECT_TRUE(contains(warnings, "double-sided"));
    EXPECT_TRUE(contains(warnings, "lines and points"));
    ASSERT_EQ(copy.meshes.size(), 1U);
    ASSERT_EQ(copy.meshes[0].primitives.size(), 2U);
    const Primitive& found = copy.meshes[0].primitives[0];
    EXPECT_EQ(found.texcoords, primitive.texcoords);
    EXPECT_TRUE(close_to(found.normals, primitive.normals));
    EXPECT_TRUE(close_to(glm::vec3(found.colours.at(0)), glm::vec3(primitive.colours[0])));
    const Material& material = copy.materials.at(found.material);
    EXPECT_EQ(material.base_colour, paint.base_colour);
    EXPECT_EQ(material.emissive, paint.emissive);
    EXPECT_EQ(glm::vec2(material.metallic, material.roughness), glm::vec2(1)); // The maps hold the factors.
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material.base_colour_texture, paint.base_colour_texture);
    EXPECT_EQ(copy.images.at(0).bytes, scene.images[0].bytes);
    EXPECT_EQ(decode(copy.images.at(material.metallic_roughness_texture.image)).rgba,
              (std::vector<std::uint8_t>{255, 20 / 4, 22, 255}));
}

Scene painted_sail(const Material& material, std::vector<Image> images = {}) {
    Primitive primitive = sail();
    primitive.material = 0;
    primitive.texcoords[0] = {{0, 0}, {1, 0}, {0, 1}};
    return {.nodes = {{.mesh = 0}},
            .meshes = {{"Sail", {primitive}}},
            .materials = {material},
            .images = std::move(images)};
}

TEST(FbxWriting, PlainFactorsComeBack) {
    const Material found = through_fbx(painted_sail({.metallic = 0.75F, .roughness = 0.25F})).materials.at(0);
    EXPECT_TRUE(close_to(glm::vec3(found.metallic, found.roughness, 0), {0.75, 0.25, 0}));
}

TEST(FbxWriting, AMotionComesBackAsASkeleton) {
    Scene motion = puppet();
    motion.nodes.pop_back();
    motion.nodes[2].mesh = none;
    motion.meshes.clear();
    motion.clips.pop_back();
    const Scene copy = through_fbx(motion);
    EXPECT_EQ(joint_nodes(copy), (std::vector<Index>{1, 2}));
    EXPECT_TRUE(close_to(place(copy, "Spine", 1.3F), place(motion, "Spine", 1.3F), 1e-3F));
}

TEST(FbxWriting, EveryCharacterOfTheCorpusComesBackWithItsPoses) {
    SKIP_WITHOUT_SHARED();
    for (const auto& entry : std::filesystem::directory_iterator(shared("corpus/characters"))) {
        SCOPED_TRACE(entry.path().filename().string());
        const Scene scene = load(entry.path());
        expect_same_poses(through_fbx(scene), scene, scene.clips.size() / 4 + 1, {0.37F});
    }
}

/// Reads what Sinew writes with FBX2glTF, which is built on Autodesk's FBX SDK.
class FbxInAutodesksSdk : public testing::Test {
protected:
    void SetUp() override {
#ifndef _WIN32
        converter_ = std::getenv("SINEW_FBX2GLTF");
#endif
        if (converter_ == nullptr) {
            GTEST_SKIP() << "SINEW_FBX2GLTF does not name FBX2glTF; scripts/test installs it and sets that";
        }
    }

    [[nodiscard]] Scene through_sdk(const Scene& scene) const {
        const Scratch scratch;
        save(scene, scratch / "in.fbx");
        const std::string line =
            fmt::format("cd '{}' && '{}' --binary --anim-framerate bake30 -i in.fbx -o out >log 2>&1",
                        to_utf8(scratch.folder()), converter_);
        EXPECT_EQ(std::system(line.c_str()), 0) << scratch.read("log");
        return load(scratch / "out.glb");
    }

    /// The converter reorders the vertices, so each of a sample must have a match, in both directions.
    static float farthest(const std::vector<glm::vec3>& some, const std::vector<glm::vec3>& others) {
        float most = 0;
        for (std::size_t i = 0; i < some.size(); i += some.size() / 20 + 1) {
            float least = std::numeric_limits<float>::infinity();
            for (const glm::vec3& other : others) {
                least = std::min(least, glm::distance(some[i], other));
            }
            most = std::max(most, least);
        }
        return most;
    }

    /// In the default pose, and on a frame within the first clip.
    void expect_same_motion(Scene scene) const {
        // The converter drops a take in which nothing moves, which has one track for its length.
        std::erase_if(scene.clips, [](const Clip& clip) { return clip.tracks.size() < 2; });
        scene.clips.resize(std::min<std::size_t>(scene.clips.size(), 1));
        const Scene copy = through_sdk(scene);
        ASSERT_EQ(copy.clips.size(), scene.clips.size());
        const float tolerance = 2e-3F * glm::length(bounds(scene, default_pose(scene)).size());
        for (const float time : {-1.0F, scene.clips.empty() ? -1 : std::floor(duration(scene.clips[0]) * 11) / 30}) {
            const std::vector<glm::vec3> found = corners(copy, pose_at(copy, time));
            const std::vector<glm::vec3> wanted = corners(scene, pose_at(scene, time));
            EXPECT_LT(std::max(farthest(found, wanted), farthest(wanted, found)), tolerance) << "at " << time;
        }
    }

private:
    const char* converter_ = nullptr;
};

TEST_F(FbxInAutodesksSdk, ACharacterKeepsItsPoses) {
    expect_same_motion(puppet());
}

TEST_F(FbxInAutodesksSdk, AMotionKeepsItsJoints) {
    Scene motion = puppet();
    motion.nodes.pop_back();
    motion.nodes[2].mesh = none;
    motion.meshes.clear();
    motion.clips.pop_back();
    EXPECT_TRUE(close_to(place(through_sdk(motion), "Spine", 1.3F), place(motion, "Spine", 1.3F), 1e-3F));
}

TEST_F(FbxInAutodesksSdk, AlphaArrivesAsItIs) {
    const std::vector<Image> images{{"skin.png", pixel(10, 20, 30)}};
    for (const Index image : {none, Index{0}}) {
        for (const float alpha : {0.25F, 0.5F, 1.0F}) {
            const Material paint{.base_colour = {1, 0, 0, alpha},
                                 .alpha_mode = AlphaMode::blend,
                                 .base_colour_texture = {.image = image}};
            EXPECT_NEAR(through_sdk(painted_sail(paint, images)).materials.at(0).base_colour.a, alpha, 1e-5) << image;
        }
    }
}

TEST_F(FbxInAutodesksSdk, ARoughnessMapArrivesAsThePlainValuesDo) {
    const Picture map{3, 1, {0, 51, 0, 255, 0, 128, 0, 255, 0, 255, 0, 255}};
    const Scene mapped = through_sdk(
        painted_sail({.roughness = 0.8F, .metallic_roughness_texture = {.image = 0}}, {{"map.png", encode_png(map)}}));
    const Picture found = decode(mapped.images.at(mapped.materials.at(0).metallic_roughness_texture.image));
    ASSERT_EQ(found.width, 3);
    for (std::size_t green = 1; green < map.rgba.size(); green += 4) {
        const float roughness = 0.8F * static_cast<float>(map.rgba[green]) / 255;
        const float plain = through_sdk(painted_sail({.roughness = roughness})).materials.at(0).roughness;
        EXPECT_NEAR(found.rgba[green] / 255.0, plain, 0.03) << roughness;
    }
    EXPECT_LT(found.rgba[1], found.rgba[9]);
}

TEST_F(FbxInAutodesksSdk, EveryCharacterOfTheCorpusKeepsItsPoses) {
    SKIP_WITHOUT_SHARED();
    for (const auto& entry : std::filesystem::directory_iterator(shared("corpus/characters"))) {
        SCOPED_TRACE(entry.path().filename().string());
        expect_same_motion(load(entry.path()));
    }
}

} // namespace
} // namespace sinew::test
