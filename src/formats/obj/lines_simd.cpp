// Lines of known layouts, with Highway, which compiles this file once for each instruction set and picks at run time.
#include "formats/obj/line_layouts.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/obj/lines_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::obj::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void marks_kernel(LineLayouts::Table& /*table*/) {}

const char* lines_kernel(const char* at, LineLayouts::Table& /*table*/, LineBatch& /*batch*/) {
    return at;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint8_t, 32> wide;
constexpr std::size_t wide_bytes = hn::MaxLanes(wide);
constexpr hn::Full128<std::uint8_t> bytes;

/// A bit for each of `Count` bytes, set where it passes `test`.
template <std::size_t Count, typename Test>
HWY_INLINE std::uint64_t bits_where(const std::uint8_t* text, const Test& test) {
    std::uint64_t all = 0;
    for (std::size_t at = 0; at < Count; at += wide_bytes) {
        std::array<std::uint8_t, 8> stored{};
        hn::StoreMaskBits(wide, test(hn::LoadU(wide, text + at)), stored.data());
        std::uint32_t some = 0;
        std::memcpy(&some, stored.data(), wide_bytes / 8);
        all |= std::uint64_t{some} << at;
    }
    return all;
}

HWY_INLINE bool fits(const std::uint8_t* line, const LineLayout& layout) {
    const auto excess = [&](std::size_t at) {
        return hn::SaturatedSub(hn::Sub(hn::LoadU(wide, line + at), hn::LoadU(wide, &layout.least[at])),
                                hn::LoadU(wide, &layout.spread[at]));
    };
    auto any = hn::Zero(wide);
    for (std::size_t at = 0; at < LineLayout::longest; at += 3 * wide_bytes) {
        any = hn::Or(hn::Or(any, excess(at)), hn::Or(excess(at + wide_bytes), excess(at + 2 * wide_bytes)));
    }
    return hn::AllTrue(wide, hn::Eq(any, hn::Zero(wide)));
}

/// Gives `count` values, and up to 7 more, from eight digits each.
HWY_INLINE void convert_digits(const std::uint8_t* digits, std::size_t count, std::uint32_t less, std::uint32_t* out) {
    constexpr hn::Repartition<std::uint16_t, decltype(wide)> pairs;
    constexpr hn::Repartition<std::uint32_t, decltype(wide)> words;
    const auto fours = [&](const std::uint8_t* some) {
        const auto ones = hn::BitCast(pairs, hn::LoadU(wide, some));
        const auto twos = hn::ShiftRight<8>(hn::Mul(ones, hn::Set(pairs, 10 * 0x100 + 1)));
        return hn::ShiftRight<16>(hn::Mul(hn::BitCast(words, twos), hn::Set(words, 100 * 0x10000 + 1)));
    };
    for (std::size_t at = 0; at < count; at += wide_bytes / 4) {
        const auto low = fours(digits + 8 * at);
        const auto high = fours(digits + 8 * at + wide_bytes);
        const auto eights =
            hn::Add(hn::Mul(hn::ConcatEven(words, high, low), hn::Set(words, 10000)), hn::ConcatOdd(words, high, low));
        hn::StoreU(hn::Sub(eights, hn::Set(words, less)), words, out + at);
    }
}

/// The digits of a batch's lines. They are converted together afterwards, in loops in which nothing waits.
struct Gathered {
    static constexpr std::size_t most_numbers = LineLayout::most_numbers * LineBatch::most_lines;
    static constexpr std::size_t spare = 2 * wide_bytes;

    std::array<std::uint8_t, 8 * LineLayout::most_indices * LineBatch::most_lines + spare> of_indices;
    std::array<std::uint8_t, 16 * most_numbers + spare> of_numbers;
    std::array<double, most_numbers> divisors;

    HWY_INLINE void put_corners(const std::uint8_t* line, const LineLayout& layout, std::size_t first) {
        const auto put_two = [&](std::size_t index) {
            constexpr hn::Half<decltype(bytes)> half;
            const auto text = hn::Combine(bytes, hn::LoadU(half, line + layout.offsets[index + 1]),
                                          hn::LoadU(half, line + layout.offsets[index]));
            hn::StoreU(hn::And(text, hn::LoadU(bytes, &layout.digits[8 * index])), bytes,
                       &of_indices[8 * (first + index)]);
        };
        put_two(0);
        put_two(2);
        put_two(4);
        put_two(6);
        put_two(8);
        put_two(10);
    }

    HWY_INLINE void put_numbers(const std::uint8_t* line, const LineLayout& layout, std::size_t first) {
        const auto put = [&](std::size_t number) {
            const auto text = hn::And(hn::LoadU(bytes, line + layout.offsets[number]), hn::Set(bytes, 0x0F));
            hn::StoreU(hn::TableLookupBytesOr0(text, hn::LoadU(bytes, &layout.digits[16 * number])), bytes,
                       &of_numbers[16 * (first + number)]);
        };
        std::memcpy(&divisors[first], layout.divisors.data(), sizeof layout.divisors);
        put(0);
        put(1);
        put(2);
        for (std::size_t number = 3; number < layout.size; ++number) {
            put(number);
        }
    }

    HWY_INLINE void convert(std::size_t indices, std::size_t numbers, LineBatch& batch) {
        std::memset(&of_indices[8 * indices], 0, spare);
        std::memset(&of_numbers[16 * numbers], 0, spare);
        convert_digits(of_indices.data(), indices, 1, batch.indices.data());
        std::array<std::uint32_t, 2 * most_numbers> halves;
        convert_digits(of_numbers.data(), 2 * numbers, 0, halves.data());
        for (std::size_t i = 0; i < numbers; ++i) {
            const double whole =
                static_cast<std::int32_t>(halves[2 * i]) * 1e8 + static_cast<std::int32_t>(halves[2 * i + 1]);
            batch.numbers[i] = static_cast<float>(whole / divisors[i]);
        }
    }
};

void marks_kernel(LineLayouts::Table& table) {
    const auto is_line_feed = [](auto text) { return hn::Eq(text, hn::Set(wide, '\n')); };
    const auto is_mark = [](auto text) { return hn::Eq(hn::SaturatedSub(text, hn::Set(wide, '/')), hn::Zero(wide)); };
    const auto* text = reinterpret_cast<const std::uint8_t*>(table.text.data());
    std::uint64_t* marks = table.marks.data();
    for (std::uint64_t& feeds : table.feeds) {
        feeds = bits_where<64>(text, is_line_feed);
        *marks++ = bits_where<64>(text, is_mark);
        text += 64;
    }
}

/// At least 56 of them, from that of `offset` on.
HWY_INLINE std::uint64_t bits_from(const std::uint64_t* bits, std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const char*>(bits) + offset / 8, sizeof word);
    return word >> (offset % 8);
}

