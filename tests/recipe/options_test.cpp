#include "support/scratch.h"

#include <sinew/recipe.h>

#include <set>

namespace sinew::test {
namespace {

std::string complaint_about(const char* name, const char* value) {
    OptionValues values;
    return error_of([&] { set_option(values, find_option(name, in_any_task), value); });
}

TEST(Options, EachHasOneNameAndALineOfHelp) {
    std::set<std::pair<std::string, unsigned>> seen;
    for (const Option& option : all_options()) {
        EXPECT_FALSE(option.help.empty() || option.section.empty() || option.uses == 0) << option.name;
        for (const unsigned use : {in_any_task, on_motion, on_prop, on_garment}) {
            EXPECT_TRUE((option.uses & use) == 0 || seen.emplace(option.name, use).second) << option.name;
        }
    }
}

TEST(Options, AWrongValueIsRefusedWithWhatWouldBeRight) {
    EXPECT_EQ(complaint_about("height", "tall"), "\"tall\" is not a number from 0.0001 to 1000000");
    EXPECT_EQ(complaint_about("influences", "2.5"), "\"2.5\" is not a whole number from 1 to 8");
    EXPECT_TRUE(contains(complaint_about("speed", "nan"), "is not a number"));
    EXPECT_TRUE(contains(complaint_about("for", "doom"), "godot|unity"));
    EXPECT_TRUE(contains(complaint_about("template", "horse"), "quadruped"));
    EXPECT_TRUE(contains(complaint_about("trim", "2:1"), "after the start"));
    EXPECT_TRUE(contains(complaint_about("hieght", "2"), "height"));
}

TEST(Options, AValueHasOneSpelling) {
    OptionValues values;
    set_option(values, find_option("height", in_rig), "2");
    set_option(values, find_option("height", in_rig), "+1.70");
    set_option(values, find_option("center", in_rig), "True");
    set_option(values, find_option("keep-clip", in_rig), "b");
    set_option(values, find_option("keep-clip", in_rig), "a");
    EXPECT_EQ(values, (OptionValues{{"centre", "true"}, {"height", "1.7"}, {"keep-clip", "b"}, {"keep-clip", "a"}}));
}

TEST(Options, AMotionsOwnFollowItsPlusSigns) {
    EXPECT_EQ(parse_item("a+b.fbx+speed=3+no-springs+speed=2", on_motion),
              (RecipeItem{"a+b.fbx", {{"speed", "2"}, {"springs", "false"}}}));
    EXPECT_TRUE(contains(error_of([] { (void)parse_item("walk+inplace", on_motion); }), "in-place"));
    const Scratch folder;
    folder.write("run+speed=2.bvh", "");
    EXPECT_EQ(parse_item("run+speed=2.bvh", on_motion, folder.folder()).source, "run+speed=2.bvh");
}

} // namespace
} // namespace sinew::test
