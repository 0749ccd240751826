// The posed surface as one binary PLY mesh.
#include "formats/ply/ply.h"
#include "formats/surface.h"
#include "formats/textures.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <sinew/files.h>

#include <algorithm>
#include <set>

namespace sinew::ply {
namespace {

/// What the file's one list of vertices must have room for.
struct Layout {
    std::vector<const Primitive*> primitives;
    std::size_t vertices = 0;
    std::array<std::size_t, 3> elements{}; ///< By topology.
    bool normals = true;
    bool texcoords = false;
    bool colours = false;
    std::set<Index> images; ///< Of base colour, with `none` if some primitive has no texture.

    explicit Layout(const Scene& surface) {
        for (const Mesh& mesh : surface.meshes) {
            for (const Primitive& primitive : mesh.primitives) {
                primitives.push_back(&primitive);
                vertices += primitive.positions.size();
                elements[static_cast<std::size_t>(primitive.topology)] +=
                    primitive.indices.size() / corner_count(primitive.topology);
                normals = normals && !primitive.normals.empty();
                texcoords = texcoords || !primitive.texcoords[0].empty();
                const Material material =
                    primitive.material == none ? Material() : surface.materials[primitive.material];
                colours = colours || !primitive.colours.empty() || material.base_colour != glm::vec4(1.0F);
                images.insert(material.base_colour_texture.image);
            }
        }
    }
};

std::string header(const Layout& layout, std::string_view texture_file) {
    std::string text = "ply\nformat binary_little_endian 1.0\ncomment Written by Sinew\n";
    text += texture_file.empty() ? "" : fmt::format("comment TextureFile {}\n", texture_file);
    text += fmt::format("element vertex {}\nproperty float x\nproperty float y\nproperty float z\n", layout.vertices);
    text += layout.normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "";
    text += layout.texcoords ? "property float s\nproperty float t\n" : "";
    text +=
        layout.colours ? "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n" : "";
    text += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", layout.elements[0]);
    if (layout.elements[1] > 0) {
        text += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", layout.elements[1]);
    }
    return text + "end_header\n";
}

void append_vertices(std::string& out, const Layout& layout, const Scene& surface, const Primitive& primitive) {
    const std::vector<glm::vec2> texcoords = baked_texcoords(primitive, leading_texture(surface, primitive.material));
    const glm::vec4 tint =
        primitive.material == none ? glm::vec4(1.0F) : surface.materials[primitive.material].base_colour;
    for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
        append_bytes(out, primitive.positions[i]);
        if (layout.normals) {
            append_bytes(out, primitive.normals[i]);
        }
        if (layout.texcoords) {
            append_bytes(out, texcoords.empty() ? glm::vec2(0.0F) : texcoords[i]);
        }
        if (layout.colours) {
            const glm::vec4 colour = colour_to_srgb(primitive.colours.empty() ? tint : tint * primitive.colours[i]);
            append_bytes(out, glm::vec<4, std::uint8_t>(colour * 255.0F + 0.5F));
        }
    }
}

void append_elements(std::string& out, const Layout& layout, Topology topology) {
    std::uint32_t first_vertex = 0;
    for (const Primitive* primitive : layout.primitives) {
        for (std::size_t i = 0; primitive->topology == topology && i < primitive->indices.size(); ++i) {
            if (topology == Topology::triangles && i % 3 == 0) {
                out += '\3';
            }
            append_bytes(out, first_vertex + primitive->indices[i]);
        }
        first_vertex += static_cast<std::uint32_t>(primitive->positions.size());
    }
}

} // namespace

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& /*options*/) {
    const std::filesystem::path& path = output.path;
    Warnings warnings;
    const Scene surface = surface_to_write(scene, path, "PLY", warnings);
    const Layout layout(surface);
    const Index image = layout.images.size() == 1 ? *layout.images.begin() : none;
    const std::string texture_file =
        image == none ? "" : output.beside(image_file_names(surface, path)[image], surface.images[image].bytes);
    if (!surface.materials.empty()) {
        warn(warnings, WarningKind::left_out, "{}: PLY has no materials; keeping only their base colour{}",
             to_utf8(path), image == none ? ", at the vertices" : " and its texture");
    }

    std::string bytes = header(layout, texture_file);
    for (const Primitive* primitive : layout.primitives) {
        append_vertices(bytes, layout, surface, *primitive);
    }
    append_elements(bytes, layout, Topology::triangles);
    append_elements(bytes, layout, Topology::lines);
    output.write(bytes);
    return warnings;
}

} // namespace sinew::ply
