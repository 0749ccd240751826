#include "platform/fail.h"
#include "platform/input_file.h"
#include "platform/parallel.h"
#include "platform/unicode.h"
#include "support/scratch.h"

#include <sinew/files.h>

#include <atomic>
#include <thread>
#include <utility>

#ifndef _WIN32
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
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

TEST(OutputFile, RefusesAWriteProtectedFile) {
    namespace fs = std::filesystem;
    const Scratch folder;
    const auto path = folder.write("a.glb", "old");
    fs::permissions(path, fs::perms::owner_read);
    EXPECT_TRUE(contains(error_of([&] { write_file(path, "new"); }), "a.glb: cannot write: it is write-protected"));
    EXPECT_EQ(folder.read("a.glb"), "old");
    fs::permissions(path, fs::perms::owner_all);
}

TEST(Paths, AreResolvedAsFarAsTheyExist) {
    const Scratch folder;
    const auto file = folder.write("art/a.obj", "");
    folder.write("artists/b.obj", "");
    EXPECT_EQ(real_path(folder / "artists/../art/new/a.glb"), real_path(file).parent_path() / "new" / "a.glb");
    EXPECT_EQ(absolute_path("x/../a.obj"), std::filesystem::current_path() / "a.obj");
    EXPECT_TRUE(lies_in(file, folder / "art"));
    EXPECT_TRUE(lies_in(file, folder / "art/"));
    EXPECT_FALSE(lies_in(folder / "artists/b.obj", folder / "art"));
    EXPECT_FALSE(lies_in(folder / "art/../artists/b.obj", folder / "art"));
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
    EXPECT_EQ(decode_text(Bytes{0xFF, 0xFE, 0x3D, 0xD8, 'v', 0, 0x00, 0xDE, 0x3D, 0xD8}), "\uFFFDv\uFFFD\uFFFD");
    EXPECT_EQ(valid_utf8("\xC0\x80\xF4\x90\xE2\x82"), "\u00C0\u0080\u00F4\u0090\u00E2\u0082");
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

class ThreeThreads : public testing::Test {
protected:
    ThreeThreads() { set_thread_count(3); }
    ~ThreeThreads() override { set_thread_count(0); }

    /// Ends only where three threads work at once. Returns how many of them had never been here before.
    static int meet() {
        std::atomic<int> arrived = 0; // MinGW's std::latch can miss its wake-up.
        std::atomic<int> newcomers = 0;
        parallel_for(3, 1, [&](std::size_t, std::size_t) {
            thread_local bool known = false;
            newcomers += std::exchange(known, true) ? 0 : 1;
            for (++arrived; arrived < 3;) {
                std::this_thread::yield();
            }
        });
        return newcomers;
    }
};

TEST_F(ThreeThreads, ServeLoopAfterLoop) {
    int newcomers = 0;
    for (int loop = 0; loop < 500; ++loop) {
        newcomers += meet();
    }
    EXPECT_LE(newcomers, 256); // An earlier test may have left more threads, and 1,000 would be two for each loop.
}

TEST_F(ThreeThreads, AreSharedBySeveralCallersAndByLoopsWithinLoops) {
    std::atomic<std::size_t> sum = 0;
    const auto add_up = [&sum] {
        for (int loop = 0; loop < 100; ++loop) {
            parallel_for(10, 1, [&](std::size_t outer, std::size_t) {
                parallel_for(2, 1, [&](std::size_t inner, std::size_t) { sum += outer + inner; });
            });
        }
    };
    std::thread other(add_up);
    add_up();
    other.join();
    EXPECT_EQ(sum, 2U * 100 * (2 * 45 + 10));
}

#if !defined(_WIN32) && !defined(__SANITIZE_THREAD__) // The thread sanitizer lets no child start threads.
TEST_F(ThreeThreads, StartAgainInAChildProcess) {
    meet();
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(meet());
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 2);
}
#endif

TEST(ParallelFor, StaysOnTheCallersThreadWhereOneIsSet) {
    set_thread_count(1);
    EXPECT_EQ(thread_count(), 1U);
    const std::thread::id caller = std::this_thread::get_id();
    parallel_for(100, 1, [&](std::size_t, std::size_t) { EXPECT_EQ(std::this_thread::get_id(), caller); });
    set_thread_count(0);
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
