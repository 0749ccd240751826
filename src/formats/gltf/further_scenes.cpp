#include "formats/gltf/further_scenes.h"

#include "formats/gltf/import.h"
#include "platform/fail.h"
#include "scene/geometry.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace sinew::gltf {
namespace {

Index place_of(Index old, const std::vector<Index>& places) {
    return old == none ? none : places[old];
}

/// Removes the items for which `goes` is set, and returns each one's new place.
template <typename Item>
std::vector<Index> remove_items(std::vector<Item>& items, const std::vector<bool>& goes) {
    std::vector<Index> places(items.size(), none);
    std::vector<Item> staying;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!goes[i]) {
            places[i] = static_cast<Index>(staying.size());
            staying.push_back(std::move(items[i]));
        }
    }
    items = std::move(staying);
    return places;
}

void set_kept_file(Scene& scene, const std::shared_ptr<const KeptFile>& file) {
    const auto set = [&file](auto& items) {
        for (auto& item : items) {
            item.kept.file = file;
        }
    };
    set(scene.nodes);
    set(scene.meshes);
    set(scene.skins);
    set(scene.clips);
    for (Mesh& mesh : scene.meshes) {
        set(mesh.primitives);
    }
}

/// Copies the meshes that nodes on both sides use, and moves those that only the ones aside do.
std::vector<Index> set_meshes_aside(Import& file, Scene& rest) {
    Scene& scene = file.scene;
    std::vector<bool> shown(scene.meshes.size());
    std::vector<bool> goes(scene.meshes.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh != none) {
            (file.aside[node] ? goes : shown)[scene.nodes[node].mesh] = true;
        }
    }
    rest.meshes.resize(scene.meshes.size());
    for (std::size_t mesh = 0; mesh < goes.size(); ++mesh) {
        if (goes[mesh] && shown[mesh]) {
            rest.meshes[mesh] = scene.meshes[mesh];
            goes[mesh] = false;
        } else if (goes[mesh]) {
            std::swap(rest.meshes[mesh], scene.meshes[mesh]);
        }
    }
    return remove_items(scene.meshes, goes);
}

void set_tracks_aside(Import& file, Scene& rest, const std::vector<Index>& nodes) {
    for (Clip& clip : file.scene.clips) {
        Clip& other = rest.clips.emplace_back(Clip{.name = clip.name, .kept = clip.kept});
        for (Track& track : std::exchange(clip.tracks, {})) {
            const Index now = nodes[track.node];
            track.node = now == none ? track.node : now;
            (now == none ? other : clip).tracks.push_back(std::move(track));
        }
    }
}

/// Takes all that is aside out of the scene, and returns it.
Scene split_scene(Import& file) {
    Scene& scene = file.scene;
    Scene rest{.nodes = scene.nodes, .skins = scene.skins};
    const std::vector<Index> meshes = set_meshes_aside(file, rest);
    const std::vector<Index> nodes = remove_items(scene.nodes, file.aside);
    std::vector<bool> skin_goes;
    for (Skin& skin : scene.skins) {
        std::ranges::transform(skin.joints, skin.joints.begin(), [&nodes](Index joint) { return nodes[joint]; });
        skin_goes.push_back(std::ranges::count(skin.joints, none) > 0);
    }
    const std::vector<Index> skins = remove_items(scene.skins, skin_goes);
    for (Node& node : scene.nodes) {
        node.parent = place_of(node.parent, nodes);
        node.mesh = place_of(node.mesh, meshes);
        node.skin = place_of(node.skin, skins);
    }
    set_tracks_aside(file, rest, nodes);
    std::ranges::transform(file.nodes, file.nodes.begin(), [&nodes](Index old) { return place_of(old, nodes); });
    std::ranges::transform(file.meshes, file.meshes.begin(), [&meshes](Index old) { return place_of(old, meshes); });
    set_kept_file(rest, nullptr);
    return rest;
}

