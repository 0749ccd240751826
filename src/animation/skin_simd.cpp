// Linear blend skinning with Highway, which compiles this file once for each instruction set and picks at run time.
// There are two ways to blend the matrices. Both end with one vertex in each lane.
#include "animation/prepared_layouts.h"
#include "animation/skin_scalar.h"

#include <algorithm>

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

/// `v` at unit length times the sign of `sign`, or `fallback()` where it has no usable direction.
template <typename Fallback>
HWY_INLINE Vectors unit_or(const Vectors& v, Floats sign, const Fallback& fallback) {
    const Floats squared = dot(v, v);
    const auto usable = hn::And(hn::Gt(squared, hn::Set(tag, 1e-36F)), hn::Lt(squared, hn::Set(tag, 1e36F)));
    const Floats factor = hn::Div(sign, hn::Sqrt(squared));
    const Vectors unit{hn::Mul(v.x, factor), hn::Mul(v.y, factor), hn::Mul(v.z, factor)};
    if (HWY_LIKELY(hn::AllTrue(tag, usable))) {
        return unit;
    }
    const auto other = fallback();
    return {hn::IfThenElse(usable, unit.x, other.x), hn::IfThenElse(usable, unit.y, other.y),
            hn::IfThenElse(usable, unit.z, other.z)};
}

HWY_INLINE void store(const Vectors& v, glm::vec3& first) {
    hn::StoreInterleaved3(v.x, v.y, v.z, tag, &first.x);
}

HWY_INLINE Floats sign_of(Floats determinant) {
    return hn::IfThenElse(hn::Lt(determinant, hn::Zero(tag)), hn::Set(tag, -1.0F), hn::Set(tag, 1.0F));
}

/// Skins `count` vertices, a multiple of the lanes. `source` blends their matrices, in order, and loads what they were.
/// Normals are brought to unit length in a loop of their own: in one long chain of dependent steps, the processor
/// could not overlap one set of lanes with the next.
template <bool is_usual, typename Source>
HWY_INLINE void skin_lanes(Source source, std::size_t count, const SkinnedVertices& out) {
    constexpr std::size_t batch = 128;
    std::array<Quads, batch / lanes>
        turned; // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
    glm::vec3* positions = out.positions.empty() ? nullptr : out.positions.data();
    glm::vec3* normals = out.normals.empty() ? nullptr : out.normals.data();
    for (std::size_t first = 0; first < count; first += batch) {
        const std::size_t end = std::min(first + batch, count);
        Quads* next = turned.data();
        for (std::size_t vertex = first; vertex < end; vertex += lanes) {
            const Matrices m = source.blend(vertex);
            if (is_usual || positions != nullptr) {
                const Vectors p = source.positions(vertex);
                store({row_times_point(m.x, p), row_times_point(m.y, p), row_times_point(m.z, p)}, positions[vertex]);
            }
            const Vectors a{m.x.x, m.y.x, m.z.x};
            const Vectors b{m.x.y, m.y.y, m.z.y};
            const Vectors c{m.x.z, m.y.z, m.z.z};
            const Vectors ca = cross(c, a);
            const Floats determinant = dot(b, ca);
            if (is_usual || normals != nullptr) {
                // The cofactors of the columns, n.x (b x c) + n.y (c x a) + n.z (a x b), with b taken out of two terms.
                const Vectors n = source.normals(vertex);
                const Vectors d{hn::MulSub(n.x, c.x, hn::Mul(n.z, a.x)), hn::MulSub(n.x, c.y, hn::Mul(n.z, a.y)),
                                hn::MulSub(n.x, c.z, hn::Mul(n.z, a.z))};
                next->x = hn::MulAdd(b.y, d.z, hn::NegMulAdd(b.z, d.y, hn::Mul(n.y, ca.x)));
                next->y = hn::MulAdd(b.z, d.x, hn::NegMulAdd(b.x, d.z, hn::Mul(n.y, ca.y)));
                next->z = hn::MulAdd(b.x, d.y, hn::NegMulAdd(b.y, d.x, hn::Mul(n.y, ca.z)));
                next++->w = determinant;
            }
            if (!is_usual && !out.tangents.empty()) {
                const Quads t = source.tangents(vertex);
                const Vectors unit =
                    unit_or({dot(m.x, t), dot(m.y, t), dot(m.z, t)}, hn::Set(tag, 1.0F), [&t] { return t; });
                hn::StoreInterleaved4(unit.x, unit.y, unit.z, hn::Mul(t.w, sign_of(determinant)), tag,
                                      &out.tangents[vertex].x);
            }
        }
        std::size_t vertex = first;
        for (const Quads* n = turned.data(); n != next; ++n, vertex += lanes) {
            store(unit_or({n->x, n->y, n->z}, sign_of(n->w), [&] { return source.normals(vertex); }), normals[vertex]);
        }
    }
}

template <typename Source>
HWY_INLINE void skin_lanes(const Source& source, std::size_t count, const SkinnedVertices& out) {
    const bool is_usual = !out.positions.empty() && !out.normals.empty() && out.tangents.empty();
    is_usual ? skin_lanes<true>(source, count, out) : skin_lanes<false>(source, count, out);
}

