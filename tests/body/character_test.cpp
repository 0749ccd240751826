#include "body/hull.h"
#include "motion/retargeting/bodies.h"

#include <sinew/motions.h>

namespace sinew::test {
namespace {

struct NodeCount {
    std::size_t nodes = 0;
};

TEST(Character, FindsEachThingOnceWhileClipsComeAndGo) {
    Scene scene = biped();
    const Character character(scene);
    const Body* body = &character.body();
    const auto count = +[](const Character& each) { return NodeCount{each.scene().nodes.size()}; };
    EXPECT_EQ(character.cached(count).nodes, scene.nodes.size());
    scene.clips.push_back(make_motion("wave", character));
    EXPECT_EQ(&character.body(), body);
    EXPECT_EQ(character.cached(+[](const Character&) { return NodeCount(); }).nodes, scene.nodes.size());
}

TEST(Character, GivesTheSameClipsAsItsSceneDoes) {
    const Scene scene = biped({.belly = 0.15F});
    const Character character(scene);
    (void)make_motion("wave", character, {.map = {{"LeftArm", "", "-"}}}); // A map must leave no trace.
    const Clip shared = make_motion("walk", character);
    const Clip alone = retarget(motion_for("walk", scene), scene);
    ASSERT_EQ(shared.tracks.size(), alone.tracks.size());
    for (std::size_t i = 0; i < alone.tracks.size(); ++i) {
        EXPECT_EQ(shared.tracks[i].values, alone.tracks[i].values);
    }
}

} // namespace
} // namespace sinew::test
