#include "rigging/parting/welded_skin.h"

#include "geometry/weld.h"
#include "rigging/weights/objects.h"
#include "scene/geometry.h"

#include <map>

namespace sinew::rigging::parting {
namespace {

/// Writes one primitive, whose vertices are the scene's from `first` on.
class PrimitiveWriter {
public:
    PrimitiveWriter(const WeldedSkin& skin, std::span<const glm::vec3> wound_normals, Primitive& primitive,
                    std::uint32_t first)
        : skin_(skin), wound_normals_(wound_normals), primitive_(primitive), first_(first),
          count_(static_cast<std::uint32_t>(primitive.positions.size())) {}

    void write() {
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            if (const std::uint32_t point = skin_.point_of[first_ + vertex]; skin_.reweighted[point]) {
                set_weights(primitive_, vertex, point);
            }
        }
        std::vector<std::uint32_t> indices = primitive_.indices;
        for (std::size_t face = 0; face < skin_.faces.size(); ++face) {
            if (owns(skin_.faces[face].paints[0])) {
                add_face(skin_.faces[face], skin_.triangles[face], indices);
            }
        }
        if (!added_.empty()) {
            rebuild(std::move(indices));
        }
    }

private:
    /// A new vertex. One in a wound has a `texel`, the vertex whose texture coordinates it takes.
    struct Added {
        std::uint32_t point = 0;
        std::uint32_t source = 0;
        std::uint32_t paint = no_index;
        std::uint32_t texel = no_index;

        auto operator<=>(const Added&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
    };

    [[nodiscard]] bool owns(std::uint32_t vertex) const { return vertex - first_ < count_; }

    void set_weights(Primitive& primitive, std::size_t vertex, std::uint32_t point) const {
        VertexWeights list = skin_.weights[point];
        set_influences(primitive, vertex, list, 4);
    }

    /// Until `rebuild`, the new vertices are numbered after the old.
    std::uint32_t number_of(const Added& vertex) {
        const auto [entry, is_new] = numbers_.try_emplace(vertex, static_cast<std::uint32_t>(added_.size()));
        if (is_new) {
            added_.push_back(vertex);
        }
        return count_ + entry->second;
    }

    /// A wound's triangle shows one texel. Between two, an atlas may hold any other part of the body.
    void add_face(const Face& face, const Triangle& points, std::vector<std::uint32_t>& indices) {
        const std::uint32_t texel = face.paints[0] - first_;
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t paint = owns(face.paints[i]) ? face.paints[i] - first_ : texel;
            const std::uint32_t source = owns(face.vertices[i]) ? face.vertices[i] - first_ : paint;
            if (face.place == no_index) {
                indices.push_back(number_of({points[i], source, paint, texel}));
            } else if (points[i] >= skin_.own_points) {
                indices[3 * std::size_t{face.place} + i] = number_of({points[i], source});
            }
        }
    }

    void rebuild(std::vector<std::uint32_t> indices) {
        const auto gained = static_cast<std::uint32_t>(added_.size());
        std::vector<std::uint32_t> sources(gained + count_);
        std::ranges::transform(added_, sources.begin(), &Added::source);
        std::iota(sources.begin() + gained, sources.end(), 0U);
        Primitive out = gather_vertices(primitive_, sources);
        for (std::uint32_t& index : indices) {
            index = index < count_ ? index + gained : index - count_;
        }
        out.indices = std::move(indices);
        for (std::size_t vertex = 0; vertex < gained; ++vertex) {
            const Added& added = added_[vertex];
            if (skin_.point_of[first_ + added.source] != added.point) {
                out.positions[vertex] = skin_.space.leave(skin_.points[added.point]);
            }
            set_weights(out, vertex, added.point);
            if (added.texel != no_index) {
                dress_wound(added, vertex, out);
            }
        }
        primitive_ = std::move(out);
    }

    void dress_wound(const Added& added, std::size_t vertex, Primitive& out) const {
        for (std::size_t set = 0; set < out.texcoords.size(); ++set) {
            if (!out.texcoords[set].empty()) {
                out.texcoords[set][vertex] = primitive_.texcoords[set][added.texel];
            }
        }
        if (!out.colours.empty()) {
            out.colours[vertex] = primitive_.colours[added.paint];
        }
        if (out.normals.empty()) {
            return;
        }
        const glm::vec3 normal = out.normals[vertex] = unit_or(wound_normals_[added.point], out.normals[vertex]);
        if (!out.tangents.empty()) {
            glm::vec4& tangent = out.tangents[vertex];
            tangent = {unit_or(across(tangent, normal), perpendicular(normal)), tangent.w};
        }
    }

    const WeldedSkin& skin_;
    std::span<const glm::vec3> wound_normals_;
    Primitive& primitive_;
    std::uint32_t first_;
    std::uint32_t count_;
    std::vector<Added> added_;
    std::map<Added, std::uint32_t> numbers_;
};

} // namespace

std::uint32_t WeldedSkin::add_point(const glm::vec3& place, const VertexWeights& its_weights) {
    points.push_back(place);
    weights.push_back(its_weights);
    reweighted.push_back(true);
    return static_cast<std::uint32_t>(points.size() - 1);
}

void WeldedSkin::find_twins() {
    twins = opposite_edges(*this);
    for (std::uint32_t edge = 0; edge < twins.size(); ++edge) {
        twins[edge] = twins[edge] != no_index && start(edge) == end(twins[edge]) ? twins[edge] : no_index;
    }
}

WeldedSkin read_skin(const Scene& scene) {
    Soup soup;
    std::vector<std::uint32_t> places;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            weights::add_to_soup(soup, primitive, glm::mat4(1));
            for (std::uint32_t place = 0; places.size() < soup.triangles.size(); ++place) {
                places.push_back(place);
            }
        }
    }
    WeldedSkin skin;
    skin.space = weights::unit_space(soup.points);
    skin.space.enter(soup.points);
    Merged welded = weld(soup);
    skin.points = std::move(welded.soup.points);
    skin.point_of = std::move(welded.vertex_of);
    skin.own_points = skin.points.size();
    skin.weights.resize(skin.own_points);
    skin.reweighted.resize(skin.own_points);
    auto point = skin.point_of.begin();
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
                skin.weights[*point++] = vertex_weights(primitive, vertex);
            }
        }
    }
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) {
        const Triangle& vertices = soup.triangles[i];
        const Triangle points{skin.point_of[vertices[0]], skin.point_of[vertices[1]], skin.point_of[vertices[2]]};
        if (points[0] != points[1] && points[1] != points[2] && points[2] != points[0]) {
            skin.triangles.push_back(points);
            skin.faces.push_back({vertices, vertices, places[i]});
        }
    }
    skin.find_twins();
    return skin;
}

void write_skin(const WeldedSkin& skin, Scene& scene) {
    std::vector<glm::vec3> normals(skin.points.size(), glm::vec3(0));
    for (const Triangle& triangle : skin.triangles) {
        for (const std::uint32_t point : triangle) {
            normals[point] += unit(area_vector(skin, triangle));
        }
    }
    std::uint32_t first = 0;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            const auto count = static_cast<std::uint32_t>(primitive.positions.size());
            PrimitiveWriter(skin, normals, primitive, first).write();
            first += count;
        }
    }
}

} // namespace sinew::rigging::parting
