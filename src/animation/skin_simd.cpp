// Linear blend skinning with Highway, which compiles this file once for each instruction set and picks at run time.
// Matrices are blended a row at a time, then transposed, so that the rest works on one vertex in each lane.
#include "animation/skin_scalar.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/skin_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

std::size_t skin_whole_groups(const SkinnedMesh& /*mesh*/, const Affine* /*palette*/, const SkinnedVertices& /*out*/) {
    return 0;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 8>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// The vertex in the last block of four lanes is this far after the one in the first.
constexpr std::size_t second_block = lanes - 4;

struct Vectors {
    Floats x, y, z;
};

struct Quads {
    Floats x, y, z, w;
};

template <typename D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const glm::vec4& first, [[maybe_unused]] const glm::vec4& second) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return hn::LoadU(d, &first.x);
    } else {
        return hn::Combine(d, hn::LoadU(hn::Half<D>(), &second.x), hn::LoadU(hn::Half<D>(), &first.x));
    }
}

template <int slot>
HWY_INLINE void add_joint(Vectors& rows, const Affine* palette, const Influences* four, Floats weights) {
    const Affine& first = palette[four[0].joints[slot]];
    const Affine& second = palette[four[second_block].joints[slot]];
    const Floats weight = hn::Broadcast<slot>(weights);
    rows.x = hn::MulAdd(weight, load_blocks(tag, first.rows[0], second.rows[0]), rows.x);
    rows.y = hn::MulAdd(weight, load_blocks(tag, first.rows[1], second.rows[1]), rows.y);
    rows.z = hn::MulAdd(weight, load_blocks(tag, first.rows[2], second.rows[2]), rows.z);
}

HWY_INLINE void add_joints(Vectors& rows, const Affine* palette, const Influences* four) {
    const Floats weights = load_blocks(tag, four[0].weights, four[second_block].weights);
    add_joint<0>(rows, palette, four, weights);
    add_joint<1>(rows, palette, four, weights);
    add_joint<2>(rows, palette, four, weights);
    add_joint<3>(rows, palette, four, weights);
}

/// The three blended rows of one vertex in each block.
HWY_INLINE Vectors blend_rows(const SkinnedMesh& mesh, const Affine* palette, std::size_t vertex) {
    Vectors rows{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    add_joints(rows, palette, &mesh.influences[vertex]);
    if (!mesh.extra_influences.empty()) {
        add_joints(rows, palette, &mesh.extra_influences[vertex]);
    }
    return rows;
}

/// Transposes four by four within each block.
HWY_INLINE Quads transposed(Floats a, Floats b, Floats c, Floats d) {
    const Floats low_ac = hn::InterleaveLower(tag, a, c);
    const Floats low_bd = hn::InterleaveLower(tag, b, d);
    const Floats high_ac = hn::InterleaveUpper(tag, a, c);
    const Floats high_bd = hn::InterleaveUpper(tag, b, d);
    return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
            hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}

template <typename A, typename B>
HWY_INLINE Floats dot(const A& a, const B& b) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}

HWY_INLINE Vectors cross(const Quads& a, const Quads& b) {
    return {hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)), hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)),
            hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x))};
}

/// `v` at unit length times the sign of `sign`, or `fallback` where it has no usable direction.
template <typename Fallback>
HWY_INLINE Vectors unit_or(const Vectors& v, Floats sign, const Fallback& fallback) {
    const Floats squared = dot(v, v);
    const auto usable = hn::And(hn::Gt(squared, hn::Set(tag, 1e-36F)), hn::Lt(squared, hn::Set(tag, 1e36F)));
    const Floats factor = hn::Div(sign, hn::Sqrt(squared));
    return {hn::IfThenElse(usable, hn::Mul(v.x, factor), fallback.x),
            hn::IfThenElse(usable, hn::Mul(v.y, factor), fallback.y),
            hn::IfThenElse(usable, hn::Mul(v.z, factor), fallback.z)};
}

HWY_INLINE Vectors load(const glm::vec3& first) {
    Vectors v;
    hn::LoadInterleaved3(tag, &first.x, v.x, v.y, v.z);
    return v;
}

HWY_INLINE void store(const Vectors& v, glm::vec3& first) {
    hn::StoreInterleaved3(v.x, v.y, v.z, tag, &first.x);
}

/// Returns how many vertices it skinned: all but the few that do not fill the lanes.
std::size_t skin_whole_groups(const SkinnedMesh& mesh, const Affine* palette, const SkinnedVertices& out) {
    const std::size_t count = mesh.positions.size() / lanes * lanes;
    const Floats one = hn::Set(tag, 1.0F);
    for (std::size_t vertex = 0; vertex < count; vertex += lanes) {
        const Vectors a = blend_rows(mesh, palette, vertex);
        const Vectors b = blend_rows(mesh, palette, vertex + 1);
        const Vectors c = blend_rows(mesh, palette, vertex + 2);
        const Vectors d = blend_rows(mesh, palette, vertex + 3);
        const Quads x = transposed(a.x, b.x, c.x, d.x);
        const Quads y = transposed(a.y, b.y, c.y, d.y);
        const Quads z = transposed(a.z, b.z, c.z, d.z);
        if (!out.positions.empty()) {
            const Vectors p = load(mesh.positions[vertex]);
            store({hn::Add(dot(x, p), x.w), hn::Add(dot(y, p), y.w), hn::Add(dot(z, p), z.w)}, out.positions[vertex]);
        }
        const Vectors yz = cross(y, z);
        const Floats handedness = hn::IfThenElse(hn::Lt(dot(x, yz), hn::Zero(tag)), hn::Neg(one), one);
        if (!out.normals.empty()) {
            const Vectors n = load(mesh.normals[vertex]);
            store(unit_or({dot(yz, n), dot(cross(z, x), n), dot(cross(x, y), n)}, handedness, n), out.normals[vertex]);
        }
        if (!out.tangents.empty()) {
            Quads t;
            hn::LoadInterleaved4(tag, &mesh.tangents[vertex].x, t.x, t.y, t.z, t.w);
            const Vectors turned = unit_or({dot(x, t), dot(y, t), dot(z, t)}, one, t);
            hn::StoreInterleaved4(turned.x, turned.y, turned.z, hn::Mul(t.w, handedness), tag, &out.tangents[vertex].x);
        }
    }
    return count;
}

#endif

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(skin_whole_groups);

void skin(const SkinnedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out) {
    check_spans(mesh, out);
    skin_scalar(mesh, palette, out, HWY_DYNAMIC_DISPATCH(skin_whole_groups)(mesh, palette.data(), out));
}

} // namespace sinew
#endif
