#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/crowd.h>

namespace sinew::test {
namespace {

/// A skinned tube, and a rigid one on its last joint.
Scene tube_with_hat() {
    Scene scene = bending_tube(9, 3);
    scene.nodes.push_back({.parent = 9, .local = {.translation = {0, 1, 0}}, .mesh = 0, .morph_weights = {0, 0}});
    scene.clips.push_back(bending_tube(9, 3, 2).clips[0]);
    return scene;
}

Pose pose_of(const Scene& scene, Index clip, float time) {
    Pose pose;
    sample(scene, clip == none ? Clip{} : scene.clips[clip], time, pose);
    return pose;
}

TEST(Crowd, EachMemberHasTheMatricesThatItWouldHaveAlone) {
    const Scene scene = tube_with_hat();
    Dice dice(1);
    std::vector<CrowdMember> members(1500); // Enough for several threads.
    for (CrowdMember& member : members) {
        member = {to_affine(Transform{dice.vector(-9, 9), dice.rotation()}),
                  dice.below(3) - 1,
                  dice.between(0, 1),
                  std::max(0.0F, dice.between(-1, 1)),
                  dice.below(3) - 1,
                  dice.between(0, 1)};
    }
    Crowd crowd(scene);
    crowd.pose(members);
    ASSERT_EQ(crowd.size(), members.size());
    ASSERT_EQ(crowd.matrices().size(), 10 * members.size());
    for (std::size_t i = 0; i < members.size(); i += 7) {
        Pose pose = pose_of(scene, members[i].clip, members[i].time);
        blend(pose, pose_of(scene, members[i].next_clip, members[i].next_time), members[i].fade);
        const std::vector<Affine> model = local_to_model(scene, pose);
        std::vector<Affine> palette(9);
        make_palette(scene.skins[0], model, palette);
        const std::span<const Affine> found = crowd.matrices().subspan(i * crowd.stride());
        const glm::vec3 point(1, 2, 3);
        ASSERT_TRUE(close(transform_point(found[crowd.first_matrix(0) + 8], point),
                          transform_point(members[i].placement * palette[8], point), 1e-3F));
        ASSERT_TRUE(close(transform_point(found[crowd.first_matrix(10)], point),
                          transform_point(members[i].placement * model[10], point), 1e-3F));
    }
}

TEST(Crowd, ItsBoundsHoldEveryMember) {
    const Scene scene = bending_tube(3, 2);
    Crowd crowd(scene);
    crowd.pose(std::vector<CrowdMember>{{}, {to_affine(Transform{.translation = {10, 0, 0}})}});
    const Bounds one = bounds(scene, default_pose(scene));
    EXPECT_TRUE(close(crowd.bounds().min, one.min));
    EXPECT_TRUE(close(crowd.bounds().max, one.max + glm::vec3(10, 0, 0)));
}

TEST(Crowd, ABadMemberIsNamedAndChangesNothing) {
    const Scene scene = bending_tube(3, 2);
    Crowd crowd(scene);
    crowd.pose(std::vector<CrowdMember>(3));
    EXPECT_TRUE(contains(error_of([&] { crowd.pose(std::vector<CrowdMember>{{}, {.clip = 1}}); }), "member 1"));
    const CrowdMember mirrored{to_affine(Transform{.scale = {-1, 1, 1}})};
    EXPECT_TRUE(contains(error_of([&] { crowd.pose(std::vector{mirrored}); }), "mirrors"));
    EXPECT_EQ(crowd.size(), 3);
}

} // namespace
} // namespace sinew::test
