// The posed surface as OBJ: an object for each mesh instance.
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"
#include "formats/surface.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <algorithm>
#include <set>

namespace sinew::obj {
namespace {

/// Distinct names that a reader takes as they are.
template <typename Named>
std::vector<std::string> written_names(const std::vector<Named>& items, std::string_view fallback) {
    std::set<std::string> taken{"(null)"};
    std::vector<std::string> names;
    for (const Named& item : items) {
        std::string name = text::plain_name(text::trimmed(item.name), "#\\");
        name = name.empty() ? fallback : name;
        while (!taken.insert(name).second) {
            name += fmt::format("_{}", names.size());
        }
        names.push_back(std::move(name));
    }
    return names;
}

/// The file's v, vt or vn lines. Equal values of a primitive share a line, so its faces stay joined across seams.
class AttributeList {
public:
    AttributeList(std::string_view keyword, int width) : keyword_(keyword), width_(width) {}

    /// Writes the values, and returns the number of the line that each one has.
    std::vector<std::size_t> write(text::Writer& out, std::span<const glm::vec3> values,
                                   std::span<const glm::vec4> colours = {}) {
        const std::vector<std::uint32_t> first = first_copies(values);
        std::vector<std::size_t> numbers(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (first[i] != i && (colours.empty() || colours[first[i]] == colours[i])) {
                numbers[i] = numbers[first[i]];
                continue;
            }
            numbers[i] = ++count_;
            out << keyword_;
            for (int axis = 0; axis < width_; ++axis) {
                out << " " << values[i][axis];
            }
            if (!colours.empty()) {
                const glm::vec4 colour = colour_to_srgb(colours[i]);
                out << " " << colour.x << " " << colour.y << " " << colour.z;
            }
            out << "\n";
        }
        return numbers;
    }

private:
    std::string_view keyword_;
    int width_;
    std::size_t count_ = 0;
};

struct AttributeLists {
    AttributeList positions{"v", 3};
    AttributeList texcoords{"vt", 2};
    AttributeList normals{"vn", 3};
};

void write_primitive(text::Writer& out, AttributeLists& lists, const Primitive& primitive, const Texture& texture,
                     std::string_view material_statement) {
    static constexpr std::array<std::string_view, 3> keywords{"p", "l", "f"};
    const std::size_t corners = corner_count(primitive.topology);
    std::vector<glm::vec3> uvs;
    for (const glm::vec2& uv : corners > 1 ? baked_texcoords(primitive, texture) : std::vector<glm::vec2>()) {
        uvs.emplace_back(uv, 0);
    }
    const std::vector<std::size_t> positions = lists.positions.write(out, primitive.positions, primitive.colours);
    const std::vector<std::size_t> texcoords = lists.texcoords.write(out, uvs);
    const std::vector<std::size_t> normals =
        lists.normals.write(out, std::span(primitive.normals).first(corners == 3 ? primitive.normals.size() : 0));
    out << material_statement;
    for (std::size_t first = 0; first < primitive.indices.size(); first += corners) {
        out << keywords[corners - 1];
        for (const std::uint32_t vertex : std::span(primitive.indices).subspan(first, corners)) {
            out << " " << positions[vertex];
            if (!texcoords.empty()) {
                out << "/" << texcoords[vertex];
            }
            if (!normals.empty()) {
                out << (texcoords.empty() ? "//" : "/") << normals[vertex];
            }
        }
        out << "\n";
    }
}

/// A material stays in force until the next, so a primitive without one needs a plain one.
void add_plain_material(Scene& surface) {
    const auto plain = static_cast<Index>(surface.materials.size());
    for (Mesh& mesh : surface.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.material == none && plain > 0) {
                surface.materials.resize(plain + 1, {.name = "default"});
                primitive.material = plain;
            }
        }
    }
}

bool has_vertex_alpha(const Mesh& mesh) {
    return std::ranges::any_of(mesh.primitives, [](const Primitive& primitive) {
        return std::ranges::any_of(primitive.colours, [](const glm::vec4& colour) { return colour.w < 1; });
    });
}

} // namespace

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& /*options*/) {
    const std::filesystem::path& path = output.path;
    Warnings warnings;
    Scene surface = surface_to_write(scene, path, "OBJ", warnings);
    add_plain_material(surface);
    if (std::ranges::any_of(surface.meshes, has_vertex_alpha)) {
        warn(warnings, WarningKind::left_out, "{}: OBJ has no place for the alpha of vertex colours", to_utf8(path));
    }
    const std::vector<std::string> objects = written_names(surface.nodes, "object");
    const std::vector<std::string> materials = written_names(surface.materials, "material");

    text::Writer out(output);
    out << "# Written by Sinew\n";
    if (!scene.copyright.empty()) {
        out << "# " << text::plain_name(scene.copyright, "\\") << "\n";
    }
    if (!materials.empty()) {
        const std::string name = text::plain_name(to_utf8(path.stem()), "#\\") + ".mtl";
        text::Writer library(path.parent_path() / to_path(name));
        library << "# Written by Sinew\n";
        write_materials(surface, materials, output, library, warnings);
        out << "mtllib " << output.beside(name, ModelOutput::bytes_of(library.text())) << "\n";
    }
    AttributeLists lists;
    for (std::size_t node = 0; node < surface.nodes.size(); ++node) {
        if (surface.nodes[node].mesh == none) {
            continue;
        }
        out << "o " << objects[node] << "\n";
        for (const Primitive& primitive : surface.meshes[surface.nodes[node].mesh].primitives) {
            write_primitive(out, lists, primitive, leading_texture(surface, primitive.material),
                            materials.empty() ? "" : "usemtl " + materials[primitive.material] + "\n");
        }
    }
    out.finish();
    return warnings;
}

} // namespace sinew::obj
