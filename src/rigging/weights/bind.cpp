#include "platform/fail.h"
#include "rigging/weights/assembly.h"
#include "rigging/weights/solve.h"

#include <sinew/bind.h>

#include <cmath>

namespace sinew {
namespace {

using weights::Assembly;

void add_to_soup(Soup& soup, const Primitive& primitive, const glm::mat4& placement) {
    if (soup.points.size() + primitive.positions.size() > 1U << 30U ||
        soup.triangles.size() + primitive.indices.size() / 3 > 1U << 30U) {
        fail(ErrorKind::limit, "the meshes have more than 2^30 vertices or triangles in all");
    }
    const auto first = static_cast<std::uint32_t>(soup.points.size());
    for (const glm::vec3& position : primitive.positions) {
        const glm::vec3& point = soup.points.emplace_back(placement * glm::vec4(position, 1));
        if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z)) {
            fail(ErrorKind::bad_input, "a node's transform takes a vertex to no finite place");
        }
    }
    const std::vector<std::uint32_t>& indices = primitive.indices;
    for (std::size_t i = 0; primitive.topology == Topology::triangles && i < indices.size(); i += 3) {
        soup.triangles.push_back({first + indices[i], first + indices[i + 1], first + indices[i + 2]});
    }
}

Soup gather_soup(const Assembly& assembly) {
    Soup soup;
    for (const Mesh& mesh : assembly.scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            add_to_soup(soup, primitive, glm::mat4(1));
        }
    }
    return soup;
}

/// The skinned surface of `body` in its bind pose, and its weights for the joints of all its skins together.
std::pair<Soup, weights::Field> gather_body(const Scene& body) {
    const std::vector<glm::mat4> placements = weights::mesh_placements(body);
    const std::vector<Index> positions = weights::positions_among(joint_nodes(body), body.nodes.size());
    Soup soup;
    weights::Field field;
    for (std::size_t index = 0; index < body.nodes.size(); ++index) {
        const Node& node = body.nodes[index];
        if (node.skin == none) {
            continue;
        }
        for (const Primitive& primitive : body.meshes[node.mesh].primitives) {
            add_to_soup(soup, primitive, placements[index]);
            for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
                for (JointWeight& entry : field.emplace_back(vertex_weights(primitive, vertex))) {
                    entry.joint = static_cast<std::uint16_t>(positions[body.skins[node.skin].joints[entry.joint]]);
                }
            }
        }
    }
    if (soup.points.empty()) {
        fail(ErrorKind::bad_argument, "the body has no skinned surface to take weights from");
    }
    return {std::move(soup), std::move(field)};
}

void begin_binding(const BindOptions& options) {
    if (options.influences < 1 || options.influences > 4) {
        fail(ErrorKind::bad_argument, "binding gives a vertex 1 to 4 influences, not {}", options.influences);
    }
    report(options.progress, "binding", 0);
}

/// Writes the weights into the assembly, and then makes it the scene.
BindReport end_binding(Scene& scene, Assembly assembly, weights::Solution solution, const BindOptions& options) {
    std::vector<bool> used(assembly.skeleton.joints.size());
    std::size_t next = 0;
    for (std::size_t mesh = 0; mesh < assembly.scene.meshes.size(); ++mesh) {
        const Index carrier = assembly.carriers[mesh];
        const VertexWeights carried{{JointWeight{static_cast<std::uint16_t>(carrier), 1}}, 1};
        for (Primitive& primitive : assembly.scene.meshes[mesh].primitives) {
            for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex, ++next) {
                VertexWeights list = carrier == none ? solution.field[solution.vertex_of[next]] : carried;
                for (const JointWeight& entry : list) {
                    used[entry.joint] = true;
                }
                set_influences(primitive, vertex, list, options.influences);
            }
        }
    }
    BindReport& result = solution.report;
    for (std::size_t joint = 0; joint < used.size(); ++joint) {
        if (!used[joint]) {
            result.idle_joints.push_back(assembly.skeleton.joints[joint]);
        }
    }
    result.warnings.insert(result.warnings.begin(), assembly.warnings.begin(), assembly.warnings.end());
    report(options.progress, "binding", 1);
    scene = std::move(assembly.scene);
    return std::move(result);
}

} // namespace

BindReport bind(Scene& scene, const Scene& skeleton, const BindOptions& options) {
    begin_binding(options);
    Assembly assembly = weights::assemble(scene, skeleton);
    weights::Solution solution = weights::solve(gather_soup(assembly), assembly.skeleton, options);
    return end_binding(scene, std::move(assembly), std::move(solution), options);
}

BindReport bind(Scene& scene, const BindOptions& options) {
    return bind(scene, scene, options);
}

BindReport transfer_weights(Scene& scene, const Scene& body, const BindOptions& options) {
    begin_binding(options);
    auto [surface, field] = gather_body(body);
    Assembly assembly = weights::assemble(scene, body);
    weights::Solution solution =
        weights::transfer(gather_soup(assembly), assembly.skeleton, std::move(surface), field, options);
    return end_binding(scene, std::move(assembly), std::move(solution), options);
}

} // namespace sinew
