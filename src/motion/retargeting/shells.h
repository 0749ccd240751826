// The flesh of a person's trunk, head and legs as solids that limbs can be kept out of.
#pragma once

#include "body/hull.h"

namespace sinew::retargeting {

/// How far a point is inside, and the way out. The depth is 0 or less outside, and there says nothing more.
struct Depth {
    float depth = -std::numeric_limits<float>::infinity();
    glm::vec3 out{0.0F};
};

class Shell;

/// A shell in one frame.
struct PlacedShell {
    const Shell* shell = nullptr;
    glm::mat3 axes{1.0F};
    glm::vec3 centre{0.0F};
    float bound = 0;

    /// Whether a ball could reach it.
    [[nodiscard]] bool within_reach(const glm::vec3& point, float radius) const {
        return glm::dot(point - centre, point - centre) < (bound + radius) * (bound + radius);
    }
};

/// The flesh around one joint, as its distance from an axis at each height and bearing. That needs no closed surface,
/// and the way out is always sideways, as a limb would take it.
class Shell {
public:
    Shell(const Body& body, Index joint, const glm::vec3& axis, std::span<const glm::vec3> points);

    [[nodiscard]] Index joint() const { return joint_; }

    [[nodiscard]] PlacedShell in(const Frame& frame) const;

    /// `point` and the result are in the frame's space.
    [[nodiscard]] Depth depth(const PlacedShell& placed, const glm::vec3& point) const;

    /// Whether its depth is over 0.
    [[nodiscard]] bool holds(const PlacedShell& placed, const glm::vec3& point) const;

private:
    static constexpr int rings = 10;
    static constexpr int bearings = 20;

    [[nodiscard]] glm::vec2 cell(const glm::vec3& local) const;
    [[nodiscard]] float radius_at(int ring, int bearing) const;
    /// The squares of the least and the greatest radius that it has at the height of a point.
    [[nodiscard]] glm::vec2 limits_at(const glm::vec3& local) const;

    Index joint_;
    glm::quat axes_;         ///< Y is the axis.
    glm::vec3 offset_{0.0F}; ///< From the joint to the centre.
    float bottom_ = 0;
    float ring_height_ = 1;
    float bound_ = 0;
    std::vector<float> radii_;
    std::array<glm::vec2, rings + 1> limits_{}; ///< Below each ring, and above the last.
};

/// One for each joint of the trunk, the neck and the head, and for each thigh and shin.
[[nodiscard]] std::vector<Shell> make_shells(const Body& body, const Hull& samples);

/// The deepest of the shells at each of some points that lie close together. `depths` has one entry a point.
void find_deepest(std::span<const PlacedShell> shells, std::span<const glm::vec3> points, std::span<Depth> depths);

} // namespace sinew::retargeting
