#include "formats/indexing.h"

#include "formats/facets.h"
#include "formats/surface.h"
#include "platform/memory.h"
#include "platform/parallel.h"
#include "scene/finite.h"
#include "scene/geometry.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace sinew::indexing {
namespace {

template <typename Visit>
void for_each_element(const Run& run, const Visit& visit) {
    for (std::size_t first = 0; first < run.corners.size(); first += run.size) {
        visit(run.corners.subspan(first, run.size));
    }
}

/// The largest of each kind of index, after `add` is added to each. With 1, an absent one is 0.
Corner largest_indices(std::span<const Corner> corners, std::uint32_t add) {
    return std::bit_cast<Corner>(
        largest_of_triples(reinterpret_cast<const std::uint32_t*>(corners.data()), corners.size(), add));
}

bool lacks_normal(std::span<const Corner> corners) {
    return (!corners.empty() && corners[0].normal == absent) || largest_indices(corners, 0).normal == absent;
}

/// Faces of one group share an angle-weighted normal at each position. With smoothing off, each face has its own.
class GroupNormals {
public:
    explicit GroupNormals(Attributes& attributes)
        : positions_(attributes.positions), normals_(attributes.normals), first_(normals_.size()),
          first_groups_(positions_.size(), smoothing_off) {
        reserve_to_fill(normals_, first_ + positions_.size());
        normals_.resize(first_ + positions_.size(), glm::vec3(0.0F));
    }

    [[gnu::flatten]] void add(const Run& run) {
        const std::size_t faces = run.corners.size() / run.size;
        for (std::size_t start = 0; start < faces; start += facing_.size()) {
            const std::size_t count = std::min(facing_.size(), faces - start);
            const std::span<Corner> corners = run.corners.subspan(start * run.size, count * run.size);
            angles_.resize(count * run.size);
            measure_faces(positions_, face_list(corners, run.size), facing_.data(), angles_.data());
            run.smoothing == smoothing_off ? add_flat(corners, run.size) : add_smooth(corners, run.size, run.smoothing);
        }
    }

    void finish() {
        for (glm::vec3& normal : std::span(normals_).subspan(first_)) {
            normal = mean_direction(normal);
        }
    }

private:
    static void assign(Corner& corner, std::size_t normal) {
        corner.normal = corner.normal == absent ? static_cast<std::uint32_t>(normal) : corner.normal;
    }

    void add_flat(std::span<Corner> corners, std::size_t size) {
        for (std::size_t first = 0, face = 0; first < corners.size(); first += size, ++face) {
            for (Corner& corner : corners.subspan(first, size)) {
                assign(corner, normals_.size());
            }
            normals_.push_back(facing_[face]);
        }
    }

    void add_smooth(std::span<Corner> corners, std::size_t size, std::uint32_t group) {
        std::uint32_t* const first_groups = first_groups_.data();
        const std::size_t base = first_;
        for (std::size_t first = 0, face = 0; first < corners.size(); first += size, ++face) {
            const glm::vec3 normal = facing_[face];
            for (std::size_t i = first; i < first + size; ++i) {
                // The first group at a position needs no search. Without a branch, as it comes there at random.
                const std::uint32_t position = corners[i].position;
                first_groups[position] |= group * static_cast<std::uint32_t>(first_groups[position] == smoothing_off);
                const std::size_t index = first_groups[position] == group ? base + position : other(position, group);
                normals_[index] += angles_[i] * normal;
                assign(corners[i], index);
            }
        }
    }

    [[gnu::noinline]] std::size_t other(std::uint32_t position, std::uint32_t group) {
        CornerTable& table = others_ ? *others_ : others_.emplace(positions_.size());
        const std::size_t number = table.number({position, group, 0});
        if (number == other_normals_.size()) {
            other_normals_.push_back(static_cast<std::uint32_t>(normals_.size()));
            normals_.emplace_back(0.0F);
        }
        return other_normals_[number];
    }

    std::span<const glm::vec3> positions_;
    std::vector<glm::vec3>& normals_;
    std::size_t first_;
    std::vector<std::uint32_t> first_groups_; ///< By position.
    std::optional<CornerTable> others_;
    std::vector<std::uint32_t> other_normals_; ///< For each of those.
    std::array<glm::vec3, 256> facing_{};
    std::vector<float> angles_;
};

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
            for (const Corner& corner : run.corners) {
                *out++ = number(corner);
            }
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

/// Where a part uses each of the file's positions, always with the same attributes, these are its vertices, and no
/// search for equal corners is needed. Otherwise there are none.
std::vector<CornerTable::Entry> one_for_each_position(const Attributes& attributes, const Part& part) {
    const std::size_t count = attributes.positions.size();
    if (index_count(part) < count || attributes.texcoords.size() > count || attributes.normals.size() > count) {
        return {};
    }
    std::vector<CornerTable::Entry> vertices =
        large_vector(count, CornerTable::Entry{{absent, absent, absent}, absent});
    for (const Run& run : part.runs) {
        for (const Corner& corner : run.corners) {
            Corner& vertex = vertices[corner.position].corner;
            const std::uint32_t is_seen = vertex.position == absent ? 0 : ~0U;
            if ((is_seen & ((vertex.texcoord ^ corner.texcoord) | (vertex.normal ^ corner.normal))) != 0) {
                return {};
            }
            vertex = corner;
        }
    }
    if (std::ranges::any_of(vertices,
                            [](const CornerTable::Entry& entry) { return entry.corner.position == absent; })) {
        return {};
    }
    return vertices;
}

Primitive make_primitive(const Attributes& attributes, const Part& part, bool is_alone) {
    if (is_faceted(attributes, part)) {
        return make_facets(attributes, part);
    }
    const std::vector<CornerTable::Entry> in_order =
        is_alone ? one_for_each_position(attributes, part) : std::vector<CornerTable::Entry>();
    CornerTable table(in_order.empty() ? std::min(attributes.positions.size(), index_count(part)) : 0);
    Primitive primitive;
    if (in_order.empty()) {
        primitive.indices =
            number_corners(attributes.positions, part, [&table](const Corner& c) { return table.number(c); });
    } else {
        primitive.indices = number_corners(attributes.positions, part, [](const Corner& c) { return c.position; });
    }
    const std::span<const CornerTable::Entry> vertices = in_order.empty() ? table.entries() : in_order;
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(vertices, holds, &CornerTable::Entry::corner);
    };
    const auto gather = [&]<typename Value>(std::vector<Value>& values, const auto& value_of) {
        values = large_vector<Value>(vertices.size());
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            values[i] = value_of(vertices[i].corner);
        }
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
    if (in_order.empty() && vertices.size() == attributes.positions.size()) {
        restore_file_order(primitive, vertices);
    }
    primitive.topology = part.topology;
    primitive.material = part.material;
    return primitive;
}

} // namespace

Corner needed_attributes(std::span<const Corner> corners) {
    return largest_indices(corners, 1);
}

CornerTable::CornerTable(std::size_t positions) : heads_(large_vector(std::bit_ceil(positions), absent)) {
    entries_.reserve(positions + positions / 4); // Seams add some.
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
        GroupNormals normals(attributes);
        for (const Run& run : std::span(runs).first(runs.size() - unstated.size())) {
            normals.add(run);
        }
        normals.finish();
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
            primitives[i] = make_primitive(attributes, parts[i], parts.size() == 1);
        }
    });
    return primitives;
}

} // namespace sinew::indexing
