#include "ragged_scenes.h"
#include "support/scratch.h"

#include <sinew/formats.h>
#include <sinew/prepared.h>

#include <algorithm>

namespace sinew::test {
namespace {

/// Every node and vertex.
std::vector<glm::vec3> points_in(const Scene& scene, const Pose& pose) {
    std::vector<glm::vec3> points;
    for (const Affine& node : local_to_model(scene, pose)) {
        points.push_back(translation(node));
    }
    for (const Mesh& mesh : posed(scene, pose).meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            points.insert(points.end(), primitive.positions.begin(), primitive.positions.end());
        }
    }
    return points;
}

/// How far the skin strays from the scene's first clip, on keys, between them and beyond both ends.
float furthest_stray(const Scene& scene, const PreparedClip& clip, int samples = 60) {
    Dice dice(2);
    Pose pose;
    float furthest = 0;
    for (int i = 0; i < samples; ++i) {
        const float time = i < 9 ? static_cast<float>(i) / 8 : dice.between(-0.02F, 1.02F) * clip.duration();
        sample(scene, scene.clips[0], time, pose);
        const std::vector<glm::vec3> wanted = points_in(scene, pose);
        sample(clip, time, pose);
        const std::vector<glm::vec3> found = points_in(scene, pose);
        for (std::size_t point = 0; point < found.size(); ++point) {
            const float distance = glm::distance(found[point], wanted[point]);
            furthest = distance <= furthest ? furthest : distance;
        }
    }
    return furthest;
}

/// A tube of 11 m that sways at 60 keys a second, while its root travels and spins through several whole turns.
Scene swaying_tube(int keys) {
    Scene scene = bending_tube(11, 4);
    Dice dice(4);
    std::vector<Track>& tracks = scene.clips[0].tracks;
    tracks = {{1, Property::translation}};
    for (Index node = 1; node < std::ssize(scene.nodes); ++node) {
        Track turn{node, Property::rotation};
        const glm::vec3 rates = dice.vector(0.3F, 1.5F);
        for (int key = 0; key < keys; ++key) {
            const float time = static_cast<float>(key) / 60;
            add_key(turn, time, glm::quat(node == 1 ? glm::vec3(0, 9 * time, 0) : 0.1F * glm::sin(rates * time)));
            if (node == 1) {
                add_key(tracks[0], time, glm::vec3(time, 0.1F * std::sin(5 * time), 0));
            }
        }
        tracks.push_back(turn);
    }
    validate(scene);
    return scene;
}

TEST(PackedClip, KeepsTheSkinWithinItsErrorInAFifthOfTheRoom) {
    on_every_instruction_set([] {
        for (const int keys : {2, 17, 18, 100}) {
            const Scene scene = swaying_tube(keys);
            const PreparedClip packed(scene, scene.clips[0], {.error = 0.001F});
            EXPECT_LE(furthest_stray(scene, packed, 30), 0.001F) << keys;
            EXPECT_TRUE(keys < 100 || 5 * packed.bytes() < PreparedClip(scene, scene.clips[0]).bytes());
        }
    });
}

TEST(PackedClip, KeepsItsErrorThroughJumpsWideTurnsMirrorsAndSplines) {
    Dice dice(7);
    for (const float error : {0.02F, 0.001F}) {
        for (const int nodes : {1, 2, 9, 20, 90}) {
            Scene scene = ragged_scene(nodes, dice);
            scene.nodes[0].local.scale.x = nodes % 2 == 0 ? -1 : 1;
            const PreparedClip packed(scene, scene.clips[0], {error});
            EXPECT_LE(furthest_stray(scene, packed, 200), error) << nodes;
            EXPECT_NE(packed.bytes(), PreparedClip(scene, scene.clips[0]).bytes()) << nodes;
        }
        const Scene tube = bending_tube(7, 6);
        EXPECT_LE(furthest_stray(tube, PreparedClip(tube, tube.clips[0], {error})), error);
    }
}

TEST(PackedClip, KeepsItsErrorWithManyCurvesOnEveryInstructionSet) {
    on_every_instruction_set([] {
        Dice dice(12);
        const Scene scene = ragged_scene(300, dice);
        const PreparedClip packed(scene, scene.clips[0], {0.01F});
        EXPECT_LE(furthest_stray(scene, packed, 20), 0.01F);
        EXPECT_LT(packed.bytes(), PreparedClip(scene, scene.clips[0]).bytes() / 2);
    });
}

TEST(PackedClip, HoldsStillValuesOfAnySizeInFewBytes) {
    on_every_instruction_set([] {
        Dice dice(13);
        Scene scene{.nodes = {{.local = {{300, 0, 0}, dice.rotation(), glm::vec3(100)}}}, .clips = {{}}};
        while (scene.nodes.size() <= 200) {
            scene.nodes.push_back({.parent = 0, .local = {dice.vector(-0.01F, 0.01F), dice.rotation()}});
        }
        const PreparedClip packed(scene, scene.clips[0], {.error = 0.001F});
        EXPECT_LE(furthest_stray(scene, packed, 1), 0.001F);
        EXPECT_LT(packed.bytes(), 200 * 7 * sizeof(float) * 3 / 4);
    });
}

TEST(PackedClip, IsExactWhereNoFloatCouldShowTheError) {
    const Scene scene = swaying_tube(20);
    for (const float error : {0.0F, 1e-12F}) {
        EXPECT_EQ(PreparedClip(scene, scene.clips[0], {error}).bytes(), PreparedClip(scene, scene.clips[0]).bytes());
    }
    Clip clip = scene.clips[0];
    for (const float error : {-1.0F, std::numeric_limits<float>::quiet_NaN()}) {
        EXPECT_TRUE(contains(error_of([&] { PreparedClip(scene, clip, {error}); }), "an error of"));
        EXPECT_TRUE(contains(error_of([&] { reduce_keys_within(scene, clip, {error}); }), "an error of"));
    }
}

TEST(PackedClip, WithoutKeysIsTheDefaultPose) {
    Scene scene = bending_tube(3, 2);
    scene.clips[0].tracks.clear();
    EXPECT_LE(furthest_stray(scene, PreparedClip(scene, {}, {})), 1e-4F);
    Pose pose;
    sample(PreparedClip({}, {}, {}), 1, pose);
    EXPECT_TRUE(pose.locals.empty());
}

TEST(PackedClip, RealClipsTakeNoMoreBytesThanOzzAnimation) {
    SKIP_WITHOUT_SHARED();
    const std::array<std::pair<const char*, std::size_t>, 4> files{{{"corpus/characters/fox.glb", 5829},
                                                                    {"corpus/characters/kaykit_knight.glb", 5635},
                                                                    {"corpus/motion/animation_library.glb", 26416},
                                                                    {"corpus/motion/cmu_05_06.bvh", 56092}}};
    for (const auto& [file, bytes] : files) {
        Scene scene = load(shared(file));
        scene.clips = {std::ranges::max(scene.clips, {}, [](const Clip& clip) { return duration(clip); })};
        const PreparedClip packed(scene, scene.clips[0], {.error = 0.001F});
        EXPECT_LE(packed.bytes(), bytes) << file;
        EXPECT_LE(furthest_stray(scene, packed, 30), 0.001F) << file;
    }
}

TEST(KeyReduction, BySkinErrorKeepsMoreOfTheJointsThatCarryMore) {
    const Scene scene = swaying_tube(200);
    Clip clip = scene.clips[0];
    reduce_keys_within(scene, clip, {.error = 0.005F});
    EXPECT_LE(furthest_stray(scene, PreparedClip(scene, clip), 200), 0.005F);
    EXPECT_EQ(duration(clip), duration(scene.clips[0]));
    EXPECT_LT(clip.tracks[2].times.size(), 100U);
    EXPECT_LT(3 * clip.tracks.back().times.size(), 2 * clip.tracks[2].times.size());
}

} // namespace
} // namespace sinew::test
