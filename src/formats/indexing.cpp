#include "formats/indexing.h"

#include "formats/facets.h"
#include "formats/surface.h"
#include "platform/memory.h"
#include "platform/parallel.h"
#include "scene/corner_angle.h"
#include "scene/geometry.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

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

/// The cotangent of the angle at each corner of a face.
void add_cotangents(std::span<const glm::vec3> positions, Face face, std::vector<float>& out) {
    glm::dvec3 at = positions[face[0].position];
    glm::dvec3 back = glm::dvec3(positions[face.back().position]) - at;
    double inverse = 0;
    for (std::size_t i = 0; i < face.size(); ++i) {
        const glm::dvec3 next = positions[face[i + 1 == face.size() ? 0 : i + 1].position];
        const glm::dvec3 ahead = next - at;
        if (i == 0 || face.size() > 3) { // A triangle's area is the same from each corner.
            inverse = 1 / std::max(glm::length(glm::cross(ahead, back)), 1e-150);
        }
        // A side without length leaves a corner no angle.
        const double along = glm::dot(ahead, back);
        const bool is_empty = along == 0 && (ahead == glm::dvec3(0.0) || back == glm::dvec3(0.0));
        out.push_back(is_empty ? HUGE_VALF : static_cast<float>(along * inverse));
        back = -ahead;
        at = next;
    }
}

/// Faces of one group share an angle-weighted normal at each position. With smoothing off, each face has its own.
void add_group_normals(Attributes& attributes, std::span<const Run> runs) {
    const auto first = static_cast<std::uint32_t>(attributes.normals.size());
    CornerTable shared(attributes.positions.size());
    std::vector<glm::vec3>& normals = attributes.normals;
    std::vector<float> angles;
    const auto add_face = [&](Face face, std::uint32_t group, const float* weights) {
        const glm::vec3 normal = face_normal(attributes.positions, face);
        const auto unique = static_cast<std::uint32_t>(shared.entries().size());
        const std::uint32_t flat = group == smoothing_off ? shared.number({face[0].position, group, unique}) : absent;
        for (std::size_t i = 0; i < face.size(); ++i) {
            const std::uint32_t index = first + (flat != absent ? flat : shared.number({face[i].position, group, 0}));
            if (index == normals.size()) {
                normals.emplace_back(0.0F);
            }
            normals[index] += flat != absent ? normal : weights[i] * normal;
            face[i].normal = face[i].normal == absent ? index : face[i].normal;
        }
    };
    for (const Run& run : runs) {
        const std::size_t batch = (1024 / run.size + 1) * std::size_t{run.size};
        for (std::size_t start = 0; start < run.corners.size(); start += batch) {
            const Run some{run.corners.subspan(start, std::min(batch, run.corners.size() - start)), run.size, 0};
            angles.clear();
            for_each_element(some, [&](Face face) { add_cotangents(attributes.positions, face, angles); });
            for (float& angle : angles) {
                angle = angle_of_cotangent(angle);
            }
            for_each_element(
                some, [&](Face face) { add_face(face, run.smoothing, &angles[face.data() - some.corners.data()]); });
        }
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

template <typename Number>
[[gnu::flatten]] std::vector<std::uint32_t> number_corners(std::span<const glm::vec3> positions, const Part& part,
                                                           const Number& number) {
    std::vector<std::uint32_t> indices = large_vector<std::uint32_t>(index_count(part));
    std::uint32_t* out = indices.data();
    std::vector<std::uint32_t> numbers;
    FaceCutter cutter(positions);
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

/// A part that uses each of the positions, in a file with nothing else, needs no search for equal corners.
std::optional<Primitive> with_the_files_vertices(const Attributes& attributes, const Part& part) {
    if (!attributes.texcoords.empty() || !attributes.normals.empty() || !attributes.colours.empty() ||
        index_count(part) < attributes.positions.size()) {
        return std::nullopt;
    }
    std::vector<std::uint32_t> indices =
        number_corners(attributes.positions, part, [](const Corner& corner) { return corner.position; });
    std::vector<std::uint8_t> is_used(attributes.positions.size());
    for (const std::uint32_t index : indices) {
        is_used[index] = 1;
    }
    if (std::memchr(is_used.data(), 0, is_used.size()) != nullptr) {
        return std::nullopt;
    }
    return Primitive{part.topology, part.material, std::move(indices), attributes.positions};
}

} // namespace

CornerTable::CornerTable(std::size_t positions) : heads_(large_vector(std::bit_ceil(positions), absent)) {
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
    if (std::optional<Primitive> plain = with_the_files_vertices(attributes, part)) {
        return std::move(*plain);
    }
    CornerTable table(std::min(attributes.positions.size(), index_count(part)));
    const auto number = [&table](const Corner& corner) { return table.number(corner); };
    Primitive primitive{.indices = number_corners(attributes.positions, part, number)};
    const std::span<const CornerTable::Entry> vertices = table.entries();
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(vertices, holds, &CornerTable::Entry::corner);
    };
    const auto gather = [&](auto& values, const auto& value_of) {
        reserve_to_fill(values, vertices.size());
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
