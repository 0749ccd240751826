#include "rigging/fitting/figures.h"
#include "support/scratch.h"

#include <sinew/formats.h>

namespace sinew::test {
namespace {

TEST(RigCommand, SavedMarkersCanBeEditedAndGivenBackForAMeshThatLiesDown) {
    const Scratch scratch;
    const glm::quat turn = glm::angleAxis(glm::half_pi<float>(), glm::vec3(1, 0, 0));
    save(person({.fingers = true}).transformed({.rotation = turn}).scene(), scratch / "hero.obj");
    const auto run = [&](const char* markers_option, const char* saved) {
        std::vector<std::filesystem::path> words{"rig",
                                                 scratch / "hero.obj",
                                                 "--height",
                                                 "1",
                                                 "--centre",
                                                 "-o",
                                                 scratch / "hero.glb",
                                                 "--save-markers",
                                                 scratch / saved};
        if (markers_option != nullptr) {
            words.insert(words.end(), {"--markers", scratch / markers_option});
        }
        return run_sinew(words);
    };
    EXPECT_TRUE(contains(run(nullptr, "first.json").output, "fitted a humanoid with 52 joints, and turned it"));
    std::vector<Marker> markers = load_markers(scratch / "first.json");
    markers[1].position.z += 0.02F;
    save_marker_file({.markers = markers}, scratch / "edited.json");
    EXPECT_TRUE(contains(run("edited.json", "second.json").output, "turned it"));
    EXPECT_EQ(load_markers(scratch / "second.json"), markers);
}

TEST(RigCommand, ATeapotGetsAnErrorAndNoFile) {
    const Scratch scratch;
    save(teapot().scene(), scratch / "teapot.obj");
    const CommandResult result = run_sinew({"rig", scratch / "teapot.obj", "-o", scratch / "teapot.glb"});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.errors, "teapot.obj: the mesh does not look like"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "teapot.glb"));
    EXPECT_EQ(run_sinew({"rig", scratch / "teapot.obj", "--template", "lamp", "-o", scratch / "teapot.glb"}).status, 2);
}

} // namespace
} // namespace sinew::test
