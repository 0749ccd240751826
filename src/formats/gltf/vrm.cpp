#include "formats/gltf/vrm.h"

#include "formats/gltf/references.h"
#include "platform/fail.h"
#include "scene/face_channels.h"
#include "scene/image_probe.h"
#include "scene/space.h"

#include <sinew/files.h>

#include <algorithm>
#include <utility>

namespace sinew::gltf {
namespace {

constexpr std::array<const char*, 3> humanoid_extensions{"VRMC_vrm", "VRM", "VRMC_vrm_animation"};

/// VRM 1.0 names each bone of the thumb as 0.x does the one before. `step` is -1 towards 1.0, and 1 towards 0.x.
std::string with_thumb_renamed(std::string bone, int step) {
    const std::array<std::string, 3> parts{"ThumbMetacarpal", "ThumbProximal", "ThumbIntermediate"};
    for (int part = std::max(0, -step); part < 3 - std::max(0, step); ++part) {
        if (bone.ends_with(parts[part])) {
            return bone.substr(0, bone.size() - parts[part].size()) + parts[part + step];
        }
    }
    return bone;
}

void give_role(Import& file, const std::string& role, const Json& reference) {
    const Index node = is_reference(reference) ? file.nodes[reference.index(file.list(List::nodes).json())] : none;
    if (node != none && !role.empty() && file.scene.nodes[node].role.empty() &&
        file.origin->roles.insert(role).second) {
        file.scene.nodes[node].role = role;
    }
}

std::map<std::string, Index> nodes_by_role(const Scene& scene) {
    std::map<std::string, Index> nodes;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (!scene.nodes[node].role.empty() && !is_face_channel(scene.nodes[node])) {
            nodes.emplace(scene.nodes[node].role, node);
        }
    }
    return nodes;
}

/// A bone that VRM requires and the scene lacks, or nothing. Of a file that was VRM, only those that it had count.
std::string lost_bone(const Scene& scene, const Origin* origin) {
    std::vector<std::string> required{"hips", "spine", "head"};
    if (origin != nullptr && origin->vrm == "VRM") {
        required.insert(required.end(), {"chest", "neck"});
    }
    for (const char* limb : {"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"}) {
        required.insert(required.end(), {std::string("left") + limb, std::string("right") + limb});
    }
    const std::map<std::string, Index> nodes = nodes_by_role(scene);
    const auto lost = std::ranges::find_if(required, [&](const std::string& role) {
        return (origin == nullptr || origin->roles.contains(role)) && !nodes.contains(role);
    });
    return lost == required.end() ? "" : *lost;
}

/// Null unless the scene was read with one of the extensions.
const Origin* vrm_origin(const Scene& scene) {
    const Origin* origin = origin_of(scene.kept);
    return origin != nullptr && !origin->vrm.empty() ? origin : nullptr;
}

/// Each bone keeps what else the file said of it.
void write_humanoid(Export& file, nlohmann::json& humanoid, bool is_0x) {
    std::map<std::string, nlohmann::json> old;
    for (const auto& entry : humanoid["humanBones"].items()) {
        const nlohmann::json& bone = entry.value();
        if (bone.is_object()) {
            old[is_0x && bone.contains("bone") && bone["bone"].is_string() ? bone["bone"].get<std::string>()
                                                                           : entry.key()] = bone;
        }
    }
    nlohmann::json& bones = humanoid["humanBones"] = is_0x ? nlohmann::json::array() : nlohmann::json::object();
    for (const auto& [role, node] : nodes_by_role(file.scene)) {
        const std::string name = is_0x ? with_thumb_renamed(role, 1) : role;
        nlohmann::json& bone = (is_0x ? bones.emplace_back() : bones[name]) = old[name];
        bone["node"] = file.nodes[node];
        if (is_0x) {
            bone["bone"] = name;
            bone.emplace("useDefaultValues", true);
        }
    }
}

/// VRM 0.x has one entry for each material, in their order.
void write_material_properties(const Scene& scene, nlohmann::json& properties) {
    const nlohmann::json old = std::exchange(properties, nlohmann::json::array());
    for (const Material& material : scene.materials) {
        const bool is_own = material.kept.file && material.kept.file == scene.kept.file;
        const std::size_t number = is_own ? item_of(material.kept).number : old.size();
        properties.push_back(old.is_array() && number < old.size() && old[number].is_object()
                                 ? old[number]
                                 : nlohmann::json{{"shader", "VRM_USE_GLTFSHADER"}});
        properties.back()["name"] = material.name;
    }
}

/// Whether the avatar's left side lies towards +X.
bool faces_forward(const Scene& scene) {
    const std::map<std::string, Index> nodes = nodes_by_role(scene);
    if (!nodes.contains("leftUpperLeg") || !nodes.contains("rightUpperLeg")) {
        return false;
    }
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    return translation(model[nodes.at("leftUpperLeg")]).x > translation(model[nodes.at("rightUpperLeg")]).x;
}

/// A spring that states no stiffness has 1, which is a speed and so follows the avatar's size.
void state_stiffness(nlohmann::json& holder, const char* list, const char* key, float scale) {
    if (scale == 1 || !holder.is_object() || !holder.contains(list) || !holder[list].is_array()) {
        return;
    }
    for (nlohmann::json& item : holder[list]) {
        state_stiffness(item, "joints", key, scale);
        if (item.is_object() && !item.contains("joints")) {
            item.emplace(key, scale);
        }
    }
}

/// Takes out the extension, but for the terms.
void keep_only_meta(Export& file, const Origin& origin) {
    nlohmann::json& extensions = file.root["extensions"];
    nlohmann::json meta = extensions[origin.vrm]["meta"];
    extensions.erase(origin.vrm);
    if (extensions.empty()) {
        file.root.erase("extensions");
    }
    nlohmann::json& asset = file.root["asset"];
    const bool has_room = meta.is_object() && (!asset.contains("extras") || asset["extras"].is_object());
    if (has_room) {
        meta.erase("texture");
        meta.erase("thumbnailImage");
        asset["extras"][vrm_meta_key] = std::move(meta);
    }
    warn(file.warnings, WarningKind::left_out, "{} is left out, as no joint is its \"{}\" any more{}", origin.vrm,
         lost_bone(file.scene, &origin), has_room ? "; its licence terms are kept in the asset's extras" : "");
}

void turn_springs_round(Springs& springs) {
    constexpr glm::vec3 signs(-1, 1, -1);
    for (SpringJoint& joint : springs.joints) {
        joint.tip *= signs;
        joint.gravity *= signs;
        for (SpringCollider& collider : joint.colliders) {
            collider.start *= signs;
            collider.end *= signs;
        }
    }
}

void write_new_avatar(Export& file, const std::filesystem::path& path, const Avatar& avatar) {
    const bool is_0x = avatar.is_0x == true;
    for (const char* role : {"chest", "neck"}) {
        if (is_0x && !nodes_by_role(file.scene).contains(role)) {
            fail(ErrorKind::unsupported, "{}: VRM 0.x needs the bone \"{}\", which no joint is; write VRM 1.0",
                 to_utf8(path), role);
        }
    }
    nlohmann::json vrm{{"specVersion", is_0x ? "0.0" : "1.0"}};
    write_humanoid(file, vrm["humanoid"], is_0x);
    write_terms(vrm["meta"], avatar.terms);
    write_new_meta(file, vrm["meta"], to_utf8(path.stem()));
    write_new_face(file, is_0x, vrm);
    nlohmann::json springs = write_springs(file, avatar.springs);
    if (is_0x) {
        vrm["exporterVersion"] = "Sinew " SINEW_VERSION;
        vrm["meta"] = meta_as_0x(vrm["meta"], file.warnings);
        vrm["secondaryAnimation"] = springs_as_0x(springs);
        write_material_properties(file.scene, vrm["materialProperties"]);
    } else if (!avatar.springs.joints.empty()) {
        file.root["extensions"]["VRMC_springBone"] = std::move(springs);
    }
    file.root["extensions"][is_0x ? "VRM" : "VRMC_vrm"] = std::move(vrm);
}

void write_new_animation(Export& file) {
    nlohmann::json& extension = file.root["extensions"]["VRMC_vrm_animation"] = {{"specVersion", "1.0"}};
    write_humanoid(file, extension["humanoid"], false);
    write_face_channels(file, extension);
}

} // namespace

