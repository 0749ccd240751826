// Linear blend skinning with Highway, which compiles this file once for each instruction set and picks at run time.
// There are two ways to blend the matrices. Both end with one vertex in each lane.
#include "animation/prepared_layouts.h"
#include "animation/skin_scalar.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/skin_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// The rows of each lane's blended matrix.
struct Matrices {
    Quads x, y, z;
};

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
    return {hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)), hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)),
            hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x))};
}

HWY_INLINE Floats row_times_point(const Quads& row, const Vectors& p) {
    return hn::MulAdd(row.x, p.x, hn::MulAdd(row.y, p.y, hn::MulAdd(row.z, p.z, row.w)));
}

/// `v` at unit length times the sign of `sign`, or `fallback` where it has no usable direction.
template <typename Fallback>
HWY_INLINE Vectors unit_or(const Vectors& v, Floats sign, const Fallback& fallback) {
    const Floats squared = dot(v, v);
    const auto usable = hn::And(hn::Gt(squared, hn::Set(tag, 1e-36F)), hn::Lt(squared, hn::Set(tag, 1e36F)));
    const Floats factor = hn::Div(sign, hn::Sqrt(squared));
    const Vectors unit{hn::Mul(v.x, factor), hn::Mul(v.y, factor), hn::Mul(v.z, factor)};
    if (HWY_LIKELY(hn::AllTrue(tag, usable))) {
        return unit;
    }
    return {hn::IfThenElse(usable, unit.x, fallback.x), hn::IfThenElse(usable, unit.y, fallback.y),
            hn::IfThenElse(usable, unit.z, fallback.z)};
}

HWY_INLINE void store(const Vectors& v, glm::vec3& first) {
    hn::StoreInterleaved3(v.x, v.y, v.z, tag, &first.x);
}

/// Writes the lanes' vertices from `vertex` on. `source` loads what they were.
template <typename Source>
HWY_INLINE void transform(const Matrices& m, const Source& source, const SkinnedVertices& out, std::size_t vertex) {
    if (!out.positions.empty()) {
        const Vectors p = source.positions();
        store({row_times_point(m.x, p), row_times_point(m.y, p), row_times_point(m.z, p)}, out.positions[vertex]);
    }
    const Vectors a{m.x.x, m.y.x, m.z.x};
    const Vectors b{m.x.y, m.y.y, m.z.y};
    const Vectors c{m.x.z, m.y.z, m.z.z};
    const Vectors ca = cross(c, a);
    const Floats handedness =
        hn::IfThenElse(hn::Lt(dot(b, ca), hn::Zero(tag)), hn::Set(tag, -1.0F), hn::Set(tag, 1.0F));
    if (!out.normals.empty()) {
        // The cofactors of the columns, n.x (b x c) + n.y (c x a) + n.z (a x b), with b taken out of two terms.
        const Vectors n = source.normals();
        const Vectors d{hn::MulSub(n.x, c.x, hn::Mul(n.z, a.x)), hn::MulSub(n.x, c.y, hn::Mul(n.z, a.y)),
                        hn::MulSub(n.x, c.z, hn::Mul(n.z, a.z))};
        const Vectors bd = cross(b, d);
        const Vectors turned{hn::MulAdd(n.y, ca.x, bd.x), hn::MulAdd(n.y, ca.y, bd.y), hn::MulAdd(n.y, ca.z, bd.z)};
        store(unit_or(turned, handedness, n), out.normals[vertex]);
    }
    if (!out.tangents.empty()) {
        const Quads t = source.tangents();
        const Vectors turned = unit_or({dot(m.x, t), dot(m.y, t), dot(m.z, t)}, hn::Set(tag, 1.0F), t);
        hn::StoreInterleaved4(turned.x, turned.y, turned.z, hn::Mul(t.w, handedness), tag, &out.tangents[vertex].x);
    }
}

struct PreparedSource {
    const PreparedMesh::Layout& mesh;
    std::size_t group;
    std::size_t lane;

    [[nodiscard]] HWY_INLINE Vectors positions() const { return load_vectors(&mesh.positions[3 * group], lane); }
    [[nodiscard]] HWY_INLINE Vectors normals() const { return load_vectors(&mesh.normals[3 * group], lane); }
    [[nodiscard]] HWY_INLINE Quads tangents() const { return load_quads(&mesh.tangents[4 * group], lane); }
};

HWY_INLINE Quads weighted(const glm::vec4& row, Floats weight) {
    return {hn::Mul(hn::Set(tag, row.x), weight), hn::Mul(hn::Set(tag, row.y), weight),
            hn::Mul(hn::Set(tag, row.z), weight), hn::Mul(hn::Set(tag, row.w), weight)};
}

HWY_INLINE Quads add_weighted(const Quads& sum, const glm::vec4& row, Floats weight) {
    return {hn::MulAdd(hn::Set(tag, row.x), weight, sum.x), hn::MulAdd(hn::Set(tag, row.y), weight, sum.y),
            hn::MulAdd(hn::Set(tag, row.z), weight, sum.z), hn::MulAdd(hn::Set(tag, row.w), weight, sum.w)};
}

