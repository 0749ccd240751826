// The plugins that ship, and the example.
#include "plugins/fixture.h"

#include <sinew/files.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace sinew::test {
namespace {

class ShippedPlugin : public testing::Test {
protected:
    [[nodiscard]] const Primitive& surface() const { return scene.meshes.at(0).primitives.at(0); }

    Scratch scratch;
    PluginHost host{{.folders = {to_path(SHIPPED_PLUGINS), to_path(EXAMPLE_PLUGIN).parent_path()}}};
    std::vector<Format> formats = host.formats();
    Scene scene = tube();
};

float head_weight(const Influences& four) {
    return (four.joints[0] == 1 ? four.weights[0] : 0) + (four.joints[1] == 1 ? four.weights[1] : 0);
}

TEST_F(ShippedPlugin, EveryOneLoads) {
    EXPECT_EQ(host.plugins().size(), 4U + ASSIMP_IS_BUILT);
    for (const Plugin& plugin : host.plugins()) {
        EXPECT_EQ(plugin.state, PluginState::active) << to_utf8(plugin.path) << ": " << plugin.reason;
    }
}

TEST_F(ShippedPlugin, TheExampleScalesTheModel) {
    host.parse_variable("factor", "3");
    host.run("grow", scene);
    EXPECT_NEAR(bounds(scene, default_pose(scene)).max.y, 6, 1e-5);
}

TEST_F(ShippedPlugin, AnActionsWordsHoldItsVariables) {
    host.parse_variable("factor", "3");
    const std::string words = action_words(host, "grow");
    host.parse_variable("factor", "2");
    run_action_words(host, words, scene);
    EXPECT_NEAR(bounds(scene, default_pose(scene)).max.y, 6, 1e-5);
    run_action_words(host, "grow", scene);
    EXPECT_NEAR(bounds(scene, default_pose(scene)).max.y, 12, 1e-5);
    EXPECT_TRUE(contains(error_of([&] { run_action_words(host, "grow+factor", scene); }), "VARIABLE=VALUE"));
}

TEST_F(ShippedPlugin, SimplifyKeepsWeightsMorphsAndTheLoopsAtAJoint) {
    const std::size_t before = surface().indices.size();
    host.set_variable("ratio", 0.25F);
    EXPECT_EQ(host.run("simplify", scene), Warnings());
    EXPECT_LE(surface().indices.size(), before / 4);
    for (std::size_t i = 0; i < surface().positions.size(); ++i) {
        const glm::vec3 position = surface().positions[i];
        EXPECT_EQ(head_weight(surface().influences[i]), position.y > 1.05F ? 1 : 0);
        EXPECT_EQ(surface().morph_targets[0].positions[i], 0.01F * position);
    }
    for (std::size_t at = 0; at < surface().indices.size(); at += 3) {
        const auto height = [&](std::size_t corner) { return surface().positions[surface().indices[at + corner]].y; };
        const auto [low, high] = std::minmax({height(0), height(1), height(2)});
        EXPECT_FALSE(low < 1.05F && high > 1.05F && high - low > 0.25F) << "a long triangle crosses the joint";
    }
}

TEST_F(ShippedPlugin, WhatAPluginCannotSeeFollowsItsChanges) {
    Primitive& primitive = scene.meshes[0].primitives[0];
    primitive.attributes = {{"_HEIGHT"}};
    for (const glm::vec3& position : primitive.positions) {
        primitive.attributes[0].values.push_back(position.y);
    }
    primitive.morph_targets[0].attributes = primitive.attributes;
    primitive.kept.item = 7;
    host.set_variable("ratio", 0.25F);
    EXPECT_EQ(host.run("simplify", scene), Warnings());
    EXPECT_EQ(surface().kept.item, 7);
    ASSERT_LT(surface().positions.size(), tube().meshes[0].primitives[0].positions.size());
    for (std::size_t i = 0; i < surface().positions.size(); ++i) {
        EXPECT_EQ(surface().attributes.at(0).values.at(i), surface().positions[i].y);
        EXPECT_EQ(surface().morph_targets[0].attributes.at(0).values.at(i), surface().positions[i].y);
    }
}

TEST_F(ShippedPlugin, SimplifyWorksOnFlatShadedTriangles) {
    Primitive soup;
    for (std::size_t at = 0; at < surface().indices.size(); ++at) {
        const auto corner = [&](std::size_t i) { return surface().positions[surface().indices[at / 3 * 3 + i]]; };
        soup.indices.push_back(static_cast<std::uint32_t>(at));
        soup.positions.push_back(corner(at % 3));
        soup.normals.push_back(glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0))));
    }
    scene = {.nodes = {{.mesh = 0}}, .meshes = {{"", {soup}}}};
    host.run("simplify", scene);
    EXPECT_LE(surface().indices.size(), soup.indices.size() / 2);
}

