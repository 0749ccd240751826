// What a VRM 1.0 file says besides its humanoid map: its author's terms (meta.md) and its springs (VRMC_springBone).
#include "formats/gltf/vrm.h"
#include "platform/fail.h"

#include <fmt/ranges.h>

namespace sinew::gltf {
namespace {

/// A member of `meta`, with the words that it may be. It has none where it is free text.
struct MetaKey {
    std::string_view name;
    std::vector<std::string_view> words{};
};

const std::vector<MetaKey>& meta_keys() {
    static const std::vector<std::string_view> yes_or_no{"true", "false"};
    static const std::vector<MetaKey> keys{
        {"name"},
        {"version"},
        {"authors"},
        {"references"},
        {"copyrightInformation"},
        {"contactInformation"},
        {"thirdPartyLicenses"},
        {"otherLicenseUrl"},
        {"avatarPermission", {"onlyAuthor", "onlySeparatelyLicensedPerson", "everyone"}},
        {"commercialUsage", {"personalNonProfit", "personalProfit", "corporation"}},
        {"creditNotation", {"required", "unnecessary"}},
        {"modification", {"prohibited", "allowModification", "allowModificationRedistribution"}},
        {"allowRedistribution", yes_or_no},
        {"allowExcessivelyViolentUsage", yes_or_no},
        {"allowExcessivelySexualUsage", yes_or_no},
        {"allowPoliticalOrReligiousUsage", yes_or_no},
        {"allowAntisocialOrHateUsage", yes_or_no},
    };
    return keys;
}

/// Writes chains of joints, and shares the colliders among them.
class SpringWriter {
public:
    SpringWriter(Export& file, const Springs& springs) : file_(file), joints_(springs.joints) {}

    nlohmann::json write() {
        for (std::size_t first = 0, end = 1; first < joints_.size(); first = end++) {
            while (end < joints_.size() && is_tip_of(joints_[end].node, joints_[end - 1])) {
                ++end;
            }
            add_chain(joints_.subspan(first, end - first));
        }
        return std::move(out_);
    }

private:
    static constexpr float steps_a_second = 60; ///< VRM states its forces for one step.
    static constexpr float same_tip = 1e-3F;    ///< Of a bone's length.
    static constexpr float radius_step = 1.1F;  ///< Radii are rounded down to its powers, so that chains share them.

    [[nodiscard]] bool is_tip_of(Index node, const SpringJoint& joint) const {
        const Node& child = file_.scene.nodes[node];
        return child.parent == joint.node &&
               glm::distance(child.local.translation, joint.tip) <= same_tip * glm::length(joint.tip);
    }

    /// A chain ends with a node that only marks its tip, and that no other chain may have.
    Index tip_node(const SpringJoint& joint) {
        for (Index node = joint.node; node < std::ssize(file_.scene.nodes); ++node) {
            if (is_tip_of(node, joint) && file_.nodes[node] != none &&
                std::ranges::count(joints_, node, &SpringJoint::node) == 0) {
                return file_.nodes[node];
            }
        }
        nlohmann::json& nodes = file_.root["nodes"];
        const auto tip = static_cast<Index>(nodes.size());
        nodes.push_back(
            {{"name", file_.scene.nodes[joint.node].name + "_End"}, {"translation", components(joint.tip)}});
        nodes[file_.nodes[joint.node]]["children"].push_back(tip);
        return tip;
    }

    static std::size_t place_in(nlohmann::json& list, const nlohmann::json& item) {
        const auto place = static_cast<std::size_t>(std::find(list.begin(), list.end(), item) - list.begin());
        if (place == list.size()) {
            list.push_back(item);
        }
        return place;
    }

    /// In VRM a whole chain has one set, so each gets the least radius that any of its joints has for it.
    nlohmann::json colliders_of(std::span<const SpringJoint> chain) {
        std::map<Index, SpringCollider> least;
        for (const SpringJoint& joint : chain) {
            for (const SpringCollider& collider : joint.colliders) {
                float& radius = least.try_emplace(collider.node, collider).first->second.radius;
                radius = std::min(radius, collider.radius);
            }
        }
        nlohmann::json numbers = nlohmann::json::array();
        for (const auto& [node, collider] : least) {
            if (!(collider.radius > 0)) {
                continue;
            }
            const float radius = std::pow(radius_step, std::floor(std::log(collider.radius) / std::log(radius_step)));
            nlohmann::json shape{{"offset", components(collider.start)}, {"radius", radius}};
            if (collider.end != collider.start) {
                shape["tail"] = components(collider.end);
            }
            nlohmann::json item{{"node", file_.nodes[node]}};
            item["shape"][shape.contains("tail") ? "capsule" : "sphere"] = shape;
            numbers.push_back(place_in(out_["colliders"], item));
        }
        return numbers;
    }

