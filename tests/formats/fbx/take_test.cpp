#include "files.h"

#include <cmath>

namespace sinew::test {
namespace {

Scene slider(const std::string& keys, double start = 0, double stop = 3) {
    FbxText file;
    file.drive(file.take("Slide", start, stop), file.model("A"), "Lcl Translation", "X", keys);
    return file.load();
}

float slid(const Scene& scene, float time) {
    return place(scene, "A", time).x;
}

TEST(FbxTakes, AClipStartsAtZeroKeepsItsNameAndLastsAsTheTakeDoes) {
    const Scene scene = slider(curve({0, 4}, "0,8"), 1, 6);
    EXPECT_EQ(scene.clips.at(0).name, "Slide");
    EXPECT_EQ(scene.clips[0].tracks.at(0).times, (std::vector<float>{0, 3, 5}));
    EXPECT_EQ(slid(scene, 0), 2);
}

TEST(FbxTakes, KeysThatChangeNothingAreDropped) {
    EXPECT_EQ(slider(curve({0, 1, 2, 3}, "0,1,2,3")).clips.at(0).tracks.at(0).times, (std::vector<float>{0, 3}));
}

TEST(FbxTakes, ATakeWithoutKeysGivesWayToRealOnes) {
    FbxText file;
    const int model = file.model("A");
    file.take("Take 001", 0, 2);
    EXPECT_EQ(duration(file.load().clips.at(0)), 2);
    file.drive(file.take("Walk", 0, 1), model, "Lcl Translation", "X", curve({0, 1}, "0,1"));
    const Scene scene = file.load();
    EXPECT_EQ(scene.clips.at(0).name, "Walk");
    EXPECT_TRUE(contains(scene.warnings, "\"Take 001\", which has no keys"));
}

TEST(FbxTakes, ConstantKeysHoldTheirOwnValueOrTheNext) {
    const Scene own = slider(curve({0, 1, 2}, "1,2,3", 0x2));
    EXPECT_EQ(own.clips.at(0).tracks.at(0).interpolation, Interpolation::step);
    EXPECT_EQ(slid(own, 0.999F), 1);
    EXPECT_EQ(slid(own, 0.999999F), 2);
    const Scene next = slider(curve({0, 1, 2}, "1,2,3", 0x102));
    EXPECT_EQ(slid(next, 1), 2);
    EXPECT_EQ(slid(next, 1.001F), 3);
}

TEST(FbxTakes, EachTangentModeShapesItsSegment) {
    // Halfway, a Hermite segment of one second is at the mean of its ends plus an eighth of (out-slope - in-slope).
    const auto halfway = [](unsigned flags, const std::string& attributes = "0,0,0,0",
                            const std::string& values = "0,1,7,7") {
        return slid(slider(curve({0, 1, 2, 3}, values, flags, attributes)), 1.5F);
    };
    EXPECT_NEAR(halfway(0x408, "1073741824,-1073741824,0,0"), 4 + (2.0 + 2) / 8, 1e-3); // User slopes of 2 and -2.
    EXPECT_NEAR(halfway(0x108), 4 + (3.5 - 3) / 8, 1e-3);                               // Automatic.
    EXPECT_NEAR(halfway(0x1108), 4 + (3.5 - 0) / 8, 1e-3);                              // Flat beside an equal key.
    EXPECT_NEAR(halfway(0x6108), 4 + (3.0 - 0) / 8, 1e-3);                              // Never overshooting.
    EXPECT_NEAR(halfway(0x208, "0.5,0,0,0"), 4 + (1.75 - 1.5) / 8, 1e-3);               // TCB with half tension.
}

TEST(FbxTakes, WeightedHandlesShiftTime) {
    // With flat handles of 0.9 and 0.1, the middle of the curve comes at 3/8 * 0.9 + 3/8 * 0.9 + 1/8 of the time.
    const std::string weights = std::to_string(1000 << 16 | 9000);
    EXPECT_NEAR(slid(slider(curve({0, 1}, "0,1", 0x3000408, "0,0," + weights + ",0")), 0.8F), 0.5, 1e-3);
}

TEST(FbxTakes, CurvesGoOnPastTheirKeysAsTheyAreTold) {
    const auto extended = [](const std::string& type, float time, const std::string& cycles = "-1") {
        const std::string rule = "-Extrapolation: { Type: " + type + "\nRepetition: " + cycles + " }\n";
        return slid(slider(curve({2, 3}, "1,3") + "Pre" + rule + "Post" + rule, 0, 6), time);
    };
    for (const auto& [type, before, after] :
         {std::tuple("C", 1.0, 3.0), {"K", -0.5, 3.5}, {"R", 1.5, 1.5}, {"M", 2.5, 2.5}, {"A", -0.5, 3.5}}) {
        EXPECT_NEAR(extended(type, 1.25F), before, 1e-3) << type;
        EXPECT_NEAR(extended(type, 3.25F), after, 1e-3) << type;
    }
    EXPECT_NEAR(extended("A", 5.5F, "1"), 5, 1e-3);
}

TEST(FbxTakes, AnglesTurnPastHalfACircle) {
    FbxText file;
    file.drive(file.take("Spin", 0, 2), file.model("A"), "Lcl Rotation", "Z", curve({0, 2}, "0,720"));
    const Scene scene = file.load();
    for (const float time : {0.1F, 0.6F, 1.3F, 1.9F}) {
        const float angle = glm::radians(360 * time);
        EXPECT_TRUE(close_to(place(scene, "A", time, {1, 0, 0}), {std::cos(angle), std::sin(angle), 0}, 1e-3F));
    }
    EXPECT_LT(scene.clips[0].tracks.at(0).times.size(), 12U);
}

TEST(FbxTakes, ABakedWrapIsNoSpin) {
    FbxText file;
    file.drive(file.take("Turn", 0, 1.0 / 30), file.model("A"), "Lcl Rotation", "Z", curve({0, 1.0 / 30}, "179,-179"));
    EXPECT_TRUE(close_to(place(file.load(), "A", 1.0F / 60, {1, 0, 0}), {-1, 0, 0}));
}

TEST(FbxTakes, ATurnAboutAPivotMovesTheOriginInAnArc) {
    FbxText file;
    file.drive(file.take("Open", 0, 1), file.model("A", setting("RotationPivot", "1,0,0")), "Lcl Rotation", "Z",
               curve({0, 1}, "0,180"));
    EXPECT_TRUE(close_to(place(file.load(), "A", 0.5F), {1, -1, 0}));
}

Scene layered(const std::string& layer_settings, const std::string& property, const std::string& upper_part,
              const std::string& lower, const std::string& upper, const std::string& weight = "") {
    FbxText file;
    const int model = file.model("A", "", file.model("Root"));
    const int base = file.take("Mix", 0, 1);
    file.drive(base, model, property, "X", curve({0}, lower));
    const int layer = file.add("AnimationLayer", "", "", settings(layer_settings), base - 1);
    file.drive(layer, model, property, upper_part, curve({0}, upper));
    if (!weight.empty()) {
        file.drive(layer, layer, "Weight", "Weight", weight);
    }
    return file.load();
}

TEST(FbxTakes, LayersAddReplaceOrMixByTheirWeights) {
    const auto mixed = [](const std::string& how, const std::string& weight = "") {
        return slid(layered(how, "Lcl Translation", "X", "2", "10", weight), 0.25F);
    };
    EXPECT_FLOAT_EQ(mixed(setting("Weight", "50")), 7);
    EXPECT_FLOAT_EQ(mixed(setting("BlendMode", "1")), 10);
    EXPECT_FLOAT_EQ(mixed(setting("BlendMode", "2") + setting("Weight", "25")), 4);
    EXPECT_FLOAT_EQ(mixed(setting("Mute", "1")), 2);
    EXPECT_FLOAT_EQ(mixed("", curve({0, 1}, "0,100")), 4.5F);
}

TEST(FbxTakes, LayersComposeRotationsAndMultiplyScales) {
    EXPECT_TRUE(close_to(place(layered("", "Lcl Rotation", "Z", "90", "90"), "A", 0, {1, 0, 0}), {0, 0, 1}));
    const Scene by_channel = layered(setting("RotationAccumulationMode", "1"), "Lcl Rotation", "Z", "90", "90");
    EXPECT_TRUE(close_to(place(by_channel, "A", 0, {1, 0, 0}), {0, 1, 0}));
    EXPECT_TRUE(
        close_to(place(layered(setting("Weight", "50"), "Lcl Scaling", "X", "2", "9"), "A", 0, {1, 1, 1}), {6, 1, 1}));
}

} // namespace
} // namespace sinew::test
