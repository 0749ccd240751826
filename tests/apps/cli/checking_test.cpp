#include "motion/retargeting/bodies.h"
#include <sinew/json.h>

#include <sinew/formats.h>

#include <algorithm>

namespace sinew::test {
namespace {

class Checking : public testing::Test {
protected:
    Checking() {
        std::filesystem::create_directory(scratch / "in");
        Scene scene = biped();
        save(scene, good);
        scene.clips = {{"<script>&", {{0, Property::translation, Interpolation::linear, {0}, {0, -1, 0}}}}};
        save(scene, sunk);
    }

    const Scratch scratch;
    const std::filesystem::path good = scratch / "in/good.glb";
    const std::filesystem::path sunk = scratch / "in/sunk.glb";
    const std::filesystem::path out = scratch / "out.glb";
};

TEST_F(Checking, OneFileGetsOneLineOfJson) {
    const CommandResult result = run_sinew({"animate", good, "walk", "punch+loop", "--rename-clip", "punch=jab",
                                            "--template", "humanoid", "-o", out, "--json"});
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(std::ranges::count(result.output, '\n'), 1);
    const JsonDocument line(result.output, "line");
    EXPECT_EQ(line.root()["status"].text(), "written");
    EXPECT_EQ(line.root()["warning_kinds"].size(), line.root()["warnings"].size());
    EXPECT_EQ(line.root()["warning_kinds"].at(0).text(), "unused");
    const Json quality = line.root()["quality"];
    EXPECT_GT(quality["confidence"].number(0), 0.8F);
    EXPECT_GT(quality["clips"].at(0)["speed"].number(0), 0.5F);
    EXPECT_EQ(quality["clips"].at(1)["name"].text(), "jab");
    EXPECT_TRUE(quality["clips"].at(1)["loops"].boolean(false));
}

TEST_F(Checking, StrictLeavesTheOldOutputAloneAndSaysWhy) {
    scratch.write("out.glb", "old");
    const CommandResult result = run_sinew({"convert", sunk, "--split-clips", "-o", out, "--strict", "--json"});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(scratch.read("out.glb"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 2);
    const JsonDocument line(result.output, "line");
    EXPECT_EQ(line.root()["status"].text(), "failed");
    EXPECT_EQ(line.root()["warning_kinds"].at(0).text(), "unsure");
    EXPECT_NEAR(line.root()["quality"]["clips"].at(0)["floor_penetration"].number(0), 1, 0.01F);
    EXPECT_EQ(run_sinew({"convert", good, "-o", out, "--strict"}).status, 0);
}

TEST_F(Checking, AClipThatAnimateMakesIsDoubtedUnasked) {
    const CommandResult result = run_sinew({"animate", good, sunk, "-o", out});
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(contains(result.errors, "into the floor [unsure]"));
}

TEST_F(Checking, TheReportHasTheWorstFirstAndNamesAsText) {
    scratch.write("in/unread.obj", "f 1 2 3\n");
    EXPECT_EQ(run_sinew({"convert", good, "--out-dir", scratch / "out"}).status, 0); // It is then up to date.
    EXPECT_EQ(
        run_sinew({"convert", scratch / "in", "--out-dir", scratch / "out", "--report", scratch / "out/r.html"}).status,
        1);
    const std::string page = scratch.read("out/r.html");
    EXPECT_LT(page.find("unread.obj"), page.find("sunk.glb"));
    EXPECT_LT(page.find("sunk.glb"), page.find("good.glb"));
    EXPECT_TRUE(contains(page.substr(page.find("good.glb")), "data:image/png;base64,iVBORw0KGgo"));
    EXPECT_TRUE(contains(page, "&#60;script&#62;&#38;"));
    EXPECT_FALSE(contains(page, "<script"));
}

TEST_F(Checking, EachOfABatchGetsAPreviewUnlessItIsUpToDate) {
    const auto run = [&](const char* preview) {
        return run_sinew({"animate", good, "--motion", "walk+trim=0:0.08", "--out-dir", scratch / "out", "--preview",
                          scratch / preview});
    };
    EXPECT_EQ(run("one.gif").status, 2);
    EXPECT_TRUE(contains(run("films").output, "1 written"));
    EXPECT_TRUE(scratch.read("films/good.gif").starts_with("GIF89a"));
    EXPECT_TRUE(contains(run("films").output, "1 up to date"));
    EXPECT_TRUE(contains(run("films/{}_walk.webp").output, "1 written"));
    EXPECT_TRUE(scratch.read("films/good_walk.webp").starts_with("RIFF"));
}

} // namespace
} // namespace sinew::test
