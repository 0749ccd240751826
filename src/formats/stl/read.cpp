// STL lists each facet's corners anew, so equal corners are joined. Its facet normals are often zero or stale, and are
// not read.
#include "formats/polygons.h"
#include "formats/stl/stl.h"
#include "formats/surface.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/memory.h"
#include "platform/unicode.h"
#include "scene/geometry.h"

#include <algorithm>
#include <cstring>

namespace sinew::stl {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

/// 30 degrees, in radians. Most STL files are machine parts, whose chamfers of 45 degrees must stay crisp.
constexpr float part_crease_angle = 0.5236F;

/// `soup` has three vertices for each triangle, and no indices.
void add_solid(Scene& scene, std::string name, const Primitive& soup) {
    std::vector<std::uint32_t> indices = first_copies(soup.positions);
    std::vector<std::uint32_t> kept;
    for (std::uint32_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t first = indices[i];
        if (first != i && (soup.colours.empty() || soup.colours[first] == soup.colours[i])) {
            indices[i] = indices[first];
        } else {
            indices[i] = static_cast<std::uint32_t>(kept.size());
            kept.push_back(i);
        }
    }
    Primitive& solid = add_root_mesh(scene, std::move(name)).primitives.emplace_back(gather_vertices(soup, kept));
    solid.indices = std::move(indices);
    make_normals(solid, part_crease_angle);
}

/// Reads from after "facet" to "endfacet". A few programs write loops of more than three vertices.
void read_facet(text::Reader& reader, std::vector<glm::vec3>& loop) {
    loop.clear();
    if (reader.accept("normal")) {
        for (int axis = 0; axis < 3 && !reader.at_line_end(); ++axis) {
            reader.word();
        }
    }
    while (!reader.accept("endfacet")) {
        if (reader.accept("vertex")) {
            glm::vec3& vertex = loop.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                vertex[axis] = reader.finite_number("a coordinate");
            }
        } else if (!reader.accept("outer") && !reader.accept("loop") && !reader.accept("endloop")) {
            reader.refuse_word(reader.word(), "\"vertex\" or \"endfacet\"");
        }
    }
    if (loop.size() < 3) {
        reader.refuse(fmt::format("the facet has only {} vertices", loop.size()));
    }
}

void read_ascii(Scene& scene, std::string_view content, const std::filesystem::path& path) {
    text::Reader reader(content, to_utf8(path));
    Triangulator triangulator;
    std::vector<glm::vec3> loop;
    while (!reader.at_end()) {
        if (!reader.accept("solid")) {
            reader.refuse_word(reader.word(), "the \"solid\" that starts an STL part");
        }
        const std::string name(reader.rest_of_line());
        Primitive soup;
        if (reader.accept("color")) {
            warn(scene.warnings, WarningKind::left_out, "{}: leaving out the part's colour", reader.place());
            reader.rest_of_line();
        }
        while (reader.accept("facet")) {
            read_facet(reader, loop);
            for (const std::uint32_t corner : triangulator.triangulate(loop)) {
                soup.positions.push_back(loop[corner]);
            }
        }
        if (reader.at_end()) {
            warn(scene.warnings, WarningKind::repaired, "{}: \"endsolid\" is missing; the file may be cut short",
                 reader.place());
        } else if (!reader.accept("endsolid") && !reader.accept("end")) {
            reader.refuse_word(reader.word(), "\"facet\" or \"endsolid\"");
        }
        reader.rest_of_line();
        if (!soup.positions.empty()) {
            add_solid(scene, name.empty() ? to_utf8(path.stem()) : name, soup);
        }
    }
}

