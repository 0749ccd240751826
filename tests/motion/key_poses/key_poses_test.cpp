#include "performance.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/motions.h>

namespace sinew::test {
namespace {

Performance keyed(const std::string& statements) {
    return Performance(motion_from_text("sinew-motion 1\n" + statements, "mine.motion"));
}

std::string refusal(const std::string& statements) {
    return error_of([&] { keyed(statements); });
}

TEST(KeyPoses, PlaceTheHipsAFootAndAHandWhereTheySay) {
    const Performance motion = keyed("frames 10\nkey 0\nhips left 5 up -20 forward 3 turn 20 lean 15\nchest turn -30\n"
                                     "left foot out 20 forward 40 pitch -30 turn 25\n"
                                     "right reach out 30 up 100 forward 35 weight 100\n");
    EXPECT_EQ(motion.scene().clips[0].name, "mine");
    EXPECT_EQ(motion.last(), 20);
    EXPECT_TRUE(close(motion.at("Hips", 7), {0.05F, 0.73F, 0.03F}));
    EXPECT_TRUE(close(motion.at("LeftToeBase", 7), {0.2F, 0, 0.4F}));
    EXPECT_NEAR(motion.at("LeftToe_End", 7).y, 0, 1e-4F);
    EXPECT_TRUE(close(motion.at("RightHand", 7), {-0.3F, 1, 0.35F}));
    EXPECT_TRUE(motion.scene().warnings.empty());
}

TEST(KeyPoses, AFootRocksOnAHeelThatStays) {
    const Performance motion = keyed("frames 10\nkey 0\nhips up -10\nleft foot pitch 0\nkey 10\nleft foot pitch 35\n");
    const auto heel = [&](int half) { return transform_point(motion.place("LeftFoot", half), {0, -0.08F, -0.05F}); };
    EXPECT_TRUE(close(heel(20), heel(0)));
    EXPECT_NEAR(motion.at("LeftToeBase", 20).y, 0.185F * 0.5736F, 1e-3F);
}

TEST(KeyPoses, HoldBetweenEqualKeysAndNeverOvershoot) {
    const Performance motion =
        keyed("frames 20\nkey 0\nhips forward 0\nkey 2\nhips forward 10\nkey 12\nhips hold\nkey 20\nhips forward 11\n");
    for (int half = 1; half <= 40; ++half) {
        EXPECT_GE(motion.at("Hips", half).z, motion.at("Hips", half - 1).z - 1e-6F) << half;
    }
    EXPECT_NEAR(motion.at("Hips", 15).z, 0.1F, 1e-6F);
}

TEST(KeyPoses, ABurstAndAHitMakeAParabola) {
    const Performance motion = keyed("frames 16\nkey 0 burst\nhips up 0\nkey 8\nhips up 32\nkey 16\nhips up 0 hit\n");
    for (int half = 0; half <= 32; ++half) {
        const float from_top = static_cast<float>(half - 16) / 16;
        EXPECT_NEAR(motion.at("Hips", half).y, 0.93F + 0.32F * (1 - from_top * from_top), 1e-4F) << half;
    }
}

TEST(KeyPoses, EaseStopsWhatSmoothPassesThrough) {
    const auto speed = [](const std::string& easing) {
        const Performance motion =
            keyed("frames 20\nkey 0\nhips left 0\nkey 10 " + easing + "\nhips left 10\nkey 20\nhips left 20\n");
        return motion.at("Hips", 21).x - motion.at("Hips", 19).x;
    };
    EXPECT_NEAR(speed(""), 0.01F, 0.001F);
    EXPECT_LT(speed("ease"), 0.002F);
}

TEST(KeyPoses, LagDelaysALoopAndIsMadeUpByTheEndOfAnyOther) {
    const std::string keys = "frames 20\nkey 0\nhips left 0\nkey 10\nhips left 8\n";
    const Performance plain = keyed("loop\n" + keys);
    const Performance late = keyed("loop\nlag hips 3\n" + keys);
    for (int half = 0; half < 40; ++half) {
        EXPECT_TRUE(close(late.at("Hips", (half + 6) % 40), plain.at("Hips", half)));
    }
    const Performance once = keyed("lag hips 3\n" + keys + "key 20\nhips left 2\n");
    EXPECT_NEAR(once.at("Hips", 6).x, 0, 1e-6F);
    EXPECT_NEAR(once.at("Hips", 40).x, 0.02F, 1e-6F);
}

TEST(KeyPoses, ASymmetricLoopsSecondHalfMirrorsItsFirst) {
    const Performance walk = keyed("from walk\n");
    for (int half = 0; half <= 33; ++half) {
        for (const std::string joint : {"Hand", "Leg", "ToeBase", "HandThumb3"}) {
            EXPECT_TRUE(close(walk.at("Right" + joint, half + 33),
                              walk.at("Left" + joint, half) * glm::vec3(-1, 1, 1) + glm::vec3(0, 0, 0.67F), 1e-3F));
        }
    }
}

TEST(KeyPoses, APoseAndAMotionCanBeMirrored) {
    const std::string pose = "frames 2\npose point\nleft arm out 80\nchest turn 30\nkey 0\n";
    const glm::vec3 wanted = keyed(pose + "use point\n").at("LeftHand", 0) * glm::vec3(-1, 1, 1);
    EXPECT_TRUE(close(keyed(pose + "use point mirrored\n").at("RightHand", 0), wanted));
    EXPECT_TRUE(close(keyed(pose + "use point\nmirrored\n").at("RightHand", 0), wanted));
}

TEST(KeyPoses, WarnOfAFootOutOfReach) {
    EXPECT_TRUE(contains(keyed("frames 4\nkey 0\nuse stand\nkey 4\nright foot forward 90\n").scene().warnings,
                         "mine.motion: the right foot is 28."));
}

TEST(KeyPoses, ErrorsNameTheLineAndTheCause) {
    for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"about nothing", ":2: it does not say how long"},
             {"frames 1.5", ":2: a motion lasts a whole number"},
             {"frames 3601", ":2: expected a number from 1 to 3600 for \"frames\", not \"3601\""},
             {"key 0", ":2: \"frames\" comes before"},
             {"frames 9\nkey 10", ":3: key 10 is past the end"},
             {"frames 9\nloop\nkey 9", ":4: a loop of 9 frames has no key 9"},
             {"frames 9\nkey 8\nhips up 1\nframes 5", ":5: key 8 is past the end"},
             {"frames 9\nkey 1 bouncy", ":3: expected the end of the line, not \"bouncy\""},
             {"frames 9\nhips up 1", ":3: this belongs under"},
             {"frames 9\nkey 0\narm out 1", ":4: \"arm\" needs left, right or both"},
             {"frames 9\nkey 0\nleft head turn 1", ":4: \"head\" takes no left"},
             {"frames 9\nkey 0\nleft wing up 1", ":4: expected shoulder, arm"},
             {"frames 9\nkey 0\nleft hand up 1", ":4: expected palm, bend, tilt, or hold, not \"up\""},
             {"frames 9\nkey 0\nhips up", ":4: expected a number from -100000 to 100000 for \"up\", but the line"},
             {"frames 9\nkey 0\nhips up nan", "not \"nan\""},
             {"frames 9\nkey 0\nhips up 1,5", "not \"1,5\""},
             {"frames 9\nkey 0\nhips hold", ":4: \"hips\" has no earlier key"},
             {"frames 9\nkey 0\nuse kneel", ":4: expected the name of a pose"},
             {"frames 9\ntravel forward 9", "need \"loop\""},
             {"frames 9\nfrom walk", ":3: \"from\" comes straight after"},
             {"from moonwalk", ":2: expected a humanoid motion"}}) {
        EXPECT_TRUE(contains(refusal(text), message));
        EXPECT_TRUE(refusal(text).starts_with("mine.motion:")) << text;
    }
    const auto whole = [](const std::string& text) { return error_of([&] { (void)motion_from_text(text, "a"); }); };
    EXPECT_TRUE(contains(whole("# Later\nsinew-motion 3"), "a:2: it has version 3"));
    EXPECT_TRUE(contains(whole(""), "starts with \"sinew-motion 1\""));
    EXPECT_TRUE(contains(whole(std::string((1U << 20U) + 1, '\n')), "at most 1048576 bytes"));
    std::string many = "frames 1\n";
    for (int i = 0; i < 5000; ++i) {
        many += "key 0\n";
    }
    EXPECT_TRUE(contains(refusal(many), "at most 4096 keys"));
}

TEST(KeyPoses, AnyDamageGivesAnErrorOrAValidScene) {
    Dice dice(5);
    int read = 0;
    for (int round = 0; round < 150; ++round) {
        std::string text = named_motion(round % 2 == 0 ? "sprint" : "hit").text;
        text[dice.below(static_cast<int>(text.size()))] = "09-.e \n#"[dice.below(8)];
        const std::string error = error_of([&] { validate(motion_from_text(text, "x")); });
        EXPECT_TRUE(error == "no error" || error.starts_with("x:")) << error;
        read += error == "no error" ? 1 : 0;
    }
    EXPECT_GT(read, 10);
}

TEST(KeyPoses, LoadAsNotepadSavesThem) {
    const Scratch scratch;
    const Scene scene =
        load(scratch.write("Nod.MOTION", "\xEF\xBB\xBFsinew-motion 1\r\nframes 15\r\nkey 5\r\n\thead lean +20 # Yes"));
    EXPECT_EQ(scene.clips[0].name, "Nod");
    EXPECT_FLOAT_EQ(duration(scene.clips[0]), 0.5F);
}

} // namespace
} // namespace sinew::test
