#include "beasts.h"

#include <sinew/animation.h>

namespace sinew::test {
namespace {

void add_ball(Primitive& flesh, Index joint, const glm::vec3& centre, const glm::vec3& radii) {
    for (int octant = 0; octant < 8; ++octant) {
        for (int axis = 0; axis < 3; ++axis) {
            flesh.indices.push_back(static_cast<std::uint32_t>(flesh.positions.size()));
            flesh.positions.push_back(centre);
            flesh.positions.back()[axis] += (octant >> axis & 1) != 0 ? radii[axis] : -radii[axis];
            flesh.influences.push_back({{static_cast<std::uint16_t>(joint)}, {1, 0, 0, 0}});
        }
    }
}

std::vector<glm::vec3> row(const glm::vec3& from, const glm::vec3& to, int bones) {
    std::vector<glm::vec3> points;
    for (int i = 0; i <= bones; ++i) {
        points.push_back(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(bones)));
    }
    return points;
}

} // namespace

void Beast::add(const std::string& name, ChainKind kind, std::string_view anchor, const std::vector<glm::vec3>& points,
                BodySide side, const glm::vec3& radii) {
    Chain chain{.kind = kind, .side = side, .anchor = find_node(scene, anchor)};
    Index parent = chain.anchor;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto joint = static_cast<Index>(scene.nodes.size());
        const bool tip = i + 1 == points.size();
        const glm::vec3 offset = points[i] - (parent == none ? glm::vec3(0) : body.skeleton.at(parent));
        scene.nodes.push_back({.name = name + std::to_string(i), .parent = parent, .local = {.translation = offset}});
        scene.skins[0].joints.push_back(joint);
        scene.skins[0].inverse_binds.push_back(to_matrix(Transform{.translation = -points[i]}));
        add_ball(scene.meshes[0].primitives[0], tip ? parent : joint, points[i], radii);
        body.skeleton.joints.push_back({.name = scene.nodes.back().name,
                                        .node = joint,
                                        .parent = parent,
                                        .position = points[i],
                                        .use = tip ? JointUse::end : JointUse::bone,
                                        .area = tip ? 0.0F : 1.0F,
                                        .centre = points[i],
                                        .radius = tip ? 0.0F : radii.y});
        body.skeleton.joint_of_node.push_back(joint);
        if (tip) {
            chain.tip = joint;
        } else {
            chain.joints.push_back(joint);
        }
        parent = joint;
    }
    body.chains.push_back(chain);
}

void Beast::add_pair(const std::string& name, ChainKind kind, std::string_view anchor, std::vector<glm::vec3> points) {
    add("Left" + name, kind, anchor, points, BodySide::left);
    for (glm::vec3& point : points) {
        point.x = -point.x;
    }
    add("Right" + name, kind, anchor, points, BodySide::right);
}

Beast Beast::finished(float scale) {
    scene.nodes.push_back({.name = "Flesh", .mesh = 0, .skin = 0});
    body.skeleton.joint_of_node.push_back(none);
    body.skeleton.has_flesh = true;
    rescale(scene, scale);
    for (Joint& joint : body.skeleton.joints) {
        joint.position *= scale;
        joint.centre *= scale;
        joint.radius *= scale;
    }
    const glm::vec3 size = bounds(scene, default_pose(scene)).size();
    body.height = size.y;
    body.size = std::max({size.x, size.y, size.z});
    complete(body);
    return *this;
}

