#include "formats/ply/model.h"

#include "formats/surface.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/memory.h"
#include "scene/geometry.h"

#include <algorithm>
#include <map>

namespace sinew::ply {
namespace {

using indexing::absent;
using indexing::Corner;

/// The columns of a vector. The first `needed` must all be there for it to count.
struct VectorColumns {
    std::array<std::optional<std::size_t>, 4> columns;
    std::size_t needed = 3;
    glm::vec4 scale{1.0F};

    explicit operator bool() const { return std::count(columns.begin(), columns.begin() + needed, std::nullopt) == 0; }

    [[nodiscard]] glm::vec4 read(const Rows& rows) const {
        const auto part = [&](int i) {
            const std::optional<std::size_t>& column = columns[i];
            return column ? static_cast<float>(rows.value(*column)) * scale[i] : 1.0F;
        };
        return {part(0), part(1), part(2), part(3)};
    }
};

VectorColumns claim_colour(Element& element) {
    VectorColumns colour{{element.claim({"red", "r", "diffuse_red"}), element.claim({"green", "g", "diffuse_green"}),
                          element.claim({"blue", "b", "diffuse_blue"}),
                          element.claim({"alpha", "a", "diffuse_alpha"})}};
    for (int i = 0; i < 4; ++i) {
        if (const std::optional<std::size_t>& column = colour.columns[i]) {
            const Type type = element.columns[*column].type;
            colour.scale[i] = type >= Type::float32 ? 1 : 1 / (type == Type::uint16 ? 65535.0F : 255.0F);
        }
    }
    return colour;
}

} // namespace

Model::Model(Rows& rows, std::string file_name) : rows_(rows), file_name_(std::move(file_name)) {
    const auto vertices = std::ranges::find(rows.elements, "vertex", &Element::name);
    if (vertices == rows.elements.end()) {
        fail(ErrorKind::bad_input, "{}: holds no vertices", file_name_);
    }
    if (vertices->count > limits::vertices) {
        fail(ErrorKind::limit, "{}: has more vertices than the limit of {}", file_name_, limits::vertices);
    }
    vertex_count_ = static_cast<std::uint32_t>(vertices->count);
    for (Element& element : rows.elements) {
        if (&element == &*vertices) {
            read_vertices(element);
        } else {
            read_elements(element);
        }
    }
}

std::vector<Primitive> Model::build() {
    if (polygons_.empty()) {
        add_points();
    }
    settle_colours();
    link_corners();
    std::map<std::pair<Topology, Index>, indexing::Part> sorted;
    std::span<Corner> rest = corners_;
    for (std::size_t i = 0, end = 0; i < polygons_.size(); i = end) {
        const Polygon& polygon = polygons_[i];
        while (end < polygons_.size() && polygons_[end] == polygon) {
            ++end;
        }
        const std::size_t count = (end - i) * polygon.size;
        indexing::Part& part = sorted[{polygon.topology, polygon.material}];
        part.topology = polygon.topology;
        part.material = polygon.material;
        part.runs.push_back({rest.first(count), polygon.size, indexing::smoothing_unstated});
        rest = rest.subspan(count);
    }
    std::vector<indexing::Part> parts;
    parts.reserve(sorted.size());
    for (auto& entry : sorted) {
        parts.push_back(std::move(entry.second));
    }
    complete_normals(attributes_, parts);
    return make_primitives(attributes_, parts);
}

void Model::read_vertices(Element& element) {
    const VectorColumns position{{element.claim({"x"}), element.claim({"y"}), element.claim({"z"})}};
    const VectorColumns normal{
        {element.claim({"nx", "normal_x"}), element.claim({"ny", "normal_y"}), element.claim({"nz", "normal_z"})}};
    const VectorColumns texcoord{
        {element.claim({"s", "u", "texture_u", "texture_s"}), element.claim({"t", "v", "texture_v", "texture_t"})}, 2};
    const VectorColumns colour = claim_colour(element);
    if (!position) {
        fail(ErrorKind::bad_input, "{}: its vertices have no x, y and z", file_name_);
    }
    reserve_to_fill(attributes_.positions, vertex_count_);
    reserve_to_fill(attributes_.normals, normal ? vertex_count_ : 0);
    reserve_to_fill(attributes_.texcoords, texcoord ? vertex_count_ : 0);
    reserve_to_fill(attributes_.colours, colour ? vertex_count_ : 0);
    for (std::uint64_t row = 0; row < element.count; ++row) {
        rows_.read_row(element);
        attributes_.positions.emplace_back(position.read(rows_));
        if (normal) {
            attributes_.normals.push_back(unit_or(normal.read(rows_), glm::vec3(0.0F)));
        }
        if (texcoord) {
            attributes_.texcoords.emplace_back(texcoord.read(rows_));
        }
        if (colour) {
            attributes_.colours.push_back(colour.read(rows_));
        }
    }
}

void Model::add_polygon(Topology topology, std::span<const double> vertices, Index material) {
    for (const double vertex : vertices) {
        if (!(vertex >= 0 && vertex < vertex_count_)) {
            rows_.refuse(
                fmt::format("face uses vertex {}, but the file has only {}, counted from 0", vertex, vertex_count_));
        }
        corners_.emplace_back() = {static_cast<std::uint32_t>(vertex), absent, absent};
    }
    if (corners_.size() >= absent / 2) {
        fail(ErrorKind::limit, "{}: has more corners than the limit of {}", file_name_, absent / 2);
    }
    polygons_.push_back({static_cast<std::uint32_t>(vertices.size()), topology, material});
}

/// A negative index starts a new strip.
void Model::add_strips(std::span<const double> vertices) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        length = vertices[i] < 0 ? 0 : length + 1;
        if (length >= 3) {
            const std::array triangle{vertices[i - 1 - length % 2], vertices[i - 2 + length % 2], vertices[i]};
            if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[0] != triangle[2]) {
                add_polygon(Topology::triangles, triangle, material_of(0));
            }
        }
    }
}

