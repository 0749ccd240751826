#include "files.h"

namespace sinew::test {
namespace {

std::string small_text() {
    FbxText file;
    const int model = file.model("Sail", setting("Lcl Translation", "0,0,2.5"));
    file.triangle(model);
    file.drive(file.take("Rise", 0, 1), model, "Lcl Translation", "Y", curve({0, 1}, "0,4"));
    return file.text();
}

std::string refusal_in(const Scratch& scratch, const std::string& bytes) {
    std::filesystem::remove(scratch / "model.fbx"); // Overwriting a file would wait for the disk each time.
    return error_of([&] { (void)load(scratch.write("model.fbx", bytes)); });
}

std::string refusal(const std::string& bytes) {
    return refusal_in(Scratch(), bytes);
}

const std::string legacy_text = R"(; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
  Model: "Model::Sail", "Mesh" {
    Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,0,100
                    Property: "Billow", "Number", "A+",50 }
    Shading: Y
    Vertices: 0,0,0,100,0
      ,0,0,100,0
    PolygonVertexIndex: 0,1,-3
    Shape: "Billow" { Indexes: 2
                      Vertices: 0,0,100 }
  }
}
Connections: { Connect: "OO", "Model::Sail", "Model::Scene" }
Takes: {
  Take: "Gust" {
    LocalTime: 0,138558474000
    Model: "Model::Sail" {
      Channel: "Transform" { Channel: "T" { Channel: "X" {
        Key: 0,0,U,s,0,0,n,46186158000,100,C,s,92372316000,200,L,138558474000,400,U,a,n
      } } }
      Channel: "Billow" { Key: 0,0,L,138558474000,90,L }
    }
  }
})";

TEST(FbxSyntax, EveryFlavourHoldsTheSameScene) {
    std::vector<std::string> files{small_text(), "\xEF\xBB\xBF" + small_text()};
    std::ranges::replace(files.emplace_back("; FBX 7.4.0 project file\n" + small_text()), '\n', '\r');
    for (int bits = 0; bits < 8; ++bits) {
        files.push_back(to_binary(small_text(), {(bits & 1) != 0 ? 7700 : 7400, (bits & 2) != 0, (bits & 4) != 0}));
    }
    for (const std::string& bytes : files) {
        const Scene scene = load_fbx(bytes);
        EXPECT_EQ(scene.nodes.at(0).name, "Sail");
        EXPECT_TRUE(close_to(corners(scene, pose_at(scene, 0.5F)), {{0, 2, 2.5}, {1, 2, 2.5}, {0, 3, 2.5}}));
    }
}

TEST(FbxSyntax, Version6100KeepsMeshesShapesAndKeysInItsModels) {
    const Scene scene = load_fbx(legacy_text);
    EXPECT_TRUE(close_to(corners(scene, default_pose(scene)), {{0, 0, 1}, {1, 0, 1}, {0, 1, 1.5}}));
    EXPECT_EQ(scene.clips.at(0).name, "Gust");
    EXPECT_TRUE(close_to(place(scene, "Sail", 0.25F), {0.15625, 0, 1}, 5e-4F)); // 3t^2 - 2t^3
    EXPECT_TRUE(close_to(place(scene, "Sail", 1.9F), {1, 0, 1}));
    EXPECT_TRUE(close_to(place(scene, "Sail", 2.5F), {3, 0, 1}));
    EXPECT_NEAR(pose_at(scene, 1).morph_weights[0].at(0), 0.3, 1e-5);
}

TEST(FbxSyntax, EveryTruncationIsRefusedByName) {
    const Scratch scratch;
    for (const std::string& whole : {small_text(), to_binary(small_text(), {7400, false, true})}) {
        for (std::size_t size = 0; size < whole.size(); ++size) {
            ASSERT_TRUE(contains(refusal_in(scratch, whole.substr(0, size)), "model.fbx")) << size;
        }
    }
}

