#include "body/course.h"
#include "body/hull.h"
#include "body/reaching.h"
#include "body/reading.h"
#include "motion/retargeting/bodies.h"

namespace sinew::test {
namespace {

TEST(Body, StandsOnTheOriginWhereverItsSceneHasIt) {
    Scene scene = biped();
    rotate(scene, turn_about(y_axis, 90));
    scene.nodes[0].local.translation += glm::vec3(3, 2, 0);
    const Body body = read_body(scene);
    EXPECT_TRUE(is_biped(body));
    EXPECT_NEAR(body.leg_length, 0.85F, 1e-3F);
    EXPECT_LT(glm::distance(centre(body, rest_frame(body)), glm::vec3(0, 0.93F, 0)), 0.01F);
    EXPECT_LT(glm::distance(body.stage.translation, glm::vec3(3, 2, 0)), 0.01F);
    EXPECT_LT(degrees_between(body.stage.rotation * z_axis, x_axis), 0.1F);
}

TEST(Body, APreparedHullIsPlacedAsItsPointsAre) {
    const Body body = read_body(biped());
    const auto wave = [](int i) { return glm::sin(glm::vec3(1.7F, 2.3F, 4.1F) * static_cast<float>(i)); };
    Hull hull;
    for (int i = 0; i < 701; ++i) {
        const Index joint = i * body.skeleton.size() / 701;
        const float own = i % 3 == 0 ? 1 : 0.7F;
        hull.push_back({body.skeleton.at(joint) + 0.1F * wave(i),
                        {joint, std::max(body.skeleton[joint].parent, 0), 0, 0},
                        {own, 1 - own, 0, 0}});
    }
    const PreparedHull prepared(body, hull);
    Frame frame = rest_frame(body);
    for (int step = 0; step < 100; ++step) {
        turn_branch(body, step % body.skeleton.size(), turn_by(wave(step)), frame);
        const std::vector<glm::vec3> places = prepared.places(frame);
        ASSERT_EQ(places.size(), hull.size());
        float lowest = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < hull.size(); ++i) {
            const glm::vec3 wanted = place(body, hull[i], frame);
            ASSERT_LT(glm::distance(places[i], wanted), 1e-4F);
            lowest = std::min(lowest, wanted.y);
        }
        EXPECT_NEAR(prepared.lowest(frame), lowest, 1e-4F);
        EXPECT_NEAR(prepared.lowest(frame, 0.3F), std::min(lowest, 0.3F), 1e-4F);
        EXPECT_NEAR(lowest_point(body, hull, frame), lowest, 1e-4F);
    }
    EXPECT_EQ(PreparedHull(body, {}).lowest(frame), std::numeric_limits<float>::infinity());
}

TEST(Body, ALimbReachesItsGoalAndKeepsItsBones) {
    const Body body = read_body(biped());
    const Chain& leg = *body.find(ChainKind::leg, BodySide::left);
    Frame frame = rest_frame(body);
    const glm::vec3 goal = frame[leg.limb.end].position + glm::vec3(0.05F, 0.3F, 0.2F);
    LimbSolver(body, leg).reach(frame, goal);
    EXPECT_LT(glm::distance(frame[leg.limb.end].position, goal), 1e-3F);
    EXPECT_NEAR(glm::distance(frame[leg.limb.upper].position, frame[leg.limb.lower].position), 0.425F, 1e-3F);
    EXPECT_GT(frame[leg.limb.lower].position.z, 0.2F) << "a knee folds forwards";
}

TEST(Body, TravelLeavesOutTheSway) {
    const Body body = read_body(biped());
    std::vector<Frame> frames(121, rest_frame(body));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const float time = static_cast<float>(i) / 30;
        shift(frames[i], {0.05F * std::sin(2 * pi * time), 0, 1.5F * time});
    }
    const std::vector<glm::vec3> path = travel(body, frames, 30);
    EXPECT_LT(glm::distance(path[38], glm::vec3(0, 0, 1.9F)), 0.003F);
}

TEST(Body, BakedKeysPutTheJointsWhereTheFramesHaveThem) {
    const Scene scene = biped({.loose_feet = true});
    const Body body = read_body(scene);
    const Limb& leg = body.find(ChainKind::leg, BodySide::left)->limb;
    std::vector<Frame> frames(2, rest_frame(body));
    turn_branch(body, leg.upper, turn_about(x_axis, -90), frames[1]);
    const Clip clip = bake(scene, body, std::vector(frames[0].size(), true), frames, 1);
    EXPECT_LT(glm::distance(Moment(scene, clip, 1).at("LeftFoot"), glm::vec3(0.1F, 0.93F, 0.85F)), 1e-3F);
}

} // namespace
} // namespace sinew::test