void Model::add_face(std::span<const double> vertices, std::span<const double> texcoords, Index material) {
    add_polygon(static_cast<Topology>(3 - std::min<std::size_t>(vertices.size(), 3)), vertices, material);
    for (std::size_t i = 0; texcoords.size() == 2 * vertices.size() && i < vertices.size(); ++i) {
        corners_[corners_.size() - vertices.size() + i].texcoord = static_cast<std::uint32_t>(corner_texcoords_.size());
        corner_texcoords_.emplace_back(texcoords[2 * i], texcoords[2 * i + 1], 0);
    }
}

Index Model::material_of(double texture) const {
    return texture >= 0 && texture < static_cast<double>(rows_.texture_files.size()) ? static_cast<Index>(texture)
                                                                                     : none;
}

void Model::read_faces(Element& element, std::size_t vertices) {
    const std::optional<std::size_t> texcoords = element.claim({"texcoord"}, true);
    const std::optional<std::size_t> texture = element.claim({"texnumber"});
    const VectorColumns colour = claim_colour(element);
    // A mesh has about two faces a vertex, and a header that promises more is not yet believed.
    const auto faces =
        static_cast<std::size_t>(std::min(element.count, std::uint64_t{3} * attributes_.positions.size()));
    reserve_to_fill(polygons_, faces);
    reserve_to_fill(corners_, 3 * faces);
    for (std::uint64_t row = 0; row < element.count; ++row) {
        rows_.read_row(element);
        if (rows_.list(vertices).empty()) {
            continue;
        }
        add_face(rows_.list(vertices), texcoords ? rows_.list(*texcoords) : std::span<const double>(),
                 material_of(texture ? rows_.value(*texture) : 0));
        if (colour) {
            corner_colours_.resize(corners_.size(), colour.read(rows_));
        }
    }
}

