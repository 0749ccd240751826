#include "formats/fbx/takes.h"
#include "formats/fbx/writer.h"
#include "formats/surface.h"
#include "scene/geometry.h"
#include "scene/influences.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace sinew::fbx {
namespace {

template <typename Vector>
void append_vector(std::vector<double>& numbers, const Vector& vector, double factor = 1) {
    for (int i = 0; i < Vector::length(); ++i) {
        numbers.push_back(vector[i] * factor);
    }
}

/// An entry of a vertex array that may be empty.
template <typename Item>
Item entry_or(const std::vector<Item>& items, std::size_t index, const Item& fallback = {}) {
    return items.empty() ? fallback : items[index];
}

bool deform_alike(const Primitive& a, std::size_t i, const Primitive& b, std::size_t k) {
    return entry_or(a.influences, i) == entry_or(b.influences, k) &&
           entry_or(a.extra_influences, i) == entry_or(b.extra_influences, k) &&
           std::ranges::equal(a.morph_targets, b.morph_targets, [&](const MorphTarget& in_a, const MorphTarget& in_b) {
               return entry_or(in_a.positions, i) == entry_or(in_b.positions, k);
           });
}

/// Adds layer elements to a geometry, and then the layers that list them.
class LayerList {
public:
    explicit LayerList(Element& geometry) : geometry_(geometry) {}

    Element& add(std::string_view type, std::int32_t layer, std::string_view name, std::string_view mapping,
                 std::string_view reference) {
        types_[layer].push_back(type);
        Element& element = geometry_.add(type, layer);
        element.add("Version", 101);
        element.add("Name", name);
        element.add("MappingInformationType", mapping);
        element.add("ReferenceInformationType", reference);
        return element;
    }

    void finish() {
        for (const auto& [index, types] : types_) {
            Element& layer = geometry_.add("Layer", index);
            layer.add("Version", 100);
            for (const std::string_view type : types) {
                Element& entry = layer.add("LayerElement");
                entry.add("Type", type);
                entry.add("TypedIndex", index);
            }
        }
    }

private:
    Element& geometry_;
    std::map<std::int32_t, std::vector<std::string_view>> types_;
};

} // namespace

GeometryWriter::GeometryWriter(const Mesh& mesh) : mesh_(mesh) {
    std::vector<glm::vec3> positions;
    std::map<Index, std::int32_t> slot_of;
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.topology != Topology::triangles) {
            continue;
        }
        primitives_.push_back(&primitive);
        const auto [slot, is_new] = slot_of.try_emplace(primitive.material, materials_.size());
        if (is_new) {
            materials_.push_back(primitive.material);
        }
        slots_.insert(slots_.end(), primitive.indices.size() / 3, slot->second);
        for (const std::uint32_t index : primitive.indices) {
            corners_.push_back(static_cast<std::int32_t>(vertices_.size() + index));
        }
        for (std::uint32_t i = 0; i < primitive.positions.size(); ++i) {
            vertices_.push_back({&primitive, i});
        }
        positions.insert(positions.end(), primitive.positions.begin(), primitive.positions.end());
    }
    const std::vector<std::uint32_t> firsts = first_copies(positions);
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
        const Vertex& own = vertices_[i];
        const Vertex& first = vertices_[firsts[i]];
        if (firsts[i] != i && deform_alike(*own.primitive, own.index, *first.primitive, first.index)) {
            point_of_.push_back(point_of_[firsts[i]]);
        } else {
            point_of_.push_back(static_cast<std::int32_t>(points_.size()));
            points_.push_back(own);
        }
    }
}

Id GeometryWriter::write(Output& output) const {
    const auto [id, geometry] = output.add("Geometry", mesh_.name, "Geometry", "Mesh");
    std::vector<double> coordinates;
    for (const auto& [primitive, index] : points_) {
        append_vector(coordinates, primitive->positions[index], units_a_metre);
    }
    std::vector<std::int32_t> polygons;
    for (const std::int32_t corner : corners_) {
        polygons.push_back(polygons.size() % 3 == 2 ? ~point_of_[corner] : point_of_[corner]);
    }
    geometry.add("Vertices", coordinates);
    geometry.add("PolygonVertexIndex", polygons);
    geometry.add("GeometryVersion", 124);
    write_layers(geometry);
    if (std::ranges::any_of(primitives_, [](const Primitive* p) { return !p->tangents.empty(); })) {
        output.left_out.insert("tangents, which importers make again");
    }
    return id;
}