TEST_F(ShippedPlugin, SmoothingSoftensAStepAndKeepsTheSeamClosed) {
    host.run("smooth-weights", scene);
    const auto weight = [&](int ring, int side) {
        return head_weight(surface().influences[ring * (tube_sides + 1) + side]);
    };
    for (int ring = 0; ring < tube_rings; ++ring) {
        EXPECT_EQ(weight(ring, 0), weight(ring, tube_sides));
        EXPECT_NEAR(weight(ring, 0), weight(ring, 5), 1e-5);
    }
    for (int ring = 8; ring < 13; ++ring) {
        EXPECT_LT(weight(ring, 0), weight(ring + 1, 0));
    }
    EXPECT_EQ(weight(8, 0), 0);
    EXPECT_NEAR(weight(10, 0) + weight(11, 0), 1, 1e-5);
}

TEST_F(ShippedPlugin, LookAtAimsTheFaceWhateverTheJointsAxes) {
    scene.nodes[1].local.rotation = glm::angleAxis(1.0F, glm::vec3(0, 1, 0));
    scene.nodes[2].local.rotation = glm::normalize(glm::quat(1, 2, 3, 4));
    const glm::mat3 rest(to_matrix(local_to_model(scene, default_pose(scene))[2]));
    const auto gaze = [&](const glm::vec3& camera) {
        Pose pose = default_pose(scene);
        host.adjust_pose(scene, pose, {.camera = camera});
        return glm::mat3(to_matrix(local_to_model(scene, pose)[2])) * glm::inverse(rest) * glm::vec3(0, 0, 1);
    };
    EXPECT_NEAR(gaze({100, 1, 100}).z, 1, 1e-5) << "it is off until it is enabled";
    host.set_variable("look-at.enabled", true);
    EXPECT_LT(glm::distance(gaze({2, 2, 2}), glm::vec3(2, 1, 2) / 3.0F), 1e-4F);
    EXPECT_NEAR(gaze({-5, 1, 0}).x, -std::sin(glm::radians(70.0F)), 1e-4);

    host.parse_variable("look-at.joint", "Tail");
    EXPECT_TRUE(contains(error_of([&] { host.run("turn-head", scene); }), "no joint \"Tail\""));
}

Scene painted_triangle(const std::string& name) {
    const Primitive triangle{.material = 0,
                             .indices = {0, 1, 2},
                             .positions = {{0, 0, 1}, {1, 0, 1}, {0, 1e-7F, 1}},
                             .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}};
    return {.nodes = {{name, none, {.translation = {0, 0, 1}}, 0}},
            .meshes = {{name, {triangle}}},
            .materials = {{name, {0.5F, 0.25F, 1, 1}}}};
}

