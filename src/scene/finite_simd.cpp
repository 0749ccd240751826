// Highway compiles this file once for each instruction set, and picks at run time.
#include "scene/finite.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/finite_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Whether `mark(tag, words)` sets the top bit for none of the values, which have 32 bits each.
template <typename Value, typename Mark>
HWY_INLINE bool none_marked(const Value* values, std::size_t count, const Mark& mark) {
    const auto marks_at = [&](auto tag, std::size_t at) {
        const hn::RebindToUnsigned<decltype(tag)> words;
        return mark(words, hn::BitCast(words, hn::LoadU(tag, values + at)));
    };
    const auto is_clear = [](auto tag, auto marks) {
        const hn::RebindToUnsigned<decltype(tag)> words;
        return hn::AllTrue(words, hn::Eq(hn::ShiftRight<31>(marks), hn::Zero(words)));
    };
    constexpr hn::CappedTag<Value, 8> many;
    constexpr hn::CappedTag<Value, 1> one;
    constexpr std::size_t step = hn::MaxLanes(many);
    if (count < step) {
        auto marks = hn::Zero(hn::RebindToUnsigned<decltype(one)>());
        for (std::size_t at = 0; at < count; ++at) {
            marks = hn::Or(marks, marks_at(one, at));
        }
        return is_clear(one, marks);
    }
    auto marks = marks_at(many, count - step);
    std::size_t at = 0;
    for (; at + 4 * step <= count; at += 4 * step) {
        marks = hn::Or(marks, hn::Or(hn::Or(marks_at(many, at), marks_at(many, at + step)),
                                     hn::Or(marks_at(many, at + 2 * step), marks_at(many, at + 3 * step))));
    }
    for (; at + step <= count; at += step) {
        marks = hn::Or(marks, marks_at(many, at));
    }
    return is_clear(many, marks);
}

bool finite_kernel(const float* floats, std::size_t count) {
    return none_marked(floats, count, [](auto words, auto bits) {
        constexpr std::uint32_t exponent = 0x7F800000;
        constexpr std::uint32_t exponent_step = 0x00800000;
        return hn::Add(hn::And(bits, hn::Set(words, exponent)), hn::Set(words, exponent_step));
    });
}

bool below_kernel(const std::uint32_t* indices, std::size_t count, std::uint32_t last) {
    return none_marked(indices, count,
                       [last](auto words, auto index) { return hn::Or(index, hn::Sub(hn::Set(words, last), index)); });
}

std::array<std::uint32_t, 3> triples_kernel(const std::uint32_t* values, std::size_t count, std::uint32_t add) {
    constexpr hn::CappedTag<std::uint32_t, 8> many;
    constexpr std::size_t step = hn::MaxLanes(many);
    std::array<std::uint32_t, 3> largest{};
    const auto take = [&](const std::uint32_t* rows, std::size_t some, std::uint32_t more) {
        for (const std::uint32_t* row = rows; row != rows + 3 * some; row += 3) {
            largest = {std::max(largest[0], row[0] + more), std::max(largest[1], row[1] + more),
                       std::max(largest[2], row[2] + more)};
        }
    };
    const std::size_t whole = count / step * step;
    if (whole > 0) {
        auto first = hn::Zero(many);
        auto second = first;
        auto third = first;
        for (const std::uint32_t* at = values; at != values + 3 * whole; at += 3 * step) {
            first = hn::Max(first, hn::Add(hn::LoadU(many, at), hn::Set(many, add)));
            second = hn::Max(second, hn::Add(hn::LoadU(many, at + step), hn::Set(many, add)));
            third = hn::Max(third, hn::Add(hn::LoadU(many, at + 2 * step), hn::Set(many, add)));
        }
        std::array<std::uint32_t, 3 * step> rows{};
        hn::StoreU(first, many, rows.data());
        hn::StoreU(second, many, rows.data() + step);
        hn::StoreU(third, many, rows.data() + 2 * step);
        take(rows.data(), step, 0);
    }
    take(values + 3 * whole, count - whole, add);
    return largest;
}

bool unit_kernel(const float* floats, std::size_t width, std::size_t count, float tolerance) {
    const auto holds = [&](auto tag, std::size_t at) {
        auto x = hn::Zero(tag);
        auto y = x;
        auto z = x;
        auto w = x;
        if (width == 3) {
            hn::LoadInterleaved3(tag, floats + 3 * at, x, y, z);
        } else {
            hn::LoadInterleaved4(tag, floats + 4 * at, x, y, z, w);
        }
        const auto squared = hn::Add(hn::MulAdd(x, x, hn::Mul(y, y)), hn::MulAdd(z, z, hn::Mul(w, w)));
        return hn::Lt(hn::Abs(hn::Sub(squared, hn::Set(tag, 1.0F))), hn::Set(tag, tolerance));
    };
    constexpr hn::CappedTag<float, 8> many;
    constexpr std::size_t step = hn::MaxLanes(many);
    if (count < step) {
        for (const float* v = floats; v != floats + width * count; v += width) {
            const float squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + (width == 3 ? 0 : v[3] * v[3]);
            if (!(std::abs(squared - 1) < tolerance)) {
                return false;
            }
        }
        return true;
    }
    auto all = holds(many, count - step);
    for (std::size_t at = 0; at + step < count; at += step) {
        all = hn::And(all, holds(many, at));
    }
    return hn::AllTrue(many, all);
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(finite_kernel);
HWY_EXPORT(below_kernel);
HWY_EXPORT(triples_kernel);
HWY_EXPORT(unit_kernel);

bool all_finite(const float* floats, std::size_t count) {
    return HWY_DYNAMIC_DISPATCH(finite_kernel)(floats, count);
}

bool all_below(std::span<const std::uint32_t> indices, std::size_t count) {
    return HWY_DYNAMIC_DISPATCH(below_kernel)(indices.data(), indices.size(), static_cast<std::uint32_t>(count - 1));
}

std::array<std::uint32_t, 3> largest_of_triples(const std::uint32_t* values, std::size_t count, std::uint32_t add) {
    return HWY_DYNAMIC_DISPATCH(triples_kernel)(values, count, add);
}

bool all_unit(const float* floats, std::size_t width, std::size_t count, float tolerance) {
    return HWY_DYNAMIC_DISPATCH(unit_kernel)(floats, width, count, tolerance);
}

} // namespace sinew
#endif
