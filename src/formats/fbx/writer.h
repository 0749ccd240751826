// The parts of writing a scene: each adds its objects and connections to one output.
#pragma once

#include "formats/fbx/encoder.h"

#include <sinew/scene.h>

#include <filesystem>
#include <map>
#include <set>

namespace sinew::fbx {

using Id = std::int64_t;

/// Centimetres are FBX's own unit, and the one that importers take without scaling a root.
inline constexpr double units_a_metre = 100;

struct NewObject {
    Id id;
    Element& element;
};

struct Output {
    /// `class_name` follows the name in the file, and is not always the record's.
    NewObject add(std::string_view record, std::string_view name, std::string_view class_name, std::string_view type);
    void connect(Id from, Id to, std::string_view property = {});

    Element& objects;
    Element& connections;
    std::map<std::string_view, std::int32_t> counts{}; ///< By record name.
    std::set<std::string_view> left_out{};             ///< What FBX has no place for.
    Id last_id = 1'000'000;
};

/// What a node became.
struct WrittenNode {
    Id model = 0;                       ///< 0 for a skinned mesh's node that has no other use.
    glm::dquat orientation{1, 0, 0, 0}; ///< Its pre-rotation.
    std::vector<Id> shapes{};           ///< Its mesh's blend shape channels.
};

/// Writes the nodes with their meshes, skins and bind pose. `materials` is the result of `write_materials`.
[[nodiscard]] std::vector<WrittenNode> write_models(const Scene& scene, std::span<const Id> materials, Output& output);

/// Returns an id for each of the scene's materials, and then one for a plain material where a mesh needs that.
[[nodiscard]] std::vector<Id> write_materials(const Scene& scene, const std::filesystem::path& path, Output& output);

inline constexpr std::array<std::string_view, 2> texcoord_names{"UVMap", "UVMap2"};

/// A mesh's triangles as one geometry, whose control points join the vertices that differ only in their looks.
class GeometryWriter {
public:
    explicit GeometryWriter(const Mesh& mesh);

    [[nodiscard]] bool empty() const { return primitives_.empty(); }
    /// The scene's material, or `none`, for each of the geometry's slots.
    [[nodiscard]] std::span<const Index> materials() const { return materials_; }

    [[nodiscard]] Id write(Output& output) const;
    /// Returns the channels.
    [[nodiscard]] std::vector<Id> write_shapes(Id geometry, std::span<const float> weights, Output& output) const;

    struct Pulls {
        std::vector<std::int32_t> points;
        std::vector<double> weights;
    };
    [[nodiscard]] std::vector<Pulls> pulls_by_joint(std::size_t joints) const;

private:
    struct Vertex {
        const Primitive* primitive;
        std::uint32_t index;
    };

    void write_layers(Element& geometry) const;

    const Mesh& mesh_;
    std::vector<const Primitive*> primitives_;
    std::vector<Index> materials_;
    std::vector<std::int32_t> slots_;    ///< One a triangle.
    std::vector<Vertex> vertices_;       ///< Of all primitives.
    std::vector<std::int32_t> corners_;  ///< Positions in `vertices_`.
    std::vector<std::int32_t> point_of_; ///< One a vertex.
    std::vector<Vertex> points_;
};

/// The usual rate at which the scene's keys fall on whole frames.
[[nodiscard]] int guess_frame_rate(const Scene& scene);

/// Also lists each take in `takes`.
void write_clips(const Scene& scene, std::span<const WrittenNode> nodes, Output& output, Element& takes);

} // namespace sinew::fbx
