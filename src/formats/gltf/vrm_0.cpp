// A new avatar's terms and springs as VRM 0.x has them, from what 1.0 would say. The misspelt keys are 0.x's own.
#include "formats/gltf/vrm.h"
#include "platform/fail.h"

#include <fmt/ranges.h>

namespace sinew::gltf {
namespace {

/// A list's items are joined.
std::string meta_text(const nlohmann::json& meta, const char* key) {
    const nlohmann::json value = meta.value(key, nlohmann::json(""));
    return value.is_array() ? fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", "))
                            : value.get<std::string>();
}

glm::vec3 vector_of(const nlohmann::json& xyz) {
    return {xyz[0].get<float>(), xyz[1].get<float>(), xyz[2].get<float>()};
}

/// 0.x has only spheres, so a capsule is a row of them.
nlohmann::json collider_group(const nlohmann::json& collider) {
    constexpr float most_gaps = 6;
    const nlohmann::json& shape = collider["shape"].front();
    const glm::vec3 start = vector_of(shape["offset"]);
    const glm::vec3 end = shape.contains("tail") ? vector_of(shape["tail"]) : start;
    const float radius = shape["radius"].get<float>();
    const auto gaps = static_cast<int>(std::min(most_gaps, std::ceil(glm::distance(start, end) / radius)));
    nlohmann::json group{{"node", collider["node"]}};
    for (int i = 0; i <= gaps; ++i) {
        const glm::vec3 centre = glm::mix(start, end, static_cast<float>(i) / static_cast<float>(std::max(gaps, 1)));
        group["colliders"].push_back({{"offset", unity_json(centre)}, {"radius", radius}});
    }
    return group;
}

/// One set of numbers holds for all that hangs from a spring's first joint.
nlohmann::json bone_group(const nlohmann::json& spring, const nlohmann::json& springs) {
    const nlohmann::json& joints = spring["joints"];
    const auto mean = [&](const char* key) {
        double sum = 0;
        for (const nlohmann::json& joint : joints) {
            sum += joint.value(key, 0.0);
        }
        return sum / static_cast<double>(joints.size() - 1); // The last only marks the tip.
    };
    const glm::vec3 down = joints[0].contains("gravityDir") ? vector_of(joints[0]["gravityDir"]) : glm::vec3(0, -1, 0);
    return {
        {"comment", spring["name"]},
        {"stiffiness", mean("stiffness")},
        {"gravityPower", mean("gravityPower")},
        {"gravityDir", unity_json(down)},
        {"dragForce", mean("dragForce")},
        {"center", spring["center"]},
        {"hitRadius", mean("hitRadius")},
        {"bones", nlohmann::json::array({joints[0]["node"]})},
        {"colliderGroups", spring.contains("colliderGroups")
                               ? springs["colliderGroups"][spring["colliderGroups"][0].get<std::size_t>()]["colliders"]
                               : nlohmann::json::array()}};
}

} // namespace

nlohmann::json unity_json(const glm::vec3& vector) {
    return {{"x", vector.x}, {"y", vector.y}, {"z", -vector.z}};
}

nlohmann::json meta_as_0x(const nlohmann::json& meta, Warnings& warnings) {
    const auto leave = [](bool allowed) { return allowed ? "Allow" : "Disallow"; };
    const std::string performer = meta_text(meta, "avatarPermission");
    const std::string other_licence = meta_text(meta, "otherLicenseUrl");
    std::vector<std::string> lost;
    for (const auto& [key, value] : meta.items()) {
        const bool grants = value == true || value == "personalProfit" || value == "unnecessary" ||
                            (key == "modification" && value != "prohibited");
        if (grants && !key.starts_with("allowExcessively")) {
            lost.push_back(key);
        }
    }
    if (!lost.empty()) {
        warn(warnings, WarningKind::left_out, "VRM 0.x cannot grant {}; state that in a licence, with otherLicenseUrl",
             fmt::join(lost, ", "));
    }
    std::vector<std::string> credits;
    for (const char* key : {"references", "copyrightInformation", "thirdPartyLicenses"}) {
        credits.insert(credits.end(), meta.contains(key) ? 1 : 0, meta_text(meta, key));
    }
    const char* licensed = performer == "onlySeparatelyLicensedPerson" ? "ExplicitlyLicensedPerson" : "OnlyAuthor";
    return {{"title", meta_text(meta, "name")},
            {"version", meta_text(meta, "version")},
            {"author", meta_text(meta, "authors")},
            {"contactInformation", meta_text(meta, "contactInformation")},
            {"reference", fmt::format("{}", fmt::join(credits, "; "))},
            {"allowedUserName", performer == "everyone" ? "Everyone" : licensed},
            {"violentUssageName", leave(meta.value("allowExcessivelyViolentUsage", false))},
            {"sexualUssageName", leave(meta.value("allowExcessivelySexualUsage", false))},
            {"commercialUssageName", leave(meta_text(meta, "commercialUsage") == "corporation")},
            {"licenseName", other_licence.empty() ? "Redistribution_Prohibited" : "Other"},
            {"otherLicenseUrl", other_licence}};
}

nlohmann::json springs_as_0x(const nlohmann::json& springs) {
    nlohmann::json out{{"boneGroups", nlohmann::json::array()}, {"colliderGroups", nlohmann::json::array()}};
    for (const nlohmann::json& collider : springs.value("colliders", nlohmann::json::array())) {
        out["colliderGroups"].push_back(collider_group(collider));
    }
    for (const nlohmann::json& spring : springs.value("springs", nlohmann::json::array())) {
        out["boneGroups"].push_back(bone_group(spring, springs));
    }
    return out;
}

} // namespace sinew::gltf
