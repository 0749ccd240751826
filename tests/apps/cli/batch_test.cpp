#include "platform/json.h"
#include "support/scratch.h"

#include <sinew/formats.h>

namespace sinew::test {
namespace {

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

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
    EXPECT_EQ(run_sinew(call).output, "2 written, 1 up to date, 0 failed\n");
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
