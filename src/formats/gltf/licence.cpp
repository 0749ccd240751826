// The terms in what was kept of a file.
#include "formats/gltf/vrm.h"

#include <sinew/formats.h>

namespace sinew {
namespace {

/// The keys of VRM 1.0, VRM 0.x (whose spelling of "usage" is its own) and Sketchfab, with what each is called here.
constexpr std::array term_names = std::to_array<std::pair<const char*, const char*>>({
    {"name", "title"},
    {"title", "title"},
    {"authors", "author"},
    {"author", "author"},
    {"copyrightInformation", "copyright"},
    {"contactInformation", "contact"},
    {"source", "source"},
    {"references", "reference"},
    {"reference", "reference"},
    {"license", "licence"},
    {"licenseName", "licence"},
    {"licenseUrl", "licence"},
    {"otherLicenseUrl", "other licence"},
    {"otherPermissionUrl", "other permissions"},
    {"thirdPartyLicenses", "third-party licences"},
    {"avatarPermission", "may perform as it"},
    {"allowedUserName", "may perform as it"},
    {"commercialUsage", "commercial use"},
    {"commercialUssageName", "commercial use"},
    {"allowExcessivelyViolentUsage", "violent use"},
    {"violentUssageName", "violent use"},
    {"allowExcessivelySexualUsage", "sexual use"},
    {"sexualUssageName", "sexual use"},
    {"allowPoliticalOrReligiousUsage", "political or religious use"},
    {"allowAntisocialOrHateUsage", "antisocial or hateful use"},
    {"creditNotation", "credit"},
    {"allowRedistribution", "redistribution"},
    {"modification", "modification"},
});

std::string term_value(const Json& value) {
    if (!value.is_array()) {
        const std::string raw = value.raw();
        return std::string(value.is_text() ? value.text()
                                           : (raw == "true" ? "allowed" : (raw == "false" ? "not allowed" : "")));
    }
    std::string list;
    for (const Json& item : value.items()) {
        list += (list.empty() ? "" : ", ") + term_value(item);
    }
    return list;
}

} // namespace

std::vector<LicenceTerm> licence_terms(const Scene& scene) {
    if (kept_text(scene.kept).empty()) {
        return {};
    }
    const JsonDocument document(kept_text(scene.kept), "");
    const std::string& vrm = gltf::origin_of(scene.kept)->vrm;
    const Json extras = document.root()["asset"]["extras"];
    std::vector<LicenceTerm> terms;
    for (const Json& holder : {vrm.empty() ? Json() : document.root()["extensions"][vrm.c_str()]["meta"],
                               extras.is_object() ? extras[gltf::vrm_meta_key] : Json(), extras}) {
        for (const auto& [key, name] : term_names) {
            if (std::string value = holder.is_object() ? term_value(holder[key]) : ""; !value.empty()) {
                terms.push_back({name, std::move(value)});
            }
        }
    }
    return terms;
}

} // namespace sinew
