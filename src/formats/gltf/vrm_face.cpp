#include "formats/gltf/vrm_face.h"

#include "faces/vocabulary.h"
#include "formats/gltf/kept_reading.h"
#include "formats/gltf/vrm.h"
#include "platform/unicode.h"

#include <glm/matrix.hpp>

namespace sinew::gltf {
namespace {

/// In the order of `DeclaredFace::gaze`: the keys of 1.0 and of 0.x.
constexpr std::array<std::array<const char*, 2>, 4> gaze_range_keys{{
    {"rangeMapVerticalUp", "lookAtVerticalUp"},
    {"rangeMapVerticalDown", "lookAtVerticalDown"},
    {"rangeMapHorizontalOuter", "lookAtHorizontalOuter"},
    {"rangeMapHorizontalInner", "lookAtHorizontalInner"},
}};

class FaceReader {
public:
    FaceReader(const Scene& scene, bool is_0x)
        : scene_(scene), is_0x_(is_0x), nodes_(nodes_by_number(scene, scene.kept, is_0x ? List::meshes : List::nodes)) {
    }

    faces::DeclaredFace read(const Json& vrm) {
        for (const char* list : {"preset", "custom"}) {
            for (const auto& [name, spec] : member_at(vrm, {"expressions", list}).members()) {
                add(std::string(name), spec);
            }
        }
        for (const bool presets : {true, false}) {
            for (const Json& group : items_at(vrm, {"blendShapeMaster", "blendShapeGroups"})) {
                const std::string preset = text_at(group, "presetName");
                if (presets != (preset.empty() || preset == "unknown")) {
                    add(presets ? preset : text_at(group, "name"), group);
                }
            }
        }
        const Json gaze = member_at(vrm, {is_0x_ ? "firstPerson" : "lookAt"});
        face_.gazes_by_expression =
            text_at(gaze, "type") == "expression" || text_at(gaze, "lookAtTypeName") == "BlendShape";
        for (std::size_t i = 0; gaze.is_object() && i < face_.gaze.size(); ++i) {
            face_.gaze[i] = range_of(gaze[gaze_range_keys[i][is_0x_ ? 1 : 0]]);
        }
        std::vector<std::string> names(face_.expressions.size());
        std::ranges::transform(face_.expressions, names.begin(), &faces::FaceControl::name);
        names.insert(names.end(), {"A", "I", "U"}); // In a VRM, a lone letter is a vowel.
        const std::vector<faces::KnownName> known = faces::recognise(names);
        for (std::size_t i = 0; i < face_.expressions.size(); ++i) {
            face_.expressions[i].meaning = known[i].meaning;
        }
        return std::move(face_);
    }

private:
    /// Where a file states none, players take 90 degrees of gaze to 10 degrees of an eye, or to a weight of 1.
    [[nodiscard]] faces::GazeRange range_of(const Json& spec) const {
        const float angle = number_at(spec, is_0x_ ? "xRange" : "inputMaxValue", 90);
        const float output = number_at(spec, is_0x_ ? "yRange" : "outputScale", face_.gazes_by_expression ? 1 : 10);
        return {std::clamp(angle, 0.01F, 180.0F) * degree,
                std::clamp(output, 0.0F, 180.0F) * (face_.gazes_by_expression ? 1 : degree)};
    }