TEST(FbxSyntax, AnyChangedByteLoadsOrIsRefusedByName) {
    const Scratch scratch;
    const std::string whole = to_binary(small_text(), {7500, true, false});
    int refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string bytes = whole;
        bytes[at] = static_cast<char>(bytes[at] ^ (at % 2 == 0 ? 0xFF : 0x41));
        const std::string error = refusal_in(scratch, bytes);
        refused += error == "no error" ? 0 : 1;
        ASSERT_TRUE(error == "no error" || contains(error, "model.fbx")) << error;
    }
    EXPECT_GT(refused, 100);
}

TEST(FbxSyntax, AFaultInTextNamesItsLine) {
    EXPECT_TRUE(contains(refusal("Objects: {\n Vertices: *3 {\n a: 1,2x,3 }\n}"), "model.fbx:3: \"2x\" is no number"));
    EXPECT_TRUE(contains(refusal("Objects: {\n}\n}"), "model.fbx:3: a brace closes nothing"));
    EXPECT_TRUE(contains(refusal("<html>"), "is no FBX file"));
    EXPECT_TRUE(contains(refusal("Kaydara FBX Binary   \x1A  "), "copying it as text"));
    EXPECT_TRUE(contains(refusal(to_binary(small_text(), {5800})), "version 5800 is older"));
}

TEST(FbxSyntax, AnArrayIsNoLargerThanItsBytesAllow) {
    for (const bool is_deflated : {false, true}) {
        std::string bytes = to_binary(small_text(), {7400, false, is_deflated});
        bytes.replace(bytes.find("Verticesd") + 9, 4, "\xFF\xFF\xFF\x0F");
        EXPECT_TRUE(contains(refusal(bytes), "claims 268435455 elements"));
    }
    std::string bytes = to_binary(small_text(), {7400, false, true});
    ++bytes[bytes.find("Verticesd") + 9];
    EXPECT_TRUE(contains(refusal(bytes), "\"Vertices\" is damaged"));
}

TEST(FbxSyntax, NestingHasALimit) {
    std::string text;
    for (int depth = 0; depth < 300; ++depth) {
        text += "A: {";
    }
    EXPECT_TRUE(contains(refusal(text), "limit of 256"));
    // Records without values or a name, each of which ends where the file does.
    std::string bytes = to_binary("", {}).substr(0, 27);
    for (int depth = 0; depth < 300; ++depth) {
        bytes += std::string("\0\x10", 2) + std::string(11, '\0');
    }
    bytes.resize(0x1000);
    EXPECT_TRUE(contains(refusal(bytes), "limit of 256"));
}

TEST(FbxSyntax, CyclesAreRefused) {
    for (const std::string record : {"Model", "LayeredTexture"}) {
        FbxText file;
        const int first = file.add(record, "Egg", "", "");
        file.connect(first, file.add(record, "Hen", "", "", first));
        EXPECT_TRUE(contains(refusal(file.text()), "form a cycle"));
    }
}

TEST(FbxSyntax, ASmallFileCannotExpandWithoutEnd) {
    FbxText file;
    file.drive(file.take("Buzz", 0, 80000), file.model("Wing"), "Lcl Translation", "X",
               curve({0, 1e-6}, "0,1") + "Post-Extrapolation: { Type: R\n Repetition: -1 }");
    EXPECT_TRUE(contains(refusal(file.text()), "the limit for a file of its size"));
}

TEST(FbxSyntax, WhatIsNotReadIsNamed) {
    FbxText file;
    const int eye = file.model("Eye", "", 0, "Camera");
    file.model("Producer Top", "", 0, "Camera");
    file.model("Vase", "", 0, "NurbsSurface");
    file.add("Constraint", "Aim", "Aim", "");
    file.add("Deformer", "Cloth", "VertexCacheDeformer", "");
    file.drive(file.take("Blink", 0, 1), eye, "Visibility", "Visibility", curve({0, 1}, "1,0"));
    const Scene scene = file.load();
    EXPECT_TRUE(contains(scene.warnings, "left out 1 NURBS shape, 1 camera, 1 constraint, 1 geometry cache"));
    EXPECT_TRUE(contains(scene.warnings, "the animation of Visibility"));
    EXPECT_EQ(scene.nodes.size(), 2U);
}

} // namespace
} // namespace sinew::test
