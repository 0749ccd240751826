#include "body/reading.h"
#include "faces/heads.h"
#include "rigging/face/face_rig.h"
#include "scene/influences.h"
#include "support/scenes.h"

namespace sinew::test {
namespace {

constexpr std::uint32_t rings = 24; ///< Of a ball, and twice as many meridians.
constexpr std::uint32_t lip_ring = 16;

/// Adds a ball that follows the head, at that offset from its joint, and returns its primitive's place. With `slit`,
/// the front of one ring is two rows of vertices, half a millimetre apart. The lower ones come last.
std::size_t add_ball(Scene& scene, const glm::vec3& offset, float radius, bool slit = false) {
    const Index head = find_node(scene, "Head");
    const std::vector<Index>& joints = scene.skins[0].joints;
    const glm::vec3 centre = translation(local_to_model(scene, default_pose(scene))[head]) + offset;
    Primitive ball;
    for (std::uint32_t i = 0; i < 2 * rings * (rings + 1); ++i) {
        const std::uint32_t ring = i / (2 * rings);
        const glm::quat turn = turn_about(y_axis, 180.0F * static_cast<float>(i % (2 * rings)) / rings - 180) *
                               turn_about(x_axis, 180.0F * static_cast<float>(ring) / rings);
        ball.positions.push_back(centre + radius * (turn * y_axis));
    }
    std::map<std::uint32_t, std::uint32_t> lower_lip;
    for (std::uint32_t i = 2 * rings * lip_ring + rings - 2; slit && i <= 2 * rings * lip_ring + rings + 2; ++i) {
        lower_lip[i] = static_cast<std::uint32_t>(ball.positions.size());
        ball.positions.push_back(ball.positions[i] - 0.0005F * y_axis);
    }
    for (std::uint32_t i = 0; i < 2 * rings * rings; ++i) {
        const std::uint32_t next = i - i % (2 * rings) + (i + 1) % (2 * rings);
        const auto top = [&](std::uint32_t vertex) { return lower_lip.contains(vertex) ? lower_lip[vertex] : vertex; };
        ball.indices.insert(ball.indices.end(),
                            {top(i), i + 2 * rings, top(next), top(next), i + 2 * rings, next + 2 * rings});
    }
    const auto slot = static_cast<std::uint16_t>(std::ranges::find(joints, head) - joints.begin());
    ball.influences.assign(ball.positions.size(), {{slot, 0, 0, 0}, {1, 0, 0, 0}});
    scene.meshes[0].primitives.push_back(ball);
    return scene.meshes[0].primitives.size() - 1;
}

std::string joints_added(Scene& scene) {
    const std::size_t before = scene.nodes.size();
    rigging::face::add_face_joints(scene, read_body(scene), {});
    validate(scene);
    std::string names;
    for (const Node& node : std::span(scene.nodes).subspan(before)) {
        names += node.name + " ";
    }
    return names;
}

float weight_of(const Scene& scene, std::size_t primitive, std::size_t vertex, std::string_view joint) {
    float sum = 0;
    for (const JointWeight& each : vertex_weights(scene.meshes[0].primitives[primitive], vertex)) {
        sum += scene.nodes[scene.skins[0].joints[each.joint]].name == joint ? each.weight : 0;
    }
    return sum;
}

TEST(FaceRig, PutsAJointInEachEyeballAndMovesNoVertex) {
    Scene scene = biped();
    const std::size_t skin = add_ball(scene, {0, 0.1F, 0}, 0.1F);
    const std::size_t left = add_ball(scene, {0.035F, 0.12F, 0.08F}, 0.015F);
    add_ball(scene, {-0.035F, 0.12F, 0.08F}, 0.015F);
    const std::size_t pupil = add_ball(scene, {0.035F, 0.12F, 0.093F}, 0.005F);
    const Bounds before = bounds(scene, default_pose(scene));
    EXPECT_EQ(joints_added(scene), "LeftEye RightEye ");
    EXPECT_TRUE(close(Moment(scene, {}, 0).bone("Head", "LeftEye"), {0.035F, 0.12F, 0.08F}, 2e-4F));
    EXPECT_EQ(weight_of(scene, left, 100, "LeftEye"), 1);
    EXPECT_EQ(weight_of(scene, pupil, 100, "LeftEye"), 1);
    EXPECT_EQ(weight_of(scene, skin, 500, "Head"), 1);
    EXPECT_TRUE(close(bounds(scene, default_pose(scene)).max, before.max));
    EXPECT_NE(read_body(scene).find(ChainKind::eye, BodySide::right), nullptr);
}

TEST(FaceRig, InventsNothingOnAClosedFaceWithEarringsAndBuns) {
    Scene scene = biped();
    add_ball(scene, {0, 0.1F, 0}, 0.1F);
    for (const float side : {1.0F, -1.0F}) {
        add_ball(scene, {0.105F * side, 0.06F, 0}, 0.012F);
        add_ball(scene, {0.11F * side, 0.2F, 0.04F}, 0.04F);
    }
    EXPECT_EQ(joints_added(scene), "");
}

TEST(FaceRig, GivesTheLowerLipToAJawUnlessShapesOpenTheMouth) {
    Scene scene = biped();
    const std::size_t skin = add_ball(scene, {0, 0.1F, 0}, 0.1F, true);
    Scene with_visemes = with_shapes(scene, {"viseme_aa"});
    EXPECT_EQ(joints_added(with_visemes), "");
    ASSERT_EQ(joints_added(scene), "Jaw ");
    constexpr std::size_t row = std::size_t{2} * rings;
    EXPECT_EQ(weight_of(scene, skin, row * lip_ring + rings, "Jaw"), 0);
    EXPECT_GT(weight_of(scene, skin, row * (rings + 1) + 2, "Jaw"), 0.95F);
    EXPECT_EQ(weight_of(scene, skin, row * lip_ring, "Jaw"), 0); // The back of the head.
}

} // namespace
} // namespace sinew::test
