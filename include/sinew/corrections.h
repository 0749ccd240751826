// What a person changed about an automatic rig. Each correction holds places and names, and no vertex numbers, so it
// also suits a new export of the same sculpt. docs/reference/markers.md describes the marker file, which stores them.
#pragma once

#include <sinew/scene.h>

#include <optional>

namespace sinew {

/// Only the `body` counts for the fit. A `base` also stays behind when the character moves.
enum class PieceUse : std::uint8_t { body, prop, base, speck };

/// A piece is a connected part of the surface, and is known by a place on it.
struct PieceCorrection {
    glm::vec3 place{0.0F};
    PieceUse use = PieceUse::body;

    bool operator==(const PieceCorrection&) const = default;
};

enum class WeightChange {
    fix,      ///< The pieces at the places follow the joint alone.
    keep_off, ///< Neither the joint nor any below it moves those pieces.
    add,      ///< A stroke of a brush, which spreads along the surface from each place.
    remove,   ///< The same. What the joint loses goes to the joints around.
    smooth,   ///< The same, for all joints.
};

struct WeightCorrection {
    WeightChange change = WeightChange::fix;
    std::string joint{};
    std::vector<glm::vec3> places{};
    float radius = 0;   ///< Of a brush.
    float strength = 1; ///< Of a brush, from 0 to 1.

    bool operator==(const WeightCorrection&) const = default;
};

/// Places and directions are in the space of the markers.
struct Corrections {
    /// The body stands as nearly in this way as its symmetry allows.
    std::optional<glm::vec3> up{};
    std::optional<glm::vec3> front{};
    /// Takes the best guess where `rig` would refuse the mesh.
    bool accept = false;
    std::vector<PieceCorrection> pieces{}; ///< Of several for one piece, the last counts.
    /// The first joints of chains that a built-in template is not to have. Markers can add others in their place.
    std::vector<std::string> removed_chains{};
    std::vector<WeightCorrection> weights{}; ///< In the order in which they are made.

    bool operator==(const Corrections&) const = default;
};

/// A scene's triangles in its bind pose, with their seams closed.
struct WeldedSurface {
    std::vector<glm::vec3> points{};
    std::vector<std::array<std::uint32_t, 3>> triangles{};
    std::vector<std::uint32_t> piece_of{}; ///< For each point.
    /// For each vertex of the scene: by the nodes that have a mesh, and then by their primitives.
    std::vector<std::uint32_t> point_of{};
};

/// Throws `limit`.
[[nodiscard]] WeldedSurface welded_surface(const Scene& scene);

/// Changes the weights of a skinned scene, to whose bind pose `placement` takes the places. A correction that finds no
/// joint or no surface is left out with a warning. Throws `bad_argument` for a number out of range.
Warnings correct_weights(Scene& scene, std::span<const WeightCorrection> corrections, const Transform& placement = {});

} // namespace sinew
