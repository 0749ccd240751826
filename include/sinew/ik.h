// Inverse kinematics on plain points, in any one space. Nothing here allocates or throws. Each result is a turn in that
// space, to put before a joint's present rotation.
#pragma once

#include <sinew/transform.h>

#include <span>

namespace sinew {

struct TwoBoneIk {
    glm::vec3 root{0.0F};
    glm::vec3 middle{0.0F};
    glm::vec3 end{0.0F};
    glm::vec3 goal{0.0F};
    /// The middle joint turns about this alone, and comes out bent in its positive sense, so a straight limb never
    /// folds the wrong way. The default is a knee's.
    glm::vec3 hinge{1.0F, 0.0F, 0.0F};
};

struct TwoBoneTurns {
    glm::quat upper{1.0F, 0.0F, 0.0F, 0.0F};
    glm::quat lower{1.0F, 0.0F, 0.0F, 0.0F}; ///< It includes the upper bone's.
};

/// Brings the end to the goal, or as near as the bones reach.
[[nodiscard]] TwoBoneTurns solve_two_bones(const TwoBoneIk& limb);

struct AimIk {
    glm::vec3 joint{0.0F};
    glm::vec3 forward{0.0F, 0.0F, 1.0F}; ///< Where it points now.
    glm::vec3 goal{0.0F};
    float limit = 3.1415927F; ///< The most that it may turn, in radians.
};

/// The least turn that points a joint at the goal.
[[nodiscard]] glm::quat solve_aim(const AimIk& aim);

struct ChainIk {
    glm::vec3 goal{0.0F};
    float tolerance = 1e-3F; ///< As a share of the chain's length.
    int iterations = 64;
};

/// Bends the chain through `points` so that the last one nears the goal, and returns the distance that is left. The
/// first point stays, and so do the bones' lengths. `turns` is empty, or receives one turn for each bone.
float solve_chain(const ChainIk& chain, std::span<glm::vec3> points, std::span<glm::quat> turns = {});

} // namespace sinew
