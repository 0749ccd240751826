// Joints that swing after what carries them: tails, ears, hair and cloth. docs/methods/springs.md has the method.
#pragma once

#include <sinew/animation.h>
#include <sinew/character.h>

#include <optional>

namespace sinew {

/// A capsule that moves with a node, or a sphere where its ends are the same.
struct SpringCollider {
    Index node = none;
    glm::vec3 start{0.0F}; ///< Both ends are in the node's space.
    glm::vec3 end{0.0F};
    float radius = 0;
};

/// A bone whose tip is a small mass. Radii and accelerations are in the scene's units, whatever its node's scale.
struct SpringJoint {
    Index node = none;
    glm::vec3 tip{0.0F}; ///< In the node's space.
    float stiffness = 0; ///< The acceleration that pulls the tip along the direction that the pose gives the bone.
    /// At 0 that direction turns with the bones above as they swing, so a long chain cracks like a whip. At 1 it does
    /// not.
    float poise = 0;
    glm::vec3 gravity{0.0F}; ///< An acceleration in the scene's space.
    /// Whether the default pose shows the bone as gravity has it already, so that only a tilt makes it sag.
    bool hanging = false;
    float damping = 0;   ///< The rate, in 1/s, at which the tip's speed falls to the one that the pose gives it.
    float drag = 0;      ///< The rate at which it falls to nothing, as in air.
    float radius = 0;    ///< Of the tip, against the colliders and the floor.
    Index centre = none; ///< A node whose own motion makes nothing swing.
    std::vector<SpringCollider> colliders{};
};

struct Springs {
    std::vector<SpringJoint> joints{}; ///< In any order. Of several for one node, the first counts.
    std::optional<float> floor{};      ///< Its height.
};

/// The spring bones that the scene's VRM 0.x or 1.0 file declares, or none. Throws `bad_input` or `limit`.
[[nodiscard]] Springs vrm_springs(const Scene& scene);

/// Springs for the tails, ears and loose chains of the scene's skeleton, which collide with its flesh and its floor.
/// `retarget` bakes these. Throws `limit`.
[[nodiscard]] Springs body_springs(const Character& character);

/// The swing of one character. The scene must outlive it, and keep its nodes.
class SpringSolver {
public:
    /// Throws `bad_argument` for a node that the scene lacks.
    SpringSolver(const Scene& scene, Springs springs);

    /// Lets `seconds` pass, and turns the springs' joints in `pose`, which is freshly sampled. `placement` puts the
    /// scene in the world. A step of 0 carries the swing over to the new pose, as a cut or a teleport needs. Any step
    /// is stable; 1/60 s is accurate. It allocates nothing, and returns whether anything still swings.
    bool advance(float seconds, Pose& pose, const Affine& placement = {});

    /// The next step starts from its pose, at rest.
    void reset() { started_ = false; }

    /// With one joint for each node, parents first.
    [[nodiscard]] const Springs& springs() const { return springs_; }

private:
    struct Tip {
        glm::vec3 support{0.0F};  ///< What holds a hanging bone against gravity, in its node's space.
        glm::vec3 posed{0.0F};    ///< Where this step's pose has it, in the world.
        glm::vec3 pointing{0.0F}; ///< Likewise.
        // From the last step, in the centre's space.
        glm::vec3 was_posed{0.0F};
        glm::vec3 position{0.0F};
        glm::vec3 velocity{0.0F};
    };

    bool swing_joint(const SpringJoint& joint, Tip& tip, float seconds, Transform& local);

    const Scene* scene_;
    Springs springs_;
    std::vector<Tip> tips_;
    std::vector<Index> moved_; ///< The springs' nodes and all below them.
    std::vector<Affine> model_;
    bool started_ = false;
};

} // namespace sinew
