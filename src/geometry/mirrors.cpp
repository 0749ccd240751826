// Planes through the centre are tried in all directions, and the best are refined by a compass search.
#include "geometry/mirrors.h"

#include "geometry/rotations.h"

namespace sinew {
namespace {

constexpr std::size_t mirror_samples = 1500;
constexpr int mirror_directions = 160; // Over half a sphere, which leaves about 11 degrees between them.
constexpr float distinct_mirrors = 25 * degree;
constexpr float worth_slanting = 0.025F; // The overlap that a slanting plane must gain over an axis beside it.

struct DepthSamples {
    std::vector<glm::vec4> points{}; ///< With their depths.
    glm::vec3 centre{0.0F};
};

DepthSamples sample_depths(const Volume& volume) {
    const auto solid = static_cast<std::size_t>(std::ranges::count_if(volume.depths, [](float d) { return d > 0; }));
    const double share = static_cast<double>(mirror_samples) / static_cast<double>(solid + 1);
    DepthSamples samples;
    glm::dvec4 sum(0.0);
    double turn = 0;
    for (std::size_t i = 0; i < volume.depths.size(); ++i) {
        if (const float depth = volume.depths[i]; depth > 0) {
            const glm::vec3 point = volume.place(static_cast<int>(i));
            sum += glm::dvec4(point, 1) * static_cast<double>(depth * depth);
            turn += std::numbers::phi - (turn + std::numbers::phi >= 2 ? 2 : 1); // Falls into no step with the rows.
            if (turn < share) {
                samples.points.emplace_back(point, depth);
            }
        }
    }
    samples.centre = glm::dvec3(sum) / std::max(sum.w, 1e-9);
    return samples;
}

MirrorPlane measured(const Volume& volume, const DepthSamples& samples, MirrorPlane plane, std::size_t stride = 1) {
    float shared = 0;
    float whole = 1e-9F;
    for (std::size_t i = 0; i < samples.points.size(); i += stride) {
        const glm::vec4& sample = samples.points[i];
        const float image = volume.depth(plane.image(sample));
        shared += sample.w * std::min(image, sample.w) / std::max(image, sample.w);
        whole += sample.w;
    }
    plane.overlap = shared / whole;
    return plane;
}

/// An `upright` plane only turns about Y.
MirrorPlane refined(const Volume& volume, const DepthSamples& samples, MirrorPlane best, bool upright) {
    best = measured(volume, samples, best);
    float step = 6 * degree;
    for (int round = 0; round < 24 && step > 0.3F * degree; ++round) {
        const MirrorPlane from = best;
        const glm::vec3 u = unit_or(glm::cross(from.normal, upward), leftward);
        const std::array leans{glm::vec3(0.0F), u, glm::cross(from.normal, u)};
        for (const glm::vec3& lean : std::span(leans).first(upright ? 2 : 3)) {
            for (const float way : {step, -step}) {
                const glm::vec3 normal = glm::normalize(from.normal + lean * way);
                const float shift = lean == glm::vec3(0.0F) ? way / (3 * degree) : 0.0F; // A cell for 3 degrees.
                const MirrorPlane plane =
                    measured(volume, samples, {normal, glm::dot(normal, from.onto(samples.centre)) + shift});
                best = plane.overlap > best.overlap ? plane : best;
            }
        }
        step *= best.overlap > from.overlap ? 1.0F : 0.5F;
    }
    return best;
}

MirrorPlane across_axis(const Volume& volume, const DepthSamples& samples, int axis) {
    MirrorPlane best{.normal = glm::vec3(0.0F), .overlap = -1};
    best.normal[axis] = 1;
    const int half_cells = volume.size[axis] / 5 + 1;
    for (int i = -half_cells; i <= half_cells; ++i) {
        const float offset = (std::round(2 * samples.centre[axis]) + static_cast<float>(i)) / 2;
        const MirrorPlane plane = measured(volume, samples, {best.normal, offset}, 2);
        best = plane.overlap > best.overlap ? plane : best;
    }
    return measured(volume, samples, best);
}

/// Adds up to `count` of the best among planes with those normals.
void add_slanting(const Volume& volume, const DepthSamples& samples, const std::vector<glm::vec3>& normals,
                  bool upright, std::size_t count, std::vector<MirrorPlane>& found) {
    std::vector<MirrorPlane> tried;
    tried.reserve(normals.size());
    for (const glm::vec3& normal : normals) {
        tried.push_back(measured(volume, samples, {normal, glm::dot(normal, samples.centre)}, 4));
    }
    std::ranges::stable_sort(tried, std::greater(), &MirrorPlane::overlap);
    const auto alike = [](const MirrorPlane& a, const MirrorPlane& b) {
        return std::abs(glm::dot(a.normal, b.normal)) > std::cos(distinct_mirrors);
    };
    for (std::size_t i = 0; i < count && !tried.empty(); ++i) {
        const MirrorPlane start = tried.front();
        const MirrorPlane plane = refined(volume, samples, start, upright);
        std::erase_if(tried, [&](const MirrorPlane& other) { return alike(other, start); });
        if (std::ranges::none_of(found, [&](const MirrorPlane& known) {
                return alike(known, plane) && known.overlap + worth_slanting > plane.overlap;
            })) {
            found.push_back(plane);
        }
    }
}

} // namespace

std::vector<MirrorPlane> find_mirrors(const Volume& volume, std::size_t slanting) {
    const DepthSamples samples = sample_depths(volume);
    std::vector<MirrorPlane> found{across_axis(volume, samples, 0), across_axis(volume, samples, 1),
                                   across_axis(volume, samples, 2)};
    std::vector<glm::vec3> level;
    std::vector<glm::vec3> any;
    for (int i = 0; i < mirror_directions; ++i) {
        const float y = (static_cast<float>(i) + 0.5F) / mirror_directions;
        const float angle = 2 * pi * std::numbers::phi_v<float> * static_cast<float>(i);
        any.push_back(glm::vec3(std::cos(angle), 0, std::sin(angle)) * std::sqrt(1 - y * y) + upward * y);
        if (i % 3 == 0) {
            level.emplace_back(std::cos(pi * y), 0, std::sin(pi * y));
        }
    }
    add_slanting(volume, samples, level, true, slanting, found);
    add_slanting(volume, samples, any, false, slanting, found);
    return found;
}

} // namespace sinew
