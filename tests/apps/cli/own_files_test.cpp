// No command destroys a file of the user's that it was not told to replace.
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/files.h>
#include <sinew/formats.h>
#include <sinew/image.h>

#include <fmt/format.h>

namespace sinew::test {
namespace {

using Call = std::vector<std::filesystem::path>;

class UsersFiles : public testing::Test {
protected:
    void picture(std::string_view name, std::uint8_t red) const {
        const std::vector<std::uint8_t> png = encode_png({1, 1, {red, 0, 0, 255}});
        folder.write(name, {reinterpret_cast<const char*>(png.data()), png.size()});
    }

    /// NAME.obj, whose NAME.mtl names `texture`.
    std::filesystem::path panel(const std::string& name, const std::string& texture, std::uint8_t red,
                                int width = 1) const {
        picture(texture, red);
        folder.write(name + ".mtl", fmt::format("newmtl m\nmap_Kd {}\n", texture));
        return folder.write(name + ".obj", fmt::format("mtllib {}.mtl\nv 0 0 0\nv {} 0 0\nv 0 1 0\nvt 0 0\nusemtl m\n"
                                                       "f 1/1 2/1 3/1\n",
                                                       name, width));
    }

    [[nodiscard]] FolderContent files() const { return folder.content(); }

    [[nodiscard]] int red_of(std::string_view model) const { return decode(load(folder / model).images.at(0)).rgba[0]; }

    void expect_refused(const Call& call, int status, std::string_view message) const {
        const auto before = files();
        const CommandResult result = run_sinew(call);
        EXPECT_EQ(result.status, status);
        EXPECT_TRUE(contains(result.errors, message));
        EXPECT_TRUE(files() == before);
    }

    void convert(std::string_view from, std::string_view to) const {
        const CommandResult result = run_sinew({"convert", folder / from, "-o", folder / to});
        EXPECT_EQ(result.status, 0) << result.errors;
    }

