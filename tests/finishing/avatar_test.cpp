#include "characters.h"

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
