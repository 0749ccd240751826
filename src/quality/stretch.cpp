// Highway compiles this file once for each instruction set, and picks at run time.
#include "quality/stretch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quality/stretch.cpp"
#include <hwy/foreach_target.h>
// After the line above.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::quality::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, StretchGauge::lanes>;
using Floats = hn::Vec<Tag>;
constexpr Tag tag;

struct Vectors {
    Floats x, y, z;

    [[nodiscard]] HWY_INLINE Vectors minus(const Vectors& other) const {
        return {hn::Sub(x, other.x), hn::Sub(y, other.y), hn::Sub(z, other.z)};
    }

    [[nodiscard]] HWY_INLINE Vectors cross(const Vectors& other) const {
        return {hn::NegMulAdd(z, other.y, hn::Mul(y, other.z)), hn::NegMulAdd(x, other.z, hn::Mul(z, other.x)),
                hn::NegMulAdd(y, other.x, hn::Mul(x, other.y))};
    }

    [[nodiscard]] HWY_INLINE Floats length() const {
        return hn::Sqrt(hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z))));
    }
};

HWY_INLINE Vectors gather(const float* points, const std::int32_t* places) {
    const auto at = hn::LoadU(hn::RebindToSigned<Tag>(), places);
    return {hn::GatherIndex(tag, points, at), hn::GatherIndex(tag, points + 1, at),
            hn::GatherIndex(tag, points + 2, at)};
}

float stretch_kernel(std::span<const StretchGauge::Block> blocks, const float* points, float least_edge) {
    const Floats least = hn::Set(tag, least_edge);
    const Floats one = hn::Set(tag, 1);
    Floats growths = hn::Zero(tag);
    Floats areas = hn::Zero(tag);
    for (const auto& [corners, per_length] : blocks) {
        for (std::size_t lane = 0; lane < StretchGauge::lanes; lane += hn::Lanes(tag)) {
            const Vectors a = gather(points, &corners[0][lane]);
            const Vectors b = gather(points, &corners[1][lane]);
            const Vectors c = gather(points, &corners[2][lane]);
            const std::array edges{b.minus(a), c.minus(b), a.minus(c)};
            Floats most = one;
            for (std::size_t k = 0; k < 3; ++k) {
                most = hn::Max(most, hn::Mul(hn::Add(edges[k].length(), least), hn::LoadU(tag, &per_length[k][lane])));
            }
            const Floats area = edges[0].cross(edges[1]).length();
            growths = hn::MulAdd(hn::Sub(most, one), area, growths);
            areas = hn::Add(areas, area);
        }
    }
    const float area = hn::GetLane(hn::SumOfLanes(tag, areas));
    return area == 0 ? 0.0F : hn::GetLane(hn::SumOfLanes(tag, growths)) / area;
}

} // namespace sinew::quality::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::quality {

HWY_EXPORT(stretch_kernel);

StretchGauge::StretchGauge(const Soup& rest, float least_edge)
    : blocks_((rest.triangles.size() + lanes - 1) / lanes), least_edge_(least_edge) {
    for (std::size_t i = 0; i < rest.triangles.size(); ++i) {
        const Triangle& triangle = rest.triangles[i];
        for (std::size_t k = 0; k < 3; ++k) {
            const float length = glm::distance(rest.points[triangle[k]], rest.points[triangle[(k + 1) % 3]]);
            blocks_[i / lanes].corners[k][i % lanes] = static_cast<std::int32_t>(3 * triangle[k]);
            blocks_[i / lanes].per_length[k][i % lanes] = 1 / (length + least_edge);
        }
    }
}

float StretchGauge::operator()(std::span<const glm::vec3> posed) const {
    static_assert(sizeof(glm::vec3) == 3 * sizeof(float));
    return HWY_DYNAMIC_DISPATCH(stretch_kernel)(blocks_, reinterpret_cast<const float*>(posed.data()), least_edge_);
}

} // namespace sinew::quality
#endif