void GeometryWriter::write_layers(Element& geometry) const {
    LayerList layers(geometry);
    std::vector<double> numbers;
    if (std::ranges::none_of(primitives_, [](const Primitive* p) { return p->normals.empty(); })) {
        for (const std::int32_t corner : corners_) {
            append_vector(numbers, vertices_[corner].primitive->normals[vertices_[corner].index]);
        }
        layers.add("LayerElementNormal", 0, "", "ByPolygonVertex", "Direct").add("Normals", numbers);
    }
    if (std::ranges::any_of(primitives_, [](const Primitive* p) { return !p->colours.empty(); })) {
        numbers.clear();
        for (const auto& [primitive, index] : vertices_) {
            append_vector(numbers, colour_to_srgb(entry_or(primitive->colours, index, glm::vec4(1.0F))));
        }
        Element& element = layers.add("LayerElementColor", 0, "Colour", "ByPolygonVertex", "IndexToDirect");
        element.add("Colors", numbers);
        element.add("ColorIndex", corners_);
    }
    for (std::int32_t set = 0; set < 2; ++set) {
        const auto needs_set = [set](const Primitive* p) {
            return !p->texcoords[set].empty() || !p->texcoords[1].empty();
        };
        if (std::ranges::any_of(primitives_, needs_set)) {
            numbers.clear();
            for (const auto& [primitive, index] : vertices_) {
                const glm::dvec2 uv = entry_or(primitive->texcoords[set], index);
                append_vector(numbers, glm::dvec2(uv.x, 1 - uv.y));
            }
            Element& element =
                layers.add("LayerElementUV", set, texcoord_names[set], "ByPolygonVertex", "IndexToDirect");
            element.add("UV", numbers);
            element.add("UVIndex", corners_);
        }
    }
    if (materials_.size() > 1) {
        layers.add("LayerElementMaterial", 0, "", "ByPolygon", "IndexToDirect").add("Materials", slots_);
    } else if (materials_.front() != none) {
        layers.add("LayerElementMaterial", 0, "", "AllSame", "IndexToDirect").add("Materials", std::vector{0});
    }
    layers.finish();
}

std::vector<Id> GeometryWriter::write_shapes(Id geometry, std::span<const float> weights, Output& output) const {
    const auto [deformer_id, deformer] = output.add("Deformer", "Shapes", "Deformer", "BlendShape");
    deformer.add("Version", 100);
    output.connect(deformer_id, geometry);
    std::vector<Id> channels;
    for (std::size_t target = 0; target < weights.size(); ++target) {
        std::vector<std::int32_t> moved;
        std::vector<double> offsets;
        for (std::int32_t point = 0; point < std::ssize(points_); ++point) {
            const auto& [primitive, index] = points_[point];
            // Importers refuse a shape that moves nothing, so the first point is always there.
            if (const glm::vec3 offset = entry_or(primitive->morph_targets[target].positions, index);
                point == 0 || offset != glm::vec3(0.0F)) {
                moved.push_back(point);
                append_vector(offsets, offset, units_a_metre);
            }
        }
        const std::string name =
            mesh_.morph_names[target].empty() ? fmt::format("shape_{}", target) : mesh_.morph_names[target];
        const auto [shape_id, shape] = output.add("Geometry", name, "Geometry", "Shape");
        shape.add("Version", 100);
        shape.add("Indexes", moved);
        shape.add("Vertices", offsets);
        shape.add("Normals", std::vector<double>(offsets.size()));

        const auto [channel_id, channel] = output.add("Deformer", name, "SubDeformer", "BlendShapeChannel");
        channel.add("Version", 100);
        channel.add("Properties70").set_number(shape_property, 100.0 * weights[target]);
        channel.add(shape_property, 100.0 * weights[target]);
        channel.add("FullWeights", std::vector{100.0});
        output.connect(channel_id, deformer_id);
        output.connect(shape_id, channel_id);
        channels.push_back(channel_id);
    }
    return channels;
}

std::vector<GeometryWriter::Pulls> GeometryWriter::pulls_by_joint(std::size_t joints) const {
    std::vector<Pulls> pulls(joints);
    for (std::int32_t point = 0; point < std::ssize(points_); ++point) {
        for (const JointWeight& pull : vertex_weights(*points_[point].primitive, points_[point].index)) {
            pulls[pull.joint].points.push_back(point);
            pulls[pull.joint].weights.push_back(pull.weight);
        }
    }
    return pulls;
}

} // namespace sinew::fbx
