// All that a scene's face can do, as one list of expressions. Each moves shapes or turns joints.
#pragma once

#include "geometry/rotations.h"

#include <sinew/scene.h>

namespace sinew::faces {

/// A gaze is played as four expressions: lookUp, lookDown, lookLeft and lookRight. This angle gives one a weight of 1.
/// It is also as far as eyes turn that state no range of their own: people look further by turning the head.
inline constexpr float full_gaze = 30 * degree;

/// In the order in which they turn an eye: pitch, and then yaw.
inline constexpr std::array<std::string_view, 4> gaze_meanings{"lookUp", "lookDown", "lookLeft", "lookRight"};

struct ShapeBind {
    Index node = none;
    std::size_t shape = 0;
    float weight = 1;
};

/// The axis and the pivot are in the space of the node's parent.
struct JointTurn {
    Index node = none;
    glm::vec3 axis{0.0F};
    float angle = 0; ///< Radians for a weight of 1.
    float most = 1;  ///< The weight beyond which it turns no further.
    glm::vec3 pivot{0.0F};
};

/// What one of a VRM's expressions does to others while it shows.
enum class Override { leave, blend, block };

struct FaceControl {
    std::string name{};            ///< As the file has it.
    std::string meaning{};         ///< As the vocabularies have it. Empty where they do not.
    std::string_view vocabulary{}; ///< Such as "ARKit".
    std::vector<ShapeBind> shapes{};
    std::vector<JointTurn> turns{};
    Index channel = none;  ///< The node that holds its weight in a VRM Animation.
    bool declared = false; ///< By a VRM, which makes it of shapes that may each be a control too.
    bool spare = false;    ///< Played only where no shape will do, as a jaw or a lid is.
    // The shapes get the lesser of the weight and `most`, times `gain`.
    float most = 1;
    float gain = 1;
    bool binary = false;
    std::array<Override, 3> overrides{}; ///< Of the mouth, of blinking and of the gaze.
};

/// Of those that have one meaning, the first is played.
using Face = std::vector<FaceControl>;

/// Nodes. Each may be `none`.
struct FaceJoints {
    Index head = none;
    std::array<Index, 2> eyes{none, none}; ///< The left one first.
    Index jaw = none;
    glm::quat axes = unturned; ///< From a head that faces +Z to the one in the scene's default pose.
};

/// How far an eye follows a gaze, as VRM states it: `angle` gives `output`, and a larger one no more.
struct GazeRange {
    float angle = full_gaze;
    float output = full_gaze; ///< Radians for an eye, or a weight.
};

/// What a VRM says of its face.
struct DeclaredFace {
    std::vector<FaceControl> expressions{};
    std::array<GazeRange, 4> gaze{}; ///< Up, down, outward and inward.
    bool gazes_by_expression = false;
};

/// By the nodes' roles, in a scene that faces +Z.
[[nodiscard]] FaceJoints joints_by_role(const Scene& scene);

/// A direction about the head as an axis of rotation in the space of a node's parent, in the default pose.
[[nodiscard]] glm::vec3 axis_above(const Scene& scene, std::span<const Affine> model, Index node,
                                   const glm::vec3& axis);

/// The eyes, with `gaze` as in `DeclaredFace`, and then the lids and the jaw.
[[nodiscard]] Face joint_controls(const Scene& scene, const FaceJoints& joints, std::span<const GazeRange, 4> gaze);

[[nodiscard]] Face find_face(const Scene& scene, const FaceJoints& joints, DeclaredFace declared = {});

/// One of a face's controls, and its share.
struct ControlShare {
    std::size_t control = 0;
    float share = 1;
};

/// The controls that show a meaning: its own, or else those that stand in for it. Empty where there are none. With
/// `whole`, none that would move more of the face than is meant.
[[nodiscard]] std::vector<ControlShare> controls_for(const Face& face, std::string_view meaning, bool whole = false);

} // namespace sinew::faces