bool is_sound(const Scene& scene) {
    try {
        validate(scene);
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool draws_alike(const Primitive& a, const Primitive& b) {
    return a.material == b.material && a.indices == b.indices && a.positions == b.positions &&
           a.texcoords == b.texcoords && a.colours == b.colours && a.influences == b.influences &&
           a.morph_targets.size() == b.morph_targets.size();
}

/// Adds what was set aside to a copy of the scene. What both sides used is shared again where it is unchanged.
class Reunion {
public:
    Reunion(const Scene& scene, const FurtherScenes& further, Warnings& warnings)
        : out_(scene), rest_(further.rest), further_(further), warnings_(warnings) {
        set_kept_file(rest_, scene.kept.file);
        rescale(rest_, scene.kept.scale);
        const auto note = [this](const auto& items) {
            for (Index index = 0; index < std::ssize(items); ++index) {
                if (items[index].kept.file == out_.kept.file) {
                    places_.emplace(items[index].kept.item, index);
                }
            }
        };
        note(scene.nodes);
        note(scene.meshes);
        note(scene.skins);
        note(scene.clips);
        for (Index index = 0; index < std::ssize(scene.materials); ++index) {
            if (const Kept& kept = scene.materials[index].kept; kept.file == scene.kept.file) {
                materials_.emplace(item_of(kept).number, index);
            }
        }
    }

    Scene joined() {
        const std::size_t first = out_.nodes.size();
        for (const Node& node : rest_.nodes) {
            const bool aside = further_.nodes.contains(node.kept.item);
            nodes_.push_back(aside ? static_cast<Index>(out_.nodes.size()) : found(places_, node.kept.item));
            if (aside) {
                out_.nodes.emplace_back(node).parent = place_of(node.parent, nodes_);
            }
        }
        std::vector<Index> meshes(rest_.meshes.size());
        std::ranges::transform(rest_.meshes, meshes.begin(), std::bind_front(&Reunion::add_mesh, this));
        const std::vector<Index> skins = add_skins(first);
        for (Node& node : std::span(out_.nodes).subspan(first)) {
            node.mesh = place_of(node.mesh, meshes);
            node.skin = place_of(node.skin, skins);
        }
        std::ranges::for_each(rest_.clips, std::bind_front(&Reunion::add_tracks, this));
        if (lost_) {
            warn(warnings_, WarningKind::left_out,
                 "a mesh outside the default scene loses its skin or its material, which is gone");
        }
        return std::move(out_);
    }

private:
    static Index found(const std::map<Index, Index>& places, Index key) {
        const auto place = places.find(key);
        return place == places.end() ? none : place->second;
    }

    Index add_mesh(Mesh& mesh) {
        if (mesh.primitives.empty()) {
            return none;
        }
        for (Primitive& primitive : mesh.primitives) {
            lost_ = lost_ || (primitive.material != none && !materials_.contains(primitive.material));
            primitive.material = found(materials_, primitive.material);
            if (primitive.topology == Topology::triangles && primitive.normals.empty()) {
                make_normals(primitive); // As `load` did to any twin.
            }
        }
        const Index twin = found(places_, mesh.kept.item);
        if (twin != none && std::ranges::equal(mesh.primitives, out_.meshes[twin].primitives, draws_alike)) {
            return twin;
        }
        out_.meshes.push_back(std::move(mesh));
        return static_cast<Index>(out_.meshes.size() - 1);
    }

    /// Those that the nodes from `first` on use, or are joints of.
    std::vector<Index> add_skins(std::size_t first) {
        std::set<Index> used;
        for (const Node& node : std::span(out_.nodes).subspan(first)) {
            used.insert(node.skin);
        }
        std::vector<Index> places;
        for (Skin& skin : rest_.skins) {
            std::ranges::transform(skin.joints, skin.joints.begin(), [this](Index joint) { return nodes_[joint]; });
            const bool is_needed = used.contains(static_cast<Index>(places.size())) ||
                                   std::ranges::max(skin.joints) >= static_cast<Index>(first);
            places.push_back(is_needed ? add_skin(skin) : none);
        }
        return places;
    }

    Index add_skin(Skin& skin) {
        if (std::ranges::count(skin.joints, none) > 0) {
            lost_ = true;
            return none;
        }
        if (const Index twin = found(places_, skin.kept.item); twin != none) {
            if (out_.skins[twin].joints == skin.joints && out_.skins[twin].inverse_binds == skin.inverse_binds) {
                return twin;
            }
            warn(warnings_, WarningKind::approximated,
                 "a mesh outside the default scene keeps the old skin \"{}\", though its skeleton has been changed",
                 skin.name);
        }
        out_.skins.push_back(std::move(skin));
        return static_cast<Index>(out_.skins.size() - 1);
    }

    /// The tracks go with their clip, also where that is no longer wanted.
    void add_tracks(Clip& clip) {
        Index place = found(places_, clip.kept.item);
        if (place == none && !clip.tracks.empty()) { // It may have been made anew, for another skeleton.
            const auto namesake = std::ranges::find_if(
                out_.clips, [&clip](const Clip& other) { return !other.kept.file && other.name == clip.name; });
            place = namesake == out_.clips.end() ? none : static_cast<Index>(namesake - out_.clips.begin());
        }
        for (std::size_t i = 0; place != none && i < clip.tracks.size(); ++i) {
            Track& track = out_.clips[place].tracks.emplace_back(std::move(clip.tracks[i]));
            track.node = nodes_[track.node];
        }
    }

    Scene out_;
    Scene rest_;
    const FurtherScenes& further_;
    Warnings& warnings_;
    std::map<Index, Index> places_;    ///< In the scene, by `Kept::item`.
    std::map<Index, Index> materials_; ///< In the scene, by their numbers in the file.
    std::vector<Index> nodes_;         ///< For each of `rest_`.
    bool lost_ = false;
};

const FurtherScenes* further_scenes_of(const Scene& scene) {
    const Origin* origin = origin_of(scene.kept);
    return origin != nullptr && origin->further ? &*origin->further : nullptr;
}

/// By a node's number in the document, that of its root.
std::vector<Index> document_roots(const Export& file, Index top) {
    std::vector<Index> roots(file.nodes.size(), none);
    for (std::size_t index = 0; index < file.nodes.size(); ++index) {
        const Node& node = file.scene.nodes[index];
        if (const Index number = file.nodes[index]; number != none && node.parent != none) {
            roots[number] = roots[file.nodes[node.parent]];
        } else if (number != none) {
            roots[number] = top == none || is_aside(file.scene, node) ? number : top;
        }
    }
    return roots;
}

/// By a root's number in the file that was read, the document's roots that now hold its nodes, and the skeletons that
/// their meshes follow. A step may have dissolved the root itself.
std::map<std::size_t, std::set<Index>> heirs_of_roots(Export& file, const Scene& read, Index top) {
    const std::vector<Index> roots = document_roots(file, top);
    std::map<Index, Index> skeletons; // The root of each skinned node's joints.
    for (std::size_t index = 0; index < file.nodes.size(); ++index) {
        if (const Index skin = file.scene.nodes[index].skin; skin != none) {
            skeletons[file.nodes[index]] = roots[file.nodes[file.scene.skins[skin].joints.front()]];
        }
    }
    std::map<std::size_t, std::set<Index>> heirs;
    std::vector<std::size_t> old_roots;
    for (const Node& node : read.nodes) {
        if (node.kept.item < 0) { // It was made for a mesh, in a file without nodes.
            break;
        }
        const std::size_t old = origin_of(file.scene.kept)->items[node.kept.item].number;
        old_roots.push_back(node.parent == none ? old : old_roots[node.parent]);
        if (const Index now = file.carrier.number(file.scene.kept, List::nodes, old); now != none) {
            heirs[old_roots.back()].insert({roots[now], skeletons.contains(now) ? skeletons[now] : roots[now]});
        }
    }
    return heirs;
}

} // namespace

void set_further_scenes_aside(Import& file) {
    const JsonList scenes(file.root["scenes"]);
    if (scenes.size() <= 1 && std::ranges::count(file.aside, true) == 0) {
        return;
    }
    const bool sound = is_sound(file.scene); // A fault in the default scene is reported later.
    FurtherScenes further{.default_position = file.root["scene"].count(0)};
    for (std::size_t node = 0; node < file.aside.size(); ++node) {
        if (file.aside[node]) {
            further.nodes.insert(file.scene.nodes[node].kept.item);
        }
    }
    further.rest = split_scene(file);
    if (!sound) {
        file.warn(file.root, WarningKind::left_out, "what lies outside its default scene is unsound, and is left out");
        return;
    }
    for (std::size_t number = 0; number < scenes.size(); ++number) {
        if (number != further.default_position) {
            for (const Json& node : scenes[number]["nodes"].items()) {
                static_cast<void>(node.index(file.list(List::nodes).json()));
            }
            further.scenes.push_back(file.keep(List::file, 0, file.rest_of(scenes[number], {})).item);
        }
    }
    file.origin->parts.insert(scenes.size() > 1 ? "further scenes" : "nodes outside the scene");
    file.origin->further = std::move(further);
}

std::optional<Scene> with_further_scenes(const Scene& scene, Warnings& warnings) {
    const FurtherScenes* further = further_scenes_of(scene);
    if (further == nullptr || further->nodes.empty()) {
        return std::nullopt;
    }
    Scene whole = Reunion(scene, *further, warnings).joined();
    validate(whole); // A length may have overflowed.
    return whole;
}

bool is_aside(const Scene& scene, const Node& node) {
    const FurtherScenes* further = further_scenes_of(scene);
    return further != nullptr && node.kept.file == scene.kept.file && further->nodes.contains(node.kept.item);
}

void write_further_scenes(Export& file, Index top) {
    const FurtherScenes* further = further_scenes_of(file.scene);
    if (further == nullptr) {
        return;
    }
    std::map<std::size_t, std::set<Index>> heirs = heirs_of_roots(file, further->rest, top);
    nlohmann::json scenes = nlohmann::json::array();
    for (const std::int32_t item : further->scenes) {
        nlohmann::json scene = file.carrier.members({file.scene.kept.file, item, file.scene.kept.scale});
        std::set<Index> listed;
        for (const nlohmann::json& old : scene["nodes"]) {
            const std::set<Index>& now = heirs[old.get<std::size_t>()];
            listed.insert(now.begin(), now.end());
            if (now.empty()) {
                file.carrier.drop("a node of a further scene");
            }
        }
        scene["nodes"] = listed;
        if (listed.empty()) {
            scene.erase("nodes");
        }
        scenes.push_back(std::move(scene));
    }
    scenes.insert(scenes.begin() + static_cast<std::ptrdiff_t>(further->default_position),
                  file.root.contains("scenes") ? file.root["scenes"][0] : nlohmann::json::object());
    file.root["scenes"] = std::move(scenes);
    file.root["scene"] = further->default_position;
}

} // namespace sinew::gltf
