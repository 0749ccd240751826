// From poses to a palette with Highway, which compiles this file once for each instruction set and picks at run time.
#include "animation/clip_layouts.h"
#include "animation/pose_kernels.h"
#include "platform/fail.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/pose_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// For `gather_quads` and `scatter_quads`: one four of each of a run of transforms.
template <typename Local>
HWY_INLINE auto part_of(Local* locals, TransformPart first) {
    return [locals, first](std::size_t i) { return &locals[i].translation.x + first; };
}

/// As many blended transforms as there are lanes. The rotations replace what lies in their places among the floats.
struct Blended {
    Quads turns;
    std::array<Floats, transform_floats> floats;
};

HWY_INLINE void store(const Blended& blended, Transform* locals) {
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < transform_floats; ++i) {
        hn::StoreU(blended.floats[i], tag, reinterpret_cast<float*>(locals) + i * lanes);
    }
    scatter_quads(blended.turns, part_of(locals, rotation_xyzw));
}

HWY_INLINE Floats floats_of(const Transform* locals, std::size_t index) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(locals) + index * lanes);
}

/// By one share for all.
HWY_INLINE Blended blend_lanes(const Transform* locals, const Transform* targets, Floats share, const Slerp& slerp) {
    Blended blended; // NOLINT(cppcoreguidelines-pro-type-member-init): all of it is written here.
    blended.turns = slerp(gather_quads(part_of(locals, rotation_xyzw)), gather_quads(part_of(targets, rotation_xyzw)));
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < transform_floats; ++i) {
        blended.floats[i] = lerped(floats_of(locals, i), floats_of(targets, i), share);
    }
    return blended;
}

/// For the vector at that index of a `Blended`'s floats: the share of each one's transform.
HWY_INLINE Floats shares_of_floats(Floats shares, std::size_t index) {
    static constexpr auto owners = [] {
        std::array<std::int32_t, transform_floats * lanes> all{};
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = static_cast<std::int32_t>(i / transform_floats);
        }
        return all;
    }();
    return hn::TableLookupLanes(shares, hn::SetTableIndices(tag, &owners[index * lanes]));
}

/// A transform whose share is 0 keeps its bits.
HWY_INLINE Quads turned_where_shared(const Quads& from, const Quads& turn, Floats shares) {
    const auto kept = hn::Eq(shares, hn::Zero(tag));
    return {hn::IfThenElse(kept, from.x, turn.x), hn::IfThenElse(kept, from.y, turn.y),
            hn::IfThenElse(kept, from.z, turn.z), hn::IfThenElse(kept, from.w, turn.w)};
}

/// By a share for each.
HWY_INLINE Blended blend_lanes(const Transform* locals, const Transform* targets, Floats shares) {
    const Quads from = gather_quads(part_of(locals, rotation_xyzw));
    Blended blended; // NOLINT(cppcoreguidelines-pro-type-member-init): all of it is written here.
    blended.turns =
        turned_where_shared(from, Slerp(shares)(from, gather_quads(part_of(targets, rotation_xyzw))), shares);
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < transform_floats; ++i) {
        blended.floats[i] = lerped(floats_of(locals, i), floats_of(targets, i), shares_of_floats(shares, i));
    }
    return blended;
}

HWY_INLINE Quads product(const Quads& a, const Quads& b) {
    return {hn::MulAdd(a.w, b.x, hn::MulAdd(a.x, b.w, hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)))),
            hn::MulAdd(a.w, b.y, hn::MulAdd(a.y, b.w, hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)))),
            hn::MulAdd(a.w, b.z, hn::MulAdd(a.z, b.w, hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x)))),
            hn::MulSub(a.w, b.w, dot(a, b))};
}

