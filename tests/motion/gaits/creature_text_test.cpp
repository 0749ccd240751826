// Version 2 of the key-pose file, as creatures play it.
#include "beasts.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/motions.h>

namespace sinew::test {
namespace {

const std::string header = "sinew-motion 2 creature\n";

Film filmed(const Beast& beast, const std::string& statements) {
    return {beast, motions::read_key_poses(header + statements, "mine.motion")};
}

std::string complaint(const std::string& text) {
    return error_of([&] { validate(motion_from_text(text, "mine.motion")); });
}

TEST(CreatureText, ALayerIsAddedWhereTheBodyMeetsItsCondition) {
    const std::string text =
        "frames 10\nkey 0\nbody forward 10\nlayer if four_legs not wings\nkey 0\nbody forward 20\n";
    const auto moved = [](const Beast& beast, const std::string& statements) {
        return filmed(beast, statements).nodes[0][0].z - beast.body.skeleton.at(0).z;
    };
    const std::string plain = text.substr(0, text.find("layer"));
    EXPECT_NEAR(moved(hound(), plain), 0.056F, 0.003F) << "A tenth of its legs.";
    EXPECT_NEAR(moved(hound(), text), 3 * moved(hound(), plain), 3e-3F);
    EXPECT_NEAR(moved(bird(), text), moved(bird(), plain), 1e-4F);
}

TEST(CreatureText, AMotionOverAGaitKeepsItsStride) {
    const Film walk(hound(), "walk");
    const Film limp = filmed(hound(), "over walk\nframes 32\nloop\nkey 0\nneck lean 40\n");
    EXPECT_NEAR(limp.range("Trunk0", forward), walk.range("Trunk0", forward), 1e-3F);
    EXPECT_NEAR(limp.speed(), walk.speed(), 1e-3F);
    EXPECT_LT(limp.track("Head0")[0].y, walk.track("Head0")[0].y - 0.08F);
}

TEST(CreatureText, PlaysOnTheCharacterItselfWithItsEvents) {
    const Scene beast = motions::stand_in();
    const std::string text = header + "frames 30 fixed\nkey 15\nevent bark\njaw open 30\n";
    const Retargeted clip = make_motion_from_text(text, "folder/bark.motion", beast);
    EXPECT_EQ(clip.name, "bark");
    EXPECT_EQ(clip.events, (std::vector<ClipEvent>{{"bark", 0.5F}}));
    EXPECT_TRUE(
        contains(error_of([&] { (void)make_motion_from_text(text + "needs fins", "a", beast); }), "needs fins"));
    EXPECT_EQ(motion_from_text("sinew-motion 2\nframes 30\nkey 6\nevent step", "a").clips[0].events.size(), 1U);
}

TEST(CreatureText, ErrorsNameTheLineAndTheCause) {
    for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
             {"instead fly if wings", ":2: it does not say how long"},
             {"instead moonwalk", ":2: expected one of Sinew's motions for creatures"},
             {"frames 9\nlayer if horns", ":3: expected a trait (legs, two_legs"},
             {"frames 9\nlayer if legs legs legs legs legs legs legs legs legs", "at most 8 traits"},
             {"measure tail", ":2: expected legs, wings or length"},
             {"frames 9\nevent blow", ":3: an event belongs under"},
             {"frames 9\nloop\ntravel left 3", ":4: expected forward"},
             {"frames 9\nkey 0\nleft hand bend 1", ":4: expected wing, fin, arm"}}) {
        EXPECT_TRUE(contains(complaint(header + text), message));
    }
    std::string many = header + "frames 1\n";
    for (int i = 0; i < 40; ++i) {
        many += "layer\n";
    }
    EXPECT_TRUE(contains(complaint(many), "at most 32 layers"));
    EXPECT_TRUE(contains(complaint("sinew-motion 1 creature"), "expected the end of the line"));
    EXPECT_TRUE(contains(complaint("sinew-motion 1\nframes 9\nkey 1\nevent blow"), "not \"event\""));
}

TEST(CreatureText, AnyValueOfAnyControlGivesAValidScene) {
    Dice dice(11);
    constexpr std::array bases{"gallop_dog", "wing_beat", "slither", "turn_left"};
    constexpr std::array values{"100000", "-100000", "0", "1e-30", "-100"};
    const motions::Dials& dials = motions::creature_dials;
    for (int round = 0; round < 12; ++round) {
        std::string text = header + "from " + bases[round % 4] + "\nkey " + std::to_string(round % 3) + "\n";
        for (int line = 0; line < 30; ++line) {
            const auto dial = static_cast<std::size_t>(dice.below(static_cast<int>(dials.names.size())));
            if (dials.names[dial].control != "timing") { // A long clip only takes long.
                text.append(dial < dials.unsided ? "" : "left ").append(dials.names[dial].control).append(" ");
                text.append(dials.names[dial].value).append(" ").append(values[dice.below(5)]).append("\n");
            }
        }
        EXPECT_EQ(complaint(text), "no error") << text;
    }
}

} // namespace
} // namespace sinew::test
