#include "scenes.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <webp/mux.h>

#include <cstdlib>

namespace sinew::test {
namespace {

/// A red square that slides two of its widths to the right in a second.
Scene sliding_square() {
    Scene scene{.nodes = {{.mesh = 0}}, .materials = {{.base_colour = {1, 0, 0, 1}, .unlit = true}}};
    scene.meshes = {{.primitives = {{.material = 0,
                                     .indices = {0, 1, 2, 0, 2, 3},
                                     .positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                                     .normals = {4, {0, 0, 1}}}}}};
    scene.clips = {{"Slide", {{0, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 2, 0, 0}}}}};
    return scene;
}

/// The first red column from `left` on, counted from there, in a row.
int red_edge(const Picture& picture, int row, int left = 0) {
    for (int x = left; x < picture.width; ++x) {
        const std::uint8_t* pixel = &picture.rgba[4 * (static_cast<std::size_t>(row) * picture.width + x)];
        if (pixel[0] > 128 && pixel[1] < 128) {
            return x - left;
        }
    }
    return -1;
}

TEST(PartlyDrawnFrames, EqualWholeOnes) {
    const Scene scene = bending_tube(3, 2);
    RenderOptions options{.width = 160, .height = 90, .frames_per_second = 5};
    std::vector<Picture> whole;
    options.look.skinning = SkinningMode::geometry; // It may lose weights, so its frames are drawn whole.
    render_frames(scene, options, [&](Picture picture, int, int) { whole.push_back(std::move(picture)); });
    options.look.skinning = SkinningMode::cpu;
    render_frames(scene, options, [&](const Picture& picture, int frame, int) {
        EXPECT_LT(differing_share(picture, whole.at(frame), 2), 0.001) << "frame " << frame;
    });
    EXPECT_GT(differing_share(whole.front(), whole.back(), 2), 0.02);
}

class Films : public testing::Test {
protected:
    Films() { save(sliding_square(), scratch / "square.glb"); }

    CommandResult run(const char* output, std::vector<std::filesystem::path> flags = {}) {
        flags.insert(flags.begin(), {"render", scratch / "square.glb", "-o", scratch / output, "--view", "front",
                                     "--size", "100x60", "--background", "white"});
        return run_sinew(flags);
    }

    /// Four frames cover 2.5 widths, which fill 90 of the 100 pixels.
    static void expect_edge(int found, int frame) { EXPECT_NEAR(found, 5 + 18 * frame, 1.5) << "frame " << frame; }

    const Scratch scratch;
};

TEST_F(Films, ASheetHoldsTheFramesRowByRow) {
    ASSERT_EQ(run("out.png", {"--sheet", "2x2"}).status, 0);
    const Picture sheet = read_picture(scratch / "out.png");
    ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(200, 120));
    for (int frame = 0; frame < 4; ++frame) {
        expect_edge(red_edge(sheet, 30 + 60 * (frame / 2), 100 * (frame % 2)), frame);
    }
}

TEST_F(Films, AWebpLoopsForAsLongAsTheClip) {
    ASSERT_EQ(run("out.webp", {"--fps", "4"}).status, 0);
    const std::string bytes = scratch.read("out.webp");
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxCreate(&data, 0), WebPMuxDelete);
    WebPMuxAnimParams loop{.loop_count = -1};
    WebPMuxGetAnimationParams(mux.get(), &loop);
    EXPECT_EQ(loop.loop_count, 0);
    WebPMuxFrameInfo info{};
    for (int frame = 0; frame < 4; ++frame) {
        ASSERT_EQ(WebPMuxGetFrame(mux.get(), frame + 1, &info), WEBP_MUX_OK);
        const Image image{.bytes = {info.bitstream.bytes, info.bitstream.bytes + info.bitstream.size}};
        WebPDataClear(&info.bitstream);
        EXPECT_EQ(info.duration, 250);
        expect_edge(info.x_offset + red_edge(decode(image), 30 - info.y_offset), frame);
    }
    EXPECT_EQ(WebPMuxGetFrame(mux.get(), 5, &info), WEBP_MUX_NOT_FOUND);
}

TEST_F(Films, TheCameraLooksFromTheGivenAngles) {
    const Scene tube = bending_tube(6, 3);
    save(tube, scratch / "square.glb");
    ASSERT_EQ(run("out.png", {"--camera", "-90,0"}).status, 0);
    const Picture wanted =
        render(tube, {.width = 100, .height = 60, .view = View::right, .look = {.background = glm::vec4(1)}});
    EXPECT_LT(differing_share(read_picture(scratch / "out.png"), wanted, 2), 0.002);
}

TEST_F(Films, AWrongCallOrTooLargeASheetIsRefused) {
    EXPECT_EQ(run("out.png", {"--camera", "30"}).status, 2);
    EXPECT_EQ(run("out.png", {"--camera", "0,91"}).status, 2);
    EXPECT_EQ(run("out.gif", {"--sheet", "2x2"}).status, 2);
    EXPECT_EQ(run("out.gif", {"--fps", "60"}).status, 2);
    EXPECT_TRUE(contains(run("out.png", {"--sheet", "1000x1"}).errors, "limits"));
}

#ifndef _WIN32 // Its shell has a use of its own for %, and the tests have no ffmpeg for it.

TEST_F(Films, NumberedFramesShareOneCamera) {
    scratch.write("frame_004.png", "old");
    const CommandResult result = run("frame_%03d.png", {"--fps", "4"});
    ASSERT_EQ(result.status, 0) << result.errors;
    for (int frame = 0; frame < 4; ++frame) {
        expect_edge(red_edge(read_picture(scratch / ("frame_00" + std::to_string(frame) + ".png")), 30), frame);
    }
    EXPECT_TRUE(contains(result.errors, "frame_004.png and any after it are left"));
    ASSERT_EQ(run("100%done.png").status, 0);
    EXPECT_TRUE(std::filesystem::exists(scratch / "100%done.png"));
}

TEST_F(Films, FfmpegReadsBackTheFramesOfAnMp4) {
    const CommandResult result = run("out.mp4", {"--fps", "4"});
    ASSERT_EQ(result.status, 0) << result.errors;
    const std::string line = "cd '" + to_utf8(scratch.folder()) + "' && ffmpeg -nostdin -v error -i out.mp4 %d.png";
    ASSERT_EQ(std::system(line.c_str()), 0);
    for (int frame = 0; frame < 4; ++frame) {
        expect_edge(red_edge(read_picture(scratch / (std::to_string(frame + 1) + ".png")), 30), frame);
    }
    EXPECT_FALSE(std::filesystem::exists(scratch / "5.png"));
}

TEST_F(Films, AMissingOrFailingFfmpegIsNamedAndLeavesTheOldFile) {
    scratch.write("out.mp4", "old");
    const std::string path = std::getenv("PATH");
    setenv("PATH", scratch.folder().c_str(), 1);
    const CommandResult missing = run("out.mp4");
    std::filesystem::permissions(scratch.write("ffmpeg", "#!/bin/sh\necho 'No encoder' >&2\nexit 1\n"),
                                 std::filesystem::perms::owner_all);
    const CommandResult failing = run("out.mp4");
    setenv("PATH", path.c_str(), 1);
    EXPECT_TRUE(contains(missing.errors, "ffmpeg, which is not on the PATH"));
    EXPECT_TRUE(contains(failing.errors, "ffmpeg failed: No encoder"));
    EXPECT_EQ(failing.status, 1);
    EXPECT_EQ(scratch.read("out.mp4"), "old");
}

#endif

} // namespace
} // namespace sinew::test
