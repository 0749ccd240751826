// A skeleton to be fitted, and what its shape says about its parts.
#pragma once

#include <sinew/scene.h>

namespace sinew::fitting {

/// Joints, each the parent of the next.
using Chain = std::vector<Index>;

struct TemplateJoint {
    std::string name{};
    Index parent = none;  ///< Always before this joint.
    glm::vec3 rest{0.0F}; ///< In shares of the height, with the midline at X = 0 and the floor at Y = 0.
    glm::quat axes{1.0F, 0.0F, 0.0F, 0.0F}; ///< At rest, in the same space.
    bool deforms = true;                    ///< Or else it only marks where a bone ends.
    bool spare = false;                     ///< An end that was added, for use where its parent has no other child.
    Index twin = none;
    Index aim = none; ///< The child that its bone points at.
};

/// A left arm or leg. The right one is made of its joints' twins.
struct Limb {
    Index anchor = none;          ///< The joint of the trunk from which it hangs.
    Chain collar{};               ///< The joints between the anchor and the shoulder or hip.
    Chain joints{};               ///< From the shoulder or hip to the tip.
    std::size_t end = 0;          ///< The position of the wrist or ankle in `joints`.
    std::vector<Chain> fingers{}; ///< The thumb first, and then across the hand.
};

struct Template {
    std::string name{}; ///< Empty for a user's own, which keeps even the joints that the mesh has no part for.
    std::vector<TemplateJoint> joints{};
    std::vector<Limb> legs{}; ///< They reach the floor. From back to front.
    std::vector<Limb> arms{};
    Chain trunk{};       ///< From the rear or lowest anchor to the other end. Neighbours are joined, either way round.
    Chain head{};        ///< What follows the trunk's last joint. May be empty.
    Chain tail{};        ///< What follows its first joint. May be empty.
    bool upright = true; ///< Whether the trunk is nearer to vertical than to level.

    [[nodiscard]] const glm::vec3& rest(Index joint) const { return joints[joint].rest; }
    [[nodiscard]] Index find(std::string_view joint) const;

    /// For each joint of a chain, its distance from the first along the bones.
    [[nodiscard]] std::vector<float> distances(const Chain& chain) const;
};

[[nodiscard]] std::vector<Template> builtin_templates();

/// Throws `bad_argument` where the scene has no skeleton that can be fitted.
[[nodiscard]] Template template_from(const Scene& skeleton);

/// Finds the twins, the limbs and the trunk of joints that have a name, a parent and a rest position.
void find_anatomy(Template& shape);

} // namespace sinew::fitting
