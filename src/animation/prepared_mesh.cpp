// A group's vertices share one list of joints, so a joint's matrix is read once for all of them, and not gathered.
#include "animation/prepared_layouts.h"
#include "animation/skin_scalar.h"
#include "platform/fail.h"
#include "scene/geometry.h"
#include "scene/influences.h"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

using MeshLayout = PreparedMesh::Layout;

std::vector<WidestVector> aligned(const std::vector<float>& numbers) {
    std::vector<WidestVector> out((numbers.size() + most_lanes - 1) / most_lanes);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        out[i / most_lanes].values[i % most_lanes] = numbers[i];
    }
    return out;
}

/// The vertex in a lane of the group that would start at `first`. A mesh of less than one group repeats its last.
std::size_t vertex_in_lane(const MeshLayout& layout, std::size_t first, std::size_t lane) {
    const std::size_t last_start = std::max(layout.vertex_count, layout.kernel.lanes) - layout.kernel.lanes;
    return std::min(std::min(first, last_start) + lane, layout.vertex_count - 1);
}

template <typename Vector>
std::vector<WidestVector> in_lanes(const MeshLayout& layout, std::span<const Vector> vectors) {
    std::vector<float> numbers;
    numbers.reserve((vectors.size() + most_lanes) * Vector::length());
    for (std::size_t first = 0; first < vectors.size(); first += layout.kernel.lanes) {
        for (int component = 0; component < Vector::length(); ++component) {
            for (std::size_t lane = 0; lane < layout.kernel.lanes; ++lane) {
                numbers.push_back(vectors[vertex_in_lane(layout, first, lane)][component]);
            }
        }
    }
    return aligned(numbers);
}

void add_pulls(const SkinnedMesh& mesh, std::size_t first_vertex, MeshLayout& layout, std::vector<float>& weights) {
    const std::size_t first = layout.joints.size();
    const std::size_t lanes = layout.kernel.lanes;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        for_each_influence(mesh, vertex_in_lane(layout, first_vertex, lane), [&](std::uint16_t joint, float weight) {
            if (weight == 0 && layout.joints.size() > first) {
                return;
            }
            const auto pull = static_cast<std::size_t>(
                std::find(layout.joints.begin() + static_cast<std::ptrdiff_t>(first), layout.joints.end(), joint) -
                layout.joints.begin());
            if (pull == layout.joints.size()) {
                layout.joints.push_back(joint);
                weights.resize(weights.size() + lanes);
                layout.joint_count = std::max<std::size_t>(layout.joint_count, joint + 1);
            }
            weights[pull * lanes + lane] += weight;
        });
    }
    layout.pull_counts.push_back(static_cast<std::uint8_t>(layout.joints.size() - first));
}

void check_fit(const MeshLayout& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    if (palette.size() < mesh.joint_count) {
        fail(ErrorKind::bad_argument, "the mesh needs a palette of {} joints, not {}", mesh.joint_count,
             palette.size());
    }
    const auto fits = [&mesh](const auto& target, const std::vector<WidestVector>& source) {
        return target.empty() || (target.size() == mesh.vertex_count && !source.empty());
    };
    if (!fits(out.positions, mesh.positions) || !fits(out.normals, mesh.normals) ||
        !fits(out.tangents, mesh.tangents)) {
        fail(ErrorKind::bad_argument, "skinning needs one entry for each of {} vertices in every span",
             mesh.vertex_count);
    }
}

/// A mesh of less than one group goes through buffers that have room for one.
void skin_few(const MeshLayout& mesh, const Affine* palette, const SkinnedVertices& out) {
    std::array<glm::vec3, most_lanes> positions{};
    std::array<glm::vec3, most_lanes> normals{};
    std::array<glm::vec4, most_lanes> tangents{};
    mesh.kernel.run(mesh, palette,
                    {std::span(positions).first(out.positions.empty() ? 0 : most_lanes),
                     std::span(normals).first(out.normals.empty() ? 0 : most_lanes),
                     std::span(tangents).first(out.tangents.empty() ? 0 : most_lanes)});
    std::copy_n(positions.begin(), out.positions.size(), out.positions.begin());
    std::copy_n(normals.begin(), out.normals.size(), out.normals.begin());
    std::copy_n(tangents.begin(), out.tangents.size(), out.tangents.begin());
}

} // namespace

void sort_by_joints(Primitive& primitive) {
    if (primitive.influences.empty()) {
        return;
    }
    const std::size_t count = primitive.positions.size();
    std::vector<std::array<std::uint16_t, 8>> joints(count);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const VertexWeights pulls = vertex_weights(primitive, vertex);
        joints[vertex].fill(UINT16_MAX);
        std::transform(pulls.begin(), pulls.end(), joints[vertex].begin(), [](JointWeight pull) { return pull.joint; });
        std::sort(joints[vertex].begin(), joints[vertex].end());
    }
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return joints[a] < joints[b]; });
    std::vector<std::uint32_t> places(count);
    for (std::uint32_t place = 0; place < count; ++place) {
        places[order[place]] = place;
    }
    Primitive sorted = gather_vertices(primitive, order);
    sorted.indices = std::move(primitive.indices);
    for (std::uint32_t& index : sorted.indices) {
        index = places[index];
    }
    primitive = std::move(sorted);
}

PreparedMesh::PreparedMesh(const SkinnedMesh& mesh) {
    const std::size_t count = mesh.positions.size();
    check_spans(mesh, {});
    for (const std::size_t size : {mesh.normals.size(), mesh.tangents.size()}) {
        if (size != 0 && size != count) {
            fail(ErrorKind::bad_argument, "a mesh of {} vertices cannot have {} normals or tangents", count, size);
        }
    }
    Layout layout{.kernel = best_skin_kernel(), .vertex_count = count};
    layout.positions = in_lanes(layout, mesh.positions);
    layout.normals = in_lanes(layout, mesh.normals);
    layout.tangents = in_lanes(layout, mesh.tangents);
    std::vector<float> weights;
    for (std::size_t first = 0; first < count; first += layout.kernel.lanes) {
        add_pulls(mesh, first, layout, weights);
    }
    layout.weights = aligned(weights);
    layout_ = std::make_shared<const Layout>(std::move(layout));
}

void skin(const PreparedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out) {
    const MeshLayout& layout = *mesh.layout_;
    check_fit(layout, palette, out);
    if (layout.vertex_count >= layout.kernel.lanes) {
        layout.kernel.run(layout, palette.data(), out);
    } else if (layout.vertex_count > 0) {
        skin_few(layout, palette.data(), out);
    }
}

} // namespace sinew
