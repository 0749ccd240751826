#include "characters.h"

#include "scene/image_probe.h"
#include "scene/space.h"

#include <nlohmann/json.hpp>

#include <cstring>

namespace sinew::test {
namespace {

Scene avatar(const Build& build) {
    const Scene scene = biped(build);
    return finished(scene, options_for(Engine::vrm, scene));
}

nlohmann::json vrm_document(const Scene& scene, std::span<const LicenceTerm> terms, Warnings& warnings) {
    const Scratch scratch;
    warnings = save_avatar(scene, scratch / "hero.vrm", terms);
    const std::string bytes = scratch.read("hero.vrm");
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[12], sizeof length);
    return nlohmann::json::parse(bytes.begin() + 20, bytes.begin() + 20 + length);
}

/// An A-posed VRM 0.x avatar whose head has a spring of two nodes, with a stiffness of 0.5 or none.
Scene old_avatar(bool states_stiffness) {
    Scene scene = finished(biped({.arm_droop = 45}), {.humanoid = true});
    const auto hair = static_cast<Index>(scene.nodes.size());
    scene.nodes.push_back({.name = "Hair", .parent = find_node(scene, "Head"), .local = {0.1F * y_axis}});
    scene.nodes.push_back({.name = "Hair_End", .parent = hair, .local = {0.1F * z_axis}});
    scene.nodes.push_back({.name = "LeftHand_End", .parent = find_node(scene, "LeftHand")});
    add_stride(scene, "walk", 1);
    turn_round(scene);
    const Scratch scratch;
    save(scene, scratch / "old.gltf");
    nlohmann::json file = nlohmann::json::parse(scratch.read("old.gltf"));
    nlohmann::json& vrm = file["extensions"]["VRM"];
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (const std::string& role = scene.nodes[node].role;
            !role.empty() && role.find("Thumb") == std::string::npos) {
            vrm["humanoid"]["humanBones"].push_back({{"bone", role}, {"node", node}});
        }
    }
    vrm["secondaryAnimation"]["boneGroups"][0] = {{"bones", {hair}}, {"gravityPower", 0.25}};
    if (states_stiffness) {
        vrm["secondaryAnimation"]["boneGroups"][0]["stiffiness"] = 0.5;
    }
    return load(scratch.write("old.gltf", file.dump()));
}

TEST(Avatar, OfTheOldKindIsGivenATPoseWithNoNodeTurned) {
    const Scene before = old_avatar(true);
    const Scene after = finished(before, {.rest = RestPose::t});
    EXPECT_TRUE(look_alike(before, after));
    EXPECT_LT(degrees_between(Moment(after, {}, 0).bone("LeftArm", "LeftHand"), x_axis), 0.1F);
    Warnings warnings;
    nlohmann::json file = vrm_document(after, {}, warnings);
    for (const nlohmann::json& node : file["nodes"]) {
        EXPECT_FALSE(node.contains("rotation")) << node;
    }
    EXPECT_LT(file["nodes"][find_node(after, "LeftHand")]["translation"][0], -0.2); // In a .vrm it faces -Z.
}

