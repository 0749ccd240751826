#include "motion/gaits/gaits.h"

#include <sinew/animation.h>

namespace sinew::motions {
namespace {

struct StandInJoint {
    std::string_view name;
    std::string_view parent; ///< Empty for the joint before it.
    glm::vec3 place;
};

/// In metres. Those on the left are on the right too.
// clang-format off
constexpr auto stand_in_joints = std::to_array<StandInJoint>({
    {"Hips", "", {0, 1.05F, -0.5F}}, {"Spine", "", {0, 1.05F, -0.15F}}, {"Spine1", "", {0, 1.05F, 0.2F}},
    {"Spine2", "", {0, 1.05F, 0.5F}}, {"Neck", "", {0, 1.15F, 0.65F}}, {"Neck1", "", {0, 1.3F, 0.8F}},
    {"Head", "", {0, 1.45F, 0.95F}}, {"Head_End", "", {0, 1.42F, 1.35F}},
    {"Jaw", "Head", {0, 1.37F, 1}}, {"Jaw_End", "", {0, 1.34F, 1.32F}},
    {"Tail", "Hips", {0, 1.05F, -0.65F}}, {"Tail1", "", {0, 1.02F, -0.9F}}, {"Tail2", "", {0, 0.98F, -1.15F}},
    {"Tail3", "", {0, 0.94F, -1.4F}}, {"Tail_End", "", {0, 0.9F, -1.65F}},
    {"FrontUpLeg", "Spine2", {0.16F, 0.95F, 0.5F}}, {"FrontLeg", "", {0.16F, 0.6F, 0.42F}},
    {"FrontFoot", "", {0.16F, 0.24F, 0.47F}}, {"FrontToeBase", "", {0.16F, 0.04F, 0.5F}},
    {"FrontToe_End", "", {0.16F, 0, 0.6F}},
    {"HindUpLeg", "Hips", {0.16F, 0.98F, -0.5F}}, {"HindLeg", "", {0.16F, 0.64F, -0.38F}},
    {"HindFoot", "", {0.16F, 0.36F, -0.62F}}, {"HindToeBase", "", {0.16F, 0.04F, -0.56F}},
    {"HindToe_End", "", {0.16F, 0, -0.46F}},
    {"Wing1", "Spine2", {0.12F, 1.18F, 0.4F}}, {"Wing2", "", {0.55F, 1.2F, 0.4F}}, {"Wing3", "", {1, 1.2F, 0.42F}},
    {"Wing4", "", {1.4F, 1.2F, 0.38F}}, {"Wing_End", "", {1.8F, 1.18F, 0.3F}},
});
// clang-format on

} // namespace

Scene stand_in() {
    Scene scene{.skins = {{.name = "Beast"}}};
    std::vector<glm::vec3> places;
    for (const std::string_view side : {"", "Left", "Right"}) {
        for (const StandInJoint& joint : stand_in_joints) {
            if (side.empty() != (joint.place.x == 0)) {
                continue;
            }
            const Index index = std::ssize(scene.nodes);
            const Index parent = joint.parent.empty() ? index - 1 : find_node(scene, joint.parent);
            places.push_back(joint.place * glm::vec3(side == "Right" ? -1 : 1, 1, 1));
            scene.nodes.push_back(
                {.name = std::string(side).append(joint.name),
                 .parent = parent,
                 .local = {.translation = places.back() - (index > 0 ? places[parent] : glm::vec3(0))}});
            scene.skins[0].joints.push_back(index);
            scene.skins[0].inverse_binds.push_back(to_matrix(Transform{.translation = -places.back()}));
        }
    }
    return scene;
}

} // namespace sinew::motions
