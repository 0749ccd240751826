#include "excesses.h"
#include "support/scratch.h"

#include <fmt/format.h>

#include <cstdlib>

namespace sinew::test {
namespace {

TEST(Limits, AFilePastOneIsRefusedByNameInAGigabyte) {
    for (const Excess& excess : excesses()) {
        const Scratch scratch;
        excess.write(scratch / excess.file_name);
        const std::string line = capped_reading(SINEW_PROGRAM, scratch / excess.file_name);
        const int status = std::system(fmt::format("{} 2>'{}'", line, (scratch / "errors").string()).c_str());
        EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 1) << excess.file_name;
        EXPECT_TRUE(contains(scratch.read("errors"), excess.file_name));
        EXPECT_TRUE(contains(scratch.read("errors"), excess.refusal));
    }
}

} // namespace
} // namespace sinew::test
