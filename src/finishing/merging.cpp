// One mesh with one skin, for one draw call.
#include "animation/interpolation.h"
#include "finishing/atlas.h"
#include "finishing/hierarchy.h"
#include "finishing/names.h"
#include "finishing/rebinding.h"
#include "finishing/skins.h"
#include "finishing/steps.h"
#include "finishing/tuning.h"
#include "formats/gltf/avatar.h"
#include "formats/gltf/origin.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "scene/geometry.h"
#include "scene/keys.h"
#include "scene/unused.h"

#include <set>

namespace sinew::finishing {
namespace {

/// The nodes with a mesh, but for those that can be hidden and those that the GPU draws as instances.
std::vector<Index> nodes_to_merge(const Scene& scene) {
    std::vector<Index> members;
    std::vector<bool> has_state(scene.nodes.size(), false);
    for (Index i = 0; i < std::ssize(has_state); ++i) {
        const Node& node = scene.nodes[i];
        has_state[i] = hands_down_state(node) || (node.parent != none && has_state[node.parent]);
        const bool is_instance = node.kept.file && gltf::item_of(node.kept).list == gltf::List::instances;
        if (node.mesh != none && !has_state[i] && !is_instance) {
            members.push_back(i);
        }
    }
    return members;
}

/// For each node, the nearest at or above it that is a joint or has keys, or `none`.
std::vector<Index> movers_of(const Scene& scene) {
    std::vector<Index> movers(scene.nodes.size(), none);
    for (const Index joint : joint_nodes(scene)) {
        movers[joint] = joint;
    }
    for (const Clip& clip : scene.clips) {
        for (const Track& track : clip.tracks) {
            movers[track.node] = track.property == Property::morph_weights ? movers[track.node] : track.node;
        }
    }
    for (std::size_t node = 0; node < movers.size(); ++node) {
        if (movers[node] == none && scene.nodes[node].parent != none) {
            movers[node] = movers[scene.nodes[node].parent];
        }
    }
    return movers;
}

class SharedSkin {
public:
    explicit SharedSkin(Scene& scene)
        : scene_(scene), has_surface_(nodes_with_surface(scene)), bound_(local_to_model(scene, bind_pose(scene))),
          size_(longest_side(bounds(scene, default_pose(scene)))) {}

    /// Returns the place of each of its joints. One that it binds elsewhere than an earlier skin did gets a stand-in.
    std::vector<std::uint16_t> add(const Skin& other) {
        std::vector<std::uint16_t> places;
        places.reserve(other.joints.size());
        for (std::size_t i = 0; i < other.joints.size(); ++i) {
            const Index joint = other.joints[i];
            places.push_back(place_of(joint, other.inverse_binds[i]));
            if (has_surface_[joint] && !binds_alike(skin.inverse_binds[places.back()], other.inverse_binds[i])) {
                scene_.nodes.push_back({.name = NameBook(scene_).claim(scene_.nodes[joint].name), .parent = joint});
                places.back() = place_of(static_cast<Index>(scene_.nodes.size() - 1), other.inverse_binds[i]);
            }
        }
        return places;
    }

    /// Gives a rigid mesh's node a copy of it that follows `joint` by its weights.
    void bind_rigidly(Index node, Index joint) {
        const std::uint16_t place = place_of(joint, undone(to_matrix(bound_[joint])));
        Mesh mesh = scene_.meshes[scene_.nodes[node].mesh];
        transform_mesh(mesh, undone(skin.inverse_binds[place]) * Lineage(scene_, Clip(), node, joint).at(0));
        for (Primitive& primitive : mesh.primitives) {
            primitive.influences.assign(primitive.positions.size(), {{place, 0, 0, 0}, {1, 0, 0, 0}});
            primitive.extra_influences.clear();
        }
        scene_.nodes[node].mesh = static_cast<Index>(scene_.meshes.size());
        scene_.nodes[node].skin = 0;
        scene_.meshes.push_back(std::move(mesh));
    }

    Skin skin;

private:
    std::uint16_t place_of(Index joint, const glm::mat4& inverse_bind) {
        const auto [entry, is_new] = places_.try_emplace(joint, static_cast<std::uint16_t>(skin.joints.size()));
        if (is_new) {
            if (skin.joints.size() == limits::joints) {
                fail(ErrorKind::limit, "one skin for all its meshes would have over {} joints", limits::joints);
            }
            skin.joints.push_back(joint);
            skin.inverse_binds.push_back(inverse_bind);
        }
        return entry->second;
    }

