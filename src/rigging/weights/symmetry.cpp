// A symmetric mesh is seldom triangulated symmetrically, so its two sides come out of the solver slightly different.
#include "rigging/weights/field.h"

#include "geometry/point_grid.h"
#include "platform/parallel.h"

#include <algorithm>

namespace sinew::weights {
namespace {

constexpr float vertex_mismatch = 3e-4F; ///< Between a vertex's reflection and its twin.
constexpr float joint_mismatch = 3e-3F;  ///< Joints are placed by eye.
constexpr float least_overlap = 0.5F;    ///< Twins with less weight in common are different parts that touch.
constexpr float twinned_share = 0.98F;   ///< Of a symmetric piece's vertices.

struct Mirror {
    int axis = 0;
    float offset = 0;
    std::vector<std::uint16_t> joint_twins; ///< Empty where the skeleton is not symmetric.

    [[nodiscard]] glm::vec3 reflect(glm::vec3 point) const {
        point[axis] = 2 * offset - point[axis];
        return point;
    }

    [[nodiscard]] VertexWeights reflect(VertexWeights weights) const {
        for (JointWeight& entry : weights) {
            entry.joint = joint_twins[entry.joint];
        }
        return weights;
    }
};

/// Joints often share a place, so they are told apart by the middles of their bones as well.
Mirror find_mirror(const Skeleton& skeleton, int axis) {
    std::vector<glm::vec3> heads;
    Bounds box;
    for (const Index joint : skeleton.joints) {
        box.add(heads.emplace_back(skeleton.places[joint]));
    }
    std::vector<Bounds> reaches(heads.size());
    for (const Segment& segment : make_bones(skeleton)) {
        reaches[segment.joint].add(segment.tail);
    }
    PointGrid grid(heads, joint_mismatch);
    for (std::uint32_t joint = 0; joint < heads.size(); ++joint) {
        grid.add(joint);
    }
    Mirror mirror{axis, box.centre()[axis]};
    for (std::size_t joint = 0; joint < heads.size(); ++joint) {
        const auto alike = [&](std::uint32_t other) {
            return glm::distance(mirror.reflect(reaches[joint].centre()), reaches[other].centre()) < joint_mismatch;
        };
        const bool central = glm::distance(mirror.reflect(heads[joint]), heads[joint]) < joint_mismatch && alike(joint);
        const std::uint32_t twin = central ? joint : grid.nearest(mirror.reflect(heads[joint]), joint_mismatch, alike);
        if (twin == no_index) {
            return {};
        }
        mirror.joint_twins.push_back(static_cast<std::uint16_t>(twin));
    }
    return mirror;
}

float overlap(const VertexWeights& a, const VertexWeights& b) {
    float common = 0;
    for (const JointWeight& x : a) {
        for (const JointWeight& y : b) {
            common += x.joint == y.joint ? std::min(x.weight, y.weight) : 0.0F;
        }
    }
    return common;
}

std::vector<std::uint32_t> find_twins(const Soup& soup, const Mirror& mirror, const Field& field) {
    PointGrid grid(soup.points, vertex_mismatch);
    for (std::uint32_t vertex = 0; vertex < field.size(); ++vertex) {
        grid.add(vertex);
    }
    std::vector<std::uint32_t> twins(field.size());
    parallel_for(twins.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const VertexWeights expected = mirror.reflect(field[vertex]);
            twins[vertex] =
                grid.nearest(mirror.reflect(soup.points[vertex]), vertex_mismatch,
                             [&](std::uint32_t other) { return overlap(expected, field[other]) > least_overlap; });
        }
    });
    return twins;
}

void average_twins(const Soup& soup, const Mirror& mirror, Field& field) {
    const std::vector<std::uint32_t> twins = find_twins(soup, mirror, field);
    const Labels pieces = connected_pieces(soup);
    std::vector<double> surplus(pieces.count);
    for (std::size_t vertex = 0; vertex < twins.size(); ++vertex) {
        surplus[pieces.of[vertex]] += (twins[vertex] == no_index ? 0 : 1) - twinned_share;
    }
    const Field before = field;
    Mixture mixture;
    for (std::size_t vertex = 0; vertex < twins.size(); ++vertex) {
        if (const std::uint32_t twin = twins[vertex];
            twin != no_index && surplus[pieces.of[vertex]] >= 0 && surplus[pieces.of[twin]] >= 0) {
            mixture.add(before[vertex], 1);
            mixture.add(mirror.reflect(before[twin]), 1);
            field[vertex] = mixture.take();
        }
    }
}

} // namespace

void make_symmetric(const Soup& soup, const Skeleton& skeleton, Field& field) {
    for (const int axis : {0, 2}) {
        if (const Mirror mirror = find_mirror(skeleton, axis); !mirror.joint_twins.empty()) {
            average_twins(soup, mirror, field);
            return;
        }
    }
}

} // namespace sinew::weights