const char* lines_kernel(const char* at, LineLayouts::Table& table, LineBatch& batch) {
    const auto* const text = reinterpret_cast<const std::uint8_t*>(table.text.data());
    const std::size_t end = table.text.size();
    const std::uint64_t* const all_feeds = table.feeds.data();
    const std::uint64_t* const all_marks = table.marks.data();
    auto offset = static_cast<std::size_t>(at - table.text.data());
    const LineLayout* const layouts = table.layouts.data();
    Gathered gathered;
    std::size_t numbers = 0;
    std::size_t indices = 0;
    LineBatch::Run run{};
    std::size_t runs = 0;
    for (std::size_t count = 0; count < LineBatch::most_lines; ++count) {
        const std::uint8_t* line = text + offset;
        const std::uint64_t feeds = bits_from(all_feeds, offset);
        const std::size_t length =
            1 + (feeds != 0 ? std::countr_zero(feeds) : 56 + std::countr_zero(bits_from(all_feeds, offset + 56)));
        // What a layout's slot is found by: where the line's marks are, its keyword and its length.
        const std::uint64_t marks = (bits_from(all_marks, offset) & (feeds ^ (feeds - 1))) << 8U;
        const std::uint64_t key = (marks ^ (marks >> 29U)) + line[0] + line[1] + (std::uint64_t{length} << 44U);
        const auto slot = static_cast<std::size_t>((key * 0x9E3779B97F4A7C15) >> (64 - LineLayouts::Table::slot_bits));
        const LineLayout& layout = layouts[table.slots[slot]];
        if (offset + length > end || layout.size == 0 || !fits(line, layout)) {
            table.last_slot = slot;
            break;
        }
        if (layout.kind == 'f') {
            gathered.put_corners(line, layout, indices);
            indices += std::size_t{3} * layout.size;
        } else {
            gathered.put_numbers(line, layout, numbers);
            numbers += layout.size;
        }
        if (layout.kind != run.kind || layout.size != run.size) {
            batch.runs[runs] = run;
            runs += run.lines > 0 ? 1 : 0;
            run = {layout.kind, layout.size, 0};
        }
        ++run.lines;
        offset += length;
    }
    gathered.convert(indices, numbers, batch);
    batch.runs[runs] = run;
    batch.run_count = runs + (run.lines > 0 ? 1 : 0);
    return table.text.data() + offset;
}

#endif

} // namespace sinew::obj::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::obj {

HWY_EXPORT(lines_kernel);
HWY_EXPORT(marks_kernel);

const char* read_known_lines(const char* at, LineLayouts::Table& table, LineBatch& batch) {
    return HWY_DYNAMIC_DISPATCH(lines_kernel)(at, table, batch);
}

void find_marks(LineLayouts::Table& table) {
    HWY_DYNAMIC_DISPATCH(marks_kernel)(table);
}

} // namespace sinew::obj
#endif
