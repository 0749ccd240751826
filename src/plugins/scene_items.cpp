// The host's functions that get and set one item of a scene. A view points into the scene and may come back as it is,
// so each `assign` copies all of it before it replaces anything.
#include "platform/limits.h"
#include "plugins/job.h"
#include "plugins/transforms.h"
#include "plugins/unseen.h"
#include "scene/geometry.h"

#include <algorithm>
#include <cstring>

namespace sinew::plugins {
namespace {

static_assert(sizeof(SinewInfluences) == sizeof(Influences) &&
              offsetof(SinewInfluences, weights) == offsetof(Influences, weights));
static_assert(sizeof(glm::vec3) == 3 * sizeof(float));
static_assert(SINEW_POINTS == int(Topology::points) && SINEW_ALPHA_BLEND == int(AlphaMode::blend) &&
              SINEW_WRAP_MIRROR == int(Wrap::mirror) && SINEW_MORPH_WEIGHTS == int(Property::morph_weights) &&
              SINEW_CUBIC == int(Interpolation::cubic));

template <typename Plain = float, typename Item>
const Plain* first_of(const std::vector<Item>& items) {
    return items.empty() ? nullptr : reinterpret_cast<const Plain*>(items.data());
}

template <typename Item>
std::uint32_t count_of(const std::vector<Item>& items) {
    return static_cast<std::uint32_t>(items.size());
}

template <typename Item>
std::vector<Item> copy_of(const void* first, std::size_t count) {
    std::vector<Item> items(first != nullptr ? count : 0);
    if (!items.empty()) {
        std::memcpy(static_cast<void*>(items.data()), first, count * sizeof(Item));
    }
    return items;
}

template <typename Enum>
Enum enum_of(std::uint32_t value, Enum last, const char* kind) {
    if (value > static_cast<std::uint32_t>(last)) {
        misuse(fmt::format("set {} {}, which does not exist", kind, value));
    }
    return static_cast<Enum>(value);
}

SinewNode view_of(const Node& n) {
    return {0,
            n.name.c_str(),
            n.parent,
            to_plugin(n.local),
            n.mesh,
            n.skin,
            count_of(n.morph_weights),
            first_of(n.morph_weights)};
}

void assign(Node& node, const SinewNode& v) {
    node = {text_of(v.name), v.parent, from_plugin(v.local),
            v.mesh,          v.skin,   copy_of<float>(v.morph_weights, v.morph_count),
            node.role,       node.kept};
}

SinewMesh view_of(const Mesh& mesh) {
    return {0, mesh.name.c_str(), count_of(mesh.morph_names)};
}

void assign(Mesh& mesh, const SinewMesh& view) {
    mesh.name = text_of(view.name);
    mesh.morph_names.resize(view.morph_count);
    for (Primitive& primitive : mesh.primitives) {
        primitive.morph_targets.resize(view.morph_count);
    }
}

SinewPrimitive view_of(const Primitive& p) {
    return {0,
            static_cast<std::uint32_t>(p.topology),
            p.material,
            count_of(p.positions),
            p.indices.size(),
            p.indices.data(),
            first_of(p.positions),
            first_of(p.normals),
            first_of(p.tangents),
            first_of(p.colours),
            {first_of(p.texcoords[0]), first_of(p.texcoords[1])},
            {first_of<SinewInfluences>(p.influences), first_of<SinewInfluences>(p.extra_influences)}};
}

/// Sorts and scales one vertex's weights, unless they are in order already and so keep their bits.
void order_weights(Primitive& primitive, std::size_t vertex) {
    const Influences extra = primitive.extra_influences.empty() ? Influences{} : primitive.extra_influences[vertex];
    std::array<JointWeight, 8> weights;
    float sum = 0;
    bool in_order = true;
    for (int slot = 0; slot < 8; ++slot) {
        const Influences& four = slot < 4 ? primitive.influences[vertex] : extra;
        const JointWeight next = weights[slot] = {four.joints[slot % 4], four.weights[slot % 4]};
        sum += next.weight >= 0 ? next.weight : std::numeric_limits<float>::quiet_NaN();
        in_order =
            in_order && (slot == 0 || next.weight <= weights[slot - 1].weight) && (next.weight > 0 || next.joint == 0);
    }
    if (!(sum > 0 && std::isfinite(sum))) {
        misuse(fmt::format("gave vertex {} weights that are negative, not finite or all zero", vertex));
    }
    if (!in_order || std::abs(sum - 1) > 1e-5F) {
        set_influences(primitive, vertex, weights);
    }
}

/// A NaN stays, for validation to name.
glm::vec3 unit_direction(const glm::vec3& vector) {
    return std::abs(glm::dot(vector, vector) - 1) > 1e-5F ? unit_or(vector, {0, 1, 0}) : vector;
}

void assign(SinewJob& job, Primitive& primitive, const SinewPrimitive& view) {
    const std::size_t count = view.vertex_count;
    if (count > limits::vertices) {
        fail(ErrorKind::limit, "a primitive has {} vertices, more than the limit of {}", count, limits::vertices);
    }
    Primitive next{enum_of(view.topology, Topology::points, "topology"),
                   view.material,
                   copy_of<std::uint32_t>(view.indices, view.index_count),
                   copy_of<glm::vec3>(view.positions, count),
                   copy_of<glm::vec3>(view.normals, count),
                   copy_of<glm::vec4>(view.tangents, count),
                   copy_of<glm::vec4>(view.colours, count),
                   {copy_of<glm::vec2>(view.texcoords[0], count), copy_of<glm::vec2>(view.texcoords[1], count)},
                   copy_of<Influences>(view.influences[0], count),
                   copy_of<Influences>(view.influences[1], count),
                   std::move(primitive.morph_targets)};
    std::ranges::transform(next.normals, next.normals.begin(), unit_direction);
    for (glm::vec4& tangent : next.tangents) {
        tangent = {unit_direction(tangent), tangent.w < 0 ? -1 : 1};
    }
    for (std::size_t vertex = 0; vertex < next.influences.size(); ++vertex) {
        order_weights(next, vertex);
    }
    if (std::ranges::all_of(next.extra_influences, [](const Influences& four) { return four.weights[0] == 0; })) {
        next.extra_influences = {};
    }
    carry_unseen(job, primitive, next);
    primitive = std::move(next);
}

SinewMaterial view_of(const Material& m) {
    return {0,
            m.name.c_str(),
            {m.base_colour.r, m.base_colour.g, m.base_colour.b, m.base_colour.a},
            m.metallic,
            m.roughness,
            {m.emissive.r, m.emissive.g, m.emissive.b},
            m.normal_scale,
            m.occlusion_strength,
            static_cast<std::uint32_t>(m.alpha_mode),
            m.alpha_cutoff,
            m.double_sided,
            m.unlit};
}

void assign(Material& material, const SinewMaterial& v) {
    Material next{text_of(v.name),
                  {vec3_of(v.base_colour), v.base_colour[3]},
                  v.metallic,
                  v.roughness,
                  vec3_of(v.emissive),
                  v.normal_scale,
                  v.occlusion_strength,
                  enum_of(v.alpha_mode, AlphaMode::blend, "alpha mode"),
                  v.alpha_cutoff,
                  v.double_sided,
                  v.unlit};
    next.transmission = material.transmission;
    next.kept = material.kept;
    for (const auto slot : material_textures) {
        next.*slot = material.*slot;
    }
    material = std::move(next);
}

SinewTexture view_of(const Texture& t) {
    return {0,
            t.image,
            static_cast<std::uint32_t>(t.texcoord_set),
            {static_cast<std::uint32_t>(t.wrap_u), static_cast<std::uint32_t>(t.wrap_v)},
            t.nearest,
            {t.offset.x, t.offset.y},
            t.rotation,
            {t.scale.x, t.scale.y}};
}

void assign(Texture& texture, const SinewTexture& v) {
    texture = {v.image,
               static_cast<int>(v.texcoord_set),
               enum_of(v.wrap[0], Wrap::mirror, "wrap mode"),
               enum_of(v.wrap[1], Wrap::mirror, "wrap mode"),
               v.nearest,
               {v.offset[0], v.offset[1]},
               v.rotation,
               {v.scale[0], v.scale[1]}};
}

SinewSkin view_of(const Skin& skin) {
    const bool whole = skin.inverse_binds.size() == skin.joints.size();
    return {0, skin.name.c_str(), count_of(skin.joints), skin.joints.data(),
            whole ? first_of(skin.inverse_binds) : nullptr};
}

void assign(Skin& skin, const SinewSkin& v) {
    skin = {text_of(v.name), copy_of<Index>(v.joints, v.joint_count),
            copy_of<glm::mat4>(v.inverse_binds, v.joint_count), skin.kept};
}

SinewClip view_of(const Clip& clip) {
    return {0, clip.name.c_str()};
}

void assign(Clip& clip, const SinewClip& view) {
    clip.name = text_of(view.name);
}

SinewTrack view_of(const Track& t) {
    return {0,
            t.node,
            static_cast<std::uint32_t>(t.property),
            static_cast<std::uint32_t>(t.interpolation),
            t.times.size(),
            t.times.data(),
            t.values.size(),
            t.values.data()};
}

void assign(Track& track, const SinewTrack& v) {
    track = {v.node, enum_of(v.property, Property::morph_weights, "property"),
             enum_of(v.interpolation, Interpolation::cubic, "interpolation"), copy_of<float>(v.times, v.key_count),
             copy_of<float>(v.values, v.value_count)};
}

/// A newer plugin's struct keeps its size, and the members that this host does not know.
template <typename View>
void hand_out(View* out, View view) {
    view.size = sized(out).size;
    *out = view;
}

// Each finds an item, in a scene that may or may not be const.
constexpr auto node_at = [](auto& scene, SinewIndex i) -> auto& {
    return item_at(scene.nodes, i, "node");
};
constexpr auto mesh_at = [](auto& scene, SinewIndex i) -> auto& {
    return item_at(scene.meshes, i, "mesh");
};
constexpr auto skin_at = [](auto& scene, SinewIndex i) -> auto& {
    return item_at(scene.skins, i, "skin");
};
constexpr auto clip_at = [](auto& scene, SinewIndex i) -> auto& {
    return item_at(scene.clips, i, "clip");
};
constexpr auto material_at = [](auto& scene, SinewIndex i) -> auto& {
    return item_at(scene.materials, i, "material");
};
constexpr auto primitive_at = [](auto& scene, SinewIndex mesh, SinewIndex i) -> auto& {
    return item_at(mesh_at(scene, mesh).primitives, i, "primitive");
};
constexpr auto track_at = [](auto& scene, SinewIndex clip, SinewIndex i) -> auto& {
    return item_at(clip_at(scene, clip).tracks, i, "track");
};
constexpr auto texture_at = [](auto& scene, SinewIndex material, std::uint32_t slot) -> auto& {
    return material_at(scene, material).*item_at(material_textures, static_cast<SinewIndex>(slot), "texture slot");
};

/// The pair of functions for the items that `find` finds by `Position`.
template <const auto& find, typename View, typename... Position>
struct Access {
    static bool get(SinewJob* job, Position... position, View* out) {
        return guarded(job, [&] { hand_out(out, view_of(find(job->scene, position...))); });
    }
    static bool set(SinewJob* job, Position... position, const View* view) {
        return guarded(job, [&] { assign(find(changeable_scene(*job), position...), sized(view)); });
    }
};

template <const auto& find, typename View, typename... Position, typename Get, typename Set>
void offer(Get& get, Set& set) {
    get = Access<find, View, Position...>::get;
    set = Access<find, View, Position...>::set;
}

bool set_primitive(SinewJob* job, SinewIndex mesh, SinewIndex index, const SinewPrimitive* view) {
    return guarded(job, [&] { assign(*job, primitive_at(changeable_scene(*job), mesh, index), sized(view)); });
}

bool get_image(SinewJob* job, SinewIndex index, SinewImage* out) {
    return guarded(job, [&] {
        const Image& image = item_at(job->scene.images, index, "image");
        const std::vector<std::uint8_t>& bytes = png_or_jpeg(*job, image);
        hand_out(out, {0, image.name.c_str(), bytes.size(), bytes.data()});
    });
}

bool get_morph_target(SinewJob* job, SinewIndex mesh, SinewIndex primitive, SinewIndex index, SinewMorphTarget* out) {
    return guarded(job, [&] {
        const MorphTarget& t = item_at(primitive_at(job->scene, mesh, primitive).morph_targets, index, "morph target");
        const std::uint32_t count = std::max({count_of(t.positions), count_of(t.normals), count_of(t.tangents)});
        hand_out(out, {0, job->scene.meshes[mesh].morph_names[index].c_str(),
                       count > 0 ? count : count_of(primitive_at(job->scene, mesh, primitive).positions),
                       first_of(t.positions), first_of(t.normals), first_of(t.tangents)});
    });
}

bool set_morph_target(SinewJob* job, SinewIndex mesh, SinewIndex primitive, SinewIndex index,
                      const SinewMorphTarget* given) {
    return guarded(job, [&] {
        Scene& scene = changeable_scene(*job);
        const SinewMorphTarget& v = sized(given);
        MorphTarget& target = item_at(primitive_at(scene, mesh, primitive).morph_targets, index, "morph target");
        target = {copy_of<glm::vec3>(v.positions, v.vertex_count), copy_of<glm::vec3>(v.normals, v.vertex_count),
                  copy_of<glm::vec3>(v.tangents, v.vertex_count), std::move(target.attributes)};
        scene.meshes[mesh].morph_names[index] = text_of(v.name);
    });
}

} // namespace

void offer_item_functions(SinewHost& host) {
    offer<node_at, SinewNode, SinewIndex>(host.get_node, host.set_node);
    offer<mesh_at, SinewMesh, SinewIndex>(host.get_mesh, host.set_mesh);
    host.get_primitive = Access<primitive_at, SinewPrimitive, SinewIndex, SinewIndex>::get;
    host.set_primitive = set_primitive;
    offer<material_at, SinewMaterial, SinewIndex>(host.get_material, host.set_material);
    offer<texture_at, SinewTexture, SinewIndex, std::uint32_t>(host.get_texture, host.set_texture);
    offer<skin_at, SinewSkin, SinewIndex>(host.get_skin, host.set_skin);
    offer<clip_at, SinewClip, SinewIndex>(host.get_clip, host.set_clip);
    offer<track_at, SinewTrack, SinewIndex, SinewIndex>(host.get_track, host.set_track);
    host.get_image = get_image;
    host.get_morph_target = get_morph_target;
    host.set_morph_target = set_morph_target;
}

} // namespace sinew::plugins