    void add_chain(std::span<const SpringJoint> chain) {
        const std::vector<Node>& nodes = file_.scene.nodes;
        nlohmann::json spring{{"name", nodes[chain.front().node].name}};
        for (const SpringJoint& joint : chain) {
            // What is modelled as it hangs has had its gravity.
            const float gravity = glm::length(joint.gravity);
            const float stiffness = std::max(joint.stiffness - (joint.hanging ? gravity : 0.0F), 0.0F);
            nlohmann::json& out = spring["joints"].emplace_back(
                nlohmann::json{{"node", file_.nodes[joint.node]},
                               {"hitRadius", joint.radius},
                               {"stiffness", stiffness / steps_a_second},
                               {"dragForce", 1 - std::exp(-(joint.damping + joint.drag) / steps_a_second)}});
            if (!joint.hanging && gravity > 0) {
                out["gravityPower"] = gravity / steps_a_second;
                out["gravityDir"] = components(joint.gravity / gravity);
            }
        }
        spring["joints"].push_back({{"node", tip_node(chain.back())}});
        if (const nlohmann::json colliders = colliders_of(chain); !colliders.empty()) {
            spring["colliderGroups"].push_back(place_in(out_["colliderGroups"], {{"colliders", colliders}}));
        }
        // VRM's drag is against the air, so without a centre that travels, a run would blow the hair level.
        Index centre = chain.front().node;
        while (nodes[centre].parent != none) {
            centre = nodes[centre].parent;
        }
        spring["center"] = file_.nodes[chain.front().centre != none ? chain.front().centre : centre];
        out_["springs"].push_back(std::move(spring));
    }

    Export& file_;
    std::span<const SpringJoint> joints_;
    nlohmann::json out_{{"specVersion", "1.0"}};
};

} // namespace

void write_terms(nlohmann::json& meta, std::span<const LicenceTerm> terms) {
    nlohmann::json given = nlohmann::json::object();
    for (const auto& [name, value] : terms) {
        const auto key = std::ranges::find(meta_keys(), name, &MetaKey::name);
        if (key == meta_keys().end()) {
            std::vector<std::string_view> names(meta_keys().size());
            std::ranges::transform(meta_keys(), names.begin(), &MetaKey::name);
            fail(ErrorKind::bad_argument, "VRM has no term \"{}\"; it has {}", name, fmt::join(names, ", "));
        }
        if (value.empty() || (!key->words.empty() && std::ranges::count(key->words, value) == 0)) {
            fail(ErrorKind::bad_argument, "VRM's {} cannot be \"{}\"{}{}", name, value,
                 key->words.empty() ? "" : "; it is one of ", fmt::join(key->words, ", "));
        }
        if (name == "authors" || name == "references") {
            given[name].push_back(value);
        } else {
            given[name] = name.starts_with("allow") ? nlohmann::json(value == "true") : nlohmann::json(value);
        }
    }
    meta = meta.is_object() ? meta : nlohmann::json::object();
    meta.update(given);
}

void write_new_meta(Export& file, nlohmann::json& meta, const std::string& title) {
    constexpr const char* licence = "https://vrm.dev/licenses/1.0/";
    std::map<std::string, std::string> known{{"title", title}, {"copyright", file.scene.copyright}};
    for (const auto& [name, value] : licence_terms(file.scene)) {
        known[name] = value;
    }
    const bool grants = std::ranges::any_of(
        meta_keys(), [&](const MetaKey& key) { return !key.words.empty() && meta.contains(key.name); });
    const bool has_author = meta.contains("authors") || !known["author"].empty();
    meta.emplace("name", known["title"]);
    meta.emplace("authors", nlohmann::json::array({has_author ? known["author"] : "unknown"}));
    meta.emplace("licenseUrl", licence);
    for (const auto& [key, term] :
         {std::pair{"copyrightInformation", "copyright"}, {"thirdPartyLicenses", "licence"}}) {
        if (!known[term].empty() && known[term] != licence) {
            meta.emplace(key, known[term]);
        }
    }
    if (!grants || !has_author) {
        warn(file.warnings, WarningKind::guessed, "{}{}{}; --vrm-meta sets that",
             has_author ? "" : "its author is \"unknown\"", has_author || grants ? "" : ", and ",
             grants ? "" : "it states no terms, which VRM reads as allowing others nothing");
    }
}

nlohmann::json write_springs(Export& file, const Springs& springs) {
    return SpringWriter(file, springs).write();
}

} // namespace sinew::gltf
