#include "formats/fbx/geometry.h"

#include "formats/polygons.h"
#include "formats/surface.h"
#include "platform/limits.h"
#include "platform/parallel.h"
#include "scene/geometry.h"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <numeric>

namespace sinew::fbx {
namespace {

/// One corner of one polygon, by each of the things that an attribute can be mapped to.
struct Corner {
    enum Mapping : std::size_t { by_corner, by_point, by_polygon, all_same };

    std::array<std::size_t, 4> items{};
};

/// A LayerElement: normals, colours, texture coordinates, materials or textures.
struct Attribute {
    const Record* element = &no_record;
    Corner::Mapping mapping = Corner::all_same;
    std::vector<float> values;
    std::vector<std::int32_t> indices;

    /// Zeros where the corner has none, as in a face that was never unwrapped.
    template <typename Vector>
    [[nodiscard]] Vector at(const Corner& corner) const {
        std::size_t item = corner.items[mapping];
        if (!indices.empty()) {
            item = item < indices.size() ? static_cast<std::uint32_t>(indices[item]) : values.size();
        }
        Vector vector(0.0F);
        if (item < values.size() / Vector::length()) {
            std::memcpy(&vector, &values[item * Vector::length()], sizeof vector);
        }
        return vector;
    }

    [[nodiscard]] std::int32_t slot(std::size_t polygon, std::int32_t fallback) const {
        const std::size_t item = mapping == Corner::all_same ? 0 : polygon;
        return item < indices.size() ? indices[item] : fallback;
    }
};

/// The arrays of a Geometry.
class Polygons {
public:
    Polygons(const Source& source, const Object& geometry, Warnings& warnings) : geometry_(geometry) {
        const Record& record = *geometry.record;
        queue(record["Vertices"], coordinates);
        queue(record["PolygonVertexIndex"], corners);
        std::size_t unread = 0;
        for (const Record& element : record) {
            unread += queue_element(element) ? 0 : 1;
        }
        if (unread > 0) {
            warnings.push_back(
                fmt::format("mesh \"{}\": left out {} sets past two of texture coordinates and one of colours",
                            geometry.name, unread));
        }
        // Inflating is most of the time that a large mesh takes. Threads do not pay for less than this.
        constexpr std::size_t parallel_bytes = 32'768;
        std::ranges::stable_sort(reads_, std::greater(), &Read::bytes);
        parallel_for(reads_.size(), reads_[1].bytes < parallel_bytes / 2 ? reads_.size() : 1,
                     [this](std::size_t begin, std::size_t end) {
                         for (std::size_t i = begin; i < end; ++i) {
                             reads_[i].run();
                         }
                     });
        source.budget.spend(
            static_cast<double>(coordinates.size() + corners.size() + normals.values.size() + colours.values.size()));
        find_polygons();
    }

    [[nodiscard]] std::size_t count() const { return starts.size() - 1; }

    std::vector<double> coordinates;
    std::vector<std::int32_t> corners; ///< Their control points.
    std::vector<std::uint32_t> starts; ///< Each polygon's first corner, then the end of the last.
    Attribute normals, colours, materials, textures;
    std::array<Attribute, 2> texcoords;

private:
    struct Read {
        std::size_t bytes;
        std::function<void()> run;
    };

    template <typename Number>
    void queue(const Record& record, std::vector<Number>& numbers) {
        reads_.push_back({record.size, [&record, &numbers] { read_numbers(record, numbers); }});
    }

    /// False where `attribute` is taken.
    bool queue_attribute(const Record& element, Attribute& attribute, std::string_view values,
                         std::string_view indices) {
        if (attribute.element->exists()) {
            return false;
        }
        const std::string_view mapping = element["MappingInformationType"].value().text();
        if (mapping == "ByPolygonVertex") {
            attribute.mapping = Corner::by_corner;
        } else if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") {
            attribute.mapping = Corner::by_point;
        } else if (mapping == "ByPolygon") {
            attribute.mapping = Corner::by_polygon;
        } else if (mapping != "AllSame") {
            return true;
        }
        attribute.element = &element;
        queue(element[values], attribute.values);
        if (values.empty() || element["ReferenceInformationType"].value().text() != "Direct") {
            queue(element[indices], attribute.indices);
        }
        return true;
    }

    /// False where there is no room for it.
    bool queue_element(const Record& element) {
        const std::string_view name = element.name();
        if (name == "LayerElementUV") {
            return queue_attribute(element, texcoords[0], "UV", "UVIndex") ||
                   queue_attribute(element, texcoords[1], "UV", "UVIndex");
        }
        if (name == "LayerElementColor") {
            return queue_attribute(element, colours, "Colors", "ColorIndex");
        }
        if (name == "LayerElementNormal") {
            queue_attribute(element, normals, "Normals", "NormalsIndex");
        } else if (name == "LayerElementMaterial") {
            queue_attribute(element, materials, {}, "Materials");
        } else if (name == "LayerElementTexture") {
            queue_attribute(element, textures, {}, "TextureId");
        }
        return true;
    }

