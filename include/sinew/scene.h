// The data that every other module reads and writes. Its conventions are glTF's: right-handed, +Y up, a character
// faces +Z with its left hand at +X, metres, counter-clockwise front faces, texture origin top left, linear colour.
#pragma once

#include <sinew/error.h>
#include <sinew/image.h>
#include <sinew/transform.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// A position in one of a scene's arrays, or `none`.
using Index = std::int32_t;
inline constexpr Index none = -1;

/// Four of a vertex's joints, as positions in `Skin::joints`, strongest first. An unused slot is joint 0, weight 0.
struct Influences {
    std::array<std::uint16_t, 4> joints{};
    glm::vec4 weights{0.0F};

    bool operator==(const Influences&) const = default;
};

/// A vertex array that Sinew carries from glTF to glTF and does not use.
struct VertexAttribute {
    std::string name{};          ///< Such as "TEXCOORD_2", "COLOR_1" or "_TEMPERATURE".
    int width = 1;               ///< 1 to 4.
    std::vector<float> values{}; ///< `width` a vertex.
};

/// Offsets from a primitive's vertices. Each array is empty or has one entry a vertex.
struct MorphTarget {
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec3> tangents{};
    std::vector<VertexAttribute> attributes{}; ///< Offsets of any other array, such as "TEXCOORD_0".
};

enum class Topology { triangles, lines, points };

/// Indexed geometry with one material. Each vertex array but `positions` is empty or has one entry a vertex.
struct Primitive {
    Topology topology = Topology::triangles;
    Index material = none;
    std::vector<std::uint32_t> indices{}; ///< Three a triangle, two a line, one a point.
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};  ///< Unit length. `load` makes them for triangles that have none.
    std::vector<glm::vec4> tangents{}; ///< Unit length; the bitangent is `cross(normal, tangent) * w`.
    std::vector<glm::vec4> colours{};
    std::array<std::vector<glm::vec2>, 2> texcoords{};
    std::vector<Influences> influences{};       ///< The strongest four. With the next array, they sum to 1.
    std::vector<Influences> extra_influences{}; ///< The fifth to the eighth; empty where no vertex has so many.
    std::vector<MorphTarget> morph_targets{};   ///< One for each of `Mesh::morph_names`.
    std::vector<VertexAttribute> attributes{};
    Kept kept{};
};

struct Mesh {
    std::string name{};
    std::vector<Primitive> primitives{};
    std::vector<std::string> morph_names{};
    Kept kept{};
};

enum class Wrap { repeat, clamp, mirror };

/// An image as a material samples it. Texture coordinates are scaled, rotated, then offset.
struct Texture {
    Index image = none;
    int texcoord_set = 0;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false; ///< Magnifies without blurring, for pixel art and palettes.
    glm::vec2 offset{0.0F};
    float rotation = 0.0F; ///< Radians, as in KHR_texture_transform.
    glm::vec2 scale{1.0F};

    bool operator==(const Texture&) const = default;
};

enum class AlphaMode { opaque, mask, blend };

/// glTF's metallic-roughness material. Each texture multiplies its factor. The default is a matt white.
struct Material {
    std::string name{};
    glm::vec4 base_colour{1.0F};
    float metallic = 0.0F;
    float roughness = 0.6F;
    glm::vec3 emissive{0.0F}; ///< May exceed 1.
    float normal_scale = 1.0F;
    float occlusion_strength = 1.0F;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;
    Texture base_colour_texture{};        ///< sRGB, with alpha.
    Texture metallic_roughness_texture{}; ///< Roughness in green, metallic in blue.
    Texture normal_texture{};             ///< Tangent space, green up.
    Texture occlusion_texture{};          ///< In red.
    Texture emissive_texture{};           ///< sRGB.
    float transmission = 0.0F;            ///< The share of light that passes through, as through glass.
    Kept kept{};
};

/// Every texture of a material, for code that treats them alike.
inline constexpr std::array material_textures{&Material::base_colour_texture, &Material::metallic_roughness_texture,
                                              &Material::normal_texture, &Material::occlusion_texture,
                                              &Material::emissive_texture};

struct Node {
    std::string name{};
    Index parent = none; ///< Always before this node.
    Transform local{};   ///< The default pose.
    Index mesh = none;
    Index skin = none; ///< With a skin, the joints alone place the mesh, and each of its primitives has influences.
    std::vector<float> morph_weights{}; ///< The default pose: one for each of the mesh's morph targets.
    /// The humanoid bone that the file declares this node to be, by its name in VRM 1.0, such as "leftUpperArm".
    std::string role{};
    Kept kept{};
};

