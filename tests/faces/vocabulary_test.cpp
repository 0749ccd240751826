#include "faces/heads.h"
#include "faces/vocabulary.h"

#include <sinew/faces.h>

namespace sinew::test {
namespace {

std::string meanings_of(const std::vector<std::string>& names) {
    std::string text;
    for (const faces::KnownName& known : faces::recognise(names)) {
        text += (known.meaning.empty() ? "-" : known.meaning) + " ";
    }
    return text;
}

TEST(Vocabulary, EveryToolsNameForOneExpressionMeansTheSame) {
    for (const char* name : {"eyeBlinkLeft", "eyeBlink_L", "blendShape1.EyeBlinkLeft", "blinkLeft", "Blink_L",
                             "Blink.L", "Fcl_EYE_Close_L", "Face.M_F00_000_00_Fcl_EYE_Close_L", "Eye_Blink_L",
                             "A14_Eye_Blink_Left", "ウィンク２", "h_expressions.LeyeClose_h"}) {
        EXPECT_EQ(meanings_of({name}), "blinkLeft ") << name;
    }
    for (const char* name : {"viseme_aa", "vrc.v_aa", "aa", "Fcl_MTH_A", "V_Open", "あ"}) {
        EXPECT_EQ(meanings_of({name}), "aa ") << name;
    }
}

TEST(Vocabulary, OtherNamesMeanNothingAndALetterNeedsCompany) {
    EXPECT_EQ(meanings_of({"Belly", "Key 1", "", "Blink2", "Hair.L"}), "- - - - - ");
    EXPECT_EQ(meanings_of({"A", "B", "C", "D", "E"}), "- - - - - ");
    EXPECT_EQ(meanings_of({"A", "I", "U", "E", "O"}), "aa ih ou ee oh ");
}

TEST(Vocabulary, HasEachOfVrmsEighteenPresets) {
    EXPECT_EQ(faces::presets().size(), 18U);
    EXPECT_TRUE(faces::is_preset("lookRight"));
    EXPECT_FALSE(faces::is_preset("Blink"));
}

TEST(Expressions, AreListedWithTheirVocabularies) {
    std::string text;
    for (const Expression& each : expressions(with_shapes(with_eyes_and_jaw(biped()), {"Belly", "Fcl_ALL_Joy"}))) {
        text +=
            each.meaning.starts_with("look") ? "eyes; " : each.meaning + " " + each.name + " " + each.vocabulary + "; ";
    }
    EXPECT_EQ(text, "eyes; eyes; eyes; eyes; happy Fcl_ALL_Joy VRoid; jawOpen Jaw joints; ");
}

} // namespace
} // namespace sinew::test