    void add(const std::string& name, const Json& spec) {
        faces::FaceControl control{
            .name = name, .vocabulary = is_0x_ ? "VRM 0.x avatar" : "VRM 1.0 avatar", .declared = true};
        const Json binary = member_at(spec, {"isBinary"});
        control.binary = binary && binary.raw() == "true";
        constexpr std::array overrides{"overrideMouth", "overrideBlink", "overrideLookAt"};
        for (std::size_t i = 0; i < overrides.size(); ++i) {
            const std::string rule = text_at(spec, overrides[i]);
            control.overrides[i] = rule == "block"
                                       ? faces::Override::block
                                       : (rule == "blend" ? faces::Override::blend : faces::Override::leave);
        }
        for (const Json& bind : items_at(spec, {is_0x_ ? "binds" : "morphTargetBinds"})) {
            const Index shape = index_at(bind, "index");
            const float weight = is_0x_ ? number_at(bind, "weight", 100) / 100 : number_at(bind, "weight", 1);
            const auto [first, last] = nodes_.equal_range(index_at(bind, is_0x_ ? "mesh" : "node"));
            for (auto user = first; user != last && binds_ < most_binds; ++user, ++binds_) {
                if (shape != none && shape < std::ssize(scene_.nodes[user->second].morph_weights) && weight > 0) {
                    control.shapes.push_back({user->second, static_cast<std::size_t>(shape), std::min(weight, 1.0F)});
                }
            }
        }
        face_.expressions.push_back(std::move(control));
    }

    static constexpr std::size_t most_binds = 1U << 20U;

