// Every file in findings/ once made Sinew fail. The sanitize preset runs this under the sanitizers that found them.
#include "fuzz/exercise.h"
#include "support/scratch.h"

#include <sinew/files.h>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;

TEST(Findings, NoneFailsAgain) {
    int replayed = 0;
    for (const fs::directory_entry& finding : fs::directory_iterator(to_path(SINEW_FINDINGS))) {
        const Scratch scratch;
        const fs::path input = scratch.folder() / finding.path().filename();
        fs::copy_file(finding.path(), input);
        EXPECT_NO_THROW(exercise(input)) << input.filename();
        ++replayed;
    }
    EXPECT_GT(replayed, 0);
}

} // namespace
} // namespace sinew::test
