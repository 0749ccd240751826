// From keys to a palette with Highway, which compiles this file once for each instruction set and picks at run time.
#include "animation/prepared_layouts.h"
#include "platform/fail.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/pose_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include "animation/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

/// A `Transform` is read and written as three overlapping fours, which start at these of its ten floats.
enum TransformPart : std::size_t { translation_and_x = 0, rotation_xyzw = 3, w_and_scale = 6 };
static_assert(sizeof(Transform) == 40 && offsetof(Transform, rotation) == 12 && offsetof(glm::quat, w) == 12);

/// The series for sin(t a) / sin(a) in powers of cos(a) - 1, from Eberly, "A Fast and Accurate Algorithm for Computing
/// SLERP" (2011). These are the ratios of its terms.
using SlerpTerms = std::array<float, 8>;

HWY_INLINE SlerpTerms slerp_terms(float t) {
    constexpr float tail = 1.85298F; // Stretches the last term to stand for those that follow.
    constexpr SlerpTerms u{1 / 3.0F, 1 / 10.0F, 1 / 21.0F, 1 / 36.0F, 1 / 55.0F, 1 / 78.0F, 1 / 105.0F, tail / 136};
    constexpr SlerpTerms v{1 / 3.0F, 2 / 5.0F, 3 / 7.0F, 4 / 9.0F, 5 / 11.0F, 6 / 13.0F, 7 / 15.0F, tail * 8 / 17};
    SlerpTerms terms{};
    for (std::size_t i = 0; i < terms.size(); ++i) {
        terms[i] = u[i] * t * t - v[i];
    }
    return terms;
}

/// A time, between two neighbouring keys of a timeline.
struct Moment {
    std::size_t from = 0;
    std::size_t to = 0;
    float amount = 0;
    SlerpTerms from_terms{};
    SlerpTerms to_terms{};
};

HWY_INLINE Moment find_moment(const std::vector<float>& times, float time) {
    Moment moment;
    for (std::size_t left = times.size(); left > 1;
         left -= left / 2) { // Without a branch that a random time would miss.
        moment.from += times[moment.from + left / 2] <= time ? left / 2 : 0;
    }
    moment.to = moment.from;
    if (moment.from + 1 < times.size() && time > times[moment.from]) {
        moment.to = moment.from + 1;
        moment.amount = (time - times[moment.from]) / (times[moment.to] - times[moment.from]);
    }
    moment.from_terms = slerp_terms(1 - moment.amount);
    moment.to_terms = slerp_terms(moment.amount);
    return moment;
}

HWY_INLINE Floats slerp_share(const SlerpTerms& terms, float t, Floats cosine_less_one) {
    const Floats one = hn::Set(tag, 1.0F);
    Floats sum = one;
    HWY_UNROLL(8)
    for (std::size_t i = 1; i <= terms.size(); ++i) {
        sum = hn::MulAdd(hn::Mul(hn::Set(tag, terms[terms.size() - i]), cosine_less_one), sum, one);
    }
    return hn::Mul(sum, hn::Set(tag, t));
}

HWY_INLINE Quads slerped(const Quads& a, const Quads& b, const Moment& moment) {
    const Floats cosine_less_one = hn::Add(dot(a, b), hn::MulSub(a.w, b.w, hn::Set(tag, 1.0F)));
    const Floats s = slerp_share(moment.from_terms, 1 - moment.amount, cosine_less_one);
    const Floats t = slerp_share(moment.to_terms, moment.amount, cosine_less_one);
    const Quads q{hn::MulAdd(a.x, s, hn::Mul(b.x, t)), hn::MulAdd(a.y, s, hn::Mul(b.y, t)),
                  hn::MulAdd(a.z, s, hn::Mul(b.z, t)), hn::MulAdd(a.w, s, hn::Mul(b.w, t))};
    // It is so near to unit length that one step of Newton's method normalises it.
    const Floats factor = hn::NegMulAdd(hn::Set(tag, 0.5F), hn::MulAdd(q.w, q.w, dot(q, q)), hn::Set(tag, 1.5F));
    return {hn::Mul(q.x, factor), hn::Mul(q.y, factor), hn::Mul(q.z, factor), hn::Mul(q.w, factor)};
}

HWY_INLINE Vectors lerped(const Vectors& a, const Vectors& b, const Moment& moment) {
    const Floats t = hn::Set(tag, moment.amount);
    return {hn::MulAdd(hn::Sub(b.x, a.x), t, a.x), hn::MulAdd(hn::Sub(b.y, a.y), t, a.y),
            hn::MulAdd(hn::Sub(b.z, a.z), t, a.z)};
}