    [[nodiscard]] bool binds_alike(const glm::mat4& a, const glm::mat4& b) const {
        const glm::mat4 gap = undone(a) * b - glm::mat4(1);
        return a == b || std::max({glm::length(gap[0]), glm::length(gap[1]), glm::length(gap[2]),
                                   glm::length(gap[3]) / size_}) < tuning::keys::even;
    }

    Scene& scene_;
    std::vector<bool> has_surface_;
    std::vector<Affine> bound_;
    float size_;
    std::map<Index, std::uint16_t> places_;
};

/// One morph target of one node, and how the clips key it.
struct NodeTarget {
    Index node = none;
    std::size_t target = 0;
    std::string name{};
    std::vector<const Track*> tracks{}; ///< For each clip, or null.
};

std::vector<float> column_of(const Track& track, std::size_t target) {
    std::vector<float> column;
    for (std::size_t at = target; at < track.values.size(); at += value_width(track)) {
        column.push_back(track.values[at]);
    }
    return column;
}

bool have_same_times(const Track& a, const Track& b) {
    return a.times == b.times && a.interpolation == b.interpolation;
}

/// The merged mesh's morph targets. Those of one name are one, unless they differ in their weights or keys.
class MergedTargets {
public:
    explicit MergedTargets(const Scene& scene) : scene_(scene) {}

    /// Returns the place of each of the node's targets.
    std::vector<std::size_t> add(Index node) {
        const Mesh& mesh = scene_.meshes[scene_.nodes[node].mesh];
        NodeTarget shape{.node = node};
        for (const Clip& clip : scene_.clips) {
            const auto track = std::ranges::find_if(clip.tracks, [&](const Track& each) {
                return each.node == node && each.property == Property::morph_weights;
            });
            shape.tracks.push_back(track == clip.tracks.end() ? nullptr : &*track);
        }
        std::vector<std::size_t> places;
        for (; shape.target < mesh.morph_names.size(); ++shape.target) {
            shape.name = mesh.morph_names[shape.target];
            std::size_t place = 0;
            while (place < shapes_.size() &&
                   (!are_one(shapes_[place], shape) || std::ranges::count(places, place) > 0)) {
                ++place;
            }
            if (place == shapes_.size()) {
                shapes_.push_back(shape);
                const bool is_free = shape.name.empty() || std::ranges::count(names, shape.name) == 0;
                book_.take(shape.name);
                names.push_back(is_free ? shape.name : book_.claim(shape.name));
                weights.push_back(weight_of(shape));
            }
            places.push_back(place);
        }
        return places;
    }

    /// Without its node. It has no keys if the clip has none for any of them.
    [[nodiscard]] Track track_in(std::size_t clip) const {
        std::vector<const Track*> sources;
        for (const NodeTarget& shape : shapes_) {
            if (shape.tracks[clip] != nullptr && std::ranges::count(sources, shape.tracks[clip]) == 0) {
                sources.push_back(shape.tracks[clip]);
            }
        }
        if (sources.empty()) {
            return {};
        }
        const bool is_exact =
            std::ranges::all_of(sources, [&](const Track* t) { return have_same_times(*t, *sources[0]); });
        Track track{none, Property::morph_weights, is_exact ? sources[0]->interpolation : Interpolation::linear,
                    is_exact ? sources[0]->times : times_to_key(sources)};
        const std::size_t per_key = values_per_key(track);
        std::vector<float> value;
        for (std::size_t row = 0; row < track.times.size() * per_key; ++row) {
            for (const NodeTarget& shape : shapes_) {
                const Track* own = shape.tracks[clip];
                if (own == nullptr) {
                    track.values.push_back(row % per_key == per_key / 2 ? weight_of(shape) : 0.0F);
                } else if (is_exact) {
                    track.values.push_back(own->values[row * value_width(*own) + shape.target]);
                } else {
                    value.resize(value_width(*own));
                    sample_track(*own, track.times[row], value);
                    track.values.push_back(value[shape.target]);
                }
            }
        }
        return track;
    }

    std::vector<std::string> names;
    std::vector<float> weights;

private:
    [[nodiscard]] float weight_of(const NodeTarget& shape) const {
        return scene_.nodes[shape.node].morph_weights[shape.target];
    }

    [[nodiscard]] bool are_one(const NodeTarget& a, const NodeTarget& b) const {
        const auto key_alike = [&](const Track* x, const Track* y) {
            return x == nullptr || y == nullptr
                       ? x == y
                       : have_same_times(*x, *y) && column_of(*x, a.target) == column_of(*y, b.target);
        };
        return !a.name.empty() && a.name == b.name && weight_of(a) == weight_of(b) &&
               std::ranges::equal(a.tracks, b.tracks, key_alike);
    }