/// Adds each one's share of the way that its layer differs from its reference.
HWY_INLINE Blended add_lanes(const Transform* locals, const Transform* layers, const Transform* references,
                             Floats shares) {
    static constexpr auto scales = [] {
        std::array<float, transform_floats * lanes> all{};
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = i % transform_floats > w_and_scale ? 1 : 0;
        }
        return all;
    }();
    const Floats zero = hn::Zero(tag);
    const Floats one = hn::Set(tag, 1.0F);
    const Quads own = gather_quads(part_of(locals, rotation_xyzw));
    const Quads back = gather_quads(part_of(references, rotation_xyzw));
    const Quads whole = product({hn::Neg(back.x), hn::Neg(back.y), hn::Neg(back.z), back.w},
                                gather_quads(part_of(layers, rotation_xyzw)));
    Blended blended; // NOLINT(cppcoreguidelines-pro-type-member-init): all of it is written here.
    blended.turns =
        turned_where_shared(own, normalized(product(own, Slerp(shares)({zero, zero, zero, one}, whole))), shares);
    for (std::size_t i = 0; i < transform_floats; ++i) {
        // A scale's difference counts in proportion to the reference, unless that is 0.
        const Floats from = floats_of(references, i);
        const Floats value = floats_of(locals, i);
        const Floats proportion = hn::IfThenZeroElse(hn::Eq(from, zero), hn::Div(value, from));
        const Floats factor = hn::IfThenElse(hn::Eq(hn::LoadU(tag, &scales[i * lanes]), one), proportion, one);
        blended.floats[i] =
            hn::MulAdd(hn::Mul(hn::Sub(floats_of(layers, i), from), shares_of_floats(shares, i)), factor, value);
    }
    return blended;
}

/// `blend(first)` gives the transforms from that one on. The last lanes may overlap those before them, so they are
/// blended before anything is stored.
template <typename Blend, typename Changes>
HWY_INLINE void blend_all(std::span<Transform> locals, const Blend& blend, const Changes& changes) {
    const std::size_t last = locals.size() - lanes;
    const Blended ending = blend(last);
    for (std::size_t first = 0; first < last; first += lanes) {
        if (changes(first)) {
            store(blend(first), &locals[first]);
        }
    }
    store(ending, &locals[last]);
}

/// There are at least as many transforms as lanes.
HWY_FLATTEN void blend_many(std::span<Transform> locals, const LocalsLayer& layer) {
    const Transform* const targets = layer.targets;
    const Floats share = hn::Set(tag, layer.amount);
    if (layer.mask.empty() && layer.references == nullptr) {
        const Slerp slerp(share);
        blend_all(
            locals,
            [&](std::size_t first) HWY_ATTR { return blend_lanes(&locals[first], targets + first, share, slerp); },
            [](std::size_t /*first*/) { return true; });
        return;
    }
    const auto shares = [&](std::size_t first) HWY_ATTR {
        const Floats masked = layer.mask.empty() ? share : hn::Mul(share, hn::LoadU(tag, &layer.mask[first]));
        return hn::Min(hn::Max(masked, hn::Zero(tag)), hn::Set(tag, 1.0F));
    };
    const auto changes = [&](std::size_t first)
                             HWY_ATTR { return !hn::AllTrue(tag, hn::Eq(shares(first), hn::Zero(tag))); };
    const auto blend = [&](std::size_t first)
                           HWY_ATTR { return blend_lanes(&locals[first], targets + first, shares(first)); };
    const auto add = [&](std::size_t first) HWY_ATTR {
        return add_lanes(&locals[first], targets + first, layer.references + first, shares(first));
    };
    layer.references == nullptr ? blend_all(locals, blend, changes) : blend_all(locals, add, changes);
}

void blend_kernel(std::span<Transform> locals, const LocalsLayer& layer) {
    if (locals.size() >= lanes) {
        blend_many(locals, layer);
        return;
    }
    const auto padded = [count = locals.size()](const Transform* first) {
        std::array<Transform, lanes> all{};
        std::copy_n(first, first == nullptr ? 0 : count, all.begin());
        return all;
    };
    std::array<Transform, lanes> ours = padded(locals.data());
    const std::array<Transform, lanes> targets = padded(layer.targets);
    const std::array<Transform, lanes> references = padded(layer.references);
    std::array<float, lanes> mask{};
    std::ranges::copy(layer.mask, mask.begin());
    blend_many(ours, {targets.data(), layer.amount, std::span(mask).first(layer.mask.empty() ? 0 : lanes),
                      layer.references == nullptr ? nullptr : references.data()});
    std::copy_n(ours.begin(), locals.size(), locals.begin());
}

#if HWY_TARGET == HWY_SCALAR

using Rows = Affine;

HWY_INLINE Rows load_rows(const Affine& matrix) {
    return matrix;
}

HWY_INLINE Rows load_rows(const glm::mat4& matrix) {
    return to_affine(matrix);
}

HWY_INLINE void store_rows(const Rows& rows, Affine& out) {
    out = rows;
}

HWY_INLINE Rows product(const Rows& a, const Rows& b) {
    return a * b;
}

