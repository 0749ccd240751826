#include "formats/indexing.h"

#include "formats/facets.h"
#include "formats/surface.h"
#include "platform/parallel.h"
#include "scene/geometry.h"

#include <algorithm>
#include <bit>

namespace sinew::indexing {
namespace {

template <typename Visit>
void for_each_element(const Run& run, const Visit& visit) {
    for (std::size_t first = 0; first < run.corners.size(); first += run.size) {
        visit(run.corners.subspan(first, run.size));
    }
}

bool lacks_normal(std::span<const Corner> corners) {
    return std::ranges::any_of(corners, [](const Corner& corner) { return corner.normal == absent; });
}

float corner_angle(std::span<const glm::vec3> positions, Face face, std::size_t corner) {
    const glm::dvec3 at = positions[face[corner].position];
    const glm::dvec3 a = glm::dvec3(positions[face[(corner + 1) % face.size()].position]) - at;
    const glm::dvec3 b = glm::dvec3(positions[face[(corner + face.size() - 1) % face.size()].position]) - at;
    return static_cast<float>(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

/// Faces of one group share an angle-weighted normal at each position. With smoothing off, each face has its own.
void add_group_normals(Attributes& attributes, std::span<const Run> runs) {
    const auto first = static_cast<std::uint32_t>(attributes.normals.size());
    CornerTable shared(attributes.positions.size());
    const auto add_face = [&](Face face, std::uint32_t group) {
        const glm::vec3 normal = face_normal(attributes.positions, face);
        const auto unique = static_cast<std::uint32_t>(shared.entries().size());
        const std::uint32_t flat = group == smoothing_off ? shared.number({face[0].position, group, unique}) : absent;
        for (std::size_t i = 0; i < face.size(); ++i) {
            const std::uint32_t index = first + (flat != absent ? flat : shared.number({face[i].position, group, 0}));
            attributes.normals.resize(first + shared.entries().size(), glm::vec3(0.0F));
            attributes.normals[index] += flat != absent ? normal : corner_angle(attributes.positions, face, i) * normal;
            face[i].normal = face[i].normal == absent ? index : face[i].normal;
        }
    };
    for (const Run& run : runs) {
        for_each_element(run, [&](Face face) { add_face(face, run.smoothing); });
    }
    for (glm::vec3& normal : std::span(attributes.normals).subspan(first)) {
        normal = unit_or(normal, {0, 1, 0});
    }
}

void add_creased_normals(Attributes& attributes, std::span<const Run> runs) {
    Primitive surface{.positions = attributes.positions};
    std::vector<Corner*> corners;
    FaceCutter cutter(attributes.positions);
    for (const Run& run : runs) {
        for_each_element(run, [&](Face face) {
            for (const std::uint32_t corner : cutter.cut(face)) {
                surface.indices.push_back(face[corner].position);
                corners.push_back(&face[corner]);
            }
        });
    }
    make_normals(surface);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (corners[i]->normal == absent) {
            corners[i]->normal = static_cast<std::uint32_t>(attributes.normals.size() + surface.indices[i]);
        }
    }
    attributes.normals.insert(attributes.normals.end(), surface.normals.begin(), surface.normals.end());
}

std::size_t index_count(const Part& part) {
    const std::size_t each = corner_count(part.topology);
    std::size_t count = 0;
    for (const Run& run : part.runs) {
        count += run.corners.size() / run.size * (run.size + 1 - each) * each;
    }
    return count;
}

std::vector<std::uint32_t> number_corners(std::span<const glm::vec3> positions, const Part& part, CornerTable& table) {
    std::vector<std::uint32_t> indices(index_count(part));
    std::uint32_t* out = indices.data();
    std::vector<std::uint32_t> numbers;
    FaceCutter cutter(positions);
    const auto number = [&](const Corner& corner) { return table.number(corner); };
    const auto add_element = [&](Face element) {
        numbers.resize(element.size());
        std::ranges::transform(element, numbers.begin(), number);
        if (part.topology == Topology::triangles) {
            out = std::ranges::transform(cutter.cut(element), out, [&](std::uint32_t i) { return numbers[i]; }).out;
            return;
        }
        for (std::size_t i = 1; i < numbers.size(); ++i) {
            out = std::copy_n(&numbers[i - 1], 2, out);
        }
    };
    for (const Run& run : part.runs) {
        if (run.size == corner_count(part.topology) || part.topology == Topology::points) {
            out = std::ranges::transform(run.corners, out, number).out;
        } else {
            for_each_element(run, add_element);
        }
    }
    return indices;
}

/// Where a primitive uses each of the file's positions once, its vertices take the file's order, which data kept
/// beside a mesh relies on.
void restore_file_order(Primitive& primitive, std::span<const CornerTable::Entry> vertices) {
    std::vector<std::uint32_t> by_position(vertices.size(), absent);
    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
        by_position[vertices[i].corner.position] = i;
    }
    if (std::ranges::count(by_position, absent) == 0) {
        std::vector<std::uint32_t> indices = std::move(primitive.indices);
        for (std::uint32_t& index : indices) {
            index = vertices[index].corner.position;
        }
        primitive = gather_vertices(primitive, by_position);
        primitive.indices = std::move(indices);
    }
}

} // namespace

CornerTable::CornerTable(std::size_t positions) : heads_(std::bit_ceil(positions), absent) {
    entries_.reserve(positions);
}

void complete_normals(Attributes& attributes, std::span<const Part> parts) {
    std::vector<Run> runs;
    for (const Part& part : parts) {
        if (part.topology == Topology::triangles && !is_faceted(attributes, part)) {
            runs.insert(runs.end(), part.runs.begin(), part.runs.end());
        }
    }
    parallel_for(runs.size(), runs.size() / 8 + 16, [&](std::size_t begin, std::size_t end) {
        for (Run& run : std::span(runs).subspan(begin, end - begin)) {
            run.corners = lacks_normal(run.corners) ? run.corners : Face();
        }
    });
    std::erase_if(runs, [](const Run& run) { return run.corners.empty(); });
    const auto is_stated = [](const Run& run) { return run.smoothing != smoothing_unstated; };
    const std::span<Run> unstated(std::stable_partition(runs.begin(), runs.end(), is_stated), runs.end());
    if (unstated.size() < runs.size()) {
        add_group_normals(attributes, std::span(runs).first(runs.size() - unstated.size()));
    }
    // One primitive without any normal is left to `load`, which does the same in less memory.
    if (!unstated.empty() && (parts.size() > 1 || !attributes.normals.empty())) {
        add_creased_normals(attributes, unstated);
    }
}

std::vector<Primitive> make_primitives(const Attributes& attributes, std::span<const Part> parts) {
    constexpr std::size_t least_shared_indices = 1U << 14U; // About 100 microseconds of work.
    std::vector<Primitive> primitives(parts.size());
    std::vector<std::size_t> rest;
    std::size_t rest_indices = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        // A large faceted part can keep all threads busy by itself.
        if (const std::size_t count = index_count(parts[i]);
            count >= 4 * least_shared_indices && is_faceted(attributes, parts[i])) {
            primitives[i] = make_facets(attributes, parts[i]);
        } else {
            rest.push_back(i);
            rest_indices += count;
        }
    }
    const std::size_t grain = rest_indices >= least_shared_indices ? rest.size() / 256 + 1 : rest.size();
    parallel_for(rest.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (const std::size_t i : std::span(rest).subspan(begin, end - begin)) {
            primitives[i] = make_primitive(attributes, parts[i]);
        }
    });
    return primitives;
}

