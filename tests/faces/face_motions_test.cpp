#include "faces/heads.h"

#include <sinew/faces.h>
#include <sinew/motions.h>

namespace sinew::test {
namespace {

constexpr float shut_time = 0.63F; ///< When "blink" has the eyes shut.

Clip talking(std::string_view cues, const Scene& character) {
    return retarget(talk_to_cues(cues, "hi.txt", character), character);
}

TEST(Blink, ShutsTheEyesThroughShapesAndKeysNothingElse) {
    const Scene character = with_shapes(with_eyes_and_jaw(biped()), {"Belly", "eyeBlinkLeft", "eyeBlinkRight"});
    const Retargeted clip = make_motion("blink", character);
    EXPECT_EQ(clip.tracks.size(), 1U);
    EXPECT_EQ(clip.warnings, Warnings());
    EXPECT_EQ(shown(character, clip, shut_time), (ShapeWeights{{"eyeBlinkLeft", 1}, {"eyeBlinkRight", 1}}));
    EXPECT_EQ(shown(character, clip, 0), ShapeWeights());
    EXPECT_EQ(shown(character, clip, duration(clip)), ShapeWeights());
}

TEST(Blink, SlidesTheUpperLidsOverTheEyeballs) {
    const Scene character = with_joints(with_eyes_and_jaw(biped()), {{"eyelid_upper_l", {0.03F, 0.106F, 0.08F}},
                                                                     {"eyelid_lower_l", {0.03F, 0.094F, 0.08F}}});
    const Clip clip = make_motion("blink", character);
    const Moment open(character, clip, 0);
    const Moment shut(character, clip, shut_time);
    EXPECT_LT(shut.bone("LeftEye", "eyelid_upper_l").y, 0);
    EXPECT_NEAR(glm::length(shut.bone("LeftEye", "eyelid_upper_l")),
                glm::length(open.bone("LeftEye", "eyelid_upper_l")), 1e-5F);
    EXPECT_EQ(clip.tracks.size(), 2U);
}

TEST(Talk, DropsTheJawOnlyWhereNoShapeOpensTheMouth) {
    const Scene jawed = with_eyes_and_jaw(biped());
    const Clip clip = talking("0.00\tX\n0.20\tD\n0.60\tX\n0.80\tX\n", jawed);
    ASSERT_EQ(clip.tracks.size(), 1U);
    EXPECT_GT(glm::dot(Moment(jawed, clip, 0.4F).turn("Jaw") * z_axis, -y_axis), 0.15F);
    const Retargeted by_shapes = make_motion("talk", with_shapes(jawed, {"あ"}));
    ASSERT_EQ(by_shapes.tracks.size(), 1U);
    EXPECT_EQ(by_shapes.tracks[0].property, Property::morph_weights);
    EXPECT_EQ(by_shapes.warnings, Warnings());
}

TEST(Talk, FollowsEachOfRhubarbsFormats) {
    const Scene character = with_shapes(biped(), {"viseme_aa", "viseme_PP", "viseme_U"});
    for (const char* cues :
         {"0.00\tA\r\n0.20\tD\r\n0.50\tF\r\n0.80\tX\r\n",
          R"(<?xml version="1.0"?><rhubarbResult><mouthCues><mouthCue start="0.00" end="0.20">A</mouthCue>
             <mouthCue start="0.20" end="0.50">D</mouthCue><mouthCue start="0.50" end="0.80">F</mouthCue></mouthCues>)",
          R"({"mouthCues": [{"start": 0, "end": 0.2, "value": "A"}, {"start": 0.2, "end": 0.5, "value": "D"},
                            {"start": 0.5, "end": 0.8, "value": "F"}]})"}) {
        const Clip clip = talking(cues, character);
        EXPECT_FLOAT_EQ(duration(clip), 0.8F);
        const std::vector<ShapeWeights> wanted{{{"viseme_PP", 1}}, {{"viseme_aa", 1}}, {{"viseme_U", 1}}, {}};
        EXPECT_EQ((std::vector{shown(character, clip, 0.1F), shown(character, clip, 0.3F), shown(character, clip, 0.6F),
                               shown(character, clip, 0.8F)}),
                  wanted);
    }
}

TEST(Talk, RefusesABadCueAtItsLine) {
    const Scene character = with_shapes(biped(), {"jawOpen"});
    for (const auto& [cues, complaint] :
         std::map<std::string, std::string>{{"0 X\n0.5 Q\n", "hi.txt:2: \"Q\" is no mouth shape"},
                                            {"0 X\n2 A\n1 B\n", "hi.txt:3: a cue needs a time"},
                                            {"0 X\nnan A\n", "hi.txt:2: a cue needs a time"},
                                            {"0 X\n1e9 A\n", "hi.txt:2: a cue file may last 3600 s"},
                                            {"<a>\n<mouthCue end=\"1\">A</mouthCue>", "hi.txt:2: a cue needs a time"},
                                            {"MohoSwitch1\n1 X\n", "-f tsv"},
                                            {"", "no mouth cues"}}) {
        EXPECT_TRUE(contains(error_of([&, text = cues] { (void)talking(text, character); }), complaint));
    }
}

TEST(FaceMotions, SayWhatAFaceLacks) {
    const Scene character = with_shapes(biped(), {"Belly"});
    EXPECT_TRUE(contains(error_of([&] { (void)make_motion("blink", character); }), "joints for the upper lids"));
    EXPECT_TRUE(contains(error_of([&] { (void)make_motion("talk", character); }), "or a jaw joint"));
}

} // namespace
} // namespace sinew::test
