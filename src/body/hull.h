// A few of a character's vertices that stand for a part of its surface when asking how far it reaches.
#pragma once

#include "body/frames.h"

#include <sinew/character.h>

namespace sinew {

struct HullPoint {
    glm::vec3 position{0.0F}; ///< In the body's pose.
    std::array<Index, 4> joints{};
    glm::vec4 weights{0.0F};
};

using Hull = std::vector<HullPoint>;

/// For each joint, the outermost of the vertices that follow it most. Specks are left out.
[[nodiscard]] std::vector<Hull> joint_hulls(const Scene& scene, const Body& body);
[[nodiscard]] const std::vector<Hull>& joint_hulls(const Character& character);

/// The sole and the rest of the foot. Without flesh, the heel and the ball of the skeleton.
[[nodiscard]] Hull foot_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& leg);

/// The hand, without the far parts of what it holds.
[[nodiscard]] Hull hand_hull(const Body& body, const std::vector<Hull>& hulls, const Limb& arm);

/// The flesh of one chain's own joints.
[[nodiscard]] Hull chain_hull(const std::vector<Hull>& hulls, const Chain& chain);

[[nodiscard]] glm::vec3 place(const Body& body, const HullPoint& point, const Frame& frame);

/// The height of the lowest point in `frame`; infinite for an empty hull.
[[nodiscard]] float lowest_point(const Body& body, const Hull& hull, const Frame& frame);

/// A hull that is laid out to be placed in many frames.
class PreparedHull {
public:
    static constexpr std::size_t lanes = 8;

    /// One joint's part in a block of so many points.
    struct Pull {
        std::array<std::array<float, lanes>, 4> offsets{}; ///< X, Y and Z from the joint, and 1, times their weights.
        std::size_t joint = 0;                             ///< A position in `joints_`.
    };

    PreparedHull() = default;
    PreparedHull(const Body& body, const Hull& hull);

    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// The height of the lowest point in `frame`, or `ceiling` where none is below that. A low one saves time.
    [[nodiscard]] float lowest(const Frame& frame, float ceiling = std::numeric_limits<float>::infinity()) const;

    /// Each point's place in `frame`.
    [[nodiscard]] std::vector<glm::vec3> places(const Frame& frame) const;

private:
    static constexpr std::size_t group_blocks = 8;
    using Coordinates = std::array<float, group_blocks * lanes>;

    /// The box, from one joint, around the points of one group that it has a part in.
    struct Extent {
        glm::vec3 centre{0.0F};
        glm::vec3 half{0.0F};
        std::size_t joint = 0; ///< A position in `joints_`.
    };

    void bound_group(std::size_t first_block);

    /// For each of `joints_`, the row of its matrix that gives one coordinate.
    template <int Axis>
    [[nodiscard]] std::vector<glm::vec4> rows_in(const Frame& frame) const;
    /// Writes that coordinate of a group's points, and returns the least.
    float coordinates(std::size_t group, std::span<const glm::vec4> rows, Coordinates& out) const;

    std::size_t size_ = 0;
    std::size_t blocks_ = 0;
    Joints joints_;
    std::vector<Pull> pulls_;
    std::vector<std::size_t> first_pulls_{0}; ///< Of each block, and past the last.
    std::vector<Extent> extents_;
    std::vector<std::size_t> first_extents_{0}; ///< Of each group, and past the last.
};

/// From the ankle to the ball of the foot, in the body's pose.
[[nodiscard]] glm::vec3 ankle_to_ball(const Body& body, const Limb& leg);

} // namespace sinew
