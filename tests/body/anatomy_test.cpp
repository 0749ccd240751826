#include "body/reading.h"
#include "motion/retargeting/builder.h"

#include <sinew/anatomy.h>

#include <algorithm>

namespace sinew::test {
namespace {

/// Each chain as its side, its kind and its first joint, in order of their text.
std::vector<std::string> chains_of(const Scene& scene, const Scene& named) {
    std::vector<std::string> lines;
    for (const JointChain& chain : anatomy(scene)) {
        const std::string side = chain.side == BodySide::middle ? "" : std::string(to_string(chain.side)) + " ";
        lines.push_back(side + std::string(to_string(chain.kind)) + " " + named.nodes[chain.joints[0]].name);
    }
    std::ranges::sort(lines);
    return lines;
}

TEST(Anatomy, CreaturesAreReadByShapeWhicheverWayTheyFace) {
    using Lines = std::vector<std::string>;
    for (const auto& [creature, lines] : std::vector<std::pair<Scene, Lines>>{
             {insect(0.5F, 0.8F, 2),
              {"head n1", "left leg a1", "left leg b1", "left leg c1", "right leg d1", "right leg e1", "right leg f1",
               "trunk s1"}},
             {bird(0.8F, 0.3F, 3),
              {"head h", "left leg b1", "left wing a1", "neck n1", "right leg e1", "right wing d1", "tail t1",
               "trunk s1"}},
             {fish(1, 5), {"left fin a1", "right fin d1", "tail t1", "trunk n1"}},
             {fish(2, 12, false), {"tail t1", "trunk n1"}},
             {blocky(0.4F, 0.4F),
              {"head n1", "left arm a1", "left leg b1", "right arm d1", "right leg e1", "trunk s1"}}}) {
        EXPECT_EQ(chains_of(nameless(creature), creature), lines);
    }
    Scene turned = fish(1, 5);
    rotate(turned, turn_about(y_axis, 90));
    EXPECT_EQ(chains_of(turned, turned), chains_of(fish(1, 5), turned));
}

TEST(Anatomy, LimbsThatAllHangFromOneWeightlessJointStayApart) {
    Builder body;
    const glm::vec3 hips(0, 0.36F, 0);
    body.add("hub", "Root", hips, hips);
    body.chain("s", "hub", {hips, {0, 0.55F, 0}, {0, 0.75F, 0}, {0, 0.85F, 0}}, 0.12F);
    for (const float side : {1.0F, -1.0F}) {
        body.chain(side > 0 ? "a" : "c", "hub",
                   {{0.2F * side, 0.69F, 0}, {0.2F * side, 0.53F, 0}, {0.2F * side, 0.37F, 0}});
        body.chain(side > 0 ? "b" : "d", "hub",
                   {{0.07F * side, 0.34F, 0}, {0.07F * side, 0.18F, 0}, {0.07F * side, 0.02F, 0}});
    }
    const Scene scene = body.finish(true);
    const std::vector<std::string> lines = chains_of(scene, scene);
    for (const std::string line : {"left arm a1", "left leg b1", "right arm c1", "right leg d1"}) {
        EXPECT_EQ(std::ranges::count(lines, line), 1) << line;
    }
}

TEST(Anatomy, FeetThatHangFromTheRootOfALongLowBodyJoinTheirLegs) {
    Builder body;
    body.chain("s", "Root", {{0, 0.2F, -0.2F}, {0, 0.2F, 0}, {0, 0.2F, 0.2F}, {0, 0.22F, 0.35F}, {0, 0.22F, 0.5F}},
               0.07F);
    body.chain("t", "s1", {{0, 0.2F, -0.3F}, {0, 0.2F, -0.8F}, {0, 0.2F, -1.3F}, {0, 0.2F, -1.8F}}, 0.01F);
    for (const float x : {0.1F, -0.1F}) {
        for (const float z : {0.18F, -0.18F}) {
            const std::string name = std::string(x > 0 ? "a" : "b") + (z > 0 ? "c" : "d");
            body.chain(name, z > 0 ? "s2" : "s1", {{x, 0.2F, z}, {x, 0.12F, z + 0.02F}, {x, 0.02F, z}}, 0.01F);
            body.add(name + "x", "Root", {x, 0.02F, z}, {x, 0.02F, z + 0.06F}, 0.01F);
        }
    }
    const std::vector<JointChain> chains = anatomy(body.finish(true));
    EXPECT_EQ(std::ranges::count(chains, ChainKind::leg, &JointChain::kind), 4);
    for (const JointChain& chain : chains) {
        EXPECT_TRUE(chain.kind != ChainKind::leg || chain.joints.size() == 3);
    }
}

TEST(Anatomy, LooseFeetJoinShinsThatHaveFleshOnlyAtTheKnee) {
    Builder body;
    body.chain("s", "Root", {{0, 0.6F, -0.3F}, {0, 0.6F, 0.3F}, {0, 0.65F, 0.5F}, {0, 0.65F, 0.7F}}, 0.1F);
    for (const float x : {0.15F, -0.15F}) {
        for (const float z : {0.3F, -0.3F}) {
            const std::string name = std::string(x > 0 ? "Left" : "Right") + (z > 0 ? "Front" : "Back");
            body.chain(name + "Leg", z > 0 ? "s2" : "s1", {{x, 0.6F, z}, {x, 0.3F, z}, {x, 0.27F, z}}, 0.01F);
            body.add(name + "Foot", "Root", {x, 0.02F, z}, {x, 0.02F, z + 0.04F}, 0.01F);
        }
    }
    const std::vector<JointChain> chains = anatomy(body.finish(true));
    EXPECT_EQ(std::ranges::count(chains, ChainKind::leg, &JointChain::kind), 4);
    for (const JointChain& chain : chains) {
        EXPECT_TRUE(chain.kind != ChainKind::leg || chain.joints.size() == 3);
    }
}

TEST(Anatomy, ADragonInFlightIsNoPersonWhoLiesDown) {
    for (const float tail : {0.2F, 1.0F}) {
        Builder body;
        body.chain("Spine", "Root", {{0, 1, 0}, {0, 1, 0.25F}, {0, 1, 0.5F}}, 0.1F);
        body.add("Skull", "Spine2", {0, 1, 0.55F}, {0, 1, 0.7F});
        body.chain("Tail", "Spine1", {{0, 1, -0.1F}, {0, 1, -tail}, {0, 1, -2 * tail}, {0, 1, -3 * tail}});
        for (const float x : {0.1F, -0.1F}) {
            const std::string side = x > 0 ? "Left" : "Right";
            body.add(side + "UpLeg", "Spine1", {x, 1, 0}, {x, 0.97F, -0.35F});
            body.add(side + "Leg", side + "UpLeg", {x, 0.97F, -0.35F}, {x, 1, -0.7F});
            body.add(side + "Foot", side + "Leg", {x, 1, -0.7F}, {x, 0.9F, -0.75F});
            body.add(side + "Arm", "Spine2", {x, 1, 0.45F}, {4 * x, 1, 0.45F});
            body.add(side + "ForeArm", side + "Arm", {4 * x, 1, 0.45F}, {7 * x, 1, 0.45F});
            body.add(side + "Hand", side + "ForeArm", {7 * x, 1, 0.45F}, {8 * x, 1, 0.45F});
        }
        EXPECT_EQ(read_body(body.finish(true)).upright, tail < 1);
    }
}

TEST(Anatomy, GivesTwinsAnchorsAndThickness) {
    const Scene body = biped({.ornaments = true, .belly = 0.1F});
    const std::vector<JointChain> chains = anatomy(body);
    ASSERT_FALSE(chains.empty());
    EXPECT_EQ(chains[0].kind, ChainKind::trunk);
    EXPECT_NEAR(chains[0].thickness, 0.141F, 0.005F); // The corners of its boxes.
    const auto arm = std::ranges::find(chains, ChainKind::arm, &JointChain::kind);
    EXPECT_EQ(body.nodes[arm->anchor].name, "Spine3");
    EXPECT_EQ(body.nodes[chains[arm->twin].joints.back()].name, "RightHand");
    EXPECT_EQ(std::ranges::count(chains, ChainKind::loose, &JointChain::kind), 4);
    EXPECT_TRUE(anatomy(posed(body, default_pose(body))).empty());
}

} // namespace
} // namespace sinew::test
