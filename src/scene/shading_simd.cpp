// Highway compiles this file once for each instruction set, and picks at run time.
#include "scene/shading.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/shading_simd.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The angle from 0 to pi that has this cotangent, which may be infinite. The series is from Abramowitz and Stegun,
/// 4.4.49.
HWY_INLINE float angle_of_cotangent(float cotangent) {
    const float x = 1 - 2 / (std::abs(cotangent) + 1); // The tangent of the angle's distance from 45 degrees.
    const float xx = x * x;
    const float high = ((0.0028662257F * xx - 0.0161657367F) * xx + 0.0429096138F) * xx - 0.0752896400F;
    const float series = (((high * xx + 0.1065626393F) * xx - 0.1420889944F) * xx + 0.1999355085F) * xx - 0.3333314528F;
    return 1.5707963F - std::copysign(0.785397F + x * (1 + xx * series), cotangent);
}

/// Some faces side by side, so that each loop over them vectorises.
class FaceBatch {
public:
    static constexpr std::size_t most = 32;

    FaceBatch(const glm::vec3* positions, const FaceList& faces) : positions_(positions), faces_(faces) {}

    HWY_INLINE void measure_triangles(glm::vec3* HWY_RESTRICT normals, float* HWY_RESTRICT cotangents) const {
        Points first;
        Points second;
        Points third;
        gather(0, first);
        gather(1, second);
        gather(2, third);
        for (std::size_t i = 0; i < faces_.count; ++i) {
            const glm::dvec3 a = second[i] - first[i];
            const glm::dvec3 b = third[i] - first[i];
            const glm::dvec3 cross = glm::cross(a, b);
            const double inverse = inverse_length(cross);
            const double along = glm::dot(a, b);
            cotangents[3 * i] = static_cast<float>(along * inverse);
            cotangents[3 * i + 1] = static_cast<float>((glm::dot(a, a) - along) * inverse);
            cotangents[3 * i + 2] = static_cast<float>((glm::dot(b, b) - along) * inverse);
            normals[i] = cross * inverse;
        }
    }

    HWY_INLINE void measure_polygons(glm::vec3* normals) const {
        Points origin;
        std::array<Points, 2> ends;
        gather(0, origin);
        gather(1, ends[1]);
        std::array<Lanes<double>, 3> sums{};
        for (std::size_t corner = 2; corner < faces_.size; ++corner) {
            const Points& before = ends[1 - corner % 2];
            Points& at = ends[corner % 2];
            gather(corner, at);
            for (std::size_t i = 0; i < faces_.count; ++i) {
                const glm::dvec3 cross = glm::cross(before[i] - origin[i], at[i] - origin[i]);
                sums[0][i] += cross.x;
                sums[1][i] += cross.y;
                sums[2][i] += cross.z;
            }
        }
        for (std::size_t i = 0; i < faces_.count; ++i) {
            const glm::dvec3 sum(sums[0][i], sums[1][i], sums[2][i]);
            normals[i] = sum * inverse_length(sum);
        }
    }

    HWY_INLINE void measure_polygon_corners(float* out) const {
        std::array<Points, 3> ring;
        gather(faces_.size - 1, ring[0]);
        gather(0, ring[1]);
        for (std::size_t corner = 0; corner < faces_.size; ++corner) {
            const Points& before = ring[corner % 3];
            const Points& at = ring[(corner + 1) % 3];
            Points& next = ring[(corner + 2) % 3];
            gather(corner + 1 == faces_.size ? 0 : corner + 1, next);
            Lanes<float> cotangents;
            for (std::size_t i = 0; i < faces_.count; ++i) {
                constexpr double hair = 1e-120; // With this, an edge of no length makes an angle of 0.
                const glm::dvec3 ahead = next[i] - at[i];
                const glm::dvec3 back = before[i] - at[i];
                cotangents[i] =
                    static_cast<float>((glm::dot(ahead, back) + hair) * inverse_length(glm::cross(ahead, back)));
            }
            for (std::size_t i = 0; i < faces_.count; ++i) {
                out[i * faces_.size + corner] = cotangents[i];
            }
        }
    }

private:
    template <typename Value>
    using Lanes = std::array<Value, most>;

    struct Points {
        Lanes<float> x, y, z;

        HWY_INLINE glm::dvec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    };

    /// Finite, and so small a change that only a zero vector notices.
    static HWY_INLINE double inverse_length(const glm::dvec3& vector) {
        return 1 / std::sqrt(glm::dot(vector, vector) + std::numeric_limits<double>::min());
    }

    HWY_INLINE void gather(std::size_t corner, Points& points) const {
        for (std::size_t i = 0; i < faces_.count; ++i) {
            const glm::vec3& point = positions_[faces_.corners[(i * faces_.size + corner) * faces_.stride]];
            points.x[i] = point.x;
            points.y[i] = point.y;
            points.z[i] = point.z;
        }
    }

    const glm::vec3* positions_;
    FaceList faces_;
};

void faces_kernel(const glm::vec3* positions, const FaceList& faces, glm::vec3* normals, float* angles) {
    for (std::size_t first = 0; first < faces.count; first += FaceBatch::most) {
        const std::size_t count = std::min(FaceBatch::most, faces.count - first);
        const FaceBatch batch(positions,
                              {faces.corners + first * faces.size * faces.stride, faces.stride, faces.size, count});
        if (faces.size == 3) {
            std::array<float, 3 * FaceBatch::most> unwanted;
            batch.measure_triangles(normals + first, angles != nullptr ? angles + 3 * first : unwanted.data());
            continue;
        }
        batch.measure_polygons(normals + first);
        if (angles != nullptr) {
            batch.measure_polygon_corners(angles + first * faces.size);
        }
    }
    for (float& angle : std::span(angles, angles != nullptr ? faces.count * faces.size : 0)) {
        angle = angle_of_cotangent(angle);
    }
}

