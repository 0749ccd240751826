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

/// Moves one four of each transform towards its target's.
HWY_INLINE void lerp_part(Transform* locals, const Transform* targets, TransformPart first, Floats shares) {
    const auto ours = part_of(locals, first);
    const auto theirs = part_of(targets, first);
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t i = 0; i < 4; ++i) {
        hn::StoreU(lerped(hn::LoadU(tag, ours(0) + i), hn::LoadU(tag, theirs(0) + i), shares), tag, ours(0) + i);
    }
#else
    const auto lerp = [&](std::size_t i, Floats share) HWY_ATTR {
        const Floats from = load_blocks(tag, ours(i), ours(second_block + i));
        const Floats to = load_blocks(tag, theirs(i), theirs(second_block + i));
        store_blocks(tag, lerped(from, to, share), ours(i), ours(second_block + i));
    };
    lerp(0, hn::Broadcast<0>(shares));
    lerp(1, hn::Broadcast<1>(shares));
    lerp(2, hn::Broadcast<2>(shares));
    lerp(3, hn::Broadcast<3>(shares));
#endif
}

/// As many transforms as there are lanes. One whose share is 0 keeps its bits.
HWY_INLINE void blend_lanes(Transform* locals, const Transform* targets, Floats shares) {
    const Quads from = gather_quads(part_of(locals, rotation_xyzw));
    const Quads turn = Slerp(shares)(from, gather_quads(part_of(targets, rotation_xyzw)));
    lerp_part(locals, targets, translation_and_x, shares);
    lerp_part(locals, targets, w_and_scale, shares);
    const auto kept = hn::Eq(shares, hn::Zero(tag));
    scatter_quads({hn::IfThenElse(kept, from.x, turn.x), hn::IfThenElse(kept, from.y, turn.y),
                   hn::IfThenElse(kept, from.z, turn.z), hn::IfThenElse(kept, from.w, turn.w)},
                  part_of(locals, rotation_xyzw));
}

/// The same by one share, for which the floats need not be told apart.
HWY_INLINE void blend_lanes_evenly(Transform* locals, const Transform* targets, Floats share, const Slerp& slerp) {
    const Quads turn =
        slerp(gather_quads(part_of(locals, rotation_xyzw)), gather_quads(part_of(targets, rotation_xyzw)));
    auto* const ours = reinterpret_cast<float*>(locals);
    const auto* const theirs = reinterpret_cast<const float*>(targets);
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < transform_floats * lanes; i += lanes) {
        hn::StoreU(lerped(hn::LoadU(tag, ours + i), hn::LoadU(tag, theirs + i), share), tag, ours + i);
    }
    scatter_quads(turn, part_of(locals, rotation_xyzw));
}

