// Props and garments on a rigged character. docs/cast.md shows their use, and docs/methods/dressing.md the method.
//
// Put garments on before the character gets its clips, so that these swing the cloth and keep the arms out of it. Give
// it props afterwards, since holding one edits the clips that it has. Both only add nodes after those that are there.
// After any `Error`, the character is as it was.
#pragma once

#include <sinew/scene.h>

namespace sinew {

/// A place on the body for a prop. Its space has the scene's units, whatever its joint's scale.
struct Socket {
    /// "right-hand", "left-hand", "head", "back", "left-hip", "right-hip", "mouth" or "saddle".
    std::string name{};
    std::string node_name{}; ///< Of the node that stands for it, such as "RightHandSocket".
    Index parent = none;     ///< The node that carries it.
    Transform local{};
};

/// The sockets that the body can have, found from its flesh. Where the scene has a socket's node already, that counts.
/// Throws `limit`.
[[nodiscard]] std::vector<Socket> find_sockets(const Scene& character);

/// Gives each socket an empty node, unless it has one. Throws `failed` where there is no skeleton.
void add_sockets(Scene& character);

struct PropOptions {
    /// A socket, or any node of the skeleton. Empty is the right hand, or the mouth of a creature without one.
    std::string socket{};
    glm::vec3 offset{0.0F}; ///< In the socket's space.
    glm::vec3 turn{0.0F};   ///< Degrees about the socket's X, then its Y, then its Z.
    float size = 1;

    bool operator==(const PropOptions&) const = default;
};

/// The transform of a prop's node. Setting it anew moves the prop in its socket, but not the fingers or the arm.
[[nodiscard]] Transform prop_transform(const PropOptions& options);

struct PropReport {
    Index node = none;    ///< It carries the prop's meshes, and its parent is the socket's node.
    std::string socket{}; ///< The one that was taken.
    Warnings warnings{};
};

/// Hangs the meshes of `prop`, as its default pose shows them, from a socket: its origin is at the socket, and its +Y
/// runs along the grip. In each clip, a hand closes round it, and the arm keeps it out of the body and the floor.
/// Throws `bad_argument` for a socket that the body lacks, listing those that it has, or for a prop without a mesh.
PropReport hold(Scene& character, const Scene& prop, const PropOptions& options = {});

struct Garment {
    Scene scene{};      ///< Modelled on the character's default pose, or on its bind pose.
    std::string name{}; ///< Leads its messages.
    /// From the garment's space to the character's. After `rig`, that is `RigReport::placement`.
    Transform placement{};
    bool springs = true;    ///< Gives a skirt or a cape chains of joints, which swing.
    bool hide_skin = false; ///< Removes the character's triangles that it covers.
};

struct GarmentReport {
    std::vector<Index> nodes{}; ///< Those of its meshes. No other node has the name of one.
    std::size_t spring_chains = 0;
    std::size_t shapes = 0; ///< The character's morph targets that it was given.
    std::size_t hidden_triangles = 0;
    Warnings warnings{}; ///< `WarningKind::unsure` where it does not sit on the body.
};

/// Binds each garment to the character's skin, from the character's own weights, as `transfer_weights` does. Throws
/// `bad_argument` for a character without a skin or a garment without a mesh, and `failed` for a garment that is far
/// from the body or at another scale.
std::vector<GarmentReport> wear(Scene& character, std::span<const Garment> garments);

/// The character's whole skeleton and skins with only the meshes of the nodes that have these names, and no clips.
[[nodiscard]] Scene garment_alone(const Scene& character, std::span<const std::string> node_names);

} // namespace sinew
