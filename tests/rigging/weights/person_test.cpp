// What a body's chains, and the names of its objects, do to its weights.
#include "body/reading.h"
#include "figures.h"
#include "rigging/weights/binding.h"
#include "support/scratch.h"

#include <sinew/animation.h>
#include <sinew/formats.h>

namespace sinew::test {
namespace {

struct NamedJoint {
    std::string name;
    std::string parent;
    glm::vec3 place;
};

/// A person of 1.8 m, whose arms hang straight down at x = ±`arms`. Joints whose names end in "_end" do not deform.
Scene person_skeleton(float arms, const std::vector<NamedJoint>& more = {}) {
    std::vector<NamedJoint> joints{{"Hips", "", {0, 0.95F, 0}},
                                   {"Spine", "Hips", {0, 1.15F, 0}},
                                   {"Neck", "Spine", {0, 1.5F, 0}},
                                   {"Head", "Neck", {0, 1.6F, 0}}};
    for (const auto& [side, x] : {std::pair<std::string, float>{"Left", 1}, {"Right", -1}}) {
        joints.insert(joints.end(), {{side + "Arm", "Spine", {x * arms, 1.42F, 0}},
                                     {side + "ForeArm", side + "Arm", {x * arms, 1.15F, 0}},
                                     {side + "Hand", side + "ForeArm", {x * arms, 0.9F, 0}},
                                     {side + "Hand_end", side + "Hand", {x * arms, 0.78F, 0}},
                                     {side + "UpLeg", "Hips", {x * 0.1F, 0.88F, 0}},
                                     {side + "Leg", side + "UpLeg", {x * 0.1F, 0.48F, 0}},
                                     {side + "Foot", side + "Leg", {x * 0.1F, 0.1F, 0}},
                                     {side + "Foot_end", side + "Foot", {x * 0.1F, 0.04F, 0.04F}}});
    }
    joints.insert(joints.end(), more.begin(), more.end());
    std::vector<Bone> bones;
    for (const NamedJoint& joint : joints) {
        const auto parent = std::ranges::find(joints, joint.parent, &NamedJoint::name);
        bones.push_back({parent == joints.end() ? none : static_cast<Index>(parent - joints.begin()), joint.place,
                         !joint.name.ends_with("_end")});
    }
    Scene skeleton = skeleton_of(bones);
    for (std::size_t node = 0; node < joints.size(); ++node) {
        skeleton.nodes[node].name = joints[node].name;
    }
    return skeleton;
}

Primitive rod(float x, float from, float to, float radius, const Sweep& shape = {}) {
    return sweep({{{x, from}, radius}, {{x, to}, radius}}, shape);
}

/// One object for the trunk and head, and one for each limb. The trunk has a radius of 0.2 below the neck.
Scene person(float arms) {
    Scene scene;
    const Primitive trunk =
        sweep({{{0, 0.75F}, 0.2F}, {{0, 1.45F}, 0.2F}, {{0, 1.52F}, 0.06F}, {{0, 1.6F}, 0.1F}, {{0, 1.8F}, 0.1F}},
              {.steps = 12, .sides = 24});
    add_object(scene, "trunk", {trunk});
    add_object(scene, "limbs",
               {rod(arms, 0.76F, 1.46F, 0.04F), rod(-arms, 0.76F, 1.46F, 0.04F), rod(0.1F, 0, 0.9F, 0.07F),
                rod(-0.1F, 0, 0.9F, 0.07F)});
    return scene;
}

/// The same person in one closed surface, like a gingerbread figure, whose arms are fused to its sides.
Primitive fused_person() {
    constexpr std::uint32_t columns = 41;
    constexpr std::uint32_t rows = 46;
    Primitive skin;
    for (std::uint32_t vertex = 0; vertex < 2 * columns * rows; ++vertex) {
        const std::uint32_t row = vertex / columns % rows;
        const float x = 0.014F * (static_cast<float>(vertex % columns) - 20);
        const float depth = std::sqrt(
            std::max({0.0F, 0.21F * 0.21F - x * x, 0.04F * 0.04F - (std::abs(x) - 0.24F) * (std::abs(x) - 0.24F)}));
        const bool rim = row == 0 || row == rows - 1 || vertex % columns == 0 || vertex % columns == columns - 1;
        skin.positions.emplace_back(x, 0.04F * static_cast<float>(row),
                                    rim ? 0 : (vertex < columns * rows ? depth : -depth));
        if (row > 0 && vertex % columns > 0) {
            skin.indices.insert(skin.indices.end(), {vertex, vertex - 1, vertex - columns, vertex - 1,
                                                     vertex - columns - 1, vertex - columns});
        }
    }
    return skin;
}

int slot(const Scene& scene, std::string_view joint) {
    const std::vector<Index>& joints = scene.skins[0].joints;
    return static_cast<int>(std::ranges::find(joints, find_node(scene, joint)) - joints.begin());
}

const Primitive& part(const Scene& scene, std::string_view object, std::size_t primitive = 0) {
    return scene.meshes.at(scene.nodes.at(find_node(scene, object)).mesh).primitives.at(primitive);
}

float most(const Scene& scene, std::string_view object, std::string_view joint) {
    return largest_weight(part(scene, object), slot(scene, joint), [](const glm::vec3&) { return true; });
}

TEST(BindPerson, AnArmThatIsSunkInTheFlankLeavesItAlone) {
    Scene scene = person(0.18F);
    bind(scene, person_skeleton(0.18F));
    EXPECT_EQ(most(scene, "trunk", "LeftForeArm") + most(scene, "trunk", "LeftHand"), 0);
    EXPECT_EQ(weight_at(part(scene, "limbs"), {0.22F, 1.02F, 0}, slot(scene, "LeftForeArm")), 1);
}

TEST(BindPerson, AnArmThatIsFusedToTheFlankPartsFromItAtTheCrease) {
    Scene scene = scene_of({fused_person()});
    bind(scene, person_skeleton(0.24F));
    const Primitive& skin = part(scene, "figure");
    EXPECT_LT(largest_weight(skin, slot(scene, "LeftForeArm"),
                             [](const glm::vec3& p) { return p.x < 0.185F && p.y < 1.05F; }),
              0.05F);
    EXPECT_GT(weight_at(skin, {0.25F, 1.02F, 0.04F}, slot(scene, "LeftForeArm")), 0.9F);
}

TEST(BindPerson, ASkirtDoesNotRiseWithTheHandsThatHangInIt) {
    Scene scene = person(0.26F);
    Scene garment;
    for (Scene* each : {&scene, &garment}) {
        add_object(*each, "wrap", {sweep({{{0, 0.5F}, 0.34F}, {{0, 1.05F}, 0.205F}}, {.sides = 64, .capped = false})});
    }
    bind(scene, person_skeleton(0.26F));
    EXPECT_EQ(most(scene, "wrap", "LeftHand") + most(scene, "wrap", "LeftForeArm"), 0);

    Scene body = person(0.26F);
    bind(body, person_skeleton(0.26F));
    transfer_weights(garment, body);
    EXPECT_LT(most(garment, "wrap", "LeftHand") + most(garment, "wrap", "LeftForeArm"), 0.05F);
}

TEST(BindPerson, ACapeTakesItsLooseChainAndTheBackDoesNot) {
    Scene scene = person(0.3F);
    Primitive cape = rod(0, 0.5F, 1.45F, 0.15F);
    for (glm::vec3& point : cape.positions) {
        point.z = 0.02F * point.z - 0.21F;
    }
    add_object(scene, "cloth", {cape});
    bind(scene, person_skeleton(0.3F, {{"Cape1", "Spine", {0, 1.35F, -0.22F}},
                                       {"Cape2", "Cape1", {0, 0.95F, -0.22F}},
                                       {"Cape2_end", "Cape2", {0, 0.5F, -0.22F}}}));
    EXPECT_GT(weight_at(part(scene, "cloth"), {0.1F, 0.6F, -0.21F}, slot(scene, "Cape2")), 0.95F);
    EXPECT_GT(weight_at(part(scene, "cloth"), {0, 1.15F, -0.21F}, slot(scene, "Cape1")), 0.9F);
    EXPECT_EQ(most(scene, "trunk", "Cape1") + most(scene, "trunk", "Cape2"), 0);
}

TEST(BindPerson, ALooseChainOfFleshLeavesTheHornBesideItAlone) {
    Scene scene = person(0.3F);
    // One tube, which goes down as a trunk and, from the same root, down again as a tusk.
    add_object(scene, "face",
               {sweep({{{0.6F, 1.2F}, 0.03F},
                       {{0.6F, 1.7F}, 0.03F},
                       {{0.66F, 1.75F}, 0.03F},
                       {{0.72F, 1.7F}, 0.02F},
                       {{0.72F, 1.3F}, 0.02F}})});
    bind(scene, person_skeleton(0.3F, {{"Hair1", "Head", {0.6F, 1.7F, 0}},
                                       {"Hair2", "Hair1", {0.6F, 1.5F, 0}},
                                       {"Hair3", "Hair2", {0.6F, 1.35F, 0}},
                                       {"Hair4", "Hair3", {0.6F, 1.17F, 0}},
                                       {"Hair4_end", "Hair4", {0.62F, 1.05F, 0}}}));
    EXPECT_LT(weight_at(part(scene, "face"), {0.7F, 1.3F, 0}, slot(scene, "Hair4")), 0.05F);
    EXPECT_GT(weight_at(part(scene, "face"), {0.6F, 1.27F, 0.03F}, slot(scene, "Hair3")), 0.8F);
}

TEST(BindPerson, ATwistJointTakesMoreOfItsBoneTheFurtherAlongItIs) {
    Scene scene = person(0.3F);
    bind(scene, person_skeleton(0.3F, {{"LeftLegTwist", "LeftLeg", {0.1F, 0.168F, 0}}}));
    const Primitive& leg = part(scene, "limbs", 2);
    EXPECT_NEAR(weight_at(leg, {0.17F, 0.36F, 0}, slot(scene, "LeftLegTwist")), 0.12F / 0.312F, 0.02F);
    EXPECT_NEAR(weight_at(leg, {0.17F, 0.27F, 0}, slot(scene, "LeftLegTwist")), 0.21F / 0.312F, 0.02F);
}

TEST(BindPerson, FaceJointsMoveTheSkinNearThemAndHelpersNothing) {
    Scene scene = person(0.3F);
    bind(scene, person_skeleton(0.3F, {{"LeftBrow", "Head", {0.05F, 1.72F, 0.08F}},
                                       {"RightBrow", "Head", {-0.05F, 1.72F, 0.08F}},
                                       {"UpperLip", "Head", {0, 1.63F, 0.095F}},
                                       {"ik_target", "Hips", {0.1F, 1.1F, 0.15F}}}));
    const Primitive& trunk = part(scene, "trunk");
    EXPECT_GT(weight_at(trunk, {0, 1.63F, 0.1F}, slot(scene, "UpperLip")), 0.6F);
    EXPECT_GT(weight_at(trunk, {0, 1.8F, 0}, slot(scene, "Head")), 0.9F);
    EXPECT_GT(weight_at(trunk, {0.1F, 1.75F, 0}, slot(scene, "Head")), 0.9F);
    EXPECT_EQ(most(scene, "trunk", "ik_target"), 0);
}

TEST(BindHard, EachPartOfARobotFollowsOneJoint) {
    Scene scene = person(0.3F);
    scene.meshes[1].primitives.clear();
    for (const float x : {1.0F, -1.0F}) {
        scene.meshes[1].primitives.insert(scene.meshes[1].primitives.end(),
                                          {rod(0.1F * x, 0.08F, 0.54F, 0.06F), rod(0.1F * x, 0.44F, 0.9F, 0.07F),
                                           rod(0.3F * x, 0.87F, 1.19F, 0.04F), rod(0.3F * x, 1.12F, 1.46F, 0.05F),
                                           rod(0.1F * x, 0, 0.12F, 0.08F), rod(0.3F * x, 0.76F, 0.91F, 0.05F)});
    }
    bind(scene, person_skeleton(0.3F));
    EXPECT_TRUE(follows_only(part(scene, "limbs", 0), slot(scene, "LeftLeg")));
    EXPECT_TRUE(follows_only(part(scene, "limbs", 1), slot(scene, "LeftUpLeg")));
    EXPECT_TRUE(follows_only(part(scene, "limbs", 8), slot(scene, "RightForeArm")));
}

TEST(BindHard, ANameOrAMetalMakesASleeveAPlate) {
    const auto thigh_weight = [](const std::string& name, const Material& material) {
        Scene scene = person(0.3F);
        scene.materials = {material};
        Primitive sleeve = rod(0.1F, 0.2F, 0.56F, 0.08F, {.capped = false});
        sleeve.material = 0;
        add_object(scene, name, {sleeve});
        bind(scene, person_skeleton(0.3F));
        return most(scene, name, "LeftUpLeg");
    };
    EXPECT_GT(thigh_weight("thing", {.metallic = 1, .roughness = 1}), 0.8F); // What glTF has where a file says nothing.
    EXPECT_GT(thigh_weight("Cloth", {.name = "steel"}), 0.8F);
    EXPECT_EQ(thigh_weight("Knight_Greaves", {}), 0);
    EXPECT_EQ(thigh_weight("thing", {.name = "steel"}), 0);
    EXPECT_EQ(thigh_weight("thing", {.metallic = 1, .roughness = 0.3F}), 0);
}

/// A hilt through the left hand, and a blade apart from it that lies against the shin.
Scene swordsman(const std::string& name) {
    Scene scene = person(0.3F);
    add_object(
        scene, name,
        {cuboid({0.29F, 0.81F, -0.08F}, {0.31F, 0.83F, 0.08F}), cuboid({0.172F, 0.4F, -0.01F}, {0.28F, 0.73F, 0.01F})});
    return scene;
}

TEST(BindHard, AllPiecesOfASwordFollowTheHandThatGripsIt) {
    Scene scene = swordsman("Sword.001");
    bind(scene, person_skeleton(0.3F));
    EXPECT_TRUE(follows_only(part(scene, "Sword.001", 0), slot(scene, "LeftHand")));
    EXPECT_TRUE(follows_only(part(scene, "Sword.001", 1), slot(scene, "LeftHand")));
}

TEST(BindHard, ABallKeepsTheUseOfItsTinyTail) {
    const Scene skeleton = skeleton_of({{none, {0, 0.3F, 0}}, {0, {0, 1.05F, 0}}, {1, {0, 1.25F, 0}, false}});
    const Primitive ball = sweep({{{0, 0}, 0.5F}, {{0, 0.8F}, 0.5F}, {{0, 1}, 0.03F}, {{0, 1.3F}, 0.03F}});
    EXPECT_EQ(weight_at(bound({ball}, skeleton)[0], {0.03F, 1.3F, 0}, 1), 1);
}

TEST(BindHard, ABodyThatIsNamedAfterItsSwordStillBends) {
    Scene scene = scene_of({leg()});
    scene.nodes[0].name = "Knight_Sword";
    bind(scene, leg_skeleton());
    EXPECT_NEAR(weight_at(scene.meshes[0].primitives[0], {0.1F, 1, 0}, 1), 0.5F, 0.01F);
}

TEST(BindHard, AttachFixesAnObjectAndNamesWhatItCannotFind) {
    const Scratch scratch;
    save(swordsman("thing"), scratch / "in.glb");
    save(person_skeleton(0.3F), scratch / "skeleton.glb");
    const auto attach = [&](const std::string& word) {
        return run_sinew({"bind", scratch / "in.glb", "--skeleton", scratch / "skeleton.glb", "--attach", word, "-o",
                          scratch / "out.glb"});
    };
    EXPECT_TRUE(
        contains(attach("axe=Head").errors, "no object or material is called \"axe\"; there are limbs, thing, trunk"));
    EXPECT_TRUE(contains(attach("thing=Nose").errors, "no joint is called \"Nose\""));
    EXPECT_EQ(attach("thing").status, 2);
    EXPECT_FALSE(std::filesystem::exists(scratch / "out.glb"));
    ASSERT_EQ(attach("thing=Head").status, 0);
    const Scene scene = load(scratch / "out.glb");
    EXPECT_TRUE(follows_only(part(scene, "thing", 1), slot(scene, "Head")));
}

TEST(BindHard, ABaseStaysWhereItIsAndDoesSoWhenBoundAgain) {
    Scene scene = person(0.3F);
    add_object(scene, "slab", {cuboid({-0.6F, -0.1F, -0.6F}, {0.6F, 0.01F, 0.6F})});
    std::vector<bool> still;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            still.insert(still.end(), primitive.positions.size(), &mesh == &scene.meshes.back());
        }
    }
    const Scene skeleton = person_skeleton(0.3F);
    const std::vector<Affine> model = local_to_model(skeleton, default_pose(skeleton));
    rigging::weights::bind_body(scene, skeleton, read_body(skeleton, {.model = model}), still, {}, {});
    for (int round = 0; round < 2; ++round) {
        validate(scene);
        EXPECT_EQ(scene.nodes.at(find_node(scene, "Base")).parent, none);
        EXPECT_TRUE(follows_only(part(scene, "slab"), slot(scene, "Base")));
        EXPECT_GT(weight_at(part(scene, "limbs", 2), {0.17F, 0, 0}, slot(scene, "LeftFoot")), 0.9F);
        bind(scene);
    }
}