/// The nodes that deform a mesh. A file with a skeleton and no mesh has a skin that no node uses.
struct Skin {
    std::string name{};
    std::vector<Index> joints{};            ///< Nodes, each at most once.
    std::vector<glm::mat4> inverse_binds{}; ///< One a joint: from the mesh's space to the joint's, in the bind pose.
    Kept kept{};
};

enum class Property { translation, rotation, scale, morph_weights };
enum class Interpolation { step, linear, cubic };

/// The keys of one property of one node.
struct Track {
    Index node = none;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times{}; ///< Seconds: at least one, from 0 on, strictly rising.
    /// For each key 3 floats, 4 for a rotation (x, y, z, w), or one for each morph target. A cubic key holds three
    /// such values, as in glTF: in-tangent, value, out-tangent.
    std::vector<float> values{};
};

/// A moment of a clip that a game reacts to, as with a sound.
struct ClipEvent {
    std::string name{}; ///< Such as "footfall" or "blow".
    float time = 0.0F;  ///< Seconds, as a key's.
    std::string part{}; ///< Of the body, such as "left leg". May be empty.

    bool operator==(const ClipEvent&) const = default;
};

/// How a clip is meant to be played with others.
enum class Layering {
    whole,    ///< Alone. A joint without keys holds its default pose.
    partial,  ///< Over another clip, which moves the joints that have no keys here.
    additive, ///< Added to another clip, by how it differs from its first pose, which is also the default pose.
};

struct Clip {
    std::string name{};
    std::vector<Track> tracks{}; ///< At most one for each node and property.
    Kept kept{};
    std::vector<ClipEvent> events{};
    Layering layering = Layering::whole;
};

struct Scene {
    std::vector<Node> nodes{}; ///< Parents first.
    std::vector<Mesh> meshes{};
    std::vector<Material> materials{};
    std::vector<Image> images{};
    std::vector<Skin> skins{};
    std::vector<Clip> clips{};
    std::string copyright{}; ///< The author's credit, kept by the formats that have a place for it.
    Warnings warnings{};     ///< What `load` left out or guessed.
    std::string name{};
    std::vector<std::string> sources{}; ///< The files on disk that `load` used, as UTF-8 paths, the model first.
    Kept kept{};
};

/// Throws `bad_input` unless the scene keeps every rule above and its numbers are finite. `load` and `save` call it;
/// all other functions trust the scene that they are given.
void validate(const Scene& scene);

/// The first node of that name, or `none`.
[[nodiscard]] Index find_node(const Scene& scene, std::string_view name);

/// The clip of that name, or else at that index, or else the only one that matches but for letter case and an
/// `Armature|` prefix. Throws `bad_argument`, listing the clips, where there is none.
[[nodiscard]] Index find_clip(const Scene& scene, std::string_view name_or_index);

/// The time of a clip's last key, in seconds.
[[nodiscard]] float duration(const Clip& clip);

/// The nodes that are joints of some skin, parents first. In a scene with neither skin nor mesh, every node.
[[nodiscard]] std::vector<Index> joint_nodes(const Scene& scene);

/// One joint's pull on a vertex.
struct JointWeight {
    std::uint16_t joint = 0;
    float weight = 0.0F;
};

/// Gives a vertex the `limit` (1 to 8) strongest of `weights`, scaled to sum to 1, and returns the share of the weight
/// that was dropped. Repeats of a joint are added up, and `weights` is reordered. With no positive weight the vertex
/// follows joint 0. The primitive's influence arrays grow as needed.
float set_influences(Primitive& primitive, std::size_t vertex, std::span<JointWeight> weights, int limit = 8);

/// Keeps the `limit` (1 to 8) strongest influences of every vertex. Returns the largest share that any vertex lost.
float limit_influences(Scene& scene, int limit);

/// Reorders triangles and vertices for a GPU's vertex cache, merges equal vertices and drops unused ones.
void optimize_vertex_order(Scene& scene);

/// Mirrors Z in vertices, nodes, inverse binds and clips and reverses the winding, for a left-handed Direct3D program.
/// Doing it twice gives the scene back.
[[nodiscard]] Scene left_handed(Scene scene);

/// Rotates the whole scene about the origin, by turning its root nodes and their keys.
void rotate(Scene& scene, const glm::quat& rotation);

/// Multiplies every length in the scene by `factor`, which must be positive. No node's scale changes.
void rescale(Scene& scene, float factor);

} // namespace sinew