void read_vrm(Import& file) {
    const Json extensions = file.root["extensions"];
    const auto name = std::ranges::find_if(humanoid_extensions, [&](const char* known) {
        return extensions.is_object() && extensions[known].is_object();
    });
    if (name == humanoid_extensions.end()) {
        return;
    }
    file.origin->vrm = *name;
    const Json bones = extensions[*name]["humanoid"]["humanBones"];
    if (file.origin->vrm != "VRM") {
        for (const auto& [role, bone] : bones.members()) {
            give_role(file, std::string(role), bone["node"]);
        }
        if (file.origin->vrm == "VRMC_vrm_animation") {
            read_face_channels(file, extensions[*name]);
        }
        return;
    }
    for (const Json& bone : bones.items()) {
        give_role(file, with_thumb_renamed(std::string(bone["bone"].text()), -1), bone["node"]);
    }
    if (!faces_forward(file.scene)) { // It does where it was saved as plain glTF.
        turn_round(file.scene);
    }
}

std::optional<Scene> fitted_to_vrm(const Scene& scene, const std::filesystem::path& path, Avatar& avatar,
                                   Warnings& warnings) {
    const std::string ending = extension_of(path);
    if (ending == ".vrma") {
        return as_vrm_animation(scene, warnings);
    }
    const auto is_webp = [](const Image& image) { return image_type(image.bytes).mime_type == "image/webp"; };
    const bool is_new = vrm_origin(scene) == nullptr;
    const bool turns = is_new ? avatar.is_0x == true : vrm_extension(scene) == "VRM";
    const bool recodes = is_new && std::ranges::any_of(scene.images, is_webp);
    if (ending != ".vrm" || !(turns || recodes)) {
        return std::nullopt;
    }
    Scene fitted = scene;
    if (turns) {
        turn_round(fitted);
        turn_springs_round(avatar.springs);
    }
    for (Image& image : fitted.images) {
        if (recodes && is_webp(image)) {
            image.bytes = encode_png(decode(image));
        }
    }
    return fitted;
}