/// Binds as `rig` does.
BindReport bind_fitted(Scene& scene, const Scene& skeleton) {
    const std::vector<Affine> model = local_to_model(skeleton, default_pose(skeleton));
    return rigging::weights::bind_body(scene, skeleton, read_body(skeleton, {.model = model}), {}, {}, {});
}

TEST(BindPerson, APieceThatRunsPastTheKneeBendsThereEvenInABodyOfParts) {
    Scene scene = person(0.3F);
    scene.meshes[1].primitives = {rod(0.1F, 0.22F, 0.9F, 0.03F), rod(0.1F, 0, 0.4F, 0.07F),
                                  rod(-0.1F, 0.48F, 0.9F, 0.07F), rod(-0.1F, 0, 0.47F, 0.07F)};
    for (const float x : {0.3F, -0.3F}) {
        add_object(scene, "part", {rod(x, 1.15F, 1.46F, 0.04F), rod(x, 0.76F, 1.14F, 0.04F)});
    }
    bind(scene, person_skeleton(0.3F));
    EXPECT_GT(weight_at(part(scene, "limbs"), {0.13F, 0.3F, 0}, slot(scene, "LeftLeg")), 0.9F);
    EXPECT_GT(weight_at(part(scene, "limbs"), {0.13F, 0.7F, 0}, slot(scene, "LeftUpLeg")), 0.9F);
}

