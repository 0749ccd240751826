#include "beasts.h"

#include "body/reading.h"
#include "support/scenes.h"

namespace sinew::test {
namespace {

using motions::creature_set;
using motions::find_gait;
using motions::KeyPoses;
using motions::KeyPoseText;
using motions::creature::make_creature;

std::vector<std::pair<std::string, Beast>> menagerie() {
    return {{"hound", hound()},
            {"stiff hound", hound({.stiff = true})},
            {"bare hound", hound({.bare = true})},
            {"striding hound", hound({.mid_stride = true})},
            {"sitting hound", hound({.sitting = true})},
            {"flying bird", bird(ChainKind::wing, true)},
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

/// The names of the listed motions that it can make.
std::vector<std::string_view> repertoire(const Scene& scene, const Body& body) {
    const motions::Creature creature = make_creature(scene, body);
    std::vector<std::string_view> names;
    for (const KeyPoseText& file : creature_set()) {
        if (const KeyPoses* gait = find_gait(file.name); gait != nullptr && motions::lacks(creature, *gait).empty()) {
            names.push_back(file.name);
        }
    }
    return names;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

/// The farthest that any joint is from its place in `pose`, once their first joints coincide over the floor.
float apart(const std::vector<glm::vec3>& pose, const std::vector<glm::vec3>& other) {
    float most = 0;
    for (std::size_t joint = 0; joint + 1 < pose.size(); ++joint) { // The last node is the mesh's.
        most = std::max(most, glm::distance(pose[joint] + horizontal(other[0] - pose[0]), other[joint]));
    }
    return most;
}

/// The sharpest change of any joint's velocity, and where it is.
std::pair<float, std::string> sharpest_kink(const Film& film) {
    std::tuple<float, std::size_t, int> worst;
    for (int i = 1; i < Film::steps; ++i) {
        for (std::size_t joint = 0; joint < film.nodes[i].size(); ++joint) {
            const glm::vec3 kink = film.nodes[i - 1][joint] + film.nodes[i + 1][joint] - 2.0F * film.nodes[i][joint];
            worst = std::max(worst, {glm::length(kink), joint, i});
        }
    }
    return {std::get<0>(worst),
            film.scene.nodes[std::get<1>(worst)].name + " at " + std::to_string(std::get<2>(worst))};
}

void expect_sound(const Beast& beast, std::string_view name) {
    SCOPED_TRACE(name);
    const Film film(beast, name);
    Scene scene = beast.scene;
    scene.clips.push_back(film.clip);
    validate(scene);
    EXPECT_NEAR(std::remainder(duration(film.clip) * 30, 1.0F), 0, 1e-3F);
    EXPECT_GT(std::ranges::min(film.lowest), -0.02F * beast.body.height - 0.005F)
        << "at " << std::ranges::min_element(film.lowest) - film.lowest.begin();
    const auto [kink, place] = sharpest_kink(film);
    EXPECT_LT(kink, 0.04F * beast.body.size) << place;
    if (motions::always_loops(*find_gait(name))) {
        const glm::vec3 travel = film.nodes.back()[0] - film.nodes.front()[0];
        EXPECT_LT(apart(film.nodes.front(), film.nodes.back()) + std::abs(travel.x), 1e-4F);
        EXPECT_EQ(travel.z > 0.05F * beast.body.size, !is_among(name, {"idle", "eat", "hover"})) << travel.z;
    }
}

class EveryBody : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Gaits, EveryBody, testing::Range<std::size_t>(0, 14));

TEST_P(EveryBody, MovesSmoothlyStaysAboveTheFloorAndLoopsExactly) {
    const auto [name, beast] = menagerie().at(GetParam());
    SCOPED_TRACE(name);
    for (const std::string_view gait : repertoire(beast.scene, beast.body)) {
        expect_sound(beast, gait);
    }
}

TEST(Gaits, AnActionStartsAndEndsAsTheBodyStands) {
    for (const Beast& beast : {hound(), bird(), bug(4)}) {
        const std::vector<glm::vec3> standing = Film(beast, "stand").nodes.front();
        for (const char* name : {"jump", "roar", "bite", "pounce", "claw", "charge", "sting", "rear", "hit"}) {
            const Film film(beast, name);
            EXPECT_LT(apart(film.nodes.front(), standing), 0.01F) << name;
            EXPECT_LT(apart(film.nodes.back(), standing), 0.01F) << name;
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
    EXPECT_LT(off_by(trot.stance("LeftHind3"), trot.stance("RightFore2"), 0), 0.04F);
    const Film run(hound(), "run");
    EXPECT_LT(off_by(run.stance("LeftHind3"), run.stance("RightHind3"), 0), 0.2F);
    EXPECT_LT(off_by(run.stance("LeftHind3"), run.stance("LeftFore2"), 0.4F), 0.1F);
    EXPECT_GT(std::ranges::max(run.lowest), 0.02F) << "A gallop has a moment in the air.";
    EXPECT_LT(duration(run.clip), duration(trot.clip));
    EXPECT_LT(duration(trot.clip), duration(walk.clip));
}

TEST(Gaits, AHorseLeadsWithTheSameSideAtBothEndsAndADogDoesNot) {
    const auto lead = [](const Film& film, const char* left, const char* right) {
        return std::remainder(film.stance(right) - film.stance(left), 1.0F);
    };
    for (const auto& [name, sign] : {std::pair{"gallop_horse", 1.0F}, {"gallop_dog", -1.0F}}) {
        const Film film(hound(), name);
        EXPECT_GT(lead(film, "LeftHind3", "RightHind3"), 0.05F) << name;
        EXPECT_GT(sign * lead(film, "LeftFore2", "RightFore2"), 0.05F) << name;
        EXPECT_GT(std::ranges::max(film.lowest), 0.02F) << name;
    }
}

TEST(Gaits, AGallopGathersAndStretchesTheBackAndFoldsTheFrontKnee) {
    const Film film(hound(), "gallop");
    const auto angles = [&film](const char* first, const char* second, const char* third) {
        const std::array tracks{film.track(first), film.track(second), film.track(third)};
        std::vector<float> found;
        found.reserve(Film::steps);
        for (int i = 0; i < Film::steps; ++i) {
            found.push_back(twist_angle(swing(tracks[1][i] - tracks[0][i], tracks[2][i] - tracks[1][i]), leftward));
        }
        return found;
    };
    const std::vector<float> back = angles("Trunk0", "Trunk2", "Trunk4");
    EXPECT_GT(std::ranges::max(back) - std::ranges::min(back), 12 * degree);
    EXPECT_GT(std::ranges::max(angles("LeftFore1", "LeftFore2", "LeftFore3")), 35 * degree);
}

TEST(Gaits, ARunIsWellAheadOfATrotAndATrotOfAWalk) {
    for (const Beast& beast : {hound(), hound({.stiff = true}), hound({.scale = 4}), hound({.sitting = true})}) {
        const float trot = Film(beast, "trot").speed();
        EXPECT_GT(trot, 1.5F * Film(beast, "walk").speed());
        for (const char* fast : {"run", "gallop_horse", "amble"}) {
            EXPECT_GT(Film(beast, fast).speed(), 1.5F * trot) << fast;
        }
    }
}

TEST(Gaits, ATurnIsAQuarterWithNoFootSliding) {
    for (const auto& [name, side] : {std::pair{"turn_left", 1.0F}, {"turn_right", -1.0F}}) {
        const Film film(hound(), name);
        EXPECT_LT(angle_between(film.track("Trunk4").back() - film.track("Trunk0").back(), side * leftward), degree);
        EXPECT_LT(film.slide("LeftFore3") + film.slide("RightHind4"), 0.04F);
        EXPECT_NEAR(side * film.track("LeftFore3").back().x, film.track("LeftFore3").front().z + 0.01F, 0.02F);
    }
}

TEST(Gaits, ItSitsOnItsHaunchesLiesOnItsBellyAndEatsFromTheFloor) {
    const Film sit(hound(), "sit");
    EXPECT_LT(sit.track("Trunk0").back().y, 0.25F);
    EXPECT_GT(sit.track("Trunk3").back().y, 0.45F);
    EXPECT_LT(sit.range("LeftFore3", forward) + sit.range("LeftFore3", upward), 0.01F);
    EXPECT_LT(Film(hound(), "lie_down").track("Trunk3").back().y, 0.3F);
    EXPECT_LT(Film(hound(), "eat").track("Head1")[16].y, 0.15F);
}

TEST(Gaits, ABodyModelledSittingOrInFlightStandsUpFirst) {
    const Film dog(hound({.sitting = true}), "idle");
    EXPECT_GT(dog.track("Trunk0")[0].y, 0.45F);
    const Film fused(hound({.sitting = true, .fused_haunch = true}), "idle");
    EXPECT_GT(fused.track("Trunk0")[0].y, 0.45F) << "Its short hind legs grow.";
    EXPECT_LT(fused.track("LeftHind3")[0].y, 0.04F);
    const Film gull(bird(ChainKind::wing, true), "idle");
    EXPECT_LT(gull.track("LeftLeg3")[0].y, 0.04F);
    EXPECT_LT(gull.range("LeftWing3", upward), 0.1F) << "It does not hover.";
}

TEST(Gaits, AFlyersLegsComeDownThoughTheyTrailOnTheFloorAndItsWingsAreCalledArms) {
    const Film wyvern(bird(ChainKind::arm, true), "idle");
    EXPECT_GT(wyvern.track("LeftLeg0")[0].y, 0.25F);
    EXPECT_LT(wyvern.track("LeftLeg3")[0].y, 0.04F);
}

TEST(Gaits, ForelegsThatCannotReachTheFloorAreArms) {
    Beast raptor = bird();
    raptor.scene.nodes.pop_back(); // Its flesh, which `finished` adds again.
    raptor.body.skeleton.joint_of_node.pop_back();
    raptor.add_pair("Fore", ChainKind::leg, "Trunk1",
                    {{0.06F, 0.4F, 0.22F}, {0.06F, 0.24F, 0.2F}, {0.06F, 0.1F, 0.24F}});
    const Film film(raptor.finished(), "walk");
    EXPECT_GT(std::ranges::min(film.track("LeftFore2"), {}, [](const glm::vec3& p) { return p.y; }).y, 0.05F);
}

TEST(Gaits, AThinLevelTailHangsAndSwingsAfterTheBody) {
    EXPECT_LT(Film(hound({.level_tail = true}), "stand").track("Tail4")[0].y, 0.3F);
    const KeyPoses jolt =
        motions::read_key_poses("sinew-motion 2 creature\nframes 40\nkey 4\nbody left 0\nkey 9\nbody left 25", "jolt");
    const Film film(hound(), jolt);
    EXPECT_LT(film.track("Tail4")[20].x, film.track("Tail0")[20].x - 0.02F);
    EXPECT_GT(film.range("Tail4", leftward), film.range("Tail0", leftward) + 0.01F);
}

TEST(Gaits, AMouthThatWasModelledOpenStaysShutUntilItBites) {
    const Film film(hound({.open_mouth = true}), "bite");
    const auto gape = [&film](int step) { return glm::distance(film.track("Head1")[step], film.track("Jaw1")[step]); };
    EXPECT_LT(gape(0), 0.07F);
    EXPECT_GT(gape(44), 0.12F);
    EXPECT_LT(gape(68), 0.06F);
}

TEST(Gaits, AShutWingIsSmallAndCloseToTheFlankAndIsWholeAgainInFlight) {
    const auto wing_length = [](const Film& film) {
        return glm::distance(film.track("LeftWing0")[0], film.track("LeftWing1")[0]);
    };
    const Film standing(bird(), "stand");
    EXPECT_LT(standing.track("LeftWing3")[0].x, 0.14F);
    EXPECT_LT(wing_length(standing), 0.13F);
    const Film flying(bird(), "fly");
    EXPECT_NEAR(wing_length(flying), 0.244F, 0.001F);
    EXPECT_EQ(std::ranges::count(flying.clip.tracks, Property::scale, &Track::property), 2);
}

TEST(Gaits, AFrontKneeIsStraightUnderLoadAndFoldsInAStep) {
    const Film film(horse(), "walk");
    const std::array tracks{film.track("LeftFore1"), film.track("LeftFore2"), film.track("LeftFore3")};
    const auto bend = [&](int i) { return angle_between(tracks[1][i] - tracks[0][i], tracks[2][i] - tracks[1][i]); };
    float most = 0;
    for (int i = 0; i < Film::steps; ++i) {
        most = std::max(most, bend(i));
    }
    EXPECT_GT(most, 55 * degree);
    EXPECT_LT(bend(static_cast<int>((film.stance("LeftFore3") + 1) * Film::steps) % Film::steps), 8 * degree);
}

TEST(Gaits, ANeckThatIsShortForItsLegsStretchesToGraze) {
    EXPECT_LT(Film(horse(), "eat").track("Head1")[16].y, 0.1F);
}

TEST(Gaits, ASpiderModelledFlatDrawsItsFeetInAndItsKneesUp) {
    const Film film(bug(4), "stand");
    EXPECT_LT(film.track("LeftLegB2")[0].x, 0.4F);
    EXPECT_GT(film.track("LeftLegB1")[0].y, 0.305F);
}

TEST(Gaits, TakeOffEndsAsFlyStartsAndLandStartsSo) {
    const std::vector<glm::vec3> flying = Film(bird(), "fly").nodes.front();
    EXPECT_LT(apart(Film(bird(), "take_off").nodes.back(), flying), 0.02F);
    const Film land(bird(), "land");
    EXPECT_LT(apart(land.nodes.front(), flying), 0.02F);
    EXPECT_LT(apart(land.nodes.back(), Film(bird(), "stand").nodes.front()), 0.01F);
}

TEST(Gaits, FeetStayPlantedAtAnySpeedEnergyStanceAndCrouch) {
    for (const float speed : {0.3F, 0.9F, 1.8F}) {
        const Film film(hound(), "walk", {.ground_speed = speed, .energy = 2, .stance = 2, .crouch = 0.2F});
        EXPECT_NEAR(film.speed(), speed, 1e-3F);
        EXPECT_LT(film.slide("LeftHind4") + film.slide("RightFore3"), 0.1F * speed * duration(film.clip)) << speed;
    }
    const Film plain(hound(), "walk");
    EXPECT_NEAR(Film(hound(), "walk", {.energy = 2}).range("Tail4", leftward) / plain.range("Tail4", leftward), 1.8F,
                0.3F);
    EXPECT_GT(Film(hound(), "walk", {.stance = 2}).track("LeftFore3")[0].x, 1.8F * plain.track("LeftFore3")[0].x);
    EXPECT_LT(Film(hound(), "walk", {.crouch = 0.3F}).track("Trunk1")[0].y, plain.track("Trunk1")[0].y - 0.12F);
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
    EXPECT_LT(Film(bird(), "walk").track("LeftWing3")[0].x, 0.25F) << "They are folded on the ground.";
}

TEST(Gaits, WingsThatWereModelledAsACloakUnrollAndBeatUpAndDown) {
    const Film film(imp(), "hover");
    EXPECT_GT(film.track("LeftWing3")[static_cast<int>(film.peak("LeftWing3", leftward) * Film::steps)].x, 1);
    EXPECT_GT(film.range("LeftWing3", upward), 1.2F * film.range("LeftWing3", forward));
}

TEST(Gaits, AStreamingTailPointsStraightBack) {
    const KeyPoses blown =
        motions::read_key_poses("sinew-motion 2 creature\nframes 10\nkey 0\ntail stream 100", "blown");
    const Film film(hound(), blown);
    EXPECT_LT(angle_between(film.track("Tail4")[0] - film.track("Tail2")[0], -forward), degree);
}

TEST(Gaits, AChestSinksBetweenTheShouldersBeforeAFrontKneeBends) {
    const KeyPoses bow = motions::read_key_poses("sinew-motion 2 creature\nframes 10\nkey 10\nbody up -10", "bow");
    const Film film(horse(), bow);
    EXPECT_LT(film.range("LeftFore0", upward), 0.7F * film.range("Trunk3", upward));
    EXPECT_NEAR(film.range("LeftHind0", upward), film.range("Trunk0", upward), 1e-3F);
}

TEST(Gaits, AHovererSwoopsAsItAttacks) {
    const Film film(imp(), "bite");
    EXPECT_LT(film.peak("Trunk1", -forward), film.peak("Trunk1", forward));
    EXPECT_GT(film.range("Trunk1", forward), 0.25F);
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

TEST(Gaits, TheLimbsOfTheDeadReachTheFloorWhateverPropsTheTrunk) {
    const Film dog(hound({.broad = true}), "death");
    EXPECT_GT(dog.track("Trunk1").back().y, 0.15F) << "It lies on its thigh.";
    EXPECT_LT(dog.track("LeftHind4").back().y, 0.05F);
    const Film flier(imp(), "death");
    for (const char* tip : {"LeftArm2", "LeftWing3"}) {
        EXPECT_LT(flier.track(tip).back().y, 0.15F) << tip;
        EXPECT_GT(flier.track(tip).back().x, 0.2F) << tip;
    }
    const std::vector<glm::vec3> head = flier.track("Head1");
    for (int i = Film::steps - 12; i < Film::steps; ++i) {
        EXPECT_LT(glm::distance(head[i], head[i + 1]), 0.005F) << "A head that is balanced on its joint lies still.";
    }
    EXPECT_GT(std::ranges::min(flier.lowest), -0.03F);
}

TEST(Gaits, ADeadSpiderCurlsItsLegsOverItsBelly) {
    const Film film(bug(4), "death");
    const glm::vec3 foot = film.track("LeftLegB2").back() - film.track("Trunk1").back();
    EXPECT_GT(foot.y, 0.1F);
    EXPECT_LT(std::abs(foot.x), 0.12F);
}

TEST(Gaits, AnyTreeOfJointsGetsValidClips) {
    Dice dice(7);
    for (int round = 0; round < 40; ++round) {
        // Every other one is a creature with its joints shaken. Some bones have no length, and none has flesh.
        Scene scene = round % 2 == 0 ? Scene{} : menagerie()[dice.below(14)].second.scene;
        scene.nodes.resize(round % 2 == 0 ? 1 + dice.below(14) : scene.nodes.size() - 1);
        scene.meshes.clear();
        scene.skins.clear();
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            glm::vec3& offset = scene.nodes[node].local.translation;
            offset = dice.below(6) == 0 ? glm::vec3(0) : offset + dice.vector(-0.02F, 0.02F);
            scene.nodes[node].parent = round % 2 == 0 && node > 0 ? dice.below(node) : scene.nodes[node].parent;
        }
        const Body body = read_body(scene);
        if (body.chains.empty() || !(body.size > 0 && body.height >= 0)) {
            continue;
        }
        const std::vector<std::string_view> names = repertoire(scene, body);
        for (std::size_t i = round % 9; i < names.size(); i += 9) {
            scene.clips = {motions::make_gait(scene, make_creature(scene, body), *find_gait(names[i]))};
            ASSERT_NO_THROW(validate(scene)) << round << " " << names[i];
        }
    }
}

} // namespace
} // namespace sinew::test
