#include "geometry/rotations.h"
#include "motion/retargeting/bodies.h"
#include "performance.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/motions.h>
#include <sinew/retarget.h>

#include <map>

namespace sinew::test {
namespace {

const std::map<std::string, Performance>& humanoid_set() {
    static const auto set = [] {
        std::map<std::string, Performance> all;
        for (const NamedMotion& motion : named_motions()) {
            if (!motion.text.empty()) {
                all.emplace(motion.name, builtin_motion(motion.name));
            }
        }
        return all;
    }();
    return set;
}

float knee_degrees(const Performance& motion, const std::string& side, int half) {
    const glm::vec3 knee = motion.at(side + "Leg", half);
    return angle_between(knee - motion.at(side + "UpLeg", half), motion.at(side + "Foot", half) - knee) / degree;
}

float sole_height(const Performance& motion, const std::string& side, int half) {
    return std::min(motion.at(side + "ToeBase", half).y,
                    transform_point(motion.place(side + "Foot", half), {0, -0.08F, -0.05F}).y);
}

TEST(HumanoidSet, IsValidWithinReachAndInWholeFrames) {
    EXPECT_GE(humanoid_set().size(), 64U);
    for (const auto& [name, motion] : humanoid_set()) {
        validate(motion.scene());
        EXPECT_EQ(motion.scene().warnings, Warnings{});
        EXPECT_EQ(motion.scene().clips[0].name, name);
        EXPECT_FALSE(named_motion(name).about.empty());
        const float frames = 30 * duration(motion.scene().clips[0]);
        EXPECT_NEAR(frames, std::round(frames), 1e-4F) << name;
    }
    EXPECT_TRUE(contains(error_of([] { (void)builtin_motion("moonwalk"); }), "there are idle, walk, run, sprint"));
    for (const std::string_view name : {"idle", "walk", "run", "wave"}) {
        EXPECT_TRUE(named_motion(name).loops);
    }
}

TEST(HumanoidSet, LoopsCloseWithoutAJolt) {
    for (const auto& [name, motion] : humanoid_set()) {
        if (!named_motion(name).loops) {
            continue;
        }
        const int last = motion.last();
        EXPECT_LT(motion.apart(0, motion, last), 1e-5F) << name;
        for (const char* joint : {"Head", "LeftHand", "RightHand", "RightLeg", "RightFoot"}) {
            const auto step = [&, &motion = motion](int half) {
                return motion.at(joint, half + 1) - motion.at(joint, half);
            };
            float sharpest = 0;
            for (int half = 1; half < last; ++half) {
                sharpest = std::max(sharpest, glm::distance(step(half), step(half - 1)));
            }
            EXPECT_LT(glm::distance(step(0), step(last - 1)), sharpest + 1e-3F) << name << joint;
        }
    }
}

TEST(HumanoidSet, PlantedFeetStayAndNothingSinksOrLocks) {
    for (const auto& [name, motion] : humanoid_set()) {
        for (int half = 1; half <= motion.last(); ++half) {
            for (const std::string side : {"Left", "Right"}) {
                const glm::vec3 now = motion.at(side + "ToeBase", half);
                const glm::vec3 before = motion.at(side + "ToeBase", half - 1);
                if (std::max(now.y, before.y) < 1e-5F) {
                    EXPECT_LT(glm::distance(now, before), 5e-4F) << name << side << half;
                }
                EXPECT_GT(knee_degrees(motion, side, half), 4) << name << side << half;
                for (const char* joint : {"Toe_End", "Leg", "HandMiddle_End", "ForeArm"}) {
                    EXPECT_GT(motion.at(side + joint, half).y, -1e-3F) << name << side << joint << half;
                }
            }
        }
    }
}

/// Checks that each motion starts within `tolerance` metres of where the one before it ends.
template <typename Play>
void expect_joins(const std::vector<std::string>& chain, float tolerance, const Play& play) {
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const Performance& before = play(chain[i - 1]);
        EXPECT_LT(before.apart(before.last(), play(chain[i]), 0), tolerance) << chain[i - 1] << " to " << chain[i];
    }
}

TEST(HumanoidSet, ClipsJoinWithoutABlend) {
    const auto play = [](const std::string& name) -> const Performance& { return humanoid_set().at(name); };
    for (const char* name : {"jump", "roll", "dodge_left", "dodge_right", "dodge_back", "attack", "punch", "kick",
                             "sword_swing", "hit", "pick_up", "wave", "cheer"}) {
        expect_joins({"idle", name, "idle"}, 1e-4F, play);
    }
    for (const auto& chain : std::vector<std::vector<std::string>>{
             {"idle", "jump_start", "jump_loop", "jump_land", "idle", "sit", "sit_idle", "stand_up", "idle"},
             {"fall", "fall_land", "idle", "death", "get_up", "idle", "guard_enter", "guard", "guard_exit", "idle"},
             {"guard", "block", "guard", "sword_combo_1", "sword_combo_2", "sword_combo_3", "guard"},
             {"sword_combo_1", "sword_combo_1_exit", "guard"},
             {"sword_combo_2", "sword_combo_2_exit", "guard"},
             {"aim", "fire", "aim"}}) {
        expect_joins(chain, 1e-4F, play);
    }
    // A gait's first frame lies between its keys, and the pose that repeats it is rounded.
    expect_joins({"idle", "walk_start", "walk", "walk_stop", "idle", "run_start", "run", "run_stop", "idle"}, 2e-3F,
                 play);
}

/// Plays the set on a body whose short legs and belly make the retargeting move its feet and arms.
class HumanoidSetOnACharacter : public testing::Test {
protected:
    const Performance& play(const std::string& name) {
        if (!played_.contains(name)) {
            played_.emplace(name, play(name, {}, {}));
        }
        return played_.at(name);
    }

