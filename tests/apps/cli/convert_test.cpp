#include "support/scenes.h"
#include "support/scratch.h"
#include <sinew/json.h>

#include <sinew/formats.h>

#include <algorithm>

namespace sinew::test {
namespace {

class Command : public testing::Test {
protected:
    Command() { save(tube, input); }

    const Scratch folder;
    const Scene tube = bending_tube(8, 6);
    const std::filesystem::path input = folder / "관 tube.glb";
    const std::filesystem::path output = folder / "out.glb";
};

TEST_F(Command, InfoShowsCountsJointsAndClips) {
    const CommandResult result = run_sinew({"info", input});
    EXPECT_EQ(result.status, 0);
    for (const char* part :
         {"관 tube.glb", "triangles      192", "influences     6", "\n    Joint1\n", "Bend: 1.00 s"}) {
        EXPECT_TRUE(contains(result.output, part));
    }
}

TEST_F(Command, NamesFromAFileStayText) {
    Scene scene = tube;
    scene.nodes[2].name = "\x1B[2J\"\n\xC2\x9B";
    save(scene, input);
    EXPECT_TRUE(contains(run_sinew({"info", input}).output, R"(\u001b[2J"\u000a\u009b)"));
    const JsonDocument document(run_sinew({"info", input, "--json"}).output, "info");
    const Json info = document.root();
    EXPECT_EQ(info["joints"].at(1)["name"].text(), scene.nodes[2].name);
    EXPECT_EQ(info["joints"].at(1)["parent"].count(), 0U);
    EXPECT_EQ(info["counts"]["triangles"].count(), 192U);
    EXPECT_FLOAT_EQ(info["bounds"]["max"].at(1).number(0), 8);
}

TEST_F(Command, AnObjHoldsTheSurfaceAtTheGivenTime) {
    ASSERT_EQ(run_sinew({"convert", input, "--clip", "Bend", "--time", "0.7", "-o", folder / "a.obj"}).status, 0);
    EXPECT_TRUE(same_surface(surface_at(load(folder / "a.obj"), 0), surface_at(tube, 0.7F)));
}

TEST_F(Command, LimitsReportWhatTheyLose) {
    const CommandResult result = run_sinew({"convert", input, "--influences", "2", "--max-joints", "4", "-o", output});
    EXPECT_TRUE(contains(result.output, "at most 2 influences a vertex: the largest loss is "));
    EXPECT_TRUE(contains(result.output, "skins of at most 4 joints: "));
    const Scene scene = load(output);
    EXPECT_EQ(scene.skins.at(1).joints.size(), 4U);
    EXPECT_EQ(scene.meshes[0].primitives[0].influences[20].weights[2], 0);
}

TEST_F(Command, LeftHandedOptimisedAndCompressedKeepTheMotion) {
    ASSERT_EQ(run_sinew({"convert", input, "--left-handed", "--optimize", "--compress", "-o", output}).status, 0);
    EXPECT_TRUE(contains(folder.read("out.glb"), "EXT_meshopt_compression"));
    EXPECT_TRUE(same_surface(surface_at(load(output), 0.6F), surface_at(left_handed(tube), 0.6F)));
}

TEST_F(Command, UpAndScaleTurnAndSizeTheInput) {
    const auto model = folder.write("a.obj", "v 0 0 0\nv 100 0 0\nv 0 0 100\nf 1 2 3\n");
    ASSERT_EQ(run_sinew({"convert", model, "--up", "z", "--scale", "0.01", "-o", output}).status, 0);
    EXPECT_TRUE(close(surface_at(load(output), 0).positions[2], {0, 1, 0}));
}

TEST_F(Command, ABadFileGetsOneLineAndLeavesTheOldOutput) {
    folder.write("out.glb", "old");
    const std::string whole = folder.read("관 tube.glb");
    for (const auto& bad : {folder / "missing.glb", folder.write("empty.obj", ""), folder.write("notes.txt", "notes"),
                            folder.write("cut.glb", whole.substr(0, 900)), folder.write("text.glb", "v 0 0 0"),
                            folder.write("binary.obj", whole), folder.write("binary.fbx", whole)}) {
        const CommandResult result = run_sinew({"convert", bad, "-o", output});
        EXPECT_EQ(result.status, 1);
        EXPECT_TRUE(contains(result.errors, "sinew: error: " + bad.string()));
        EXPECT_EQ(std::ranges::count(result.errors, '\n'), 1) << result.errors;
    }
    EXPECT_EQ(folder.read("out.glb"), "old");
}

TEST_F(Command, AWrongCallExitsWithTwo) {
    const std::vector<std::vector<std::filesystem::path>> calls{{},
                                                                {"transmogrify"},
                                                                {"convert", input},
                                                                {"convert", input, input, "-o", output},
                                                                {"convert", input, "-o", output, "--influences", "9"},
                                                                {"convert", input, "-o", output, "--up", "w"},
                                                                {"convert", input, "-o", output, "--fast"}};
    for (const auto& call : calls) {
        const CommandResult result = run_sinew(call);
        EXPECT_EQ(result.status, 2) << result.errors;
        EXPECT_TRUE(contains(result.errors, "sinew: error: "));
    }
    EXPECT_EQ(run_sinew({"convert", "--help"}).status, 0);
}

} // namespace
} // namespace sinew::test
