// A humanoid's bones, as VRM, Godot, Unity and Unreal agree on them, and which nodes they are.
#pragma once

#include "body/body.h"

#include <sinew/finishing.h>

namespace sinew::finishing {

/// Every engine asks for the `required` bones. Godot's mapper also finds its way by those that are `expected`.
enum class Need { optional, expected, required };

struct HumanBone {
    std::string vrm{};    ///< As in `Node::role`. Godot's is the same, with a capital.
    std::string mixamo{}; ///< Without its prefix. It is also the role in a joint map.
    std::string unreal{};
    std::string parent{}; ///< By its VRM name.
    Need need = Need::optional;
    Index node = none;
};

inline constexpr std::string_view mixamo_prefix = "mixamorig:";

[[nodiscard]] std::string bone_name(const HumanBone& bone, JointNames family);

/// Mixamo's or Unreal's name for a joint of the "Spine" or the "Neck", counted from 0.
[[nodiscard]] std::string numbered_name(std::string_view part, std::size_t number, JointNames family);

/// Every bone, with the node that has its role or, in a scene without roles, its name in one family.
[[nodiscard]] std::vector<HumanBone> stated_bones(const Scene& scene);

/// As `read_body`, in the pose `model` if it is given. A skeleton with an engine's names is read by them, so that a
/// finished one is read as it was written.
[[nodiscard]] Body read_character(const Scene& scene, std::span<const Affine> model = {});

/// As `read_character`, and only once for each character.
[[nodiscard]] const Body& stated_body(const Character& character);

/// Whether it lies in its file with its tail well beyond its feet: an animal that flies or swims, and no person who
/// lies.
[[nodiscard]] bool trails_its_legs(const Body& body);

/// Whether it stands upright on two legs, and has two arms.
[[nodiscard]] bool is_humanoid(const Body& body);

/// Throws `failed` for any other body. `purpose` leads the message, as in "a T-pose".
void require_humanoid(const Body& body, std::string_view purpose);

/// Every bone, parents first, with its node or `none`. Roles and an engine's names hold, and `body` gives the rest.
[[nodiscard]] std::vector<HumanBone> human_bones(const Scene& scene, const Body& body);

/// The node of the bone with that VRM name, or `none`.
[[nodiscard]] Index node_of(const std::vector<HumanBone>& bones, std::string_view vrm);

/// The node of the nearest bone above `bone` that the body has.
[[nodiscard]] Index bone_above(const std::vector<HumanBone>& bones, const HumanBone& bone);

} // namespace sinew::finishing
