#include "figure.h"

namespace sinew::samples::figure {
namespace {

/// A finger that leaves its knuckle along `direction` and curls a little towards the palm.
Finger finger(const char* name, const glm::vec3& knuckle, const glm::vec3& direction, float length, float radius) {
    Finger result{name, {{wrist + knuckle, radius}}};
    glm::vec3 heading = glm::normalize(direction);
    for (const float share : {0.42F, 0.31F, 0.27F}) {
        const Knot last = result.knots.back();
        result.knots.push_back({last.centre + share * length * heading, 0.93F * last.radius});
        heading = glm::normalize(heading - glm::vec3(0, 0.2F, 0));
    }
    return result;
}

class SkeletonBuilder {
public:
    Index joint(const std::string& name, Index parent, const glm::vec3& position) {
        scene.skins[0].joints.push_back(end(name, parent, position));
        scene.skins[0].inverse_binds.push_back(to_matrix(Transform{.translation = -position}));
        return scene.skins[0].joints.back();
    }

    /// A node that only marks where a bone ends.
    Index end(const std::string& name, Index parent, const glm::vec3& position) {
        const glm::vec3 offset = parent == none ? position : position - positions_[parent];
        scene.nodes.push_back({.name = name, .parent = parent, .local = {.translation = offset}});
        positions_.push_back(position);
        return static_cast<Index>(scene.nodes.size() - 1);
    }

    Scene scene{.skins = {Skin{.name = "Hero"}}};

private:
    std::vector<glm::vec3> positions_;
};

void add_arm(SkeletonBuilder& builder, Index chest, const std::string& side, const glm::vec3& flip) {
    const auto place = [&](const glm::vec3& point) { return flip * transform_point(to_affine(arm), point); };
    Index hand = builder.joint(side + "Shoulder", chest, flip * glm::vec3(0.04F, 1.275F, -0.005F));
    hand = builder.joint(side + "Arm", hand, place(glm::vec3(0.0F)));
    hand = builder.joint(side + "ForeArm", hand, place(elbow));
    hand = builder.joint(side + "Hand", hand, place(wrist));
    for (const Finger& digit : fingers()) {
        const std::string name = side + "Hand" + digit.name;
        Index last = hand;
        for (std::size_t i = 0; i < 3; ++i) {
            last = builder.joint(name + std::to_string(i + 1), last, place(digit.knots[i].centre));
        }
        builder.end(name + "4", last, place(digit.knots[3].centre));
    }
}

void add_leg(SkeletonBuilder& builder, Index hips, const std::string& side, const glm::vec3& flip) {
    Index last = builder.joint(side + "UpLeg", hips, flip * hip);
    last = builder.joint(side + "Leg", last, flip * knee);
    last = builder.joint(side + "Foot", last, flip * ankle);
    last = builder.joint(side + "ToeBase", last, flip * glm::vec3(ankle.x + 0.004F, 0.03F, 0.105F));
    builder.end(side + "Toe_End", last, flip * glm::vec3(ankle.x + 0.006F, 0.03F, 0.18F));
}

} // namespace

std::vector<Finger> fingers() {
    return {finger("Thumb", {0.022F, -0.006F, 0.02F}, {0.72F, -0.12F, 0.8F}, 0.088F, 0.0145F),
            finger("Index", {0.088F, 0, 0.031F}, {1, -0.05F, 0.2F}, 0.07F, 0.0115F),
            finger("Middle", {0.092F, 0.002F, 0.009F}, {1, -0.05F, 0.04F}, 0.077F, 0.0115F),
            finger("Ring", {0.089F, 0, -0.013F}, {1, -0.06F, -0.12F}, 0.071F, 0.011F),
            finger("Pinky", {0.08F, -0.003F, -0.032F}, {1, -0.08F, -0.3F}, 0.057F, 0.0102F)};
}

Scene skeleton() {
    SkeletonBuilder builder;
    const Index hips = builder.joint("Hips", none, {0, 0.89F, 0});
    Index chest = builder.joint("Spine", hips, {0, 0.98F, -0.005F});
    chest = builder.joint("Spine1", chest, {0, 1.075F, -0.008F});
    chest = builder.joint("Spine2", chest, {0, 1.17F, -0.01F});
    const Index neck = builder.joint("Neck", chest, {0, 1.315F, -0.015F});
    builder.end("HeadTop_End", builder.joint("Head", neck, {0, 1.395F, -0.008F}), {0, 1.68F, 0});
    for (const auto& [side, x] : {std::pair("Left", 1.0F), std::pair("Right", -1.0F)}) {
        add_arm(builder, chest, side, {x, 1, 1});
        add_leg(builder, hips, side, {x, 1, 1});
    }
    return std::move(builder.scene);
}

} // namespace sinew::samples::figure