/// There are at least as many transforms as lanes.
void blend_kernel(std::span<Transform> locals, const Transform* targets, float amount, const float* mask) {
    const auto blend_masked = [&](std::size_t first, std::size_t count) HWY_ATTR {
        Floats shares = hn::IfThenElseZero(hn::FirstN(tag, count), hn::Set(tag, amount));
        if (mask != nullptr) {
            shares = hn::Min(hn::Max(hn::Mul(shares, hn::LoadU(tag, mask + first)), hn::Zero(tag)), hn::Set(tag, 1.0F));
        }
        if (!hn::AllTrue(tag, hn::Eq(shares, hn::Zero(tag)))) {
            blend_lanes(&locals[first], targets + first, shares);
        }
    };
    const std::size_t odd = locals.size() % lanes;
    blend_masked(0, odd);
    const Slerp slerp(hn::Set(tag, amount));
    // Backwards, so that the lanes which overlap the odd ones come last, when those have reached memory.
    for (std::size_t end = locals.size(); end > odd; end -= lanes) {
        if (mask == nullptr) {
            blend_lanes_evenly(&locals[end - lanes], targets + end - lanes, hn::Set(tag, amount), slerp);
        } else {
            blend_masked(end - lanes, lanes);
        }
    }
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

using WideRows = Affine;

HWY_INLINE WideRows load_wide(const Affine& matrix) {
    return matrix;
}

HWY_INLINE WideRows place_child(const WideRows& parent, const Transform& local, Affine& out) {
    return out = parent * to_affine(local);
}

#else

constexpr hn::CappedTag<float, 4> row_tag;
using Row = hn::Vec<decltype(row_tag)>;

/// An `Affine` in registers.
struct Rows {
    Row x, y, z;
};

HWY_INLINE Rows load_rows(const Affine& matrix) {
    return {hn::LoadU(row_tag, &matrix.rows[0].x), hn::LoadU(row_tag, &matrix.rows[1].x),
            hn::LoadU(row_tag, &matrix.rows[2].x)};
}

HWY_INLINE Rows load_rows(const glm::mat4& matrix) {
    Rows rows;
    Row last;
    hn::LoadInterleaved4(row_tag, &matrix[0].x, rows.x, rows.y, rows.z, last);
    return rows;
}

HWY_INLINE void store_rows(const Rows& rows, Affine& out) {
    hn::StoreU(rows.x, row_tag, &out.rows[0].x);
    hn::StoreU(rows.y, row_tag, &out.rows[1].x);
    hn::StoreU(rows.z, row_tag, &out.rows[2].x);
}

HWY_INLINE Row product(Row row, const Rows& b) {
    const Row moved = hn::IfThenZeroElse(hn::FirstN(row_tag, 3), row);
    const Row sum = hn::MulAdd(hn::Broadcast<1>(row), b.y, hn::MulAdd(hn::Broadcast<0>(row), b.x, moved));
    return hn::MulAdd(hn::Broadcast<2>(row), b.z, sum);
}

HWY_INLINE Rows product(const Rows& a, const Rows& b) {
    return {product(a.x, b), product(a.y, b), product(a.z, b)};
}

/// An `Affine` with a row in each block of four lanes, so in two vectors or three.
struct WideRows {
    Floats first, second, third;
};

HWY_INLINE WideRows load_wide(const Affine& matrix) {
    return {hn::LoadU(tag, &matrix.rows[0].x), hn::LoadDup128(tag, &matrix.rows[1].x),
            hn::LoadDup128(tag, &matrix.rows[2].x)};
}

template <typename Vector>
HWY_INLINE void store_first_block(Vector blocks, float* out) {
    if constexpr (sizeof(Vector) == sizeof(Row)) {
        hn::StoreU(blocks, row_tag, out);
    } else {
        hn::StoreU(hn::LowerHalf(blocks), row_tag, out);
    }
}

/// Each block's lanes in that order, where a negative one is zero.
template <int... Order>
HWY_INLINE Floats swizzled(Floats blocks) {
    constexpr hn::RebindToUnsigned<Tag> word_tag;
    alignas(16) static constexpr std::array<std::uint32_t, 4> bytes{
        (Order < 0 ? 0x80808080U : 0x03020100U + 0x04040404U * static_cast<std::uint32_t>(Order))...};
    const auto words = hn::BitCast(word_tag, blocks);
    if constexpr (((Order < 0) || ...)) {
        return hn::BitCast(tag, hn::TableLookupBytesOr0(words, hn::LoadDup128(word_tag, bytes.data())));
    } else {
        return hn::BitCast(tag, hn::TableLookupBytes(words, hn::LoadDup128(word_tag, bytes.data())));
    }
}

/// Stores and returns `parent * to_affine(local)`. The local matrix is made as three wrapped diagonals, which a
/// quaternion gives with two swizzles, and each with one component of the translation in its last lane.
HWY_INLINE WideRows place_child(const WideRows& parent, const Transform& local, Affine& out) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> last_lane{0, 0, 0, ~0U};
    const Floats last = hn::BitCast(tag, hn::LoadDup128(hn::RebindToUnsigned<Tag>(), last_lane.data()));
    const Floats xyz = hn::LoadDup128(tag, &local.rotation.x);
    const Floats w = hn::Set(tag, local.rotation.w);
    const Floats yzx = swizzled<1, 2, 0, 1>(xyz);
    const Floats zxy = swizzled<2, 0, 1, 2>(xyz);
    const Floats scale = swizzled<1, 2, 3, -1>(hn::LoadDup128(tag, &local.rotation.w));
    const Floats twice = hn::Add(scale, scale);
    const Floats a = hn::Mul(yzx, twice);
    const Floats b = hn::Mul(zxy, twice);
    const Floats move_x = hn::And(hn::Set(tag, local.translation.x), last);
    const Floats move_y = hn::And(hn::Set(tag, local.translation.y), last);
    const Floats move_z = hn::And(hn::Set(tag, local.translation.z), last);
    const Floats diagonal = hn::NegMulAdd(zxy, b, hn::NegMulAdd(yzx, a, hn::Or(scale, move_x))); // m00 m11 m22
    const Floats below = hn::MulAdd(xyz, a, hn::MulAdd(w, b, move_y));                           // m10 m21 m02
    const Floats above = hn::MulAdd(xyz, b, hn::NegMulAdd(w, a, move_z));                        // m20 m01 m12
    const auto times_local = [&](Floats rows) HWY_ATTR {
        const Floats sum = hn::MulAdd(swizzled<1, 2, 0, 1>(rows), below, hn::Mul(swizzled<0, 1, 2, 0>(rows), diagonal));
        return hn::Add(sum, hn::MulAdd(swizzled<2, 0, 1, 2>(rows), above, hn::And(rows, last)));
    };
    const WideRows child{times_local(parent.first), times_local(parent.second), times_local(parent.third)};
    hn::StoreU(child.first, tag, &out.rows[0].x);
    if constexpr (lanes == 4) {
        hn::StoreU(child.second, tag, &out.rows[1].x);
    }
    store_first_block(child.third, &out.rows[2].x);
    return child;
}

