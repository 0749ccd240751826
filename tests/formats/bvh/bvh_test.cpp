#include "formats/models.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

const std::string arm_take = R"(HIERARCHY
ROOT Base
{
    OFFSET 0 0 0
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT Upper Arm
    {
        OFFSET 0 100 0
        CHANNELS 3 Zrotation Xrotation Yrotation
        End Site
        {
            OFFSET 0 50 0
        }
    }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
10 0 0 0 0 0 90 90 0
)";

/// In the file's own units.
Scene load_take(std::string_view text) {
    return load_text("wave.bvh", text, {.scale = 1.0F});
}

glm::vec3 place_at(const Scene& scene, std::string_view node, float time) {
    Pose pose = default_pose(scene);
    sample(scene, scene.clips.at(0), time, pose);
    return translation(local_to_model(scene, pose).at(find_node(scene, node)));
}

} // namespace

TEST(Bvh, BecomesNodesASkinAndAClip) {
    const Scene scene = load_take(arm_take);
    ASSERT_EQ(scene.nodes.size(), 3U);
    EXPECT_EQ(scene.nodes[2].name, "Upper Arm_end");
    EXPECT_EQ(scene.skins.at(0).joints, (std::vector<Index>{0, 1}));
    EXPECT_EQ(scene.skins[0].inverse_binds[1][3], glm::vec4(0, -100, 0, 1));
    EXPECT_EQ(scene.clips.at(0).name, "wave");
    EXPECT_EQ(duration(scene.clips[0]), 0.5F);
    EXPECT_EQ(scene.warnings, Warnings());
}

TEST(Bvh, TheFirstRotationChannelIsOutermost) {
    EXPECT_TRUE(is_near(place_at(load_take(arm_take), "Upper Arm_end", 0.5F), {10, 100, 50}));
    const Scene other = load_take(replaced(arm_take, "3 Zrotation Xrotation", "3 Xrotation Zrotation"));
    EXPECT_TRUE(is_near(place_at(other, "Upper Arm_end", 0.5F), {-40, 100, 0}));
}

TEST(Bvh, PositionChannelsReplaceTheOffset) {
    const Scene scene = load_take(replaced(arm_take, "3 Zrotation Xrotation", "3 Zposition Yposition"));
    EXPECT_TRUE(is_near(place_at(scene, "Upper Arm", 0.5F), {10, 90, 90}));
}

TEST(Bvh, ReadsSeveralRoots) {
    const Scene scene = load_take("HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition } ROOT b { OFFSET 0 1 0 "
                                  "CHANNELS 1 Zposition } MOTION Frames: 2 Frame Time: 1 1 2 3 4");
    EXPECT_EQ(scene.nodes[1].parent, none);
    EXPECT_TRUE(is_near(place_at(scene, "b", 1), {0, 1, 4}));
}

TEST(Bvh, ReadsTextHoweverItWasSaved) {
    for (const std::string& text :
         {"\xEF\xBB\xBF" + arm_take, as_utf16(arm_take), replaced(arm_take, "\n", "\r"),
          replaced(arm_take, "\n", " \r\n\r\n"), replaced(arm_take, "0.5", "0,5"), replaced(arm_take, ": ", ":"),
          replaced(arm_take, " ", "\xC2\xA0"), replaced(arm_take, "\n    {", " {"),
          replaced(arm_take, "rotation", "ROTATION"), replaced(arm_take, "0 90 90", "0\n90 90"), "# note\n" + arm_take,
          replaced(arm_take, "End Site", "End site Tip"), replaced(arm_take, "Upper Arm", "\"Upper Arm\"")}) {
        const Scene scene = load_take(text);
        EXPECT_EQ(scene.nodes.at(1).name, "Upper Arm") << text;
        EXPECT_TRUE(is_near(place_at(scene, scene.nodes.at(2).name, 0.5F), {10, 100, 50})) << text;
        EXPECT_EQ(scene.warnings, Warnings()) << text;
    }
}