template <typename Value>
Value value_at(std::string_view bytes, std::size_t offset) {
    Value value{};
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

/// Two conventions put 5-bit colours in a facet's spare bytes. Materialise's has "COLOR=" and the part's colour in the
/// header, red lowest, and the top bit clear for a facet with its own. VisCAM's has blue lowest, and the top bit set.
std::vector<glm::vec4> facet_colours(std::string_view bytes, std::size_t facets) {
    const std::size_t mark = bytes.substr(0, 76).find("COLOR=");
    const bool materialise = mark != std::string_view::npos;
    const glm::vec3 part =
        materialise ? glm::vec3(value_at<glm::vec<3, std::uint8_t>>(bytes, mark + 6)) / 255.0F : glm::vec3(1.0F);
    const auto bits_of = [&](std::size_t facet) {
        return value_at<std::uint16_t>(bytes, header_bytes + (facet + 1) * facet_bytes - 2);
    };
    unsigned any_bits = 0;
    for (std::size_t facet = 0; facet < facets; ++facet) {
        any_bits |= bits_of(facet);
    }
    std::vector<glm::vec4> colours;
    for (std::size_t facet = 0; (materialise || any_bits > 0x8000) && facet < facets; ++facet) {
        const unsigned bits = bits_of(facet);
        const glm::vec3 own = glm::vec3(bits & 31U, (bits >> 5U) & 31U, (bits >> 10U) & 31U) / 31.0F;
        const bool has_own = any_bits != 0 && (bits >= 0x8000) != materialise;
        const glm::vec3 in_order = materialise ? own : glm::vec3(own.z, own.y, own.x);
        colours.insert(colours.end(), 3, colour_from_srgb({has_own ? in_order : part, 1}));
    }
    return colours;
}

void read_binary(Scene& scene, std::string_view bytes, const std::filesystem::path& path) {
    const std::string file_name = to_utf8(path);
    if (bytes.size() < header_bytes) {
        fail(ErrorKind::bad_input, "{}: is too short for an STL file", file_name);
    }
    const std::size_t body = bytes.size() - header_bytes;
    std::size_t facets = value_at<std::uint32_t>(bytes, header_bytes - 4);
    if (facets > body / facet_bytes) {
        fail(ErrorKind::bad_input,
             "{}: the header promises {} facets, but the file holds {}; it is cut short or no STL file", file_name,
             facets, body / facet_bytes);
    }
    if (facets == 0 && body % facet_bytes == 0) { // Programs that stream their output never fill the count in.
        facets = body / facet_bytes;
    } else if (body >= (facets + 1) * facet_bytes) {
        warn(scene.warnings, WarningKind::left_out, "{}: ignoring what follows the {} facets that the header declares",
             file_name, facets);
    }
    Primitive soup{.colours = facet_colours(bytes, facets)};
    reserve_to_fill(soup.positions, 3 * facets);
    for (std::size_t facet = 0; facet < facets; ++facet) {
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            soup.positions.push_back(
                value_at<glm::vec3>(bytes, header_bytes + facet * facet_bytes + corner * sizeof(glm::vec3)));
            if (!is_finite(soup.positions.back())) {
                fail(ErrorKind::bad_input, "{}: facet {} has a coordinate that is not finite", file_name, facet + 1);
            }
        }
    }
    if (facets > 0) {
        add_solid(scene, to_utf8(path.stem()), soup);
    }
}

} // namespace

Scene read(ModelInput& input, const LoadOptions& /*options*/) {
    const std::filesystem::path& path = input.path();
    const std::span<const std::uint8_t> bytes = input.bytes();
    const std::string_view raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    // Binary headers often start with "solid" too, but the count that follows has a zero byte or fits the size.
    const bool fits =
        raw.size() >= header_bytes &&
        raw.size() == header_bytes + std::uint64_t{facet_bytes} * value_at<std::uint32_t>(raw, header_bytes - 4);
    Scene scene;
    if (fits || (!is_utf16(bytes) && raw.substr(0, header_bytes).find('\0') != std::string_view::npos)) {
        read_binary(scene, raw, path);
    } else {
        read_ascii(scene, text::normalised(bytes), path);
    }
    if (scene.meshes.empty()) {
        fail(ErrorKind::bad_input, "{}: holds no facets", to_utf8(path));
    }
    return scene;
}

} // namespace sinew::stl