TEST_F(ShippedPlugin, TheHeaderIsLeftHandedOnRequest) {
    save(painted_triangle("a"), scratch / "3 d.h", {.extra_formats = formats});
    EXPECT_TRUE(contains(scratch.read("3 d.h"),
                         "{{1.0f, 0.0f, 2.0f}, {0.0f, 0.0f, 1.0f}, {0.5f, 0.25f, 1.0f, 1.0f}, {0.0f, 0.0f}}"));
    EXPECT_TRUE(contains(scratch.read("3 d.h"), "model_3_d_indices[] = {\n    0, 1, 2,\n"));
    host.set_variable("left-handed", true);
    save(painted_triangle("a"), scratch / "a.h", {.extra_formats = formats});
    EXPECT_TRUE(contains(scratch.read("a.h"), "{{1.0f, 0.0f, -2.0f}, {0.0f, 0.0f, -1.0f}"));
    EXPECT_TRUE(contains(scratch.read("a.h"), "    0, 2, 1,\n"));
}

TEST_F(ShippedPlugin, TheHeaderCompilesAndNamesStayText) {
    const std::string name = "*/ \"}; \n#error no\n ?\?/ \\ \xC3\xA9"
                             "1 $%s";
    save(painted_triangle(name), scratch / "hero.h", {.extra_formats = formats});
    EXPECT_EQ(scratch.read("hero.h").find("#error"), std::string::npos);
#ifdef C_COMPILER
    scratch.write("main.c",
                  "#include \"hero.h\"\n#include <stdio.h>\nint main(void) {\n"
                  "  printf(\"%s|%d %d\", hero_parts[0].material, hero_index_count, (int)sizeof hero_vertices);\n}\n");
    const std::string line = "cd '" + to_utf8(scratch.folder()) +
                             "' && " C_COMPILER " -std=c99 -pedantic -Wall -Werror main.c && ./a.out >printed";
    ASSERT_EQ(std::system(line.c_str()), 0);
    EXPECT_EQ(scratch.read("printed"), name + "|3 144");
#endif
}

class AssimpPlugin : public ShippedPlugin {
protected:
    void SetUp() override {
        if (ASSIMP_IS_BUILT == 0) {
            GTEST_SKIP() << "Assimp was not found at build time";
        }
        ASSERT_EQ(std::ranges::count(formats, "Assimp", &Format::name), 1) << "the plugin was built, but did not load";
    }

    Scene open(std::string_view name, std::string_view content) {
        return load(scratch.write(name, content), {.extra_formats = formats});
    }
};

// Left-handed, as the format is. The bone stands at y = 1, holds the last vertex, and rises to y = 3 in a second.
constexpr std::string_view skinned_x = R"(xof 0303txt 0032
AnimTicksPerSecond { 10; }
Frame Bone { FrameTransformMatrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1;; } }
Frame Body {
  Mesh { 3; 0;0;2;, 1;0;2;, 0;1;2;; 1; 3;0,2,1;;
    MeshMaterialList { 1; 1; 0;; Material { 0.5;0.25;1.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; } }
    XSkinMeshHeader { 1; 1; 1; }
    SkinWeights { "Bone"; 1; 2; 1.0; 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1;; }
  }
}
AnimationSet Rise { Animation { {Bone} AnimationKey { 2; 2; 0; 3; 0, 1, 0;;, 10; 3; 0, 3, 0;;; } } }
)";

TEST_F(AssimpPlugin, ReadsAMaterialASkinAndItsClip) {
    scene = open("héros.x", skinned_x);
    ASSERT_EQ(scene.clips.size(), 1U);
    EXPECT_EQ(scene.materials.at(surface().material).base_colour, glm::vec4(0.5F, 0.25F, 1, 1));
    EXPECT_EQ(scene.clips[0].name, "Rise");
    EXPECT_FLOAT_EQ(duration(scene.clips[0]), 1);
    Pose pose;
    sample(scene, scene.clips[0], 0.5F, pose);
    const Bounds box = bounds(scene, pose);
    EXPECT_LT(glm::distance(box.min, glm::vec3(0, 0, -2)), 1e-5F) << "the vertices without a bone stay";
    EXPECT_LT(glm::distance(box.max, glm::vec3(1, 2, -2)), 1e-5F);
}