template <typename Links>
HWY_INLINE void place_nodes(std::size_t count, const Links& link, const Transform* locals, const Affine& placement,
                            Affine* model) {
    for (std::size_t i = 0; i < count; ++i) {
        const auto [node, parent] = link(i);
        model[node] = (parent == none ? placement : model[parent]) * to_affine(locals[node]);
    }
}

#else

/// An `Affine` in registers.
struct Rows {
    Block x, y, z;
};

HWY_INLINE Rows load_rows(const Affine& matrix) {
    return {hn::LoadU(block_tag, &matrix.rows[0].x), hn::LoadU(block_tag, &matrix.rows[1].x),
            hn::LoadU(block_tag, &matrix.rows[2].x)};
}

HWY_INLINE Rows load_rows(const glm::mat4& matrix) {
    Rows rows;
    Block last;
    hn::LoadInterleaved4(block_tag, &matrix[0].x, rows.x, rows.y, rows.z, last);
    return rows;
}

HWY_INLINE void store_rows(const Rows& rows, Affine& out) {
    hn::StoreU(rows.x, block_tag, &out.rows[0].x);
    hn::StoreU(rows.y, block_tag, &out.rows[1].x);
    hn::StoreU(rows.z, block_tag, &out.rows[2].x);
}

HWY_INLINE Block product(Block row, const Rows& b) {
    const Block moved = hn::IfThenZeroElse(hn::FirstN(block_tag, 3), row);
    const Block sum = hn::MulAdd(hn::Broadcast<1>(row), b.y, hn::MulAdd(hn::Broadcast<0>(row), b.x, moved));
    return hn::MulAdd(hn::Broadcast<2>(row), b.z, sum);
}

HWY_INLINE Rows product(const Rows& a, const Rows& b) {
    return {product(a.x, b), product(a.y, b), product(a.z, b)};
}

/// An `Affine` with a row in each block of four lanes, so in one vector, two or three.
using WideRows = std::array<Floats, (3 + blocks - 1) / blocks>;

/// It is read in the pieces in which it was written, which the processor can hand on before they reach memory.
template <typename D>
HWY_INLINE WideRows load_wide(D d, const Affine& matrix) {
    const auto* const rows = reinterpret_cast<const float*>(&matrix);
    if constexpr (hn::MaxLanes(D()) == 4) {
        return {hn::LoadU(d, rows), hn::LoadU(d, rows + 4), hn::LoadU(d, rows + 8)};
    } else if constexpr (hn::MaxLanes(D()) == 8) {
        return {hn::LoadU(d, rows), hn::LoadDup128(d, rows + 8)};
    } else {
        constexpr hn::Half<D> half;
        return {hn::Combine(d, hn::LoadDup128(half, rows + 8), hn::LoadU(half, rows))};
    }
}

/// Row by row, as a caller has likely just written it.
template <typename D>
HWY_INLINE WideRows load_placement(D d, const Affine& matrix) {
    const auto rows = [&](std::size_t first) HWY_ATTR {
        return load_blocks(d,
                           [&](std::size_t block) { return &matrix.rows[std::min<std::size_t>(first + block, 2)].x; });
    };
    if constexpr (hn::MaxLanes(D()) == 4) {
        return {rows(0), rows(1), rows(2)};
    } else if constexpr (hn::MaxLanes(D()) == 8) {
        return {rows(0), rows(2)};
    } else {
        return {rows(0)};
    }
}

template <typename D, std::size_t count>
HWY_INLINE void store_wide(D d, const std::array<hn::Vec<D>, count>& wide, Affine& matrix) {
    auto* const rows = reinterpret_cast<float*>(&matrix);
    if constexpr (count == 3) {
        hn::StoreU(wide[0], d, rows);
        hn::StoreU(wide[1], d, rows + 4);
        hn::StoreU(wide[2], d, rows + 8);
    } else if constexpr (count == 2) {
        hn::StoreU(wide[0], d, rows);
        hn::StoreU(hn::LowerHalf(wide[1]), block_tag, rows + 8);
    } else {
        constexpr hn::Half<D> half;
        hn::StoreU(hn::LowerHalf(wide[0]), half, rows);
        hn::StoreU(hn::LowerHalf(hn::UpperHalf(half, wide[0])), block_tag, rows + 8);
    }
}

