#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>
#include <sinew/springs.h>

namespace sinew::test {
namespace {

/// A head with a plait of two nodes, which the file lists children first.
Scene plaited(const std::string& name, const std::string& extension) {
    const Scratch scratch;
    return load(scratch.write("avatar.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[2]}],"nodes":[
        {"name":"tip","translation":[0,0,0.1]},{"name":"plait","translation":[0,0.1,0],"children":[0]},
        {"name":"head","translation":[0,1.5,0],"children":[1]}],"extensionsUsed":[")" +
                                                 name + R"("],"extensions":{")" + name + "\":" + extension + "}}"));
}

TEST(VrmSprings, Version1StepsAsItsSpecificationDoes) {
    Scene scene = plaited("VRMC_springBone", R"({"specVersion":"1.0",
        "colliders":[{"node":2,"shape":{"capsule":{"offset":[1,0,0],"tail":[2,0,0],"radius":0.25}}}],
        "colliderGroups":[{"colliders":[0]}],
        "springs":[{"colliderGroups":[0],"joints":[
            {"node":1,"stiffness":0.8,"gravityPower":0.6,"dragForce":0.3,"hitRadius":0.02},{"node":0}]}]})");
    const Springs springs = vrm_springs(scene);
    ASSERT_EQ(springs.joints.size(), 1U);
    ASSERT_EQ(springs.joints[0].colliders.size(), 1U);
    EXPECT_EQ(springs.joints[0].colliders[0].node, find_node(scene, "head"));
    EXPECT_TRUE(close(springs.joints[0].colliders[0].end, {2, 0, 0}));

    SpringSolver solver(scene, springs);
    const glm::vec3 root(0, 1.6F, 0);
    glm::vec3 tail(0, 1.6F, 0.1F);
    glm::vec3 before = tail;
    for (int step = 0; step < 30; ++step) {
        Pose pose = default_pose(scene);
        solver.advance(1.0F / 60, pose);
        EXPECT_TRUE(close(translation(local_to_model(scene, pose)[find_node(scene, "tip")]), tail)) << step;
        const glm::vec3 next = tail + (tail - before) * 0.7F + glm::vec3(0, -0.6F, 0.8F) / 60.0F;
        before = tail;
        tail = root + 0.1F * glm::normalize(next - root);
    }
    rescale(scene, 10);
    EXPECT_FLOAT_EQ(vrm_springs(scene).joints[0].colliders[0].radius, 2.5F);
}

TEST(VrmSprings, Version0SwingsAllBelowABoneAndTurnsWithTheAvatar) {
    const Scene scene = plaited("VRM", R"({"secondaryAnimation":{
        "colliderGroups":[{"node":2,"colliders":[{"offset":{"x":0.01,"y":0.02,"z":0.03},"radius":0.05}]}],
        "boneGroups":[{"bones":[1,-1,99],"center":-1,"colliderGroups":[0,7],"stiffiness":2}]}})");
    const Springs springs = vrm_springs(scene);
    ASSERT_EQ(springs.joints.size(), 2U);
    EXPECT_TRUE(close(springs.joints[0].tip, {0, 0, -0.1F}));
    EXPECT_TRUE(close(springs.joints[1].tip, {0, 0, -0.07F}));
    EXPECT_FLOAT_EQ(springs.joints[1].stiffness, 120);
    EXPECT_EQ(springs.joints[1].centre, none);
    EXPECT_TRUE(close(springs.joints[1].colliders.at(0).start, {-0.01F, 0.02F, 0.03F}));
}

TEST(VrmSprings, AreAbsentOrRefusedWithTheirPlace) {
    EXPECT_TRUE(vrm_springs(Scene{}).joints.empty());
    EXPECT_TRUE(vrm_springs(plaited("VRM", "{}")).joints.empty());
    const Scene scene =
        plaited("VRMC_springBone", R"({"springs":[{"joints":[{"node":1,"stiffness":"x"},{"node":0}]}]})");
    EXPECT_TRUE(contains(error_of([&] { (void)vrm_springs(scene); }), "joints[0].stiffness"));
}

} // namespace
} // namespace sinew::test