void Model::read_elements(Element& element) {
    if (element.name == "face" || element.name == "tristrips") {
        const std::optional<std::size_t> vertices = element.claim({"vertex_indices", "vertex_index"}, true);
        if (!vertices) {
            fail(ErrorKind::bad_input, "{}: its faces have no list of vertex_indices", file_name_);
        }
        if (element.name == "face") {
            read_faces(element, *vertices);
            return;
        }
        for (std::uint64_t row = 0; row < element.count; ++row) {
            rows_.read_row(element);
            add_strips(rows_.list(*vertices));
        }
        return;
    }
    const std::optional<std::size_t> from = element.claim({"vertex1"});
    const std::optional<std::size_t> to = element.claim({"vertex2"});
    for (std::uint64_t row = 0; row < element.count; ++row) {
        rows_.read_row(element);
        if (from && to) {
            add_polygon(Topology::lines, std::array{rows_.value(*from), rows_.value(*to)}, none);
        }
    }
}

/// A depth camera writes NaN where it saw nothing.
void Model::add_points() {
    for (std::uint32_t vertex = 0; vertex < vertex_count_; ++vertex) {
        if (is_finite(attributes_.positions[vertex])) {
            corners_.push_back({vertex, absent, absent});
        }
    }
    if (corners_.empty()) {
        fail(ErrorKind::bad_input, "{}: holds no vertex with a finite position", file_name_);
    }
    polygons_.push_back({static_cast<std::uint32_t>(corners_.size()), Topology::points, none});
}

/// Some programs write floats from 0 to 255, and some leave alpha 0 throughout.
void Model::settle_colours() {
    std::vector<glm::vec4>& colours = attributes_.colours.empty() ? corner_colours_ : attributes_.colours;
    glm::vec4 largest(0.0F);
    for (const glm::vec4& colour : colours) {
        largest = glm::max(largest, colour);
    }
    const float scale = std::max({largest.x, largest.y, largest.z}) >= 2 ? 1 / 255.0F : 1;
    for (glm::vec4& colour : colours) {
        colour = {glm::vec3(colour) * scale, largest.w > 0 ? colour.w / (largest.w >= 2 ? 255.0F : 1.0F) : 1};
    }
}

/// Points each corner at its attributes. A face with a colour of its own gets vertices of its own.
void Model::link_corners() {
    const bool by_face = attributes_.colours.empty() && !corner_colours_.empty();
    const auto vertex_texcoords = static_cast<std::uint32_t>(attributes_.texcoords.size());
    const std::vector<std::uint32_t> first = first_copies(corner_texcoords_);
    attributes_.texcoords.insert(attributes_.texcoords.end(), corner_texcoords_.begin(), corner_texcoords_.end());
    for (glm::vec2& texcoord : attributes_.texcoords) {
        texcoord = is_finite({texcoord, 0}) ? texcoord : glm::vec2(0.0F);
    }
    std::vector<glm::vec3> corner_positions;
    for (Corner& corner : corners_) {
        const std::uint32_t vertex = corner.position;
        if (!is_finite(attributes_.positions[vertex])) {
            fail(ErrorKind::bad_input, "{}: a face uses vertex {}, whose position is not finite", file_name_, vertex);
        }
        if (corner.texcoord != absent) {
            corner.texcoord = vertex_texcoords + first[corner.texcoord];
        } else if (vertex_texcoords > 0) {
            corner.texcoord = vertex;
        }
        const bool has_normal = !attributes_.normals.empty() && attributes_.normals[vertex] != glm::vec3(0.0F);
        corner.normal = has_normal ? vertex : absent;
        if (by_face) {
            corner.position = static_cast<std::uint32_t>(corner_positions.size());
            corner_positions.push_back(attributes_.positions[vertex]);
        }
    }
    if (by_face) {
        attributes_.positions = std::move(corner_positions);
        attributes_.colours = std::move(corner_colours_);
        attributes_.colours.resize(corners_.size(), indexing::no_colour);
    }
}

} // namespace sinew::ply
