#include "ragged_scenes.h"
#include "support/scratch.h"

#include <sinew/mixer.h>

#include <algorithm>

namespace sinew::test {
namespace {

/// GLM's own slerp, in doubles.
Transform blended_by_glm(const Transform& a, const Transform& b, float share) {
    return {glm::mix(a.translation, b.translation, share),
            glm::quat(glm::slerp(glm::dquat(a.rotation), glm::dquat(b.rotation), static_cast<double>(share))),
            glm::mix(a.scale, b.scale, share)};
}

Pose scattered_pose(std::size_t nodes, Dice& dice) {
    Pose pose{.morph_weights = std::vector<std::vector<float>>(nodes)};
    while (pose.locals.size() < nodes) {
        pose.locals.push_back({dice.vector(-1, 1), dice.rotation(), dice.vector(0.5F, 2)});
    }
    return pose;
}

void expect_blend_matches(std::size_t nodes, float amount, bool masked, Dice& dice) {
    const Pose from = scattered_pose(nodes, dice);
    const Pose to = scattered_pose(nodes, dice);
    std::vector<float> mask(masked ? nodes : 0);
    std::ranges::generate(mask, [&dice] { return std::clamp(dice.between(-0.5F, 1.5F), 0.0F, 1.0F); });
    Pose pose = from;
    blend(pose, to, amount, mask);
    for (std::size_t node = 0; node < nodes; ++node) {
        const float share = masked ? amount * mask[node] : amount;
        const Transform wanted = blended_by_glm(from.locals[node], to.locals[node], share);
        const Transform& found = pose.locals[node];
        ASSERT_TRUE(close(found.translation, wanted.translation, 1e-6F));
        ASSERT_TRUE(close(found.scale, wanted.scale, 1e-6F));
        ASSERT_LT(glm::length(found.rotation - wanted.rotation), 2e-6F);
        ASSERT_TRUE(share != 0 || found == from.locals[node]);
    }
}

TEST(Blending, IsASlerpAtAnyAngleAndPastEitherEnd) {
    on_every_instruction_set([] {
        Dice dice(5);
        for (const std::size_t nodes : {0, 1, 7, 8, 13, 67}) {
            for (const float amount : {0.0F, 0.13F, 0.5F, 0.8F, 1.0F, 1.6F, -0.4F}) {
                expect_blend_matches(nodes, amount, false, dice);
                expect_blend_matches(nodes, amount, true, dice);
            }
        }
    });
}

void expect_additive_matches(std::size_t nodes, float amount, bool masked, Dice& dice) {
    const Pose from = scattered_pose(nodes, dice);
    const Pose layer = scattered_pose(nodes, dice);
    Pose reference = scattered_pose(nodes, dice);
    reference.locals[0].scale.y = 0;
    std::vector<float> mask(masked ? nodes : 0);
    std::ranges::generate(mask, [&dice] { return std::clamp(dice.between(-0.5F, 1.5F), 0.0F, 1.0F); });
    Pose pose = from;
    blend_additive(pose, layer, reference, amount, mask);
    for (std::size_t node = 0; node < nodes; ++node) {
        const float share = masked ? amount * mask[node] : amount;
        const Transform& base = reference.locals[node];
        Transform whole{layer.locals[node].translation - base.translation,
                        glm::conjugate(base.rotation) * layer.locals[node].rotation,
                        layer.locals[node].scale / base.scale};
        whole.scale.y = node == 0 ? 1 : whole.scale.y;
        const Transform part = blended_by_glm({}, whole, share);
        const Transform& found = pose.locals[node];
        ASSERT_TRUE(close(found.translation, from.locals[node].translation + part.translation, 1e-5F));
        ASSERT_TRUE(close(found.scale, from.locals[node].scale * part.scale, 1e-5F));
        ASSERT_LT(glm::length(found.rotation - from.locals[node].rotation * part.rotation), 3e-6F);
        ASSERT_TRUE(share != 0 || found == from.locals[node]);
    }
}

TEST(Blending, AddsAShareOfALayerToAnyNumberOfNodes) {
    on_every_instruction_set([] {
        Dice dice(6);
        for (const std::size_t nodes : {1, 7, 16, 17, 67}) {
            for (const float amount : {0.0F, 0.3F, 1.0F, 1.6F}) {
                expect_additive_matches(nodes, amount, false, dice);
                expect_additive_matches(nodes, amount, true, dice);
            }
        }
    });
}

TEST(Blending, SamplingBetweenKeysIsASlerpAtAnyAngle) {
    Dice dice(9);
    Scene scene{.nodes = std::vector<Node>(1)};
    Pose pose;
    for (int degrees = 0; degrees < 180; degrees += 3) {
        const Transform from{.rotation = dice.rotation()};
        const Transform to{.rotation = from.rotation *
                                       glm::angleAxis(glm::radians(static_cast<float>(degrees)), glm::vec3(0, 1, 0))};
        Clip clip{"", {{0, Property::rotation}}};
        add_key(clip.tracks[0], 0, from.rotation);
        add_key(clip.tracks[0], 1, to.rotation);
        sample(scene, clip, 0.3F, pose);
        EXPECT_LT(glm::length(pose.locals[0].rotation - blended_by_glm(from, to, 0.3F).rotation), 5e-7F) << degrees;
    }
}

void expect_mixer_matches(const Scene& scene) {
    const Clip& clip = scene.clips[0];
    const PreparedClip prepared(scene, clip);
    const std::vector<float> mask = branch_mask(scene, 2);
    const auto pose_at = [&](float time) {
        Pose pose;
        sample(scene, clip, time, pose);
        return pose;
    };
    const Pose reference = pose_at(0.2F);
    const Affine placement = to_affine(Transform{{1, 2, 3}, glm::normalize(glm::quat(1, 2, 3, 4))});
    const std::array<ClipLayer, 6> layers{{{&prepared, 0.9F, 0.3F},
                                           {&prepared, 0.1F, 7},
                                           {nullptr, 0, 0.25F},
                                           {&prepared, 0.6F, 0.5F, mask},
                                           {&prepared, 0.3F, -1},
                                           {&prepared, 0.7F, 0.5F, {}, &reference}}};
    Mixer mixer(scene);
    std::vector<Affine> found(scene.nodes.size());
    std::vector<Affine> wanted(scene.nodes.size());
    Pose pose = default_pose(scene);
    for (std::size_t count = 0; count <= layers.size(); ++count) {
        mixer.mix(std::span(layers).first(count), found, placement);
        for (std::size_t node = 0; node < found.size(); ++node) {
            const Index parent = scene.nodes[node].parent;
            wanted[node] = (parent == none ? placement : wanted[parent]) * to_affine(pose.locals[node]);
            ASSERT_TRUE(close(transform_point(found[node], {1, 2, 3}), transform_point(wanted[node], {1, 2, 3})));
            for (std::size_t i = 0; i < pose.morph_weights[node].size(); ++i) {
                ASSERT_NEAR(mixer.pose().morph_weights[node][i], pose.morph_weights[node][i], 1e-6F);
            }
        }
        const ClipLayer& next = layers[std::min(count, layers.size() - 1)];
        const Pose layer = next.clip != nullptr ? pose_at(next.time) : default_pose(scene);
        if (next.reference != nullptr) {
            blend_additive(pose, layer, *next.reference, next.weight, next.mask);
        } else {
            blend(pose, layer, std::clamp(next.weight, 0.0F, 1.0F), next.mask);
        }
    }
}

TEST(Mixer, GivesWhatItsLayersGiveOneByOne) {
    on_every_instruction_set([] {
        Dice dice(6);
        expect_mixer_matches(ragged_scene(3, dice));
        expect_mixer_matches(ragged_scene(29, dice));
        expect_mixer_matches(bending_tube(9, 2));
    });
}

TEST(Mixer, RefusesWhatIsOfAnotherScene) {
    const Scene scene = bending_tube(4, 2);
    Mixer mixer(scene);
    std::vector<Affine> model(scene.nodes.size());
    const PreparedClip longer(bending_tube(5, 2), {});
    const PreparedClip unmorphed({.nodes = std::vector<Node>(model.size())}, {});
    const std::vector<float> mask(2);
    for (const ClipLayer& layer : {ClipLayer{&longer}, ClipLayer{&unmorphed}, ClipLayer{.mask = mask}}) {
        EXPECT_TRUE(contains(error_of([&] { mixer.mix(std::array{ClipLayer(), layer}, model); }), "layer 1"));
    }
    EXPECT_TRUE(contains(error_of([&] { mixer.mix({}, std::span(model).first(2)); }), "5 nodes"));
}

} // namespace
} // namespace sinew::test
