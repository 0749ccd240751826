// From a document to a scene: objects and groups become nodes, and each material of a group a primitive.
#include "formats/numbers.h"
#include "formats/obj/document.h"
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"
#include "formats/surface.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/parallel.h"

#include <algorithm>
#include <map>
#include <memory_resource>
#include <tuple>
#include <unordered_map>

namespace sinew::obj {
namespace {

using indexing::Part;

/// Numbers names in the order of their first use.
class Names {
public:
    Index number(std::string_view name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<Index>(names_.size()));
        if (is_new) {
            names_.push_back(name);
        }
        return entry->second;
    }
    [[nodiscard]] std::string name(Index number) const { return std::string(number == none ? "" : names_[number]); }

private:
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::unordered_map<std::string_view, Index> numbers_{&memory_};
    std::vector<std::string_view> names_;
};

struct Group {
    Index object;
    Index name;
};

/// Follows the statements that set state, and sorts the elements by it.
class Outline {
public:
    explicit Outline(Document& document) : file_name_(document.file_name) {
        for (Chunk& chunk : document.chunks) {
            for (const Statement& statement : chunk.statements) {
                if (statement.count > 0) {
                    add_run(static_cast<Topology>(statement.keyword), chunk.corners_of(statement), statement.size);
                } else {
                    set(statement.keyword, {chunk.name(statement), chunk.first_line + statement.line});
                }
            }
        }
    }

    Names names;
    std::vector<Group> groups; ///< One for each mesh.
    std::vector<Part> parts;
    std::vector<Reference> materials;
    std::vector<Reference> libraries;

    void add_run(Topology topology, std::span<Corner> corners, std::uint32_t size) {
        if (part_ == none || parts[part_].topology != topology) {
            // Names are numbered as they come, so a new part mostly sorts last.
            part_ = parts_.try_emplace(parts_.end(), {object_, group_, material_name_, topology}, parts.size())->second;
            if (part_ == std::ssize(parts)) {
                parts.push_back({topology, current_mesh(), current_material()});
            }
        }
        group_is_used_ = true;
        parts[part_].runs.push_back({corners, size, smoothing_});
    }

private:
    void set(Keyword keyword, const Reference& value) {
        const Index name = value.name.empty() || value.name == "(null)" ? none : names.number(value.name);
        switch (keyword) {
        case Keyword::object:
            group_ = group_is_used_ ? none : group_;
            object_ = name;
            break;
        case Keyword::group:
            group_ = name;
            group_is_used_ = false;
            break;
        case Keyword::material:
            material_name_ = name;
            material_ = value;
            break;
        case Keyword::library: libraries.push_back(value); return;
        default:
            smoothing_ = static_cast<std::uint32_t>(
                to_number<std::int64_t>(value.name).value_or(text::is_keyword(value.name, "on") ? 1 : 0));
            return;
        }
        part_ = none;
    }

    Index current_mesh() {
        const Index mesh = meshes_.try_emplace(meshes_.end(), {object_, group_}, groups.size())->second;
        if (mesh == std::ssize(groups)) {
            groups.push_back({object_, group_});
        }
        if (parts.size() >= limits::nodes) {
            fail(ErrorKind::limit, "{}: has more groups than the limit of {}", file_name_, limits::nodes);
        }
        return mesh;
    }

    Index current_material() {
        if (material_name_ == none) {
            return none;
        }
        const auto [entry, is_new] = materials_.try_emplace(material_name_, materials.size());
        if (is_new) {
            materials.push_back(material_);
        }
        return entry->second;
    }

