#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/parallel.h"
#include "platform/unicode.h"
#include "support/scratch.h"

#include <sinew/files.h>

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace sinew::test {
namespace {

std::ptrdiff_t entries(const Scratch& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.folder()), {});
}

TEST(OutputFile, LeavesTheOldFileAndNoLitterUntilCommitted) {
    const Scratch folder;
    const auto path = folder.write("모델.txt", "old");
    {
        OutputFile abandoned(path);
        abandoned.write("half");
    }
    EXPECT_EQ(folder.read("모델.txt"), "old");
    EXPECT_EQ(entries(folder), 1);
    write_file(path, "new");
    EXPECT_EQ(folder.read("모델.txt"), "new");
    EXPECT_EQ(entries(folder), 1);
}

TEST(OutputFile, DiscardAllRemovesWhatIsUnfinished) {
    const Scratch folder;
    OutputFile file(folder / "a.glb");
    file.write("half");
    EXPECT_EQ(entries(folder), 1);
    OutputFile::discard_all();
    file.close(); // As the program's end would. Windows lists a deleted file until then.
    EXPECT_EQ(entries(folder), 0);
}

TEST(OutputFile, SaysWhyItCannotWrite) {
    const Scratch folder;
    EXPECT_TRUE(contains(error_of([&] { write_file(folder / "gone/a.glb", "x"); }), "its folder does not exist"));
    EXPECT_TRUE(contains(error_of([&] { write_file(folder.folder(), "x"); }), "it is a folder"));
}

TEST(InputFile, OpensOnlyRegularFiles) {
    const Scratch folder;
    EXPECT_TRUE(contains(error_of([&] { (void)read_file(folder / "a.obj"); }), "a.obj: no such file"));
    EXPECT_TRUE(contains(error_of([&] { (void)read_file(folder.folder()); }), "is a folder"));
#ifndef _WIN32
    ASSERT_EQ(mkfifo((folder / "pipe.obj").c_str(), 0600), 0);
    EXPECT_TRUE(contains(error_of([&] { (void)read_file(folder / "pipe.obj"); }), "a device or a pipe"));
#endif
}

TEST(Text, EveryEncodingBecomesUtf8) {
    using Bytes = std::vector<std::uint8_t>;
    EXPECT_EQ(decode_text(Bytes{0xEF, 0xBB, 0xBF, 'v'}), "v");
    EXPECT_EQ(decode_text(Bytes{0xFF, 0xFE, 'v', 0, 0xAC, 0x20, 0x3D, 0xD8, 0x00, 0xDE}), "v€😀");
    EXPECT_EQ(decode_text(Bytes{0, 'v', 0, 't'}), "vt");
    EXPECT_EQ(valid_utf8("B\xE4r 판"), "Bär 판");
    EXPECT_EQ(valid_utf8("\xED\xA0\x80"), "\u00ED\u00A0\u0080");
}

TEST(ParallelFor, CoversEachItemOnce) {
    std::vector<int> visits(1000);
    parallel_for(visits.size(), 7, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            ++visits[i];
        }
    });
    EXPECT_EQ(visits, std::vector<int>(1000, 1));
}

TEST(ParallelFor, RethrowsTheEarliestFailure) {
    const auto fail_from_five = [](std::size_t begin, std::size_t) {
        if (begin >= 5) {
            fail(ErrorKind::failed, "item {}", begin);
        }
    };
    EXPECT_EQ(error_of([&] { parallel_for(100, 1, fail_from_five); }), "item 5");
}

} // namespace
} // namespace sinew::test