/// Each block's lanes in that order, where a negative one is zero.
template <int... Order>
HWY_INLINE Floats swizzled(Floats values) {
    constexpr hn::RebindToUnsigned<Tag> word_tag;
    alignas(16) static constexpr std::array<std::uint32_t, 4> bytes{
        (Order < 0 ? 0x80808080U : 0x03020100U + 0x04040404U * static_cast<std::uint32_t>(Order))...};
    const auto words = hn::BitCast(word_tag, values);
    if constexpr (((Order < 0) || ...)) {
        return hn::BitCast(tag, hn::TableLookupBytesOr0(words, hn::LoadDup128(word_tag, bytes.data())));
    } else {
        return hn::BitCast(tag, hn::TableLookupBytes(words, hn::LoadDup128(word_tag, bytes.data())));
    }
}

/// The local matrices of a run of nodes, each as three wrapped diagonals. A quaternion gives those with few swizzles,
/// and each has one component of the translation in its last lane.
struct alignas(Floats) Diagonals {
    static constexpr std::size_t nodes = 64;

    std::array<float, 4 * nodes> main;  ///< m00 m11 m22
    std::array<float, 4 * nodes> below; ///< m10 m21 m02
    std::array<float, 4 * nodes> above; ///< m20 m01 m12
};

/// For one node in each block, from `first` on.
template <typename Local>
HWY_INLINE void set_diagonals(const Local& local_of, std::size_t first, Diagonals& out) {
    const auto part = [&](TransformPart start) HWY_ATTR {
        return load_blocks(tag,
                           [&](std::size_t block) { return reinterpret_cast<const float*>(local_of(block)) + start; });
    };
    const Floats move = part(translation_and_x);
    const Floats xyz = part(rotation_xyzw);
    const Floats scale = swizzled<1, 2, 3, -1>(part(w_and_scale));
    const Floats w = hn::Broadcast<3>(xyz);
    const Floats yzx = swizzled<1, 2, 0, 1>(xyz);
    const Floats zxy = swizzled<2, 0, 1, 2>(xyz);
    const Floats twice = hn::Add(scale, scale);
    const Floats a = hn::Mul(yzx, twice);
    const Floats b = hn::Mul(zxy, twice);
    hn::Store(hn::NegMulAdd(zxy, b, hn::NegMulAdd(yzx, a, hn::Or(scale, swizzled<-1, -1, -1, 0>(move)))), tag,
              &out.main[4 * first]);
    hn::Store(hn::MulAdd(xyz, a, hn::MulAdd(w, b, swizzled<-1, -1, -1, 1>(move))), tag, &out.below[4 * first]);
    hn::Store(hn::MulAdd(xyz, b, hn::NegMulAdd(w, a, swizzled<-1, -1, -1, 2>(move))), tag, &out.above[4 * first]);
}

HWY_INLINE Floats times_local(Floats rows, const Diagonals& locals, std::size_t node) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> last_lane{0, 0, 0, ~0U};
    const Floats last = hn::BitCast(tag, hn::LoadDup128(hn::RebindToUnsigned<Tag>(), last_lane.data()));
    const Floats main = hn::Mul(swizzled<0, 1, 2, 0>(rows), hn::LoadDup128(tag, &locals.main[4 * node]));
    return hn::Add(
        hn::MulAdd(swizzled<1, 2, 0, 1>(rows), hn::LoadDup128(tag, &locals.below[4 * node]), main),
        hn::MulAdd(swizzled<2, 0, 1, 2>(rows), hn::LoadDup128(tag, &locals.above[4 * node]), hn::And(rows, last)));
}

/// `link(i)` is a node and its parent, which comes earlier. Local matrices wait for nothing, so they are made first.
template <typename Links>
HWY_INLINE void place_nodes(std::size_t count, const Links& link, const Transform* locals, const Affine& placement,
                            Affine* model) {
    Diagonals diagonals; // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
    WideRows matrix = load_placement(tag, placement);
    std::ptrdiff_t previous = none;
    for (std::size_t first = 0; first < count; first += Diagonals::nodes) {
        const std::size_t run = std::min(Diagonals::nodes, count - first);
        std::size_t i = 0;
        for (; i + blocks <= run; i += blocks) {
            set_diagonals([&](std::size_t block) { return locals + link(first + i + block)[0]; }, i, diagonals);
        }
        if (i < run) {
            set_diagonals([&](std::size_t block) { return locals + link(std::min(first + i + block, count - 1))[0]; },
                          i, diagonals);
        }
        HWY_UNROLL(4)
        for (i = 0; i < run; ++i) {
            const auto [node, parent] = link(first + i);
            if (parent != previous) { // Or its matrix is still in registers.
                matrix = load_wide(tag, parent == none ? placement : model[parent]);
            }
            HWY_UNROLL(3)
            for (Floats& rows : matrix) {
                rows = times_local(rows, diagonals, i);
            }
            store_wide(tag, matrix, model[node]);
            previous = node;
        }
    }
}

