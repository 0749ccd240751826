// A humanoid's bones, as VRM, Godot, Unity and Unreal agree on them.
#pragma once

#include "rigging/body/body.h"

namespace sinew::finishing {

struct HumanBone {
    std::string vrm{};    ///< As in `Node::role`. Godot's is the same, with a capital.
    std::string mixamo{}; ///< Without its prefix. It is also the role in a joint map.
    std::string unreal{};
    std::string parent{}; ///< By its VRM name.
    bool required = false;
    Index node = none;
};

/// Whether it stands upright on two legs, and has two arms.
[[nodiscard]] bool is_humanoid(const rigging::Body& body);

/// Throws `failed` for any other body. `purpose` leads the message, as in "a T-pose".
[[nodiscard]] rigging::Body read_humanoid(const Scene& scene, std::string_view purpose);

/// Every bone, parents first, with its node or `none`. Where the scene's nodes have roles, those hold.
[[nodiscard]] std::vector<HumanBone> human_bones(const Scene& scene, const rigging::Body& body);

/// The node of the bone with that VRM name, or `none`.
[[nodiscard]] Index node_of(const std::vector<HumanBone>& bones, std::string_view vrm);

/// Adds the required bones that are missing, hangs each bone from the one before, and sets the roles.
void complete_humanoid(Scene& scene, Warnings& warnings);

} // namespace sinew::finishing
