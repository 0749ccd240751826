#include "random_rigs.h"

#include "finishing/hierarchy.h"
#include "scene/keys.h"

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

namespace sinew::test {
namespace {

constexpr int walk_frames = 30;

class RigMaker {
public:
    explicit RigMaker(std::uint64_t seed) : dice_(seed) {}

    RandomRig make() {
        pick_body();
        add_armature();
        add_walk();
        add_parts();
        if (chance(4, "nameless joints")) {
            for (const Index joint : scene_.skins[0].joints) {
                scene_.nodes[joint].name = "Bone." + std::to_string(joint);
            }
        }
        finishing::arrange(scene_);
        return {with_hidden_node(), oddities_};
    }

private:
    bool chance(int one_in, const std::string& oddity) {
        const bool has = dice_.below(one_in) == 0;
        oddities_ += has ? oddity + "; " : "";
        return has;
    }

    Index add(Node node) {
        scene_.nodes.push_back(std::move(node));
        return static_cast<Index>(scene_.nodes.size() - 1);
    }

    void pick_body() {
        if (chance(6, "quadruped")) {
            scene_ = quadruped(0.5F, dice_.between(0.5F, 0.8F));
        } else if (chance(10, "fish")) {
            scene_ = fish(dice_.between(1, 2), 5);
        } else if (chance(6, "limbs of one bone")) {
            scene_ = blocky(0.6F, dice_.between(0.6F, 0.9F));
        } else {
            scene_ = biped({.leg = dice_.between(0.7F, 0.95F),
                            .arm_droop = dice_.between(0, 60),
                            .spine_joints = 1 + dice_.below(4),
                            .twist_joints = chance(3, "twist joints"),
                            .loose_feet = chance(4, "loose feet"),
                            .ornaments = chance(3, "ornaments"),
                            .rigify = chance(5, "control rig")});
        }
        scene_.meshes[0].name = "Body";
        joints_ = static_cast<int>(scene_.skins[0].joints.size());
        scene_.nodes[0].name = chance(2, "top joint of another name") ? "Main" : "Root";
    }

    void add_armature() {
        Transform local;
        if (chance(4, "uneven armature")) {
            local.scale = dice_.vector(0.8F, 1.25F);
        }
        if (chance(3, "change of units")) {
            local.scale *= 0.01F;
        }
        if (chance(3, "turned and aside")) {
            local.rotation = turn_about(y_axis, 90.0F * static_cast<float>(dice_.below(4)));
            local.translation = dice_.vector(-2, 2) * local.scale;
        }
        armature_ = add({.name = "Armature", .local = local});
        for (Index node = 0; node < armature_; ++node) {
            scene_.nodes[node].parent = scene_.nodes[node].parent == none ? armature_ : scene_.nodes[node].parent;
        }
    }

    template <typename Value>
    void key(Index node, Property property, const Value& value_at) {
        Track& track = scene_.clips[0].tracks.emplace_back(Track{node, property, interpolation_});
        for (int frame = 0; frame <= walk_frames; frame += 3) {
            const auto time = static_cast<float>(frame / 30.0);
            add_key(track, time, value_at(time));
        }
    }

    /// Node 0 lies on the floor, and node 1 is the hips.
    void add_walk() {
        scene_.clips.push_back({.name = "walk"});
        interpolation_ = chance(4, "stepped keys") ? Interpolation::step : Interpolation::linear;
        const float turn = chance(3, "turns") ? 90.0F : 0.0F;
        const glm::mat4 top = to_matrix(scene_.nodes[0].local);
        const auto hips_at = [&, rest = to_matrix(scene_.nodes[1].local)](float time) {
            const Transform way{{0, 0.02F * std::sin(6 * time), 1.5F * time},
                                turn_about(y_axis, turn * time) * turn_about(x_axis, 15 * time)};
            return to_transform(glm::inverse(top) * to_matrix(way) * top * rest);
        };
        key(1, Property::translation, [&](float time) { return hips_at(time).translation; });
        key(1, Property::rotation, [&](float time) { return hips_at(time).rotation; });
        for (Index joint = 2; joint < joints_; joint += 1 + dice_.below(3)) {
            const glm::vec3 axis = dice_.rotation() * x_axis;
            key(joint, Property::rotation, [&](float time) {
                return scene_.nodes[joint].local.rotation * turn_about(axis, 20 * std::sin(5 * time));
            });
        }
        if (chance(4, "squash keys")) {
            key(armature_, Property::scale, [&](float time) {
                return scene_.nodes[armature_].local.scale * glm::mix(glm::vec3(1), glm::vec3(1.3F, 0.7F, 1.3F), time);
            });
        }
    }