TEST_F(AssimpPlugin, AMirroredFrameLeavesTheOutsideOutHoweverTheFacesAreWound) {
    const std::string_view normals = "MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; }";
    for (const auto& [face, more] : {std::pair{"0,1,2", std::string_view()}, {"0,1,2", normals}, {"0,2,1", normals}}) {
        std::string text(skinned_x);
        text.replace(text.find("0,2,1;;"), 7, face + (";; " + std::string(more)));
        text.insert(text.find("Frame Bone"), // It swaps Y and Z, as Blender's exporter does.
                    "Frame Root { FrameTransformMatrix { 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1;; }\n");
        text.insert(text.find("AnimationSet"), "}\n");
        scene = open("mirrored.x", text);
        Pose pose;
        sample(scene, scene.clips.at(0), 0.5F, pose);
        const Bounds box = bounds(scene, pose);
        EXPECT_LT(glm::distance(box.min, glm::vec3(0, 2, -2)) + glm::distance(box.max, glm::vec3(1, 2, 0)), 1e-5F);
        const Primitive placed = posed(scene, pose).meshes[0].primitives[0];
        const auto corner = [&](std::size_t i) { return placed.positions[placed.indices[i]]; };
        EXPECT_LT(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y, 0) << face << more;
        EXPECT_NEAR(placed.normals[0].y, -1, 1e-5F) << face << more;
    }
}

/// The bytes of 32-bit numbers.
template <typename... Numbers>
std::string packed(Numbers... numbers) {
    static_assert(((sizeof numbers == 4) && ...));
    return (std::string(reinterpret_cast<const char*>(&numbers), 4) + ...);
}

TEST_F(AssimpPlugin, B3dCountsItsFramesFromOneAndPlacesASkinByItsNode) {
    const auto chunk = [](const std::string& tag, const std::string& body) {
        return tag + packed(static_cast<int>(body.size())) + body;
    };
    const auto node = [&](const std::string& name, float x, const std::string& inside) {
        return chunk("NODE", name + '\0' + packed(x, 0.F, 0.F, 1.F, 1.F, 1.F, 1.F, 0.F, 0.F, 0.F) + inside);
    };
    const std::string mesh = packed(-1) + chunk("VRTS", packed(0, 0, 0, 0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F)) +
                             chunk("TRIS", packed(-1, 0, 2, 1));
    const std::string bone = chunk("BONE", packed(0, 1.F, 1, 1.F, 2, 1.F)) +
                             chunk("KEYS", packed(1, 1, 0.F, 0.F, 0.F, 11, 0.F, 2.F, 0.F)); // On frames 1 and 11 of 10.
    scene = open("a.b3d", chunk("BB3D", packed(1) + node("Body", 5,
                                                         chunk("MESH", mesh) + chunk("ANIM", packed(0, 10, 10.F)) +
                                                             node("Bone", 0, bone))));
    EXPECT_FLOAT_EQ(duration(scene.clips.at(0)), 1);
    Pose pose;
    sample(scene, scene.clips[0], 0.5F, pose);
    EXPECT_LT(glm::distance(bounds(scene, pose).min, glm::vec3(5, 1, 0)), 1e-5F);
}

