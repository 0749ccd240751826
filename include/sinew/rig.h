// Fitting a skeleton to a bare mesh. docs/methods/fitting.md gives the method.
#pragma once

#include <sinew/bind.h>
#include <sinew/corrections.h>

#include <filesystem>
#include <optional>

namespace sinew {

/// Where a joint lies, in the space of the scene that `rig` is given: before it is turned, scaled or moved.
struct Marker {
    std::string joint{};
    glm::vec3 position{0.0F};

    bool operator==(const Marker&) const = default;
};

struct RigOptions {
    /// One of `rig_templates()`. Empty takes the one that fits best, and "free" also takes what is no creature.
    std::string template_name{};
    /// A scene whose skeleton is fitted instead of a built-in template. It keeps its names.
    const Scene* template_skeleton = nullptr;
    /// Joints that are pinned. The others are fitted around them. A chain that they name is added where none was found.
    std::vector<Marker> markers{};
    /// Scales the character about the origin to this height, in metres.
    std::optional<float> height{};
    /// Moves the character to stand on Y = 0, with its root joint above the origin.
    bool centre = false;
    Progress progress{};
    /// Pieces of the mesh that each follow one joint.
    std::vector<Attachment> attach{};
    /// Whether the scene's +Y is known to be up, whatever the shape suggests.
    bool upright = false;
    Corrections corrections{};
    /// Leaves a limb that is fused to the body, or to another limb, as it is. Otherwise it is parted, and the
    /// primitives there gain vertices, which come before their own.
    bool keep_fused = false;
};

/// How far one fitted chain can be trusted.
struct ChainVerdict {
    std::string chain{};  ///< Such as "left wing".
    std::string joint{};  ///< Its first.
    float confidence = 0; ///< From 0 to 1. The share of its skin that is expected to be rightly its own.
    bool doubted = false; ///< Whether a warning names it.
};

struct RigReport {
    /// The built-in template that was fitted, or empty for `RigOptions::template_skeleton`.
    std::string template_name{};
    /// Every joint, parents first. Given back with the same unrigged scene, they make the same skeleton.
    std::vector<Marker> markers{};
    /// For each marker, its twin on the body's other side, or `none` for a joint on the midline.
    std::vector<Index> twins{};
    /// From the markers' space to that of the rigged scene.
    Transform placement{};
    /// The X of the plane between the character's left and right, in the rigged scene.
    float mirror_x = 0.0F;
    /// Each doubt, as `WarningKind::unsure`, and what `bind` had to guess.
    Warnings warnings{};
    std::vector<ChainVerdict> chains{};
    /// What each vertex was taken for, in the order of `WeldedSurface::point_of`.
    std::vector<PieceUse> uses{};
};

/// The names of the built-in templates, such as "humanoid", "quadruped" and "bird". The last is "free".
[[nodiscard]] std::vector<std::string> rig_templates();

/// Fits a skeleton to the surface (in its bind pose, if it has a skin), turns the scene about the origin until it is
/// upright and faces +Z, and calls `bind`, which replaces any skin. Throws `failed` where no template fits, and
/// `bad_argument` for an unknown template or marker. After any `Error`, `scene` is as it was.
/// The scene's clips move to the new skeleton.
RigReport rig(Scene& scene, const RigOptions& options = {});

/// The markers of the best fit, even for a surface that `rig` refuses as no creature. Otherwise it throws as `rig`
/// does.
[[nodiscard]] std::vector<Marker> guess_markers(const Scene& scene, const RigOptions& options = {});

/// The options that a marker file sets.
struct MarkerFile : RigOptions {
    Warnings warnings{}; ///< One for each unknown member.
};

/// Reads a marker file of this or any earlier release: the markers, the template's name, the height and the
/// corrections. Throws `bad_input`, or `unsupported` for a later version.
[[nodiscard]] MarkerFile load_marker_file(const std::filesystem::path& path);

/// Writes those members, in the earliest version that holds them. `load_marker_file` gives back the same numbers.
void save_marker_file(const RigOptions& options, const std::filesystem::path& path);

/// The same for the markers alone.
[[nodiscard]] std::vector<Marker> load_markers(const std::filesystem::path& path);

} // namespace sinew
