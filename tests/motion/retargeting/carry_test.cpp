// What a clip brings besides its poses: its start, its curve, and its morph target and scale keys.
#include "bodies.h"
#include "scene/keys.h"

#include <sinew/clips.h>
#include <sinew/rig.h>

#include <random>

#include <algorithm>

namespace sinew::test {
namespace {

constexpr Build shorter{.leg = 0.6F, .arm_droop = 45, .spine_joints = 2};

Scene walker(const Build& build = {}) {
    Scene body = biped(build);
    body.clips = {retarget(builtin_motion("walk"), body)};
    return body;
}

float between(std::mt19937& random, float least, float most) {
    return glm::mix(least, most, static_cast<float>(random() % 1001) / 1000);
}

TEST(Start, ALateFirstKeyChangesNothingOnAnotherBody) {
    std::mt19937 random(1);
    const Scene motion = walker();
    const Scene body = biped(shorter);
    for (const RetargetOptions& options :
         {RetargetOptions{}, {.loop = true}, {.in_place = true}, {.trim_start = 0.2F, .speed = 2}}) {
        Scene late = motion;
        shift_keys(late.clips[0], between(random, 0.03F, 3));
        const Clip wanted = retarget(motion, body, options);
        const Clip clip = retarget(late, body, options);
        EXPECT_EQ(start_time(clip), 0);
        EXPECT_FLOAT_EQ(duration(clip), duration(wanted));
        for (const float time : {0.0F, 0.02F, 0.4F}) {
            EXPECT_LT(glm::distance(Moment(body, clip, time).at("LeftFoot"), Moment(body, wanted, time).at("LeftFoot")),
                      1e-3F);
        }
    }
}

TEST(Start, ACopyKeepsItsTimesUntilItIsEdited) {
    Scene motion = walker();
    shift_keys(motion.clips[0], 1.0F / 24);
    EXPECT_EQ(retarget(motion, motion).tracks[0].times, motion.clips[0].tracks[0].times);
    const Clip loop = retarget(motion, motion, {.loop = true});
    EXPECT_EQ(start_time(loop), 0);
    EXPECT_NEAR(duration(loop), 1.1F, 1e-5F);
}

TEST(Start, DroppingKeysKeepsIt) {
    const Scene scene{.nodes = {{}, {}}};
    Clip clip{.tracks = {{0, Property::translation, Interpolation::linear, {0.5F}, {0, 0, 0}},
                         {1, Property::translation, Interpolation::linear, {1, 2}, {1, 0, 0, 2, 0, 0}}}};
    reduce_keys(scene, clip);
    ASSERT_EQ(clip.tracks.size(), 1U);
    EXPECT_EQ(clip.tracks[0].times, (std::vector{0.5F, 1.0F, 2.0F}));
    EXPECT_EQ(clip.tracks[0].values[0], 1);
}

/// A bare skeleton that walks round an arc of so many degrees, setting out along +Z.
Scene on_arc(float degrees, int strides) {
    constexpr int frames = 33;
    constexpr float seconds = 1.1F;
    Scene body = biped({.flesh = false});
    const Clip stride = retarget(builtin_motion("walk"), body, {.in_place = true, .fps = 30});
    const float radius = 1.34F * static_cast<float>(strides) / glm::radians(degrees);
    Clip& clip = body.clips.emplace_back(Clip{.tracks = {{0, Property::translation}, {0, Property::rotation}}});
    for (const Track& track : stride.tracks) {
        clip.tracks.push_back({track.node, track.property});
    }
    Pose pose;
    for (int i = 0; i <= frames * strides; ++i) {
        sample(body, stride, seconds * static_cast<float>(i % frames) / frames, pose);
        const glm::quat turn =
            turn_about(y_axis, degrees * static_cast<float>(i) / static_cast<float>(frames * strides));
        pose.locals[0].translation = radius * (x_axis - turn * x_axis);
        pose.locals[0].rotation = turn * pose.locals[0].rotation;
        for (Track& track : clip.tracks) {
            const Transform& local = pose.locals[track.node];
            const float time = static_cast<float>(i) / 30;
            track.property == Property::rotation ? add_key(track, time, local.rotation)
                                                 : add_key(track, time, local.translation);
        }
    }
    return body;
}

TEST(Curves, AWalkRoundAnyArcStartsFacingAhead) {
    const Scene body = biped(shorter);
    const glm::quat straight = Moment(body, retarget(builtin_motion("walk"), body), 0).turn("Hips");
    for (const auto& [degrees, strides] : {std::pair{18.0F, 3}, {-40.0F, 3}, {90.0F, 3}, {30.0F, 1}, {-200.0F, 4}}) {
        const Clip clip = retarget(on_arc(degrees, strides), body);
        EXPECT_LT(degrees_between(Moment(body, clip, 0).turn("Hips"), straight), 4) << degrees;
    }
}

TEST(Curves, ALoopKeepsItsTurnOnTheRootUnlessItIsHeldInPlace) {
    for (const auto& [degrees, strides] : {std::pair{-30.0F, 2}, {90.0F, 3}, {50.0F, 1}, {-220.0F, 4}}) {
        const Scene motion = on_arc(degrees, strides);
        for (const Scene& body : {biped(shorter), biped({.flesh = false})}) { // The second gets a copy.
            const Clip clip = retarget(motion, body, {.loop = true});
            const Moment first(body, clip, 0);
            const Moment last(body, clip, 99);
            const glm::quat turn = turn_about(y_axis, degrees);
            EXPECT_LT(degrees_between(last.turn("Root"), turn * first.turn("Root")), 1) << degrees;
            EXPECT_LT(glm::distance(last.bone("Hips", "LeftFoot"), turn * first.bone("Hips", "LeftFoot")), 0.01F);

            const Clip held = retarget(motion, body, {.in_place = true, .loop = true});
            EXPECT_LT(glm::distance(Moment(body, held, 99).at("LeftFoot"), Moment(body, held, 0).at("LeftFoot")),
                      2e-3F);
            const auto ahead = [&](float time) { return Moment(body, held, time).turn("Hips") * z_axis; };
            constexpr float step = 0.55F; // Seconds. The hips swing to opposite sides in two steps.
            const glm::vec3 mean = glm::normalize(ahead(duration(held) / 2) + ahead(duration(held) / 2 + step));
            EXPECT_LT(degrees_between(mean, z_axis), 12);
        }
    }
}

TEST(Curves, ALoopThatOnlyDriftsGoesStraightOn) {
    const Scene body = biped(shorter);
    const Clip clip = retarget(on_arc(10, 3), body, {.loop = true});
    EXPECT_LT(degrees_between(Moment(body, clip, 99).turn("Hips"), Moment(body, clip, 0).turn("Hips")), 0.1F);
}

/// Adds a mesh with those shapes, each at a weight of 0.125, and returns its node.
Index add_face(Scene& scene, const std::string& name, const std::vector<std::string>& shapes) {
    const Primitive triangle{.indices = {0, 1, 2},
                             .positions = {glm::vec3(0), 0.01F * x_axis, 0.01F * y_axis},
                             .morph_targets = std::vector(shapes.size(), MorphTarget{{3, 0.01F * z_axis}})};
    scene.meshes.push_back({name, {triangle}, shapes});
    scene.nodes.push_back({.name = name,
                           .parent = find_node(scene, "Head"),
                           .mesh = static_cast<Index>(scene.meshes.size() - 1),
                           .morph_weights = std::vector(shapes.size(), 0.125F)});
    return static_cast<Index>(scene.nodes.size() - 1);
}

/// A track that goes from 0 to those weights in a second.
Track rising(Index node, const std::vector<float>& weights) {
    Track track{node, Property::morph_weights, Interpolation::linear, {0, 1}, std::vector(weights.size(), 0.0F)};
    track.values.insert(track.values.end(), weights.begin(), weights.end());
    return track;
}

std::vector<float> weights_at(const Scene& scene, const Clip& clip, Index node, float time) {
    Pose pose;
    sample(scene, clip, time, pose);
    return pose.morph_weights[node];
}

TEST(Morphs, EachShapeFollowsItsNamesakeInAnyOrderOnAnyMeshAndBody) {
    std::mt19937 random(2);
    const std::vector<std::string> names{"jawOpen", "smile", "Key 1", "Key 2", "まばたき", "あ"};
    Scene motion = walker();
    motion.clips[0].tracks.push_back(
        rising(add_face(motion, "Face", {names.begin(), names.begin() + 4}), {1, 2, 3, 4}));
    motion.clips[0].tracks.push_back(rising(add_face(motion, "Lids", {names.begin() + 4, names.end()}), {5, 6}));
    for (int round = 0; round < 8; ++round) {
        std::vector<std::string> shapes = names;
        shapes.emplace_back("frown");
        std::ranges::shuffle(shapes, random);
        Scene body = biped(round % 2 == 0 ? shorter : Build{});
        const Index face = add_face(body, round % 4 < 2 ? "Face" : "Visage", shapes);
        const float speed = round < 4 ? 1 : 2;
        const Retargeted clip = retarget(motion, body, {.speed = speed});
        body.clips = {clip};
        validate(body);
        EXPECT_EQ(clip.warnings, Warnings());
        const std::vector<float> weights = weights_at(body, body.clips[0], face, 0.5F / speed);
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            const auto place = std::ranges::find(names, shapes[i]) - names.begin();
            EXPECT_NEAR(weights[i], shapes[i] == "frown" ? 0.125F : static_cast<float>(place + 1) / 2, 0.01F) << round;
        }
    }
}

TEST(Morphs, AFaceClipStaysALayerAndItsSidesMirror) {
    Scene motion = biped();
    motion.clips = {
        {"wink", {rising(add_face(motion, "Face", {"eyeBlinkLeft", "eyeBlinkRight", "tongue"}), {1, 0, 1})}}};
    Scene body = biped(shorter);
    const Index face = add_face(body, "Head mesh", {"blendShape1.Eye_Blink_R", "blendShape1.Eye_Blink_L"});
    const Retargeted clip = retarget(motion, body);
    const Warnings& warnings = clip.warnings;
    EXPECT_EQ(clip.tracks.size(), 1U);
    EXPECT_EQ(weights_at(body, clip, face, 1), (std::vector{0.0F, 1.0F}));
    EXPECT_TRUE(contains(warnings, "keys for \"tongue\", which the character lacks"));
    EXPECT_EQ(weights_at(body, retarget(motion, body, {.mirror = true}), face, 1), (std::vector{1.0F, 0.0F}));
    EXPECT_EQ(weights_at(body, retarget(motion, body, {.loop = true}), face, 1), (std::vector{0.0F, 0.0F}));
}

TEST(Morphs, AMeshThatWasNotKeyedStaysStill) {
    Scene motion = walker();
    motion.clips[0].tracks.push_back(rising(add_face(motion, "Hat", {"Key 1"}), {1}));
    const Index coat = add_face(motion, "Coat", {"Key 1"});
    EXPECT_EQ(weights_at(motion, retarget(motion, motion), coat, 1), std::vector{0.125F});
}

/// `walker`, in which a joint grows to `scale` times its size in a second.
Scene growing(std::string_view joint, const glm::vec3& scale) {
    Scene motion = walker();
    Track& track = motion.clips[0].tracks.emplace_back(Track{find_node(motion, joint), Property::scale});
    add_key(track, 0, glm::vec3(1));
    add_key(track, 1, scale);
    return motion;
}

glm::mat3 axes_at(const Scene& scene, const Clip& clip, std::string_view joint, float time) {
    Pose pose;
    sample(scene, clip, time, pose);
    return to_matrix(local_to_model(scene, pose)[find_node(scene, joint)]);
}

TEST(Scale, APartGrowsOnAnyBodyAndTheRestDoesNot) {
    std::mt19937 random(3);
    const Scene body = biped(shorter);
    for (const char* joint : {"Head", "LeftHand", "RightArm", "LeftFoot"}) {
        for (const float size : {0.0F, between(random, 1.2F, 3)}) {
            const Clip clip = retarget(growing(joint, glm::vec3(size)), body);
            EXPECT_NEAR(glm::length(axes_at(body, clip, joint, 0.5F)[0]), (1 + size) / 2, 0.01F) << joint;
            EXPECT_NEAR(glm::length(axes_at(body, clip, joint, 1)[1]), size, 0.01F) << joint;
            EXPECT_NEAR(glm::length(axes_at(body, clip, "RightFoot", 1)[2]), 1, 0.01F) << joint;
        }
    }
    const Clip mirrored = retarget(growing("LeftHand", glm::vec3(2)), body, {.mirror = true});
    EXPECT_NEAR(glm::length(axes_at(body, mirrored, "RightHand", 1)[0]), 2, 0.01F);
}

TEST(Scale, AStretchAlongABoneFollowsTheBoneWhateverItsAxes) {
    const auto along_forearm = [](Scene scene, const glm::vec3& axis) {
        const Index elbow = find_node(scene, "LeftForeArm");
        Node& hand = scene.nodes[find_node(scene, "LeftHand")];
        const glm::quat turn(axis, glm::normalize(hand.local.translation));
        scene.nodes[elbow].local.rotation *= turn;
        hand.local = {glm::conjugate(turn) * hand.local.translation, glm::conjugate(turn) * hand.local.rotation};
        scene.skins[0].inverse_binds[elbow] =
            glm::mat4_cast(glm::conjugate(turn)) * scene.skins[0].inverse_binds[elbow];
        return scene;
    };
    Scene motion = along_forearm(biped(), y_axis);
    motion.clips = {
        {.tracks = {
             {find_node(motion, "LeftForeArm"), Property::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 1, 2, 1}}}}};
    const Scene body = along_forearm(biped(shorter), z_axis);
    const Clip clip = retarget(motion, body);
    EXPECT_NEAR(glm::length(Moment(body, clip, 1).bone("LeftForeArm", "LeftHand")), 0.52F, 0.005F);
    EXPECT_NEAR(glm::length(axes_at(body, clip, "LeftForeArm", 1)[1]), 1, 0.01F);
}

