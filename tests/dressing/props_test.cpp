#include "wardrobe.h"

#include <sinew/finishing.h>

namespace sinew::test {
namespace {

std::vector<std::string> socket_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const Socket& socket : find_sockets(scene)) {
        names.push_back(socket.name);
    }
    return names;
}

glm::mat4 model_of(const Scene& scene, std::string_view node) {
    return to_matrix(local_to_model(scene, default_pose(scene)).at(find_node(scene, node)));
}

TEST(Sockets, APersonAndACreatureHaveThoseThatTheyCan) {
    using Names = std::vector<std::string>;
    EXPECT_EQ(socket_names(biped()), (Names{"right-hand", "left-hand", "head", "back", "left-hip", "right-hip"}));
    EXPECT_EQ(socket_names(quadruped(0.5F, 0.7F)), (Names{"head", "mouth", "saddle"}));
}

TEST(Sockets, AGripLiesUnderTheKnucklesAndRunsOutPastTheThumb) {
    Scene scene = biped();
    add_sockets(scene);
    for (const auto& [name, side] : {std::pair{"LeftHandSocket", 1.0F}, {"RightHandSocket", -1.0F}}) {
        const glm::mat4 grip = model_of(scene, name);
        EXPECT_TRUE(close(grip[3], {0.8F * side, 1.43F - 0.02F - 0.014F, 0}, 0.012F));
        EXPECT_LT(degrees_between(glm::vec3(grip[1]), z_axis), 20);
        EXPECT_LT(degrees_between(glm::vec3(grip[2]), side * x_axis), 20);
    }
}

TEST(Sockets, TheBackFollowsTheFlesh) {
    for (const float belly : {0.05F, 0.15F}) {
        Scene scene = biped({.belly = belly});
        add_sockets(scene);
        EXPECT_NEAR(model_of(scene, "BackSocket")[3].z, -belly, 0.005F);
    }
}

TEST(Sockets, OneThatTheFileHasIsKept) {
    Scene scene = biped();
    add_sockets(scene);
    scene.nodes[find_node(scene, "HeadSocket")].local.translation = {1, 2, 3};
    const std::size_t nodes = scene.nodes.size();
    add_sockets(scene);
    EXPECT_EQ(scene.nodes.size(), nodes);
    EXPECT_EQ(find_sockets(scene).at(2).local.translation, glm::vec3(1, 2, 3));
}

TEST(Hold, APropKeepsItsMetresUnderAScaledSkeletonAndTakesItsOptions) {
    Scene scene = biped();
    scene.nodes[0].local.scale = glm::vec3(2);
    hold(scene, staff(), {.socket = "Head", .offset = {0, 0.5F, 0}, .turn = {0, 0, -90}, .size = 0.5F});
    validate(scene);
    const glm::vec3 socket = model_of(scene, "HeadSocket")[3];
    const Bounds box = box_of(vertices_of(scene, "Staff"));
    EXPECT_NEAR(box.size().x, 0.5F, 1e-3F);
    EXPECT_TRUE(close(box.centre(), socket + glm::vec3(0.2F, 0.5F, 0), 1e-3F));
}

TEST(Hold, TheFingersCloseRoundTheHandleInEveryClipButNotAtRest) {
    Scene scene = holding(biped(), "Spine1", 10, y_axis);
    hold(scene, staff());
    const Moment moment(scene, scene.clips[0], 0.5F);
    const glm::vec3 handle =
        glm::normalize(moment.turn("RightHand") * glm::vec3(model_of(scene, "RightHandSocket")[1]));
    for (const char* joint : {"RightHandIndex2", "RightHandIndex3"}) {
        EXPECT_NEAR(glm::length(glm::cross(moment.bone("RightHandSocket", joint), handle)), 0.024F, 0.008F) << joint;
    }
    EXPECT_GT(degrees_between(moment.turn("RightHandIndex3"), moment.turn("RightHand")), 120);
    EXPECT_LT(degrees_between(moment.turn("LeftHandIndex3"), moment.turn("LeftHand")), 0.5F);
    EXPECT_EQ(scene.nodes[find_node(scene, "RightHandIndex2")].local,
              biped().nodes[find_node(scene, "RightHandIndex2")].local);
}

