// Making any rigged character ready for an engine. docs/reference/finishing.md says what each engine wants.
#pragma once

#include <sinew/character.h>
#include <sinew/formats.h>

namespace sinew {

/// Arms level, or 45 degrees down. In both, limbs and fingers are straight, thumbs point half-way to the front,
/// and feet point ahead.
enum class RestPose { t, a };

/// Sinew's own are Mixamo's without the prefix.
enum class JointNames { mixamo, unreal, godot, vrm, sinew };

enum class Engine { godot, unity, unreal, web, vrm };

/// Each is left as it is unless it is set. Finishing a finished scene in the same way changes nothing.
struct FinishOptions {
    /// Turns the scene until the body faces +Z.
    bool face_front = false;
    /// Makes this a humanoid's default pose and its bind pose. In each clip, the joints move as before.
    std::optional<RestPose> rest{};
    /// Gives a humanoid the bones that engines look for, each below the one before, and sets `Node::role`.
    bool humanoid = false;
    /// Scales the scene to this height in its default pose, in metres.
    std::optional<float> height{};
    /// Moves the scene to stand on Y = 0, with its hips above the origin.
    bool centre = false;
    /// Tops the skeleton with a joint on the floor, which carries each clip's travel and turning.
    bool root = false;
    /// Renames a humanoid's joints.
    std::optional<JointNames> names{};
    /// Removes the weightless leaves that are named as a bone's end.
    bool drop_ends = false;
    /// Ends the name of each clip that loops with "-loop".
    bool mark_loops = false;
    /// The clips that are known to loop. The others are judged by their motion and their names.
    std::vector<std::string> loops{};
    /// Keys each clip at this rate, from 1 to 240, and stretches it to the nearest whole number of frames.
    std::optional<float> fps{};
    /// Keeps so many joints of each vertex, from 1 to 8.
    std::optional<int> influences{};
    /// Shrinks each image whose longer side has more pixels.
    std::optional<int> max_texture{};
    /// With `root`, the name that the root gets. Otherwise the skeleton's own keeps its name.
    std::string root_name{};
    /// With `humanoid`, suits Unity's mapper: all weighted joints go below the hips, and a required bone with no weight
    /// gets a slight one on one vertex.
    bool mecanim = false;
    /// Gives every node a positive, even scale, as VRM demands.
    bool even_scales = false;
    /// With `humanoid`, `rest` and `names`, gives every humanoid the same bones, parents and rest rotations: those of
    /// Unreal 5's mannequin for Unreal's names, and of Godot's SkeletonProfileHumanoid for any others.
    bool standard_skeleton = false;
    /// Keeps at most so many joints in the skins. The weights of those that matter least go to the joints above them.
    std::optional<int> keep_joints{};
    /// Makes one mesh with one skin and one material, whose textures are an atlas. What is see-through stays apart.
    bool merge = false;
    /// Ends with `remove_surface`.
    bool clips_only = false;

    bool operator==(const FinishOptions&) const = default;
};

struct FinishReport {
    float largest_loss = 0.0F; ///< The largest share of its weight that a vertex gave up to `influences`.
    Warnings warnings{};
    /// The furthest, in metres, that a clip has a vertex from where it had it, over a sample of both. The turn, the
    /// size and the place that were asked for do not count.
    float largest_shift = 0.0F;
};

/// Throws `failed` where the body does not suit an option, and `bad_argument` for a number out of range. After any
/// `Error`, `scene` is as it was. A `character` of this scene saves reading its body again, and is spent afterwards.
FinishReport finish(Scene& scene, const FinishOptions& options, const Character* character = nullptr);

/// What the engine wants, as far as it suits the scene: a wolf keeps its names and its pose. For `vrm`, an avatar stays
/// as it is, and any body but a humanoid throws `failed`.
[[nodiscard]] FinishOptions options_for(Engine engine, const Character& character);

/// What becomes of a humanoid's keys that slide a bone other than the hips. They suit only that body's lengths.
enum class SlidingKeys { drop, keep_if_they_show };

/// Leaves the skeleton and the clips, with no mesh, material or image. A humanoid's clips then fit any body with the
/// same standard skeleton. Throws `failed` for a scene that has neither a skin nor a clip.
Warnings remove_surface(Scene& scene, SlidingKeys sliding = SlidingKeys::drop);

/// Whether the clip keys morph targets or anything else that `remove_surface` would lose.
[[nodiscard]] bool needs_surface(const Clip& clip);

/// `v0` is VRM 0.x, which some programs still need.
enum class VrmVersion { v0, v1 };

/// Saves a scene that was finished for `Engine::vrm`, as `save` does, and adds its `body_springs`. `terms` are members
/// of VRM 1.0's `meta`, such as {"authors", "Ada"}; one that VRM lacks throws `bad_argument`. Nothing else is granted.
/// A new avatar is VRM 1.0 without a `version`. One that was read from VRM keeps its own, and another throws
/// `unsupported`.
Warnings save_avatar(const Scene& scene, const std::filesystem::path& path, std::span<const LicenceTerm> terms = {},
                     std::optional<VrmVersion> version = {});

/// The same into `bytes`.
Warnings save_avatar(const Scene& scene, std::vector<std::uint8_t>& bytes, const std::filesystem::path& name,
                     std::span<const LicenceTerm> terms = {}, std::optional<VrmVersion> version = {});

/// Keeps only these clips, in this order. Each is named as for `find_clip`, and this throws as that does.
void keep_clips(Scene& scene, std::span<const std::string> clips);

/// Throws as `find_clip` does, and `bad_argument` for a name that is empty or another clip's.
void rename_clip(Scene& scene, std::string_view clip, const std::string& name);

/// Removes triangles until `ratio` of them are left, or the surface would move by `max_error` of its mesh's size. What
/// remains keeps its weights, morph targets and seams. Returns the share that is left. Throws `bad_argument` for a
/// ratio outside 0 to 1, and `failed` for a scene without triangles.
float simplify(Scene& scene, float ratio, float max_error = 0.02F);

} // namespace sinew