    const Scene& scene_;
    bool is_0x_;
    std::multimap<Index, Index> nodes_;
    std::size_t binds_ = 0;
    faces::DeclaredFace face_;
};

struct NewExpression {
    std::string name;
    bool is_preset;
    std::map<std::pair<Index, std::size_t>, float> binds{}; ///< By node and shape.
};

/// Every preset that the shapes can make, and a custom expression for each shape that is not itself one. Those that
/// ARKit has get its names, by which face trackers look for them.
std::vector<NewExpression> new_expressions(const faces::Face& face) {
    std::vector<NewExpression> expressions;
    std::set<std::string> taken;
    std::set<std::size_t> named;
    const auto add = [&](const std::string& name, bool is_preset, std::span<const faces::ControlShare> shares) {
        NewExpression expression{name, is_preset};
        for (const auto& [control, share] : shares) {
            for (const faces::ShapeBind& bind : face[control].shapes) {
                float& weight = expression.binds[{bind.node, bind.shape}];
                weight = std::min(weight + share * bind.weight, 1.0F);
            }
        }
        const bool is_new = !shares.empty() && taken.insert(lower_case(name)).second;
        expressions.insert(expressions.end(), is_new ? 1 : 0, expression);
        return is_new;
    };
    for (const std::string& preset : faces::presets()) {
        const std::vector<faces::ControlShare> shares = faces::controls_for(face, preset, true);
        if (add(preset, true, shares) && face[shares[0].control].meaning == preset) {
            named.insert(shares[0].control);
        }
        taken.insert(lower_case(preset));
    }
    for (std::size_t control = 0; control < face.size(); ++control) {
        const std::array<faces::ControlShare, 1> whole{{{control}}};
        const std::string of_arkit(faces::name_in("ARKit", face[control].meaning));
        if ((of_arkit.empty() || !add(of_arkit, false, whole)) && !named.contains(control) &&
            !face[control].name.starts_with('#')) {
            add(face[control].name, false, whole);
        }
    }
    return expressions;
}

void write_expression(Export& file, const NewExpression& expression, nlohmann::json& vrm) {
    nlohmann::json& out = vrm["expressions"][expression.is_preset ? "preset" : "custom"][expression.name];
    for (const auto& [shape, weight] : expression.binds) {
        out["morphTargetBinds"].push_back(
            {{"node", file.nodes[shape.first]}, {"index", shape.second}, {"weight", weight}});
    }
}

/// 0.x has no preset for a surprise, and its players look for one by this name.
void write_blend_shape_group(Export& file, const NewExpression& expression, nlohmann::json& vrm) {
    const std::string preset(expression.is_preset ? faces::name_in("VRM 0.x", expression.name) : "");
    const std::string& own = expression.name == "surprised" ? "Surprised" : expression.name;
    nlohmann::json group{{"name", preset.empty() ? own : preset},
                         {"presetName", preset.empty() ? "unknown" : lower_case(preset)},
                         {"materialValues", nlohmann::json::array()},
                         {"isBinary", false}};
    std::set<std::pair<Index, std::size_t>> bound; // By mesh, which several nodes may share.
    for (const auto& [shape, weight] : expression.binds) {
        if (const Index mesh = file.scene.nodes[shape.first].mesh; bound.emplace(mesh, shape.second).second) {
            group["binds"].push_back({{"mesh", mesh}, {"index", shape.second}, {"weight", 100 * weight}});
        }
    }
    vrm["blendShapeMaster"]["blendShapeGroups"].push_back(std::move(group));
}

/// The point between the eyes, in the head's space.
glm::vec3 viewpoint(const Scene& scene, const faces::FaceJoints& joints) {
    constexpr glm::vec3 usual(0, 0.06F, 0); // What players assume.
    if (joints.eyes[0] == none || joints.eyes[1] == none) {
        return usual;
    }
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    const glm::vec3 middle = glm::mix(translation(model[joints.eyes[0]]), translation(model[joints.eyes[1]]), 0.5F);
    const glm::vec3 offset = glm::inverse(to_matrix(model[joints.head])) * glm::vec4(middle, 1);
    return std::isfinite(glm::length(offset)) ? offset : usual;
}

/// The eyes follow a gaze degree for degree, as far as they go.
void write_gaze(Export& file, bool by_expression, bool is_0x, nlohmann::json& gaze) {
    const faces::FaceJoints joints = faces::joints_by_role(file.scene);
    const glm::vec3 offset = viewpoint(file.scene, joints);
    const float angle = std::round(faces::full_gaze / degree);
    const float output = by_expression ? 1 : angle;
    if (!is_0x) {
        gaze = {{"type", by_expression ? "expression" : "bone"}, {"offsetFromHeadBone", components(offset)}};
        for (const auto& keys : gaze_range_keys) {
            gaze[keys[0]] = {{"inputMaxValue", angle}, {"outputScale", output}};
        }
        return;
    }
    gaze = {{"lookAtTypeName", by_expression ? "BlendShape" : "Bone"},
            {"firstPersonBone", file.nodes[joints.head]},
            {"firstPersonBoneOffset", unity_json(offset)},
            {"meshAnnotations", nlohmann::json::array()}};
    for (const auto& keys : gaze_range_keys) {
        gaze[keys[1]] = {{"curve", {0, 0, 0, 1, 1, 1, 1, 0}}, {"xRange", angle}, {"yRange", output}};
    }
}

} // namespace

faces::Face read_face(const Scene& scene, const faces::FaceJoints& joints) {
    const Origin* origin = origin_of(scene.kept);
    if (origin == nullptr || (origin->vrm != "VRM" && origin->vrm != "VRMC_vrm")) {
        return faces::find_face(scene, joints);
    }
    const JsonDocument document(kept_text(scene.kept), "the VRM's expressions");
    const Json vrm = member_at(document.root(), {"extensions", origin->vrm.c_str()});
    return faces::find_face(scene, joints, FaceReader(scene, origin->vrm == "VRM").read(vrm));
}

void write_new_face(Export& file, bool is_0x, nlohmann::json& vrm) {
    if (is_0x) {
        vrm["blendShapeMaster"]["blendShapeGroups"] = nlohmann::json::array();
    }
    bool has_looks = false;
    for (const NewExpression& expression : new_expressions(faces::find_face(file.scene, {}))) {
        (is_0x ? write_blend_shape_group : write_expression)(file, expression, vrm);
        has_looks = has_looks || (expression.is_preset && expression.name.starts_with("look"));
    }
    const bool has_eyes = faces::joints_by_role(file.scene).eyes != std::array{none, none};
    if (is_0x || has_eyes || has_looks) {
        write_gaze(file, has_looks && !has_eyes, is_0x, vrm[is_0x ? "firstPerson" : "lookAt"]);
    }
}

} // namespace sinew::gltf
