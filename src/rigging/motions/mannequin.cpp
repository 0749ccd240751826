#include "mannequin.h"

#include "scene/keys.h"

#include <sinew/animation.h>

#include <sinew/ik.h>

namespace sinew::retargeting::mannequin {
namespace {

constexpr float keys_a_second = 60;
constexpr std::array<const char*, 2> side_names{"Left", "Right"};

struct Digit {
    const char* name;
    glm::vec3 knuckle;
    glm::vec3 bone;
    float curl; ///< A relaxed hand closes more towards the little finger.
};

constexpr std::array<Digit, 5> digits{{{"HandThumb", {0.025F, -0.01F, 0.025F}, {0.028F, -0.009F, 0.016F}, 0.4F},
                                       {"HandIndex", {0.09F, 0, 0.028F}, {0.029F, 0, 0}, 0.85F},
                                       {"HandMiddle", {0.092F, 0, 0.008F}, {0.031F, 0, 0}, 1},
                                       {"HandRing", {0.088F, 0, -0.011F}, {0.029F, 0, 0}, 1.1F},
                                       {"HandPinky", {0.08F, 0, -0.029F}, {0.023F, 0, 0}, 1.2F}}};

Index add_joint(Scene& scene, const std::string& name, Index parent, const glm::vec3& offset) {
    scene.nodes.push_back({.name = name, .parent = parent, .local = {.translation = offset}});
    return std::ssize(scene.nodes) - 1;
}

void add_side(Scene& scene, std::size_t side) {
    const auto add = [&](const std::string& name, Index parent, const glm::vec3& offset) {
        return add_joint(scene, side_names[side] + name, parent, offset * glm::vec3(side == 0 ? 1 : -1, 1, 1));
    };
    Index joint = add("UpLeg", find_node(scene, "Hips"), {half_hip_width, 0, 0});
    joint = add("Leg", joint, {0, -thigh_length, 0});
    joint = add("Foot", joint, {0, -shin_length, 0});
    joint = add("ToeBase", joint, {0, -ankle_height, ankle_to_toe});
    add("Toe_End", joint, {0, 0, 0.06F});
    joint = add("Shoulder", find_node(scene, "Spine2"), {0.03F, 0.15F, 0});
    joint = add("Arm", joint, {0.15F, 0, 0});
    joint = add("ForeArm", joint, {0.29F, 0, 0});
    const Index hand = add("Hand", joint, {0.26F, 0, 0});
    for (const Digit& digit : digits) {
        joint = hand;
        for (const std::string suffix : {"1", "2", "3", "_End"}) {
            joint = add(digit.name + suffix, joint, joint == hand ? digit.knuckle : digit.bone);
        }
    }
}

Scene make_mannequin() {
    Scene scene;
    Index joint = add_joint(scene, "Hips", none, {0, hip_height, 0});
    for (const auto& [name, rise] : {std::pair{"Spine", 0.1F},
                                     {"Spine1", 0.12F},
                                     {"Spine2", 0.13F},
                                     {"Neck", 0.21F},
                                     {"Head", 0.1F},
                                     {"Head_End", 0.16F}}) {
        joint = add_joint(scene, name, joint, {0, rise, 0});
    }
    add_side(scene, 0);
    add_side(scene, 1);
    Skin skin{.name = "Mannequin"};
    for (const Affine& model : local_to_model(scene, default_pose(scene))) {
        skin.joints.push_back(std::ssize(skin.joints));
        skin.inverse_binds.push_back(to_matrix(Transform{.translation = -translation(model)}));
    }
    scene.skins.push_back(std::move(skin));
    return scene;
}

/// Sets the rotation of the joint with that name, against its parent.
using SetJoint = std::function<void(const std::string&, const glm::quat&)>;

/// As for the left arm, which in the T-pose points along +X with its palm down.
void pose_arm(const Arm& arm, const SetJoint& set) {
    set("Shoulder", glm::angleAxis(arm.shrug, forward) * glm::angleAxis(-0.12F * arm.flexion, upward));
    set("Arm", glm::angleAxis(-arm.flexion, leftward) * glm::angleAxis(arm.abduction - arm.shrug - pi / 2, forward) *
                   glm::angleAxis(-arm.rotation, leftward));
    set("ForeArm", glm::angleAxis(-arm.elbow, upward) * glm::angleAxis(arm.pronation, leftward));
    set("Hand", glm::angleAxis(-arm.wrist, upward));
    for (const Digit& digit : digits) {
        const glm::vec3 hinge = &digit == digits.data() ? unit({0.5F, 0.7F, -0.4F}) : -forward;
        for (const std::string suffix : {"1", "2", "3"}) {
            set(digit.name + suffix, glm::angleAxis(arm.curl * digit.curl, hinge));
        }
    }
}

void pose_leg(const Posture& posture, std::size_t side, const SetJoint& set) {
    const float sign = side == 0 ? 1.0F : -1.0F;
    const Foot& foot = posture.feet[side];
    const glm::vec3 hip = posture.hips + posture.pelvis * (leftward * sign * half_hip_width);
    const glm::quat knee_out = glm::angleAxis(0.6F * sign * foot.toe_out, upward);
    const TwoBoneTurns turns =
        solve_two_bones({hip, hip - upward * thigh_length, hip - upward * (thigh_length + shin_length), foot.ankle,
                         knee_out * leftward});
    const glm::quat sole = turned(sign * foot.toe_out, -foot.pitch, 0);
    set("UpLeg", glm::conjugate(posture.pelvis) * turns.upper * knee_out);
    set("Leg", glm::conjugate(turns.upper * knee_out) * turns.lower * knee_out);
    set("Foot", glm::conjugate(turns.lower * knee_out) * sole);
    set("ToeBase", glm::angleAxis(foot.pitch - foot.toe_pitch, leftward));
}

void pose_body(const Posture& posture, const SetJoint& set) {
    const glm::quat bend = glm::slerp(unturned, glm::conjugate(posture.pelvis) * posture.chest, 1.0F / 3);
    const glm::quat look = glm::slerp(unturned, glm::conjugate(posture.chest) * posture.head, 0.5F);
    set("Hips", posture.pelvis);
    for (const char* name : {"Spine", "Spine1", "Spine2"}) {
        set(name, bend);
    }
    set("Neck", look);
    set("Head", look);
    for (const std::size_t side : {0, 1}) {
        pose_leg(posture, side, [&](const std::string& name, const glm::quat& q) { set(side_names[side] + name, q); });
        pose_arm(posture.arms[side], [&](const std::string& name, const glm::quat& q) {
            set(side_names[side] + name, side == 0 ? q : glm::quat(q.w, q.x, -q.y, -q.z));
        });
    }
}

} // namespace

glm::quat turned(float yaw, float lean, float tilt) {
    return glm::angleAxis(yaw, upward) * glm::angleAxis(lean, leftward) * glm::angleAxis(tilt, forward);
}

Scene animate(std::string_view name, float seconds, const std::function<Posture(float)>& posture) {
    Scene scene = make_mannequin();
    Clip clip{.name = std::string(name), .tracks = {{0, Property::translation}}};
    const float steps = std::round(seconds * keys_a_second);
    for (int key = 0; key <= static_cast<int>(steps); ++key) {
        const float phase = static_cast<float>(key) / steps;
        const Posture now = posture(phase);
        add_key(clip.tracks[0], phase * seconds, now.hips);
        std::size_t track = 0;
        pose_body(now, [&](const std::string& joint, const glm::quat& rotation) {
            if (++track == clip.tracks.size()) {
                clip.tracks.push_back({find_node(scene, joint), Property::rotation});
            }
            add_key(clip.tracks[track], phase * seconds, glm::normalize(rotation));
        });
    }
    scene.clips.push_back(std::move(clip));
    return scene;
}

} // namespace sinew::retargeting::mannequin
