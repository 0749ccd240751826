#include "beasts.h"
#include "body/reading.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/motions.h>
#include <sinew/retarget.h>

namespace sinew::test {
namespace {

TEST(MotionFor, GivesAHumanoidKeyPosesAndACreatureItsOwnGait) {
    const Scene person = builtin_motion("idle");
    EXPECT_EQ(motion_for("walk", person).clips.at(0).tracks[0].values,
              builtin_motion("walk").clips[0].tracks[0].values);
    const Scene dog = hound().scene;
    for (const char* name : {"walk", "trot", "death"}) {
        const Scene motion = motion_for(name, dog);
        validate(motion);
        ASSERT_EQ(motion.clips.size(), 1U);
        EXPECT_EQ(motion.clips[0].name, name);
        EXPECT_EQ(motion.nodes.back().name, dog.nodes.back().name);
    }
}

TEST(MotionFor, AStoutPersonWalksAndAPenguinWaddles) {
    Scene stout = builtin_motion("idle");
    stout.clips.clear();
    for (const char* joint : {"Hips", "LeftLeg", "LeftFoot", "RightLeg", "RightFoot"}) {
        stout.nodes[find_node(stout, joint)].local.translation *= 0.05F;
    }
    const std::vector<Affine> model = local_to_model(stout, default_pose(stout));
    for (std::size_t joint = 0; joint < model.size(); ++joint) {
        stout.skins[0].inverse_binds[joint] = glm::inverse(to_matrix(model[joint]));
    }
    ASSERT_TRUE(motions::waddles(read_body(stout)));
    EXPECT_FLOAT_EQ(motion_for("walk", stout).nodes[0].local.translation.y, 0.93F);
    EXPECT_EQ(find_node(motion_for("walk", penguin().scene), "LeftHandThumb1"), none);
}

TEST(MotionFor, SaysWhatABodyLacks) {
    const auto refusal = [](const char* name, const Scene& body) {
        return error_of([&] { (void)motion_for(name, body); });
    };
    EXPECT_TRUE(contains(refusal("wave", hound().scene), "two legs, which this character lacks; it can do idle, walk"));
    EXPECT_TRUE(contains(refusal("fly", builtin_motion("idle")), "needs wings"));
    EXPECT_TRUE(contains(refusal("walk", Scene{}), "no skeleton"));
    EXPECT_EQ(named_motion("walk").suits, "any body");
    EXPECT_EQ(named_motion("fly").suits, "any body with wings");
    EXPECT_EQ(named_motion("kick").suits, "humanoid");
}

} // namespace
} // namespace sinew::test
