#include "scenes.h"

#include "platform/input_file.h"
#include "render/gif.h"

#include <gif_lib.h>

#include <cstring>
#include <numeric>

namespace sinew::test {
namespace {

struct Loop {
    std::vector<Picture> frames;
    std::vector<int> delays;
};

int read_gif_bytes(GifFileType* gif, GifByteType* bytes, int count) {
    auto& rest = *static_cast<std::span<const std::uint8_t>*>(gif->UserData);
    const std::size_t taken = std::min<std::size_t>(count, rest.size());
    std::memcpy(bytes, rest.data(), taken);
    rest = rest.subspan(taken);
    return static_cast<int>(taken);
}

/// Plays a GIF file as a browser does.
Loop play(const std::filesystem::path& path) {
    const std::vector<std::uint8_t> bytes = read_file(path);
    std::span<const std::uint8_t> rest = bytes;
    GifFileType* gif = DGifOpen(&rest, read_gif_bytes, nullptr);
    EXPECT_EQ(DGifSlurp(gif), GIF_OK);
    Loop loop;
    Picture screen{gif->SWidth, gif->SHeight, std::vector<std::uint8_t>(std::size_t{4} * gif->SWidth * gif->SHeight)};
    for (int frame = 0; frame < gif->ImageCount; ++frame) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif, frame, &control);
        const GifImageDesc& patch = gif->SavedImages[frame].ImageDesc;
        for (int i = 0; i < patch.Width * patch.Height; ++i) {
            if (const int index = gif->SavedImages[frame].RasterBits[i]; index != control.TransparentColor) {
                std::uint8_t* pixel =
                    &screen.rgba[4 * ((patch.Top + i / patch.Width) * screen.width + patch.Left + i % patch.Width)];
                std::memcpy(pixel, &gif->SColorMap->Colors[index], 3);
                pixel[3] = 255;
            }
        }
        loop.frames.push_back(screen);
        loop.delays.push_back(control.DelayTime);
        if (control.DisposalMode == DISPOSE_BACKGROUND) {
            std::fill(screen.rgba.begin(), screen.rgba.end(), 0);
        }
    }
    DGifCloseFile(gif, nullptr);
    return loop;
}

Loop looped_gif(const Scene& scene, const RenderOptions& options) {
    const Scratch scratch;
    render_to_file(scene, scratch / "loop.gif", options);
    EXPECT_TRUE(contains(scratch.read("loop.gif"), std::string_view("NETSCAPE2.0\3\1\0\0", 15)))
        << "it must repeat for ever";
    return play(scratch / "loop.gif");
}

/// A square that goes right by `reach` and comes back within `seconds`.
Scene shuttle(float seconds, float reach) {
    Scene scene;
    add_square(scene, unlit(red));
    scene.clips.push_back({"Shuttle",
                           {{0,
                             Property::translation,
                             Interpolation::linear,
                             {0, seconds / 2, seconds},
                             {0, 0, 0, reach, 0, 0, 0, 0, 0}}}});
    return scene;
}

TEST(Gif, DelaysAddUpToTheClipAndNoneIsSoShortThatPlayersSlowIt) {
    for (const float seconds : {0.02F, 0.033F, 0.7F, 1.2333F, 61.07F}) {
        for (const float rate : {0.1F, 24.0F, 30.0F, 50.0F, 1000.0F}) {
            const std::vector<int> starts = drawing::gif_schedule(seconds, rate);
            EXPECT_NEAR(starts.back(), 100 * seconds, 0.51);
            for (std::size_t frame = 1; frame < starts.size(); ++frame) {
                ASSERT_GE(starts[frame] - starts[frame - 1], 2);
            }
        }
    }
    EXPECT_TRUE(contains(error_of([] { (void)drawing::gif_schedule(1e30F, 25); }), "limit"));
}

TEST(Gif, PlaysAtTheClipsSpeedInViewAndLoopsWithNoRepeatedFrame) {
    RenderOptions options = small_view();
    options.width = 200;
    options.frames_per_second = 30;
    const Loop loop = looped_gif(shuttle(0.4F, 7), options);
    ASSERT_EQ(loop.frames.size(), 12U);
    EXPECT_EQ(std::accumulate(loop.delays.begin(), loop.delays.end(), 0), 40);
    int time = 0;
    for (std::size_t frame = 0; frame < loop.frames.size(); time += loop.delays[frame++]) {
        // The path is 9 long with the square, and fills nine tenths of the width.
        const float travelled = 7 * (1 - std::abs(static_cast<float>(time) / 20 - 1));
        EXPECT_NEAR(covered(loop.frames[frame]).min.x, 0.05F + 0.1F * travelled, 0.008F);
        EXPECT_NEAR(covered(loop.frames[frame]).size().x, 0.2F, 0.011F);
    }
}

TEST(Gif, ASceneWithNoClipTurnsOnce) {
    Scene scene = shuttle(1, 1);
    scene.clips.clear();
    add_square(scene, unlit(green), {.rotation = {0, 0, 1, 0}});
    RenderOptions options = small_view();
    options.frames_per_second = 2;
    const Loop loop = looped_gif(scene, options);
    ASSERT_EQ(loop.frames.size(), 8U);
    EXPECT_TRUE(same_colour(colour_at(loop.frames[0]), red));
    EXPECT_TRUE(same_colour(colour_at(loop.frames[4]), green));
    EXPECT_TRUE(same_colour(colour_at(loop.frames[7]), red));
}

TEST(Gif, FramesThatHoldOnlyChangesAddUpAndGradientsHaveNoBands) {
    constexpr int side = 256;
    std::vector<Picture> frames(2, {side, side, {}});
    for (int i = 0; i < side * side; ++i) {
        const glm::vec<2, std::uint8_t> cell(i % side, i / side);
        frames[0].rgba.insert(frames[0].rgba.end(), {cell.x, cell.y, 90, 255});
        frames[1].rgba.insert(frames[1].rgba.end(), {cell.y > 127 ? cell.y : cell.x, cell.y, 90, 255});
    }
    const Scratch scratch;
    OutputFile file(scratch / "ramp.gif");
    drawing::GifWriter writer(file, std::span(frames).first(1), false);
    writer.add(frames[0], 4);
    writer.add(frames[0], 4);
    writer.add(frames[1], 4);
    writer.finish();
    file.commit();
    const Loop loop = play(scratch / "ramp.gif");
    ASSERT_EQ(loop.frames.size(), 3U);
    EXPECT_EQ(loop.frames[1].rgba, loop.frames[0].rgba);
    EXPECT_EQ(differing_share(loop.frames[2], frames[1], 32), 0);

    // The table has 16 levels of red. Without dithering, a column's mean would be off by 4 on average.
    double error = 0;
    for (int x = 8; x < side - 8; x += 2) {
        int sum = 0;
        for (int i = 0; i < 2 * side; ++i) {
            sum += loop.frames[0].rgba[4 * (i / 2 * side + x + i % 2)];
        }
        error += std::abs(sum / (2.0 * side) - (x + 0.5));
    }
    EXPECT_LT(error / 120, 2.0);
}

TEST(Gif, ACancelledLoopLeavesTheOldFile) {
    const Scratch scratch;
    RenderOptions options = small_view();
    options.progress = [](std::string_view, float done) { return done < 0.5F; };
    EXPECT_THROW(render_to_file(shuttle(1, 1), scratch.write("loop.gif", "old"), options), Error);
    EXPECT_EQ(scratch.read("loop.gif"), "old");
}

} // namespace
} // namespace sinew::test