    const Scene& scene_;
    std::vector<NodeTarget> shapes_;
    NameBook book_;
};

/// Joins two primitives' arrays, either of which may be empty and is then filled in.
struct Joiner {
    std::size_t before;
    std::size_t added;

    template <typename Value>
    void operator()(std::vector<Value>& to, const std::vector<Value>& from, const Value& fill) const {
        if (!to.empty() || !from.empty()) {
            to.resize(before, fill);
            to.insert(to.end(), from.begin(), from.end());
            to.resize(before + added, fill);
        }
    }
};

void complete_tangents(Primitive& primitive, const Primitive& other, int set) {
    if (primitive.tangents.empty() && !other.tangents.empty() && primitive.topology == Topology::triangles &&
        !primitive.normals.empty() && !primitive.texcoords[set].empty()) {
        primitive.tangents = make_tangents(primitive, set);
    }
}

void append_primitive(Primitive& to, Primitive from, int tangent_set) {
    for (Primitive* each : {&to, &from}) {
        if (each->topology == Topology::triangles && each->normals.empty() &&
            to.normals.size() + from.normals.size() > 0) {
            make_normals(*each);
        }
    }
    complete_tangents(to, from, tangent_set);
    complete_tangents(from, to, tangent_set);
    const Joiner join{to.positions.size(), from.positions.size()};
    for (const std::uint32_t index : from.indices) {
        to.indices.push_back(index + static_cast<std::uint32_t>(join.before));
    }
    const glm::vec3 zero(0);
    join(to.positions, from.positions, zero);
    join(to.normals, from.normals, upward);
    join(to.tangents, from.tangents, glm::vec4(1, 0, 0, 1));
    join(to.colours, from.colours, glm::vec4(1));
    join(to.texcoords[0], from.texcoords[0], glm::vec2(0));
    join(to.texcoords[1], from.texcoords[1], glm::vec2(0));
    join(to.influences, from.influences, Influences());
    join(to.extra_influences, from.extra_influences, Influences());
    to.attributes.clear();
    to.kept = {};
    for (std::size_t i = 0; i < to.morph_targets.size(); ++i) {
        join(to.morph_targets[i].positions, from.morph_targets[i].positions, zero);
        join(to.morph_targets[i].normals, from.morph_targets[i].normals, zero);
        join(to.morph_targets[i].tangents, from.morph_targets[i].tangents, zero);
        to.morph_targets[i].attributes.clear();
    }
}

/// One primitive for each material.
std::vector<Primitive> joined_by_material(const Scene& scene, std::vector<Primitive> parts, Warnings& warnings) {
    std::vector<Primitive> joined;
    std::set<std::string> lost;
    for (Primitive& part : parts) {
        const auto same = std::ranges::find_if(joined, [&](const Primitive& other) {
            return other.material == part.material && other.topology == part.topology;
        });
        if (same == joined.end()) {
            joined.push_back(std::move(part));
            continue;
        }
        for (const Primitive* each : {&*same, &part}) {
            std::ranges::for_each(each->attributes, [&](const VertexAttribute& array) { lost.insert(array.name); });
        }
        const int set = part.material == none ? 0 : scene.materials[part.material].normal_texture.texcoord_set;
        append_primitive(*same, std::move(part), set);
    }
    for (const std::string& name : lost) {
        warn(warnings, WarningKind::left_out, "the merged mesh has no place for the vertex attribute {}", name);
    }
    return joined;
}

/// The primitives of these nodes, in the space that they share and with the morph targets of `shapes`.
std::vector<Primitive> gathered_primitives(const Scene& scene, const std::vector<Index>& members,
                                           MergedTargets& shapes) {
    std::vector<std::vector<std::size_t>> places;
    places.reserve(members.size());
    for (const Index node : members) {
        places.push_back(shapes.add(node));
    }
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    std::vector<Primitive> parts;
    for (std::size_t i = 0; i < members.size(); ++i) {
        Mesh mesh = scene.meshes[scene.nodes[members[i]].mesh];
        if (scene.nodes[members[i]].skin == none) {
            transform_mesh(mesh, to_matrix(model[members[i]]));
        }
        for (Primitive& primitive : mesh.primitives) {
            std::vector<MorphTarget> targets(shapes.names.size());
            for (std::size_t own = 0; own < places[i].size(); ++own) {
                targets[places[i][own]] = std::move(primitive.morph_targets[own]);
            }
            primitive.morph_targets = std::move(targets);
            parts.push_back(std::move(primitive));
        }
    }
    return parts;
}

/// Puts the nodes' meshes into one, on a new node. Returns that mesh.
Index gather_meshes(Workpiece& work, const std::vector<Index>& members) {
    Scene& scene = work.scene;
    MergedTargets shapes(scene);
    std::vector<Primitive> parts = gathered_primitives(scene, members, shapes);
    std::vector<Track> tracks;
    tracks.reserve(scene.clips.size());
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        tracks.push_back(shapes.track_in(clip));
    }
    const std::string name = NameBook(scene).claim("Merged");
    const auto mesh = static_cast<Index>(scene.meshes.size());
    scene.meshes.push_back({name, std::move(parts), shapes.names});
    scene.nodes.push_back(
        {.name = name, .mesh = mesh, .skin = scene.nodes[members[0]].skin, .morph_weights = shapes.weights});
    for (std::size_t clip = 0; clip < tracks.size(); ++clip) {
        if (!tracks[clip].times.empty()) {
            tracks[clip].node = static_cast<Index>(scene.nodes.size() - 1);
            scene.clips[clip].tracks.push_back(std::move(tracks[clip]));
        }
    }
    std::vector<bool> emptied(scene.nodes.size(), false);
    std::ranges::for_each(members, [&](Index node) { emptied[node] = true; });
    work.arrange(take_meshes_from(scene, emptied));
    return mesh;
}

void drop_unused_parts(Scene& scene) {
    drop_unused_meshes(scene);
    std::vector<Index*> users;
    for (Material& material : scene.materials) {
        std::ranges::for_each(material_textures, [&](auto slot) { users.push_back(&(material.*slot).image); });
    }
    if (std::ranges::none_of(scene.materials, has_unread_textures)) {
        drop_unused(scene.images, users);
    }
}

} // namespace