Primitive make_primitive(const Attributes& attributes, const Part& part) {
    if (is_faceted(attributes, part)) {
        return make_facets(attributes, part);
    }
    CornerTable table(std::min(attributes.positions.size(), index_count(part)));
    Primitive primitive{.indices = number_corners(attributes.positions, part, table)};
    const std::span<const CornerTable::Entry> vertices = table.entries();
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(vertices, holds, &CornerTable::Entry::corner);
    };
    const auto gather = [&](auto& values, const auto& value_of) {
        values.resize(vertices.size());
        std::ranges::transform(vertices, values.begin(), value_of, &CornerTable::Entry::corner);
    };

    gather(primitive.positions, [&](const Corner& c) { return attributes.positions[c.position]; });
    if (!any([](const Corner& c) { return c.normal == absent; })) {
        gather(primitive.normals, [&](const Corner& c) { return attributes.normals[c.normal]; });
    }
    if (any([](const Corner& c) { return c.texcoord != absent; })) {
        gather(primitive.texcoords[0], [&](const Corner& c) { return texcoord_of(attributes, c); });
    }
    if (!attributes.colours.empty() &&
        any([&](const Corner& c) { return attributes.colours[c.position] != no_colour; })) {
        gather(primitive.colours, [&](const Corner& c) {
            const glm::vec4& colour = attributes.colours[c.position];
            return colour == no_colour ? glm::vec4(1.0F) : colour_from_srgb(colour);
        });
    }
    if (vertices.size() == attributes.positions.size()) {
        restore_file_order(primitive, vertices);
    }
    primitive.topology = part.topology;
    primitive.material = part.material;
    return primitive;
}

} // namespace sinew::indexing
