// The signs that a garment was modelled on another body, in another pose, or somewhere else.
#include "rigging/weights/placement.h"

#include "platform/fail.h"

#include <cmath>

namespace sinew::rigging::weights {
namespace {

/// The triangles of the garment, or of the body.
std::vector<std::uint32_t> triangles_of_side(const Surface& surface, std::size_t garment_vertices, bool garment) {
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        if ((surface.triangles[triangle][0] < garment_vertices) == garment) {
            triangles.push_back(triangle);
        }
    }
    return triangles;
}

struct ClothSample {
    glm::vec3 point;
    glm::vec3 normal;
};

std::vector<ClothSample> sample_cloth(const Surface& surface, std::span<const std::uint32_t> triangles) {
    constexpr glm::vec2 stride(0.7548777F, 0.5698403F); // Roberts's R2 sequence.
    double total = 0;
    for (const std::uint32_t triangle : triangles) {
        total += glm::length(area_vector(surface, surface.triangles[triangle]));
    }
    std::vector<ClothSample> samples;
    glm::vec2 at(0.5F);
    double owed = 0.5;
    for (const std::uint32_t triangle : triangles) {
        const glm::vec3 area = area_vector(surface, surface.triangles[triangle]);
        for (owed += total > 0 ? glm::length(area) / total * tuning::fit::samples : 0; owed >= 1; --owed) {
            at = glm::fract(at + stride);
            const glm::vec2 share = at.x + at.y > 1 ? 1.0F - at : at;
            samples.push_back({place_of(surface, {triangle, {share, 1 - share.x - share.y}}), unit(area)});
        }
    }
    return samples;
}

/// Whether the cloth there is the wall of a tube as wide as a limb, which lies well away from the body.
bool is_empty_tube(const TriangleTree& cloth, const ClothSample& sample, float gap) {
    if (gap < tuning::fit::tube_gap * tuning::fit::narrowest_tube) {
        return false;
    }
    std::vector<Crossing> found;
    cloth.crossings(sample.point - sample.normal * tuning::fit::narrowest_tube,
                    sample.point - sample.normal * std::min(tuning::fit::widest_tube, gap / tuning::fit::tube_gap),
                    found);
    return !found.empty();
}

/// Whether one piece spans both feet and all ends below the knees, as a helmet that was left at the origin does.
bool ties_feet(const Body& body, const TriangleTree& cloth, std::span<const ClothSample> samples,
               const Surface& surface, std::span<const std::uint32_t> triangles) {
    if (!is_biped(body) || cloth.empty()) {
        return false;
    }
    const Skeleton& skeleton = body.skeleton;
    const Limb& left = body.find(ChainKind::leg, BodySide::left)->limb;
    const Limb& right = body.find(ChainKind::leg, BodySide::right)->limb;
    const glm::vec3 feet = (skeleton.at(left.end) + skeleton.at(right.end)) / 2.0F;
    const glm::vec3 up = (skeleton.at(left.upper) + skeleton.at(right.upper)) / 2.0F - feet;
    const glm::vec3 side = unit(skeleton.between(right.end, left.end));
    const auto is_low = [&](const ClothSample& sample) {
        return glm::dot(sample.point - feet, up) < glm::dot(up, up) / 2;
    };
    std::vector<Bounds> spans(surface.pieces.count);
    for (const std::uint32_t triangle : triangles) {
        const float aside = glm::dot(surface.points[surface.triangles[triangle][0]] - feet, side);
        spans[surface.piece_of_triangle(triangle)].add(glm::vec3(aside));
    }
    const float half = skeleton.distance(left.end, right.end) / 4;
    return std::ranges::all_of(samples, is_low) &&
           std::ranges::any_of(spans, [half](const Bounds& span) { return span.min.x < -half && span.max.x > half; });
}

} // namespace

bool judge_garment(const Surface& surface, std::size_t garment_vertices, const Body& body,
                   std::span<const Segment> bones, Warnings& warnings) {
    namespace fit = tuning::fit;
    const std::vector<std::uint32_t> triangles = triangles_of_side(surface, garment_vertices, true);
    const TriangleTree cloth(surface, triangles);
    const TriangleTree skin(surface, triangles_of_side(surface, garment_vertices, false));
    const std::vector<ClothSample> samples = sample_cloth(surface, triangles);
    if (samples.empty() || skin.empty()) {
        return false;
    }
    float floor = std::numeric_limits<float>::infinity();
    for (std::size_t vertex = garment_vertices; vertex < surface.points.size(); ++vertex) {
        floor = std::min(floor, surface.points[vertex].y);
    }
    for (const Segment& bone : bones) { // The feet may have no skin but the shoes.
        floor = bone.kind == ChainKind::leg && bone.link
                    ? std::min(floor, (bone.open_ended ? bone.head : bone.tail).y - fit::deep)
                    : floor;
    }
    struct {
        float on_bone = 0;
        float resting = 0;
        float sunk = 0;
        float buried = 0;
        float empty = 0;
    } shares;
    const float each = 1 / static_cast<float>(samples.size());
    for (const ClothSample& sample : samples) {
        const float gap = skin.closest(sample.point).distance;
        const Segment& bone = nearest_segment(bones, sample.point);
        const bool inside = gap > fit::deep && is_inside(surface, skin, sample.point);
        const bool is_cap = std::abs(glm::dot(sample.normal, unit(bone.tail - bone.head))) > fit::cap;
        const bool by_limbs = bone.kind == ChainKind::trunk || bone.kind == ChainKind::arm ||
                              bone.kind == ChainKind::finger || bone.kind == ChainKind::leg;
        const float to_bone = glm::distance(sample.point, closest_point(bone, sample.point));
        const bool on_bone = by_limbs && bone.link && to_bone < std::min(gap - fit::deep, fit::widest_tube);
        const auto count = [each](float& share, bool holds) { share += holds ? each : 0; };
        count(shares.on_bone, on_bone && !inside);
        count(shares.resting, gap < fit::resting_gap || on_bone);
        count(shares.sunk, inside && !is_cap);
        count(shares.buried, sample.point.y < floor - fit::deep);
        count(shares.empty, !inside && by_limbs && is_empty_tube(cloth, sample, std::min(gap, to_bone)));
    }
    for (const auto& [holds, sign] :
         {std::pair{shares.buried > fit::buried_share, "much of it lies under the feet"},
          {shares.sunk > fit::sunk_share, "much of it lies inside the body"},
          {shares.resting < fit::resting_share, "it rests on no part of the body"},
          {shares.empty > fit::empty_share, "it has sleeves or legs with no limb in them, as in another pose"},
          {ties_feet(body, cloth, samples, surface, triangles), "it lies round both feet"}}) {
        if (holds) {
            warn(warnings, WarningKind::unsure,
                 "unsure that the mesh sits on the body: {}; model it in place on this body, or hold it as a prop",
                 sign);
            break;
        }
    }
    return shares.on_bone > fit::bare_share;
}

} // namespace sinew::rigging::weights
