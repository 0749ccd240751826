// An exporter's lines have few layouts: they differ in their digits, and seldom in where those stand. So each layout is
// worked out once, and any line that fits a known one is checked and converted whole, with no branch on its text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace sinew::obj {

/// Of a plain v, vt or vn line, or of a triangle or a quad.
struct alignas(32) LineLayout {
    static constexpr std::size_t longest = 96; ///< Bytes, with the line feed.
    static constexpr std::size_t most_numbers = 6;
    static constexpr std::size_t most_indices = 12;

    /// A line fits if each of its bytes is from `least` to `least + spread`.
    std::array<std::uint8_t, longest> least{};
    std::array<std::uint8_t, longest> spread{};
    /// For each number, the 16 places after its offset from which its digits come. For each index, a mask of its digits
    /// in the 8 bytes after its offset. A corner always has three indices.
    std::array<std::uint8_t, 96> digits{};
    std::array<std::int8_t, most_indices> offsets{};
    std::array<double, most_numbers> divisors{}; ///< With the number's sign.
    char kind = 0;                               ///< 'f', or else the keyword's second character.
    std::uint8_t size = 0;                       ///< Corners or numbers.
};

/// What some consecutive lines hold.
struct LineBatch {
    static constexpr std::size_t most_lines = 64;

    /// Lines of one kind and size.
    struct Run {
        char kind;
        std::uint8_t size;
        std::uint16_t lines;
    };

    std::size_t run_count = 0;
    std::array<Run, most_lines> runs;
    std::array<float, LineLayout::most_numbers * most_lines> numbers;
    std::array<std::uint32_t, LineLayout::most_indices * most_lines> indices; ///< As in a `Corner`.
};

class LineLayouts {
public:
    /// So many bytes before a line, and after the text, must be readable.
    static constexpr std::size_t bytes_before = 8;
    static constexpr std::size_t bytes_after = 192;

    /// Before reading any of a text.
    void start(std::string_view text);

    /// Reads whole lines from `at` while they fit, and returns where it stopped. It learns the first one's layout if
    /// need be, and rests where few lines are alike.
    [[nodiscard]] const char* read(const char* at, LineBatch& batch);

    /// What the kernel needs.
    struct Table {
        static constexpr unsigned slot_bits = 12;
        std::array<std::uint16_t, 1U << slot_bits> slots{};
        std::vector<LineLayout> layouts{1}; ///< The first fits no line.
        std::size_t last_slot = 0;          ///< That of the line at which reading stopped.
        std::string_view text;
        std::vector<std::uint64_t> feeds; ///< A bit for each byte of `text` and after it, set at a line feed.
        std::vector<std::uint64_t> marks; ///< Likewise, at each character that sorts before the digits.
    };

private:
    Table table_;
    std::int64_t credit_ = 0; ///< The lines that fitted, less what the misses have cost.
    int resting_lines_ = 0;
};

/// `LineLayouts::read` for the known layouts alone.
[[nodiscard]] const char* read_known_lines(const char* at, LineLayouts::Table& table, LineBatch& batch);

/// Fills the table's `feeds` and `marks`, which have their size.
void find_marks(LineLayouts::Table& table);

} // namespace sinew::obj