HWY_INLINE void sample_lanes(const Lanes* keys, const PreparedClip::Layout::Group& group, std::size_t lane,
                             const Moment& moment, Transform* locals) {
    const auto key = [&](Property property, std::size_t index) {
        const PreparedClip::Layout::Channel& channel = group.channels[static_cast<std::size_t>(property)];
        return keys + channel.first + index * channel.step;
    };
    const Vectors t = lerped(load_vectors(key(Property::translation, moment.from), lane),
                             load_vectors(key(Property::translation, moment.to), lane), moment);
    const Quads r = slerped(load_quads(key(Property::rotation, moment.from), lane),
                            load_quads(key(Property::rotation, moment.to), lane), moment);
    const Vectors s = lerped(load_vectors(key(Property::scale, moment.from), lane),
                             load_vectors(key(Property::scale, moment.to), lane), moment);
    const std::array<Index, group_size> nodes = group.nodes; // A copy, which the stores cannot alias.
    const auto part = [&nodes, lane, locals](TransformPart first) {
        return [&nodes, lane, locals, first](std::size_t i) { return &locals[nodes[lane + i]].translation.x + first; };
    };
    scatter_quads({t.x, t.y, t.z, r.x}, part(translation_and_x));
    scatter_quads({r.w, s.x, s.y, s.z}, part(w_and_scale));
    scatter_quads(r, part(rotation_xyzw));
}

void sample_kernel(const PreparedClip::Layout& clip, float time, Transform* locals) {
    for (auto group = clip.groups.begin(); group != clip.groups.end();) {
        const std::size_t timeline = group->timeline;
        const Moment moment = find_moment(clip.timelines[timeline], time);
        for (; group != clip.groups.end() && group->timeline == timeline; ++group) {
            for (std::size_t lane = 0; lane < group_size; lane += lanes) {
                sample_lanes(clip.keys.data(), *group, lane, moment, locals);
            }
        }
    }
}

/// `to_affine` of as many transforms as there are lanes.
HWY_INLINE void lanes_to_affines(const Transform* locals, Affine* out) {
    const auto part = [locals](TransformPart first) {
        return [locals, first](std::size_t i) { return &locals[i].translation.x + first; };
    };
    const auto row = [out](std::size_t index) { return [out, index](std::size_t i) { return &out[i].rows[index].x; }; };
    const Quads t = gather_quads(part(translation_and_x));
    const Quads q = gather_quads(part(rotation_xyzw));
    const Quads w_scale = gather_quads(part(w_and_scale));
    const Vectors s{w_scale.y, w_scale.z, w_scale.w};
    const Vectors twice{hn::Add(q.x, q.x), hn::Add(q.y, q.y), hn::Add(q.z, q.z)};
    const Vectors w{hn::Mul(q.w, twice.x), hn::Mul(q.w, twice.y), hn::Mul(q.w, twice.z)};
    const Floats less_xx = hn::NegMulAdd(q.x, twice.x, hn::Set(tag, 1.0F));
    const Floats less_yy = hn::NegMulAdd(q.y, twice.y, hn::Set(tag, 1.0F));
    scatter_quads({hn::Mul(hn::NegMulAdd(q.z, twice.z, less_yy), s.x), hn::Mul(hn::MulSub(q.x, twice.y, w.z), s.y),
                   hn::Mul(hn::MulAdd(q.x, twice.z, w.y), s.z), t.x},
                  row(0));
    scatter_quads({hn::Mul(hn::MulAdd(q.x, twice.y, w.z), s.x), hn::Mul(hn::NegMulAdd(q.z, twice.z, less_xx), s.y),
                   hn::Mul(hn::MulSub(q.y, twice.z, w.x), s.z), t.y},
                  row(1));
    scatter_quads({hn::Mul(hn::MulSub(q.x, twice.z, w.y), s.x), hn::Mul(hn::MulAdd(q.y, twice.z, w.x), s.y),
                   hn::Mul(hn::NegMulAdd(q.y, twice.y, less_xx), s.z), t.z},
                  row(2));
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

#endif

void model_kernel(std::span<const Node> nodes, const Transform* locals, const Affine& placement, Affine* model) {
    const std::size_t count = nodes.size();
    if (count < lanes) {
        std::array<Transform, lanes> padded{};
        std::array<Affine, lanes> affines{};
        std::copy_n(locals, count, padded.begin());
        lanes_to_affines(padded.data(), affines.data());
        std::copy_n(affines.begin(), count, model);
    }
    for (std::size_t next = 0; count >= lanes && next < count; next += lanes) {
        const std::size_t first = std::min(next, count - lanes); // The last lanes overlap those before.
        lanes_to_affines(locals + first, model + first);
    }
    // A parent is mostly the node before, whose matrix is still in registers.
    Rows matrix = load_rows(placement);
    for (Index node = 0; node < std::ssize(nodes); ++node) {
        if (const Index parent = nodes[node].parent; parent != node - 1) {
            matrix = load_rows(parent == none ? placement : model[parent]);
        }
        matrix = product(matrix, load_rows(model[node]));
        store_rows(matrix, model[node]);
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

HWY_EXPORT(sample_kernel);
HWY_EXPORT(model_kernel);
HWY_EXPORT(palette_kernel);

void sample_groups(const PreparedClip::Layout& clip, float time, Transform* locals) {
    HWY_DYNAMIC_DISPATCH(sample_kernel)(clip, time, locals);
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