    /// A small triangle at a joint of the body, which it follows if it is `skinned`.
    Index add_part(const std::string& name, Index parent, Index joint, bool skinned) {
        const glm::vec3 at = skinned ? glm::inverse(scene_.skins[0].inverse_binds[joint])[3] : glm::vec4(0);
        Primitive triangle{.indices = {0, 1, 2}, .positions = {at, at + 0.02F * x_axis, at + 0.02F * y_axis}};
        triangle.influences.assign(skinned ? 3 : 0, {{static_cast<std::uint16_t>(joint), 0, 0, 0}, {1, 0, 0, 0}});
        scene_.meshes.push_back({.name = name, .primitives = {triangle}});
        return add({.name = name,
                    .parent = parent,
                    .mesh = static_cast<Index>(scene_.meshes.size() - 1),
                    .skin = skinned ? 0 : none});
    }

    void add_parts() {
        const Index holder = 1 + dice_.below(joints_ - 1);
        add({.name = "SocketTip", .parent = chance(4, "socket on the root") ? 0 : holder, .local = {0.05F * z_axis}});
        if (chance(3, "mesh on the root")) {
            add_part("Plate", 0, 0, chance(2, "by its weights"));
        }
        if (chance(3, "bone at scale 0")) {
            Skin& skin = scene_.skins[0];
            skin.joints.push_back(add({.name = "Sword", .parent = holder, .local = {.scale = glm::vec3(0)}}));
            skin.inverse_binds.push_back(glm::mat4(skin.inverse_binds[holder]));
            key(skin.joints.back(), Property::scale, [](float time) { return glm::vec3(time); });
            add_part("Blade", none, joints_, true);
        }
        add_part("Mask", add({.name = "Spare", .parent = chance(2, "hidden in the armature") ? armature_ : none}), 1,
                 true);
        const Index face = add_part("Face", armature_, 2, true);
        scene_.meshes.back().morph_names = {"blink"};
        scene_.meshes.back().primitives[0].morph_targets = {{.positions = std::vector(3, 0.02F * z_axis)}};
        scene_.nodes[face].morph_weights = {0};
        scene_.clips.push_back({"blink", {{face, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1}}}});
    }

    /// Only a file can say that a node is hidden. The channel that shows it borrows the keys of the blink.
    [[nodiscard]] Scene with_hidden_node() const {
        const Scratch scratch;
        save(scene_, scratch / "rig.gltf");
        nlohmann::json file = nlohmann::json::parse(scratch.read("rig.gltf"));
        const Index spare = find_node(scene_, "Spare");
        file["extensionsUsed"] = {"KHR_node_visibility", "KHR_animation_pointer"};
        file["nodes"][spare]["extensions"]["KHR_node_visibility"]["visible"] = false;
        nlohmann::json& walk = file["animations"][0];
        nlohmann::json channel{{"sampler", walk["samplers"].size()}, {"target", {{"path", "pointer"}}}};
        channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"] =
            "/nodes/" + std::to_string(spare) + "/extensions/KHR_node_visibility/visible";
        walk["channels"].push_back(channel);
        walk["samplers"].push_back(file["animations"][1]["samplers"][0]);
        return load(scratch.write("rig.gltf", file.dump()));
    }

    Dice dice_;
    Scene scene_;
    std::string oddities_;
    int joints_ = 0;
    Index armature_ = none;
    Interpolation interpolation_ = Interpolation::linear;
};

} // namespace

RandomRig random_rig(std::uint64_t seed) {
    return RigMaker(seed).make();
}

Scene through_file(const Scene& scene) {
    const Scratch scratch;
    save(scene, scratch / "scene.glb");
    return load(scratch / "scene.glb");
}

} // namespace sinew::test