TEST(BindPerson, AClawStaysOnItsHandThoughAFittedBoneLiesBesideIt) {
    const Scene skeleton =
        person_skeleton(0.3F, {{"Cape", "Spine", {0.33F, 0.75F, -0.02F}}, {"Cape_end", "Cape", {0.33F, 0.6F, -0.02F}}});
    Scene scene = person(0.3F);
    add_object(scene, "claw", {rod(0.33F, 0.6F, 0.765F, 0.012F)});
    Scene authored = scene;
    EXPECT_EQ(bind_fitted(scene, skeleton).warnings, Warnings());
    EXPECT_TRUE(follows_only(part(scene, "claw"), slot(scene, "LeftHand")));
    bind(authored, skeleton);
    EXPECT_GT(most(authored, "claw", "Cape"), 0.9F) << "an author's own joint is meant to move it";
}

TEST(BindPerson, ALimbThatComesAwayFromTheBodyIsDoubted) {
    Scene scene = person(0.3F);
    scene.meshes[1].primitives[0] = sweep({{{0.3F, 1.1F}, 0.04F}, {{0.3F, 0.9F}, 0.04F}, {{0.225F, 0.8F}, 0.04F}});
    EXPECT_TRUE(contains(bind_fitted(scene, person_skeleton(0.3F)).warnings, "unsure of the pieces that follow Left"));
}

