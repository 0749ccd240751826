#include "formats/gltf/draco.h"
#include "formats/gltf/import.h"
#include "formats/surface.h"
#include "platform/fail.h"
#include "scene/finite.h"
#include "scene/geometry.h"

#include <algorithm>
#include <numeric>

namespace sinew::gltf {
namespace {

/// Turns strips, fans and loops into lists.
void set_indices(Primitive& primitive, const Json& mode_number, std::vector<std::uint32_t> in) {
    std::vector<std::uint32_t>& out = primitive.indices;
    const auto mode = static_cast<Mode>(mode_number.count(static_cast<std::size_t>(Mode::triangles)));
    if (mode > Mode::triangle_fan) {
        mode_number.fail("is no primitive mode");
    }
    if (mode < Mode::triangles) {
        primitive.topology = mode == Mode::points ? Topology::points : Topology::lines;
    }
    if (mode == Mode::line_loop && !in.empty()) {
        in.push_back(in.front());
    }
    if (mode == Mode::line_loop || mode == Mode::line_strip) {
        for (std::size_t i = 0; i + 1 < in.size(); ++i) {
            out.insert(out.end(), {in[i], in[i + 1]});
        }
    } else if (mode == Mode::triangle_strip) {
        for (std::size_t i = 0; i + 2 < in.size(); ++i) {
            out.insert(out.end(), {in[i], in[i + 1 + i % 2], in[i + 2 - i % 2]});
        }
    } else if (mode == Mode::triangle_fan) {
        for (std::size_t i = 0; i + 2 < in.size(); ++i) {
            out.insert(out.end(), {in[i + 1], in[i + 2], in[0]});
        }
    } else {
        out = std::move(in);
        out.resize(out.size() - out.size() % corner_count(primitive.topology));
    }
}

bool is_usable_direction(const glm::vec3& vector) {
    return is_finite(vector) && vector != glm::vec3(0.0F);
}

constexpr float unit_enough = 1e-5F; ///< Of the squared length.

bool has_unit_length(const glm::vec3& vector) {
    return std::abs(glm::dot(vector, vector) - 1) < unit_enough;
}

class PrimitiveReader {
public:
    PrimitiveReader(Import& file, const Json& spec) : file_(file), spec_(spec), attributes_(spec["attributes"]) {}

