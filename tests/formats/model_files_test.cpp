#include "formats/model_files.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/error.h>
#include <sinew/files.h>

#include <algorithm>

namespace sinew::test {
namespace {

TEST(ModelInput, PeeksGiveTheFilesBytesInAnyOrder) {
    Dice dice(1);
    std::vector<std::uint8_t> bytes(300'000);
    std::ranges::generate(bytes, [&] { return dice.below(256); });
    const Scratch folder;
    write_file(folder / "a.glb", bytes);
    for (const int streams : {1, 3, 9}) {
        ModelInput input(folder / "a.glb");
        std::vector<std::size_t> offsets(streams);
        std::ranges::generate(offsets, [&] { return dice.below(150'000); });
        for (int turn = 0; turn < 100; ++turn) {
            std::size_t& offset = offsets[turn % streams];
            const std::size_t count = dice.below(1500);
            ASSERT_TRUE(std::ranges::equal(input.peek(offset, count), std::span(bytes).subspan(offset, count)));
            offset += count;
        }
        EXPECT_EQ(input.peek(bytes.size() - 1, 1)[0], bytes.back());
        EXPECT_THROW((void)input.peek(bytes.size() - 1, 2), Error);
    }
}

} // namespace
} // namespace sinew::test