/// A triangle whose last corner follows a second joint, which rises by 2 in the second between two frames.
std::string skinned_iqm(char last_joint) {
    constexpr int header_size = 124;
    std::string body;
    const auto add = [&body](const std::string& part) {
        body += part;
        return header_size + static_cast<int>(body.size() - part.size());
    };
    const std::string upright = packed(0.F, 0.F, 0.F, 1.F, 1.F, 1.F, 1.F);
    const std::string no_scales(40, '\0');
    const int text = add({"\0Base\0Tip\0Rise\0\0", 16});
    const int meshes = add(packed(0, 0, 0, 3, 0, 1));
    const int positions = add(packed(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 0.F, 1.F));
    const int indices = add(std::string(8, '\0') + last_joint + std::string(3, '\0'));
    const int weights = add(packed(255, 255, 255));
    const int arrays = add(packed(0, 0, 7, 3, positions, 4, 0, 1, 4, indices, 5, 0, 1, 4, weights));
    const int triangles = add(packed(0, 2, 1));
    const int joints = add(packed(1, -1, 0.F, 0.F, 0.F) + upright + packed(6, 0, 0.F, 0.F, 1.F) + upright);
    const int poses = add(packed(-1, 0, 0.F, 0.F, 0.F) + upright + no_scales + packed(0, 4, 0.F, 0.F, 1.F) + upright +
                          packed(0.F, 0.F, 0.5F) + no_scales.substr(12));
    const int clips = add(packed(10, 0, 2, 1.F, 0));
    const int frames = add(packed(4 << 16));
    return std::string("INTERQUAKEMODEL\0", 16) +
           packed(2, add(""), 0, 16, text, 1, meshes, 3, 3, arrays, 1, triangles, 0, 2, joints, 2, poses, 1, clips, 2,
                  1, frames, 0, 0, 0, 0, 0) +
           body;
}

TEST_F(AssimpPlugin, IqmKeepsItsSkinAndItsClips) {
    scene = open("a.iqm", skinned_iqm(1));
    EXPECT_EQ(scene.nodes.at(find_node(scene, "Tip")).parent, find_node(scene, "Base"));
    EXPECT_EQ(scene.clips.at(0).name, "Rise");
    Pose pose;
    sample(scene, scene.clips[0], 0.5F, pose);
    const Bounds box = bounds(scene, pose);
    EXPECT_LT(glm::length(box.min) + glm::distance(box.max, glm::vec3(1, 2, 0)), 1e-5F);
    EXPECT_TRUE(contains(error_of([&] { open("b.iqm", skinned_iqm(2)); }), "a vertex names no joint"));
}

TEST_F(AssimpPlugin, ADamagedFileIsAnErrorThatNamesIt) {
    for (std::size_t size = 20; size < skinned_x.find("SkinWeights"); size += 70) {
        EXPECT_TRUE(contains(error_of([&] { open("cut.x", skinned_x.substr(0, size)); }), "cut.x: Assimp"));
    }
}

#ifdef __linux__
TEST_F(AssimpPlugin, AssimpNeverEntersTheProcess) {
    open("a.x", skinned_x);
    ASSERT_EQ(std::system(("cp /proc/$PPID/maps '" + to_utf8(scratch / "maps") + "'").c_str()), 0);
    EXPECT_TRUE(contains(scratch.read("maps"), "assimp.so"));
    EXPECT_FALSE(contains(scratch.read("maps"), "libassimp"));
}

TEST_F(AssimpPlugin, AReaderThatCrashesOrHangsIsAnError) {
    namespace fs = std::filesystem;
    const fs::path model = scratch.write("a.x", skinned_x);
    fs::copy_file(to_path(SHIPPED_PLUGINS) / "assimp.so", scratch / "assimp.so");
    PluginHost own({.folders = {scratch.folder()}});
    own.set_variable("time-limit", 1);
    formats = own.formats();
    const auto error_with = [&](const std::string& script) {
        fs::permissions(scratch.write("assimp-reader", "#!/bin/sh\n" + script), fs::perms::owner_all);
        return error_of([&] { static_cast<void>(load(model, {.extra_formats = formats})); });
    };
    EXPECT_TRUE(contains(error_with("echo half a record; kill -KILL $$"), "a.x: Assimp crashed"));
    EXPECT_TRUE(contains(error_with("exec sleep 100"), "a.x: Assimp gave no answer in 1 s"));
}
#endif

} // namespace
} // namespace sinew::test
