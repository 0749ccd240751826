#include "rigging/weights/placement.h"

#include "platform/fail.h"

#include <algorithm>
#include <cmath>

namespace sinew::rigging::weights {
namespace {

/// A thousand or so of the points, evenly through the list.
std::vector<glm::vec3> sample_of(std::span<const glm::vec3> points) {
    std::vector<glm::vec3> sample;
    for (std::size_t i = 0; i < points.size(); i += points.size() / 1000 + 1) {
        sample.push_back(points[i]);
    }
    return sample;
}

float quantile(std::vector<float> values, double share) {
    const auto at = values.begin() + std::llround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

double diagonal(const Bounds& box) {
    return glm::distance(glm::dvec3(box.min), glm::dvec3(box.max));
}

} // namespace

void UnitSpace::enter(std::span<glm::vec3> points) const {
    constexpr double furthest = 1e4; // Squares and grid cells of stray points must not overflow.
    for (glm::vec3& point : points) {
        point = glm::clamp((glm::dvec3(point) - centre) / size, -furthest, furthest);
    }
}

UnitSpace unit_space(std::span<const glm::vec3> points) {
    Bounds whole;
    for (const glm::vec3& point : points) {
        whole.add(point);
    }
    Bounds bulk;
    std::vector<float> values(points.size());
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(points, values.begin(), [axis](const glm::vec3& point) { return point[axis]; });
        bulk.min[axis] = quantile(values, tuning::placement::stray_share);
        bulk.max[axis] = quantile(values, 1 - tuning::placement::stray_share);
    }
    const Bounds& box = diagonal(bulk) > 0 && diagonal(whole) > 2 * diagonal(bulk) ? bulk : whole;
    return {box.centre(), diagonal(box) > 0 ? diagonal(box) : 1};
}

void check_skeleton(const Soup& soup, std::span<const Segment> bones, const UnitSpace& space, Warnings& warnings) {
    const std::vector<glm::vec3> sample = sample_of(soup.points);
    Bounds mesh;
    std::vector<float> gaps;
    for (const glm::vec3& point : sample) {
        mesh.add(glm::clamp(point, -0.5F, 0.5F));
        gaps.push_back(glm::distance(point, closest_point(nearest_segment(bones, point), point)));
    }
    Bounds skeleton;
    std::size_t within = 0;
    for (const Segment& segment : bones) {
        const glm::vec3 tail = segment.open_ended ? segment.head : segment.tail;
        skeleton.add(segment.head);
        skeleton.add(tail);
        const glm::vec3 middle = (segment.head + tail) / 2.0F;
        within += glm::distance(middle, glm::clamp(middle, mesh.min, mesh.max)) < tuning::placement::box_margin ? 1 : 0;
    }
    const double ratio = diagonal(skeleton);
    const float gap = quantile(gaps, 0.5);
    if ((ratio > tuning::placement::largest_ratio && within == 0) ||
        (ratio < tuning::placement::smallest_skeleton && bones.size() > 1 && gap > tuning::placement::furthest_flesh)) {
        fail(ErrorKind::failed,
             "the skeleton is at another scale than the mesh: it measures {:.3g} across, and the mesh {:.3g}; scale "
             "the mesh by about {:.2g}",
             ratio * space.size, space.size, ratio);
    }
    if (gap > tuning::placement::furthest_flesh && 2 * within < bones.size() &&
        (ratio <= tuning::placement::largest_ratio || gap > 1)) {
        const glm::vec3 bones_at = space.leave(skeleton.centre());
        fail(ErrorKind::failed,
             "the skeleton is far from the mesh, or turned another way: it is centred on ({:.3g}, {:.3g}, {:.3g}), and "
             "the mesh on ({:.3g}, {:.3g}, {:.3g})",
             bones_at.x, bones_at.y, bones_at.z, space.centre.x, space.centre.y, space.centre.z);
    }
    if (ratio > tuning::placement::largest_ratio) {
        warn(warnings, WarningKind::guessed,
             "the skeleton is {:.1f} times the size of the mesh; taking the mesh for a part of the character", ratio);
    }
}

void check_garment(const Soup& garment, const TriangleTree& body, const UnitSpace& space) {
    if (const double ratio = unit_space(garment.points).size; ratio > tuning::placement::largest_ratio) {
        fail(ErrorKind::failed,
             "the body is at another scale than the mesh: it measures {:.3g} across, and the mesh {:.3g}", space.size,
             ratio * space.size);
    }
    std::vector<float> gaps;
    for (const glm::vec3& point : sample_of(garment.points)) {
        gaps.push_back(body.closest(point).distance);
    }
    if (const float gap = quantile(gaps, 0); gap > tuning::placement::furthest_flesh) {
        fail(ErrorKind::failed, "the body is far from the mesh: they come no nearer than {:.3g}", gap * space.size);
    }
}

} // namespace sinew::rigging::weights
