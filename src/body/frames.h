// A body in motion: its joints' places in one frame, and the clip that goes through such frames.
#pragma once

#include "body/body.h"

#include <span>

namespace sinew {

/// Where a joint is, and how it has turned since its body's pose. Both are in the body's space, not its parent's.
struct Placement {
    glm::quat turn = unturned;
    glm::vec3 position{0.0F};
};

/// The row of a placement's matrix that gives one coordinate.
template <int Axis>
[[nodiscard]] glm::vec4 row_of(const Placement& placement) {
    const glm::quat& turn = placement.turn;
    const glm::vec3 v(turn.x, turn.y, turn.z);
    constexpr int next = (Axis + 1) % 3;
    constexpr int last = (Axis + 2) % 3;
    glm::vec4 row(0, 0, 0, placement.position[Axis]);
    row[Axis] = 1 - 2 * (v[next] * v[next] + v[last] * v[last]);
    row[next] = 2 * (v[Axis] * v[next] - turn.w * v[last]);
    row[last] = 2 * (v[Axis] * v[last] + turn.w * v[next]);
    return row;
}

/// One placement a joint.
using Frame = std::vector<Placement>;

[[nodiscard]] Frame rest_frame(const Body& body);

/// The body's joints, with its scene's nodes at `model`, in the space of `model`.
[[nodiscard]] Frame frame_at(const Body& body, std::span<const Affine> model);

/// Places each joint at the end of its parent's bone, but for `Body::root`, which stays. A joint that is not `steered`
/// takes its parent's turn.
void follow_parents(const Body& body, const std::vector<bool>& steered, Frame& frame);

void shift(Frame& frame, const glm::vec3& offset);

/// Makes it its mirror image about X = 0.
void flip(Frame& frame);

/// Turns `joint` and all below it about that joint.
void turn_branch(const Body& body, Index joint, const glm::quat& turn, Frame& frame);

/// The point whose path is the body's travel: the mean of the legs' roots, or of the backbone of a body without legs.
[[nodiscard]] glm::vec3 centre(const Body& body, const Frame& frame);

/// Half-way between the roots of the hindmost legs or the first arms, and from the right one to the left. A body
/// without them has its pelvis or its chest stand in.
[[nodiscard]] glm::vec3 middle(const Body& body, const Frame& frame, ChainKind kind);
[[nodiscard]] glm::vec3 line_through(const Body& body, const Frame& frame, ChainKind kind);

/// The way up for the body, and the way that it faces.
[[nodiscard]] glm::vec3 body_up(const Body& body, const Frame& frame);
[[nodiscard]] glm::vec3 facing(const Body& body, const Frame& frame);

/// 0 for a body that is straight and alike on both sides, as in a T-pose. It adds leg lengths and radians.
[[nodiscard]] float posture_fault(const Body& body, const Frame& frame);

/// The length by which a body's motion is measured: its legs', or a share of its size where it has none.
[[nodiscard]] float stride_unit(const Body& body);

/// The path of the centre over the floor, from the origin, without its sway. It is all zero where the body stays put.
[[nodiscard]] std::vector<glm::vec3> travel(const Body& body, std::span<const Frame> frames, float rate);

/// Where the joint on the floor goes: along the body's path, turning as the body does but without its sway. Empty for
/// a body that stays put.
[[nodiscard]] std::vector<Transform> ground_path(const Body& body, std::span<const Frame> frames, float rate);

/// A clip through `frames`, which are evenly spread over `duration`, on `Body::stage`. Joints that are not `steered`,
/// and lead to none that is, get no keys. Travel and turning go to `Body::ground`, where there is one.
[[nodiscard]] Clip bake(const Scene& scene, const Body& body, const std::vector<bool>& steered,
                        std::span<const Frame> frames, float duration);

} // namespace sinew