TEST(BindPerson, JointsAndObjectsShareTheirWordsForProps) {
    for (const char* name : {"Halberd", "Lantern_01", "LeftDaggers"}) {
        EXPECT_EQ(read_joint_name(name).part, Part::prop) << name;
    }
    EXPECT_NE(read_joint_name("ShoulderBlade").part, Part::prop);
}

/// A left hand that hangs down, with its fingers from the front to the back, curled towards the thigh.
std::vector<int> ranks_read(const std::array<std::string, 5>& names) {
    std::vector<NamedJoint> joints;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = "LeftHand" + names[i];
        const glm::vec3 knuckle(0.3F, i == 0 ? 0.87F : 0.81F, 0.04F - 0.02F * static_cast<float>(i));
        const glm::vec3 bone(-0.015F, -0.03F, i == 0 ? 0.02F : 0.0F);
        joints.insert(joints.end(), {{name + "1", "LeftHand", knuckle},
                                     {name + "2", name + "1", knuckle + bone},
                                     {name + "_end", name + "2", knuckle + 2.0F * bone}});
    }
    const Scene skeleton = person_skeleton(0.3F, joints);
    const Body body = read_body(skeleton);
    std::vector<int> ranks;
    for (const std::string& name : names) {
        const Index joint = body.skeleton.joint_of_node[find_node(skeleton, "LeftHand" + name + "2")];
        ranks.push_back(body.chains.at(body.chain_of[joint]).rank);
    }
    return ranks;
}

TEST(ReadPerson, TakesTheThumbByItsShapeWhereTheFingersAreNamedBackwards) {
    const std::vector front_to_back{0, 1, 2, 3, 4};
    EXPECT_EQ(ranks_read({"Thumb", "Index", "Middle", "Ring", "Pinky"}), front_to_back);
    EXPECT_EQ(ranks_read({"Pinky", "Ring", "Middle", "Index", "Thumb"}), front_to_back);
}

} // namespace
} // namespace sinew::test
