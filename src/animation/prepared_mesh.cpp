// Eight vertices share one list of joints, so a joint's matrix is read once for all of them, and not gathered.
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

template <typename Vector>
std::vector<Lanes> in_lanes(std::span<const Vector> vectors) {
    constexpr int width = Vector::length();
    std::vector<Lanes> out((vectors.size() + group_size - 1) / group_size * width);
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        for (int component = 0; component < width; ++component) {
            out[i / group_size * width + component].values[i % group_size] = vectors[i][component];
        }
    }
    return out;
}

void add_pulls(const SkinnedMesh& mesh, std::size_t first_vertex, MeshLayout& layout) {
    const std::size_t first = layout.joints.size();
    for (std::size_t lane = 0; lane < std::min(group_size, layout.vertex_count - first_vertex); ++lane) {
        for_each_influence(mesh, first_vertex + lane, [&](std::uint16_t joint, float weight) {
            if (weight == 0 && layout.joints.size() > first) {
                return;
            }
            const auto pull = static_cast<std::size_t>(
                std::find(layout.joints.begin() + static_cast<std::ptrdiff_t>(first), layout.joints.end(), joint) -
                layout.joints.begin());
            if (pull == layout.joints.size()) {
                layout.joints.push_back(joint);
                layout.weights.emplace_back();
                layout.joint_count = std::max<std::size_t>(layout.joint_count, joint + 1);
            }
            layout.weights[pull].values[lane] += weight;
        });
    }
    layout.pull_counts.push_back(static_cast<std::uint8_t>(layout.joints.size() - first));
}

void check_fit(const MeshLayout& mesh, std::span<const Affine> palette, const SkinnedVertices& out) {
    if (palette.size() < mesh.joint_count) {
        fail(ErrorKind::bad_argument, "the mesh needs a palette of {} joints, not {}", mesh.joint_count,
             palette.size());
    }
    const auto fits = [&mesh](const auto& target, const std::vector<Lanes>& source) {
        return target.empty() || (target.size() == mesh.vertex_count && !source.empty());
    };
    if (!fits(out.positions, mesh.positions) || !fits(out.normals, mesh.normals) ||
        !fits(out.tangents, mesh.tangents)) {
        fail(ErrorKind::bad_argument, "skinning needs one entry for each of {} vertices in every span",
             mesh.vertex_count);
    }
}

/// The last group, which `out` has no room for, goes through buffers of its own.
void skin_rest(const MeshLayout& mesh, const Affine* palette, const SkinnedVertices& out) {
    std::array<glm::vec3, group_size> positions{};
    std::array<glm::vec3, group_size> normals{};
    std::array<glm::vec4, group_size> tangents{};
    const auto if_wanted = [](auto& buffer, const auto& target) {
        return std::span(buffer.data(), target.empty() ? 0 : group_size);
    };
    const std::size_t last = mesh.pull_counts.size() - 1;
    skin_groups(
        mesh, last, last + 1, mesh.joints.size() - mesh.pull_counts.back(), palette,
        {if_wanted(positions, out.positions), if_wanted(normals, out.normals), if_wanted(tangents, out.tangents)});
    for (std::size_t vertex = last * group_size; vertex < mesh.vertex_count; ++vertex) {
        const auto copy = [vertex](const auto& buffer, const auto& target) {
            if (!target.empty()) {
                target[vertex] = buffer[vertex % group_size];
            }
        };
        copy(positions, out.positions);
        copy(normals, out.normals);
        copy(tangents, out.tangents);
    }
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
    Layout layout{.vertex_count = count,
                  .positions = in_lanes(mesh.positions),
                  .normals = in_lanes(mesh.normals),
                  .tangents = in_lanes(mesh.tangents)};
    for (std::size_t first = 0; first < count; first += group_size) {
        add_pulls(mesh, first, layout);
    }
    layout_ = std::make_shared<const Layout>(std::move(layout));
}

void skin(const PreparedMesh& mesh, std::span<const Affine> palette, SkinnedVertices out) {
    const MeshLayout& layout = *mesh.layout_;
    check_fit(layout, palette, out);
    skin_groups(layout, 0, layout.vertex_count / group_size, 0, palette.data(), out);
    if (layout.vertex_count % group_size != 0) {
        skin_rest(layout, palette.data(), out);
    }
}

} // namespace sinew