HWY_INLINE Quads weighted(const glm::vec4& row, Floats weight) {
    return {hn::Mul(hn::Set(tag, row.x), weight), hn::Mul(hn::Set(tag, row.y), weight),
            hn::Mul(hn::Set(tag, row.z), weight), hn::Mul(hn::Set(tag, row.w), weight)};
}

HWY_INLINE Quads add_weighted(const Quads& sum, const glm::vec4& row, Floats weight) {
    return {hn::MulAdd(hn::Set(tag, row.x), weight, sum.x), hn::MulAdd(hn::Set(tag, row.y), weight, sum.y),
            hn::MulAdd(hn::Set(tag, row.z), weight, sum.z), hn::MulAdd(hn::Set(tag, row.w), weight, sum.w)};
}

/// Each joint's matrix is spread over the lanes, and weighted.
struct PreparedSource {
    const Affine* palette;
    const std::uint8_t* pull_counts;
    const std::uint16_t* joints; ///< Those of the group that is blended next.
    const Lanes* weights;
    const Lanes* position_groups;
    const Lanes* normal_groups;
    const Lanes* tangent_groups;

    /// Known to be 0 where the lanes hold a whole group.
    HWY_INLINE static std::size_t lane_of(std::size_t vertex) { return lanes == group_size ? 0 : vertex % group_size; }

    HWY_INLINE Matrices blend(std::size_t vertex) {
        const std::size_t pulls = pull_counts[vertex / group_size];
        const std::array<glm::vec4, 3>& first = palette[joints[0]].rows;
        Floats weight = load_lanes(weights[0], lane_of(vertex));
        Matrices sum{weighted(first[0], weight), weighted(first[1], weight), weighted(first[2], weight)};
        for (std::size_t pull = 1; pull < pulls; ++pull) {
            const std::array<glm::vec4, 3>& rows = palette[joints[pull]].rows;
            weight = load_lanes(weights[pull], lane_of(vertex));
            sum = {add_weighted(sum.x, rows[0], weight), add_weighted(sum.y, rows[1], weight),
                   add_weighted(sum.z, rows[2], weight)};
        }
        if (lane_of(vertex + lanes) == 0) {
            joints += pulls;
            weights += pulls;
        }
        return sum;
    }
    [[nodiscard]] HWY_INLINE Vectors positions(std::size_t vertex) const {
        return load_vectors(position_groups + vertex / group_size * 3, lane_of(vertex));
    }
    [[nodiscard]] HWY_INLINE Vectors normals(std::size_t vertex) const {
        return load_vectors(normal_groups + vertex / group_size * 3, lane_of(vertex));
    }
    [[nodiscard]] HWY_INLINE Quads tangents(std::size_t vertex) const {
        return load_quads(tangent_groups + vertex / group_size * 4, lane_of(vertex));
    }
};

void prepared_kernel(const PreparedMesh::Layout& mesh, std::size_t begin, std::size_t end, std::size_t first_pull,
                     const Affine* palette, const SkinnedVertices& out) {
    const auto from = [begin](const std::vector<Lanes>& groups, std::size_t width) {
        return groups.empty() ? nullptr : groups.data() + begin * width;
    };
    skin_lanes(PreparedSource{palette, mesh.pull_counts.data() + begin, mesh.joints.data() + first_pull,
                              mesh.weights.data() + first_pull, from(mesh.positions, 3), from(mesh.normals, 3),
                              from(mesh.tangents, 4)},
               (end - begin) * group_size, out);
}

#if HWY_TARGET == HWY_SCALAR

std::size_t gathering_kernel(const SkinnedMesh& /*mesh*/, const Affine* /*palette*/, const SkinnedVertices& /*out*/) {
    return 0;
}

#else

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

/// Each vertex's rows are blended apart, and transposed.
struct PlainSource {
    SkinnedMesh mesh;
    const Affine* palette;

    [[nodiscard]] HWY_INLINE Matrices blend(std::size_t vertex) const {
        const Vectors a = blend_rows(mesh, palette, vertex);
        const Vectors b = blend_rows(mesh, palette, vertex + 1);
        const Vectors c = blend_rows(mesh, palette, vertex + 2);
        const Vectors d = blend_rows(mesh, palette, vertex + 3);
        return {transposed(a.x, b.x, c.x, d.x), transposed(a.y, b.y, c.y, d.y), transposed(a.z, b.z, c.z, d.z)};
    }
    [[nodiscard]] HWY_INLINE static Vectors load(const glm::vec3& first) {
        Vectors v;
        hn::LoadInterleaved3(tag, &first.x, v.x, v.y, v.z);
        return v;
    }
    [[nodiscard]] HWY_INLINE Vectors positions(std::size_t vertex) const { return load(mesh.positions[vertex]); }
    [[nodiscard]] HWY_INLINE Vectors normals(std::size_t vertex) const { return load(mesh.normals[vertex]); }
    [[nodiscard]] HWY_INLINE Quads tangents(std::size_t vertex) const {
        Quads t;
        hn::LoadInterleaved4(tag, &mesh.tangents[vertex].x, t.x, t.y, t.z, t.w);
        return t;
    }
};

/// Returns how many vertices it skinned: all but the few that do not fill the lanes.
std::size_t gathering_kernel(const SkinnedMesh& mesh, const Affine* palette, const SkinnedVertices& out) {
    const std::size_t count = mesh.positions.size() / lanes * lanes;
    skin_lanes(PlainSource{mesh, palette}, count, out);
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
