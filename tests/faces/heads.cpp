#include "faces/heads.h"

#include <glm/matrix.hpp>

#include <cstring>

namespace sinew::test {

Scene with_shapes(Scene scene, const std::vector<std::string>& names) {
    const Primitive triangle{.indices = {0, 1, 2},
                             .positions = {glm::vec3(0), 0.01F * x_axis, 0.01F * y_axis},
                             .morph_targets = std::vector(names.size(), MorphTarget{{3, 0.01F * z_axis}})};
    scene.meshes.push_back({"Face", {triangle}, names});
    scene.nodes.push_back({.name = "Face",
                           .parent = find_node(scene, "Head"),
                           .mesh = static_cast<Index>(scene.meshes.size() - 1),
                           .morph_weights = std::vector(names.size(), 0.0F)});
    return scene;
}

Scene with_joints(Scene scene, const std::map<std::string, glm::vec3>& offsets) {
    const Index head = find_node(scene, "Head");
    const glm::mat4 above = to_matrix(local_to_model(scene, default_pose(scene))[head]);
    Primitive flesh;
    for (const auto& [name, offset] : offsets) {
        const glm::vec3 place = glm::vec3(above[3]) + offset;
        const glm::mat4 model = to_matrix(Transform{place, turn_about(glm::normalize(place), 70)});
        const auto slot = static_cast<std::uint16_t>(scene.skins[0].joints.size());
        scene.skins[0].joints.push_back(static_cast<Index>(scene.nodes.size()));
        scene.skins[0].inverse_binds.push_back(glm::inverse(model));
        scene.nodes.push_back({.name = name, .parent = head, .local = to_transform(glm::inverse(above) * model)});
        for (const glm::vec3& corner : {x_axis, y_axis, z_axis}) {
            flesh.indices.push_back(static_cast<std::uint32_t>(flesh.positions.size()));
            flesh.positions.push_back(place + 0.02F * corner);
            flesh.influences.push_back({{slot, 0, 0, 0}, {1, 0, 0, 0}});
        }
    }
    scene.meshes[0].primitives.push_back(flesh);
    return scene;
}

Scene with_eyes_and_jaw(Scene scene) {
    return with_joints(
        std::move(scene),
        {{"LeftEye", {0.03F, 0.1F, 0.07F}}, {"RightEye", {-0.03F, 0.1F, 0.07F}}, {"Jaw", {0, 0.04F, 0.02F}}});
}

Scene showing(Scene scene, const ShapeWeights& weights) {
    const Index node = find_node(scene, "Face");
    Track track{node, Property::morph_weights, Interpolation::linear, {0, 1}, scene.nodes[node].morph_weights};
    for (const std::string& name : scene.meshes[scene.nodes[node].mesh].morph_names) {
        track.values.push_back(weights.contains(name) ? weights.at(name) : 0);
    }
    scene.clips.resize(1);
    scene.clips[0].tracks.push_back(track);
    return scene;
}

ShapeWeights shown(const Scene& scene, const Clip& clip, float time) {
    const Index node = find_node(scene, "Face");
    Pose pose;
    sample(scene, clip, time, pose);
    ShapeWeights weights;
    for (std::size_t i = 0; i < pose.morph_weights[node].size(); ++i) {
        if (const float weight = std::round(100 * pose.morph_weights[node][i]) / 100; weight != 0) {
            weights[scene.meshes[scene.nodes[node].mesh].morph_names[i]] = weight;
        }
    }
    return weights;
}

nlohmann::json document_of(std::span<const std::uint8_t> glb) {
    std::uint32_t length = 0;
    std::memcpy(&length, &glb[12], sizeof length);
    return nlohmann::json::parse(glb.begin() + 20, glb.begin() + 20 + length);
}

Scene rewritten(const Scene& scene, const std::function<void(nlohmann::json&)>& change) {
    const Scratch scratch;
    save(scene, scratch / "a.gltf");
    nlohmann::json document = nlohmann::json::parse(scratch.read("a.gltf"));
    change(document);
    return load(scratch.write("a.gltf", document.dump()));
}

std::vector<std::uint8_t> avatar_file(Scene scene, VrmVersion version) {
    finish(scene, options_for(Engine::vrm, scene));
    std::vector<std::uint8_t> bytes;
    save_avatar(scene, bytes, "a.vrm", {}, version);
    return bytes;
}

} // namespace sinew::test
