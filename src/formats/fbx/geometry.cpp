#include "formats/fbx/geometry.h"

#include "formats/polygons.h"
#include "formats/surface.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <functional>

namespace sinew::fbx {
namespace {

/// Moves normals as `matrix` moves a surface, even where it flattens or mirrors it. They lose their unit length.
glm::dmat3 normal_matrix(const glm::dmat4& matrix) {
    const glm::dmat3 m(matrix);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    const double largest = std::max({glm::length(cofactors[0]), glm::length(cofactors[1]), glm::length(cofactors[2])});
    return largest > 0 ? cofactors / std::copysign(largest, glm::determinant(m)) : glm::dmat3(1.0);
}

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
        std::size_t corners = 0;
        for (const std::uint32_t polygon : polygons) {
            corners += polygons_.starts[polygon + 1] - polygons_.starts[polygon];
        }
        vertices_.reserve(corners); // Only what is used gets touched, whereas growing would touch it twice.
        for (const std::uint32_t polygon : polygons) {
            add_polygon(polygon, primitive.indices);
        }
        for (std::size_t i = 0; is_mirrored_ && i < primitive.indices.size(); i += 3) {
            std::swap(primitive.indices[i + 1], primitive.indices[i + 2]);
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

    /// Its attributes are items of the layers.
    struct Vertex {
        std::uint32_t point;
        std::uint32_t older; ///< The vertex before it at the same control point.
        std::uint32_t normal;
        std::array<std::uint32_t, 2> texcoords;
        std::uint32_t colour;
    };

    template <typename Vector>
    static bool agree(const Attribute& attribute, std::uint32_t a, std::uint32_t b) {
        return a == b || attribute.at<Vector>(a) == attribute.at<Vector>(b);
    }

    [[nodiscard]] bool agree(const Vertex& a, const Vertex& b) const {
        return agree<glm::vec3>(polygons_.normals, a.normal, b.normal) &&
               agree<glm::vec2>(polygons_.texcoords[0], a.texcoords[0], b.texcoords[0]) &&
               agree<glm::vec2>(polygons_.texcoords[1], a.texcoords[1], b.texcoords[1]) &&
               agree<glm::vec4>(polygons_.colours, a.colour, b.colour);
    }

    std::uint32_t vertex_at(std::uint32_t polygon, std::uint32_t position) {
        const auto point = static_cast<std::uint32_t>(polygons_.corners[position]);
        const Corner corner{{position, point, polygon, 0}};
        const auto item = [&corner](const Attribute& attribute) {
            return attribute.count > 0 ? attribute.item(corner) : 0;
        };
        const Vertex wanted{point,
                            newest_[point],
                            item(polygons_.normals),
                            {item(polygons_.texcoords[0]), item(polygons_.texcoords[1])},
                            item(polygons_.colours)};
        constexpr int longest_search = 16; // The tip of a faceted cone has as many vertices as faces.
        std::uint32_t vertex = wanted.older;
        for (int step = 0; vertex != no_vertex && step < longest_search; ++step, vertex = vertices_[vertex].older) {
            if (agree(vertices_[vertex], wanted)) {
                return vertex;
            }
        }
        vertices_.push_back(wanted);
        return newest_[point] = static_cast<std::uint32_t>(vertices_.size() - 1);
    }

    void add_polygon(std::uint32_t polygon, std::vector<std::uint32_t>& indices) {
        const std::uint32_t first = polygons_.starts[polygon];
        const std::uint32_t end = polygons_.starts[polygon + 1];
        if (end - first == 3) {
            for (std::uint32_t position = first; position < end; ++position) {
                indices.push_back(vertex_at(polygon, position));
            }
            return;
        }
        ring_.clear();
        outline_.clear();
        for (std::uint32_t position = first; position < end; ++position) {
            ring_.push_back(vertex_at(polygon, position));
            outline_.push_back(positions_[polygons_.corners[position]]);
        }
        for (const std::uint32_t corner : triangulator_.triangulate(outline_)) {
            indices.push_back(ring_[corner]);
        }
    }

    void add_normals(Primitive& primitive) const {
        const glm::vec3 missing(0.0F);
        std::vector<glm::vec3> normals;
        normals.reserve(vertices_.size());
        for (const Vertex& vertex : vertices_) {
            normals.push_back(
                unit_or(normal_matrix_ * glm::dvec3(polygons_.normals.at<glm::vec3>(vertex.normal)), missing));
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
        for (std::size_t set = 0; set < 2 && polygons_.texcoords[set].count > 0; ++set) {
            primitive.texcoords[set].reserve(vertices_.size());
            for (const Vertex& vertex : vertices_) {
                const auto uv = polygons_.texcoords[set].at<glm::vec2>(vertex.texcoords[set]);
                primitive.texcoords[set].push_back(std::isfinite(uv.x + uv.y) ? glm::vec2(uv.x, 1 - uv.y)
                                                                              : glm::vec2(0.0F));
            }
        }
    }

    /// FBX's colours are sRGB. A set that is all white, or all zeros, was never painted.
    void add_colours(Primitive& primitive) const {
        const auto colour_of = [this](const Vertex& vertex) { return polygons_.colours.at<glm::vec4>(vertex.colour); };
        const glm::vec4 white(1.0F);
        if (std::ranges::all_of(vertices_, std::bind_front(std::equal_to(), white), colour_of) ||
            std::ranges::all_of(vertices_, std::bind_front(std::equal_to(), glm::vec4(0.0F)), colour_of)) {
            return;
        }
        primitive.colours.reserve(vertices_.size());
        for (const Vertex& vertex : vertices_) {
            const glm::vec4 colour = colour_of(vertex);
            primitive.colours.push_back(colour == white || glm::any(glm::isnan(colour)) ? white
                                                                                        : colour_from_srgb(colour));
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

Surface make_surface(const Object& geometry, const Polygons& polygons, const glm::dmat4& placement,
                     std::size_t material_count) {
    Surface surface;
    if (polygons.unread_sets > 0) {
        warn(surface.warnings, WarningKind::left_out,
             "mesh \"{}\": kept only two sets of texture coordinates and one of colours", geometry.name);
    }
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
        warn(surface.warnings, WarningKind::left_out, "mesh \"{}\": left out its loose points and edges",
             geometry.name);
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