void share_one_skin(Workpiece& work) {
    Scene& scene = work.scene;
    const std::vector<Index> members = nodes_to_merge(scene);
    const std::vector<Index> movers = movers_of(scene);
    const auto moves = [&](Index node) { return scene.nodes[node].skin != none || movers[node] != none; };
    if (members.size() < 2 || std::ranges::none_of(members, moves)) {
        return;
    }
    settle_skins(scene);
    const std::vector<Index> skins = skins_of_meshes(scene);
    SharedSkin shared(scene);
    for (Index index = 0; index < std::ssize(scene.skins); ++index) {
        const std::vector<std::uint16_t> places = shared.add(scene.skins[index]);
        for (std::size_t mesh = 0; mesh < skins.size(); ++mesh) {
            if (skins[mesh] == index) {
                renumber_influences(scene.meshes[mesh], places);
            }
        }
    }
    for (Node& node : scene.nodes) {
        node.skin = node.skin == none ? none : 0;
    }
    for (const Index node : members) {
        if (scene.nodes[node].skin == none) {
            shared.bind_rigidly(node, movers[node] == none ? node : movers[node]);
        }
    }
    shared.skin.name = scene.skins.empty() ? "" : scene.skins[0].name;
    scene.skins = {std::move(shared.skin)};
    work.changed();
}

void merge_meshes(Workpiece& work, std::optional<int> max_texture) {
    Scene& scene = work.scene;
    const std::vector<Index> members = nodes_to_merge(scene);
    if (members.empty()) {
        warn(work.warnings, WarningKind::unused, "it has no mesh that can be merged");
        return;
    }
    if (members.size() > 1 && !gltf::vrm_extension(scene).empty()) {
        warn(work.warnings, WarningKind::left_out,
             "its VRM expressions go by its meshes, and do not move the merged one");
    }
    const Index mesh = members.size() > 1 ? gather_meshes(work, members) : scene.nodes[members[0]].mesh;
    std::vector<Primitive> parts = std::move(scene.meshes[mesh].primitives);
    share_materials(scene, parts, max_texture, work.warnings);
    scene.meshes[mesh].primitives = joined_by_material(scene, std::move(parts), work.warnings);
    drop_unused_parts(scene);
    if (const std::ptrdiff_t apart = std::ssize(scene.nodes) - std::ranges::count(scene.nodes, none, &Node::mesh) - 1;
        apart > 0) {
        warn(work.warnings, WarningKind::unused,
             "meshes that can be hidden or are instances were not merged: {} in all", apart);
    }
}

} // namespace sinew::finishing
