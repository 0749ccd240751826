#include "figures.h"

#include "scene/geometry.h"

#include <algorithm>
#include <numeric>

namespace sinew::test {
namespace {

constexpr int sides = 12;

/// Turns a profile of (distance along the axis, radius) about the axis.
void add_lathed(Figure& figure, const glm::vec3& origin, const glm::vec3& axis, const std::vector<glm::vec2>& profile) {
    const glm::vec3 u = perpendicular(axis);
    const glm::vec3 v = glm::cross(axis, u);
    const auto at = [&](std::size_t ring, int side) {
        const float angle = glm::two_pi<float>() * static_cast<float>(side % sides) / sides;
        return origin + axis * profile[ring].x + (u * std::cos(angle) + v * std::sin(angle)) * profile[ring].y;
    };
    for (std::size_t ring = 0; ring + 1 < profile.size(); ++ring) {
        for (int side = 0; side < sides; ++side) {
            figure.corners.insert(figure.corners.end(), {at(ring, side), at(ring, side + 1), at(ring + 1, side + 1),
                                                         at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)});
        }
    }
}

void add_hand(Figure& figure, const std::string& side, const glm::vec3& wrist, const glm::vec3& along, bool fingers) {
    const glm::vec3 ahead(0, 0, 1);
    float offset = 0.036F;
    for (const char* name : {"Index", "Middle", "Ring", "Pinky"}) {
        const glm::vec3 knuckle = wrist + along * 0.095F + ahead * offset;
        figure.add_capsule(wrist + along * 0.02F + ahead * (offset / 2), knuckle, 0.02F, 0.016F);
        if (fingers) {
            const glm::vec3 tip = wrist + along * 0.19F + ahead * (offset * 1.3F);
            figure.add_capsule(knuckle, tip, 0.008F, 0.007F);
            figure.joints[side + "Hand" + name + "_End"] = tip;
        } else {
            figure.add_capsule(knuckle, wrist + along * 0.17F + ahead * (offset * 0.7F), 0.016F, 0.016F);
        }
        offset -= 0.024F;
    }
    if (fingers) {
        const glm::vec3 tip = wrist + along * 0.09F + ahead * 0.1F;
        figure.add_capsule(wrist + along * 0.02F, tip, 0.012F, 0.008F);
        figure.joints[side + "HandThumb_End"] = tip;
    }
}

} // namespace

void Figure::add_capsule(const glm::vec3& from, const glm::vec3& to, float from_radius, float to_radius) {
    const float length = glm::distance(from, to);
    std::vector<glm::vec2> profile;
    for (int i = 0; i <= 3; ++i) {
        const float angle = glm::half_pi<float>() * static_cast<float>(i) / 3;
        profile.emplace_back(-from_radius * std::cos(angle), from_radius * std::sin(angle));
    }
    for (int i = 1; i < 6; ++i) {
        const float share = static_cast<float>(i) / 6;
        profile.emplace_back(share * length, glm::mix(from_radius, to_radius, share));
    }
    for (int i = 0; i <= 3; ++i) {
        const float angle = glm::half_pi<float>() * static_cast<float>(i) / 3;
        profile.emplace_back(length + to_radius * std::sin(angle), to_radius * std::cos(angle));
    }
    add_lathed(*this, from, unit_or(to - from, {0, 1, 0}), profile);
}

void Figure::add_skirt(float top, float hem, float top_radius, float hem_radius) {
    add_lathed(*this, glm::vec3(0.0F), {0, 1, 0}, {{hem, hem_radius}, {top, top_radius}});
}

Figure Figure::transformed(const Transform& transform) const {
    const Affine affine = to_affine(transform);
    Figure result = *this;
    for (glm::vec3& corner : result.corners) {
        corner = transform_point(affine, corner);
    }
    for (auto& [name, position] : result.joints) {
        position = transform_point(affine, position);
    }
    return result;
}

Scene Figure::scene() const {
    Primitive primitive{.indices = std::vector<std::uint32_t>(corners.size()), .positions = corners};
    std::iota(primitive.indices.begin(), primitive.indices.end(), 0U);
    return {.nodes = {{.name = "Figure", .mesh = 0}}, .meshes = {{.primitives = {primitive}}}};
}