Beast hound(const HoundBuild& build) {
    Beast beast;
    const float rump = build.sitting ? 0.17F : 0.6F;
    const float back = build.sitting ? -0.15F : -0.3F;
    beast.add("Trunk", ChainKind::trunk, "", row({0, rump, back}, {0, build.sitting ? 0.74F : 0.6F, 0.45F}, 4), {},
              glm::vec3(0.1F));
    if (!build.bare) {
        beast.add("Neck", ChainKind::neck, "Trunk3", row({0, 0.65F, 0.35F}, {0, 0.8F, 0.5F}, 2));
        beast.add("Head", ChainKind::head, "Neck1", {{0, 0.8F, 0.5F}, {0, 0.8F, 0.7F}});
        beast.add("Jaw", ChainKind::jaw, "Head0", {{0, 0.77F, 0.53F}, {0, build.open_mouth ? 0.67F : 0.77F, 0.7F}});
        beast.add("Tail", ChainKind::tail, "Trunk0",
                  row({0, rump, back - 0.1F}, {0, rump - (build.level_tail ? 0.0F : 0.1F), back - 0.6F}, 4));
    }
    const auto leg = [&](std::vector<glm::vec3> points) {
        return build.stiff ? std::vector{points.front(), points.back()} : points;
    };
    std::vector<glm::vec3> fore =
        leg({{-0.08F, 0.55F, 0.28F}, {-0.08F, 0.33F, 0.22F}, {-0.08F, 0.06F, 0.27F}, {-0.08F, 0.02F, 0.32F}});
    beast.add("RightFore", build.forelegs, "Trunk3", fore, BodySide::right);
    for (glm::vec3& point : fore) {
        point.x = -point.x;
    }
    if (build.mid_stride) {
        fore = {fore[0], {0.08F, 0.33F, 0.34F}, {0.08F, 0.12F, 0.51F}, {0.08F, 0.1F, 0.57F}};
    }
    beast.add("LeftFore", build.forelegs, "Trunk3", fore, BodySide::left);
    if (build.fused_haunch) {
        beast.add_pair("Hind", ChainKind::leg, "Trunk0",
                       {{0.1F, 0.19F, -0.15F}, {0.1F, 0.14F, -0.02F}, {0.1F, 0.03F, -0.1F}, {0.1F, 0.02F, -0.03F}});
        return beast.finished(build.scale);
    }
    if (build.sitting) {
        beast.add_pair("Hind", ChainKind::leg, "Trunk0",
                       {{0.1F, 0.17F, -0.15F},
                        {0.1F, 0.2F, 0.06F},
                        {0.1F, 0.05F, -0.1F},
                        {0.1F, 0.04F, 0.07F},
                        {0.1F, 0.02F, 0.12F}});
        return beast.finished(build.scale);
    }
    const float x = build.broad ? 0.18F : 0.08F;
    beast.add_pair(
        "Hind", ChainKind::leg, "Trunk0",
        leg({{x, 0.57F, -0.3F}, {x, 0.38F, -0.22F}, {x, 0.22F, -0.36F}, {x, 0.05F, -0.33F}, {x, 0.02F, -0.28F}}));
    return beast.finished(build.scale);
}

Beast horse() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 1.2F, -0.5F}, {0, 1.2F, 0.7F}, 4), {}, glm::vec3(0.22F));
    beast.add("Neck", ChainKind::neck, "Trunk3", row({0, 1.3F, 0.7F}, {0, 1.55F, 0.95F}, 2));
    beast.add("Head", ChainKind::head, "Neck1", {{0, 1.55F, 0.95F}, {0, 1.35F, 1.3F}});
    beast.add_pair(
        "Fore", ChainKind::leg, "Trunk3",
        {{0.14F, 1.1F, 0.5F}, {0.14F, 0.8F, 0.4F}, {0.14F, 0.42F, 0.4F}, {0.14F, 0.08F, 0.4F}, {0.14F, 0.02F, 0.46F}});
    beast.add_pair("Hind", ChainKind::leg, "Trunk0",
                   {{0.14F, 1.15F, -0.5F},
                    {0.14F, 0.8F, -0.38F},
                    {0.14F, 0.48F, -0.6F},
                    {0.14F, 0.08F, -0.56F},
                    {0.14F, 0.02F, -0.5F}});
    return beast.finished();
}

