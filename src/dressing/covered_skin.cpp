#include "dressing/covered_skin.h"

#include "scene/geometry.h"
#include "scene/influences.h"

#include <cmath>

namespace sinew::dressing {
namespace {

/// Lengths are shares of the body's size.
constexpr struct {
    float reach = 0.06F;      // Under cloth that is further off, skin can be seen through the openings.
    float poking = 0.005F;    // Skin that comes through by less is covered too.
    float lean = 60 * degree; // Of the rays round the normal. It keeps a band of skin inside each opening.
    int rays = 6;
    float swinging = 0.5F; // The weight on chains from which cloth may leave the skin.
} cover_rules;

std::vector<std::uint32_t> covering_triangles(const DressForm& form, const MeshSoup& cloth, const Scene& garment) {
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t triangle = 0; triangle < cloth.triangles.size(); ++triangle) {
        const MeshSoup::Source& source = cloth.sources[cloth.triangles[triangle][0]];
        const Primitive& primitive = garment.meshes[source.mesh].primitives[source.primitive];
        const Material* material = primitive.material == none ? nullptr : &garment.materials[primitive.material];
        float swinging = 0;
        for (const JointWeight& pull : vertex_weights(primitive, source.vertex)) {
            swinging += pull.joint >= form.scene.skins[0].joints.size() ? pull.weight : 0.0F;
        }
        if (swinging < cover_rules.swinging &&
            (material == nullptr || (material->alpha_mode == AlphaMode::opaque && material->transmission == 0))) {
            triangles.push_back(triangle);
        }
    }
    return triangles;
}

bool is_covered(const TriangleTree& cloth, const glm::vec3& point, const glm::vec3& normal) {
    const glm::quat frame = swing(upward, normal);
    const glm::vec3 from = point - normal * cover_rules.poking;
    std::vector<Crossing> found;
    for (int ray = 0; ray <= cover_rules.rays; ++ray) {
        const float around = 2 * pi * static_cast<float>(ray) / static_cast<float>(cover_rules.rays);
        const float lean = ray == 0 ? 0 : cover_rules.lean;
        const glm::vec3 way(std::sin(lean) * std::cos(around), std::cos(lean), std::sin(lean) * std::sin(around));
        cloth.crossings(from, from + frame * way * cover_rules.reach, found);
        if (found.empty()) {
            return false;
        }
    }
    return true;
}

void remove_marked(Mesh& mesh, const std::vector<std::vector<bool>>& marks) {
    std::vector<Primitive> kept;
    for (std::size_t part = 0; part < mesh.primitives.size(); ++part) {
        const Primitive& primitive = mesh.primitives[part];
        if (primitive.topology != Topology::triangles || std::ranges::count(marks[part], true) == 0) {
            kept.push_back(primitive);
            continue;
        }
        std::vector<std::uint32_t> indices;
        for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
            const std::span<const std::uint32_t> corners(&primitive.indices[i], 3);
            const bool is_last = part + 1 == mesh.primitives.size() && i + 3 == primitive.indices.size() &&
                                 kept.empty() && indices.empty();
            if (is_last ||
                !std::ranges::all_of(corners, [&](std::uint32_t corner) -> bool { return marks[part][corner]; })) {
                indices.insert(indices.end(), corners.begin(), corners.end());
            }
        }
        if (!indices.empty()) {
            kept.push_back(gather_vertices(primitive, renumber_by_first_use(indices, primitive.positions.size())));
            kept.back().indices = std::move(indices);
        }
    }
    mesh.primitives = std::move(kept);
}

} // namespace

std::size_t mark_covered(const DressForm& form, const MeshSoup& cloth, const Scene& garment, VertexMarks& marks) {
    const TriangleTree tree(cloth, covering_triangles(form, cloth, garment));
    const MeshSoup& skin = form.skin;
    const std::vector<std::uint32_t> copies = first_copies(skin.points);
    std::vector<glm::vec3> normals(copies.size(), glm::vec3(0));
    for (const Triangle& triangle : skin.triangles) {
        for (const std::uint32_t corner : triangle) {
            normals[copies[corner]] += area_vector(skin, triangle);
        }
    }
    marks.resize(form.scene.nodes.size());
    std::vector<std::size_t> node_of_mesh;
    for (std::size_t node = 0; node < marks.size(); ++node) {
        if (const Index mesh = form.scene.nodes[node].mesh; mesh != none) {
            node_of_mesh.push_back(node);
            for (std::size_t part = marks[node].size(); part < form.scene.meshes[mesh].primitives.size(); ++part) {
                marks[node].emplace_back(form.scene.meshes[mesh].primitives[part].positions.size());
            }
        }
    }
    std::vector<bool> covered(copies.size());
    for (std::size_t point = 0; point < covered.size() && !tree.empty(); ++point) {
        covered[point] = copies[point] < point ? covered[copies[point]]
                                               : is_covered(tree, skin.points[point], unit_or(normals[point], upward));
        if (const MeshSoup::Source& source = skin.sources[point]; covered[point]) {
            marks[node_of_mesh[source.mesh]][source.primitive][source.vertex] = true;
        }
    }
    return std::ranges::count_if(skin.triangles, [&](const Triangle& triangle) {
        return covered[triangle[0]] && covered[triangle[1]] && covered[triangle[2]];
    });
}

void remove_covered(Scene& character, const VertexMarks& marks) {
    for (std::size_t index = 0; index < marks.size(); ++index) {
        Node& node = character.nodes[index];
        if (std::ranges::all_of(marks[index],
                                [](const std::vector<bool>& part) { return std::ranges::count(part, true) == 0; })) {
            continue;
        }
        if (std::ranges::count(character.nodes, node.mesh, &Node::mesh) > 1) {
            character.meshes.push_back(Mesh(character.meshes[node.mesh]));
            node.mesh = static_cast<Index>(character.meshes.size() - 1);
        }
        remove_marked(character.meshes[node.mesh], marks[index]);
    }
}

} // namespace sinew::dressing
