#include "formats/obj/line_layouts.h"

#include "formats/obj/scan.h"
#include "formats/text.h"

#include <algorithm>
#include <optional>

namespace sinew::obj {
namespace {

/// Takes a word such as -1.25, of up to 15 digits, which a double holds exactly.
bool lay_out_number(std::string_view word, std::ptrdiff_t offset, LineLayout& layout) {
    constexpr std::uint8_t no_digit = 0x80;
    const bool negative = word.starts_with('-');
    word.remove_prefix(negative ? 1 : 0);
    const std::size_t point = std::min(word.find('.'), word.size());
    const std::size_t count = word.size() - (point < word.size() ? 1 : 0);
    if (layout.size == LineLayout::most_numbers || point == 0 || count > 15) {
        return false;
    }
    std::uint8_t* places = std::fill_n(&layout.digits[std::size_t{16} * layout.size], 16 - count, no_digit);
    double divisor = negative ? -1 : 1;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (i != point) {
            if (!is_digit(word[i])) {
                return false;
            }
            *places++ = static_cast<std::uint8_t>(i);
            divisor *= i > point ? 10 : 1;
        }
    }
    layout.offsets[layout.size] = static_cast<std::int8_t>(offset + (negative ? 1 : 0));
    layout.divisors[layout.size++] = divisor;
    return true;
}

/// Takes a word such as 1/2/3, 1//3 or 1. An index without digits reads as 0, which is absent.
bool lay_out_corner(std::string_view word, std::ptrdiff_t offset, LineLayout& layout) {
    if (word[0] == '/' || word[0] == '0') {
        return false;
    }
    std::size_t index = std::size_t{3} * layout.size++;
    for (const std::size_t last = index + 2; index <= last && last < LineLayout::most_indices; ++index) {
        const std::string_view digits = word.substr(0, word.find('/'));
        if (digits.size() > 8 || !std::ranges::all_of(digits, is_digit)) {
            return false;
        }
        offset += std::ssize(digits);
        layout.offsets[index] = static_cast<std::int8_t>(offset++ - 8);
        std::fill_n(layout.digits.data() + 8 * (index + 1) - digits.size(), digits.size(), 0x0F);
        if (digits.size() == word.size()) {
            return true;
        }
        word.remove_prefix(digits.size() + 1);
    }
    return false;
}

std::optional<LineLayout> layout_of(std::string_view ahead) {
    const std::size_t length = ahead.substr(0, LineLayout::longest).find('\n');
    const bool is_face = ahead.starts_with("f ");
    if (length == std::string_view::npos ||
        !(is_face || ahead.starts_with("v ") || ahead.starts_with("vt ") || ahead.starts_with("vn "))) {
        return std::nullopt;
    }
    LineLayout layout{.kind = is_face ? 'f' : ahead[1]};
    std::string_view words = ahead.substr(2, length - 2);
    for (std::string_view word = text::take_word(words); !word.empty(); word = text::take_word(words)) {
        if (!(is_face ? lay_out_corner : lay_out_number)(word, word.data() - ahead.data(), layout)) {
            return std::nullopt;
        }
    }
    if (layout.size < (layout.kind == 't' ? 2 : 3)) {
        return std::nullopt;
    }
    layout.spread.fill(0xFF);
    for (std::size_t i = 0; i <= length; ++i) {
        const char least = is_face && i > 0 && text::is_blank(ahead[i - 1]) ? '1' : '0'; // No position is 0.
        layout.least[i] = is_digit(ahead[i]) ? least : ahead[i];
        layout.spread[i] = is_digit(ahead[i]) ? '9' - least : 0;
    }
    return layout;
}

} // namespace

void LineLayouts::start(std::string_view text) {
    table_.text = text;
    table_.feeds.resize((text.size() + bytes_after) / 64);
    table_.marks.resize(table_.feeds.size());
    table_.layouts.reserve(128);
    find_marks(table_);
}

const char* LineLayouts::read(const char* at, LineBatch& batch) {
    constexpr std::int64_t miss_cost = 2; // Lines: a miss loses about what so many that fit gain.
    constexpr std::int64_t most_debt = 512;
    constexpr int rest = 256;
    constexpr std::size_t most_layouts = 2048;
    batch.run_count = 0;
    if (resting_lines_ > 0) {
        --resting_lines_;
        return at;
    }
    const char* stop = read_known_lines(at, table_, batch);
    if (stop == at) {
        credit_ -= miss_cost;
        if (const std::optional<LineLayout> layout = layout_of(table_.text.substr(at - table_.text.data()))) {
            if (table_.layouts.size() == most_layouts) {
                table_.layouts.resize(1);
                table_.slots = {};
            }
            std::uint16_t& slot = table_.slots[table_.last_slot];
            if (slot == 0) {
                slot = static_cast<std::uint16_t>(table_.layouts.size());
                table_.layouts.emplace_back();
            }
            table_.layouts[slot] = *layout;
            credit_ -= miss_cost;
            stop = read_known_lines(at, table_, batch);
        }
    }
    for (std::size_t run = 0; run < batch.run_count; ++run) {
        credit_ = std::min(credit_ + batch.runs[run].lines, most_debt);
    }
    if (credit_ < -most_debt) {
        credit_ += 16 * miss_cost;
        resting_lines_ = rest;
    }
    return stop;
}

} // namespace sinew::obj