TEST(Scale, ABodyThatShrinksStaysOnTheFloor) {
    Scene motion = biped();
    motion.clips = {{.tracks = {{0, Property::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 0.25F, 0.25F, 0.25F}}}}};
    const Scene body = biped(shorter);
    const Clip clip = retarget(motion, body);
    EXPECT_NEAR(Moment(body, clip, 1).lowest(), 0, 0.005F);
    EXPECT_NEAR(Moment(body, clip, 1).at("Head").y, Moment(body, clip, 0).at("Head").y / 4, 0.01F);
}

TEST(NewRig, TheModelKeepsItsClipsAtTheirTimes) {
    Scene before = walker({.belly = 0.1F});
    const Index face = add_face(before, "Face", {"", ""});
    before.clips[0].tracks.push_back(rising(face, {0, 1}));
    shift_keys(before.clips[0], 0.25F);
    before.clips.push_back({"blink", {rising(face, {1, 0})}});
    before.nodes.push_back({.name = "Camera"});
    before.clips.push_back(
        {"pan", {{face + 1, Property::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0}}}});

    Scene after = before;
    const RigReport report = rig(after);
    validate(after);
    ASSERT_EQ(after.clips.size(), 2U);
    EXPECT_TRUE(contains(report.warnings, "clip \"pan\" does not fit the new skeleton"));
    EXPECT_EQ(after.clips[1].tracks.size(), 1U);
    EXPECT_FLOAT_EQ(start_time(after.clips[0]), 0.25F);
    EXPECT_NEAR(weights_at(after, after.clips[0], find_node(after, "Face"), 0.75F)[1], 0.5F, 1e-4F);
    for (const float time : {0.3F, 0.7F, 1.2F}) {
        EXPECT_LT(glm::distance(Moment(after, after.clips[0], time).at("LeftFoot"),
                                Moment(before, before.clips[0], time).at("LeftFoot")),
                  0.1F);
    }
}

TEST(NewRig, RigidPartsAreBareUntilAClipMovesTheirLimbs) {
    Scene parts = biped({.flesh = false});
    const Scene skinned = biped();
    parts.skins.clear();
    parts.meshes = {
        {.primitives = {{.indices = {0, 1, 2}, .positions = {glm::vec3(0), 0.05F * x_axis, 0.05F * y_axis}}}}};
    for (Node& node : std::span(parts.nodes).subspan(1)) {
        node.mesh = 0;
    }
    EXPECT_TRUE(is_bare(parts));
    EXPECT_TRUE(is_bare(holding(parts, "Root", 90, y_axis)));
    EXPECT_FALSE(is_bare(holding(parts, "LeftUpLeg", 30, x_axis)));
    EXPECT_FALSE(is_bare(skinned));
}

} // namespace
} // namespace sinew::test
