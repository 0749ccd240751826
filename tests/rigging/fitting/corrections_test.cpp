#include "figures.h"
#include "support/scratch.h"

#include <sinew/error.h>

#include <algorithm>

namespace sinew::test {
namespace {

/// The most that joints whose names hold `part` weigh on a vertex from `first` on.
float greatest_pull(const Scene& scene, std::string_view part, std::size_t first, std::size_t end = SIZE_MAX) {
    const std::vector<Influences>& all = scene.meshes.at(0).primitives.at(0).influences;
    float most = 0;
    for (std::size_t vertex = first; vertex < std::min(end, all.size()); ++vertex) {
        float sum = 0;
        for (int i = 0; i < 4; ++i) {
            const std::string& name = scene.nodes[scene.skins[0].joints[all[vertex].joints[i]]].name;
            sum += name.find(part) != std::string::npos ? all[vertex].weights[i] : 0;
        }
        most = std::max(most, sum);
    }
    return most;
}

/// A person with a ball on the left hand, whose vertices come last.
struct Holder {
    Holder()
        : figure(person()), first(figure.corners.size()), ball(figure.joints.at("LeftHand") + glm::vec3(0, 0, 0.07F)) {
        figure.add_capsule(ball, ball + glm::vec3(0, 0.01F, 0), 0.04F, 0.04F);
    }

