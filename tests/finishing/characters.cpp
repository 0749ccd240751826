#include "characters.h"

#include "scene/keys.h"

#include <glm/matrix.hpp>

#include <utility>

namespace sinew::test {

Scene exported_biped(const Build& build) {
    Scene scene = biped(build);
    const Transform armature{.rotation = turn_about(x_axis, 90), .scale = glm::vec3(0.01F)};
    const glm::mat4 old_root = to_matrix(std::exchange(scene.nodes[0].local, armature));
    scene.nodes[0].name = "Armature";
    Skin& skin = scene.skins[0];
    for (std::size_t i = 1; i < skin.joints.size(); ++i) {
        Node& node = scene.nodes[skin.joints[i]];
        if (node.parent == 0) {
            node.local = to_transform(glm::inverse(to_matrix(armature)) * old_root * to_matrix(node.local));
            node.local.scale = glm::vec3(1);
        } else {
            node.local.translation *= 100;
        }
        skin.inverse_binds[i] = to_matrix(Transform{.scale = glm::vec3(100)}) * skin.inverse_binds[i];
    }
    skin.joints.erase(skin.joints.begin());
    skin.inverse_binds.erase(skin.inverse_binds.begin());
    for (Influences& influences : scene.meshes[0].primitives[0].influences) {
        --influences.joints[0];
    }
    validate(scene);
    return scene;
}

void add_stride(Scene& scene, const std::string& name, float metres, float degrees) {
    constexpr int frames = 24;
    const std::vector<Affine> model = local_to_model(scene, default_pose(scene));
    const Index hips = find_node(scene, "Hips");
    const Index thigh = find_node(scene, "LeftUpLeg");
    const glm::mat4 to_parent = glm::inverse(to_matrix(model[scene.nodes[hips].parent]));
    const glm::vec3 hinge = glm::conjugate(to_transform(to_matrix(model[thigh])).rotation) * x_axis;
    Clip clip{name, {{hips, Property::translation}, {hips, Property::rotation}, {thigh, Property::rotation}}};
    for (int frame = 0; frame <= frames; ++frame) {
        const float time = static_cast<float>(frame) / frames;
        const float wave = std::sin(glm::radians(360 * time));
        const Transform way{{0.03F * wave, 0.03F * wave, metres * time}, turn_about(y_axis, degrees * time)};
        const Transform local = to_transform(to_parent * to_matrix(way) * to_matrix(model[hips]));
        add_key(clip.tracks[0], time, local.translation);
        add_key(clip.tracks[1], time, local.rotation);
        add_key(clip.tracks[2], time, scene.nodes[thigh].local.rotation * turn_about(hinge, 30 * wave));
    }
    scene.clips.push_back(std::move(clip));
}

testing::AssertionResult look_alike(const Scene& a, const Scene& b, float tolerance) {
    const auto vertices = [](const Scene& scene, std::size_t clip, float time) {
        Pose pose;
        sample(scene, scene.clips.at(clip), time, pose);
        return posed(scene, pose).meshes.at(0).primitives.at(0).positions;
    };
    for (std::size_t clip = 0; clip < a.clips.size(); ++clip) {
        for (const float time : {0.0F, 0.31F, 0.77F, 1.0F}) {
            const std::vector<glm::vec3> wanted = vertices(a, clip, time);
            const std::vector<glm::vec3> found = vertices(b, clip, time);
            for (std::size_t i = 0; i < wanted.size(); ++i) {
                if (testing::AssertionResult same = close(found.at(i), wanted[i], tolerance); !same) {
                    return same << " for vertex " << i << " at " << time << " s of clip " << clip;
                }
            }
        }
    }
    return a.clips.empty() ? testing::AssertionFailure() << "there is no clip" : testing::AssertionSuccess();
}

Scene finished(Scene scene, const FinishOptions& options) {
    finish(scene, options);
    validate(scene);
    return scene;
}

Scene made_for(Engine engine, const Scene& scene) {
    return finished(scene, options_for(engine, scene));
}

std::string parent_name(const Scene& scene, std::string_view node) {
    const Index parent = scene.nodes.at(find_node(scene, node)).parent;
    return parent == none ? "" : scene.nodes[parent].name;
}

} // namespace sinew::test
