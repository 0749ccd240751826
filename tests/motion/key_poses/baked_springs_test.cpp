#include "body/reading.h"
#include "motion/editing/springs.h"
#include "performance.h"
#include "support/scenes.h"

#include <sinew/motions.h>
#include <sinew/springs.h>

namespace sinew::test {
namespace {

/// The mannequin, performing those statements, with a chain of four bones.
Scene with_chain(const std::string& statements, const std::string& name, const char* anchor, const glm::vec3& start,
                 const glm::vec3& bone) {
    Scene scene = motion_from_text("sinew-motion 1\n" + statements, "clip");
    Index parent = find_node(scene, anchor);
    for (const std::string suffix : {"1", "2", "3", "4", "_End"}) {
        scene.nodes.push_back({.name = name + suffix, .parent = parent, .local = {suffix == "1" ? start : bone}});
        parent = std::ssize(scene.nodes) - 1;
        const glm::vec3 place = translation(local_to_model(scene, default_pose(scene)).back());
        scene.skins[0].joints.push_back(parent);
        scene.skins[0].inverse_binds.push_back(to_matrix(Transform{-place}));
    }
    return scene;
}

Scene tailed(const std::string& statements) {
    return with_chain(statements, "Tail", "Hips", {0, 0, -0.1F}, {0, -0.04F, -0.12F});
}

Performance sprung(Scene scene) {
    bake_springs(scene, read_body(scene), scene.clips[0]);
    validate(scene);
    return Performance(std::move(scene));
}

TEST(BakedSprings, SwingATailThatLoopsWithItsClip) {
    for (const std::string name : {"walk", "run", "strafe_left", "dance"}) {
        const Performance stiff(tailed("from " + name));
        const Performance supple = sprung(stiff.scene());
        const auto swing = [&](int half) { return supple.at("Tail_End", half) - stiff.at("Tail_End", half); };
        const int last = stiff.last();
        float widest = 0;
        float sharpest = 0;
        for (int half = 1; half < last; ++half) {
            widest = std::max(widest, glm::length(swing(half)));
            sharpest = std::max(sharpest, glm::length(swing(half + 1) - 2.0F * swing(half) + swing(half - 1)));
            EXPECT_TRUE(close(supple.at("LeftHand", half), stiff.at("LeftHand", half)));
        }
        EXPECT_GT(widest, 0.02F) << name;
        EXPECT_LT(widest, 0.3F) << name;
        EXPECT_LT(supple.apart(0, supple, last), 1e-4F) << name;
        EXPECT_LT(glm::distance(swing(1) - swing(0), swing(last) - swing(last - 1)), 1.5F * sharpest) << name;
    }
}

TEST(BakedSprings, LeaveAnUprightBodyThatOnlyGlidesAsItWasModelled) {
    const Performance stiff(tailed("frames 20\nloop\ntravel forward 300\nkey 0\nhips lean 0\n"));
    const Performance supple = sprung(stiff.scene());
    for (int half = 0; half <= stiff.last(); ++half) {
        EXPECT_LT(supple.apart(half, stiff, half), 1e-3F) << half;
    }
}

TEST(BakedSprings, LeaveAChainThatTheClipTurns) {
    Scene scene = tailed("from walk");
    scene.clips[0].tracks.push_back(
        {find_node(scene, "Tail2"), Property::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0.6F, 0, 0.8F}});
    EXPECT_EQ(sprung(scene).scene().clips[0].tracks.size(), scene.clips[0].tracks.size());
}

TEST(BakedSprings, LetHairFallAndKeepItAboveTheFloor) {
    const auto haired = [](const std::string& statements) {
        return with_chain(statements, "Hair", "Head", {0, 0.05F, -0.08F}, {0, -0.1F, -0.03F});
    };
    const Performance leaning(haired("frames 30\nkey 0\nchest lean 30\nhead lean 50\n"));
    EXPECT_LT(sprung(leaning.scene()).at("Hair_End", 60).y, leaning.at("Hair_End", 60).y - 0.1F);
    const Performance dead(haired("from death"));
    ASSERT_LT(dead.at("Hair_End", dead.last()).y, -0.03F);
    const Performance supple = sprung(dead.scene());
    for (int half = 0; half <= dead.last(); ++half) {
        EXPECT_GT(supple.at("Hair_End", half).y, -0.005F) << half;
    }
}

TEST(BakedSprings, RestACapeOnABentBack) {
    Scene scene = with_chain("frames 30\nkey 0\nhips lean 85\nchest lean 85\n", "Cape", "Spine2", {0, 0.1F, -0.14F},
                             {0, -0.1F, 0});
    const float back = Performance(scene).at("Spine", 60).y;
    ASSERT_LT(sprung(scene).at("Cape_End", 60).y, back); // A skeleton alone has nothing to hold it up.
    Body body = read_body(scene);
    for (const Index joint : body.trunk().joints) {
        body.skeleton.joints[joint].radius = 0.1F;
    }
    bake_springs(scene, body, scene.clips[0]);
    const Performance draped(scene);
    EXPECT_NEAR(draped.at("Cape_End", 60).y - draped.at("Hips", 60).y, 0.105F, 0.01F);
}

TEST(BodySprings, AreOnTheTailAlone) {
    const Scene scene = tailed("frames 1");
    const Springs springs = body_springs(scene);
    ASSERT_EQ(springs.joints.size(), 4U);
    EXPECT_EQ(springs.joints[0].node, find_node(scene, "Tail1"));
    EXPECT_TRUE(close(springs.joints[3].tip, {0, -0.04F, -0.12F}));
    EXPECT_TRUE(body_springs(Scene{}).joints.empty());
}

} // namespace
} // namespace sinew::test