TEST(Hold, TheArmKeepsALongPropOutOfTheFloor) {
    Scene scene = holding(biped(), "RightForeArm", 70, x_axis); // The thumb points down.
    const PropReport report = hold(scene, staff(1.8F));
    EXPECT_EQ(report.warnings, Warnings());
    for (const float time : {0.0F, 0.5F, 1.0F}) {
        EXPECT_NEAR(box_of(vertices_of(scene, "Staff", time)).min.y, 0.01F, 0.03F);
    }
}

TEST(Hold, TheArmKeepsABladeOutOfTheHead) {
    Scene still = holding(biped(), "Spine1", 0, y_axis);
    Scene scene = still;
    hold(still, staff());
    const glm::vec3 head(0, 1.7F, 0);
    const glm::vec3 aim = glm::inverse(model_of(still, "RightHandSocket")) * glm::vec4(head, 1);
    hold(scene, staff(1.2F), {.turn = glm::degrees(glm::eulerAngles(glm::quat(y_axis, glm::normalize(aim))))});
    const auto gap = [&](float time) {
        const std::vector<glm::vec3> points = vertices_of(scene, "Staff", time);
        return glm::length(glm::cross(head - points.front(), glm::normalize(points.back() - points.front())));
    };
    EXPECT_LT(gap(-1), 0.03F);
    EXPECT_GT(gap(0.5F), 0.11F);
    EXPECT_LT(gap(0.5F), 0.25F);
}

TEST(Hold, AnArmThatHitsNothingKeepsItsKeys) {
    Scene scene = holding(biped(), "RightArm", 20, z_axis);
    const Track before = scene.clips[0].tracks[0];
    hold(scene, staff());
    EXPECT_EQ(scene.clips[0].tracks[0].values, before.values);
}

TEST(Hold, OnlyALayerThatPosesTheArmGetsTheGrip) {
    const auto grips = [](std::string_view joint, Layering layering) {
        Scene scene = holding(biped(), joint, 20, z_axis);
        scene.clips[0].layering = layering;
        hold(scene, staff());
        return scene.clips[0].tracks.size() > 1;
    };
    EXPECT_TRUE(grips("RightArm", Layering::partial));
    EXPECT_FALSE(grips("LeftArm", Layering::partial));
    EXPECT_FALSE(grips("RightArm", Layering::additive));
}

TEST(Hold, APropCountsForNeitherTheHeightNorTheFloor) {
    Scene scene = biped({.belly = 0.1F});
    Scene bare = scene;
    hold(scene, staff(1.5F), {.socket = "head"});
    hold(scene, staff(2), {.socket = "left_hip"});
    const FinishOptions options{.height = 1, .centre = true};
    finish(scene, options);
    finish(bare, options);
    EXPECT_TRUE(close(model_of(scene, "Head")[3], model_of(bare, "Head")[3]));
}

TEST(Hold, AnErrorSaysWhatThereIsAndChangesNothing) {
    Scene scene = quadruped(0.5F, 0.7F);
    const std::size_t nodes = scene.nodes.size();
    EXPECT_TRUE(
        contains(error_of([&] { hold(scene, staff(), {.socket = "left-hand"}); }), "it has head, mouth, saddle"));
    EXPECT_TRUE(contains(error_of([&] { hold(scene, biped({.flesh = false})); }), "no mesh"));
    EXPECT_EQ(scene.nodes.size(), nodes);
    EXPECT_EQ(hold(scene, staff()).socket, "mouth");
}

TEST(Hold, APropInOtherUnitsOrFarFromItsOriginIsDoubted) {
    Scene scene = biped();
    EXPECT_TRUE(contains(hold(scene, staff(90)).warnings, "unsure of the prop's size"));
    EXPECT_TRUE(contains(hold(scene, cone("Cap", 1.7F * y_axis, 1.9F * y_axis, {0.1F, 0.01F})).warnings,
                         "unsure of the prop's place"));
}

} // namespace
} // namespace sinew::test