    /// The result has no indices where there is nothing to draw.
    Primitive read() {
        if (!attributes_["POSITION"]) {
            return {};
        }
        out_.material = spec_["material"].optional_index(file_.list(List::materials).json());
        read_topology();
        out_.normals = attribute<glm::vec3>(attributes_["NORMAL"]);
        out_.tangents = attribute<glm::vec4>(attributes_["TANGENT"]);
        out_.texcoords = {attribute<glm::vec2>(attributes_["TEXCOORD_0"]),
                          attribute<glm::vec2>(attributes_["TEXCOORD_1"])};
        read_colours();
        read_influences(file_, spec_, out_);
        for (const Json& target : spec_["targets"].items()) {
            out_.morph_targets.push_back({attribute<glm::vec3>(target["POSITION"]),
                                          attribute<glm::vec3>(target["NORMAL"]),
                                          attribute<glm::vec3>(target["TANGENT"]),
                                          other_attributes(target, {"POSITION", "NORMAL", "TANGENT", "extras"})});
        }
        out_.attributes =
            other_attributes(attributes_, {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"});
        mend_directions();
        return std::move(out_);
    }

private:
    template <typename Value>
    std::vector<Value> attribute(const Json& reference) {
        std::vector<Value> values;
        if (is_reference(reference)) {
            values = file_.accessors.values<Value>(reference);
            require_one_a_vertex(reference, values.size(), out_.positions.size());
        }
        return values;
    }

    void read_topology() {
        const bool compressed = spec_["extensions"]["KHR_draco_mesh_compression"] && has_draco();
        if (compressed) {
            out_.indices = decode_draco(spec_, file_.buffers, file_.accessors);
        }
        out_.positions = file_.accessors.values<glm::vec3>(attributes_["POSITION"]);
        if (!compressed && spec_["indices"]) {
            set_indices(out_, spec_["mode"], file_.accessors.integers(spec_["indices"], 1));
        } else if (!compressed) {
            std::vector<std::uint32_t> in_order(out_.positions.size());
            std::iota(in_order.begin(), in_order.end(), 0U);
            set_indices(out_, spec_["mode"], std::move(in_order));
        }
        if (!all_below(out_.indices, out_.positions.size())) {
            spec_.fail(
                fmt::format("uses vertex {}, but has only {}", std::ranges::max(out_.indices), out_.positions.size()));
        }
    }

    void read_colours() {
        const Json reference = attributes_["COLOR_0"];
        if (is_reference(reference) && file_.accessors.layout(reference).width == 3) {
            for (const glm::vec3& colour : attribute<glm::vec3>(reference)) {
                out_.colours.emplace_back(colour, 1.0F);
            }
        } else {
            out_.colours = attribute<glm::vec4>(reference);
        }
    }

    std::vector<VertexAttribute> other_attributes(const Json& all, std::initializer_list<std::string_view> read) {
        std::vector<VertexAttribute> others;
        for (const auto& [name, reference] : all.members()) {
            if (std::ranges::count(read, name) > 0 || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") ||
                !is_reference(reference)) {
                continue;
            }
            if (auto found = read_attribute(file_, name, reference, out_.positions.size())) {
                others.push_back(std::move(*found));
            }
        }
        return others;
    }

    void mend_directions() {
        const bool had_normals = !out_.normals.empty();
        const bool triangles = out_.topology == Topology::triangles;
        const bool are_unit = !had_normals || all_unit(&out_.normals[0].x, 3, out_.normals.size(), unit_enough);
        std::vector<glm::vec3> made;
        for (std::size_t vertex = 0; !are_unit && vertex < out_.normals.size(); ++vertex) {
            glm::vec3& normal = out_.normals[vertex];
            if (has_unit_length(normal)) {
                continue;
            }
            if (triangles && made.empty() && !is_usable_direction(normal)) {
                Primitive smooth{.indices = out_.indices, .positions = out_.positions};
                make_normals(smooth, glm::pi<float>());
                made = std::move(smooth.normals);
            }
            normal = unit_or(normal, made.empty() ? glm::vec3(0, 1, 0) : made[vertex]);
        }
        out_.tangents.resize(had_normals ? out_.tangents.size() : 0);
        for (std::size_t vertex = 0; vertex < out_.tangents.size(); ++vertex) {
            glm::vec4& tangent = out_.tangents[vertex];
            const glm::vec3 along = tangent;
            tangent = {has_unit_length(along) ? along : unit_or(along, perpendicular(out_.normals[vertex])),
                       tangent.w < 0 ? -1.0F : 1.0F};
        }
        for (MorphTarget& target : out_.morph_targets) {
            target.normals.resize(had_normals ? target.normals.size() : 0);
            target.tangents.resize(out_.tangents.empty() ? 0 : target.tangents.size());
        }
    }

    Import& file_;
    Json spec_;
    Json attributes_;
    Primitive out_;
};

/// Primitives may share one long vertex array, of which each then keeps only what it uses.
void drop_vertices_of_others(Primitive& primitive) {
    std::vector<std::uint32_t> indices = std::move(primitive.indices);
    primitive = gather_vertices(primitive, renumber_by_first_use(indices, primitive.positions.size()));
    primitive.indices = std::move(indices);
}

/// Takes the names of the morph targets that have none yet from the extras of a mesh or a primitive.
void name_targets(Mesh& mesh, const Json& extras) {
    const JsonList names(extras.is_object() && extras["targetNames"].is_array() ? extras["targetNames"] : Json());
    for (std::size_t i = 0; i < std::min(mesh.morph_names.size(), names.size()); ++i) {
        if (mesh.morph_names[i].empty() && names[i].is_text()) {
            mesh.morph_names[i] = names[i].text();
        }
    }
}

Mesh read_mesh(Import& file, const Json& spec) {
    Mesh mesh{.name = std::string(spec["name"].text())};
    const std::vector<Json> primitives = spec["primitives"].items();
    std::map<std::size_t, int> users;
    for (const Json& primitive : primitives) {
        ++users[primitive["attributes"]["POSITION"].count(0)];
    }
    std::size_t targets = 0;
    for (const Json& primitive : primitives) {
        Primitive read = PrimitiveReader(file, primitive).read();
        if (read.indices.empty()) {
            file.warn(primitive, WarningKind::left_out, "a primitive with nothing to draw is left out");
            continue;
        }
        if (users[primitive["attributes"]["POSITION"].count()] > 1) {
            drop_vertices_of_others(read);
        }
        read.kept = file.keep(List::primitives, 0,
                              file.rest_of(primitive, {"attributes", "indices", "material", "mode", "targets"}));
        targets = std::max(targets, read.morph_targets.size());
        mesh.primitives.push_back(std::move(read));
    }
    file.buffers.reserve(spec, static_cast<double>(targets * primitives.size() * sizeof(MorphTarget)));
    for (Primitive& primitive : mesh.primitives) {
        primitive.morph_targets.resize(targets);
    }
    mesh.morph_names.resize(targets);
    name_targets(mesh, spec["extras"]);
    for (const Json& primitive : primitives) {
        name_targets(mesh, primitive["extras"]);
    }
    return mesh;
}

} // namespace

void read_meshes(Import& file) {
    for (const Json& spec : file.root["meshes"].items()) {
        Mesh mesh = read_mesh(file, spec);
        mesh.kept = file.keep(List::meshes, file.meshes.size(), file.rest_of(spec, {"name", "primitives", "weights"}),
                              mesh.name);
        file.meshes.push_back(mesh.primitives.empty() ? none : static_cast<Index>(file.scene.meshes.size()));
        if (!mesh.primitives.empty()) {
            file.scene.meshes.push_back(std::move(mesh));
        }
    }
}

} // namespace sinew::gltf
