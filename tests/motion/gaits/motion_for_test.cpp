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
    EXPECT_TRUE(contains(refusal("glide", hound().scene), "\"glide\" needs wings"));
    EXPECT_TRUE(contains(refusal("trot", builtin_motion("idle")), "needs four legs"));
    EXPECT_TRUE(contains(refusal("walk", Scene{}), "no skeleton"));
    EXPECT_EQ(named_motion("walk").suits, "any body");
    EXPECT_EQ(named_motion("fly").suits, "any body with wings");
    EXPECT_EQ(named_motion("kick").suits, "humanoid");
}

TEST(MotionFor, AttackPicksByTheBuild) {
    const auto picked = [](const Beast& beast) {
        return &motions::creature::choose(motions::creature::make_creature(beast.scene, beast.body),
                                          *motions::find_gait("attack"));
    };
    Beast wolf = hound();
    for (Joint& joint : wolf.body.skeleton.joints) {
        joint.radius = std::max(joint.radius, 0.05F);
    }
    EXPECT_EQ(picked(wolf), motions::find_gait("bite"));
    EXPECT_EQ(picked(hound()), motions::find_gait("rear")) << "Its thin legs and long neck are a horse's.";
    EXPECT_EQ(picked(snake()), motions::find_gait("bite"));
    EXPECT_EQ(picked(bug(4)), &motions::creature::creature_motion("stab"));
    EXPECT_EQ(picked(penguin()), motions::find_gait("claw"));
    EXPECT_EQ(picked(theropod()), motions::find_gait("bite")) << "Its arms are too short to reach past its head.";
}

/// Where a joint is at each sixtieth of a second.
std::vector<glm::vec3> places(const Scene& scene, const Clip& clip, const char* joint) {
    std::vector<glm::vec3> found;
    Pose pose = default_pose(scene);
    for (long step = 0; step <= std::lround(60 * duration(clip)); ++step) {
        sample(scene, clip, static_cast<float>(step) / 60, pose);
        found.push_back(translation(local_to_model(scene, pose)[find_node(scene, joint)]));
    }
    return found;
}

/// How far a joint goes over the floor while it is on it.
float slide_of(const std::vector<glm::vec3>& points) {
    float sum = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        sum +=
            std::max(points[i - 1].y, points[i].y) < 0.002F ? glm::length(horizontal(points[i] - points[i - 1])) : 0.0F;
    }
    return sum;
}

TEST(MotionSettings, APersonGoesAtTheSpeedAskedWithPlantedFeet) {
    Scene person = builtin_motion("idle");
    rescale(person, 0.8F);
    for (const auto& [name, speed] : {std::pair{"walk", 0.4F}, {"walk", 1.7F}, {"run", 4.5F}, {"strafe_left", 0.9F}}) {
        const Retargeted clip = make_motion(name, person, {}, {.ground_speed = speed, .energy = 1.5F, .stance = 1.5F});
        const std::vector<glm::vec3> hips = places(person, clip, "Hips");
        const float way = glm::distance(hips.front(), hips.back());
        EXPECT_NEAR(way / duration(clip), speed, 0.02F * speed) << name;
        EXPECT_LT(slide_of(places(person, clip, "LeftToeBase")), 0.05F * way) << name;
    }
}

TEST(MotionSettings, APersonStandsWiderAndLowerAndSwingsFurther) {
    const Scene person = builtin_motion("idle");
    const auto track = [&](const MotionSettings& settings, const char* joint) {
        return places(person, make_motion("walk", person, {.in_place = true}, settings), joint);
    };
    const auto swing_of = [](const std::vector<glm::vec3>& points) {
        const auto [least, most] = std::ranges::minmax(points, {}, [](const glm::vec3& point) { return point.z; });
        return most.z - least.z;
    };
    EXPECT_NEAR(track({.stance = 2}, "LeftFoot")[10].x - track({}, "LeftFoot")[10].x, 0.14F, 0.02F);
    EXPECT_NEAR(track({}, "Hips")[10].y - track({.crouch = 0.2F}, "Hips")[10].y, 0.17F, 0.03F);
    EXPECT_GT(swing_of(track({.energy = 1.6F}, "LeftHand")), 1.3F * swing_of(track({}, "LeftHand")));
}

TEST(MotionSettings, ThoseThatAMotionCannotHaveAreRefused) {
    for (const Scene& body : {builtin_motion("idle"), motions::stand_in()}) {
        const auto refusal = [&](const char* name, const MotionSettings& settings) {
            return error_of([&] { (void)make_motion(name, body, {}, settings); });
        };
        EXPECT_TRUE(contains(refusal("hit", {.ground_speed = 1}), "not a loop that travels"));
        EXPECT_TRUE(contains(refusal("walk", {.ground_speed = 90}), "cannot go at 90 m/s"));
        EXPECT_TRUE(contains(refusal("walk", {.energy = 9}), "energy is from 0.25 to 2, not 9"));
    }
}

} // namespace
} // namespace sinew::test
