#include "beasts.h"

#include "body/reading.h"
#include "support/scenes.h"

namespace sinew::test {
namespace {

using motions::Gait;
using motions::gaits;
using motions::lacks;

std::vector<std::pair<std::string, Beast>> menagerie() {
    return {{"hound", hound()},
            {"stiff hound", hound({.stiff = true})},
            {"bare hound", hound({.bare = true})},
            {"striding hound", hound({.mid_stride = true})},
            {"ant", bug(3)},
            {"spider", bug(4)},
            {"centipede", bug(7)},
            {"bird", bird()},
            {"penguin", penguin()},
            {"snake", snake()},
            {"shark", fish(false)},
            {"blob", blob()}};
}

/// How far two moments of a loop are from being `wanted` apart.
float off_by(float first, float second, float wanted) {
    return std::abs(std::remainder(second - first - wanted, 1.0F));
}

void expect_sound(const Beast& beast, const Gait& gait) {
    const Film film(beast, gait.name);
    Scene scene = beast.scene;
    scene.clips.push_back(film.clip);
    EXPECT_NO_THROW(validate(scene));
    EXPECT_EQ(film.clip.name, gait.name);
    EXPECT_NEAR(std::remainder(duration(film.clip) * 30, 1.0F), 0, 1e-3F);
    EXPECT_GT(std::ranges::min(film.lowest), -0.02F * beast.body.height - 0.005F)
        << "at " << std::ranges::min_element(film.lowest) - film.lowest.begin();
    const glm::vec3 travel = film.nodes.back()[0] - film.nodes.front()[0];
    for (Index joint = 0; joint < beast.body.skeleton.size(); ++joint) {
        if (gait.loops) {
            ASSERT_LT(glm::distance(film.nodes.back()[joint], film.nodes.front()[joint] + travel), 1e-4F);
        }
        for (int i = 1; i < Film::steps; ++i) {
            const glm::vec3 kink = film.nodes[i - 1][joint] + film.nodes[i + 1][joint] - 2.0F * film.nodes[i][joint];
            ASSERT_LT(glm::length(kink), 0.04F * beast.body.size) << scene.nodes[joint].name << " jerks at " << i;
        }
    }
    if (gait.loops) {
        EXPECT_NEAR(travel.x, 0, 1e-4F);
        EXPECT_NEAR(travel.y, 0, 1e-4F);
        EXPECT_EQ(travel.z > 0.05F * beast.body.size, gait.name != "idle") << travel.z;
    }
}

TEST(Gaits, EveryOneIsSmoothStaysAboveTheFloorAndLoopsExactlyOnEveryBody) {
    for (const auto& [name, beast] : menagerie()) {
        for (const Gait& gait : gaits()) {
            if (lacks(beast.body, gait).empty()) {
                SCOPED_TRACE(name + " " + std::string(gait.name));
                expect_sound(beast, gait);
            }
        }
    }
}

TEST(Gaits, APlantedFootStaysPlantedAndALiftedOneClearsTheFloor) {
    for (const auto& [beast, foot] : {std::pair{hound(), "LeftFore2"},
                                      {hound(), "RightHind3"},
                                      {hound({.mid_stride = true}), "LeftFore2"},
                                      {hound({.forelegs = ChainKind::arm}), "LeftFore2"},
                                      {bird(), "LeftLeg2"},
                                      {bug(4), "LeftLegA2"},
                                      {hound({.stiff = true}), "LeftHind1"},
                                      {penguin(), "RightLeg1"}}) {
        const Film film(beast, "walk");
        const std::vector<glm::vec3> points = film.track(foot);
        const float pace = (points.back().z - points.front().z) / Film::steps;
        int still = 0;
        for (int i = 0; i < Film::steps; ++i) {
            still += glm::distance(points[i], points[i + 1]) < 0.2F * pace && points[i].y < 0.075F ? 1 : 0;
        }
        EXPECT_GT(still, Film::steps / 3) << foot;
        EXPECT_GT(film.range(foot, upward), 0.015F) << foot;
        EXPECT_LT(std::ranges::max(film.lowest), 0.005F) << foot;
    }
}

TEST(Gaits, FeetDoNotMoveInAnIdleOrUnderABlow) {
    for (const char* gait : {"idle", "hit"}) {
        const Film film(hound(), gait);
        for (const glm::vec3& direction : {leftward, upward, forward}) {
            EXPECT_LT(film.range("LeftFore2", direction) + film.range("RightHind3", direction), 0.002F) << gait;
        }
        EXPECT_GT(film.range("Head1", leftward), 0.05F) << gait;
    }
}

TEST(Gaits, FourLegsWalkInLateralSequenceTrotInDiagonalsAndGallopInPairs) {
    const Film walk(hound(), "walk");
    EXPECT_LT(off_by(walk.stance("LeftHind3"), walk.stance("LeftFore2"), 0.25F), 0.06F);
    EXPECT_LT(off_by(walk.stance("LeftHind3"), walk.stance("RightHind3"), 0.5F), 0.02F);
    const Film trot(hound(), "trot");
    EXPECT_LT(off_by(trot.stance("LeftHind3"), trot.stance("RightFore2"), 0), 0.03F);
    const Film run(hound(), "run");
    EXPECT_LT(off_by(run.stance("LeftHind3"), run.stance("RightHind3"), 0), 0.15F);
    EXPECT_LT(off_by(run.stance("LeftHind3"), run.stance("LeftFore2"), 0.45F), 0.1F);
    EXPECT_GT(std::ranges::max(run.lowest), 0.02F) << "A gallop has a moment in the air.";
    EXPECT_LT(duration(run.clip), duration(trot.clip));
    EXPECT_LT(duration(trot.clip), duration(walk.clip));
}

TEST(Gaits, SixLegsGoInTripodsAndEightInAWaveFromTheRear) {
    const Film ant(bug(3), "walk");
    EXPECT_LT(off_by(ant.stance("LeftLegA2"), ant.stance("RightLegB2"), 0), 0.03F);
    EXPECT_LT(off_by(ant.stance("LeftLegA2"), ant.stance("LeftLegC2"), 0), 0.03F);
    EXPECT_LT(off_by(ant.stance("LeftLegA2"), ant.stance("LeftLegB2"), 0.5F), 0.03F);
    const Film spider(bug(4), "walk");
    for (const auto& [behind, ahead] :
         {std::pair{"LeftLegD2", "LeftLegC2"}, {"LeftLegC2", "LeftLegB2"}, {"LeftLegB2", "LeftLegA2"}}) {
        EXPECT_LT(off_by(spider.stance(behind), spider.stance(ahead), 0.35F), 0.1F) << ahead;
    }
}

TEST(Gaits, ABodyNineTimesTheSizeTakesThreeTimesAsLongForAStrideNineTimesAsLong) {
    const Film little(hound({.scale = 0.5F}), "walk");
    const Film large(hound({.scale = 4.5F}), "walk");
    EXPECT_NEAR(duration(large.clip) / duration(little.clip), 3, 0.2F);
    EXPECT_NEAR(large.range("Trunk0", forward) / little.range("Trunk0", forward), 9, 0.05F);
    EXPECT_LT(duration(Film(hound({.scale = 100}), "walk").clip), 1.2F) << "It is in centimetres.";
}

TEST(Gaits, ABodyModelledInMidStrideStandsSquare) {
    const Film film(hound({.mid_stride = true}), "idle");
    EXPECT_LT(glm::distance(film.track("LeftFore3")[0], film.track("RightFore3")[0] * glm::vec3(-1, 1, 1)), 0.02F);
}

TEST(Gaits, APenguinRocksOverItsPlantedFoot) {
    EXPECT_TRUE(motions::waddles(penguin().body));
    EXPECT_FALSE(motions::waddles(bird().body));
    const Film film(penguin(), "walk");
    EXPECT_GT(film.range("Trunk2", leftward), 0.15F);
    EXPECT_LT(off_by(film.stance("LeftLeg1"), film.peak("Trunk2", leftward), 0), 0.1F);
}

TEST(Gaits, ASnakesBodyFollowsOneTrack) {
    const Film film(snake(), "walk");
    const std::vector<glm::vec3> ahead = film.track("Trunk2");
    const glm::vec3 lap = ahead.back() - ahead.front();
    EXPECT_GT(film.range("Tail2", leftward), 0.15F);
    for (const glm::vec3& point : film.track("Tail2")) {
        float nearest = 1;
        for (const glm::vec3& passed : ahead) {
            nearest = std::min({nearest, glm::distance(point, passed), glm::distance(point, passed - lap)});
        }
        ASSERT_LT(nearest, 0.04F);
    }
}

TEST(Gaits, WingsBeatTogetherWithTheTipLateWhateverTheyAreCalled) {
    for (const ChainKind kind : {ChainKind::wing, ChainKind::arm, ChainKind::fin, ChainKind::loose}) {
        const Film film(bird(kind), "fly");
        EXPECT_GT(film.range("LeftWing3", upward), 0.6F);
        EXPECT_LT(off_by(film.peak("LeftWing3", upward), film.peak("RightWing3", upward), 0), 0.01F);
        EXPECT_LT(off_by(film.peak("LeftWing1", upward), film.peak("LeftWing3", upward), 0.1F), 0.08F);
        EXPECT_GT(std::ranges::min(film.lowest), 0.05F);
    }
    EXPECT_LT(Film(bird(), "walk").track("LeftWing3")[0].x, 0.55F) << "They are folded on the ground.";
}

TEST(Gaits, AFishStaysInTheWaterUntilItDies) {
    for (const char* gait : {"idle", "attack", "hit", "jump"}) {
        EXPECT_GT(std::ranges::min(Film(fish(false), gait).lowest), 0.01F) << gait;
    }
    const Film death(fish(false), "death");
    EXPECT_GT(death.lowest.front(), 0.1F);
    EXPECT_LT(death.lowest.back(), 0.005F);
}

TEST(Gaits, TheTailFinSaysWhichWayASwimmersWaveGoes) {
    for (const bool flukes : {false, true}) {
        const Film film(fish(flukes), "swim");
        const glm::vec3 way = flukes ? upward : leftward;
        EXPECT_GT(film.range("Tail4", way), 0.15F);
        EXPECT_LT(film.range("Tail4", flukes ? leftward : upward), 0.01F);
        EXPECT_LT(film.range("Trunk3", way), film.range("Tail4", way) / 2);
        EXPECT_LT(off_by(film.peak("Tail2", way), film.peak("Tail4", way), 0.2F), 0.15F) << "It runs backwards.";
    }
}

TEST(Gaits, AJumpCrouchesThenFliesOnAParabola) {
    const Film film(hound(), "jump");
    const std::vector<glm::vec3> middle = film.track("Trunk2");
    EXPECT_LT(middle[24].y, middle[0].y - 0.08F);
    EXPECT_GT(film.lowest[60], 0.3F);
    const auto fall = [&](int i) { return middle[i - 6].y + middle[i + 6].y - 2 * middle[i].y; };
    EXPECT_LT(fall(54), 0);
    EXPECT_NEAR(fall(66) / fall(54), 1, 0.3F);
    EXPECT_NEAR(middle.back().y, middle.front().y, 0.005F);
}

TEST(Gaits, AnAttackDrawsBackBitesAndReturns) {
    const Film film(hound(), "attack");
    EXPECT_LT(film.peak("Head1", -forward), film.peak("Head1", forward));
    EXPECT_GT(film.range("Head1", forward), 0.3F);
    EXPECT_GT(glm::distance(film.track("Head1")[48], film.track("Jaw1")[48]), 0.09F);
    EXPECT_LT(glm::distance(film.track("Head1").front(), film.track("Head1").back()), 0.005F);
}

TEST(Gaits, TheDeadLieStillOnTheFloor) {
    for (const Beast& beast : {hound(), bug(4), bird(), penguin()}) {
        const Film film(beast, "death");
        const std::vector<glm::vec3> trunk = film.track("Trunk1");
        EXPECT_LT(trunk.back().y, 1.5F * beast.body.skeleton[0].radius);
        EXPECT_LT(film.lowest.back(), 0.005F);
        EXPECT_LT(glm::distance(trunk.back(), trunk[Film::steps - 3]), 0.002F);
    }
}

TEST(Gaits, AnyTreeOfJointsGetsValidClips) {
    Dice dice(7);
    for (int round = 0; round < 40; ++round) {
        // Every other one is a creature with its joints shaken. Some bones have no length, and none has flesh.
        Scene scene = round % 2 == 0 ? Scene{} : menagerie()[dice.below(12)].second.scene;
        scene.nodes.resize(round % 2 == 0 ? 1 + dice.below(14) : scene.nodes.size() - 1);
        scene.meshes.clear();
        scene.skins.clear();
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            glm::vec3& offset = scene.nodes[node].local.translation;
            offset = dice.below(6) == 0 ? glm::vec3(0) : offset + dice.vector(-0.02F, 0.02F);
            scene.nodes[node].parent = round % 2 == 0 && node > 0 ? dice.below(node) : scene.nodes[node].parent;
        }
        const Body body = read_body(scene);
        for (const Gait& gait : gaits()) {
            if (lacks(body, gait).empty()) {
                scene.clips = {motions::make_gait(scene, body, gait)};
                ASSERT_NO_THROW(validate(scene)) << round << " " << gait.name;
            }
        }
    }
}

TEST(Gaits, AMotionThatABodyCannotMakeNamesWhatItLacks) {
    const auto refusal = [](const Beast& beast, const char* gait) -> std::string {
        try {
            return Film(beast, gait).clip.name;
        } catch (const Error& error) {
            return error.kind() == ErrorKind::unsupported ? error.what() : "";
        }
    };
    EXPECT_NE(refusal(hound(), "fly").find("\"fly\" needs wings"), std::string::npos);
    EXPECT_NE(refusal(bug(4), "fly").find("needs wings"), std::string::npos);
    EXPECT_NE(refusal(bug(3), "swim").find("needs fins or a tail"), std::string::npos);
    EXPECT_NE(refusal(bird(), "trot").find("needs four legs"), std::string::npos);
    EXPECT_NE(refusal(Beast{}, "walk").find("needs a skeleton"), std::string::npos);
}

} // namespace
} // namespace sinew::test