    Figure figure;
    std::size_t first;
    glm::vec3 ball;
    glm::vec3 on_ball = ball + glm::vec3(0, 0, 0.04F);
};

TEST(Corrections, APieceIsFixedOrFreedWhereverTheMeshIsPlaced) {
    const Holder holder;
    Scene scene = holder.figure.scene();
    const RigReport report =
        rig(scene, {.height = 5, .corrections = {.weights = {{WeightChange::keep_off, "LeftArm", {holder.on_ball}}}}});
    EXPECT_EQ(greatest_pull(scene, "Arm", holder.first) + greatest_pull(scene, "Hand", holder.first), 0);
    EXPECT_GT(greatest_pull(scene, "LeftHand", 0), 0.9F) << "the hand keeps its own flesh";
    validate(scene);
    const std::vector<WeightCorrection> more{{WeightChange::fix, "Head", {holder.on_ball}},
                                             {WeightChange::fix, "Antler", {holder.on_ball}},
                                             {WeightChange::fix, "Hips", {{9, 9, 9}}}};
    const Warnings warnings = correct_weights(scene, more, report.placement);
    EXPECT_EQ(greatest_pull(scene, "Head", holder.first), 1);
    ASSERT_EQ(warnings.size(), 2U);
    EXPECT_TRUE(contains(warnings[0].text, "no such joint"));
    EXPECT_EQ(warnings[1].kind, WarningKind::unused);
}

TEST(Corrections, ABrushStaysOnItsSurfaceAndGivesTheSameInOneCallAsInSeveral) {
    const Holder holder;
    Scene scene = holder.figure.scene();
    rig(scene);
    Scene at_once = scene;
    const std::vector<WeightCorrection> strokes{{WeightChange::add, "Head", {holder.on_ball}, 0.2F, 0.5F},
                                                {WeightChange::smooth, "", {holder.on_ball}, 0.2F},
                                                {WeightChange::remove, "Head", {holder.on_ball}, 0.6F}};
    const float elsewhere = greatest_pull(scene, "Head", 0, holder.first);
    const std::array left{0.5F, 0.5F, 0.0F};
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        EXPECT_TRUE(correct_weights(scene, {&strokes[i], 1}).empty());
        EXPECT_NEAR(greatest_pull(scene, "Head", holder.first), left[i], 0.03F) << i;
    }
    EXPECT_EQ(greatest_pull(scene, "Head", 0, holder.first), elsewhere);
    correct_weights(at_once, strokes);
    EXPECT_TRUE(at_once.meshes[0].primitives[0].influences == scene.meshes[0].primitives[0].influences);
    EXPECT_TRUE(contains(error_of([&] { correct_weights(scene, {{{.radius = -1}}}); }), "radius"));
}

TEST(Corrections, APieceIsWhatItIsSaidToBe) {
    const Holder holder;
    Scene scene = holder.figure.scene();
    const RigReport report = rig(scene, {.corrections = {.pieces = {{holder.on_ball, PieceUse::base}}}});
    EXPECT_EQ(report.uses.front(), PieceUse::body);
    EXPECT_EQ(report.uses.back(), PieceUse::base);
    EXPECT_EQ(greatest_pull(scene, "Base", holder.first), 1);
}

TEST(Corrections, AChainIsRemovedAndAnotherTakesItsName) {
    Scene scene = dog().scene();
    RigOptions options{.corrections = {.removed_chains = {"Tail", "Hips"}}};
    EXPECT_EQ(std::ranges::count(guess_markers(scene, options), "Tail", &Marker::joint), 0);
    options.markers = {{"Tail", {0, 0.6F, -0.4F}}, {"Tail_End", {0, 0.7F, -0.6F}}};
    const RigReport report = rig(scene, options);
    EXPECT_TRUE(has_joint(report, "Tail") && has_joint(report, "Hips") && !has_joint(report, "Tail1"));
}

TEST(Corrections, UpAndFrontAreObeyedAndARefusalIsOverruled) {
    Scene scene = person().scene();
    const RigReport turned = rig(scene, {.corrections = {.up = glm::vec3(0, 1, 0), .front = glm::vec3(0, 0, -1)}});
    EXPECT_LT(position_of(turned, "LeftHand").x, 0);
    scene = teapot().scene();
    EXPECT_TRUE(contains(error_of([&] { rig(scene); }), "does not look like"));
    EXPECT_TRUE(contains(rig(scene, {.corrections = {.accept = true}}).warnings, "unsure"));
}

TEST(Corrections, ComeBackFromTheMarkerFileWhoseVersionRisesOnlyForThem) {
    const Scratch scratch;
    RigOptions options{.markers = {{"Hips", {0, 1, 0}}}};
    save_marker_file(options, scratch / "m.json");
    EXPECT_TRUE(contains(scratch.read("m.json"), R"("version": 1,)"));
    options.template_name = "bird";
    options.height = 1.7F;
    options.corrections = {glm::vec3(0, 0, 1),
                           glm::vec3(0.6F, 0.8F, 0),
                           true,
                           {{{1, 2, 1.0F / 3}, PieceUse::prop}},
                           {"Tail"},
                           {{WeightChange::keep_off, "Head", {{1, 2, 3}}},
                            {WeightChange::smooth, "", {{1, 2, 3}, {4, 5, 6}}, 0.1F, 0.3F}}};
    save_marker_file(options, scratch / "m.json");
    EXPECT_TRUE(contains(scratch.read("m.json"), R"("version": 2,)"));
    const RigOptions read = load_marker_file(scratch / "m.json");
    EXPECT_TRUE(read.markers == options.markers && read.template_name == "bird" && read.height == options.height);
    EXPECT_TRUE(read.corrections == options.corrections);
}

TEST(Corrections, AFaultInTheFileIsNamedButVersionOneIgnoresThem) {
    const Scratch scratch;
    const auto error = [&](const std::string& rest) {
        const std::string text = R"({"format": "sinew-markers", "markers": [], "version": )" + rest + "}";
        return error_of([&] { (void)load_marker_file(scratch.write("m.json", text)); });
    };
    EXPECT_EQ(error(R"(1, "up": "north", "weights": 7)"), "no error");
    EXPECT_TRUE(contains(error(R"(2, "up": [0, 0, 0])"), "up: must be a direction"));
    EXPECT_TRUE(contains(error(R"(2, "pieces": [{"use": "hat", "place": [0, 0, 0]}])"), "pieces[0].use"));
    EXPECT_TRUE(
        contains(error(R"(2, "weights": [{"change": "add", "joint": "Hips", "places": [[0, 0, 0]]}])"), "radius"));
}

} // namespace
} // namespace sinew::test
