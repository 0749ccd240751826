#include "faces/heads.h"

#include <sinew/constraints.h>

namespace sinew::test {
namespace {

/// An arm along +X. "Sleeve" aims at the elbow, "Twist" takes half of the hand's roll, and "Echo" copies "Twist".
Scene constrained_arm() {
    const Scene arm{.nodes = {{.name = "Echo"},
                              {.name = "Arm"},
                              {.name = "Elbow", .parent = 1, .local = {x_axis}},
                              {.name = "Hand", .parent = 2, .local = {x_axis}},
                              {.name = "Twist", .parent = 2},
                              {.name = "Sleeve", .local = {.rotation = turn_about(z_axis, -90)}}}};
    return rewritten(arm, [](nlohmann::json& file) {
        const auto constrain = [&](int node, const char* json) {
            file["nodes"][node]["extensions"]["VRMC_node_constraint"]["constraint"] = nlohmann::json::parse(json);
        };
        constrain(0, R"({"rotation": {"source": 4}})");
        constrain(1, R"({"rotation": {"source": 99}})");
        constrain(2, R"({"aim": {"source": 3, "aimAxis": 7}})");
        constrain(4, R"({"roll": {"source": 3, "rollAxis": "X", "weight": 0.5}})");
        constrain(5, R"({"aim": {"source": 2, "aimAxis": "PositiveY"}})");
    });
}

TEST(Constraints, TurnTheirNodesInTheOrderOfNeedAndUnsoundOnesAreIgnored) {
    const Scene scene = constrained_arm();
    const std::vector<Constraint> constraints = vrm_constraints(scene);
    EXPECT_EQ(constraints.size(), 3U);
    Pose pose = default_pose(scene);
    const auto turn = [&](const char* name) -> glm::quat& { return pose.locals[find_node(scene, name)].rotation; };
    turn("Arm") = turn_about(z_axis, -90);
    turn("Hand") = turn_about(y_axis, 40) * turn_about(x_axis, 60);
    apply_constraints(scene, constraints, pose);
    EXPECT_LT(degrees_between(turn("Sleeve") * y_axis, -y_axis), 0.1F);
    EXPECT_LT(degrees_between(turn("Twist"), turn_about(x_axis, 30)), 0.1F);
    EXPECT_LT(degrees_between(turn("Echo"), turn_about(x_axis, 30)), 0.1F);
}

TEST(Constraints, BecomeKeysInAFileThatHasNoneAndOnlyWhereTheyMove) {
    std::vector<std::uint8_t> bytes;
    save(holding(constrained_arm(), "Arm", -60, z_axis), bytes, "a.glb");
    const Scene back = load(bytes, "a.glb");
    EXPECT_LT(degrees_between(Moment(back, back.clips.at(0), 1).turn("Sleeve"), turn_about(z_axis, -60)), 0.1F);
    EXPECT_EQ(back.clips[0].tracks.size(), 2U);
}

} // namespace
} // namespace sinew::test