void prepared_kernel(const PreparedMesh::Layout& mesh, std::size_t begin, std::size_t end, std::size_t first_pull,
                     const Affine* palette, SkinnedVertices out) {
    const std::uint16_t* joints = mesh.joints.data() + first_pull;
    const Lanes* weights = mesh.weights.data() + first_pull;
    for (std::size_t group = begin; group < end; ++group) {
        const std::size_t pulls = mesh.pull_counts[group];
        for (std::size_t lane = 0; lane < group_size; lane += lanes) {
            const std::array<glm::vec4, 3>& first = palette[joints[0]].rows;
            Floats weight = load_lanes(weights[0], lane);
            Matrices sum{weighted(first[0], weight), weighted(first[1], weight), weighted(first[2], weight)};
            for (std::size_t pull = 1; pull < pulls; ++pull) {
                const std::array<glm::vec4, 3>& rows = palette[joints[pull]].rows;
                weight = load_lanes(weights[pull], lane);
                sum = {add_weighted(sum.x, rows[0], weight), add_weighted(sum.y, rows[1], weight),
                       add_weighted(sum.z, rows[2], weight)};
            }
            transform(sum, PreparedSource{mesh, group, lane}, out, (group - begin) * group_size + lane);
        }
        joints += pulls;
        weights += pulls;
    }
}

#if HWY_TARGET == HWY_SCALAR

std::size_t gathering_kernel(const SkinnedMesh& /*mesh*/, const Affine* /*palette*/, const SkinnedVertices& /*out*/) {
    return 0;
}

#else

struct PlainSource {
    const SkinnedMesh& mesh;
    std::size_t vertex;

    [[nodiscard]] HWY_INLINE static Vectors load(const glm::vec3& first) {
        Vectors v;
        hn::LoadInterleaved3(tag, &first.x, v.x, v.y, v.z);
        return v;
    }
    [[nodiscard]] HWY_INLINE Vectors positions() const { return load(mesh.positions[vertex]); }
    [[nodiscard]] HWY_INLINE Vectors normals() const { return load(mesh.normals[vertex]); }
    [[nodiscard]] HWY_INLINE Quads tangents() const {
        Quads t;
        hn::LoadInterleaved4(tag, &mesh.tangents[vertex].x, t.x, t.y, t.z, t.w);
        return t;
    }
};

template <int slot>
HWY_INLINE void add_joint(Vectors& rows, const Affine* palette, const Influences* four, Floats weights) {
    const Affine& first = palette[four[0].joints[slot]];
    const Affine& second = palette[four[second_block].joints[slot]];
    const Floats weight = hn::Broadcast<slot>(weights);
    rows.x = hn::MulAdd(weight, load_blocks(tag, &first.rows[0].x, &second.rows[0].x), rows.x);
    rows.y = hn::MulAdd(weight, load_blocks(tag, &first.rows[1].x, &second.rows[1].x), rows.y);
    rows.z = hn::MulAdd(weight, load_blocks(tag, &first.rows[2].x, &second.rows[2].x), rows.z);
}

HWY_INLINE void add_joints(Vectors& rows, const Affine* palette, const Influences* four) {
    const Floats weights = load_blocks(tag, &four[0].weights.x, &four[second_block].weights.x);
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

/// Blends a row at a time, and transposes. Returns how many vertices it skinned: all but the few that do not fill the
/// lanes.
std::size_t gathering_kernel(const SkinnedMesh& mesh, const Affine* palette, const SkinnedVertices& out) {
    const std::size_t count = mesh.positions.size() / lanes * lanes;
    for (std::size_t vertex = 0; vertex < count; vertex += lanes) {
        const Vectors a = blend_rows(mesh, palette, vertex);
        const Vectors b = blend_rows(mesh, palette, vertex + 1);
        const Vectors c = blend_rows(mesh, palette, vertex + 2);
        const Vectors d = blend_rows(mesh, palette, vertex + 3);
        transform({transposed(a.x, b.x, c.x, d.x), transposed(a.y, b.y, c.y, d.y), transposed(a.z, b.z, c.z, d.z)},
                  PlainSource{mesh, vertex}, out, vertex);
    }
    return count;
}

#endif

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(gathering_kernel);
HWY_EXPORT(prepared_kernel);

void skin(const SkinnedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out) {
    check_spans(mesh, out);
    skin_scalar(mesh, palette, out, HWY_DYNAMIC_DISPATCH(gathering_kernel)(mesh, palette.data(), out));
}

void skin_groups(const PreparedMesh::Layout& mesh, std::size_t begin, std::size_t end, std::size_t first_pull,
                 const Affine* palette, const SkinnedVertices& out) {
    HWY_DYNAMIC_DISPATCH(prepared_kernel)(mesh, begin, end, first_pull, palette, out);
}

} // namespace sinew
#endif
