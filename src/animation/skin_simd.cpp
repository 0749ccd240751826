// Linear blend skinning with Highway, which compiles this file once for each instruction set and picks at run time.
// There are three ways to blend the matrices. Each ends with one vertex in each lane.
#include "animation/prepared_layouts.h"
#include "animation/skin_scalar.h"

#include <algorithm>
#include <bit>
#include <cstring>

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

#if HWY_TARGET == HWY_AVX3

/// Three vectors hold as many `glm::vec3` as there are lanes. The lanes are no multiple of three, so the values of one
/// component all lie in different lanes: two selections and one permutation part it from the others. That pays
/// where masks have registers of their own.
namespace triples {

using Table = std::array<std::array<std::int32_t, lanes>, 3>;

/// Calls `set(table, lane, vertex, component)` for each float.
template <typename Set>
constexpr Table table_by(Set set) {
    Table table{};
    for (std::size_t at = 0; at < 3 * lanes; ++at) {
        set(table, static_cast<std::int32_t>(at % lanes), static_cast<std::int32_t>(at / 3), at % 3);
    }
    return table;
}

constexpr Table lanes_of_vertices =
    table_by([](Table& table, int lane, int vertex, std::size_t component) { table[component][vertex] = lane; });
constexpr Table vertices_of_lanes =
    table_by([](Table& table, int lane, int vertex, std::size_t component) { table[component][lane] = vertex; });
constexpr Table thirds =
    table_by([](Table& table, int lane, int /*vertex*/, std::size_t /*component*/) { table[lane % 3][lane] = -1; });

HWY_INLINE Floats permuted(Floats values, const std::array<std::int32_t, lanes>& order) {
    return hn::TableLookupLanes(values, hn::SetTableIndices(tag, order.data()));
}

/// `yes` in the lanes that hold that component in that one of the three vectors.
HWY_INLINE Floats where(std::size_t vector, std::size_t component, Floats yes, Floats no) {
    const auto mask = hn::LoadU(hn::RebindToSigned<Tag>(), thirds[(component + 2 * vector * lanes) % 3].data());
    return hn::IfThenElse(hn::MaskFromVec(hn::BitCast(tag, mask)), yes, no);
}

HWY_INLINE Floats component_of(const Vectors& stored, std::size_t component) {
    return permuted(where(0, component, stored.x, where(1, component, stored.y, stored.z)),
                    lanes_of_vertices[component]);
}

} // namespace triples

HWY_INLINE Vectors load(const glm::vec3& first) {
    const Vectors stored = load_vectors(reinterpret_cast<const float*>(&first));
    return {triples::component_of(stored, 0), triples::component_of(stored, 1), triples::component_of(stored, 2)};
}

HWY_INLINE void store(const Vectors& v, glm::vec3& first) {
    const Floats x = triples::permuted(v.x, triples::vertices_of_lanes[0]);
    const Floats y = triples::permuted(v.y, triples::vertices_of_lanes[1]);
    const Floats z = triples::permuted(v.z, triples::vertices_of_lanes[2]);
    auto* const out = reinterpret_cast<float*>(&first);
    hn::StoreU(triples::where(0, 0, x, triples::where(0, 1, y, z)), tag, out);
    hn::StoreU(triples::where(1, 0, x, triples::where(1, 1, y, z)), tag, out + lanes);
    hn::StoreU(triples::where(2, 0, x, triples::where(2, 1, y, z)), tag, out + 2 * lanes);
}

#else

HWY_INLINE Vectors load(const glm::vec3& first) {
    Vectors v;
    hn::LoadInterleaved3(tag, &first.x, v.x, v.y, v.z);
    return v;
}

HWY_INLINE void store(const Vectors& v, glm::vec3& first) {
    hn::StoreInterleaved3(v.x, v.y, v.z, tag, &first.x);
}

#endif

