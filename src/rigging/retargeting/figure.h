// A skeleton whose parts are known, in the most neutral pose that its scene has, upright and facing +Z.
#pragma once

#include "anatomy.h"

namespace sinew::retargeting {

/// What a joint map says about one of the two skeletons.
struct Overrides {
    std::vector<std::pair<std::string, Index>> roles{}; ///< Each role's node, or `none`.
    std::vector<Index> others{};                        ///< Nodes that are paired without a role.
};

struct Figure {
    Skeleton skeleton{};
    Anatomy anatomy{};
    /// Whether the pose is one to measure from: straight, and alike on both sides.
    bool neutral = false;
    /// Whether it is also the scene's default pose, with +Y up. Heights are then the scene's own.
    bool stands_in_scene = false;
    /// Where the scene's default pose has the body, at height 0, and which way it faces.
    glm::vec3 home{0.0F};
    glm::quat heading = unturned;

    Index pelvis = none;  ///< Where the legs fork.
    float leg_length = 0; ///< From hip to ankle, through the knee.

    [[nodiscard]] const Limb& limb(std::size_t i) const { return anatomy.limbs[i]; }
    /// The limbs from this one on stand on the floor.
    [[nodiscard]] std::size_t first_leg() const { return anatomy.quadruped ? left_arm : left_leg; }
};

/// `clip`, where given, supplies a pose if the scene has no good one. Throws `failed`, with `owner` ("the motion") and
/// what it lacks.
[[nodiscard]] Figure make_figure(const Scene& scene, const Clip* clip, const Overrides& overrides,
                                 std::string_view owner);

/// Where a joint is, and how it has turned since its figure's pose.
struct Placement {
    glm::quat turn = unturned;
    glm::vec3 position{0.0F};
};

/// One placement a joint.
using Frame = std::vector<Placement>;

[[nodiscard]] Frame rest_frame(const Figure& figure);

/// The figure's joints, with its scene's nodes at `model`.
[[nodiscard]] Frame frame_at(const Figure& figure, std::span<const Affine> model);

/// Half-way between the roots of a pair of limbs, and from the right one to the left.
[[nodiscard]] glm::vec3 middle(const Figure& figure, const Frame& frame, std::size_t left_limb);
[[nodiscard]] glm::vec3 line_through(const Figure& figure, const Frame& frame, std::size_t left_limb);

/// The point whose path is the body's travel: the mean of the legs' roots.
[[nodiscard]] glm::vec3 centre(const Figure& figure, const Frame& frame);

/// The way up for the body, from its feet to its shoulders.
[[nodiscard]] glm::vec3 body_up(const Figure& figure, const Frame& frame);

/// 0 for a body that is straight and alike on both sides, as in a T-pose. It adds leg lengths and radians.
[[nodiscard]] float posture_fault(const Figure& figure, const Frame& frame);

/// The fault up to which a pose is neutral. Sculpted bodies and measured skeletons are a little uneven.
inline constexpr float most_neutral_fault = 0.16F;

void shift(Frame& frame, const glm::vec3& offset);

} // namespace sinew::retargeting
