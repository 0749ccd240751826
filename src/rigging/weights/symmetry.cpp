// A symmetric mesh is seldom triangulated symmetrically, so its two sides come out of the solver slightly different.
#include "rigging/weights/field.h"

#include "geometry/point_grid.h"
#include "platform/parallel.h"

#include <algorithm>

namespace sinew::rigging::weights {
namespace {

struct Mirror {
    glm::vec3 normal{0.0F};
    glm::vec3 origin{0.0F};
    std::vector<std::uint16_t> joint_twins; ///< Empty where the skeleton is not symmetric.

    [[nodiscard]] glm::vec3 reflect(const glm::vec3& point) const {
        return point - 2 * glm::dot(point - origin, normal) * normal;
    }

    [[nodiscard]] VertexWeights reflect(VertexWeights weights) const {
        for (JointWeight& entry : weights) {
            entry.joint = joint_twins[entry.joint];
        }
        return weights;
    }
};

/// The plane between the body's twin chains, if every bone has its image in it.
Mirror find_mirror(const Body& body, std::span<const Segment> bones) {
    glm::vec3 span(0);
    glm::vec4 sum(0);
    for (const Chain& chain : body.chains) {
        if (chain.twin != none && chain.side == BodySide::left) {
            const glm::vec3 left = body.skeleton.at(chain.joints.back());
            const glm::vec3 right = body.skeleton.at(body.chains[chain.twin].joints.back());
            span += left - right;
            sum += glm::vec4(left + right, 2);
        }
    }
    if (sum.w == 0) {
        return {};
    }
    Mirror mirror{snap_to_axis(span, tuning::mirror::snap), sum / sum.w,
                  std::vector<std::uint16_t>(body.skeleton.joints.size())};
    for (const Segment& bone : bones) {
        const auto mismatch = [&](const Segment& other) {
            return std::pair(std::max(glm::distance(mirror.reflect(bone.head), other.head),
                                      glm::distance(mirror.reflect(bone.tail), other.tail)),
                             &other != &bone);
        };
        const Segment& image = *std::ranges::min_element(bones, {}, mismatch);
        if (mismatch(image).first > tuning::mirror::joint_mismatch) {
            return {};
        }
        mirror.joint_twins[bone.joint] = image.joint;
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
    PointGrid grid(soup.points, tuning::mirror::vertex_mismatch);
    for (std::uint32_t vertex = 0; vertex < field.size(); ++vertex) {
        grid.add(vertex);
    }
    std::vector<std::uint32_t> twins(field.size());
    parallel_for(twins.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const VertexWeights expected = mirror.reflect(field[vertex]);
            twins[vertex] = grid.nearest(
                mirror.reflect(soup.points[vertex]), tuning::mirror::vertex_mismatch,
                [&](std::uint32_t other) { return overlap(expected, field[other]) > tuning::mirror::least_overlap; });
        }
    });
    return twins;
}

} // namespace

void make_symmetric(const Soup& soup, const Body& body, std::span<const Segment> bones, Field& field) {
    const Mirror mirror = find_mirror(body, bones);
    if (mirror.joint_twins.empty()) {
        return;
    }
    const std::vector<std::uint32_t> twins = find_twins(soup, mirror, field);
    const Labels pieces = connected_pieces(soup);
    std::vector<double> surplus(pieces.count);
    for (std::size_t vertex = 0; vertex < twins.size(); ++vertex) {
        surplus[pieces.of[vertex]] += (twins[vertex] == no_index ? 0 : 1) - tuning::mirror::twinned_share;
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

} // namespace sinew::rigging::weights
