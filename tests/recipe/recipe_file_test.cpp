#include "support/scratch.h"

#include <sinew/files.h>
#include <sinew/recipe.h>

namespace sinew::test {
namespace {

TEST(RecipeFile, VersionOneOpensAndEachMemberOfACastOverridesWhatIsShared) {
    const Scratch folder;
    const RecipeFile file = load_recipes(folder.write("jobs/cast.json", R"({
        "format": "sinew-recipe", "version": 1, "for": "godot", "height": 1.8, "lod": [0.5, 0.2], "colour": 1,
        "motions": ["idle", "walk+in-place", {"source": "takes\\dance.fbx", "trim": "1:3"}],
        "cast": [{"input": "../hero.obj", "output": "hero.glb", "markers": "hero.json"},
                 {"input": "wolf.glb", "output": "wolf.fbx", "task": "rig", "height": null, "motions": "run"}]})"));
    ASSERT_EQ(file.recipes.size(), 2U);
    const Recipe& hero = file.recipes[0];
    EXPECT_EQ(real_path(hero.input), real_path(folder / "hero.obj"));
    EXPECT_EQ(hero.options.find("height")->second, "1.8");
    EXPECT_EQ(to_path(hero.options.find("markers")->second), folder / "jobs/hero.json");
    EXPECT_EQ(hero.motions.at(1), (RecipeItem{"walk", {{"in-place", "true"}}}));
    EXPECT_EQ(to_path(hero.motions.at(2).source), folder / "jobs/takes/dance.fbx");
    const Recipe& wolf = file.recipes[1];
    EXPECT_EQ(wolf.options, (OptionValues{{"for", "godot"}, {"lod", "0.5,0.2"}}));
    EXPECT_EQ(wolf.motions, std::vector<RecipeItem>{{"run"}});
    EXPECT_EQ(wolf.task, Task::rig);
    EXPECT_TRUE(contains(file.warnings, "\"colour\" is ignored"));
}

TEST(RecipeFile, WhatIsSavedOpensAsItWasWithItsPathsRelativeToTheFile) {
    const Scratch folder;
    Recipe recipe{.input = folder / "art/hé.obj", .output = folder / "jobs/out/hero.glb"};
    recipe.motions = {{"walk", {{"speed", "2"}}, {{"Hips", "pelvis", "-"}}}, {to_utf8(folder / "jobs/a+loop.bvh")}};
    recipe.options = {{"attach", "Hat=Head"}, {"attach", "Axe=LeftHand"}, {"root", "false"}, {"template", "bird"}};
    recipe.edits = RigOptions{.markers = {{"Head", {0, 1.5F, 0.1F}}}, .corrections = {.accept = true}};
    std::vector<Recipe> cast{recipe, recipe};
    cast[1].options.erase("root");
    const std::string text = recipes_to_json(cast, folder.write("jobs/cast.json", ""));
    EXPECT_TRUE(contains(text, "\"input\": \"../art/hé.obj\""));
    EXPECT_EQ(text.find("bird"), text.rfind("bird")) << "what all share is written once";

    const RecipeFile file = load_recipes(folder.write("jobs/cast.json", text));
    EXPECT_EQ(file.warnings, Warnings());
    EXPECT_EQ(file.recipes.at(0).options, recipe.options);
    EXPECT_EQ(file.recipes.at(1).options, cast[1].options);
    EXPECT_EQ(file.recipes.at(1).motions.at(0), recipe.motions[0]);
    EXPECT_EQ(file.recipes.at(1).edits.value().markers, recipe.edits->markers);
    EXPECT_EQ(recipes_to_json(file.recipes, folder / "jobs/cast.json"), text);
}

TEST(RecipeFile, AMistakeIsNamedWithItsPlace) {
    const auto complaint = [](const char* json) { return error_of([&] { (void)recipes_from_json(json, "r.json"); }); };
    EXPECT_TRUE(contains(complaint(R"({"input": "a.obj", "height": -1})"), "r.json: height: \"-1\" is not a number"));
    EXPECT_TRUE(contains(complaint(R"({"cast": [{"input": "a.obj"}, {}]})"), "cast[1]: a recipe needs an \"input\""));
    EXPECT_TRUE(contains(complaint(R"({"input": "a.obj", "motions": [{"source": "run", "speed": {}}]})"),
                         "motions[0].speed: must be"));
    EXPECT_TRUE(contains(complaint(R"({"input": "a.obj", "task": "bake"})"), "task: must be convert"));
    EXPECT_TRUE(contains(complaint(R"({"format": "sinew-recipe", "version": 99})"), "update Sinew"));
    EXPECT_TRUE(contains(complaint("[]"), "must be an object"));
}

} // namespace
} // namespace sinew::test
