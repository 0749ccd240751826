#include "support/scenes.h"
#include "support/scratch.h"
#include <sinew/json.h>

#include <sinew/formats.h>

#include <fmt/format.h>

namespace sinew::test {
namespace {

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

TEST(ManyFiles, ASavedCastIsMadeAgainAfterItsFolderHasMoved) {
    const Scratch folder;
    folder.write("a/in/x.obj", triangle);
    folder.write("a/in/y.obj", triangle);
    ASSERT_EQ(run_sinew({"convert", folder / "a/in", "--out-dir", folder / "a/out", "--scale", "2", "--save-recipe",
                         folder / "a/cast.json"})
                  .status,
              0);
    const std::string first = folder.read("a/out/y.glb");
    std::filesystem::rename(folder / "a", folder / "b");
    std::filesystem::remove(folder / "b/out/y.glb");
    EXPECT_EQ(run_sinew({"make", folder / "b/cast.json"}).output, "1 written, 1 up to date, 0 failed\n");
    EXPECT_EQ(folder.read("b/out/y.glb"), first);
}

TEST(ManyFiles, AFolderIsConvertedPastABadFileAndOnlyOnce) {
    const Scratch folder;
    const auto changed = folder.write("in/a.obj", triangle);
    folder.write("in/bad.obj", "f 1 2 3\n");
    folder.write("in/deep/b.obj", triangle);
    folder.write("in/notes.txt", "no model");
    const std::vector<std::filesystem::path> call{"convert",         folder / "in", "--out-dir",
                                                  folder / "in/out", "--jobs",      "2"};
    const CommandResult first = run_sinew(call);
    EXPECT_EQ(first.status, 1);
    EXPECT_EQ(first.output, "2 written, 0 up to date, 1 failed\n");
    EXPECT_TRUE(contains(first.errors, "bad.obj:1"));
    EXPECT_EQ(load(folder / "in/out/deep/b.glb").meshes.size(), 1U);

    folder.write("in/bad.obj", triangle);
    std::filesystem::last_write_time(changed, std::filesystem::last_write_time(changed) + std::chrono::hours(1));
    EXPECT_EQ(run_sinew(call).output, "1 written, 2 up to date, 0 failed\n"); // A new date is no change.
}

TEST(ManyFiles, AnOutputIsUpToDateExactlyWhileItsFilesAndOptionsAreTheSame) {
    const Scratch folder;
    const auto write_old = [&](const std::string& name, const std::string& text) {
        std::filesystem::last_write_time(folder.write(name, text), std::filesystem::last_write_time(folder.folder()) -
                                                                       std::chrono::hours(text.back()));
    };
    // The input's folder, its width, its library's colour, its texture (0 is none), and an option.
    std::array<int, 5> state{};
    std::optional<std::array<int, 5>> made;
    Dice dice(1);
    for (int step = 0; step < 40; ++step) {
        state[dice.below(5)] = dice.below(2);
        const auto [place, width, colour, texture, option] = state;
        const std::string in = fmt::format("in{}/", place);
        write_old(in + "a.obj",
                  fmt::format("mtllib a.mtl\nv 0 0 0\nv {} 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n#{}",
                              width + 1, width));
        write_old(in + "a.mtl", fmt::format("newmtl m\nmap_Kd a.pgm\nKd 0.5 0 {}", colour));
        write_old(in + "a.pgm", "P5 1 1 255 A");
        if (texture == 0) {
            std::filesystem::remove(folder / (in + "a.pgm"));
        }
        if (const char* output = dice.below(2) == 0 ? "out/a.gltf" : "out/a.bin"; dice.below(8) == 0) {
            std::filesystem::remove(folder / output);
            made.reset();
        }
        const CommandResult result =
            run_sinew({"convert", folder / in, "--out-dir", folder / "out", "--to", "gltf", "--no-plugins",
                       option == 0 ? "--centre" : "--no-centre", "--jobs", std::to_string(1 + step)});
        ASSERT_TRUE(contains(result.output, made == state ? "0 written, 1 up" : "1 written, 0 up")) << step;
        made = state;
    }
}

TEST(ManyFiles, ItsOwnOutputsAreNoInputs) {
    const Scratch folder;
    folder.write("a.obj", triangle);
    std::vector<std::filesystem::path> call{"convert", folder.folder(), "--out-dir", folder.folder(), "--lod", "1"};
    EXPECT_TRUE(contains(run_sinew(call).output, "1 written, 0 up to date"));
    const FolderContent once = folder.content();
    EXPECT_EQ(run_sinew(call).output, "0 written, 1 up to date, 0 failed\n");
    EXPECT_TRUE(folder.content() == once);
    call[3] = folder / "other";
    EXPECT_TRUE(contains(run_sinew(call).output, "1 written, 0 up to date"));
}

TEST(ManyFiles, AStrangerInTheFolderIsReplacedOnlyByForce) {
    const Scratch folder;
    folder.write("out/a.glb", "made by hand");
    std::vector<std::filesystem::path> call{"convert", folder.write("a.obj", triangle), "--out-dir", folder / "out"};
    EXPECT_TRUE(contains(run_sinew(call).errors, "a.glb: is not replaced"));
    EXPECT_EQ(folder.read("out/a.glb"), "made by hand");
    call.emplace_back("--force");
    EXPECT_EQ(run_sinew(call).status, 0);
    EXPECT_TRUE(folder.read("out/a.glb").starts_with("glTF"));
}

TEST(ManyFiles, EachGetsALineOfJson) {
    const Scratch folder;
    const auto model = folder.write("a.obj", "mtllib gone.mtl\n" + std::string(triangle));
    const std::string lines = run_sinew({"convert", model, folder / "a.stl", "--out-dir", folder / "out", "--to",
                                         "gltf", "--jobs", "1", "--json"})
                                  .output;
    const JsonDocument good(lines.substr(0, lines.find('\n')), "first");
    const JsonDocument bad(lines.substr(lines.find('\n')), "second");
    EXPECT_EQ(good.root()["status"].text(), "written");
    EXPECT_TRUE(contains(good.root()["output"].text(), "a.obj.gltf"));
    EXPECT_TRUE(contains(good.root()["warnings"].at(0).text(), "gone.mtl"));
    EXPECT_EQ(bad.root()["status"].text(), "failed");
    EXPECT_TRUE(contains(bad.root()["error"].text(), "no such file"));
}

TEST(ManyFiles, NoOutputReplacesAnInput) {
    const Scratch folder;
    const auto model = folder.write("a.obj", triangle);
    const CommandResult result = run_sinew({"convert", model, "--out-dir", folder.folder(), "--to", "obj", "--force"});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.errors, "would replace the input"));
    EXPECT_EQ(folder.read("a.obj"), triangle);
}

} // namespace
} // namespace sinew::test
