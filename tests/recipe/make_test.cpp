#include "rigging/fitting/figures.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/batch.h>

namespace sinew::test {
namespace {

std::vector<std::uint8_t> file_of(const Scene& scene, const char* name) {
    std::vector<std::uint8_t> bytes;
    save(scene, bytes, name);
    return bytes;
}

std::vector<Status> statuses(const std::vector<Recipe>& cast) {
    std::vector<Status> all;
    for (const Outcome& outcome : make_all(cast)) {
        all.push_back(outcome.status);
    }
    return all;
}

TEST(Make, InMemoryItWritesTheBytesThatItWritesOnDisk) {
    const Scratch folder;
    const Files files{{"dog.glb", file_of(dog().scene(), "dog.glb")}};
    save(dog().scene(), folder / "dog.glb");
    Recipe recipe{"dog.glb", {{"walk", {{"name", "amble"}}}}, "out.glb", {{"height", "0.5"}, {"lod", "0.5"}}};
    const Outcome made = make(recipe, files);
    ASSERT_EQ(made.files.size(), 2U);
    EXPECT_EQ(load(made.files.at("out.glb"), "out.glb").clips.at(0).name, "amble");

    recipe.input = folder / "dog.glb";
    recipe.output = folder / "out.glb";
    EXPECT_EQ(make(recipe).results, made.results);
    for (const auto& [name, bytes] : made.files) {
        EXPECT_TRUE(folder.read(name) == std::string(bytes.begin(), bytes.end())) << name;
    }
}

TEST(Make, ACacheSparesUnchangedStepsAndNoticesAChangedFile) {
    const Scratch folder;
    save(dog().scene(), folder / "dog.glb");
    bool fitted = false;
    MakeOptions options{.cache = std::make_shared<StepCache>()};
    options.progress = [&fitted](std::string_view stage, float /*done*/) {
        fitted = fitted || stage == "finding the limbs";
        return true;
    };
    Recipe recipe{folder / "dog.glb", {{"walk"}}};
    const auto fits = [&] {
        fitted = false;
        return !assemble(recipe, options).scene.clips.empty() && fitted;
    };
    EXPECT_TRUE(fits());
    recipe.motions = {{"walk", {{"speed", "2"}}}};
    recipe.options = {{"for", "godot"}};
    EXPECT_FALSE(fits());
    const Assembly quick = assemble(recipe, options);
    EXPECT_NEAR(duration(quick.scene.clips.at(0)), quick.clips.at(0).seconds / 2, 0.04F);
    save(dog(false).scene(), folder / "dog.glb");
    EXPECT_TRUE(fits());
}

TEST(Make, AVrmaStartsWithTheNewClipSincePlayersTakeTheFirst) {
    const Files files{{"a.glb", file_of(builtin_motion("walk"), "a.glb")}};
    const Outcome made = make({"a.glb", {{"hit"}}, "out.vrma"}, files);
    const Scene written = load(made.files.at("out.vrma"), "out.vrma");
    ASSERT_EQ(written.clips.size(), 2U);
    EXPECT_EQ(written.clips[0].name, "hit");
}

TEST(Make, InMemoryItReadsNoDisk) {
    const Scratch folder;
    save(bending_tube(3, 2), folder / "tube.glb");
    const Recipe recipe{.input = folder / "tube.glb", .output = "out.glb", .task = Task::convert};
    EXPECT_TRUE(contains(error_of([&] { make(recipe, Files()); }), "not among the files"));
}

TEST(Make, ACancelledJobLeavesNothing) {
    const Scratch folder;
    save(dog().scene(), folder / "dog.glb");
    const FolderContent before = folder.content();
    const MakeOptions stops{.progress = [](std::string_view stage, float /*done*/) { return stage == "reading"; }};
    EXPECT_TRUE(contains(error_of([&] {
                             make({folder / "dog.glb", {{"walk"}}, folder / "out.glb"}, stops);
                         }),
                         "cancel"));
    EXPECT_EQ(folder.content(), before);
}

TEST(Make, OfACastOnlyWhatHasChangedIsMadeAgain) {
    const Scratch folder;
    std::vector<Recipe> cast;
    for (const std::string name : {"a.glb", "b.glb"}) {
        save(bending_tube(3, 2), folder / name);
        cast.push_back({.input = folder / name, .output = folder / ("out/" + name), .task = Task::convert});
    }
    folder.write("out/a.glb", "named by the recipe, so it may be replaced");
    EXPECT_EQ(statuses(cast), (std::vector{Status::written, Status::written}));
    EXPECT_EQ(statuses(cast), (std::vector{Status::skipped, Status::skipped}));
    cast[0].options = {{"scale", "2"}};
    EXPECT_EQ(statuses(cast), (std::vector{Status::written, Status::skipped}));
    save(bending_tube(4, 2), folder / "b.glb");
    EXPECT_EQ(statuses(cast), (std::vector{Status::skipped, Status::written}));
    std::filesystem::remove(folder / "a.glb");
    std::filesystem::remove(folder / "out/b.glb");
    EXPECT_EQ(statuses(cast), (std::vector{Status::failed, Status::written}));
}

TEST(Make, NoRecipeOfACastMayReplaceAnInput) {
    const Scratch folder;
    save(bending_tube(3, 2), folder / "a.glb");
    const FolderContent before = folder.content();
    const std::vector<Recipe> cast{
        {.input = folder / "a.glb", .output = folder / "a.glb", .options = {{"scale", "2"}}}};
    EXPECT_TRUE(contains(error_of([&] { make_all(cast); }), "a.glb"));
    EXPECT_EQ(folder.content(), before);
}

} // namespace
} // namespace sinew::test
