// The posed surface as binary STL.
#include "formats/stl/stl.h"
#include "formats/surface.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <sinew/files.h>

namespace sinew::stl {

Warnings write(const Scene& scene, const ModelOutput& output, const SaveOptions& /*options*/) {
    const std::filesystem::path& path = output.path;
    Warnings warnings;
    const Scene surface = surface_to_write(scene, path, "STL", warnings);
    std::size_t corners = 0;
    for (const Mesh& mesh : surface.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            corners += primitive.indices.size();
        }
    }
    constexpr std::size_t facet_size = 50;
    std::string facets;
    facets.reserve(corners / 3 * facet_size);
    std::uint32_t count = 0;
    bool loses = !surface.materials.empty();
    for (const Mesh& mesh : surface.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const bool is_surface = primitive.topology == Topology::triangles;
            loses = loses || !is_surface || !primitive.colours.empty() || !primitive.texcoords[0].empty();
            for (std::size_t i = 0; is_surface && i < primitive.indices.size(); i += 3, ++count) {
                const auto corner = [&](std::size_t k) { return primitive.positions[primitive.indices[i + k]]; };
                const glm::vec3 normal =
                    unit_or(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), glm::vec3(0.0F));
                append_bytes(facets, std::array{normal, corner(0), corner(1), corner(2)});
                append_bytes(facets, std::uint16_t{0});
            }
        }
    }
    if (count == 0) {
        fail(ErrorKind::unsupported, "{}: STL holds only triangles, and there are none", to_utf8(path));
    }
    if (loses) {
        warn(warnings, WarningKind::left_out,
             "{}: STL holds only triangles; leaving out any materials, colours, texture coordinates, lines and points",
             to_utf8(path));
    }
    std::string header = "Written by Sinew";
    header.resize(80, ' ');
    append_bytes(header, count);
    output.write(header);
    output.write(facets);
    return warnings;
}

} // namespace sinew::stl