    const Scratch folder;
};

TEST_F(UsersFiles, APictureDoesNotReplaceATexture) {
    const auto prop = panel("prop", "prop.png", 200);
    expect_refused({"render", prop, "-o", folder / "prop.png"}, 1, "would replace a file that");
    expect_refused({"render", prop, "-o", folder / "./prop.png"}, 1, "would replace a file that");
#ifndef _WIN32
    std::filesystem::create_symlink("prop.png", folder / "link.png");
    expect_refused({"render", prop, "-o", folder / "link.png"}, 1, "would replace a file that");
#endif
}

TEST_F(UsersFiles, NorThatOfAnotherModelInTheBatch) {
    const auto first = panel("first", "bark.png", 1);
    const auto second = panel("second", "first.png", 2);
    expect_refused({"render", first, second, "--out-dir", folder.folder(), "--force"}, 2, "second.obj uses");
    expect_refused({"render", first, second, "--out-dir", folder.folder()}, 2, "second.obj uses");
}

TEST_F(UsersFiles, EveryNamedOutputIsCheckedBeforeAnyWork) {
    const auto mesh = panel("hero", "skin.png", 1);
    const auto out = folder / "out.glb";
    const auto motion = folder.write("walk.glb", "a motion");
    expect_refused({"rig", mesh, "--save-markers", mesh, "-o", out}, 2, "--save-markers would replace the input");
    expect_refused({"rig", mesh, "--save-markers", folder / "hero.mtl", "-o", out}, 1, "hero.obj uses");
    expect_refused({"rig", mesh, "--save-markers", folder / "OUT.glb", "-o", out}, 2, "this one file");
    expect_refused({"animate", mesh, motion, "-o", motion}, 2, "the output would replace the input");
    expect_refused({"bind", mesh, "--skeleton", motion, "-o", motion}, 2, "the output would replace the input");
    expect_refused({"animate", mesh, "walk", "-o", out, "--preview", folder / "gone/a.gif"}, 1, "does not exist");
}

TEST_F(UsersFiles, AFormatThatIsOnlyReadIsRefusedAsAnOutput) {
    expect_refused({"convert", panel("leaf", "colour.png", 7), "-o", folder / "a.motion"}, 1, "cannot write .motion");
    std::vector<std::uint8_t> bytes;
    EXPECT_TRUE(contains(error_of([&] { save({}, bytes, "a.motion"); }), "cannot write .motion"));
}

TEST_F(UsersFiles, AModelIsConvertedInPlace) {
    panel("leaf", "colour.png", 7);
    convert("leaf.obj", "leaf.gltf");
    const std::size_t count = files().size();
    ASSERT_EQ(run_sinew({"convert", folder / "leaf.gltf", "--scale", "2", "-o", folder / "leaf.gltf"}).status, 0);
    EXPECT_EQ(files().size(), count);
    EXPECT_EQ(red_of("leaf.gltf"), 7);
}

TEST_F(UsersFiles, SideFilesPassStrangersByAndAreTheSameEachTime) {
    panel("source", "colour.png", 7);
    for (const char* stranger : {"leaf_colour.png", "leaf.bin", "leaf.mtl"}) {
        folder.write(stranger, "a stranger");
    }
    for (const char* output : {"leaf.gltf", "leaf.obj", "leaf.ply"}) {
        convert("source.obj", output);
        EXPECT_EQ(red_of(output), 7);
        const auto once = files();
        convert("source.obj", output);
        EXPECT_TRUE(files() == once) << output;
    }
    for (const char* stranger : {"leaf_colour.png", "leaf.bin", "leaf.mtl"}) {
        EXPECT_EQ(folder.read(stranger), "a stranger");
    }
}

TEST_F(UsersFiles, TheOldOutputsSideFilesAreReplaced) {
    panel("source", "colour.png", 7);
    convert("source.obj", "leaf.gltf");
    const std::size_t count = files().size();
    panel("source", "colour.png", 9, 2);
    convert("source.obj", "leaf.gltf");
    EXPECT_EQ(files().size(), count);
    EXPECT_EQ(red_of("leaf.gltf"), 9);
}

TEST_F(UsersFiles, ButNotATextureThatItOnlyBorrowed) {
    panel("leaf", "leaf_colour.png", 7);
    const std::size_t count = files().size();
    convert("leaf.obj", "leaf.gltf");
    EXPECT_EQ(files().size(), count + 3); // The model, its buffer and their record: the texture is the same file.
    panel("other", "colour.png", 9);
    convert("other.obj", "leaf.gltf");
    EXPECT_EQ(red_of("leaf.gltf"), 9);
    EXPECT_EQ(red_of("leaf.obj"), 7);
}

TEST_F(UsersFiles, TwoModelsOfABatchKeepTheirOwnTextures) {
    const auto tree = panel("tree", "bark_dark.png", 1);
    const auto bark = panel("tree_bark", "dark.png", 2);
    const Call call{"convert", tree, bark, "--out-dir", folder.folder(), "--to", "gltf", "--force"};
    ASSERT_EQ(run_sinew(call).status, 0);
    EXPECT_EQ(red_of("tree.gltf"), 1);
    EXPECT_EQ(red_of("tree_bark.gltf"), 2);
    const std::size_t count = files().size();
    ASSERT_EQ(run_sinew(call).status, 0);
    EXPECT_EQ(files().size(), count);
    EXPECT_EQ(red_of("tree.gltf"), 1);
}

TEST_F(UsersFiles, AWriteProtectedSideFileKeepsTheWholeOldOutput) {
    namespace fs = std::filesystem;
    panel("source", "colour.png", 7);
    convert("source.obj", "leaf.gltf");
    const auto changed = panel("source", "colour.png", 9, 2);
    fs::permissions(folder / "leaf.bin", fs::perms::owner_read);
    expect_refused({"convert", changed, "-o", folder / "leaf.gltf"}, 1,
                   "leaf.bin: cannot write: it is write-protected");
    fs::permissions(folder / "leaf.bin", fs::perms::owner_all);
}

/// Models come to share side files by being copied, and by being saved beside a texture with the same bytes.
TEST_F(UsersFiles, SavingOneModelNeverChangesAnother) {
    const auto look = [&](const std::string& name) {
        const Scene scene = load(folder / name);
        return std::tuple(red_of(name), scene.materials.at(0).roughness, scene.meshes.at(0).primitives.at(0).positions);
    };
    Dice dice(1);
    const auto any_name = [&](const std::string& extension) {
        return std::string(1, "abc"[dice.below(3)]) + extension;
    };
    panel("a", "a_colour.png", 1);
    Scene scene = load(panel("b", "b_colour.png", 2));
    std::map<std::string, decltype(look(""))> looks{{"a.obj", look("a.obj")}, {"b.obj", look("b.obj")}};
    for (int step = 0; step < 150; ++step) {
        const std::string extension = std::array{".obj", ".gltf", ".ply"}[dice.below(3)];
        const std::string name = any_name(extension);
        if (const std::string other = any_name(extension); looks.contains(other) && dice.below(3) == 0) {
            folder.write(name, folder.read(other));
        } else {
            if (looks.contains(name) && dice.below(2) == 0) {
                scene = load(folder / name);
            }
            scene.sources.resize(dice.below(2) * scene.sources.size());
            const auto red = static_cast<std::uint8_t>(dice.below(4));
            scene.images.at(0) = {"colour.png", encode_png({1, 1, {red, 0, 0, 255}}), scene.images.at(0).kept};
            scene.materials.at(0).roughness = dice.between(0.1F, 1);
            rescale(scene, dice.between(0.8F, 1.25F));
            scene.sources.resize(extension == ".ply" ? 0 : scene.sources.size()); // It has no roughness.
            save(scene, folder / name);
            ASSERT_EQ(red_of(name), red) << step;
        }
        looks[name] = look(name);
        for (const auto& [model, before] : looks) {
            ASSERT_TRUE(look(model) == before) << model << " after step " << step << " wrote " << name;
        }
    }
}

TEST_F(UsersFiles, ConvertingInPlaceLeavesSideFilesThatSinewDidNotWrite) {
    const auto leaf = panel("leaf", "leaf_colour.png", 7);
    const std::vector<std::uint8_t> png = encode_png({2, 1, std::vector<std::uint8_t>(8, 255)});
    write_file(folder / "leaf_colour.png", png);
    const FolderContent before = files();
    ASSERT_EQ(run_sinew({"convert", leaf, "--max-texture", "1", "-o", leaf}).status, 0);
    EXPECT_EQ(decode(load(leaf).images.at(0)).width, 1);
    for (const char* name : {"leaf.mtl", "leaf_colour.png"}) {
        EXPECT_EQ(folder.read(name), before.at(name));
    }
}

TEST_F(UsersFiles, InPlaceALossIsRefused) {
    const auto leaf = panel("leaf", "colour.png", 7);
    std::filesystem::remove(folder / "colour.png");
    expect_refused({"convert", leaf, "-o", leaf}, 1, "would be lost for good");
    EXPECT_TRUE(contains(error_of([&] { save(load(leaf), leaf); }), "colour.png"));
    convert("leaf.obj", "other.obj");
    const auto curve = folder.write("curve.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ncurv 0 1 1 2\n");
    expect_refused({"convert", curve, "-o", folder / "./curve.obj"}, 1, "free-form curves");
}

TEST_F(UsersFiles, LevelsAndClipsReplaceOnlyWhatSinewWrote) {
    save(bending_tube(3, 2), folder / "in.glb");
    const auto call = [&](const char* scale) {
        return Call{"convert",       folder / "in.glb", "-o", folder / "a.fbx", "--lod", "1",
                    "--split-clips", "--scale",         scale};
    };
    ASSERT_EQ(run_sinew(call("1")).status, 0);
    const FolderContent first = files();
    ASSERT_EQ(run_sinew(call("2")).status, 0);
    EXPECT_NE(folder.read("a_LOD1.fbx"), first.at("a_LOD1.fbx"));
    for (const std::string& name : {std::string("a_LOD1.fbx"), "a@" + load(folder / "in.glb").clips[0].name + ".fbx"}) {
        folder.write(name, "made by hand");
        expect_refused(call("3"), 1, name + ": is not replaced");
        std::filesystem::remove(folder / name);
    }
}

TEST_F(UsersFiles, AnUnknownMemberOfAStoredFileIsNamedAndNeverLost) {
    const auto mesh = panel("hero", "skin.png", 1);
    const auto markers = folder.write("m.json", R"({"format": "sinew-markers", "version": 2, "markers": [],
        "pieces": [{"place": [0, 0, 0], "use": "prop", "note": 1}], "hieght": 2})");
    const auto map = folder.write("j.json", R"({"format": "sinew-joint-map", "version": 1,
        "joints": [{"role": "Head"}, {"role": "Neck", "Character": "Spine"}]})");
    const auto out = folder / "out.glb";
    const std::string errors =
        run_sinew({"animate", mesh, "gone.bvh", "--markers", markers, "--map", map, "-o", out}).errors;
    for (const char* line : {R"(m.json: pieces[0]: the member "note")", R"(m.json: the member "hieght")",
                             R"(j.json: joints[1]: the member "Character")"}) {
        EXPECT_TRUE(contains(errors, line));
    }
    expect_refused({"rig", mesh, "--markers", markers, "--save-markers", markers, "-o", out}, 1, "lost for good");
}

} // namespace
} // namespace sinew::test