constexpr hn::CappedTag<float, SmallFan::most> floats;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
constexpr std::size_t lanes = hn::MaxLanes(floats);
constexpr std::uint64_t each_byte = 0x0101010101010101;

/// Byte i has a bit for each face that meets face i at a soft edge. That includes itself, unless it has no area.
HWY_INLINE std::uint64_t soft_neighbours(const SmallFan& fan, float soft) {
    const auto& [own_x, y, z] = fan.normals;
    const auto& [one, other] = fan.far_ends;
    std::array<float, SmallFan::most> x; // Not a number where there is no area, which makes each comparison false.
    for (std::size_t at = 0; at < SmallFan::most; at += lanes) {
        const auto xs = hn::LoadU(floats, &own_x[at]);
        const auto any = hn::Or(xs, hn::Or(hn::LoadU(floats, &y[at]), hn::LoadU(floats, &z[at])));
        const auto is_zero = hn::RebindMask(floats, hn::Eq(hn::ShiftLeft<1>(hn::BitCast(words, any)), hn::Zero(words)));
        hn::StoreU(hn::IfThenElse(is_zero, hn::NaN(floats), xs), floats, &x[at]);
    }
    std::uint64_t rows = 0;
    for (std::size_t at = 0; at < SmallFan::most; at += lanes) {
        const auto xs = hn::LoadU(floats, &x[at]);
        const auto ys = hn::LoadU(floats, &y[at]);
        const auto zs = hn::LoadU(floats, &z[at]);
        const auto ones = hn::LoadU(words, &one[at]);
        const auto others = hn::LoadU(words, &other[at]);
        for (std::size_t i = 0; i < SmallFan::most; ++i) {
            const auto cosines =
                hn::Add(hn::Add(hn::Mul(xs, hn::Set(floats, x[i])), hn::Mul(ys, hn::Set(floats, y[i]))),
                        hn::Mul(zs, hn::Set(floats, z[i])));
            const auto first = hn::Set(words, one[i]);
            const auto second = hn::Set(words, other[i]);
            const auto meet = hn::Or(hn::Or(hn::Eq(ones, first), hn::Eq(ones, second)),
                                     hn::Or(hn::Eq(others, first), hn::Eq(others, second)));
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(floats, hn::And(hn::RebindMask(floats, meet), hn::Ge(cosines, hn::Set(floats, soft))),
                              bits.data());
            rows |= std::uint64_t{bits[0]} << (8 * i + at);
        }
    }
    return rows;
}

/// Byte i has a bit for each face on the side of face i (Warshall 1962). One without area takes the last one's side.
HWY_INLINE std::uint64_t sides_of(std::uint64_t rows) {
    for (std::size_t via = 0; via < SmallFan::most; ++via) {
        rows |= ((rows >> via) & each_byte) * ((rows >> (8 * via)) & 0xFFU);
    }
    const std::uint64_t last = rows >> (56 - std::countl_zero(rows | 1U) / 8 * 8);
    const std::uint64_t empty = (~(((rows & 0x7F * each_byte) + 0x7F * each_byte) | rows) >> 7U) & each_byte;
    return rows | empty * last;
}

void fans_kernel(std::span<SmallFan> fans, float soft) {
    for (SmallFan& fan : fans) {
        const std::uint64_t sides = sides_of(soft_neighbours(fan, soft));
        const auto rows = std::bit_cast<std::array<std::uint8_t, SmallFan::most>>(sides);
        const float several = static_cast<float>(sides != rows[0] * each_byte);
        const SmallFan faces = fan;
        for (std::size_t at = 0; at < SmallFan::most; at += lanes) {
            const auto members =
                hn::PromoteTo(words, hn::LoadU(hn::Rebind<std::uint8_t, decltype(words)>(), &rows[at]));
            auto x = hn::Zero(floats);
            auto y = x;
            auto z = x;
            for (std::size_t i = 0; i < SmallFan::most; ++i) {
                const auto weight =
                    hn::IfThenElseZero(hn::RebindMask(floats, hn::TestBit(members, hn::Set(words, 1U << i))),
                                       hn::Set(floats, faces.angles[i]));
                x = hn::Add(x, hn::Mul(weight, hn::Set(floats, faces.normals[0][i])));
                y = hn::Add(y, hn::Mul(weight, hn::Set(floats, faces.normals[1][i])));
                z = hn::Add(z, hn::Mul(weight, hn::Set(floats, faces.normals[2][i])));
            }
            const auto squared = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
            const auto is_usable = hn::Gt(squared, hn::Set(floats, 1e-30F));
            const auto scale = hn::Div(hn::Set(floats, several), hn::Sqrt(squared));
            const auto store = [&](auto sum, float* normal) {
                hn::StoreU(hn::IfThenElse(is_usable, hn::Mul(sum, scale), hn::LoadU(floats, normal)), floats, normal);
            };
            store(x, &fan.normals[0][at]);
            store(y, &fan.normals[1][at]);
            store(z, &fan.normals[2][at]);
        }
    }
}

} // namespace sinew::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew {

HWY_EXPORT(faces_kernel);
HWY_EXPORT(fans_kernel);

void measure_faces(std::span<const glm::vec3> positions, const FaceList& faces, glm::vec3* normals, float* angles) {
    HWY_DYNAMIC_DISPATCH(faces_kernel)(positions.data(), faces, normals, angles);
}

void shade_fans(std::span<SmallFan> fans, float soft) {
    HWY_DYNAMIC_DISPATCH(fans_kernel)(fans, soft);
}

} // namespace sinew
#endif