Beast bug(int pairs) {
    Beast beast;
    const float half = 0.06F * static_cast<float>(pairs);
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.2F, -half}, {0, 0.2F, half}, 2), {}, glm::vec3(0.06F));
    for (int i = 0; i < pairs; ++i) {
        const float z = half - 0.06F - 0.12F * static_cast<float>(i);
        beast.add_pair(std::string("Leg") + static_cast<char>('A' + i), ChainKind::leg, z > 0 ? "Trunk1" : "Trunk0",
                       {{0.06F, 0.2F, z}, {0.25F, 0.3F, 1.8F * z}, {0.42F, 0.02F, 2.5F * z}});
    }
    return beast.finished();
}

Beast bird(ChainKind wings, bool in_flight) {
    Beast beast;
    const float y = in_flight ? 0.08F : 0.4F; // Of its hips. In flight, its belly is lowest.
    beast.add("Trunk", ChainKind::trunk, "", row({0, y, -0.05F}, {0, y + 0.05F, 0.25F}, 2), {}, glm::vec3(0.08F));
    beast.add("Head", ChainKind::head, "Trunk1", {{0, y + 0.12F, 0.27F}, {0, y + 0.12F, 0.4F}});
    const std::vector<glm::vec3> standing{
        {0.06F, 0.36F, 0}, {0.06F, 0.2F, -0.07F}, {0.06F, 0.03F, 0}, {0.06F, 0.02F, 0.07F}};
    const std::vector<glm::vec3> trailing{
        {0.06F, 0.06F, 0}, {0.06F, 0.13F, -0.16F}, {0.06F, 0.08F, -0.33F}, {0.06F, 0.08F, -0.4F}};
    beast.add_pair("Leg", ChainKind::leg, "Trunk0", in_flight ? trailing : standing);
    beast.add_pair("Wing", wings, "Trunk1", row({0.07F, y + 0.07F, 0.15F}, {0.8F, y + 0.07F, 0.1F}, 3));
    return beast.finished();
}

Beast imp() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.3F, 0}, {0, 1.1F, 0}, 3), {}, glm::vec3(0.12F));
    beast.add("Head", ChainKind::head, "Trunk2", {{0, 1.1F, 0}, {0, 1.3F, 0.05F}});
    beast.add_pair("Arm", ChainKind::arm, "Trunk2", {{0.14F, 0.9F, 0}, {0.24F, 0.68F, 0}, {0.24F, 0.68F, 0.26F}});
    beast.add_pair("Wing", ChainKind::wing, "Trunk2",
                   {{0.08F, 1, -0.1F}, {0.36F, 1.05F, -0.1F}, {0.46F, 0.7F, -0.1F}, {0.3F, 0.3F, -0.1F}});
    return beast.finished();
}

Beast penguin() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.2F, 0}, {0, 0.7F, 0}, 2), {}, glm::vec3(0.14F));
    beast.add_pair("Leg", ChainKind::leg, "Trunk0", {{0.08F, 0.1F, 0}, {0.08F, 0.02F, 0.02F}});
    beast.add_pair("Flipper", ChainKind::arm, "Trunk1", {{0.15F, 0.55F, 0}, {0.27F, 0.3F, 0}});
    return beast.finished();
}

Beast theropod() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.4F, -0.05F}, {0, 0.45F, 0.25F}, 2), {}, glm::vec3(0.08F));
    beast.add("Head", ChainKind::head, "Trunk1", {{0, 0.52F, 0.27F}, {0, 0.52F, 0.45F}});
    beast.add("Tail", ChainKind::tail, "Trunk0", row({0, 0.4F, -0.12F}, {0, 0.4F, -0.8F}, 4));
    beast.add_pair("Leg", ChainKind::leg, "Trunk0",
                   {{0.06F, 0.36F, 0}, {0.06F, 0.2F, 0.07F}, {0.06F, 0.03F, 0}, {0.06F, 0.02F, 0.07F}});
    beast.add_pair("Arm", ChainKind::arm, "Trunk1", {{0.07F, 0.4F, 0.2F}, {0.08F, 0.33F, 0.2F}, {0.08F, 0.3F, 0.27F}});
    return beast.finished();
}

