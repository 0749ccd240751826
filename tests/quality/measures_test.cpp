#include "motion/retargeting/bodies.h"

#include <sinew/motions.h>
#include <sinew/quality.h>

namespace sinew::test {
namespace {

/// A standing biped, whose root goes by `offset` in two seconds.
Scene carried(const glm::vec3& offset, const glm::vec3& start = glm::vec3(0)) {
    Scene scene = biped();
    const glm::vec3 end = start + offset;
    scene.clips = {{"carried",
                    {{0,
                      Property::translation,
                      Interpolation::linear,
                      {0, 2},
                      {start.x, start.y, start.z, end.x, end.y, end.z}}}}};
    return scene;
}

Scene playing(const char* motion, const RetargetOptions& options = {}) {
    Scene scene = biped();
    scene.clips = {retarget(motion_for(motion, scene), scene, options)};
    return scene;
}

TEST(Quality, AStatueThatIsPushedSlidesAtItsSpeed) {
    const Quality quality = measure_quality(carried({0, 0, 3}));
    EXPECT_NEAR(quality.clips.at(0).speed, 1.5F, 0.01F);
    EXPECT_NEAR(quality.clips.at(0).foot_slide, 1.5F, 0.01F);
    EXPECT_NEAR(quality.clips.at(0).stretch, 0, 1e-3F);
    EXPECT_LT(quality.confidence, 0.1F);
    EXPECT_TRUE(contains(quality.warnings, "unsure of clip \"carried\": its feet slide at 1.5 m a second [unsure]"));
}

TEST(Quality, TheFloorIsWhereTheCharacterStands) {
    const Quality quality = measure_quality(carried({0, -0.1F, 0}, {0, -0.2F, 0}));
    EXPECT_NEAR(quality.clips.at(0).floor_penetration, 0.3F, 0.01F);
    EXPECT_TRUE(contains(quality.warnings, "into the floor"));
    EXPECT_NEAR(measure_quality(carried({0, 1, 0})).clips.at(0).floor_penetration, 0, 1e-6F);
}

TEST(Quality, AWalkIsSoundAndHasItsSpeedInPlaceToo) {
    const Scene walking = playing("walk");
    const Clip& clip = walking.clips[0];
    const float seconds = duration(clip);
    const float speed = (Moment(walking, clip, seconds).at("Hips") - Moment(walking, clip, 0).at("Hips")).z / seconds;
    for (const Scene& scene : {walking, playing("walk", {.in_place = true})}) {
        const Quality quality = measure_quality(scene);
        EXPECT_NEAR(quality.clips.at(0).speed, speed, 0.03F * speed);
        EXPECT_LT(quality.clips.at(0).foot_slide, 0.05F * speed);
        EXPECT_TRUE(quality.clips.at(0).loops);
        EXPECT_GT(quality.confidence, 0.9F);
        EXPECT_EQ(quality.warnings, Warnings());
    }
    EXPECT_FALSE(measure_quality(playing("punch")).clips.at(0).loops);
}

TEST(Quality, AnArmInTheBellyIsFound) {
    const Scene stout = biped({.belly = 0.3F, .half_shoulders = 0.2F});
    EXPECT_GT(measure_quality(holding(stout, "LeftArm", -95, z_axis)).clips.at(0).body_penetration, 0.08F);
    EXPECT_EQ(measure_quality(holding(stout, "LeftArm", -10, z_axis)).clips.at(0).body_penetration, 0);
}

TEST(Quality, AVertexOnTheWrongJointShowsWithoutAClip) {
    Scene scene = biped();
    EXPECT_LT(measure_quality(scene).stretch, 1e-3F); // Each box follows one joint.
    std::vector<Influences>& influences = scene.meshes[0].primitives[0].influences;
    std::swap(influences.front(), influences.back());
    EXPECT_TRUE(contains(measure_quality(scene).warnings, "unsure of the rig: bending its joints stretches the skin"));
}

TEST(Quality, AMeshBesideItsSkeletonIsDoubted) {
    Scene scene = biped();
    EXPECT_EQ(measure_quality(scene).stray_joints, 0);
    for (glm::vec3& position : scene.meshes[0].primitives[0].positions) {
        position.z += 0.6F;
    }
    EXPECT_TRUE(contains(measure_quality(scene).warnings, "100% of its joints lie outside the mesh"));
}

TEST(Quality, TheFitCountsAndNoSkeletonIsAnError) {
    const RigReport fit{.chains = {{"trunk", "Hips", 0.5F}}};
    EXPECT_LT(measure_quality(biped(), {.fit = &fit}).confidence, 0.9F * measure_quality(biped()).confidence);
    EXPECT_GT(measure_quality(biped({.flesh = false})).confidence, 0.99F);
    EXPECT_TRUE(contains(error_of([] { static_cast<void>(measure_quality(Scene())); }), "no skeleton"));
}

} // namespace
} // namespace sinew::test