TEST(Bvh, TheRowsCountWhereTheHeaderDisagrees) {
    for (const std::string& text : {replaced(arm_take, "Frames: 2", "Frames: 4000000000"),
                                    replaced(arm_take, "Frames: 2", "Frames: 1"), arm_take + "1 2 3"}) {
        const Scene scene = load_take(text);
        EXPECT_EQ(duration(scene.clips.at(0)), 0.5F);
        EXPECT_TRUE(contains(scene.warnings, "but the file holds 2"));
    }
}

TEST(Bvh, MendsALostValueAndAUselessFrameTime) {
    const Scene scene = load_take(replaced(arm_take, "0.5", "0") + "nan 7 0 0 0 0 0 0 0\n");
    EXPECT_TRUE(is_near(place_at(scene, "Base", 2.0F / 30), {10, 7, 0}));
    EXPECT_TRUE(contains(scene.warnings, "wave.bvh:18: the frame time"));
    EXPECT_TRUE(contains(scene.warnings, "wave.bvh:21: a value is not finite"));
}

TEST(Bvh, IsScaledByItsLikelyUnitOrElseToAPerson) {
    const auto height = [](const std::string& text) {
        return place_at(load_text("m.bvh", text), "Upper Arm_end", 0).y;
    };
    EXPECT_NEAR(height(arm_take), 1.5, 1e-5);
    EXPECT_NEAR(height(replaced(arm_take, "100", "20")), 70 * 0.0254, 1e-5);
    EXPECT_NEAR(height(replaced(arm_take, "100", "400")), 1.75, 1e-5);
}

TEST(Bvh, AFaultIsNamedByItsLine) {
    EXPECT_TRUE(contains(refusal("m.bvh", replaced(arm_take, "3 Zrot", "3 Wrot")), "m.bvh:9: expected a channel"));
    EXPECT_TRUE(contains(refusal("m.bvh", replaced(arm_take, "0 100 0", "0 1e99 0")), "m.bvh:8:"));
    EXPECT_TRUE(contains(refusal("m.bvh", replaced(arm_take, "0.5\n0 ", "0.5\n")), "m.bvh:19: the row has 8 values"));
    EXPECT_TRUE(
        contains(refusal("m.bvh", replaced(arm_take, "90 90", "90 x")), "m.bvh:20: expected a channel's value"));
    EXPECT_TRUE(contains(refusal("m.bvh", panel_points), "m.bvh:1: expected the HIERARCHY"));
}

TEST(Bvh, ReadsALongChainButNotAnEndlessOne) {
    std::string chain = "ROOT a {";
    for (int i = 0; i < 70000; ++i) {
        chain += "JOINT a {";
    }
    EXPECT_EQ(load_take(chain.substr(0, 8 + 9 * 4999) + std::string(5000, '}')).nodes.size(), 5000U);
    EXPECT_TRUE(contains(refusal("m.bvh", chain), "more joints than the limit"));
}

TEST(Bvh, ARoundedFrameTimeBecomesTheRateThatWasMeant) {
    const std::initializer_list<std::pair<const char*, double>> times{
        {"0.008333", 1.0 / 120},   {".0083333", 1.0 / 120},
        {"0.033333335", 1.0 / 30}, {"0.0167", 1.0 / 60},
        {"0.041666", 1.0 / 24},    {"0.033367", 1.001 / 30},
        {"0.030000", 0.03},        {"0.00875", 0.00875},
        {"0.033", 0.033},          {"2.5", 2.5}};
    for (const auto& [text, seconds] : times) {
        EXPECT_EQ(duration(load_take(replaced(arm_take, "0.5", text)).clips.at(0)), static_cast<float>(seconds))
            << text;
    }
}

TEST(Bvh, SurvivesEveryTruncation) {
    EXPECT_GT(refused_truncations("m.bvh", arm_take), arm_take.size() * 9 / 10);
}

