#include "platform/neighbours.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/files.h>
#include <sinew/output_set.h>

#include <fmt/format.h>

namespace sinew::test {
namespace {

/// Writes old files under about half of `count` names, and returns what the folder then holds.
FolderContent with_old_files(const Scratch& folder, int count, Dice& dice) {
    for (int i = 0; i < count; ++i) {
        if (dice.below(2) == 0) {
            folder.write(std::to_string(i), fmt::format("old {}", i));
        }
    }
    return folder.content();
}

TEST(OutputSet, ReplacesEveryFileOrNoneWhicheverOneFails) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Dice dice(seed);
        const Scratch folder;
        const int count = 1 + dice.below(6);
        const int failing = dice.below(count + 1); // None, where it is `count`.
        FolderContent wanted = with_old_files(folder, count, dice);
        {
            OutputSet outputs(folder / "0");
            for (int i = 0; i < count; ++i) {
                write_file(folder / std::to_string(i), "new");
                if (failing == count) {
                    wanted[std::to_string(i)] = "new";
                }
            }
            if (failing < count) { // No file can be renamed over a folder.
                std::filesystem::remove(folder / std::to_string(failing));
                std::filesystem::create_directory(folder / std::to_string(failing));
                wanted.erase(std::to_string(failing));
            }
            EXPECT_TRUE(contains(error_of([&] { outputs.commit(); }), failing < count ? "cannot write" : "no error"));
        }
        EXPECT_EQ(folder.content(), wanted) << seed;
    }
}

TEST(OutputSet, OneWithinAnotherWaitsForIt) {
    const Scratch folder;
    {
        const OutputSet outer(folder / "a");
        OutputSet inner(folder / "b");
        write_file(folder / "b", "new");
        inner.commit();
    }
    EXPECT_EQ(folder.content(), FolderContent());
}

TEST(OutputSet, AnInterruptionDeletesAnyNumberOfFilesAndTheirNewFolders) {
    const Scratch folder;
    const UnfinishedPath outer(folder / "new");
    const UnfinishedPath inner(folder / "new/frames");
    std::filesystem::create_directories(inner.path());
    const OutputSet outputs(inner.path() / "0");
    for (int i = 0; i < 1100; ++i) {
        write_file(inner.path() / std::to_string(i), "");
    }
    OutputFile::discard_all();
    EXPECT_TRUE(std::filesystem::is_empty(folder.folder()));
}

TEST(OutputSet, ProvesOnlyWhatItWroteUnnamedAndIsUnchangedEvenAfterAMove) {
    const Scratch folder;
    std::filesystem::create_directory(folder / "old");
    for (const char* name : {"old/100%25 판", "old/edited"}) { // The second job must remember the first one's file.
        OutputSet outputs(folder / "old/a");
        outputs.add_unnamed(folder / name);
        write_file(folder / name, "one");
        write_file(folder / "old/a", "one");
        outputs.commit();
    }
    const auto time = std::filesystem::last_write_time(folder / "old/edited");
    std::filesystem::last_write_time(folder.write("old/edited", "two"), time);
    std::filesystem::rename(folder / "old", folder / "new");
    EXPECT_FALSE(OutputSet(folder / "new/b").may_replace(folder / "new/100%25 판"));
    OutputSet outputs(folder / "new/a");
    EXPECT_TRUE(outputs.may_replace(folder / "new/100%25 판"));
    EXPECT_TRUE(outputs.may_replace(folder / "new/free"));
    EXPECT_FALSE(outputs.may_replace(folder / "new/edited"));
    EXPECT_FALSE(outputs.may_replace(folder / "new/a"));
}

TEST(Neighbours, AreFoundHoweverTheySpellAName) {
    const Scratch folder;
    const std::set<std::filesystem::path> users{
        real_path(folder.write("a.mtl", "map_Kd -bm 1 Old \u00D6ak.PNG\n")),
        real_path(folder.write("b.gltf", R"({"uri": "./old%20%C3%96ak.png"})")),
        real_path(folder.write("c.gltf", R"({"uri": "old \u00d6ak.png"})")),
        real_path(folder.write("d.fbx", std::string("S\x20\0\0\0", 5) + "C:\\art\\old \u00D6ak.tgaS")),
        real_path(folder.write("e.ply", std::string((1U << 20U) - 6, '\n') + "old \u00D6ak.png"))};
    folder.write("f.mtl", "map_Kd bold \u00D6ak.png\nmap_d old \u00D6ak_2.png\n");
    folder.write("notes.txt", "old \u00D6ak.png");
    EXPECT_EQ(Neighbours().naming(folder / "old \u00D6ak.png"), users);
}

} // namespace
} // namespace sinew::test