    Performance play(const std::string& name, const RetargetOptions& options, const MotionSettings& settings) {
        return perform(make_motion(name, character_, options, settings));
    }

    Performance play_text(std::string_view text) { return perform(make_motion_from_text(text, "own", character_)); }

    void expect_joins_here(const std::vector<std::string>& chain, float tolerance) {
        expect_joins(chain, tolerance, [this](const std::string& name) -> const Performance& { return play(name); });
    }

private:
    [[nodiscard]] Performance perform(const Clip& clip) const {
        Scene scene = body_;
        scene.clips = {clip};
        return Performance(std::move(scene));
    }

    const Scene body_ = biped({.leg = 0.5F, .half_hips = 0.16F, .belly = 0.24F});
    const Character character_{body_};
    std::map<std::string, Performance> played_;
};

TEST_F(HumanoidSetOnACharacter, TheComboJoinsWithoutABlend) {
    expect_joins_here({"guard", "sword_combo_1", "sword_combo_2", "sword_combo_3", "guard"}, 1e-3F);
}

TEST_F(HumanoidSetOnACharacter, ClipsThatLeaveTheFloorJoinWithoutABlend) {
    expect_joins_here({"hit", "jump_start", "jump_loop", "jump_land", "death", "get_up", "roll", "hit"}, 1e-3F);
}

TEST_F(HumanoidSetOnACharacter, GaitsJoinTheirStartsAndStopsWithoutABlend) {
    expect_joins_here({"hit", "walk_start", "walk", "walk_stop"}, 1e-3F);
    expect_joins_here({"hit", "run_start", "run", "run_stop"}, 1e-3F);
}

TEST_F(HumanoidSetOnACharacter, AStartJoinsItsGaitUnderTheSameOptionsAndSettings) {
    const RetargetOptions options{.in_place = true, .mirror = true, .speed = 2};
    const MotionSettings settings{.energy = 1.4F, .stance = 1.5F};
    const Performance start = play("run_start", options, settings);
    const Performance run = play("run", options, settings);
    EXPECT_LT(start.apart(start.last(), run, 0), 1e-3F);
    EXPECT_TRUE(close(start.at("Hips", start.last()), run.at("Hips", 0)));
}

TEST_F(HumanoidSetOnACharacter, AnEndThatIsKeyedAwayFromAGaitIsNotDrawnBackToIt) {
    const Performance start = play_text("sinew-motion 1\nfrom walk_start\nkey 33\nleft arm out 170\n");
    EXPECT_GT(start.at("LeftHand", start.last()).y, start.at("Head", start.last()).y);
}

TEST_F(HumanoidSetOnACharacter, ASidewaysRunKeepsItsHeadingAndASwimmerStaysAfloat) {
    const Performance& run = play("run_left");
    EXPECT_LT(angle_between(run.at("Hips", run.last()) - run.at("Hips", 0), leftward), degree);
    EXPECT_GT(play("swim").at("Hips", 0).y, 0.55F);
}

TEST_F(HumanoidSetOnACharacter, AFootThatStaysDownDoesNotCreepFromItsPlaceInTheEndPoses) {
    const Performance& hit = play("hit");
    for (int half = 1; half <= hit.last(); ++half) {
        EXPECT_LT(glm::length(horizontal(hit.at("RightFoot", half) - hit.at("RightFoot", 0))), 1e-3F) << half;
    }
}

TEST(HumanoidSet, AHandThatBearsWeightReachesTheFloorAndStaysThere) {
    for (const float leg : {0.6F, 1.1F}) {
        Scene body = biped({.leg = leg});
        body.clips = {make_motion("get_up", body)};
        const Performance rising(std::move(body));
        for (int half = 60; half <= 72; ++half) { // The file holds the hand from frame 28 to 38.
            const glm::vec3 hand = rising.at("RightHand", half);
            EXPECT_LT(glm::length(horizontal(hand - rising.at("RightHand", 60))), 0.01F) << leg << " " << half;
            EXPECT_LT(hand.y, 0.1F) << leg << " " << half;
        }
    }
}

TEST(HumanoidSet, HandsThatTouchTheFloorOnlyBrieflyReachIt) {
    const Scene body = biped({.leg = 1});
    EXPECT_LT(Moment(body, make_motion("roll", body), 13.0F / 30).at("RightHand").y, 0.06F);
}

TEST(HumanoidSet, TheSeatedRestTheirHandsOnTheirThighs) {
    const Performance& sitting = humanoid_set().at("sit_idle");
    for (const std::string side : {"Left", "Right"}) {
        const glm::vec3 hip = sitting.at(side + "UpLeg", 0);
        const glm::vec3 thigh = unit(sitting.at(side + "Leg", 0) - hip);
        const float gap = glm::length(glm::cross(sitting.at(side + "HandMiddle1", 0) - hip, thigh));
        EXPECT_LT(gap, 0.08F) << side; // An adult's thigh has about this radius.
    }
}

TEST(HumanoidSet, TheRootTurnsWithTheFeetAndNotWithABlow) {
    const Scene body = biped();
    const auto root_degrees = [&](const char* name) {
        const Clip clip = make_motion(name, body);
        return degrees_between(Moment(body, clip, duration(clip)).turn("Root"), Moment(body, clip, 0).turn("Root"));
    };
    EXPECT_NEAR(root_degrees("sword_combo_1"), 0, 0.5F);
    EXPECT_NEAR(root_degrees("sword_combo_2"), 0, 0.5F);
    EXPECT_NEAR(root_degrees("turn_right"), 90, 1);
}

TEST(HumanoidSet, LongArmsDoNotDragThroughTheFloor) {
    Scene body = biped({.leg = 0.3F}); // Its shoulders are 0.88 m up, and its right arm is made 1.13 m long.
    body.nodes[find_node(body, "RightHand")].local.scale = glm::vec3(3.5F);
    const Clip walk = make_motion("walk", body);
    for (int frame = 0; frame < 33; frame += 3) {
        EXPECT_GT(Moment(body, walk, static_cast<float>(frame) / 30).lowest(), -0.01F) << frame;
    }
}

TEST(HumanoidSet, TurnsEndInIdleAQuarterTurnOn) {
    for (const auto& [name, angle] : {std::pair{"turn_left", pi / 2}, {"turn_right", -pi / 2}}) {
        const Performance& turn = humanoid_set().at(name);
        for (const char* joint : {"Head_End", "LeftHand", "RightHand", "LeftToe_End", "RightToe_End"}) {
            EXPECT_TRUE(close(turn.at(joint, turn.last()), glm::angleAxis(angle, upward) * turn.at(joint, 0))) << joint;
        }
    }
}

TEST(HumanoidSet, TravelsAsItsNamesSay) {
    for (const auto& [name, travel] : std::map<std::string, glm::vec3>{{"walk", {0, 0, 1.34F}},
                                                                       {"run", {0, 0, 2.88F}},
                                                                       {"run_back", {0, 0, -2.16F}},
                                                                       {"run_left", {2.88F, 0, 0}},
                                                                       {"run_forward_right", {-2.036F, 0, 2.036F}},
                                                                       {"run_back_left", {1.527F, 0, -1.527F}},
                                                                       {"dodge_right", {-1.3F, 0, 0}},
                                                                       {"walk_back", {0, 0, -1}},
                                                                       {"strafe_left", {0.54F, 0, 0}},
                                                                       {"strafe_right", {-0.54F, 0, 0}},
                                                                       {"dance", {0, 0, 0}}}) {
        const Performance& motion = humanoid_set().at(name);
        EXPECT_TRUE(close(motion.at("Hips", motion.last()) - motion.at("Hips", 0), travel)) << name;
    }
}

TEST(HumanoidSet, WalksKeepAFootDownAndRunsFly) {
    for (const std::string name : {"walk", "walk_back", "strafe_left", "sneak", "run", "sprint"}) {
        const Performance& motion = humanoid_set().at(name);
        float highest = 0;
        for (int half = 0; half <= motion.last(); ++half) {
            highest =
                std::max(highest, std::min(sole_height(motion, "Left", half), sole_height(motion, "Right", half)));
        }
        EXPECT_TRUE(name == "run" || name == "sprint" ? highest > 0.08F : highest < 1e-3F) << name << highest;
    }
}

TEST(HumanoidSet, RunsInEveryDirectionAreInStep) {
    for (const char* name : {"run", "run_back", "run_left", "run_right", "run_forward_left", "run_forward_right",
                             "run_back_left", "run_back_right"}) {
        const Performance& run = humanoid_set().at(name);
        ASSERT_EQ(run.last(), 48) << name;
        for (int half = 0; half < 24; ++half) {
            const bool down = half <= 12;
            EXPECT_EQ(sole_height(run, "Left", half) < 1e-3F, down) << name << half;
            EXPECT_EQ(sole_height(run, "Right", half + 24) < 1e-3F, down) << name << half;
        }
    }
}

TEST(HumanoidSet, TheBladePointsAheadAsEachBlowLands) {
    for (const auto& [name, frame] : std::map<std::string, int>{{"attack", 17},
                                                                {"sword_swing", 18},
                                                                {"sword_combo_1", 10},
                                                                {"sword_combo_2", 11},
                                                                {"sword_combo_3", 18}}) {
        const Performance& blow = humanoid_set().at(name);
        const glm::vec3 hand = blow.at("RightHand", 2 * frame);
        const glm::vec3 blade =
            transform_point(blow.place("RightHand", 2 * frame), forward) - hand; // The thumb's side.
        EXPECT_LT(angle_between(blade, forward), 50 * degree) << name;
        EXPECT_GT(hand.z - blow.at("Hips", 2 * frame).z, 0.55F) << name;
    }
}

TEST(HumanoidSet, TheTriggerFingerLeavesTheFist) {
    const Performance& aim = humanoid_set().at("aim");
    EXPECT_GT(aim.at("RightHandIndex_End", 0).z, aim.at("RightHandMiddle_End", 0).z + 0.05F);
}

TEST(HumanoidSet, TheJumpFallsAtTheRateOfGravity) {
    const Performance& jump = humanoid_set().at("jump");
    for (int half = 34; half <= 58; half += 4) {
        const float bend = jump.at("Hips", half + 2).y - 2 * jump.at("Hips", half).y + jump.at("Hips", half - 2).y;
        EXPECT_NEAR(bend * 30 * 30, -9.81F, 1) << half;
    }
}

TEST(HumanoidSet, TheWaveShowsThePalmAndTheDeadLieFlat) {
    const Performance& wave = humanoid_set().at("wave");
    const glm::vec3 palm = transform_point(wave.place("RightHand", 90), -upward) - wave.at("RightHand", 90);
    EXPECT_LT(angle_between(palm, forward), 20 * degree);
    EXPECT_GT(wave.at("RightHandIndex3", 90).y, wave.at("Head", 90).y);
    const Performance& death = humanoid_set().at("death");
    for (const char* joint : {"Hips", "Spine2", "Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"}) {
        EXPECT_LT(death.at(joint, death.last()).y, 0.14F) << joint;
    }
}

} // namespace
} // namespace sinew::test
