// What holds for any shape at all.
#include "creatures.h"

#include <sinew/motions.h>
#include <sinew/retarget.h>

#include <algorithm>

namespace sinew::test {
namespace {

/// Returns whether the body can do the motion.
bool check_motion(Scene scene, const std::string& motion) {
    try {
        scene.clips = {retarget(motion_for(motion, scene), scene)};
    } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::unsupported) << motion << ": " << error.what();
        return false;
    }
    const float size = glm::length(bounds(scene, default_pose(scene)).size());
    for (const Track& track : scene.clips[0].tracks) {
        EXPECT_TRUE(std::ranges::all_of(track.values, [](float value) { return std::isfinite(value); })) << motion;
    }
    Pose pose;
    sample(scene, scene.clips[0], duration(scene.clips[0]) / 2, pose);
    EXPECT_LT(glm::length(bounds(scene, pose).size()), 3 * size) << motion;
    return true;
}

class AnyShape : public testing::TestWithParam<unsigned> {};

TEST_P(AnyShape, IsRiggedFreelyWithEveryVertexWeightedAndMovesFinitely) {
    Scene scene = random_tangle(GetParam()).scene();
    rig(scene, {.template_name = "free"});
    validate(scene);
    const Primitive& surface = scene.meshes.at(0).primitives.at(0);
    ASSERT_EQ(surface.influences.size(), surface.positions.size());
    EXPECT_TRUE(std::ranges::all_of(surface.influences, [](const Influences& each) {
        return std::abs(glm::dot(each.weights, glm::vec4(1)) - 1) < 1e-4F;
    }));
    EXPECT_TRUE(check_motion(scene, "idle"));
    for (const char* motion : {"walk", "run", "fly", "swim", "attack", "hit", "death", "jump"}) {
        check_motion(scene, motion);
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyShape, testing::Range(0U, 6U));

} // namespace
} // namespace sinew::test