Beast snake() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.02F, 0}, {0, 0.02F, 0.9F}, 9));
    beast.add("Head", ChainKind::head, "Trunk8", {{0, 0.02F, 0.9F}, {0, 0.02F, 1}});
    beast.add("Tail", ChainKind::tail, "Trunk0", row({0, 0.02F, -0.1F}, {0, 0.02F, -1}, 9));
    return beast.finished();
}

Beast fish(bool flukes) {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.15F, 0}, {0, 0.15F, 0.5F}, 3), {}, glm::vec3(0.15F));
    beast.add("Tail", ChainKind::tail, "Trunk0", row({0, 0.15F, -0.15F}, {0, 0.15F, -0.7F}, 4), {},
              flukes ? glm::vec3(0.12F, 0.02F, 0.02F) : glm::vec3(0.02F, 0.12F, 0.02F));
    beast.add_pair("Fin", ChainKind::fin, "Trunk2", {{0.12F, 0.1F, 0.3F}, {0.26F, 0.02F, 0.25F}});
    return beast.finished();
}

Beast blob() {
    Beast beast;
    beast.add("Trunk", ChainKind::trunk, "", row({0, 0.2F, 0}, {0, 0.6F, 0}, 2), {}, glm::vec3(0.2F));
    return beast.finished();
}

Film::Film(const Beast& beast, std::string_view gait, const MotionSettings& settings)
    : Film(beast, motions::creature::creature_motion(gait), settings) {}

Film::Film(const Beast& beast, const motions::KeyPoses& gait, const MotionSettings& settings)
    : scene(beast.scene),
      clip(motions::make_gait(scene, motions::creature::make_creature(scene, beast.body), gait, settings)) {
    Pose pose = default_pose(scene);
    for (int i = 0; i <= steps; ++i) {
        sample(scene, clip, duration(clip) * static_cast<float>(i) / steps, pose);
        nodes.emplace_back();
        for (const Affine& node : local_to_model(scene, pose)) {
            nodes.back().push_back(translation(node));
        }
        lowest.push_back(bounds(scene, pose).min.y);
    }
}

std::vector<glm::vec3> Film::track(std::string_view joint) const {
    std::vector<glm::vec3> points;
    points.reserve(nodes.size());
    for (const std::vector<glm::vec3>& frame : nodes) {
        points.push_back(frame.at(find_node(scene, joint)));
    }
    return points;
}

float Film::stance(std::string_view joint) const {
    const std::vector<glm::vec3> points = track(joint);
    const float travel = points.back().z - points.front().z;
    glm::vec2 sum(0);
    for (int i = 0; i < steps; ++i) {
        const float angle = 2 * pi * (static_cast<float>(i) + 0.5F) / steps;
        if (glm::distance(points[i], points[i + 1]) < 0.3F * travel / steps) {
            sum += glm::vec2(std::cos(angle), std::sin(angle));
        }
    }
    return std::atan2(sum.y, sum.x) / (2 * pi);
}

float Film::peak(std::string_view joint, const glm::vec3& direction) const {
    const std::vector<glm::vec3> points = track(joint);
    const auto top = std::ranges::max_element(points, {}, [&](const glm::vec3& p) { return glm::dot(p, direction); });
    return static_cast<float>(top - points.begin()) / steps;
}

float Film::speed() const {
    return (nodes.back()[0].z - nodes.front()[0].z) / duration(clip);
}

float Film::slide(std::string_view joint) const {
    constexpr float touching = 0.002F;
    const std::vector<glm::vec3> points = track(joint);
    const float floor = std::ranges::min(points, {}, [](const glm::vec3& point) { return point.y; }).y + touching;
    float sum = 0;
    for (int i = 0; i < steps; ++i) {
        if (std::max(points[i].y, points[i + 1].y) < floor) {
            sum += glm::length(horizontal(points[i + 1] - points[i]));
        }
    }
    return sum;
}

float Film::range(std::string_view joint, const glm::vec3& direction) const {
    Bounds box;
    for (const glm::vec3& point : track(joint)) {
        box.add(glm::vec3(glm::dot(point, direction)));
    }
    return box.size().x;
}

} // namespace sinew::test
