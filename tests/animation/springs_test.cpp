#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/springs.h>

#include <numbers>

namespace sinew::test {
namespace {

constexpr glm::vec3 earth_gravity(0, -9.81F, 0);

/// A post at a height of 2, from which one bone of length 1 sticks out along `tip`.
class Pendulum {
public:
    Pendulum(SpringJoint joint, std::optional<float> floor = {}, const Transform& post = {{0, 2, 0}})
        : scene_{.nodes = {{.local = post}, {.parent = 0}, {.parent = 1, .local = {joint.tip}}, {}}},
          solver_(scene_, {{at_bone(std::move(joint))}, floor}) {}

    /// Returns where the tip is, with the whole scene at `place`.
    glm::vec3 step(float seconds, const Transform& place = {}) {
        Pose pose = default_pose(scene_);
        swinging = solver_.advance(seconds, pose, to_affine(place));
        return transform_point(to_affine(place), translation(local_to_model(scene_, pose)[2]));
    }

    glm::vec3 settle(const Transform& place = {}) {
        for (int i = 0; i < 600; ++i) {
            step(1.0F / 60, place);
        }
        return step(1.0F / 60, place);
    }

    bool swinging = false;

private:
    static SpringJoint at_bone(SpringJoint joint) {
        joint.node = 1;
        return joint;
    }

    Scene scene_;
    SpringSolver solver_;
};

TEST(Springs, SwingWithAPendulumsPeriodAtAnyRate) {
    for (const float rate : {30.0F, 60.0F, 240.0F}) {
        Pendulum pendulum({.tip = glm::normalize(glm::vec3(0.1F, -1, 0)), .gravity = earth_gravity});
        std::vector<float> crossings;
        float before = 1;
        for (float time = 0; crossings.size() < 4 && time < 10; time += 1 / rate) {
            const float x = pendulum.step(1 / rate).x;
            if (before > 0 && x <= 0) {
                crossings.push_back(time);
            }
            before = x;
        }
        ASSERT_EQ(crossings.size(), 4U);
        EXPECT_NEAR((crossings[3] - crossings[0]) / 3, 2 * std::numbers::pi_v<float> / std::sqrt(9.81F), 0.025F);
    }
}

TEST(Springs, RestWhereStiffnessAndGravityBalanceEvenInAMirror) {
    for (const float scale : {1.0F, -1.0F}) {
        Pendulum pendulum({.tip = {1, 0, 0}, .stiffness = 40, .gravity = {0, -30, 0}, .damping = 5}, {},
                          {.translation = {0, 2, 0}, .scale = {scale, 1, 1}});
        EXPECT_TRUE(close(pendulum.settle(), {0.8F * scale, 1.4F, 0}, 1e-3F));
        EXPECT_FALSE(pendulum.swinging);
    }
}

TEST(Springs, WhatIsModelledHangingSagsOnlyWhenTilted) {
    Pendulum pendulum({.tip = {1, 0, 0}, .stiffness = 20, .gravity = earth_gravity, .hanging = true, .damping = 5});
    EXPECT_TRUE(close(pendulum.settle(), {1, 2, 0}));
    EXPECT_LT(pendulum.settle({.rotation = {0, 1, 0, 0}}).y, -2.6F);
}

TEST(Springs, StayOutOfSpheresCapsulesAndTheFloor) {
    const SpringJoint falling{.tip = {1, 0, 0}, .gravity = earth_gravity, .drag = 3, .radius = 0.1F};
    EXPECT_NEAR(Pendulum(falling, 1.5F).settle().y, 1.6F, 1e-4F);
    for (const float half_length : {0.0F, 3.0F}) {
        SpringJoint joint = falling;
        joint.colliders = {{3, {0.6F, 1.2F, -half_length}, {0.6F, 1.2F, half_length}, 0.2F}};
        const glm::vec3 tip = Pendulum(joint).settle();
        EXPECT_NEAR(glm::distance(tip, glm::vec3(0.6F, 1.2F, 0)), 0.3F, 2e-3F);
        EXPECT_GT(tip.x, 0.6F);
    }
}

TEST(Springs, TrailBehindAJerkButNotACutOrTheirCentre) {
    const auto trail = [](float seconds, Index centre) {
        Pendulum pendulum({.tip = {0, -1, 0}, .stiffness = 10, .centre = centre});
        pendulum.settle();
        return pendulum.step(seconds, {{0.2F, 0, 0}}).x - 0.2F;
    };
    EXPECT_LT(trail(1.0F / 60, none), -0.15F);
    EXPECT_NEAR(trail(0, none), 0, 1e-5F);
    EXPECT_NEAR(trail(1.0F / 60, 0), 0, 1e-5F);
}

TEST(Springs, SurviveAnyStepAndAScaleOfZero) {
    Pendulum pendulum({.tip = {1, 0, 0}, .stiffness = 1e6F, .damping = 5});
    for (const float seconds : {1e9F, 1e-30F, -1.0F, std::numeric_limits<float>::quiet_NaN(), 0.5F}) {
        EXPECT_TRUE(close(pendulum.step(seconds, {.scale = glm::vec3(0)}), glm::vec3(0)));
        EXPECT_NEAR(glm::distance(pendulum.step(seconds), glm::vec3(0, 2, 0)), 1, 1e-4F);
    }
    EXPECT_TRUE(close(pendulum.settle(), {1, 2, 0}));
    const Scene empty;
    EXPECT_TRUE(contains(error_of([&] { SpringSolver(empty, {{{.node = 4}}}); }), "names node 4"));
}

} // namespace
} // namespace sinew::test
