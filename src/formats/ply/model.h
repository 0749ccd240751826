// From the rows of vertex, face, tristrips and edge elements to primitives.
#pragma once

#include "formats/indexing.h"
#include "formats/ply/rows.h"

namespace sinew::ply {

/// Gathers the elements in whatever order they come, and then builds from them.
class Model {
public:
    /// Reads every row.
    Model(Rows& rows, std::string file_name);

    /// Call it once. A primitive's material is a position in `Rows::texture_files`.
    std::vector<Primitive> build();

private:
    struct Polygon {
        std::uint32_t size;
        Topology topology;
        Index material;

        bool operator==(const Polygon&) const = default;
    };

    void read_vertices(Element& element);
    void add_polygon(Topology topology, std::span<const double> vertices, Index material);
    void add_strips(std::span<const double> vertices);
    void add_face(std::span<const double> vertices, std::span<const double> texcoords, Index material);
    [[nodiscard]] Index material_of(double texture) const;
    void read_faces(Element& element, std::size_t vertices);
    void read_elements(Element& element);
    void add_points();
    void settle_colours();
    void link_corners();

    Rows& rows_;
    std::string file_name_;
    std::uint32_t vertex_count_ = 0;
    indexing::Attributes attributes_;
    std::vector<Polygon> polygons_;
    std::vector<indexing::Corner> corners_;
    std::vector<glm::vec3> corner_texcoords_; ///< With a third component, for `first_copies`.
    std::vector<glm::vec4> corner_colours_;
};

} // namespace sinew::ply