#endif

void model_kernel(std::span<const Node> nodes, const Transform* locals, const Affine& placement, Affine* model) {
    // A parent is mostly the node before, whose matrix is still in registers.
    WideRows matrix = load_wide(placement);
    for (Index node = 0; node < std::ssize(nodes); ++node) {
        if (const Index parent = nodes[node].parent; parent != node - 1) {
            matrix = load_wide(parent == none ? placement : model[parent]);
        }
        matrix = place_child(matrix, locals[node], model[node]);
    }
}

void links_kernel(std::span<const std::array<Index, 2>> links, const Transform* locals, const Affine& placement,
                  Affine* model) {
    for (const auto [node, parent] : links) {
        place_child(load_wide(parent == none ? placement : model[parent]), locals[node], model[node]);
    }
}

void palette_kernel(const Skin& skin, const Affine* model, std::span<Affine> palette) {
    const Index* joints = skin.joints.data();
    const glm::mat4* inverse_binds = skin.inverse_binds.data();
    for (std::size_t joint = 0; joint < palette.size(); ++joint) {
        store_rows(product(load_rows(model[joints[joint]]), load_rows(inverse_binds[joint])), palette[joint]);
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

void blend_locals(std::span<Transform> locals, const Transform* targets, float amount, std::span<const float> mask) {
    if (amount == 0) {
        return;
    }
    if (locals.size() >= group_size) {
        HWY_DYNAMIC_DISPATCH(blend_kernel)(locals, targets, amount, mask.empty() ? nullptr : mask.data());
        return;
    }
    std::array<Transform, group_size> padded{};
    std::array<Transform, group_size> padded_targets{};
    std::array<float, group_size> padded_mask{};
    std::ranges::copy(locals, padded.begin());
    std::copy_n(targets, locals.size(), padded_targets.begin());
    std::ranges::copy(mask, padded_mask.begin());
    blend_locals(padded, padded_targets.data(), amount, std::span(padded_mask).first(mask.empty() ? 0 : group_size));
    std::copy_n(padded.begin(), locals.size(), locals.begin());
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
