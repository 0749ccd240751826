#include "scenes.h"

#include <sinew/files.h>
#include <sinew/formats.h>

#include <cstdlib>

#ifdef _WIN32
#include <d3d11.h>
#endif

namespace sinew::test {
namespace {

#ifdef _WIN32

TEST(Direct3D, AWindowShowsTheOffscreenPictureAfterResizingAndWithANewDevice) {
    const Scene scene = bending_tube(2, 1);
    const Shot shot{fit({}, bounds(scene, scene.clips[0]), 1), {}, {.floor = false}};
    const auto shown = [&](Renderer& renderer) {
        renderer.set_scene(scene);
        renderer.draw(default_pose(scene), shot);
        return renderer.read_pixels();
    };
    Renderer offscreen({.width = 100, .height = 80});
    const Picture wanted = shown(offscreen);
    HWND window = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 100, 80, nullptr, nullptr, nullptr, nullptr);
    ASSERT_NE(window, nullptr);
    for (int device = 0; device < 2; ++device) {
        Renderer renderer({.width = 30, .height = 30, .window = window});
        EXPECT_EQ(shown(renderer).width, 30);
        renderer.present();
        renderer.resize(100, 80);
        EXPECT_EQ(differing_share(shown(renderer), wanted, 1), 0);

        ID3D11RenderTargetView* bound = nullptr;
        renderer.d3d11_context()->OMGetRenderTargets(1, &bound, nullptr);
        ASSERT_NE(bound, nullptr);
        renderer.d3d11_context()->ClearRenderTargetView(bound, &green.x);
        bound->Release();
        EXPECT_TRUE(same_colour(colour_at(renderer.read_pixels()), green));
    }
    DestroyWindow(window);
}

#else

/// Draws with this build's command, and with the Windows build's, which SINEW_WINDOWS_COMMAND runs.
class BothBackends : public testing::Test {
protected:
    void SetUp() override {
        if (windows_command_ == nullptr) {
            GTEST_SKIP() << "SINEW_WINDOWS_COMMAND is not set to a way to run sinew.exe";
        }
    }

    void expect_alike(const Scene& scene, std::vector<std::filesystem::path> flags, double tolerance = 0.002) {
        save(scene, scratch_ / "scene.glb");
        flags.insert(flags.begin(), {"render", scratch_ / "scene.glb", "--size", "256x192"});
        std::string line = windows_command_;
        for (const std::filesystem::path& flag : flags) {
            line += " '" + to_utf8(flag) + "'";
        }
        line += " --backend d3d11 -o '" + to_utf8(scratch_ / "d3d11.png") + "'";
        ASSERT_EQ(std::system(line.c_str()), 0) << line;
        flags.insert(flags.end(), {"--backend", "gl", "-o", scratch_ / "gl.png"});
        ASSERT_EQ(run_sinew(flags).status, 0);
        EXPECT_LT(differing_share(read_picture(scratch_ / "gl.png"), read_picture(scratch_ / "d3d11.png"), 6),
                  tolerance)
            << line;
    }

private:
    const char* windows_command_ = std::getenv("SINEW_WINDOWS_COMMAND");
    Scratch scratch_;
};

TEST_F(BothBackends, DrawEveryKindOfMaterialAlike) {
    expect_alike(material_sampler(), {});
    expect_alike(material_sampler(), {"--view", "back", "--background", "transparent"});
}

TEST_F(BothBackends, SkinAlikeInEachMode) {
    for (const char* mode : {"indexed", "geometry", "dual-quaternion", "cpu"}) {
        expect_alike(bending_tube(14, 8), {"--time", "1", "--skinning", mode});
    }
}

TEST_F(BothBackends, DrawOverlaysAlike) {
    expect_alike(bending_tube(6, 3), {"--time", "1", "--show", "skeleton,weights", "--joint", "Joint2"});
    // Each interface has its own rule for a line's width.
    expect_alike(bending_tube(6, 3), {"--view", "front", "--show", "wireframe,normals"}, 0.08);
}

#endif

} // namespace
} // namespace sinew::test