std::vector<bool> referenced_nodes(const Scene& scene) {
    std::vector<bool> referenced(scene.nodes.size(), false);
    const Origin* origin = origin_of(scene.kept);
    if (origin == nullptr) {
        return referenced;
    }
    std::set<std::size_t> numbers;
    const auto note = [&](List list, std::size_t number) {
        if (list == List::nodes) {
            numbers.insert(number);
        }
        return static_cast<Index>(std::min<std::size_t>(number, std::numeric_limits<Index>::max()));
    };
    for (std::size_t item = 0; item < origin->items.size(); ++item) {
        if (origin->texts[item].find("\"extensions\"") != std::string::npos) {
            nlohmann::json value = nlohmann::json::parse(origin->texts[item]);
            mend_references(value, origin->items[item].list, {note, [](const std::string&) {}, origin->counts});
        }
    }
    // In 0.x, all that hangs from a spring's first bone swings.
    std::vector<bool> swings(scene.nodes.size(), false);
    for (std::size_t i = 0; i < referenced.size(); ++i) {
        const Node& node = scene.nodes[i];
        referenced[i] = origin_of(node.kept) == origin && numbers.contains(item_of(node.kept).number);
        swings[i] = origin->vrm == "VRM" && node.role.empty() &&
                    (referenced[i] || (node.parent != none && swings[node.parent]));
        referenced[i] = referenced[i] || swings[i];
    }
    return referenced;
}

std::string_view vrm_extension(const Scene& scene) {
    const Origin* origin = origin_of(scene.kept);
    return origin != nullptr && lost_bone(scene, origin).empty() ? std::string_view(origin->vrm) : std::string_view();
}

void check_vrm_output(const Scene& scene, const std::filesystem::path& path) {
    const std::string ending = extension_of(path);
    if (ending != ".vrm" && ending != ".vrma") {
        return;
    }
    const Origin* origin = vrm_origin(scene);
    const bool is_animation = origin != nullptr && origin->vrm == "VRMC_vrm_animation";
    if (is_animation && ending == ".vrm") {
        fail(ErrorKind::unsupported, "{}: a VRM Animation is no avatar; write .vrma or .glb", to_utf8(path));
    }
    if (!is_animation && ending == ".vrma" && scene.clips.empty()) {
        fail(ErrorKind::unsupported, "{}: a VRM Animation needs a clip, and there is none", to_utf8(path));
    }
    if (const std::string bone = lost_bone(scene, origin); !bone.empty()) {
        fail(ErrorKind::unsupported, "{}: VRM needs the bone \"{}\", which no joint is{}; write .glb", to_utf8(path),
             bone, origin != nullptr ? " any more" : "");
    }
    for (const Node& node : scene.nodes) {
        const glm::vec3 scale = node.local.scale;
        if (origin == nullptr && !node.role.empty() && std::min({scale.x, scale.y, scale.z}) <= 0) {
            fail(ErrorKind::unsupported, "{}: joint \"{}\" is mirrored, which VRM forbids; write .glb", to_utf8(path),
                 node.name);
        }
    }
}

void write_vrm(Export& file, const std::filesystem::path& path, const Avatar& avatar) {
    const Origin* origin = vrm_origin(file.scene);
    if (const std::string ending = extension_of(path); origin == nullptr) {
        if (ending == ".vrm") {
            write_new_avatar(file, path, avatar);
        } else if (ending == ".vrma") {
            write_new_animation(file);
        }
        return;
    }
    if (vrm_extension(file.scene).empty()) {
        keep_only_meta(file, *origin);
        return;
    }
    const std::string& extension = origin->vrm;
    if (avatar.is_0x && *avatar.is_0x != (extension == "VRM")) {
        fail(ErrorKind::unsupported, "{}: this avatar is VRM {}, and only a new one can be given either version",
             to_utf8(path), extension == "VRM" ? "0.x" : "1.0");
    }
    nlohmann::json& vrm = file.root["extensions"][extension];
    if (vrm.contains("humanoid")) {
        write_humanoid(file, vrm["humanoid"], extension == "VRM");
    }
    if (vrm.contains("materialProperties")) {
        write_material_properties(file.scene, vrm["materialProperties"]);
    }
    if (vrm.contains("secondaryAnimation")) {
        state_stiffness(vrm["secondaryAnimation"], "boneGroups", "stiffiness", file.scene.kept.scale); // So spelled.
    }
    if (file.root["extensions"].contains("VRMC_springBone")) {
        state_stiffness(file.root["extensions"]["VRMC_springBone"], "springs", "stiffness", file.scene.kept.scale);
    }
    if (!avatar.terms.empty()) {
        if (extension != "VRMC_vrm") {
            fail(ErrorKind::unsupported, "{}: only a VRM 1.0 avatar's terms can be set, and this stays as it was read",
                 to_utf8(path));
        }
        write_terms(vrm["meta"], avatar.terms);
    }
}

} // namespace sinew::gltf
