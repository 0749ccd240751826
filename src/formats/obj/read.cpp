// From a document to a scene: objects and groups become nodes, and each material of a group a primitive.
#include "formats/numbers.h"
#include "formats/obj/document.h"
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"
#include "formats/surface.h"
#include "formats/text.h"
#include "platform/fail.h"
#include "platform/limits.h"

#include <algorithm>
#include <bit>
#include <map>
#include <memory_resource>
#include <tuple>

namespace sinew::obj {
namespace {

using indexing::Part;

/// Numbers names in the order of their first use.
class Names {
public:
    explicit Names(std::size_t most) : table_(std::bit_ceil(most + most / 2 + 1)) { names_.reserve(most); }

    /// One for each statement. They are looked up in a loop of their own, in which the cache misses overlap.
    std::vector<Index> number(const Chunk& chunk) {
        std::vector<Index> numbers(chunk.statements.size(), none);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const std::string_view name = chunk.statements[i].count == 0 ? chunk.name(chunk.statements[i]) : "";
            if (!name.empty() && name != "(null)") {
                numbers[i] = number(name);
            }
        }
        return numbers;
    }
    [[nodiscard]] std::string name(Index number) const { return std::string(number == none ? "" : names_[number]); }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Index number = none;
    };

    Index number(std::string_view name) {
        const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
        for (std::size_t place = hash;; ++place) {
            Slot& slot = table_[place & (table_.size() - 1)];
            if (slot.number == none) {
                slot = {hash, static_cast<Index>(names_.size())};
                names_.push_back(name);
                return slot.number;
            }
            if (slot.hash == hash && names_[slot.number] == name) {
                return slot.number;
            }
        }
    }

    std::vector<Slot> table_; ///< Open addressing, as a million names in linked nodes take most of a second.
    std::vector<std::string_view> names_;
};

std::size_t count_names(const Document& document) {
    std::size_t count = 0;
    for (const Chunk& chunk : document.chunks) {
        count += std::ranges::count(chunk.statements, 0U, &Statement::count);
    }
    return count;
}

struct Group {
    Index object;
    Index name;
};

/// Follows the statements that set state, and sorts the elements by it.
class Outline {
public:
    Outline(Document& document, std::size_t name_count) : names(name_count), file_name_(document.file_name) {
        groups.reserve(std::min<std::size_t>(name_count, limits::nodes));
        parts.reserve(groups.capacity());
        for (Chunk& chunk : document.chunks) {
            const std::vector<Index> numbers = names.number(chunk);
            for (std::size_t i = 0; i < numbers.size(); ++i) {
                if (const Statement& statement = chunk.statements[i]; statement.count > 0) {
                    add_run(static_cast<Topology>(statement.keyword), chunk.corners_of(statement), statement.size);
                } else {
                    set(statement.keyword, numbers[i], {chunk.name(statement), chunk.first_line + statement.line});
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
            const auto entry =
                parts_.try_emplace(parts_.end(), {object_, group_, material_name_, topology}, parts.size());
            part_ = entry->second;
            if (part_ == std::ssize(parts)) {
                parts.push_back({topology, mesh_of(entry), current_material()});
            }
        }
        group_is_used_ = true;
        parts[part_].runs.push_back({corners, size, smoothing_});
    }

private:
    using Parts = std::pmr::map<std::tuple<Index, Index, Index, Topology>, Index>;

    void set(Keyword keyword, Index name, const Reference& value) {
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

    /// The parts of one mesh sort together, so a new part's neighbours tell whether its mesh is new too.
    Index mesh_of(Parts::iterator part) {
        if (parts.size() >= limits::nodes) {
            fail(ErrorKind::limit, "{}: has more groups than the limit of {}", file_name_, limits::nodes);
        }
        const auto last = std::prev(parts_.end());
        for (const auto other :
             {part == parts_.begin() ? part : std::prev(part), part == last ? part : std::next(part)}) {
            if (other != part && std::get<0>(other->first) == object_ && std::get<1>(other->first) == group_) {
                return parts[other->second].mesh;
            }
        }
        groups.push_back({object_, group_});
        return static_cast<Index>(groups.size() - 1);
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
    Parts parts_{&memory_};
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
    warn(document.warnings, WarningKind::guessed, "{}: has no faces; reading {} of its {} vertices as points",
         document.file_name, corners.size(), document.positions.size());
    return corners;
}

/// Brings colours to the range 0 to 1, which some scanners write as 0 to 255.
void settle_colours(Document& document) {
    if (document.colours.empty() && document.polypaint.size() == document.positions.size()) {
        document.colours = std::move(document.polypaint);
        return;
    }
    if (!document.polypaint.empty() && document.colours.empty()) {
        warn(document.warnings, WarningKind::left_out, "{}: the #MRGB colours are not one a vertex; leaving them out",
             document.file_name);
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

Scene read(ModelInput& input, const LoadOptions& options) {
    const std::filesystem::path& path = input.path();
    static_assert(static_cast<Topology>(Keyword::face) == Topology::triangles &&
                  static_cast<Topology>(Keyword::line) == Topology::lines &&
                  static_cast<Topology>(Keyword::point) == Topology::points);
    Document document = parse(input, options.progress);
    Outline outline(document, count_names(document));
    std::vector<Corner> cloud;
    if (outline.parts.empty()) {
        cloud = point_cloud(document);
        outline.add_run(Topology::points, cloud, 1);
    }
    settle_colours(document);
    complete_normals(document, outline.parts);
    report(options.progress, "reading", 0.7F);

    const std::vector<Part>& parts = outline.parts;
    std::vector<Primitive> primitives = make_primitives(document, parts);

    Scene scene{.warnings = std::move(document.warnings)};
    add_materials(scene, input.side_files(), outline.libraries, outline.materials);
    add_nodes(scene, outline, to_utf8(path.stem()));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        scene.meshes[parts[i].mesh].primitives.push_back(std::move(primitives[i]));
    }
    drop_colours_under_textures(scene, document.file_name);
    return scene;
}

} // namespace sinew::obj