TEST(Avatar, KeepsItsSpringsEndsAndScalesTheirForces) {
    for (const bool stated : {true, false}) {
        const Scene before = old_avatar(stated);
        const float height = bounds(before, default_pose(before)).size().y;
        const Scene after = finished(before, {.height = 2 * height, .drop_ends = true});
        EXPECT_NE(find_node(after, "Hair_End"), none);
        EXPECT_EQ(find_node(after, "LeftHand_End"), none);
        Warnings warnings;
        const nlohmann::json group =
            vrm_document(after, {}, warnings)["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0];
        EXPECT_NEAR(group.at("stiffiness").get<double>(), stated ? 1 : 2, 1e-4);
        EXPECT_NEAR(group.at("gravityPower").get<double>(), 0.5, 1e-4);
    }
}

TEST(Avatar, ThatIsNewHasNoWebP) {
    Scene scene = avatar({});
    // One transparent pixel, lossless.
    scene.images.push_back(
        {"dot", {'R', 'I', 'F', 'F',  0x1A, 0, 0, 0,    'W',  'E',  'B',  'P',  'V',  'P',  '8',  'L',  0x0D,
                 0,   0,   0,   0x2F, 0,    0, 0, 0x10, 0x07, 0x10, 0x11, 0x11, 0x88, 0x88, 0xFE, 0x07, 0}});
    ASSERT_EQ(image_type(scene.images[0].bytes).mime_type, "image/webp");
    scene.materials.push_back({.base_colour_texture = {.image = 0}});
    Warnings warnings;
    nlohmann::json file = vrm_document(scene, {}, warnings);
    EXPECT_EQ(file["images"][0]["mimeType"], "image/png");
    EXPECT_EQ(file["textures"][0]["source"], 0);
}

TEST(Avatar, HasItsMapAndGrantsNothingUnasked) {
    Warnings warnings;
    nlohmann::json file = vrm_document(avatar({.arm_droop = 45}), {}, warnings);
    nlohmann::json& vrm = file["extensions"]["VRMC_vrm"];
    EXPECT_EQ(file["extensionsUsed"], nlohmann::json::array({"VRMC_vrm"}));
    EXPECT_EQ(vrm["specVersion"], "1.0");
    EXPECT_EQ(file["nodes"][vrm["humanoid"]["humanBones"]["leftLowerArm"]["node"].get<int>()]["name"], "LeftForeArm");
    EXPECT_EQ(vrm["meta"],
              R"({"name": "hero", "authors": ["unknown"], "licenseUrl": "https://vrm.dev/licenses/1.0/"})"_json);
    EXPECT_TRUE(contains(warnings, "states no terms"));
}

TEST(Avatar, TakesTheUsersTermsAndRefusesOthers) {
    Scene scene = avatar({});
    scene.copyright = "CC BY Ada";
    Warnings warnings;
    const auto meta = [&](const std::vector<LicenceTerm>& terms) {
        return vrm_document(scene, terms, warnings)["extensions"]["VRMC_vrm"]["meta"];
    };
    EXPECT_EQ(meta({{"authors", "Ada"}, {"authors", "Bo"}, {"allowRedistribution", "true"}}),
              R"({"name": "hero", "authors": ["Ada", "Bo"], "licenseUrl": "https://vrm.dev/licenses/1.0/",
                  "allowRedistribution": true, "copyrightInformation": "CC BY Ada"})"_json);
    EXPECT_TRUE(warnings.empty());
    EXPECT_TRUE(contains(error_of([&] { meta({{"commercialUsage", "yes"}}); }), "personalProfit"));
    EXPECT_TRUE(contains(error_of([&] { meta({{"price", "3"}}); }), "no term \"price\""));
}

TEST(Avatar, HasSpringsThatEndInATipAndCollideWithTheBody) {
    const Scene scene = avatar({.ornaments = true});
    Warnings warnings;
    nlohmann::json file = vrm_document(scene, {}, warnings);
    nlohmann::json& bones = file["extensions"]["VRMC_springBone"];
    ASSERT_EQ(bones["springs"].size(), 4U); // Two plaits, and two strips of the skirt.
    for (nlohmann::json& spring : bones["springs"]) {
        ASSERT_EQ(spring["joints"].size(), 4U);
        for (std::size_t i = 1; i < 4; ++i) {
            EXPECT_EQ(file["nodes"][spring["joints"][i - 1]["node"].get<int>()]["children"][0],
                      spring["joints"][i]["node"]);
        }
        EXPECT_EQ(file["nodes"][spring["center"].get<int>()]["name"], "Root");
        EXPECT_FALSE(bones["colliderGroups"][spring["colliderGroups"][0].get<int>()]["colliders"].empty());
    }
}

} // namespace
} // namespace sinew::test
