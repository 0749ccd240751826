#include "builder.h"

#include <algorithm>

namespace sinew::test {
namespace {

void add_arm(Builder& body, const Build& build, const std::string& side, const std::string& chest, float height) {
    const glm::vec3 mirror(side == "Left" ? 1 : -1, 1, 1);
    const auto at = [&](float out, float ahead = 0) {
        return (glm::vec3(build.half_shoulders, height, 0) +
                turn_about(z_axis, -build.arm_droop) * glm::vec3(out, 0, ahead)) *
               mirror;
    };
    body.add(side + "Shoulder", chest, glm::vec3(0.04F, height, 0) * mirror, at(0));
    body.add(side + "Arm", side + "Shoulder", at(0), at(0.28F));
    std::string parent = body.add(side + "ForeArm", side + "Arm", at(0.28F), at(build.twist_joints ? 0.41F : 0.54F));
    if (build.twist_joints) {
        parent = body.add(side + "ForeArmTwist", parent, at(0.41F), at(0.54F));
    }
    const std::string hand = body.add(side + "Hand", parent, at(0.54F), at(0.62F));
    body.chain(side + "HandPinky", hand, {at(0.62F, -0.03F), at(0.65F, -0.03F), at(0.67F, -0.03F), at(0.69F, -0.03F)});
    body.chain(side + "HandThumb", hand, {at(0.56F, 0.02F), at(0.58F, 0.04F), at(0.6F, 0.06F), at(0.62F, 0.08F)});
    body.chain(side + "HandIndex", hand, {at(0.62F, 0.03F), at(0.66F, 0.03F), at(0.69F, 0.03F), at(0.71F, 0.03F)});
}

void add_leg(Builder& body, const Build& build, const std::string& side) {
    const float x = side == "Left" ? build.half_hips : -build.half_hips;
    const glm::vec3 ankle(x, 0.08F, 0);
    const glm::vec3 knee = ankle + y_axis * build.leg / 2.0F;
    const glm::vec3 hip = ankle + y_axis * build.leg;
    body.add(side + "UpLeg", "Hips", hip, knee);
    body.add(side + "Leg", side + "UpLeg", knee, ankle);
    body.add(side + "Foot", build.loose_feet ? "Root" : side + "Leg", ankle, {x, 0.02F, 0.13F});
    body.add(side + "ToeBase", side + "Foot", {x, 0.02F, 0.13F}, {x, 0.02F, 0.18F});
    if (build.ornaments) {
        const glm::vec3 fall(0.2F * x, -0.14F, 0.02F);
        const glm::vec3 waist = hip + z_axis * 0.1F;
        body.chain(side + "Skirt", "Hips", {waist, waist + fall, waist + 2.0F * fall, waist + 3.0F * fall});
        const glm::vec3 ear = hip + glm::vec3(0, 0.7F, -0.1F);
        body.chain(side + "Plait", "Head", {ear, ear + 2.0F * fall, ear + 4.0F * fall, ear + 5.0F * fall});
        body.add(side + "Goal", "Root", ankle, ankle);
    }
}

} // namespace

Scene biped(const Build& build) {
    Builder body;
    const glm::vec3 hips(0, build.leg + 0.08F, 0);
    body.add("Hips", "Root", hips, hips + 0.1F * y_axis, build.belly);
    std::vector<glm::vec3> spine;
    for (int i = 0; i <= build.spine_joints; ++i) {
        spine.push_back(hips +
                        y_axis * (0.1F + 0.45F * static_cast<float>(i) / static_cast<float>(build.spine_joints)));
    }
    const std::string chest = body.chain("Spine", "Hips", spine, build.belly);
    body.add("Neck", chest, spine.back(), spine.back() + 0.1F * y_axis);
    body.add("Head", "Neck", spine.back() + 0.1F * y_axis, spine.back() + 0.25F * y_axis);
    std::string copy = "Root";
    for (int i = 0; build.rigify && i < build.spine_joints; ++i) {
        copy = body.add("ORG-spine" + std::to_string(i), copy, spine[i], spine[i]);
    }
    for (const std::string side : {"Left", "Right"}) {
        add_arm(body, build, side, build.rigify ? copy : chest, hips.y + 0.5F);
        add_leg(body, build, side);
    }
    return body.finish(build.flesh);
}

Scene quadruped(float leg, float back) {
    Builder body;
    const glm::vec3 hips(0, leg + 0.06F, 0);
    const glm::vec3 chest = hips + z_axis * back;
    body.add("Pelvis", "Root", hips, hips + z_axis * back / 3.0F);
    body.chain("Back", "Pelvis", {glm::mix(hips, chest, 0.33F), glm::mix(hips, chest, 0.66F), chest});
    body.add("Scruff", "Back2", chest, chest + glm::vec3(0, 0.1F, 0.1F));
    body.add("Head", "Scruff", chest + glm::vec3(0, 0.1F, 0.1F), chest + glm::vec3(0, 0.1F, 0.3F));
    body.chain("Brush", "Pelvis", {hips - 0.1F * z_axis, hips - 0.25F * z_axis, hips - 0.4F * z_axis});
    for (const std::string side : {"Left", "Right"}) {
        for (const bool front : {true, false}) {
            const glm::vec3 paw(side == "Left" ? 0.1F : -0.1F, 0.06F, front ? back : 0);
            const glm::vec3 knee = paw + leg * glm::vec3(0, 0.5F, front ? -0.15F : 0.15F);
            body.chain(side + (front ? "Front" : "Hind"), front ? "Back2" : "Pelvis",
                       {paw + leg * y_axis, knee, paw, paw + glm::vec3(0, -0.04F, 0.04F)});
        }
    }
    return body.finish(true);
}

Scene nameless(Scene scene) {
    for (Node& node : scene.nodes) {
        node.name.clear();
    }
    return scene;
}

Scene holding(Scene scene, std::string_view joint, float degrees, const glm::vec3& axis) {
    const Index node = find_node(scene, joint);
    const glm::quat axes = to_transform(to_matrix(local_to_model(scene, default_pose(scene))[node])).rotation;
    const glm::quat q = scene.nodes[node].local.rotation * turn_about(glm::conjugate(axes) * axis, degrees);
    scene.clips.resize(1);
    scene.clips[0].tracks.push_back(
        {node, Property::rotation, Interpolation::linear, {0, 1}, {q.x, q.y, q.z, q.w, q.x, q.y, q.z, q.w}});
    return scene;
}

glm::quat turn_about(const glm::vec3& axis, float degrees) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

float degrees_between(const glm::vec3& a, const glm::vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

float degrees_between(const glm::quat& a, const glm::quat& b) {
    const glm::quat gap = glm::conjugate(a) * b;
    return glm::degrees(2 * std::atan2(glm::length(glm::vec3(gap.x, gap.y, gap.z)), std::abs(gap.w)));
}

Moment::Moment(const Scene& scene, const Clip& clip, float time) : scene_(scene), pose_(default_pose(scene)) {
    sample(scene, clip, time, pose_);
    model_ = local_to_model(scene, pose_);
}

glm::vec3 Moment::at(std::string_view joint) const {
    return translation(model_.at(find_node(scene_, joint)));
}

glm::quat Moment::turn(std::string_view joint) const {
    const Index node = find_node(scene_, joint);
    const glm::mat4 rest = to_matrix(local_to_model(scene_, default_pose(scene_)).at(node));
    return to_transform(to_matrix(model_.at(node)) * glm::inverse(rest)).rotation;
}

float worst_limb_degrees(const Scene& motion, const Scene& character, const Clip& clip) {
    float worst = 0;
    for (int i = 0; i <= 12; ++i) {
        const float time = duration(clip) * static_cast<float>(i) / 12;
        const Moment wanted(motion, motion.clips[0], time);
        const Moment found(character, clip, time);
        for (const std::string side : {"Left", "Right"}) {
            for (const auto& [from, to] :
                 {std::pair{"Arm", "ForeArm"}, {"ForeArm", "Hand"}, {"UpLeg", "Leg"}, {"Leg", "Foot"}}) {
                worst = std::max(
                    worst, degrees_between(wanted.bone(side + from, side + to), found.bone(side + from, side + to)));
            }
        }
    }
    return worst;
}

} // namespace sinew::test
