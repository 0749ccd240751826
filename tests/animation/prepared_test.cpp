#include "animation/skin_scalar.h"
#include "scene/keys.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/prepared.h>

#include <hwy/targets.h>

namespace sinew::test {
namespace {

void on_every_instruction_set(const std::function<void()>& check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::DisableTargets(target - 1); // The better ones have the lower bits.
        check();
    }
    hwy::DisableTargets(0);
}

Track ragged_track(Index node, Property property, Dice& dice) {
    Track track{node, property, dice.below(4) == 0 ? Interpolation::step : Interpolation::linear};
    int eighth = dice.below(3);
    for (int keys = 1 + dice.below(5); keys > 0; --keys, eighth += 1 + dice.below(3)) {
        const float time = static_cast<float>(eighth) / 8;
        if (property == Property::rotation) {
            add_key(track, time, dice.rotation());
        } else {
            add_key(track, time, dice.vector(0.8F, 1.2F));
        }
    }
    return track;
}

/// Tracks that come and go, with their own key times, and turns of any size from key to key.
Scene ragged_scene(int nodes, Dice& dice) {
    Scene scene{.clips = {{}}};
    for (Index node = 0; node < nodes; ++node) {
        scene.nodes.push_back({.parent = dice.below(node + 1) - 1, .local = {dice.vector(-1, 1), dice.rotation()}});
        for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
            if (dice.below(3) != 0) {
                scene.clips[0].tracks.push_back(ragged_track(node, property, dice));
            }
        }
    }
    validate(scene);
    return scene;
}

void expect_prepared_clip_matches(const Scene& scene, Dice& dice) {
    const PreparedClip clip(scene, scene.clips[0]);
    EXPECT_EQ(clip.duration(), duration(scene.clips[0]));
    Pose found;
    Pose wanted;
    for (int i = -2; i < 40; ++i) {
        const float time = i < 16 ? static_cast<float>(i) / 8 : dice.between(0, 2);
        sample(clip, time, found);
        sample(scene, scene.clips[0], time, wanted);
        ASSERT_EQ(found.morph_weights, wanted.morph_weights);
        const std::vector<Affine> model = local_to_model(scene, found);
        for (std::size_t node = 0; node < model.size(); ++node) {
            const glm::vec3 point(1, 2, 3);
            const glm::vec3 local = transform_point(to_affine(found.locals[node]), point);
            ASSERT_TRUE(close(local, transform_point(to_affine(wanted.locals[node]), point), 3e-4F)) << time;
            const Index parent = scene.nodes[node].parent;
            ASSERT_TRUE(close(transform_point(model[node], point),
                              parent == none ? local : transform_point(model[parent], local)));
        }
    }
}

TEST(PreparedClip, GivesThePoseOfItsClipAtAnyTime) {
    on_every_instruction_set([] {
        Dice dice(3);
        for (const int nodes : {1, 3, 8, 9, 37}) {
            expect_prepared_clip_matches(ragged_scene(nodes, dice), dice);
        }
        expect_prepared_clip_matches(bending_tube(11, 4), dice);
    });
}

TEST(PreparedClip, OutlivesItsSceneAndReplacesAnotherClipsPose) {
    Scene scene = bending_tube(3, 2);
    const PreparedClip bend(scene, scene.clips[0]);
    const PreparedClip still(scene, Clip{});
    const Pose rest = default_pose(scene);
    scene = {};
    Pose pose;
    sample(bend, 1, pose);
    EXPECT_NE(pose.locals[2].rotation, rest.locals[2].rotation);
    sample(still, 1, pose);
    EXPECT_EQ(pose.locals[2].rotation, rest.locals[2].rotation);
    EXPECT_EQ(pose.morph_weights, rest.morph_weights);
}

void expect_prepared_mesh_matches(int joints, int influences) {
    const Primitive tube = bending_tube(joints, influences).meshes[0].primitives[0];
    Dice dice(joints);
    std::vector<Affine> palette(joints);
    for (Affine& joint : palette) {
        joint = to_affine(Transform{dice.vector(-1, 1), dice.rotation(), dice.vector(0.5F, 2)});
    }
    Primitive plain = tube;
    Primitive fast = tube;
    skin_scalar(skinned_mesh(tube), palette, {plain.positions, plain.normals, plain.tangents});
    skin(PreparedMesh(skinned_mesh(tube)), palette, {fast.positions, fast.normals, fast.tangents});
    for (std::size_t i = 0; i < tube.positions.size(); ++i) {
        ASSERT_TRUE(close(fast.positions[i], plain.positions[i]));
        ASSERT_TRUE(close(fast.normals[i], plain.normals[i], 1e-3F));
        ASSERT_TRUE(close(fast.tangents[i], plain.tangents[i], 1e-3F));
        ASSERT_EQ(fast.tangents[i].w, plain.tangents[i].w);
    }
}

TEST(PreparedMesh, MatchesThePlainVersion) {
    on_every_instruction_set([] {
        expect_prepared_mesh_matches(1, 1);
        expect_prepared_mesh_matches(5, 4);
        expect_prepared_mesh_matches(12, 8);
    });
}

TEST(PreparedMesh, RefusesWhatDoesNotFit) {
    Primitive tube = bending_tube(5, 2).meshes[0].primitives[0];
    const PreparedMesh mesh({.positions = tube.positions, .influences = tube.influences});
    const std::vector<Affine> palette(5);
    EXPECT_TRUE(contains(error_of([&] { skin(mesh, std::span(palette).first(4), {tube.positions}); }), "5 joints"));
    EXPECT_TRUE(contains(error_of([&] { skin(mesh, palette, {tube.positions, tube.normals}); }), "77 vertices"));
    EXPECT_TRUE(contains(error_of([&] { PreparedMesh({.positions = tube.positions}); }), "77 vertices"));
}

TEST(PreparedMesh, SortingByJointsKeepsTheSurface) {
    Scene scene = bending_tube(6, 3);
    std::reverse(scene.meshes[0].primitives[0].influences.begin(), scene.meshes[0].primitives[0].influences.end());
    Scene sorted = scene;
    sort_by_joints(sorted.meshes[0].primitives[0]);
    validate(sorted);
    EXPECT_NE(sorted.meshes[0].primitives[0].indices, scene.meshes[0].primitives[0].indices);
    EXPECT_TRUE(same_surface(surface_at(sorted, 0.6F), surface_at(scene, 0.6F)));
}

} // namespace
} // namespace sinew::test
