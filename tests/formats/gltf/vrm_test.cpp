#include "formats/gltf/written.h"
#include "support/scenes.h"

#include <sinew/animation.h>
#include <sinew/bind.h>

namespace sinew::test {
namespace {

std::string terms_of(const Scene& scene) {
    std::string text;
    for (const LicenceTerm& term : licence_terms(scene)) {
        text += term.name + ": " + term.value + "; ";
    }
    return text;
}

TEST(GltfVrm, BothVersionsGiveTheSameRolesAndFaceForward) {
    const Scene old = model("avatar_0");
    const Scene now = model("avatar_1");
    ASSERT_EQ(old.nodes.size(), now.nodes.size());
    for (std::size_t i = 0; i < now.nodes.size(); ++i) {
        EXPECT_EQ(old.nodes[i].role, now.nodes[i].role);
        EXPECT_EQ(old.nodes[i].local.translation, now.nodes[i].local.translation);
        EXPECT_EQ(old.nodes[i].local.rotation, Transform{}.rotation);
    }
    EXPECT_EQ(old.nodes.at(find_node(old, "J_leftThumbProximal")).role, "leftThumbMetacarpal");
    EXPECT_EQ(old.nodes.at(find_node(old, "J_hair")).role, "");
    EXPECT_EQ(bounds(old, default_pose(old)).max, glm::vec3(0.75F, 1.75F, 0.03125F));
}

TEST(GltfVrm, AnOldAvatarFacesForwardAsPlainGltfAndItsListsFollow) {
    Scene scene = model("avatar_0");
    remove_first_material(scene);
    const Written out(scene);
    EXPECT_EQ(out.at("nodes/J_leftHand/translation/0").number(0), 0.25F);
    EXPECT_EQ(out.loaded().nodes.at(find_node(scene, "J_leftHand")).local.translation.x, 0.25F);
    for (const Json& bone : out.at("extensions/VRM/humanoid/humanBones").items()) {
        EXPECT_EQ(out.at("nodes/" + bone["node"].raw() + "/name").text().substr(2), bone["bone"].text());
    }
    EXPECT_EQ(out.at("extensions/VRM/humanoid/humanBones").size(), 18U);
    EXPECT_EQ(out.follow("extensions/VRM/firstPerson/firstPersonBone", "nodes"), R"("J_head")");
    EXPECT_EQ(out.follow("extensions/VRM/secondaryAnimation/boneGroups/0/bones/0", "nodes"), R"("J_hair")");
    EXPECT_EQ(out["extensions/VRM/secondaryAnimation/boneGroups/0/center"], "-1");
    EXPECT_EQ(out["extensions/VRM/materialProperties/0/shader"], R"("VRM/MToon")");
    EXPECT_EQ(out.follow("skins/0/skeleton", "nodes"), R"("J_hips")");
}

TEST(GltfVrm, ExpressionsAndSpringsSurviveBindingAndScaling) {
    Scene scene = model("avatar_1");
    bind(scene);
    rescale(scene, 2);
    remove_first_material(scene);
    const Written out(scene);
    EXPECT_EQ(out.warnings, Warnings{});
    const std::string happy = "extensions/VRMC_vrm/expressions/preset/happy/";
    EXPECT_EQ(out.follow(happy + "morphTargetBinds/0/node", "nodes"), R"("Face")");
    EXPECT_EQ(out.follow(happy + "materialColorBinds/0/material", "materials"), R"("Skin")");
    EXPECT_EQ(out.follow("extensions/VRMC_vrm/humanoid/humanBones/leftFoot/node", "nodes"), R"("J_leftFoot")");
    EXPECT_EQ(out.follow("extensions/VRMC_springBone/springs/0/joints/0/node", "nodes"), R"("J_hair")");
    EXPECT_EQ(out["extensions/VRMC_springBone/colliders/0/shape/sphere/radius"], "0.5");
}

TEST(GltfVrm, TheTermsAreReadAndOutliveTheSkeleton) {
    EXPECT_EQ(terms_of(model("showcase")), "author: Ann; licence: CC-BY-4.0; ");
    EXPECT_EQ(terms_of(model("avatar_1")),
              "title: Doll; author: Ann, Bo; licence: https://vrm.dev/licenses/1.0/; redistribution: not allowed; ");
    Scene scene = model("avatar_0");
    const std::string terms = "title: Doll; author: Ann; licence: CC_BY; commercial use: Disallow; ";
    EXPECT_EQ(terms_of(scene), terms);
    bind(scene, bending_tube(2, 1));
    const Written out(scene);
    EXPECT_TRUE(contains(out.warnings, "VRM is left out, as no joint is its \"hips\""));
    EXPECT_EQ(out["extensions"], "null");
    EXPECT_EQ(terms_of(out.loaded()), terms);
    EXPECT_TRUE(contains(error_of([&] { save(scene, out.folder / "a.vrm"); }), "\"hips\""));
}

TEST(GltfVrm, OnlyAnAvatarIsWrittenAsOne) {
    const Scratch folder;
    for (const std::string name : {"avatar_0", "avatar_1"}) {
        save(model(name), folder / (name + ".vrm"));
        EXPECT_EQ(folder.read(name + ".vrm").substr(0, 4), "glTF");
        EXPECT_EQ(load(folder / (name + ".vrm")).nodes.at(0).role, "hips");
    }
    EXPECT_TRUE(contains(error_of([&] { save(bending_tube(2, 1), folder / "a.vrm"); }), "a.vrm: "));
}

TEST(GltfVrm, AnAnimationHasRolesAndGoesThrough) {
    const Scratch folder;
    const Scene scene = load(folder.write("a.vrma", R"({"asset": {"version": "2.0"},
        "nodes": [{"name": "b"}, {"name": "a", "children": [0]}, {"name": "smile"}],
        "extensions": {"VRMC_vrm_animation": {"specVersion": "1.0", "expressions": {"preset": {"happy": {"node": 2}}},
            "humanoid": {"humanBones": {"hips": {"node": 1}, "spine": {"node": 0}}}}}})"));
    save(scene, folder / "b.vrma");
    const Scene back = load(folder / "b.vrma");
    EXPECT_EQ(back.nodes.at(find_node(back, "a")).role, "hips");
    EXPECT_EQ(back.nodes.at(find_node(back, "b")).role, "spine");
    EXPECT_EQ(Written(back).follow("extensions/VRMC_vrm_animation/expressions/preset/happy/node", "nodes"),
              R"("smile")");
}

} // namespace
} // namespace sinew::test
