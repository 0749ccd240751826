#include "wardrobe.h"

#include <sinew/anatomy.h>
#include <sinew/bind.h>
#include <sinew/make.h>

#include <algorithm>

namespace sinew::test {
namespace {

GarmentReport put_on(Scene& scene, const Garment& garment) {
    GarmentReport report = wear(scene, {&garment, 1}).at(0);
    validate(scene);
    return report;
}

Scene left_sleeve(float droop = 0) {
    const glm::vec3 shoulder(0.18F, 1.43F, 0);
    return cone("Sleeve", shoulder, shoulder + turn_about(z_axis, -droop) * (0.52F * x_axis), {0.04F, 0.04F});
}

float furthest_apart(const std::vector<glm::vec3>& a, const std::vector<glm::vec3>& b) {
    float furthest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        furthest = std::max(furthest, glm::distance(a[i], b.at(i)));
    }
    return furthest;
}

TEST(Wear, ASleeveSharesTheSkinAndGoesWithItsArm) {
    Scene scene = holding(biped(), "LeftShoulder", 90, z_axis);
    const GarmentReport report = put_on(scene, {left_sleeve()});
    EXPECT_EQ(report.warnings, Warnings());
    EXPECT_EQ(report.spring_chains, 0U);
    EXPECT_EQ(scene.skins.size(), 1U);
    EXPECT_LT(furthest_apart(vertices_of(scene, "Sleeve"), vertices_of(left_sleeve(), "Sleeve")), 1e-4F);
    EXPECT_TRUE(close(box_of(vertices_of(scene, "Sleeve", 0)).centre(), {0.04F, 1.43F + 0.4F, 0}, 0.01F));
}

TEST(Wear, AGarmentMayBeModelledOnTheDefaultPoseOrOnTheBindPose) {
    Scene lowered = holding(biped(), "LeftArm", -45, z_axis);
    Pose pose;
    sample(lowered, lowered.clips[0], 0, pose);
    lowered.nodes[find_node(lowered, "LeftArm")].local = pose.locals[find_node(lowered, "LeftArm")];
    for (const float droop : {0.0F, 45.0F}) {
        Scene scene = lowered;
        EXPECT_EQ(put_on(scene, {left_sleeve(droop)}).warnings, Warnings());
        EXPECT_TRUE(close(box_of(vertices_of(scene, "Sleeve")).centre(),
                          box_of(vertices_of(left_sleeve(45), "Sleeve")).centre(), 0.02F));
    }
}

TEST(Wear, ASkirtGetsLooseChainsThatTheClipsSwing) {
    Scene scene = holding(biped({.belly = 0.1F}), "LeftUpLeg", -40, x_axis);
    EXPECT_EQ(put_on(scene, {flared_skirt()}).spring_chains, 8U);
    EXPECT_EQ(std::ranges::count(anatomy(scene), ChainKind::loose, &JointChain::kind), 8);
    EXPECT_EQ(std::ranges::count(scene.clips[0].tracks, find_node(scene, "LeftSkirt1_2"), &Track::node), 1);
    EXPECT_LT(furthest_apart(vertices_of(scene, "Skirt"), vertices_of(flared_skirt(), "Skirt")), 1e-4F);
    EXPECT_GT(box_of(vertices_of(scene, "Skirt", 1)).max.z, 0.33F);
}

TEST(Wear, ACapeGetsChainsAndATrouserLegOrAStiffSkirtNone) {
    const Scene body = biped({.belly = 0.1F});
    const auto chains = [&](const Garment& garment) {
        Scene scene = body;
        return put_on(scene, garment).spring_chains;
    };
    EXPECT_EQ(chains({cone("Cape", 1.5F * y_axis, 0.6F * y_axis, {0.12F, 0.3F}, 0.4F)}), 3U);
    EXPECT_EQ(chains({cone("Leg", {0.1F, 0.95F, 0}, {0.1F, 0.2F, 0}, {0.05F, 0.05F})}), 0U);
    EXPECT_EQ(chains({.scene = flared_skirt(), .springs = false}), 0U);
}

TEST(Wear, AGarmentGetsTheShapesThatMoveItAndTheirKeys) {
    Scene scene = biped();
    Primitive& skin = scene.meshes[0].primitives[0];
    skin.morph_targets.resize(2);
    for (const glm::vec3& point : skin.positions) {
        skin.morph_targets[0].positions.push_back(point.y < 0.2F ? z_axis : glm::vec3(0));
        skin.morph_targets[1].positions.push_back(point.y > 1 ? 0.1F * z_axis : glm::vec3(0));
    }
    scene.meshes[0].morph_names = {"Feet", "Stoop"};
    scene.nodes.back().morph_weights = {0, 0};
    scene.clips = {
        {"Change",
         {{find_node(scene, "Body"), Property::morph_weights, Interpolation::linear, {0, 1}, {0, 0, 1, 0.5F}}}}};
    EXPECT_EQ(put_on(scene, {left_sleeve()}).shapes, 1U);
    EXPECT_EQ(scene.meshes[1].morph_names, std::vector<std::string>{"Stoop"});
    EXPECT_NEAR(box_of(vertices_of(scene, "Sleeve", 1)).centre().z, 0.05F, 1e-3F);
}

TEST(Wear, OnRequestTheSkinUnderOpaqueClothGoes) {
    const auto triangles_left = [](Garment garment) {
        Scene scene = biped();
        garment.hide_skin = true;
        const std::size_t hidden = put_on(scene, garment).hidden_triangles;
        EXPECT_EQ(scene.meshes[0].primitives[0].indices.size() + 3 * hidden,
                  biped().meshes[0].primitives[0].indices.size());
        return hidden;
    };
    Scene gaiter = cone("Gaiter", {0.1F, 0.7F, 0}, {0.1F, 0.3F, 0}, {0.04F, 0.04F});
    Scene whole = cone("Stocking", {0.1F, 1.1F, 0}, {0.1F, -0.1F, 0}, {0.035F, 0.035F});
    EXPECT_GT(triangles_left({whole}), triangles_left({gaiter}));
    whole.materials = {{.alpha_mode = AlphaMode::blend}};
    whole.meshes[0].primitives[0].material = 0;
    EXPECT_EQ(triangles_left({whole}), 0U);
}

TEST(Wear, AMeshThatDoesNotSitOnTheBodyIsDoubted) {
    const auto doubts = [](Scene garment) { return transfer_weights(garment, biped({.belly = 0.12F})).warnings; };
    EXPECT_EQ(doubts(flared_skirt()), Warnings());
    EXPECT_TRUE(contains(doubts(left_sleeve(-45)), "another pose"));
    EXPECT_TRUE(contains(doubts(cone("Helmet", 0.25F * y_axis, 0.02F * y_axis, {0.1F, 0.15F})), "both feet"));
    EXPECT_TRUE(contains(doubts(cone("Helmet", 0.1F * y_axis, -0.2F * y_axis, {0.1F, 0.15F})), "under the feet"));
    EXPECT_TRUE(contains(doubts(cone("Helmet", {0, 1.2F, 0.4F}, {0, 1, 0.4F}, {0.1F, 0.1F})), "rests on no part"));
    EXPECT_TRUE(contains(doubts(cone("Vest", 1.4F * y_axis, y_axis, {0.05F, 0.05F})), "inside the body"));
}

TEST(Wear, WhereTheBodyHasNoSkinAGarmentIsBoundToTheBones) {
    Scene scene = holding(biped(), "LeftLeg", 90, x_axis);
    Primitive& skin = scene.meshes[0].primitives[0];
    const auto is_leg = [&](std::uint32_t vertex) {
        return scene.nodes[skin.influences[vertex].joints[0]].name.ends_with("Leg");
    };
    std::erase_if(skin.indices, is_leg);
    const GarmentReport report = put_on(scene, {cone("Leg", {0.1F, 0.95F, 0}, {0.1F, 0.1F, 0}, {0.05F, 0.05F})});
    EXPECT_TRUE(contains(report.warnings, "bound to the bones"));
    const std::vector<glm::vec3> bent = vertices_of(scene, "Leg", 0);
    EXPECT_NEAR(bent.at(bent.size() * 13 / 18).y, 0.505F, 0.06F); // The ring at the middle of the shin.
}

TEST(DressingRecipe, AnUnknownOptionOfAPropListsThoseThatThereAre) {
    EXPECT_TRUE(contains(error_of([] { static_cast<void>(parse_item("sword.glb=back+sise=2", on_prop)); }),
                         "socket, offset, turn, size"));
    EXPECT_EQ(parse_item("v1.2+axe.glb=back", on_prop).source, "v1.2+axe.glb");
}

TEST(Wear, AnErrorNamesTheGarmentAndChangesNothing) {
    Scene scene = biped();
    const std::vector<Garment> garments{{flared_skirt()},
                                        {cone("Tent", 9.0F * y_axis, 8.0F * y_axis, {0.1F, 0.2F}), "tent.glb"}};
    EXPECT_TRUE(contains(error_of([&] { wear(scene, garments); }), "tent.glb: the body is far from the mesh"));
    EXPECT_EQ(scene.nodes.size(), biped().nodes.size());
}

TEST(DressingRecipe, SizesTheBareBodyAndWritesEachGarmentOnTheSameSkeleton) {
    Files files;
    save(biped({.belly = 0.1F}), files["body.glb"], "body.glb");
    save(flared_skirt(), files["skirt.glb"], "skirt.glb");
    save(cone("Hat", 2.1F * y_axis, 1.75F * y_axis, {0.01F, 0.14F}), files["hat.glb"], "hat.glb");
    save(staff(), files["staff.glb"], "staff.glb");
    const RecipeFile stored = recipes_from_json(R"({"task": "convert", "input": "body.glb", "output": "out.glb",
        "height": 0.91, "sockets": true, "split-garments": true, "wear": ["skirt.glb", "hat.glb"],
        "hold": ["staff.glb=head+size=0.5+offset=0,0.1,0"]})");
    const Outcome made = make(stored.recipes.at(0), files);
    const Scene whole = load(made.files.at("out.glb"), "out.glb");
    const Scene skirt = load(made.files.at("out_skirt.glb"), "out_skirt.glb");
    EXPECT_NEAR(box_of(vertices_of(whole, "Hat")).max.y, 1.05F, 0.01F);
    EXPECT_NEAR(box_of(vertices_of(whole, "Staff")).size().y, 0.5F, 1e-3F);
    EXPECT_NE(find_node(whole, "LeftHipSocket"), none);
    EXPECT_EQ(skirt.meshes.size(), 1U);
    EXPECT_EQ(skirt.skins.at(0).inverse_binds, whole.skins.at(0).inverse_binds);
    EXPECT_LT(furthest_apart(vertices_of(skirt, "Skirt"), vertices_of(whole, "Skirt")), 1e-5F);
}

} // namespace
} // namespace sinew::test
