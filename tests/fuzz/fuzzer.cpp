// The libFuzzer target. SINEW_FUZZ_FILE names the scratch file, whose extension picks the reader.
#include "fuzz/exercise.h"

#include <sinew/files.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives these names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

namespace {

/// Changing bytes at random seldom makes a number that is both well formed and extreme.
void replace_number(std::string& text, std::minstd_rand& dice) {
    constexpr std::array numbers{
        "0",     "1",      "2",     "3",          "-1",         "0.5",         "-0.7",
        "255",   "65535",  "65536", "2147483647", "4294967295", "-2147483648", "9223372036854775807",
        "1e-30", "1e-45",  "1e9",   "1e19",       "3e38",       "-3e38",       "1e300",
        "nan",   "100000", "90"};
    const std::size_t first = text.find_first_of("-0123456789", dice() % text.size());
    if (first != std::string::npos) {
        const std::size_t start = text.find_last_not_of("-0123456789.", first) + 1;
        text.replace(start, text.find_first_not_of("-0123456789.", first) - start, numbers[dice() % numbers.size()]);
    }
}

/// Copies a line to another place, or drops it.
void move_line(std::string& text, std::minstd_rand& dice) {
    const auto line_start = [&] { return text.rfind('\n', dice() % text.size()) + 1; };
    const std::size_t start = line_start();
    const std::size_t length = std::min(text.find('\n', start), text.size()) + 1 - start;
    if (dice() % 2 == 0) {
        text.insert(line_start(), text.substr(start, length));
    } else {
        text.erase(start, length);
    }
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
    std::minstd_rand dice(seed);
    const unsigned pick = dice() % 8;
    if (size == 0 || pick >= 4 || std::count(bytes, bytes + size, 0) > 0) {
        return LLVMFuzzerMutate(bytes, size, most);
    }
    std::string text(bytes, bytes + size);
    (pick == 0 ? move_line : replace_number)(text, dice);
    return static_cast<std::size_t>(std::copy_n(text.begin(), std::min(most, text.size()), bytes) - bytes);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const std::filesystem::path input = std::getenv("SINEW_FUZZ_FILE");
    sinew::write_file(input, std::span(bytes, size));
    sinew::test::exercise(input);
    return 0;
}
// NOLINTEND(readability-identifier-naming)
