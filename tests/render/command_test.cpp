#include "scenes.h"

#include <sinew/formats.h>

namespace sinew::test {
namespace {

class RenderCommand : public testing::Test {
protected:
    RenderCommand() { save(scene, scratch / "tube.glb"); }

    CommandResult run(std::vector<std::filesystem::path> flags, const char* output = "out.png") {
        flags.insert(flags.begin(), {"render", scratch / "tube.glb", "-o", scratch / output});
        return run_sinew(flags);
    }

    const Scratch scratch;
    const Scene scene = bending_tube(6, 3);
};

TEST_F(RenderCommand, EachFlagReachesThePicture) {
    const CommandResult result = run({"--size", "90x60", "--view", "left", "--background", "#204060", "--clip", "Bend",
                                      "--time", "0.7", "--skinning", "dual-quaternion", "--show", "skeleton,weights",
                                      "--show", "wireframe", "--joint", "joint2"});
    ASSERT_EQ(result.status, 0) << result.errors;
    const Look look{SkinningMode::dual_quaternion, {true, true, true, false, 2}, glm::vec4(32, 64, 96, 255) / 255.0F};
    const Picture wanted = render(scene, {Backend::automatic, 90, 60, View::left, look, 0, 0.7F});
    EXPECT_LT(differing_share(read_picture(scratch / "out.png"), wanted, 2), 0.002);
}

TEST_F(RenderCommand, AWrongCallExitsWithTwoAndWritesNothing) {
    EXPECT_EQ(run({"--size", "0x10"}).status, 2);
    EXPECT_EQ(run({"--background", "#12345"}).status, 2);
    EXPECT_EQ(run({"--show", "bones"}).status, 2);
    EXPECT_TRUE(contains(run({}, "out.jpg").errors, ".png, .gif, .webp or .mp4"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "out.png"));
}

TEST_F(RenderCommand, WhatTheFileOrTheBuildLacksIsNamed) {
    const CommandResult joint = run({"--joint", "Elbow"});
    EXPECT_EQ(joint.status, 1);
    EXPECT_TRUE(contains(joint.errors, "tube.glb: no joint is named \"Elbow\""));
#ifdef _WIN32
    EXPECT_TRUE(contains(run({"--backend", "gl"}).errors, "no OpenGL back end"));
#else
    EXPECT_TRUE(contains(run({"--backend", "d3d11"}).errors, "needs the Windows build"));
#endif
    EXPECT_FALSE(std::filesystem::exists(scratch / "out.png"));
}

} // namespace
} // namespace sinew::test