HWY_INLINE Floats sign_of(Floats determinant) {
    return hn::IfThenElse(hn::Lt(determinant, hn::Zero(tag)), hn::Set(tag, -1.0F), hn::Set(tag, 1.0F));
}

/// Skins `count` vertices, no fewer than the lanes, in groups of which the last may overlap. `source` blends each
/// group's matrices, in order, and loads what its vertices were.
/// Normals are brought to unit length in a loop of their own: in one long chain of dependent steps, the processor
/// could not overlap one set of lanes with the next.
template <bool is_usual, typename Source>
HWY_INLINE void skin_lanes(Source source, std::size_t count, const SkinnedVertices& out) {
    constexpr std::size_t batch = 16 * lanes;
    std::array<Quads, batch / lanes>
        turned; // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
    glm::vec3* positions = out.positions.empty() ? nullptr : out.positions.data();
    glm::vec3* normals = out.normals.empty() ? nullptr : out.normals.data();
    for (std::size_t first = 0; first < count; first += batch) {
        const std::size_t end = std::min(first + batch, count);
        Quads* next = turned.data();
        for (std::size_t group = first; group < end; group += lanes) {
            const std::size_t vertex = std::min(group, count - lanes);
            const Matrices m = source.blend(vertex);
            if (is_usual || positions != nullptr) {
                const Vectors p = source.positions(group);
                store({row_times_point(m.x, p), row_times_point(m.y, p), row_times_point(m.z, p)}, positions[vertex]);
            }
            const Vectors a{m.x.x, m.y.x, m.z.x};
            const Vectors b{m.x.y, m.y.y, m.z.y};
            const Vectors c{m.x.z, m.y.z, m.z.z};
            const Vectors ca = cross(c, a);
            const Floats determinant = dot(b, ca);
            if (is_usual || normals != nullptr) {
                // The cofactors of the columns, n.x (b x c) + n.y (c x a) + n.z (a x b), with b taken out of two terms.
                const Vectors n = source.normals(group);
                const Vectors d{hn::MulSub(n.x, c.x, hn::Mul(n.z, a.x)), hn::MulSub(n.x, c.y, hn::Mul(n.z, a.y)),
                                hn::MulSub(n.x, c.z, hn::Mul(n.z, a.z))};
                next->x = hn::MulAdd(b.y, d.z, hn::NegMulAdd(b.z, d.y, hn::Mul(n.y, ca.x)));
                next->y = hn::MulAdd(b.z, d.x, hn::NegMulAdd(b.x, d.z, hn::Mul(n.y, ca.y)));
                next->z = hn::MulAdd(b.x, d.y, hn::NegMulAdd(b.y, d.x, hn::Mul(n.y, ca.z)));
                next++->w = determinant;
            }
            if (!is_usual && !out.tangents.empty()) {
                const Quads t = source.tangents(group);
                const Vectors unit =
                    unit_or({dot(m.x, t), dot(m.y, t), dot(m.z, t)}, hn::Set(tag, 1.0F), [&t] { return t; });
                hn::StoreInterleaved4(unit.x, unit.y, unit.z, hn::Mul(t.w, sign_of(determinant)), tag,
                                      &out.tangents[vertex].x);
            }
        }
        std::size_t group = first;
        for (const Quads* n = turned.data(); n != next; ++n, group += lanes) {
            const auto original = [&]() HWY_ATTR { return source.normals(group); };
            store(unit_or({n->x, n->y, n->z}, sign_of(n->w), original), normals[std::min(group, count - lanes)]);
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
    const float* weights;
    const float* position_groups;
    const float* normal_groups;
    const float* tangent_groups;

    HWY_INLINE Matrices blend(std::size_t /*vertex*/) {
        const std::size_t pulls = *pull_counts++;
        const std::array<glm::vec4, 3>& first = palette[joints[0]].rows;
        Floats weight = hn::Load(tag, weights);
        Matrices sum{weighted(first[0], weight), weighted(first[1], weight), weighted(first[2], weight)};
        for (std::size_t pull = 1; pull < pulls; ++pull) {
            const std::array<glm::vec4, 3>& rows = palette[joints[pull]].rows;
            weight = hn::Load(tag, weights + pull * lanes);
            sum = {add_weighted(sum.x, rows[0], weight), add_weighted(sum.y, rows[1], weight),
                   add_weighted(sum.z, rows[2], weight)};
        }
        joints += pulls;
        weights += pulls * lanes;
        return sum;
    }
    [[nodiscard]] HWY_INLINE Vectors positions(std::size_t group) const {
        return load_vectors(position_groups + 3 * group);
    }
    [[nodiscard]] HWY_INLINE Vectors normals(std::size_t group) const {
        return load_vectors(normal_groups + 3 * group);
    }
    [[nodiscard]] HWY_INLINE Quads tangents(std::size_t group) const { return load_quads(tangent_groups + 4 * group); }
};

void skin_prepared(const PreparedMesh::Layout& mesh, const Affine* palette, const SkinnedVertices& out) {
    const auto floats = [](const std::vector<WidestVector>& all) { return reinterpret_cast<const float*>(all.data()); };
    const PreparedSource source{palette,
                                mesh.pull_counts.data(),
                                mesh.joints.data(),
                                floats(mesh.weights),
                                floats(mesh.positions),
                                floats(mesh.normals),
                                floats(mesh.tangents)};
    skin_lanes(source, std::max(mesh.vertex_count, lanes), out);
}

SkinKernel prepared_kernel() {
    return {lanes, skin_prepared};
}

#if HWY_TARGET == HWY_SCALAR

void loaded_kernel(const SkinnedMesh& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    skin_scalar(mesh, palette, out);
}

#else

/// What a mesh as loaded holds besides its influences.
struct LoadedVertices {
    SkinnedMesh mesh;

    [[nodiscard]] std::size_t vertex_of(std::size_t group) const {
        return std::min(group, mesh.positions.size() - lanes);
    }
    [[nodiscard]] HWY_INLINE Vectors positions(std::size_t group) const {
        return load(mesh.positions[vertex_of(group)]);
    }
    [[nodiscard]] HWY_INLINE Vectors normals(std::size_t group) const { return load(mesh.normals[vertex_of(group)]); }
    [[nodiscard]] HWY_INLINE Quads tangents(std::size_t group) const {
        Quads t;
        hn::LoadInterleaved4(tag, &mesh.tangents[vertex_of(group)].x, t.x, t.y, t.z, t.w);
        return t;
    }
};

/// How many of the four slots a group needs. Most leave their last ones empty.
HWY_INLINE int slots_in_use(const Influences* four) {
    Block any = hn::Zero(block_tag);
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        any = hn::Or(any, hn::LoadU(block_tag, &four[lane].weights.x));
    }
    std::array<std::uint8_t, 8> empty{};
    hn::StoreMaskBits(block_tag, hn::Eq(any, hn::Zero(block_tag)), empty.data());
    return static_cast<int>(std::bit_width(empty[0] ^ 0xFU));
}

/// The three blended rows of one vertex in each block.
template <int slots>
HWY_INLINE Vectors blend_rows(const SkinnedMesh& mesh, const Affine* palette, std::size_t vertex) {
    Vectors rows{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    if constexpr (slots > 1) {
        rows = blend_rows<slots - 1>(mesh, palette, vertex);
    }
    constexpr int slot = (slots - 1) % 4;
    const Influences* four = &(slots <= 4 ? mesh.influences : mesh.extra_influences)[vertex];
    const Floats weight =
        hn::Broadcast<slot>(load_blocks(tag, [four](std::size_t block) { return &four[4 * block].weights.x; }));
    const auto row = [&](std::size_t index) HWY_ATTR {
        return load_blocks(tag,
                           [&](std::size_t block) { return &palette[four[4 * block].joints[slot]].rows[index].x; });
    };
    return {hn::MulAdd(weight, row(0), rows.x), hn::MulAdd(weight, row(1), rows.y), hn::MulAdd(weight, row(2), rows.z)};
}

/// Each vertex's rows are blended apart, and transposed.
struct GatheringSource : LoadedVertices {
    const Affine* palette;

    template <int slots>
    [[nodiscard]] HWY_INLINE Matrices blend_slots(std::size_t vertex) const {
        const Vectors a = blend_rows<slots>(mesh, palette, vertex);
        const Vectors b = blend_rows<slots>(mesh, palette, vertex + 1);
        const Vectors c = blend_rows<slots>(mesh, palette, vertex + 2);
        const Vectors d = blend_rows<slots>(mesh, palette, vertex + 3);
        return {transposed(a.x, b.x, c.x, d.x), transposed(a.y, b.y, c.y, d.y), transposed(a.z, b.z, c.z, d.z)};
    }

    [[nodiscard]] HWY_INLINE Matrices blend(std::size_t vertex) const {
        if (!mesh.extra_influences.empty() && slots_in_use(&mesh.extra_influences[vertex]) > 0) {
            return blend_slots<8>(vertex);
        }
        const int slots = slots_in_use(&mesh.influences[vertex]);
        if (slots <= 2) {
            return slots <= 1 ? blend_slots<1>(vertex) : blend_slots<2>(vertex);
        }
        return slots == 3 ? blend_slots<3>(vertex) : blend_slots<4>(vertex);
    }
};

#if HWY_TARGET == HWY_AVX3

/// As many joints as there are lanes, with a vector for each float of their matrices.
using Page = Matrices;

/// Each lane picks its joint's floats from a page, which a group's vertices mostly share. The sums are the same as
/// when gathering, so two copies of a vertex stay together.
struct PagedSource : LoadedVertices {
    static constexpr std::size_t most_pages = 16;
    static constexpr hn::RebindToUnsigned<Tag> word_tag{};
    using Words = hn::Vec<hn::RebindToUnsigned<Tag>>;

    std::span<const Page> pages;

    template <typename Order>
    static HWY_INLINE Quads add_picked(const Quads& sum, const Quads& row, Order order, Floats weight) {
        return {hn::MulAdd(hn::TableLookupLanes(row.x, order), weight, sum.x),
                hn::MulAdd(hn::TableLookupLanes(row.y, order), weight, sum.y),
                hn::MulAdd(hn::TableLookupLanes(row.z, order), weight, sum.z),
                hn::MulAdd(hn::TableLookupLanes(row.w, order), weight, sum.w)};
    }

    static HWY_INLINE unsigned bits_of(hn::Mask<Tag> mask) {
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(tag, mask, bytes.data());
        std::uint16_t bits = 0;
        std::memcpy(&bits, bytes.data(), sizeof(bits));
        return bits;
    }

    /// The low half of each of `joints` is that of the slot.
    HWY_INLINE void add_slot(Matrices& sum, const Influences* four, std::size_t slot, Words joints,
                             Floats weights) const {
        const auto order = hn::IndicesFromVec(tag, hn::And(joints, hn::Set(word_tag, lanes - 1)));
        const Words firsts = hn::And(joints, hn::Set(word_tag, 0x10000 - lanes));
        unsigned left = bits_of(hn::Ne(weights, hn::Zero(tag)));
        if (left == 0) {
            return;
        }
        // Pages are tried in turn from the middle vertex's, so that no try waits for a vector's result.
        std::size_t index = four[lanes / 2].joints[slot] / lanes;
        for (std::size_t tries = 0; tries < pages.size(); ++tries, index = index + 1 == pages.size() ? 0 : index + 1) {
            const auto here =
                hn::RebindMask(tag, hn::Eq(firsts, hn::Set(word_tag, static_cast<std::uint32_t>(index * lanes))));
            if ((bits_of(here) & left) == 0) {
                continue;
            }
            const Floats weight = hn::IfThenElseZero(here, weights);
            const Page& page = pages[index];
            sum = {add_picked(sum.x, page.x, order, weight), add_picked(sum.y, page.y, order, weight),
                   add_picked(sum.z, page.z, order, weight)};
            left &= ~bits_of(here);
            if (left == 0) {
                return;
            }
        }
    }

    HWY_INLINE void add_slots(Matrices& sum, const Influences* four) const {
        // An `Influences` is two triples: both pairs of joints and a weight, then the other weights.
        static_assert(sizeof(Influences) == 2 * sizeof(glm::vec3));
        const Vectors a = load(*reinterpret_cast<const glm::vec3*>(four));
        const Vectors b = load(*reinterpret_cast<const glm::vec3*>(four + lanes / 2));
        const Words first_pair = hn::BitCast(word_tag, hn::ConcatEven(tag, b.x, a.x));
        const Words second_pair = hn::BitCast(word_tag, hn::ConcatEven(tag, b.y, a.y));
        add_slot(sum, four, 0, first_pair, hn::ConcatEven(tag, b.z, a.z));
        add_slot(sum, four, 1, hn::ShiftRight<16>(first_pair), hn::ConcatOdd(tag, b.x, a.x));
        add_slot(sum, four, 2, second_pair, hn::ConcatOdd(tag, b.y, a.y));
        add_slot(sum, four, 3, hn::ShiftRight<16>(second_pair), hn::ConcatOdd(tag, b.z, a.z));
    }

    [[nodiscard]] HWY_INLINE Matrices blend(std::size_t vertex) const {
        const Quads zero{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
        Matrices sum{zero, zero, zero};
        add_slots(sum, &mesh.influences[vertex]);
        if (!mesh.extra_influences.empty()) {
            add_slots(sum, &mesh.extra_influences[vertex]);
        }
        return sum;
    }
};

HWY_FLATTEN void skin_by_pages(const SkinnedMesh& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    std::array<Page, PagedSource::most_pages> pages; // NOLINT(cppcoreguidelines-pro-type-member-init): written here.
    for (std::size_t first = 0; first < palette.size(); first += lanes) {
        const auto row = [&](std::size_t index) HWY_ATTR {
            return gather_quads(
                [&](std::size_t lane) { return &palette[std::min(first + lane, palette.size() - 1)].rows[index].x; });
        };
        pages[first / lanes] = {row(0), row(1), row(2)};
    }
    skin_lanes(PagedSource{{mesh}, std::span(pages).first(hwy::DivCeil(palette.size(), lanes))}, mesh.positions.size(),
               out);
}

#endif

HWY_FLATTEN void skin_by_gathering(const SkinnedMesh& mesh, const Affine* palette, const SkinnedVertices& out) {
    skin_lanes(GatheringSource{{mesh}, palette}, mesh.positions.size(), out);
}

void loaded_kernel(const SkinnedMesh& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    if (mesh.positions.size() < lanes) {
        skin_scalar(mesh, palette, out);
        return;
    }
#if HWY_TARGET == HWY_AVX3
    if (palette.size() <= std::min(PagedSource::most_pages * lanes, mesh.positions.size())) {
        skin_by_pages(mesh, palette, out);
        return;
    }
#endif
    skin_by_gathering(mesh, palette.data(), out);
}

#endif

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(loaded_kernel);
HWY_EXPORT(prepared_kernel);

void skin(const SkinnedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out) {
    check_spans(mesh, out);
    HWY_DYNAMIC_DISPATCH(loaded_kernel)(mesh, palette, out);
}

SkinKernel best_skin_kernel() {
    return HWY_DYNAMIC_DISPATCH(prepared_kernel)();
}

} // namespace sinew
#endif
