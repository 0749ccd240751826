#include "rigging/weights/objects.h"

#include "body/joint_names.h"
#include "platform/fail.h"
#include "rigging/weights/tuning.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

namespace sinew::rigging::weights {
namespace {

/// A name's last known word says what it is: a "SwordBelt" is no sword.
std::optional<Stuff> stuff_called(std::string_view name) {
    static constexpr std::array<std::pair<Stuff, std::string_view>, 3> lists{{
        {Stuff::hard, " armor armour plate breastplate cuirass pauldron greave vambrace bracer horn tusk antler buckle "
                      "helmet helm crown blade metal steel iron chrome brass bronze wood stone "},
        {Stuff::soft, " skin fur hair beard cape cloak coat robe skirt dress shirt pants trousers cloth fabric scarf "
                      "leather chainmail "},
        {Stuff::unknown, " body arm hand leg foot head belt strap with "},
    }};
    std::optional<Stuff> found;
    for (const std::string& word : words_of(name)) {
        const std::string plain = fmt::format(" {} ", word);
        const std::string singular = word.ends_with('s') ? fmt::format(" {} ", word.substr(0, word.size() - 1)) : plain;
        found = names_prop(word) ? Stuff::prop : found;
        for (const auto& [stuff, list] : lists) {
            const bool listed =
                list.find(plain) != std::string_view::npos || list.find(singular) != std::string_view::npos;
            found = listed ? stuff : found;
        }
    }
    return found;
}

/// A material serves many objects, so it can say that one is hard, but not that its pieces belong together.
Stuff stuff_of(const Scene& scene, const Node& node, const Primitive& primitive) {
    for (const std::string& name : {node.name, scene.meshes[node.mesh].name}) {
        if (const Stuff stuff = stuff_called(name).value_or(Stuff::unknown); stuff != Stuff::unknown) {
            return stuff;
        }
    }
    if (primitive.material == none) {
        return Stuff::unknown;
    }
    const Material& material = scene.materials[primitive.material];
    const bool polished = material.metallic > tuning::hard::metallic && material.roughness < tuning::hard::polished &&
                          material.metallic_roughness_texture.image == none;
    return std::min(stuff_called(material.name).value_or(polished ? Stuff::hard : Stuff::unknown), Stuff::hard);
}

/// The position of `wanted` among `names`. The error lists them.
Index require_name(std::vector<std::string> names, const std::string& wanted, std::string_view kind,
                   const Attachment& attachment) {
    if (const auto found = std::ranges::find(names, wanted); found != names.end() && !wanted.empty()) {
        return static_cast<Index>(found - names.begin());
    }
    constexpr std::size_t most_listed = 40;
    std::erase(names, "");
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    if (names.size() > most_listed) {
        names.resize(most_listed);
        names.emplace_back("...");
    }
    fail(ErrorKind::bad_argument, R"(cannot attach "{}" to "{}": no {} is called "{}"; {}{})", attachment.piece,
         attachment.joint, kind, wanted, names.empty() ? "none has a name" : "there are ", fmt::join(names, ", "));
}

std::array<std::string, 3> names_of(const Scene& scene, const Node& node, const Primitive& primitive) {
    return {node.name, scene.meshes[node.mesh].name,
            primitive.material == none ? "" : scene.materials[primitive.material].name};
}

} // namespace

void add_to_soup(Soup& soup, const Primitive& primitive, const glm::mat4& placement, std::span<const Index> fixed) {
    if (soup.points.size() + primitive.positions.size() > 1U << 30U ||
        soup.triangles.size() + primitive.indices.size() / 3 > 1U << 30U) {
        fail(ErrorKind::limit, "the meshes have more than 2^30 vertices or triangles in all");
    }
    std::vector<std::uint32_t> places(primitive.positions.size(), no_index);
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
        const glm::vec3 point = placement * glm::vec4(primitive.positions[vertex], 1);
        if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z)) {
            fail(ErrorKind::bad_input, "a node's transform takes a vertex to no finite place");
        }
        if (fixed.empty() || fixed[vertex] == none) {
            places[vertex] = static_cast<std::uint32_t>(soup.points.size());
            soup.points.push_back(point);
        }
    }
    const std::vector<std::uint32_t>& indices = primitive.indices;
    for (std::size_t i = 0; primitive.topology == Topology::triangles && i < indices.size(); i += 3) {
        const Triangle triangle{places[indices[i]], places[indices[i + 1]], places[indices[i + 2]]};
        if (std::ranges::max(triangle) != no_index) {
            soup.triangles.push_back(triangle);
        }
    }
}

std::vector<Index> fixed_joints(const Scene& scene, const Scene& source, std::span<const Index> carriers,
                                std::span<const Attachment> attachments) {
    std::vector<std::string> joint_names;
    for (const Index node : scene.skins[0].joints) {
        joint_names.push_back(scene.nodes[node].name);
    }
    std::vector<std::string> piece_names;
    std::vector<Index> fixed;
    auto carrier = carriers.begin();
    for (const Node& node : source.nodes) {
        if (node.mesh == none) {
            continue;
        }
        for (const Primitive& primitive : source.meshes[node.mesh].primitives) {
            const std::array<std::string, 3> names = names_of(source, node, primitive);
            piece_names.insert(piece_names.end(), names.begin(), names.end());
            Index joint = *carrier;
            for (const Attachment& attachment : attachments) {
                if (std::ranges::count(names, attachment.piece) > 0) {
                    joint = require_name(joint_names, attachment.joint, "joint", attachment);
                }
            }
            fixed.insert(fixed.end(), primitive.positions.size(), joint);
        }
        ++carrier;
    }
    for (const Attachment& attachment : attachments) {
        require_name(piece_names, attachment.piece, "object or material", attachment);
    }
    return fixed;
}

Objects gather_objects(const Scene& scene, std::span<const Index> fixed) {
    Objects objects;
    for (const Node& node : scene.nodes) {
        for (std::size_t i = 0; node.mesh != none && i < scene.meshes[node.mesh].primitives.size(); ++i) {
            const Primitive& primitive = scene.meshes[node.mesh].primitives[i];
            add_to_soup(objects.soup, primitive, glm::mat4(1), fixed);
            fixed = fixed.subspan(primitive.positions.size());
            objects.runs.push_back({objects.soup.points.size(), node.mesh, stuff_of(scene, node, primitive)});
        }
    }
    return objects;
}

} // namespace sinew::rigging::weights
