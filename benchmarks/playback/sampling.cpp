#include "playback.h"
#include "ratio.h"
#include "scene/keys.h"

#include <sinew/crowd.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace sinew::bench {
namespace {

constexpr int key_count = 91;
constexpr float keys_a_second = 30;
constexpr float clip_seconds = (key_count - 1) / keys_a_second;
constexpr int pose_count = 1000;

/// Limbs of eight joints. Each joint has a translation, a rotation and a scale track, in that order, and all change.
Scene dancer(Dice& dice) {
    Scene scene{.skins = {{}}, .clips = {{}}};
    for (Index joint = 0; joint < joint_count; ++joint) {
        scene.nodes.push_back({.parent = joint % 8 == 0 ? joint / 8 - 1 : joint - 1});
        scene.skins[0].joints.push_back(joint);
        scene.skins[0].inverse_binds.emplace_back(1.0F);
        Track move{joint, Property::translation};
        Track turn{joint, Property::rotation};
        Track swell{joint, Property::scale};
        glm::quat rotation(1, 0, 0, 0);
        for (int key = 0; key < key_count; ++key) {
            const float time = static_cast<float>(key) / keys_a_second;
            rotation = glm::normalize(rotation * glm::quat(10, dice.vector()));
            add_key(move, time, 0.1F * dice.vector());
            add_key(turn, time, rotation);
            add_key(swell, time, 1.0F + 0.05F * dice.vector());
        }
        scene.clips[0].tracks.insert(scene.clips[0].tracks.end(), {move, turn, swell});
    }
    validate(scene);
    return scene;
}

/// The key at or before `time`, and how far it is from there to the next.
std::pair<std::size_t, float> search(const Track& track, float time) {
    const auto next = std::upper_bound(track.times.begin() + 1, track.times.end() - 1, time);
    return {next - track.times.begin() - 1, (time - next[-1]) / (next[0] - next[-1])};
}

glm::vec3 mixed(const Track& track, float time) {
    const auto [key, amount] = search(track, time);
    const float* v = &track.values[3 * key];
    return glm::mix(glm::vec3(v[0], v[1], v[2]), glm::vec3(v[3], v[4], v[5]), amount);
}

glm::quat slerped(const Track& track, float time) {
    const auto [key, amount] = search(track, time);
    const float* v = &track.values[4 * key];
    return glm::slerp(glm::quat(v[3], v[0], v[1], v[2]), glm::quat(v[7], v[4], v[5], v[6]), amount);
}

/// The baseline.
[[gnu::flatten]] void pose_with_glm(const Scene& scene, float time, std::vector<glm::mat4>& model) {
    for (std::size_t joint = 0; joint < model.size(); ++joint) {
        const Track* tracks = &scene.clips[0].tracks[3 * joint];
        glm::mat4 local = glm::scale(glm::mat4_cast(slerped(tracks[1], time)), mixed(tracks[2], time));
        local[3] = glm::vec4(mixed(tracks[0], time), 1);
        const Index parent = scene.nodes[joint].parent;
        model[joint] = parent == none ? local : model[parent] * local;
    }
}

void compare_at(std::string_view work, const Scene& scene, const std::vector<float>& times) {
    const PreparedClip clip(scene, scene.clips[0]);
    Pose pose;
    std::vector<glm::mat4> theirs(joint_count);
    std::vector<Affine> ours(joint_count);
    const auto pose_with_sinew = [&](float time) {
        sample(clip, time, pose);
        local_to_model(scene, pose, ours);
    };
    for (const float time : times) {
        pose_with_glm(scene, time, theirs);
        pose_with_sinew(time);
        for (int joint = 0; joint < joint_count; ++joint) {
            const glm::vec3 point(1, 2, 3);
            require(glm::distance(glm::vec3(theirs[joint] * glm::vec4(point, 1)), transform_point(ours[joint], point)) <
                        1e-4F,
                    "a joint's transform differs");
        }
    }
    compare(
        work, "a plain GLM loop", 100,
        [&] { std::for_each(times.begin(), times.end(), [&](float time) { pose_with_glm(scene, time, theirs); }); },
        [&] { std::for_each(times.begin(), times.end(), pose_with_sinew); });
}

} // namespace

void compare_sampling() {
    Dice dice;
    const Scene scene = dancer(dice);
    std::vector<float> times(pose_count);
    for (int frame = 0; frame < pose_count; ++frame) {
        times[frame] = looped(static_cast<float>(frame) / 59.94F, clip_seconds);
    }
    compare_at("Sample 64 joints and reach model space 1,000 times, playing forward", scene, times);
    std::generate(times.begin(), times.end(), [&dice] { return dice.between(0, clip_seconds); });
    compare_at("The same at random times", scene, times);
}

void time_crowd() {
    Dice dice;
    const Scene scene = dancer(dice);
    std::vector<CrowdMember> members(pose_count);
    for (CrowdMember& member : members) {
        member = {.clip = 0, .time = dice.between(0, clip_seconds)};
    }
    Crowd crowd(scene);
    std::vector<glm::mat4> model(joint_count);
    std::vector<glm::mat4> palettes(members.size() * joint_count);
    const auto one_by_one = [&] {
        for (std::size_t i = 0; i < members.size(); ++i) {
            pose_with_glm(scene, members[i].time, model);
            for (std::size_t joint = 0; joint < model.size(); ++joint) {
                palettes[i * joint_count + joint] = model[joint] * scene.skins[0].inverse_binds[joint];
            }
        }
    };
    compare("Pose a crowd of 1,000 such characters to palettes, all cores", "a plain GLM loop", 100, one_by_one,
            [&] { crowd.pose(members); });
    require(glm::distance(glm::vec3(palettes.back()[3]), transform_point(crowd.matrices().back(), {0, 0, 0})) < 1e-4F,
            "the crowd's palette differs");
}

} // namespace sinew::bench