    std::string_view file_name_;
    Index object_ = none;
    Index group_ = none;
    bool group_is_used_ = false; ///< A new object ends the group, unless the group was named just before it.
    Index material_name_ = none;
    Reference material_{};
    std::uint32_t smoothing_ = indexing::smoothing_unstated;
    Index part_ = none;
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::map<std::tuple<Index, Index, Index, Topology>, Index> parts_{&memory_};
    std::pmr::map<std::pair<Index, Index>, Index> meshes_{&memory_};
    std::map<Index, Index> materials_;
};

/// A corner for each finite position, of a file that has no elements.
std::vector<Corner> point_cloud(Document& document) {
    std::vector<Corner> corners;
    const bool has_normals = document.normals.size() == document.positions.size();
    for (std::uint32_t i = 0; i < document.positions.size(); ++i) {
        if (is_finite(document.positions[i])) {
            corners.push_back({i, absent, has_normals && document.normals[i] != glm::vec3(0.0F) ? i : absent});
        }
    }
    if (corners.empty()) {
        fail(ErrorKind::bad_input, "{}: holds no vertices; is it a Wavefront OBJ file?", document.file_name);
    }
    if (!document.texcoords.empty()) {
        fail(ErrorKind::bad_input, "{}: has texture coordinates but no faces; it may be cut short", document.file_name);
    }
    document.warnings.push_back(fmt::format("{}: has no faces; reading {} of its {} vertices as points",
                                            document.file_name, corners.size(), document.positions.size()));
    return corners;
}

/// Brings colours to the range 0 to 1, which some scanners write as 0 to 255.
void settle_colours(Document& document) {
    if (document.colours.empty() && document.polypaint.size() == document.positions.size()) {
        document.colours = std::move(document.polypaint);
        return;
    }
    if (!document.polypaint.empty() && document.colours.empty()) {
        document.warnings.push_back(
            fmt::format("{}: the #MRGB colours are not one a vertex; leaving them out", document.file_name));
    }
    const bool in_bytes =
        std::ranges::any_of(document.colours, [](const glm::vec4& c) { return c.x >= 2 || c.y >= 2 || c.z >= 2; });
    for (glm::vec4& colour : document.colours) {
        if (colour != no_colour) {
            const float alpha = colour.w < 0 ? 1 : colour.w / (colour.w >= 2 ? 255.0F : 1.0F);
            colour = {glm::vec3(colour) / (in_bytes ? 255.0F : 1.0F), alpha};
        }
    }
}

/// An object of several groups is a node with a child for each. Anything else is one node.
void add_nodes(Scene& scene, const Outline& outline, const std::string& stem) {
    std::map<Index, std::size_t> group_counts;
    for (const Group& group : outline.groups) {
        ++group_counts[group.object];
    }
    std::map<Index, Index> object_nodes;
    for (const Group& group : outline.groups) {
        Index parent = none;
        if (group.object != none && group_counts[group.object] > 1) {
            const auto [entry, is_new] = object_nodes.try_emplace(group.object, scene.nodes.size());
            if (is_new) {
                scene.nodes.push_back({.name = outline.names.name(group.object)});
            }
            parent = entry->second;
        }
        const bool by_group = group.name != none && (group.object == none || parent != none);
        std::string name = outline.names.name(by_group ? group.name : group.object);
        name = name.empty() ? stem : name;
        scene.nodes.push_back({.name = name, .parent = parent, .mesh = static_cast<Index>(scene.meshes.size())});
        scene.meshes.push_back({.name = name});
    }
}

} // namespace

Scene read(const std::filesystem::path& path, const LoadOptions& options) {
    static_assert(static_cast<Topology>(Keyword::face) == Topology::triangles &&
                  static_cast<Topology>(Keyword::line) == Topology::lines &&
                  static_cast<Topology>(Keyword::point) == Topology::points);
    Document document = parse(path, options.progress);
    Outline outline(document);
    std::vector<Corner> cloud;
    if (outline.parts.empty()) {
        cloud = point_cloud(document);
        outline.add_run(Topology::points, cloud, 1);
    }
    settle_colours(document);
    complete_normals(document, outline.parts);
    report(options.progress, "reading", 0.7F);

    const std::vector<Part>& parts = outline.parts;
    std::vector<Primitive> primitives(parts.size());
    const std::size_t grain = document.chunks.size() > 1 ? parts.size() / 256 + 1 : parts.size();
    parallel_for(parts.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            primitives[i] = make_primitive(document, parts[i]);
        }
    });

    Scene scene{.warnings = std::move(document.warnings)};
    add_materials(scene, path, outline.libraries, outline.materials);
    add_nodes(scene, outline, to_utf8(path.stem()));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        scene.meshes[parts[i].mesh].primitives.push_back(std::move(primitives[i]));
    }
    drop_colours_under_textures(scene, document.file_name);
    return scene;
}

} // namespace sinew::obj