#endif

HWY_FLATTEN void model_kernel(std::span<const Node> nodes, const Transform* locals, const Affine& placement,
                              Affine* model) {
    const auto link = [nodes](std::size_t i) {
        return std::array{static_cast<std::ptrdiff_t>(i), std::ptrdiff_t{nodes[i].parent}};
    };
    place_nodes(nodes.size(), link, locals, placement, model);
}

HWY_FLATTEN void links_kernel(std::span<const std::array<Index, 2>> links, const Transform* locals,
                              const Affine& placement, Affine* model) {
    place_nodes(
        links.size(), [links](std::size_t i) { return links[i]; }, locals, placement, model);
}

#if HWY_TARGET == HWY_AVX3

/// One vector holds all of `b`, and gives each of its rows to every block.
HWY_INLINE void store_product(const Affine& a, const glm::mat4& b, Affine& out) {
    constexpr hn::RebindToSigned<Tag> word_tag;
    const Floats rows = load_wide(tag, a)[0];
    const Floats columns = hn::LoadU(tag, reinterpret_cast<const float*>(&b));
    const auto firsts = hn::ShiftLeft<2>(hn::And(hn::Iota(word_tag, 0), hn::Set(word_tag, 3)));
    const auto row_of_b = [&](int row) HWY_ATTR {
        return hn::TableLookupLanes(columns, hn::IndicesFromVec(tag, hn::Add(firsts, hn::Set(word_tag, row))));
    };
    const Floats sum = hn::MulAdd(hn::Broadcast<1>(rows), row_of_b(1),
                                  hn::MulAdd(hn::Broadcast<0>(rows), row_of_b(0), swizzled<-1, -1, -1, 3>(rows)));
    store_wide(tag, WideRows{hn::MulAdd(hn::Broadcast<2>(rows), row_of_b(2), sum)}, out);
}

#else

HWY_INLINE void store_product(const Affine& a, const glm::mat4& b, Affine& out) {
    store_rows(product(load_rows(a), load_rows(b)), out);
}

#endif

HWY_FLATTEN void palette_kernel(const Skin& skin, const Affine* model, std::span<Affine> palette) {
    const Index* joints = skin.joints.data();
    const glm::mat4* inverse_binds = skin.inverse_binds.data();
    for (std::size_t joint = 0; joint < palette.size(); ++joint) {
        store_product(model[joints[joint]], inverse_binds[joint], palette[joint]);
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(blend_kernel);
HWY_EXPORT(links_kernel);
HWY_EXPORT(model_kernel);
HWY_EXPORT(palette_kernel);

void blend_locals(std::span<Transform> locals, const LocalsLayer& layer) {
    if (layer.amount != 0) {
        HWY_DYNAMIC_DISPATCH(blend_kernel)(locals, layer);
    }
}

void links_to_model(std::span<const std::array<Index, 2>> links, const Transform* locals, const Affine& placement,
                    Affine* model) {
    HWY_DYNAMIC_DISPATCH(links_kernel)(links, locals, placement, model);
}

void local_to_model(const Scene& scene, const Pose& pose, std::span<Affine> model, const Affine& placement) {
    if (pose.locals.size() != scene.nodes.size() || model.size() != scene.nodes.size()) {
        fail(ErrorKind::bad_argument, "a scene of {} nodes needs a pose and a buffer of as many", scene.nodes.size());
    }
    HWY_DYNAMIC_DISPATCH(model_kernel)(scene.nodes, pose.locals.data(), placement, model.data());
}

void make_palette(const Skin& skin, std::span<const Affine> model, std::span<Affine> palette) {
    if (palette.size() != skin.joints.size()) {
        fail(ErrorKind::bad_argument, "a skin of {} joints needs a palette of as many", skin.joints.size());
    }
    HWY_DYNAMIC_DISPATCH(palette_kernel)(skin, model.data(), palette);
}

} // namespace sinew
#endif
