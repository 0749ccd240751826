#include "animation/skin_scalar.h"
#include "ragged_scenes.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <sinew/prepared.h>

namespace sinew::test {
namespace {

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
        for (const int nodes : {1, 3, 8, 9, 37, 70}) {
            expect_prepared_clip_matches(ragged_scene(nodes, dice), dice);
        }
        expect_prepared_clip_matches(bending_tube(11, 4), dice);
    });
}

TEST(PreparedClip, TracksWithTimesOfTheirOwnTakeNoQuadraticRoom) {
    Dice dice(8);
    Scene scene{.nodes = std::vector<Node>(256), .clips = {{}}};
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        Track turn{node, Property::rotation};
        Track move{node, Property::translation};
        for (const float time : {0.0F, 0.5F, 1.0F}) {
            add_key(turn, time + dice.between(0, 0.4F), dice.rotation());
            add_key(move, time + dice.between(0, 0.4F), dice.vector(-1, 1));
        }
        scene.clips[0].tracks.insert(scene.clips[0].tracks.end(), {turn, move});
    }
    expect_prepared_clip_matches(scene, dice);
    // On one timeline, 512 tracks of 1,536 keys would take 12 MB.
    EXPECT_LT(PreparedClip(scene, scene.clips[0]).bytes(), 500'000U);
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

/// Vertices on any of the joints, each with a number of influences of its own. The last is a copy of the middle one.
Primitive scattered_vertices(std::size_t count, int joints, Dice& dice) {
    Primitive mesh;
    while (mesh.positions.size() < count) {
        mesh.positions.push_back(dice.vector(-1, 1));
        mesh.normals.push_back(dice.rotation() * glm::vec3(0, 1, 0));
        Influences& four = mesh.influences.emplace_back();
        for (int slot = 0, slots = 1 + dice.below(1 + static_cast<int>(mesh.positions.size() / 16 % 4)); slot < slots;
             ++slot) {
            four.joints[slot] = static_cast<std::uint16_t>(dice.below(joints));
            four.weights[slot] = slots == 1 ? 1 : (slot == 0 ? 0.7F : 0.3F / static_cast<float>(slots - 1));
        }
    }
    mesh.positions.back() = mesh.positions[count / 2];
    mesh.influences.back() = mesh.influences[count / 2];
    return mesh;
}

void expect_any_mesh_matches(std::size_t count, int joints, Dice& dice) {
    const Primitive mesh = scattered_vertices(count, joints, dice);
    std::vector<Affine> palette(joints);
    for (Affine& joint : palette) {
        joint = to_affine(Transform{dice.vector(-1, 1), dice.rotation()});
    }
    Primitive plain = mesh;
    Primitive loaded = mesh;
    Primitive prepared = mesh;
    skin_scalar(skinned_mesh(mesh), palette, {plain.positions, plain.normals});
    skin(skinned_mesh(mesh), palette, {loaded.positions, loaded.normals});
    skin(PreparedMesh(skinned_mesh(mesh)), palette, {prepared.positions, prepared.normals});
    EXPECT_EQ(loaded.positions.back(), loaded.positions[count / 2]);
    for (std::size_t i = 0; i < count; ++i) {
        for (const Primitive* found : {&loaded, &prepared}) {
            ASSERT_TRUE(close(found->positions[i], plain.positions[i])) << count << " " << joints;
            ASSERT_TRUE(close(found->normals[i], plain.normals[i], 1e-3F)) << count << " " << joints;
        }
    }
}

TEST(PreparedMesh, AnyCountOfVerticesAndJointsMatchesThePlainVersion) {
    on_every_instruction_set([] {
        Dice dice(11);
        for (const std::size_t count : {1, 5, 15, 16, 17, 256, 300}) {
            for (const int joints : {1, 16, 17, 256, 257}) {
                expect_any_mesh_matches(count, joints, dice);
            }
        }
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