Figure person(const Build& build) {
    Figure figure;
    figure.add_capsule({0, 1.45F, 0}, {0, 1.58F, 0}, 0.05F, 0.05F);
    figure.add_capsule({0, 1.55F + build.head, 0.02F}, {0, 1.58F + build.head, 0.02F}, build.head, build.head);
    for (const float x : {1.0F, -1.0F}) {
        const std::string side = x > 0 ? "Left" : "Right";
        const float drop = glm::radians(x > 0 ? build.left_arm : build.right_arm);
        const glm::vec3 along(x * std::cos(drop), -std::sin(drop), 0);
        const glm::vec3 shoulder = figure.joints[side + "Arm"] = {x * 0.19F, 1.44F, 0};
        const glm::vec3 elbow = figure.joints[side + "ForeArm"] = shoulder + along * 0.27F;
        const glm::vec3 wrist = figure.joints[side + "Hand"] = elbow + along * 0.26F;
        const glm::vec3 hip = figure.joints[side + "UpLeg"] = {x * 0.09F, 0.92F, 0};
        const glm::vec3 ankle = figure.joints[side + "Foot"] = {x * build.stance, 0.08F, 0};
        const glm::vec3 knee = figure.joints[side + "Leg"] = (hip + ankle) / 2.0F;
        figure.add_capsule({x * 0.04F, 0.96F, 0}, {x * 0.05F, 1.38F, 0}, 0.11F, 0.115F);
        figure.add_capsule({0, 1.43F, 0}, shoulder, 0.07F, 0.055F);
        figure.add_capsule(shoulder, elbow, 0.055F, 0.042F);
        figure.add_capsule(elbow, wrist, 0.042F, 0.025F);
        add_hand(figure, side, wrist, along, build.fingers);
        figure.add_capsule(hip, knee, 0.08F, 0.055F);
        figure.add_capsule(knee, ankle, 0.055F, 0.04F);
        figure.add_capsule({ankle.x, 0.04F, -0.01F}, {ankle.x, 0.03F, 0.16F}, 0.04F, 0.03F);
    }
    return figure;
}

Figure dog(bool with_tail) {
    Figure figure;
    figure.add_capsule({0, 0.5F, -0.28F}, {0, 0.48F, 0.25F}, 0.12F, 0.14F);
    figure.add_capsule({0, 0.52F, 0.28F}, {0, 0.7F, 0.44F}, 0.08F, 0.06F);
    figure.add_capsule({0, 0.72F, 0.47F}, {0, 0.68F, 0.66F}, 0.09F, 0.035F);
    figure.joints = {{"Hips", {0, 0.53F, -0.27F}}, {"Head", {0, 0.7F, 0.44F}}};
    if (with_tail) {
        figure.add_capsule({0, 0.54F, -0.36F}, {0, 0.45F, -0.72F}, 0.035F, 0.02F);
        figure.joints["Tail_End"] = {0, 0.45F, -0.73F};
    }
    for (const float x : {0.085F, -0.085F}) {
        for (const float z : {0.25F, -0.28F}) {
            const std::string leg = std::string(x > 0 ? "Left" : "Right") + (z > 0 ? "Front" : "Hind");
            const glm::vec3 root = figure.joints[leg + "UpLeg"] = {x, 0.46F, z};
            const glm::vec3 paw = figure.joints[leg + "ToeBase"] = {x, 0.03F, z};
            figure.add_capsule(root, paw, 0.055F, 0.03F);
            figure.add_capsule(paw, paw + glm::vec3(0, 0, 0.05F), 0.03F, 0.03F);
        }
    }
    return figure;
}

Figure teapot() {
    Figure figure;
    add_lathed(
        figure, glm::vec3(0.0F), {0, 1, 0},
        {{0, 0}, {0, 1.4F}, {0.4F, 1.9F}, {0.9F, 2}, {1.7F, 1.8F}, {2.4F, 1.4F}, {2.7F, 0.2F}, {3, 0.35F}, {3.15F, 0}});
    figure.add_capsule({1.6F, 1, 0}, {2.5F, 1.5F, 0}, 0.45F, 0.3F);
    figure.add_capsule({2.5F, 1.5F, 0}, {3.1F, 2.4F, 0}, 0.3F, 0.17F);
    figure.add_capsule({-1.5F, 2.1F, 0}, {-2.8F, 2, 0}, 0.16F, 0.16F);
    figure.add_capsule({-2.8F, 2, 0}, {-2.7F, 1.2F, 0}, 0.16F, 0.16F);
    figure.add_capsule({-2.7F, 1.2F, 0}, {-1.8F, 0.7F, 0}, 0.16F, 0.16F);
    return figure;
}

bool has_joint(const RigReport& report, std::string_view joint) {
    return std::any_of(report.markers.begin(), report.markers.end(), [&](const Marker& m) { return m.joint == joint; });
}

glm::vec3 position_of(const RigReport& report, std::string_view joint) {
    for (const Marker& marker : report.markers) {
        if (marker.joint == joint) {
            return marker.position;
        }
    }
    throw std::out_of_range("no joint " + std::string(joint));
}

testing::AssertionResult matches(const RigReport& report, const Figure& figure, float tolerance) {
    std::string faults;
    for (const auto& [name, position] : figure.joints) {
        if (const float error = glm::distance(position_of(report, name), position); !(error <= tolerance)) {
            faults += " " + name + " is off by " + std::to_string(error) + ";";
        }
    }
    return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << faults;
}

} // namespace sinew::test
