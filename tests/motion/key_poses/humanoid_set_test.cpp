#include "geometry/rotations.h"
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
    EXPECT_GE(humanoid_set().size(), 28U);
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

TEST(HumanoidSet, ClipsJoinWithoutABlend) {
    const auto joins = [](const char* first, const char* second) {
        const Performance& before = humanoid_set().at(first);
        EXPECT_LT(before.apart(before.last(), humanoid_set().at(second), 0), 1e-4F) << first << " to " << second;
    };
    for (const char* name : {"jump", "attack", "punch", "kick", "sword_swing", "hit", "pick_up", "wave", "cheer"}) {
        joins("idle", name);
        joins(name, "idle");
    }
    for (const auto& chain : {std::array{"idle", "jump_start", "jump_loop", "jump_land", "idle"},
                              std::array{"idle", "sit", "sit_idle", "stand_up", "idle"}}) {
        for (std::size_t i = 1; i < chain.size(); ++i) {
            joins(chain[i - 1], chain[i]);
        }
    }
    for (const auto& [name, angle] : {std::pair{"turn_left", pi / 2}, {"turn_right", -pi / 2}}) {
        const Performance& turn = humanoid_set().at(name);
        for (const char* joint : {"Head_End", "LeftHand", "RightHand", "LeftToe_End", "RightToe_End"}) {
            EXPECT_TRUE(close(turn.at(joint, turn.last()), glm::angleAxis(angle, upward) * turn.at(joint, 0))) << joint;
        }
    }
}

TEST(HumanoidSet, TravelsAsItsNamesSay) {
    for (const auto& [name, travel] : std::map<std::string, glm::vec3>{{"walk", {0, 0, 1.34F}},
                                                                       {"run", {0, 0, 2.52F}},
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