TEST(BvhWriter, JointsMoveAsBeforeThoughBvhHasNoRestRotations) {
    Scene scene;
    const glm::quat tilt = glm::angleAxis(1.0F, glm::normalize(glm::vec3(1, 2, 3)));
    scene.nodes = {{.name = "armature", .local = {.rotation = tilt, .scale = glm::vec3(2.0F)}},
                   {.name = "hips", .parent = 0, .local = {{0, 0.3F, 0}, tilt}},
                   {.name = "left leg\n}", .parent = 1, .local = {{0.1F, -0.2F, 0}, tilt * tilt}},
                   {.name = "spine", .parent = 1, .local = {{0, 0.2F, 0}}},
                   {.name = "foot", .parent = 2, .local = {{0, 0.3F, 0.1F}}}};
    scene.skins = {{"", {1, 2, 3, 4}, std::vector(4, glm::mat4(1.0F))}};
    scene.clips = {{"kick",
                    {{1, Property::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0}},
                     {2, Property::rotation, Interpolation::linear, {0, 1}, {0.6F, 0, 0, 0.8F, 0, 0, 0.8F, 0.6F}},
                     {3, Property::translation, Interpolation::linear, {0, 1}, {0, 0.2F, 0, 0.1F, 0.3F, 0}}}},
                   {"other"}};
    const Scratch scratch;
    EXPECT_TRUE(contains(save(scene, scratch / "out.bvh"), "holds one clip"));
    const Scene copy = load(scratch / "out.bvh", {.scale = 0.01F});
    EXPECT_NE(find_node(copy, "left_leg__"), none);
    EXPECT_NEAR(duration(copy.clips.at(0)), 1, 1e-5);
    for (const float time : {0.0F, 0.3F, 0.7F, 1.0F}) {
        for (const char* joint : {"hips", "spine", "foot"}) {
            EXPECT_TRUE(is_near(place_at(copy, joint, time), place_at(scene, joint, time))) << joint << " at " << time;
        }
    }
}

TEST(BvhWriter, ARootHasItsPlaceInItsChannelsAlone) {
    const Scene skeleton{.nodes = {{.name = "hips", .local = {{0, 1, 0}}}, {"spine", 0, {{0, 0.5F, 0}}}},
                         .skins = {{"", {0, 1}, std::vector(2, glm::mat4(1.0F))}}};
    const Scratch scratch;
    save(skeleton, scratch / "out.bvh");
    EXPECT_TRUE(contains(scratch.read("out.bvh"), "ROOT hips\n{\n\tOFFSET 0 0 0\n"));
    EXPECT_TRUE(contains(scratch.read("out.bvh"), "\n0 100 0 0 0 0 0 0 0\n"));
    EXPECT_TRUE(is_near(load(scratch / "out.bvh", {.scale = 0.01F}).nodes.at(0).local.translation, {0, 1, 0}));
}

TEST(BvhWriter, KeepsTheFramesOfALongTake) {
    std::string take = "ROOT a { CHANNELS 1 Xrotation } MOTION Frames: 20000 Frame Time: 0.008333\n";
    for (int frame = 0; frame < 20000; ++frame) {
        take += "5\n";
    }
    const Scratch scratch;
    save(load_take(take), scratch / "out.bvh");
    EXPECT_TRUE(contains(scratch.read("out.bvh").substr(0, 300), "Frames: 20000\n"));
}

TEST(BvhWriter, RefusesToSpreadTwoKeysOverHoursOfManyJoints) {
    std::string take = "ROOT a { CHANNELS 1 Xrotation ";
    for (int joint = 0; joint < 100; ++joint) {
        take += "JOINT j" + std::to_string(joint) + " { OFFSET 0 1 0 CHANNELS 0 } ";
    }
    const Scene scene = load_take(take + "} MOTION Frames: 2 Frame Time: 20000\n0\n5\n");
    const Scratch scratch;
    EXPECT_TRUE(contains(error_of([&] { save(scene, scratch / "out.bvh"); }), "600001 frames of 101 nodes"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "out.bvh"));
}

TEST(BvhWriter, KeepsTheFramesOfATakeThroughGimbalLock) {
    const Scratch scratch;
    save(load_text("m.bvh", replaced(arm_take, "0.5", "0.01")), scratch / "out.bvh");
    EXPECT_TRUE(contains(scratch.read("out.bvh"), "Frames: 2\nFrame Time: 0.01\n"));
    EXPECT_TRUE(is_near(place_at(load(scratch / "out.bvh"), "Upper_Arm_end", 1), {0.1F, 1, 0.5F}));
    EXPECT_TRUE(
        contains(error_of([&] { save(load_text("m.obj", panel_points), scratch / "out.bvh"); }), "only a skeleton"));
}

} // namespace sinew::test
