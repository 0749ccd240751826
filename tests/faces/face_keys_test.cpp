#include "faces/heads.h"

#include <sinew/anatomy.h>

namespace sinew::test {
namespace {

/// What a face with the shapes `own` shows of those weights.
ShapeWeights crossed(const ShapeWeights& weights, const std::vector<std::string>& own, bool mirror = false) {
    std::vector<std::string> names;
    for (const auto& [name, weight] : weights) {
        names.push_back(name);
    }
    const Scene character = with_shapes(biped({.leg = 0.7F}), own);
    return shown(character, retarget(showing(with_shapes(biped(), names), weights), character, {.mirror = mirror}), 1);
}

glm::quat against_head(const Scene& scene, const Clip& clip, std::string_view joint) {
    const Moment moment(scene, clip, 1);
    return glm::conjugate(moment.turn("Head")) * moment.turn(joint);
}

TEST(FaceKeys, CrossFromOneVocabularyToAnother) {
    EXPECT_EQ(crossed({{"viseme_O", 0.6F}, {"eyeBlinkLeft", 1}}, {"Fcl_MTH_A", "Fcl_MTH_O", "Fcl_EYE_Close_L"}),
              (ShapeWeights{{"Fcl_MTH_O", 0.6F}, {"Fcl_EYE_Close_L", 1}}));
    EXPECT_EQ(crossed({{"まばたき", 0.8F}}, {"Eye_Blink_L", "Eye_Blink_R"}),
              (ShapeWeights{{"Eye_Blink_L", 0.8F}, {"Eye_Blink_R", 0.8F}}));
    EXPECT_EQ(crossed({{"eyeBlinkLeft", 1}, {"eyeBlinkRight", 1}, {"jawOpen", 0.5F}}, {"まばたき", "あ"}),
              (ShapeWeights{{"まばたき", 1}, {"あ", 0.5F}}));
}

TEST(FaceKeys, MoveOnlyOneOfTwoShapesThatMeanTheSame) {
    EXPECT_EQ(crossed({{"Blink_L", 1}}, {"Fcl_EYE_Close_L", "eyeBlinkLeft", "Fcl_EYE_Close"}),
              (ShapeWeights{{"eyeBlinkLeft", 1}}));
}

TEST(FaceKeys, SwapSidesInAMirrorHoweverASideIsSpelled) {
    EXPECT_EQ(crossed({{"ウィンク", 1}}, {"ウィンク", "ウィンク右"}, true), (ShapeWeights{{"ウィンク右", 1}}));
    EXPECT_EQ(crossed({{"eyeBlinkLeft", 1}}, {"Blink_L", "Blink_R"}, true), (ShapeWeights{{"Blink_R", 1}}));
}

TEST(FaceKeys, WithNoPartnerAreNamed) {
    const Scene motion =
        showing(with_shapes(biped(), {"tongueOut", "Belly", "aa"}), {{"tongueOut", 1}, {"Belly", 1}, {"aa", 1}});
    const Scene character = with_shapes(biped(), {"jawOpen"});
    EXPECT_TRUE(
        contains(retarget(motion, character).warnings, R"(for "Belly", "tongueOut", which the character lacks)"));
}

TEST(Eyes, AreChainsInAnySkeletonAndLidsAreNot) {
    const Scene scene = with_joints(biped(), {{"Bip01 LEye", {0.03F, 0.1F, 0.07F}},
                                              {"Bip01 REye", {-0.03F, 0.1F, 0.07F}},
                                              {"Bip01 LEyeBlinkTop", {0.03F, 0.11F, 0.08F}},
                                              {"l_underEye", {0.03F, 0.09F, 0.08F}}});
    std::string names;
    for (const JointChain& chain : anatomy(scene)) {
        names += chain.kind == ChainKind::eye ? scene.nodes[chain.joints.at(0)].name + ";" : "";
    }
    EXPECT_EQ(names, "Bip01 LEye;Bip01 REye;");
}

TEST(Eyes, TurnAgainstTheHeadAsTheMotionsDoAlsoInAMirror) {
    Scene both = holding(with_eyes_and_jaw(biped()), "Head", 30, x_axis);
    both.clips[0].tracks.push_back(holding(with_eyes_and_jaw(biped()), "LeftEye", 25, y_axis).clips[0].tracks[0]);
    const Scene character = with_eyes_and_jaw(biped({.leg = 0.7F}));
    const Clip clip = retarget(both, character);
    EXPECT_LT(degrees_between(against_head(character, clip, "LeftEye"), turn_about(y_axis, 25)), 0.5F);
    EXPECT_LT(degrees_between(against_head(character, clip, "RightEye"), turn_about(y_axis, 0)), 0.5F);
    const Clip mirrored = retarget(both, character, {.mirror = true});
    EXPECT_LT(degrees_between(against_head(character, mirrored, "RightEye"), turn_about(y_axis, -25)), 0.5F);
}

TEST(Eyes, AndShapesStandInForEachOther) {
    const Scene by_joints = with_eyes_and_jaw(biped());
    const Scene by_shapes = with_shapes(biped({.leg = 0.7F}), {"eyeLookOutLeft", "eyeLookInRight", "jawOpen"});
    EXPECT_EQ(shown(by_shapes, retarget(holding(by_joints, "LeftEye", 15, y_axis), by_shapes), 1),
              (ShapeWeights{{"eyeLookOutLeft", 0.5F}, {"eyeLookInRight", 0.5F}}));
    EXPECT_EQ(shown(by_shapes, retarget(holding(by_joints, "Jaw", 9, x_axis), by_shapes), 1),
              (ShapeWeights{{"jawOpen", 0.5F}}));
    const Clip clip =
        retarget(showing(by_shapes, {{"eyeLookOutLeft", 1}, {"eyeLookInRight", 1}, {"jawOpen", 1}}), by_joints);
    EXPECT_LT(degrees_between(against_head(by_joints, clip, "RightEye"), turn_about(y_axis, 30)), 0.5F);
    EXPECT_LT(degrees_between(against_head(by_joints, clip, "Jaw"), turn_about(x_axis, 18)), 0.5F);
    EXPECT_EQ(clip.tracks.size(), 3U);
}

} // namespace
} // namespace sinew::test
