// Highway compiles this file once for each instruction set, and picks at run time. Only the network's sums round
// differently from one to the next, so every machine cuts the same patches.
#include "perception/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "perception/kernels.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::perception::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, PointBlock::size>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// Two vectors of one row's sums. Four of these keep the multipliers busy, and fit in the registers.
struct Tile {
    Floats left, right;
    float* place;
    const float* factors;

    HWY_INLINE void add(std::size_t factor, Floats left_values, Floats right_values) {
        const Floats weight = hn::Set(tag, factors[factor]);
        left = hn::MulAdd(weight, left_values, left);
        right = hn::MulAdd(weight, right_values, right);
    }

    HWY_INLINE void store(Floats least) const {
        hn::Store(hn::Max(left, least), tag, place);
        hn::Store(hn::Max(right, least), tag, place + lanes);
    }
};

/// Past the last row, it is that row again.
HWY_INLINE Tile tile_at(std::span<Row> sums, const Factors& factors, std::size_t row, std::size_t patch) {
    row = std::min(row, sums.size() - 1);
    float* place = &sums[row][patch];
    return {hn::Load(tag, place), hn::Load(tag, place + lanes), place, factors.first + row * factors.row_stride};
}

void product_kernel(std::span<Row> sums, const Factors& factors, std::span<const Row> values, float least) {
    static_assert(patch_count % (2 * lanes) == 0);
    for (std::size_t patch = 0; patch < patch_count; patch += 2 * lanes) {
        for (std::size_t row = 0; row < sums.size(); row += 4) {
            Tile a = tile_at(sums, factors, row, patch);
            Tile b = tile_at(sums, factors, row + 1, patch);
            Tile c = tile_at(sums, factors, row + 2, patch);
            Tile d = tile_at(sums, factors, row + 3, patch);
            std::size_t factor = 0;
            for (const Row& value : values) {
                const Floats left = hn::Load(tag, &value[patch]);
                const Floats right = hn::Load(tag, &value[patch + lanes]);
                a.add(factor, left, right);
                b.add(factor, left, right);
                c.add(factor, left, right);
                d.add(factor, left, right);
                factor += factors.column_stride;
            }
            const Floats floor = hn::Set(tag, least);
            a.store(floor);
            b.store(floor);
            c.store(floor);
            d.store(floor);
        }
    }
}

void softmax_kernel(std::span<Row> logits) {
    const Floats least = hn::Set(tag, -30); // Keeps the probabilities from being denormal, which is slow.
    for (std::size_t patch = 0; patch < patch_count; patch += lanes) {
        Floats most = hn::Load(tag, &logits[0][patch]);
        for (const Row& row : logits) {
            most = hn::Max(most, hn::Load(tag, &row[patch]));
        }
        Floats sum = hn::Zero(tag);
        for (Row& row : logits) {
            const Floats odds = hn::Exp(tag, hn::Max(hn::Sub(hn::Load(tag, &row[patch]), most), least));
            hn::Store(odds, tag, &row[patch]);
            sum = hn::Add(sum, odds);
        }
        const Floats share = hn::Div(hn::Set(tag, 1), sum);
        for (Row& row : logits) {
            hn::Store(hn::Mul(hn::Load(tag, &row[patch]), share), tag, &row[patch]);
        }
    }
}

/// A walk is as long as its way back, so only those to the earlier patches are worked out.
void walks_kernel(float* walks) {
    constexpr std::size_t count = patch_count;
    const auto walk = [walks](std::size_t a, std::size_t b) { return walks[std::max(a, b) * count + std::min(a, b)]; };
    Row onward{};
    for (std::size_t via = 0; via < count; ++via) {
        for (std::size_t to = 0; to < count; ++to) {
            onward[to] = walk(via, to);
        }
        for (std::size_t from = 0; from < count; ++from) {
            const Floats first_leg = hn::Set(tag, onward[from]);
            float* row = walks + from * count;
            for (std::size_t to = 0; to < from; to += lanes) {
                const Floats detour = hn::Add(hn::Load(tag, &onward[to]), first_leg);
                hn::StoreU(hn::Min(hn::LoadU(tag, row + to), detour), tag, row + to);
            }
        }
    }
    for (std::size_t i = 0; i < count * count; ++i) {
        walks[i] = walk(i / count, i % count);
    }
}

std::size_t patch_kernel(std::span<PointBlock> blocks, int patch, const glm::vec3& place) {
    const Floats number = hn::Set(tag, static_cast<float>(patch));
    const std::array<Floats, 3> centre{hn::Set(tag, place.x), hn::Set(tag, place.y), hn::Set(tag, place.z)};
    Floats most = hn::Zero(tag);
    for (PointBlock& block : blocks) {
        for (std::size_t lane = 0; lane < PointBlock::size; lane += lanes) {
            const Floats x = hn::Sub(hn::Load(tag, &block.places[0][lane]), centre[0]);
            const Floats y = hn::Sub(hn::Load(tag, &block.places[1][lane]), centre[1]);
            const Floats z = hn::Sub(hn::Load(tag, &block.places[2][lane]), centre[2]);
            const Floats square = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
            const Floats least = hn::Load(tag, &block.least[lane]);
            const Floats next_least = hn::Load(tag, &block.next_least[lane]);
            const Floats nearest = hn::Load(tag, &block.nearest[lane]);
            const Floats second =
                hn::IfThenElse(hn::Lt(square, next_least), number, hn::Load(tag, &block.second[lane]));
            const auto nearer = hn::Lt(square, least);
            hn::Store(hn::IfThenElse(nearer, nearest, second), tag, &block.second[lane]);
            hn::Store(hn::IfThenElse(nearer, number, nearest), tag, &block.nearest[lane]);
            hn::Store(hn::Min(next_least, hn::Max(square, least)), tag, &block.next_least[lane]);
            hn::Store(hn::Min(square, least), tag, &block.least[lane]);
            most = hn::Max(most, hn::Min(square, least));
        }
    }
    most = hn::MaxOfLanes(tag, most);
    for (std::size_t i = 0; i < blocks.size() * PointBlock::size; i += lanes) {
        const auto found = hn::Eq(hn::Load(tag, &blocks[i / PointBlock::size].least[i % PointBlock::size]), most);
        if (!hn::AllFalse(tag, found)) {
            return i + static_cast<std::size_t>(hn::FindFirstTrue(tag, found));
        }
    }
    return 0;
}

} // namespace sinew::perception::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::perception {

HWY_EXPORT(product_kernel);
HWY_EXPORT(softmax_kernel);
HWY_EXPORT(walks_kernel);
HWY_EXPORT(patch_kernel);

void add_product(std::span<Row> sums, const Factors& factors, std::span<const Row> values, float least) {
    HWY_DYNAMIC_DISPATCH(product_kernel)(sums, factors, values, least);
}

void softmax(std::span<Row> logits) {
    HWY_DYNAMIC_DISPATCH(softmax_kernel)(logits);
}

void shorten_walks(std::span<float> walks) {
    HWY_DYNAMIC_DISPATCH(walks_kernel)(walks.data());
}

std::size_t add_patch(std::span<PointBlock> blocks, int patch, const glm::vec3& place) {
    return HWY_DYNAMIC_DISPATCH(patch_kernel)(blocks, patch, place);
}

} // namespace sinew::perception
#endif