    /// A polygon's last corner is stored with its bits inverted.
    void find_polygons() {
        const std::uint32_t place = (*geometry_.record)["PolygonVertexIndex"].place;
        const std::size_t points = coordinates.size() / 3;
        if (std::max(points, corners.size()) > limits::vertices) {
            throw Fault(
                place,
                fmt::format("mesh \"{}\" has more than the limit of {} corners", geometry_.name, limits::vertices),
                ErrorKind::limit);
        }
        starts.push_back(0);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (corners[i] < 0 || i + 1 == corners.size()) {
                corners[i] = corners[i] < 0 ? ~corners[i] : corners[i];
                starts.push_back(static_cast<std::uint32_t>(i + 1));
            }
            if (static_cast<std::size_t>(corners[i]) >= points) {
                throw Fault(place, fmt::format("mesh \"{}\" uses vertex {}, but has only {}", geometry_.name,
                                               corners[i], points));
            }
        }
    }

    const Object& geometry_;
    std::vector<Read> reads_;
};

/// Makes primitives, with one vertex for the corners that agree in everything.
class Welder {
public:
    Welder(const Polygons& polygons, const glm::dmat4& placement)
        : polygons_(polygons), normal_matrix_(normal_matrix(placement)), is_mirrored_(glm::determinant(placement) < 0),
          newest_(polygons.coordinates.size() / 3, no_vertex) {
        positions_.reserve(newest_.size());
        for (const double* xyz = polygons.coordinates.data(); positions_.size() < newest_.size(); xyz += 3) {
            positions_.emplace_back(placement * glm::dvec4(xyz[0], xyz[1], xyz[2], 1));
        }
    }

    Primitive weld(std::span<const std::uint32_t> polygons, Part& part) {
        Primitive primitive;
        primitive.indices.reserve(6 * polygons.size());
        vertices_.clear();
        vertices_.reserve(2 * polygons.size());
        for (const std::uint32_t polygon : polygons) {
            add_polygon(polygon, primitive.indices);
        }
        part.points.reserve(vertices_.size());
        primitive.positions.reserve(vertices_.size());
        for (const Vertex& vertex : vertices_) {
            newest_[vertex.point] = no_vertex;
            part.points.push_back(vertex.point);
            primitive.positions.push_back(positions_[vertex.point]);
        }
        add_normals(primitive);
        add_texcoords(primitive);
        add_colours(primitive);
        return primitive;
    }

private:
    static constexpr std::uint32_t no_vertex = ~0U;

    struct Look {
        glm::vec3 normal;
        std::array<glm::vec2, 2> texcoords;
        glm::vec4 colour;

        bool operator==(const Look&) const = default;
    };
    struct Vertex {
        Look look;
        std::uint32_t point;
        std::uint32_t older; ///< The vertex before it at the same control point.
    };

    std::uint32_t vertex_at(const Corner& corner) {
        const Look look{polygons_.normals.at<glm::vec3>(corner),
                        {polygons_.texcoords[0].at<glm::vec2>(corner), polygons_.texcoords[1].at<glm::vec2>(corner)},
                        polygons_.colours.at<glm::vec4>(corner)};
        const auto point = static_cast<std::uint32_t>(corner.items[Corner::by_point]);
        constexpr int longest_search = 16; // The tip of a faceted cone has as many vertices as faces.
        std::uint32_t vertex = newest_[point];
        for (int step = 0; vertex != no_vertex && step < longest_search; ++step, vertex = vertices_[vertex].older) {
            if (vertices_[vertex].look == look) {
                return vertex;
            }
        }
        vertices_.push_back({look, point, newest_[point]});
        return newest_[point] = static_cast<std::uint32_t>(vertices_.size() - 1);
    }

    void add_polygon(std::uint32_t polygon, std::vector<std::uint32_t>& indices) {
        ring_.clear();
        outline_.clear();
        for (std::size_t corner = polygons_.starts[polygon]; corner < polygons_.starts[polygon + 1]; ++corner) {
            const auto point = static_cast<std::size_t>(polygons_.corners[corner]);
            ring_.push_back(vertex_at({{corner, point, polygon, 0}}));
            outline_.push_back(positions_[point]);
        }
        const std::span<const std::uint32_t> triangles = triangulator_.triangulate(outline_);
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            indices.push_back(ring_[triangles[i]]);
            indices.push_back(ring_[triangles[i + (is_mirrored_ ? 2 : 1)]]);
            indices.push_back(ring_[triangles[i + (is_mirrored_ ? 1 : 2)]]);
        }
    }

    void add_normals(Primitive& primitive) const {
        const glm::vec3 missing(0.0F);
        std::vector<glm::vec3> normals;
        normals.reserve(vertices_.size());
        for (const Vertex& vertex : vertices_) {
            normals.push_back(unit_or(normal_matrix_ * glm::dvec3(vertex.look.normal), missing));
        }
        const auto missing_count = std::ranges::count(normals, missing);
        if (missing_count == std::ssize(normals)) {
            return;
        }
        for (std::size_t i = 0; missing_count > 0 && i < primitive.indices.size(); ++i) {
            if (glm::vec3& normal = normals[primitive.indices[i]]; normal == missing) {
                const auto at = [&](std::size_t corner) {
                    return primitive.positions[primitive.indices[i - i % 3 + corner]];
                };
                normal = unit_or(glm::cross(at(1) - at(0), at(2) - at(0)), {0, 1, 0});
            }
        }
        primitive.normals = std::move(normals);
    }

    void add_texcoords(Primitive& primitive) const {
        for (std::size_t set = 0; set < 2 && !polygons_.texcoords[set].values.empty(); ++set) {
            primitive.texcoords[set].reserve(vertices_.size());
            for (const Vertex& vertex : vertices_) {
                const glm::vec2 uv = vertex.look.texcoords[set];
                primitive.texcoords[set].push_back(std::isfinite(uv.x + uv.y) ? glm::vec2(uv.x, 1 - uv.y)
                                                                              : glm::vec2(0.0F));
            }
        }
    }

    /// FBX's colours are sRGB. A set that is all white, or all zeros, was never painted.
    void add_colours(Primitive& primitive) const {
        const auto is_all = [this](float level) {
            return std::ranges::all_of(vertices_,
                                       [level](const Vertex& v) { return v.look.colour == glm::vec4(level); });
        };
        if (polygons_.colours.values.empty() || is_all(1) || is_all(0)) {
            return;
        }
        for (const Vertex& vertex : vertices_) {
            const glm::vec4& colour = vertex.look.colour;
            primitive.colours.push_back(glm::any(glm::isnan(colour)) ? glm::vec4(1.0F) : colour_from_srgb(colour));
        }
    }

    const Polygons& polygons_;
    glm::dmat3 normal_matrix_;
    bool is_mirrored_;
    std::vector<std::uint32_t> newest_; ///< For each control point, its latest vertex.
    std::vector<glm::vec3> positions_;
    std::vector<Vertex> vertices_;
    std::vector<std::uint32_t> ring_;
    std::vector<glm::vec3> outline_;
    Triangulator triangulator_;
};

} // namespace

glm::dmat3 normal_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 m(matrix);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    const double largest = std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2])});
    return largest > 0 ? cofactors / std::copysign(largest, glm::determinant(m)) : glm::dmat3(1.0);
}

Surface read_surface(const Source& source, const Object& geometry, const glm::dmat4& placement,
                     std::size_t material_count) {
    Surface surface;
    const Polygons polygons(source, geometry, surface.warnings);
    surface.point_count = polygons.coordinates.size() / 3;
    surface.second_texcoords = (*polygons.texcoords[1].element)["Name"].value().text();

    std::vector<std::vector<std::uint32_t>> by_slot(std::max<std::size_t>(material_count, 1));
    std::size_t faceless = 0;
    for (std::uint32_t polygon = 0; polygon < polygons.count(); ++polygon) {
        const auto slot = static_cast<std::size_t>(polygons.materials.slot(polygon, 0));
        if (polygons.starts[polygon + 1] - polygons.starts[polygon] >= 3) {
            by_slot[slot < by_slot.size() ? slot : 0].push_back(polygon);
        } else {
            ++faceless;
        }
    }
    if (faceless > 0 || (polygons.count() == 0 && surface.point_count > 0)) {
        surface.warnings.push_back(fmt::format("mesh \"{}\": left out its loose points and edges", geometry.name));
    }

    Welder welder(polygons, placement);
    for (std::size_t slot = 0; slot < by_slot.size(); ++slot) {
        if (!by_slot[slot].empty()) {
            Part part{static_cast<std::int32_t>(slot), polygons.textures.slot(by_slot[slot].front(), -1)};
            surface.mesh.primitives.push_back(welder.weld(by_slot[slot], part));
            surface.parts.push_back(std::move(part));
        }
    }
    return surface;
}

} // namespace sinew::fbx
